// A Fenwick tree holds the prefix sums, and setting an element adds the difference. O((n + q) log n).
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n, q;
    std::cin >> n >> q;

    std::vector<long long> tree(n + 1);
    auto add = [&](int i, long long change) {
        for (; i <= n; i += i & -i) tree[i] += change;
    };
    auto prefix_sum = [&](int i) {
        long long sum = 0;
        for (; i > 0; i -= i & -i) sum += tree[i];
        return sum;
    };

    std::vector<long long> a(n + 1);
    for (int i = 1; i <= n; i++) {
        std::cin >> a[i];
        add(i, a[i]);
    }
    while (q--) {
        int kind;
        std::cin >> kind;
        if (kind == 1) {
            int i, x;
            std::cin >> i >> x;
            add(i, x - a[i]);
            a[i] = x;
        } else {
            int l, r;
            std::cin >> l >> r;
            std::cout << prefix_sum(r) - prefix_sum(l - 1) << '\n';
        }
    }
}
