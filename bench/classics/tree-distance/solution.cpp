// Lowest common ancestors by heavy-light decomposition.
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

const int MAX_N = 200005;

int n, q;
vector<int> adj[MAX_N];
int parent[MAX_N], depth[MAX_N];
int weight[MAX_N], heavy[MAX_N], head[MAX_N];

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
    vector<int> order = rootTree();
    for (int i = n - 1; i > 0; i--) {
        int v = order[i], p = parent[v];
        weight[v]++;
        weight[p] += weight[v];
        if (weight[v] > weight[heavy[p]]) heavy[p] = v;
    }
    for (int v : order) head[v] = heavy[parent[v]] == v ? head[parent[v]] : v;
}

int lca(int a, int b) {
    while (head[a] != head[b]) {
        if (depth[head[a]] < depth[head[b]]) swap(a, b);
        a = parent[head[a]];
    }
    return depth[a] < depth[b] ? a : b;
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
