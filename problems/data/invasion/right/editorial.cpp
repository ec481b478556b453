// Dijkstra from each new base, keeping the distances and relaxing only below K.
#include <cstdio>
#include <functional>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, m, a, k;
    while (scanf("%d %d %d %d", &n, &m, &a, &k) == 4 && n != 0) {
        vector<vector<pair<int, int>>> roads(n + 1);
        for (int i = 0; i < m; i++) {
            int from, to, length;
            if (scanf("%d %d %d", &from, &to, &length) != 3) return 1;
            roads[from].push_back({to, length});
            roads[to].push_back({from, length});
        }
        vector<int> distance(n + 1, k);
        int safe = n;
        priority_queue<pair<int, int>, vector<pair<int, int>>, greater<>> queue;
        auto reach = [&](int town, int d) {
            if (d >= distance[town]) return;
            if (distance[town] == k) safe--;
            distance[town] = d;
            queue.push({d, town});
        };
        for (int i = 0; i < a; i++) {
            int base;
            if (scanf("%d", &base) != 1) return 1;
            reach(base, 0);
            while (!queue.empty()) {
                auto [d, town] = queue.top();
                queue.pop();
                if (d > distance[town]) continue;
                for (auto [next, length] : roads[town]) reach(next, d + length);
            }
            printf("%d\n", safe);
        }
        printf("\n");
    }
}
