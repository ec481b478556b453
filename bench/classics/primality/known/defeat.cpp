// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    vector<long long> numbers;
    if (name == "fermat-test") {
        numbers = {211LL * 421 * 631};  // A Carmichael number with no small factor.
    } else if (name == "bases-for-32-bits") {
        numbers = {48781LL * 97561};
    } else if (name == "first-nine-bases") {
        numbers = {149491LL * 747451 * 34233211};
    } else if (name == "base-multiple-of-n") {
        numbers = {407521, 299210837};  // Prime factors of the last two bases.
    } else if (name == "product-overflows" || name == "product-through-double" ||
               name == "trial-division") {
        numbers.assign(500, 9223372036854775783LL);  // The largest prime below 2^63.
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << numbers.size() << '\n';
    for (long long n : numbers) cout << n << '\n';
}
