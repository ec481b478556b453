// Uses Boyer-Moore-Horspool, which takes O(nm) in the worst case.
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
    vector<int> shift(128, m);
    for (int i = 0; i + 1 < m; i++) shift[pattern[i]] = m - 1 - i;
    int found = 0;
    for (int i = 0; i + m <= n; i += shift[text[i + m - 1]]) {
        int k = m - 1;
        while (k >= 0 && text[i + k] == pattern[k]) k--;
        if (k < 0) found++;
    }
    cout << found << '\n';
}
