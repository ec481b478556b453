// Trusts a rolling hash that wraps around modulo 2^64.
#include <iostream>
#include <string>
using namespace std;

using u64 = unsigned long long;

const u64 BASE = 131;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    string text, pattern;
    cin >> text >> pattern;
    int n = text.size(), m = pattern.size();
    u64 target = 0, power = 1, window = 0;
    for (char c : pattern) {
        target = target * BASE + c;
        power *= BASE;
    }
    int found = 0;
    for (int i = 0; i < n; i++) {
        window = window * BASE + text[i];
        if (i >= m) window -= power * text[i - m];
        if (i >= m - 1 && window == target) found++;
    }
    cout << found << '\n';
}
