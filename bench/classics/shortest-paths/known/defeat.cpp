// Prints a valid input that defeats the program whose file stem is argv[1].
#include <array>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

vector<array<int, 3>> edges;

void print(int n) {
    cout << n << ' ' << edges.size() << '\n';
    for (auto [u, v, w] : edges) cout << u << ' ' << v << ' ' << w << '\n';
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    if (name == "int-distances") {
        for (int v = 1; v < 5000; v++) edges.push_back({v, v + 1, 1000000});
        print(5000);
    } else if (name == "set-drops-ties") {
        edges = {{1, 2, 5}, {1, 3, 5}, {3, 4, 1}};
        print(4);
    } else if (name == "bellman-ford-early-exit") {
        // A path that runs against the order of the scan.
        int n = 100000;
        edges.push_back({1, n, 1});
        for (int v = n; v > 2; v--) edges.push_back({v, v - 1, 1});
        print(n);
    } else if (name == "spfa" || name == "spfa-small-label-first" ||
               name == "dijkstra-no-stale-check" || name == "dijkstra-max-heap") {
        // Each step along a chain improves a hub that has many edges.
        int chain = 33000, hub = chain + 1, leaves = 60000;
        for (int v = 1; v < chain; v++) {
            edges.push_back({v, hub, 2 * (chain - v)});
            // The heavy copy sends the next vertex to the back of the deque.
            if (name == "spfa-small-label-first") edges.push_back({v, v + 1, 1000000});
            edges.push_back({v, v + 1, 1});
        }
        for (int i = 0; edges.size() < 200000; i++) {
            edges.push_back({hub, hub + 1 + i % leaves, 1000});
        }
        print(hub + leaves);
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
}
