// Trusts the small-label-first heuristic to keep SPFA fast.
#include <deque>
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
    vector<char> queued(n + 1);
    deque<int> pending = {1};
    while (!pending.empty()) {
        int u = pending.front();
        pending.pop_front();
        queued[u] = false;
        for (auto [v, w] : adj[u]) {
            if (dist[u] + w >= dist[v]) continue;
            dist[v] = dist[u] + w;
            if (queued[v]) continue;
            queued[v] = true;
            if (!pending.empty() && dist[v] < dist[pending.front()]) {
                pending.push_front(v);
            } else {
                pending.push_back(v);
            }
        }
    }
    for (int v = 1; v <= n; v++) {
        cout << (dist[v] == INF ? -1 : dist[v]) << (v < n ? ' ' : '\n');
    }
}
