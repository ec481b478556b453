// Tries every divisor of the form 6k - 1 or 6k + 1 up to the square root.
#include <iostream>
using namespace std;

using u64 = unsigned long long;

bool isPrime(u64 n) {
    if (n < 4) return n > 1;
    if (n % 2 == 0 || n % 3 == 0) return false;
    for (u64 d = 5; d * d <= n; d += 6) {
        if (n % d == 0 || n % (d + 2) == 0) return false;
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
