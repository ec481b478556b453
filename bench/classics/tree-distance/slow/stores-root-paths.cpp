// Rebuilds both paths to the root for each query, then strips their common part.
#include <iostream>
#include <vector>
using namespace std;

const int MAX_N = 200005;

int n, q;
vector<int> adj[MAX_N];
int parent[MAX_N], depth[MAX_N];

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

vector<int> pathToRoot(int v) {
    vector<int> path;
    for (; v != 0; v = parent[v]) path.push_back(v);
    return path;
}

int lca(int a, int b) {
    vector<int> x = pathToRoot(a), y = pathToRoot(b);
    int common = 1;
    while (!x.empty() && !y.empty() && x.back() == y.back()) {
        common = x.back();
        x.pop_back();
        y.pop_back();
    }
    return common;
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
    rootTree();
    while (q--) {
        int a, b;
        cin >> a >> b;
        cout << depth[a] + depth[b] - 2 * depth[lca(a, b)] << '\n';
    }
}
