// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <string>
#include <utility>
using namespace std;

// A star whose edges come in order of weight, with the centre first or second on each line.
void star(bool centreFirst) {
    int n = 100000, m = 200000;
    cout << n << ' ' << m << '\n';
    for (int i = 0; i < m; i++) {
        int u = 1, v = 2 + i % (n - 1);
        if (!centreFirst) swap(u, v);
        cout << u << ' ' << v << ' ' << i + 1 << '\n';
    }
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    if (name == "misses-single-vertex") {
        cout << "1 0\n";
    } else if (name == "non-strict-comparator") {
        int n = 1000;
        cout << n << ' ' << n - 1 << '\n';
        for (int v = 1; v < n; v++) cout << v << ' ' << v + 1 << " 1000000\n";
    } else if (name == "int-total" || name == "dsu-no-heuristics" ||
               name == "prim-scans-frontier") {
        star(true);
    } else if (name == "dsu-size-added-to-child" || name == "relabel-without-small-to-large") {
        star(false);
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
}
