n: 1..1000
a[n]: 1..1e9 distinct
