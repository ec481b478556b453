// Mistake: a town that no base can reach is not counted as safe.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const int FAR = 1000000000;
vector<pair<int, int>> roads[10001];
int dist[10001];

// Marks the towns joined to this one, and returns how many of them are new.
int discover(int town, vector<bool>& seen) {
    if (seen[town]) return 0;
    seen[town] = true;
    int count = 1;
    for (auto road : roads[town]) count += discover(road.first, seen);
    return count;
}

int main() {
    int n, m, bases, k;
    while (scanf("%d %d %d %d", &n, &m, &bases, &k) == 4 && n > 0) {
        for (int town = 1; town <= n; town++) roads[town].clear();
        fill(dist + 1, dist + n + 1, FAR);
        while (m--) {
            int a, b, length;
            if (scanf("%d %d %d", &a, &b, &length) != 3) return 1;
            roads[a].push_back({b, length});
            roads[b].push_back({a, length});
        }
        int safe = 0;
        vector<bool> seen(n + 1);
        priority_queue<pair<int, int>> queue;
        auto reach = [&](int town, int d) {
            if (d >= k || d >= dist[town]) return;
            if (dist[town] == FAR) safe--;
            dist[town] = d;
            queue.push({-d, town});
        };
        while (bases--) {
            int base;
            if (scanf("%d", &base) != 1) return 1;
            safe += discover(base, seen);
            reach(base, 0);
            while (!queue.empty()) {
                int d = -queue.top().first, town = queue.top().second;
                queue.pop();
                if (d > dist[town]) continue;
                for (auto [to, length] : roads[town]) reach(to, d + length);
            }
            printf("%d\n", safe);
        }
        printf("\n");
    }
}
