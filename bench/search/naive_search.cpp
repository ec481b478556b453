// Counts a pattern's occurrences by comparing it at every place.
#include <iostream>
#include <string>

int main() {
    std::string text, pattern;
    std::cin >> text >> pattern;
    int count = 0;
    for (size_t start = 0; start + pattern.size() <= text.size(); start++) {
        size_t matched = 0;
        while (matched < pattern.size() && text[start + matched] == pattern[matched]) matched++;
        count += matched == pattern.size();
    }
    std::cout << count << "\n";
}
