// The set compares distances only, so it drops a vertex that ties with another.
#include <iostream>
#include <set>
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
    auto closer = [&](int a, int b) { return dist[a] < dist[b]; };
    set<int, decltype(closer)> open(closer);
    open.insert(1);
    while (!open.empty()) {
        int u = *open.begin();
        open.erase(open.begin());
        for (auto [v, w] : adj[u]) {
            if (dist[u] + w < dist[v]) {
                open.erase(v);
                dist[v] = dist[u] + w;
                open.insert(v);
            }
        }
    }
    for (int v = 1; v <= n; v++) {
        cout << (dist[v] == INF ? -1 : dist[v]) << (v < n ? ' ' : '\n');
    }
}
