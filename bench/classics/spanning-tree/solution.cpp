// Kruskal's algorithm, with union by size and path halving.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <utility>
#include <vector>
using namespace std;

struct Edge {
    int u, v, w;
};

vector<int> parent, weight;

int findRoot(int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
}

bool unite(int a, int b) {
    a = findRoot(a);
    b = findRoot(b);
    if (a == b) return false;
    if (weight[a] < weight[b]) swap(a, b);
    parent[b] = a;
    weight[a] += weight[b];
    return true;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, m;
    cin >> n >> m;
    vector<Edge> edges(m);
    for (Edge& e : edges) cin >> e.u >> e.v >> e.w;
    sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) { return a.w < b.w; });
    parent.resize(n + 1);
    iota(parent.begin(), parent.end(), 0);
    weight.assign(n + 1, 1);
    long long total = 0;
    int taken = 0;
    for (const Edge& e : edges) {
        if (!unite(e.u, e.v)) continue;
        total += e.w;
        taken++;
    }
    if (taken == n - 1) {
        cout << total << '\n';
    } else {
        cout << "IMPOSSIBLE\n";
    }
}
