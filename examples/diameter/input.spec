n: 1..2e5
tree(n) { u, v, w: 1..1e9 }
