// Shortest paths from vertex 1, by a queue of the vertices that have improved.
#include <cstdio>
#include <queue>
#include <vector>

int main() {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    std::vector<std::vector<std::pair<int, int>>> arcs(n + 1);
    for (int u, v, w; m-- && scanf("%d %d %d", &u, &v, &w) == 3;) arcs[u].push_back({v, w});
    std::vector<long long> distance(n + 1, -1);
    std::vector<char> queued(n + 1);
    std::queue<int> queue;
    distance[1] = 0;
    for (queue.push(1); !queue.empty(); queue.pop()) {
        int u = queue.front();
        queued[u] = false;
        for (auto [v, w] : arcs[u]) {
            if (distance[v] >= 0 && distance[v] <= distance[u] + w) continue;
            distance[v] = distance[u] + w;
            if (!queued[v]) queue.push(v);
            queued[v] = true;
        }
    }
    printf("%lld\n", distance[n]);
}
