// Walks over the whole range of each query.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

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
    vector<int> stamp(n + 1);
    for (int id = 1; id <= q; id++) {
        int l, r, distinct = 0;
        cin >> l >> r;
        for (int i = l; i <= r; i++) {
            distinct += stamp[a[i]] != id;
            stamp[a[i]] = id;
        }
        cout << distinct << '\n';
    }
}
