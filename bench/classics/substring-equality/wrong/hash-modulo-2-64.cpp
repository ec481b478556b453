// Lets the hash wrap around modulo 2^64.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using u64 = unsigned long long;

const u64 BASE = 13331;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    string s;
    cin >> n >> q >> s;
    vector<u64> prefix(n + 1), power(n + 1, 1);
    for (int i = 0; i < n; i++) {
        prefix[i + 1] = prefix[i] * BASE + s[i];
        power[i + 1] = power[i] * BASE;
    }
    auto get = [&](int from, int length) {
        return prefix[from + length] - prefix[from] * power[length];
    };
    while (q--) {
        int a, b, k;
        cin >> a >> b >> k;
        a--;
        b--;
        bool same = get(a, k) == get(b, k);
        cout << (same ? "YES" : "NO") << '\n';
    }
}
