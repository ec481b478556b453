// Keeps last occurrences in an unordered_map with the default hash.
#include <iostream>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

struct Fenwick {
    vector<int> sums;

    explicit Fenwick(int n) : sums(n + 1) {}

    void add(int i, int delta) {
        for (; i < (int)sums.size(); i += i & -i) sums[i] += delta;
    }

    int prefix(int i) const {
        int total = 0;
        for (; i > 0; i -= i & -i) total += sums[i];
        return total;
    }
};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    cin >> n >> q;
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) cin >> a[i];
    vector<vector<pair<int, int>>> endingAt(n + 1);
    for (int id = 0; id < q; id++) {
        int l, r;
        cin >> l >> r;
        endingAt[r].push_back({l, id});
    }
    Fenwick marks(n);
    vector<int> answer(q);
    unordered_map<int, int> last;
    for (int r = 1; r <= n; r++) {
        int& previous = last[a[r]];
        if (previous > 0) marks.add(previous, -1);
        previous = r;
        marks.add(r, 1);
        for (auto [l, id] : endingAt[r]) answer[id] = marks.prefix(r) - marks.prefix(l - 1);
    }
    for (int x : answer) cout << x << '\n';
}
