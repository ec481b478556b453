n: 2
a[n]: 7
tree(n) { u, v }
"a"
