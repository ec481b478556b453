// Mistake: the roads of one instance are kept for the next.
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
