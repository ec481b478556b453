# Print the distance from vertex 1 to each vertex, or -1 where there is no path.
n: 1..1e5, m: 0..2e5
graph(n, m) directed loops multi { u, v, w: 1..1e6 }
