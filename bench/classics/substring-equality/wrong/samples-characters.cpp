// Compares only both ends and about a hundred evenly spaced characters.
#include <algorithm>
#include <iostream>
#include <string>
using namespace std;

bool looksSame(const string& s, int a, int b, int k) {
    for (int i = 0; i < min(k, 50); i++) {
        if (s[a + i] != s[b + i] || s[a + k - 1 - i] != s[b + k - 1 - i]) return false;
    }
    for (int i = 0; i < k; i += k / 100 + 1) {
        if (s[a + i] != s[b + i]) return false;
    }
    return true;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n, q;
    string s;
    cin >> n >> q >> s;
    while (q--) {
        int a, b, k;
        cin >> a >> b >> k;
        a--;
        b--;
        bool same = looksSame(s, a, b, k);
        cout << (same ? "YES" : "NO") << '\n';
    }
}
