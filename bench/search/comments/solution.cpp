#include <iostream>
#include <string>

int main() {
    std::string text;
    std::cin >> text;
    int tags = 0;
    for (size_t at = 0; at < text.size(); at++) {
        if (text.compare(at, 4, "<!--") != 0) {
            tags += text[at] == '<';
            continue;
        }
        at = text.find("-->", at + 4);
        if (at == std::string::npos) break;
        at += 2;
    }
    std::cout << tags << '\n';
}
