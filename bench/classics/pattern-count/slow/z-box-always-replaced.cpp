// The Z-function replaces its box at every position, even with one that ends earlier.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    string text, pattern;
    cin >> text >> pattern;
    int n = text.size(), m = pattern.size();
    string s = pattern + '#' + text;
    int total = n + m + 1, found = 0;
    vector<int> z(total);
    for (int i = 1, l = 0, r = 0; i < total; i++) {
        if (i < r) z[i] = min(r - i, z[i - l]);
        while (i + z[i] < total && s[z[i]] == s[i + z[i]]) z[i]++;
        l = i;
        r = i + z[i];
        if (z[i] == m) found++;
    }
    cout << found << '\n';
}
