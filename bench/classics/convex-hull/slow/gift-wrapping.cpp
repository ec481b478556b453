// Scans all points for each corner of the hull.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

using Point = pair<long long, long long>;

long long cross(const Point& o, const Point& a, const Point& b) {
    long long ax = a.first - o.first, ay = a.second - o.second;
    long long bx = b.first - o.first, by = b.second - o.second;
    return ax * by - ay * bx;
}

long long squaredDistance(const Point& a, const Point& b) {
    long long dx = a.first - b.first, dy = a.second - b.second;
    return dx * dx + dy * dy;
}

vector<Point> convexHull(const vector<Point>& points) {
    vector<Point> hull;
    Point at = points[0];
    do {
        hull.push_back(at);
        Point best = at;
        for (const Point& p : points) {
            long long turn = cross(at, best, p);
            if (turn < 0 || (turn == 0 && squaredDistance(at, p) > squaredDistance(at, best))) {
                best = p;
            }
        }
        at = best;
    } while (at != points[0]);
    return hull;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<Point> points(n);
    for (auto& [x, y] : points) cin >> x >> y;
    sort(points.begin(), points.end());
    points.erase(unique(points.begin(), points.end()), points.end());
    if (points.size() == 1) {
        cout << "1 0\n";
        return 0;
    }
    vector<Point> hull = convexHull(points);
    long long area = 0;
    for (size_t i = 2; i < hull.size(); i++) area += cross(hull[0], hull[i - 1], hull[i]);
    cout << hull.size() << ' ' << area << '\n';
}
