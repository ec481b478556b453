# Print the value of a maximum flow from vertex 1 to vertex n.
n: 2..1000, m: 0..10000
graph(n, m) directed multi { u, v, c: 1..1e9 }
