# For each query print the number of edges on the path between a and b.
n: 1..2e5, q: 1..1e5
tree(n) { u, v }
repeat q {
  a: 1..n, b: 1..n
}
