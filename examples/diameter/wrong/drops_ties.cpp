// Mistake: a branch that ties with the deepest one is never counted as the second deepest.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<std::vector<std::pair<int, int>>> roads(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v, length;
        std::cin >> u >> v >> length;
        roads[u].emplace_back(v, length);
        roads[v].emplace_back(u, length);
    }

    // Breadth first, because recursion could overflow the stack on a long path.
    std::vector<int> order{1}, parent(n + 1);
    for (int i = 0; i < n; i++) {
        int town = order[i];
        for (auto [next, length] : roads[town]) {
            if (next == parent[town]) continue;
            parent[next] = town;
            order.push_back(next);
        }
    }
    std::reverse(order.begin(), order.end());

    std::vector<long long> height(n + 1);
    long long longest = 0;
    for (int town : order) {
        long long first = 0, second = 0;
        for (auto [next, length] : roads[town]) {
            if (next == parent[town]) continue;
            long long branch = height[next] + length;
            if (branch > first) {
                second = first;
                first = branch;
            } else if (branch < first && branch > second) {
                second = branch;
            }
        }
        height[town] = first;
        longest = std::max(longest, first + second);
    }
    std::cout << longest << '\n';
}
