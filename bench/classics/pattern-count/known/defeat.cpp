// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <string>
using namespace std;

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    string text, pattern;
    if (name == "kmp-table-resets-to-zero") {
        text = "aabaaabaaa";
        pattern = "aabaaa";
    } else if (name == "skips-overlaps") {
        text = "ababa";
        pattern = "aba";
    } else if (name == "rolling-hash-modulo-2-64") {
        // The Thue-Morse word and its complement.
        for (int i = 0; i < 2048; i++) {
            text += "ab"[__builtin_parity(i)];
            pattern += "ba"[__builtin_parity(i)];
        }
    } else if (name == "naive-scan" || name == "repeated-find" || name == "horspool") {
        text.assign(1000000, 'a');
        pattern.assign(500000, 'a');
    } else if (name == "z-box-always-replaced") {
        // Each b empties the box, and each a then matches from scratch.
        for (int i = 0; i < 500000; i++) text += "ab";
        pattern = text.substr(0, 500000);
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << text << '\n' << pattern << '\n';
}
