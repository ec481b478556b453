// Always moves the second component into the first, whatever their sizes.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

struct Edge {
    int u, v, w;
};

vector<int> label;
vector<vector<int>> members;

bool unite(int a, int b) {
    a = label[a];
    b = label[b];
    if (a == b) return false;
    for (int v : members[b]) {
        label[v] = a;
        members[a].push_back(v);
    }
    vector<int>().swap(members[b]);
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
    label.resize(n + 1);
    members.resize(n + 1);
    for (int v = 1; v <= n; v++) {
        label[v] = v;
        members[v].push_back(v);
    }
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
