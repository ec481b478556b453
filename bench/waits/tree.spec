n: 2..2e5
tree(n) { u, v }
