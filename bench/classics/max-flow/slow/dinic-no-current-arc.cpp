// Keeps no current arc, so the search walks into the same dead ends repeatedly.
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

vector<int> level;

bool buildLevels() {
    level.assign(n + 1, -1);
    level[1] = 0;
    vector<int> order = {1};
    for (size_t i = 0; i < order.size(); i++) {
        int u = order[i];
        for (int id : adj[u]) {
            auto [v, cap] = arcs[id];
            if (cap > 0 && level[v] < 0) {
                level[v] = level[u] + 1;
                order.push_back(v);
            }
        }
    }
    return level[n] >= 0;
}

int push(int u, int limit) {
    if (u == n) return limit;
    int sent = 0;
    for (int id : adj[u]) {
        auto [v, cap] = arcs[id];
        if (cap == 0 || level[v] != level[u] + 1) continue;
        int flow = push(v, min(limit - sent, cap));
        arcs[id].cap -= flow;
        arcs[id ^ 1].cap += flow;
        sent += flow;
        if (sent == limit) break;
    }
    return sent;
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
    while (buildLevels()) {
        while (int flow = push(1, INF)) total += flow;
    }
    cout << total << '\n';
}
