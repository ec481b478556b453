// Finds the next vertex of Prim's algorithm by scanning the whole frontier.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

const int INF = 1e9;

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
        adj[v].push_back({u, w});
    }
    vector<int> key(n + 1, INF), frontier = {1};
    key[1] = 0;
    long long total = 0;
    int reached = 0;
    while (!frontier.empty()) {
        auto best = min_element(frontier.begin(), frontier.end(),
                                [&](int a, int b) { return key[a] < key[b]; });
        int u = *best;
        *best = frontier.back();
        frontier.pop_back();
        total += key[u];
        key[u] = 0;
        reached++;
        for (auto [v, w] : adj[u]) {
            if (key[v] == INF) frontier.push_back(v);
            key[v] = min(key[v], w);
        }
    }
    if (reached == n) {
        cout << total << '\n';
    } else {
        cout << "IMPOSSIBLE\n";
    }
}
