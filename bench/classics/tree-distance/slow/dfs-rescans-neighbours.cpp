// The iterative DFS scans the neighbours from the start each time it returns to a vertex.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

const int MAX_N = 200005;
const int LEVELS = 19;

int n, q;
vector<int> adj[MAX_N];
int parent[MAX_N], depth[MAX_N];
int entry[MAX_N], table[LEVELS][2 * MAX_N];

int higher(int a, int b) {
    return depth[a] < depth[b] ? a : b;
}

void prepare() {
    int length = 0;
    for (int u = 1; u != 0;) {
        if (entry[u] == 0) entry[u] = length + 1;
        table[0][++length] = u;
        size_t i = 0;
        while (i < adj[u].size() && entry[adj[u][i]] != 0) i++;
        if (i == adj[u].size()) {
            u = parent[u];
        } else {
            int v = adj[u][i];
            parent[v] = u;
            depth[v] = depth[u] + 1;
            u = v;
        }
    }
    for (int k = 1; k < LEVELS; k++) {
        for (int i = 1; i + (1 << k) - 1 <= length; i++) {
            table[k][i] = higher(table[k - 1][i], table[k - 1][i + (1 << (k - 1))]);
        }
    }
}

int lca(int a, int b) {
    int l = min(entry[a], entry[b]), r = max(entry[a], entry[b]);
    int k = 31 - __builtin_clz(r - l + 1);
    return higher(table[k][l], table[k][r - (1 << k) + 1]);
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
