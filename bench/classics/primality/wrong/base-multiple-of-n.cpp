// Uses the seven-base set without skipping a base that n divides.
#include <iostream>
using namespace std;

using u64 = unsigned long long;

u64 mulMod(u64 a, u64 b, u64 n) {
    return (unsigned __int128)a * b % n;
}

u64 powMod(u64 a, u64 e, u64 n) {
    u64 result = 1;
    for (a %= n; e > 0; e /= 2) {
        if (e % 2) result = mulMod(result, a, n);
        a = mulMod(a, a, n);
    }
    return result;
}

bool passes(u64 n, u64 a) {
    int twos = __builtin_ctzll(n - 1);
    u64 x = powMod(a, (n - 1) >> twos, n);
    if (x == 1) return true;
    for (int i = 0; i < twos; i++) {
        if (x == n - 1) return true;
        x = mulMod(x, x, n);
    }
    return false;
}

bool isPrime(u64 n) {
    if (n < 2) return false;
    for (u64 p : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % p == 0) return n == p;
    }
    for (u64 a : {2, 325, 9375, 28178, 450775, 9780504, 1795265022}) {
        if (!passes(n, a)) return false;
    }
    return true;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        u64 n;
        cin >> n;
        cout << (isPrime(n) ? "YES" : "NO") << '\n';
    }
}
