// Compares character by character and counts on an early mismatch.
#include <iostream>
#include <string>
using namespace std;

bool matches(const string& s, int a, int b, int k) {
    if (a == b) return true;
    for (int i = 0; i < k; i++) {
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
        bool same = matches(s, a, b, k);
        cout << (same ? "YES" : "NO") << '\n';
    }
}
