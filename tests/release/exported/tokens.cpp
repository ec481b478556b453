// Compares tokens. It is called as testlib's checkers are: checker input output answer.
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

// A tolerance below 0 is none.
const struct {
    long double absolute, relative;
    bool ignores_case, minds_spaces;
} rules = {1e-4, 1e-4, false, false};

// Empty at the end. Where spaces count, a run of them is a token too.
std::string next(std::istream &file) {
    std::string token;
    if (!rules.minds_spaces) file >> std::ws;
    bool is_space = std::isspace(file.peek());
    while (file.peek() != EOF && bool(std::isspace(file.peek())) == is_space) {
        int letter = file.get();
        token += char(rules.ignores_case ? std::tolower(letter) : letter);
    }
    return token;
}

bool read_number(const std::string &token, long double &number) {
    char *end;
    number = std::strtold(token.c_str(), &end);
    return !token.empty() && !*end && token.find_first_not_of("0123456789+-.eE") == std::string::npos;
}

int main(int count, char **paths) {
    if (count < 4) return 3;
    std::ifstream output(paths[2]), answer(paths[3]);
    for (long long place = 1;; place++) {
        std::string found = next(output), expected = next(answer);
        long double own, right;
        if (found == expected && found.empty()) return std::cerr << "ok\n", 0;
        if (found == expected) continue;
        if (read_number(found, own) && read_number(expected, right)) {
            long double error = std::fabs(own - right);
            if (error <= rules.absolute || (rules.relative >= 0 && error <= rules.relative * std::fabs(right))) continue;
        }
        std::cerr << "wrong answer token " << place << " differs\n";
        return 1;
    }
}
