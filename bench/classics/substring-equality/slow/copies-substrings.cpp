// Copies both substrings for each query.
#include <iostream>
#include <string>
using namespace std;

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
        bool same = s.substr(a, k) == s.substr(b, k);
        cout << (same ? "YES" : "NO") << '\n';
    }
}
