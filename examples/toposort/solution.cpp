// Kahn's algorithm: take any task that waits for nothing. Tasks on a cycle are never taken. O(n + m).
#include <cstddef>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::size_t n, m;
    std::cin >> n >> m;
    std::vector<std::vector<std::size_t>> later(n + 1);
    std::vector<int> waiting_for(n + 1);
    while (m--) {
        std::size_t u, v;
        std::cin >> u >> v;
        later[u].push_back(v);
        waiting_for[v]++;
    }

    std::vector<std::size_t> order;
    for (std::size_t task = 1; task <= n; task++) {
        if (waiting_for[task] == 0) order.push_back(task);
    }
    for (std::size_t i = 0; i < order.size(); i++) {
        for (std::size_t next : later[order[i]]) {
            if (--waiting_for[next] == 0) order.push_back(next);
        }
    }

    if (order.size() < n) {
        std::cout << "IMPOSSIBLE\n";
        return 0;
    }
    for (std::size_t i = 0; i < n; i++) std::cout << order[i] << (i + 1 < n ? ' ' : '\n');
}
