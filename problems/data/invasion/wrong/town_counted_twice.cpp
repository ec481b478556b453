// Mistake: a town that gets a second base is counted as lost twice.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const int FAR = 1000000000;
vector<pair<int, int>> roads[10001];
int dist[10001];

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
        int safe = n;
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
            // Towns lost to a nearby base have a distance from 1 to K - 1.
            bool lost = dist[base] > 0 && dist[base] < k;
            if (!lost) safe--;
            dist[base] = 0;
            queue.push({0, base});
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
