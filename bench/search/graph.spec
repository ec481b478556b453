n: 2..1e5, m: 1..2e5
graph(n, m) directed { u, v, w: 1..1e9 }
