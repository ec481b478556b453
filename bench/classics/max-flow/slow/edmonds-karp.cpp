// Runs a whole BFS for each augmenting path, O(nm^2) in the worst case.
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

int augment() {
    vector<int> via(n + 1, -1), order = {1};
    for (size_t i = 0; i < order.size() && via[n] < 0; i++) {
        for (int id : adj[order[i]]) {
            auto [v, cap] = arcs[id];
            if (cap > 0 && v != 1 && via[v] < 0) {
                via[v] = id;
                order.push_back(v);
            }
        }
    }
    if (via[n] < 0) return 0;
    int flow = INF;
    for (int v = n; v != 1; v = arcs[via[v] ^ 1].to) flow = min(flow, arcs[via[v]].cap);
    for (int v = n; v != 1; v = arcs[via[v] ^ 1].to) {
        arcs[via[v]].cap -= flow;
        arcs[via[v] ^ 1].cap += flow;
    }
    return flow;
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
    while (int flow = augment()) total += flow;
    cout << total << '\n';
}
