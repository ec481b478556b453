# For each query print the number of distinct values among a[l], ..., a[r].
n: 1..2e5, q: 1..1.5e5
a[n]: 1..1e9
repeat q {
  l: 1..n, r: l..n
}
