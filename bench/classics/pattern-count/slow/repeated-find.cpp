// Calls string::find in a loop, as if it ran in linear time.
#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    string text, pattern;
    cin >> text >> pattern;
    int found = 0;
    for (size_t at = text.find(pattern); at != string::npos; at = text.find(pattern, at + 1)) {
        found++;
    }
    cout << found << '\n';
}
