// Prints a valid input that defeats the program whose file stem is argv[1].
#include <array>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int BIG = 1000000000;
int n = 1000;
vector<array<int, 3>> edges;

void add(int u, int v, int c) {
    edges.push_back({u, v, c});
}

// Each shell sends all flow through its core and then back, one unit at a time.
void nestedDiamonds() {
    n = 60;
    add(30, 31, 1);
    for (int s = 29, c = 1; s >= 1; s--, c *= 2) {
        int t = n + 1 - s;
        add(s, s + 1, c);
        add(s, t - 1, c);
        add(s + 1, t, c);
        add(t - 1, t, c);
    }
}

// Zadeh's network: ever longer paths fill and empty a complete bipartite core.
void zadeh() {
    int k = 57, phases = 56, left = 2, right = left + k;
    for (int i = 0; i < k; i++) {
        add(1, left + i, k);
        add(right + i, n, k);
        for (int j = 0; j < k; j++) add(left + i, right + j, 1);
    }
    int from = 1, to = n, fresh = right + k;
    for (int phase = 0; phase < phases; phase++) {
        for (int step = 0; step < 2; step++) {
            add(from, fresh, BIG);
            from = fresh++;
            add(fresh, to, BIG);
            to = fresh++;
        }
        for (int i = 0; i < k; i++) {
            add(from, right + i, k);
            add(left + i, to, k);
        }
        swap(left, right);
    }
}

// Layers with exponentially many dead ends, beside one long path to the sink.
void deadEnds() {
    add(1, 2, BIG);
    for (int layer = 1; layer < 50; layer++) {
        for (int i = 0; i < 4; i++) add(2 * layer + i / 2, 2 * layer + 2 + i % 2, BIG);
    }
    add(1, 900, 1);
    for (int v = 900; v < n; v++) add(v, v + 1, 1);
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    if (name == "int-total") {
        for (int v = 2; v <= 5; v++) {
            add(1, v, BIG);
            add(v, n, BIG);
        }
    } else if (name == "no-reverse-capacity") {
        n = 6;
        edges = {{1, 2, 1}, {1, 3, 1}, {2, 4, 1}, {2, 5, 1}, {3, 4, 1}, {4, 6, 1}, {5, 6, 1}};
    } else if (name == "parallel-edges-overwrite") {
        add(1, n, 3);
        add(1, n, 4);
    } else if (name == "dinic-no-current-arc") {
        deadEnds();
    } else if (name == "ford-fulkerson-dfs") {
        nestedDiamonds();
    } else if (name == "edmonds-karp" || name == "arc-array-not-doubled") {
        zadeh();
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << n << ' ' << edges.size() << '\n';
    for (auto [u, v, c] : edges) cout << u << ' ' << v << ' ' << c << '\n';
}
