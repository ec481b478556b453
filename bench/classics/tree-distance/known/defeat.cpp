// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    int n = 200000, q = 100000;
    vector<int> parent(n + 1);
    if (name == "hld-sizes-not-summed") {
        // A caterpillar in which the leaf is the last child of each spine vertex.
        for (int v = 2; v <= n; v++) parent[v] = v <= n / 2 ? v - 1 : v - n / 2;
    } else if (name == "dfs-rescans-neighbours") {
        for (int v = 2; v <= n; v++) parent[v] = 1;
    } else if (name == "euler-table-not-doubled") {
        for (int v = 2; v <= n; v++) parent[v] = v / 2;
    } else if (name == "lifting-one-level-short") {
        // A short branch and a very long one. On a bare path the second loop makes up the gap.
        for (int v = 2; v <= n; v++) parent[v] = v == 100 ? 1 : v - 1;
    } else if (name == "depth-in-short" || name == "climbs-parents" ||
               name == "stores-root-paths") {
        for (int v = 2; v <= n; v++) parent[v] = v - 1;
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << n << ' ' << q << '\n';
    for (int v = 2; v <= n; v++) cout << parent[v] << ' ' << v << '\n';
    for (int i = 0; i < q; i++) cout << 1 + i % 50000 << ' ' << n - i / 4 << '\n';
}
