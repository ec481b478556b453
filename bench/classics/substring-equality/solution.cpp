// Polynomial hashing modulo 2^61 - 1, with a base chosen at run time.
#include <chrono>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using u64 = unsigned long long;

struct Hash {
    u64 mod;
    vector<u64> prefix, power;

    Hash(const string& s, u64 base, u64 mod)
        : mod(mod), prefix(s.size() + 1), power(s.size() + 1) {
        power[0] = 1;
        for (size_t i = 0; i < s.size(); i++) {
            prefix[i + 1] = (mul(prefix[i], base) + s[i]) % mod;
            power[i + 1] = mul(power[i], base);
        }
    }

    u64 mul(u64 a, u64 b) const {
        return (unsigned __int128)a * b % mod;
    }

    u64 get(int from, int length) const {
        return (prefix[from + length] + mod - mul(prefix[from], power[length])) % mod;
    }
};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    string s;
    cin >> n >> q >> s;
    u64 ticks = chrono::steady_clock::now().time_since_epoch().count();
    u64 mod = (1ULL << 61) - 1;
    Hash h(s, ticks * 0x9e3779b97f4a7c15ULL % (mod - 1000) + 500, mod);
    while (q--) {
        int a, b, k;
        cin >> a >> b >> k;
        a--;
        b--;
        bool same = h.get(a, k) == h.get(b, k);
        cout << (same ? "YES" : "NO") << '\n';
    }
}
