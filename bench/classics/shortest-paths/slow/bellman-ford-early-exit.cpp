// Runs Bellman-Ford and counts on an early round changing nothing.
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> adj(n + 1);
    for (int i = 0; i < m; i++) {
        int u, v, w;
        cin >> u >> v >> w;
        adj[u].push_back({v, w});
    }
    vector<long long> dist(n + 1, INF);
    dist[1] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int u = 1; u <= n; u++) {
            if (dist[u] == INF) continue;
            for (auto [v, w] : adj[u]) {
                if (dist[u] + w < dist[v]) {
                    dist[v] = dist[u] + w;
                    changed = true;
                }
            }
        }
    }
    for (int v = 1; v <= n; v++) {
        cout << (dist[v] == INF ? -1 : dist[v]) << (v < n ? ' ' : '\n');
    }
}
