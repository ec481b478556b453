// Augments along any path that DFS finds, so the time depends on the capacities.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

const int INF = 2e9;

struct Arc {
    int to, cap;
};

int n, m;
vector<Arc> arcs;
vector<int> adj[1005];

void addArc(int u, int v, int cap) {
    adj[u].push_back(arcs.size());
    arcs.push_back({v, cap});
}

vector<char> seen;

int augment(int u, int limit) {
    if (u == n) return limit;
    seen[u] = true;
    for (int id : adj[u]) {
        auto [v, cap] = arcs[id];
        if (cap == 0 || seen[v]) continue;
        if (int flow = augment(v, min(limit, cap))) {
            arcs[id].cap -= flow;
            arcs[id ^ 1].cap += flow;
            return flow;
        }
    }
    return 0;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    cin >> n >> m;
    for (int i = 0; i < m; i++) {
        int u, v, c;
        cin >> u >> v >> c;
        addArc(u, v, c);
        addArc(v, u, 0);
    }
    long long total = 0;
    while (true) {
        seen.assign(n + 1, false);
        int flow = augment(1, INF);
        if (flow == 0) break;
        total += flow;
    }
    cout << total << '\n';
}
