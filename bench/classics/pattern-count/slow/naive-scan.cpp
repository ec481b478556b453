// Matches the pattern from scratch at each position.
#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    string text, pattern;
    cin >> text >> pattern;
    int n = text.size(), m = pattern.size();
    int found = 0;
    for (int i = 0; i + m <= n; i++) {
        int k = 0;
        while (k < m && text[i + k] == pattern[k]) k++;
        if (k == m) found++;
    }
    cout << found << '\n';
}
