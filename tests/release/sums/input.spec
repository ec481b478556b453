version 1
n: 1..12
a[n]: 1..1000
tree(n) { u, v }
/[a-c]{1,4}/
