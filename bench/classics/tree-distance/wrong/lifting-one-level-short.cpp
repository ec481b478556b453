// Binary lifting has 17 levels, enough only for depths below 131072.
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

const int MAX_N = 200005;
const int LEVELS = 17;

int n, q;
vector<int> adj[MAX_N];
int parent[MAX_N], depth[MAX_N];
int up[LEVELS][MAX_N];

// Roots the tree at vertex 1, and returns the vertices in breadth-first order.
vector<int> rootTree() {
    vector<int> order = {1};
    for (size_t i = 0; i < order.size(); i++) {
        int u = order[i];
        for (int v : adj[u]) {
            if (v == parent[u]) continue;
            parent[v] = u;
            depth[v] = depth[u] + 1;
            order.push_back(v);
        }
    }
    return order;
}

void prepare() {
    rootTree();
    for (int v = 1; v <= n; v++) up[0][v] = parent[v];
    for (int k = 1; k < LEVELS; k++) {
        for (int v = 1; v <= n; v++) up[k][v] = up[k - 1][up[k - 1][v]];
    }
}

int lca(int a, int b) {
    if (depth[a] < depth[b]) swap(a, b);
    int gap = depth[a] - depth[b];
    for (int k = 0; k < LEVELS; k++) {
        if (gap >> k & 1) a = up[k][a];
    }
    if (a == b) return a;
    for (int k = LEVELS - 1; k >= 0; k--) {
        if (up[k][a] != up[k][b]) {
            a = up[k][a];
            b = up[k][b];
        }
    }
    return parent[a];
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    cin >> n >> q;
    for (int i = 1; i < n; i++) {
        int u, v;
        cin >> u >> v;
        adj[u].push_back(v);
        adj[v].push_back(u);
    }
    prepare();
    while (q--) {
        int a, b;
        cin >> a >> b;
        cout << depth[a] + depth[b] - 2 * depth[lca(a, b)] << '\n';
    }
}
