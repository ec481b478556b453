// Every parse tree of an `expression`.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

std::vector<long long> values(const std::string& text) {
    std::vector<long long> found;
    for (size_t at = 0; at < text.size(); at++) {
        if (isdigit(text[at])) continue;
        for (long long a : values(text.substr(0, at)))
            for (long long b : values(text.substr(at + 1))) found.push_back(text[at] == '+' ? a + b : a * b);
    }
    if (found.empty()) found.push_back(std::stoll(text));
    return found;
}

int main() {
    for (std::string line; std::cin >> line && line != "END";) {
        auto all = values(line);
        std::cout << *std::min_element(all.begin(), all.end()) << ' ' << *std::max_element(all.begin(), all.end()) << '\n';
    }
}
