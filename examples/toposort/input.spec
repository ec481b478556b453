n: 1..1e5, m: 0..2e5
graph(n, m) directed loops multi { u, v }
