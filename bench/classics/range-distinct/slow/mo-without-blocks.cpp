// Sorts the queries of Mo's algorithm by their ends instead of by blocks.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

struct Query {
    int l, r, id;
};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) cin >> a[i];
    vector<int> values = a;
    sort(values.begin(), values.end());
    for (int& x : a) x = lower_bound(values.begin(), values.end(), x) - values.begin();
    vector<Query> queries(q);
    for (int id = 0; id < q; id++) {
        cin >> queries[id].l >> queries[id].r;
        queries[id].id = id;
    }
    sort(queries.begin(), queries.end(), [](const Query& x, const Query& y) {
        return x.l != y.l ? x.l < y.l : x.r < y.r;
    });
    vector<int> copies(n + 1), answer(q);
    int l = 1, r = 0, distinct = 0;
    for (const Query& query : queries) {
        while (l > query.l) distinct += copies[a[--l]]++ == 0;
        while (r < query.r) distinct += copies[a[++r]]++ == 0;
        while (l < query.l) distinct -= --copies[a[l++]] == 0;
        while (r > query.r) distinct -= --copies[a[r--]] == 0;
        answer[query.id] = distinct;
    }
    for (int x : answer) cout << x << '\n';
}
