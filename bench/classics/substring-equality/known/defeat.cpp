// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <random>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

using u64 = unsigned long long;
using Pair = pair<string, string>;

// A birthday search for two colliding words, each made of `count` of the equally long pieces.
Pair collide(const vector<string>& pieces, int count, u64 base, u64 mod) {
    mt19937 rng(1);
    unordered_map<u64, string> seen;
    while (true) {
        string word;
        for (int i = 0; i < count; i++) word += pieces[rng() % pieces.size()];
        u64 h = 0;
        for (char c : word) h = (h * base + c) % mod;
        const string& other = seen.emplace(h, word).first->second;
        if (other != word) return {other, word};
    }
}

void compare(const Pair& words) {
    size_t k = words.first.size();
    cout << 2 * k << " 1\n" << words.first << words.second << '\n';
    cout << "1 " << k + 1 << ' ' << k << '\n';
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    vector<string> letters;
    for (char c = 'a'; c <= 'z'; c++) letters.push_back(string(1, c));
    if (name == "single-small-modulus") {
        compare(collide(letters, 10, 31, 1000000007));
    } else if (name == "double-hash-fixed-bases") {
        // Words built from a collision of the first hash still collide in it.
        auto [x, y] = collide(letters, 10, 131, 1000000007);
        compare(collide({x, y}, 40, 137, 1000000009));
    } else if (name == "hash-modulo-2-64") {
        // The Thue-Morse word and its complement.
        Pair words = {"a", "b"};
        for (int i = 0; i < 11; i++) {
            words = {words.first + words.second, words.second + words.first};
        }
        compare(words);
    } else if (name == "samples-characters") {
        Pair words = {string(1000, 'a'), string(1000, 'a')};
        words.second[500] = 'b';
        compare(words);
    } else if (name == "power-table-half-filled" || name == "compares-until-mismatch" ||
               name == "copies-substrings") {
        int n = 500000, q = 150000;
        cout << n << ' ' << q << '\n' << string(n, 'a') << '\n';
        for (int i = 0; i < q; i++) {
            cout << 1 + i % 400 << ' ' << 401 + i / 400 << ' ' << n - 1000 << '\n';
        }
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
}
