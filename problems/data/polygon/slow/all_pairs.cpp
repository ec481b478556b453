// Too slow: tests every pair of edges.
#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>
using namespace std;

using Point = pair<int, int>;

struct Edge {
    Point from, to;  // from < to, which also orders the ends of a vertical edge
};

static int turn(Point a, Point b, Point c) {
    long long cross = 1LL * (b.first - a.first) * (c.second - a.second) -
                      1LL * (b.second - a.second) * (c.first - a.first);
    return (cross > 0) - (cross < 0);
}

// Vertices are distinct, so edges that share an end are consecutive.
static bool meet(const Edge& a, const Edge& b) {
    if (a.from == b.to || a.to == b.from) return false;
    if (a.from == b.from) return turn(a.from, a.to, b.to) == 0;
    if (a.to == b.to) return turn(a.from, a.to, b.from) == 0;
    return max(a.from, b.from) <= min(a.to, b.to) &&
           turn(a.from, a.to, b.from) * turn(a.from, a.to, b.to) <= 0 &&
           turn(b.from, b.to, a.from) * turn(b.from, b.to, a.to) <= 0;
}

static bool simple(const vector<Point>& points) {
    int n = points.size();
    if (n < 3) return false;
    vector<Point> sorted = points;
    sort(sorted.begin(), sorted.end());
    if (adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) return false;
    vector<Edge> edges(n);
    for (int i = 0; i < n; i++) {
        Point a = points[i], b = points[(i + 1) % n];
        edges[i] = {min(a, b), max(a, b)};
        for (int j = 0; j < i; j++)
            if (meet(edges[i], edges[j])) return false;
    }
    return true;
}

int main() {
    int n;
    while (scanf("%d", &n) == 1 && n > 0) {
        vector<Point> points(n);
        for (Point& point : points)
            if (scanf("%d %d", &point.first, &point.second) != 2) return 1;
        puts(simple(points) ? "YES" : "NO");
    }
}
