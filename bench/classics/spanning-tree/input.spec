# Print the weight of a minimum spanning tree, or IMPOSSIBLE if the graph is not connected.
n: 1..1e5, m: 0..2e5
graph(n, m) loops multi { u, v, w: 1..1e6 }
