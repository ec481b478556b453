// Mistake: vertical edges have no height on the sweep line, so they are left out.
#include <algorithm>
#include <cstdio>
#include <set>
#include <utility>
#include <vector>
using namespace std;

using Point = pair<int, int>;

struct Edge {
    Point from, to;  // from < to
};

static bool vertical(const Edge& edge) { return edge.from.first == edge.to.first; }

static int turn(Point a, Point b, Point c) {
    long long cross = 1LL * (b.first - a.first) * (c.second - a.second) -
                      1LL * (b.second - a.second) * (c.first - a.first);
    return (cross > 0) - (cross < 0);
}

// Compares two edges where the later one starts.
struct Below {
    bool operator()(const Edge& a, const Edge& b) const {
        if (a.from == b.from) return turn(a.from, a.to, b.to) > 0;
        if (a.from < b.from) return turn(a.from, a.to, b.from) > 0;
        return turn(b.from, b.to, a.from) < 0;
    }
};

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
    vector<pair<Point, int>> events(n);
    vector<Edge> edges(n);
    for (int i = 0; i < n; i++) {
        Point a = points[i], b = points[(i + 1) % n];
        events[i] = {a, i};
        edges[i] = {min(a, b), max(a, b)};
    }
    sort(events.begin(), events.end());
    for (int i = 1; i < n; i++)
        if (events[i - 1].first == events[i].first) return false;

    set<Edge, Below> line;
    vector<set<Edge, Below>::iterator> place(n);
    for (auto [point, vertex] : events) {
        int incident[] = {(vertex + n - 1) % n, vertex};
        for (int id : incident) {
            if (edges[id].to != point || vertical(edges[id])) continue;
            auto above = line.erase(place[id]);
            if (above != line.begin() && above != line.end() && meet(*prev(above), *above))
                return false;
        }
        for (int id : incident) {
            if (edges[id].from != point || vertical(edges[id])) continue;
            auto [it, fresh] = line.insert(edges[id]);
            if (!fresh) return false;  // Neither is below the other, so they touch.
            if (it != line.begin() && meet(*prev(it), *it)) return false;
            if (next(it) != line.end() && meet(*it, *next(it))) return false;
            place[id] = it;
        }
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
