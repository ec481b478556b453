// Sorts by atan2 in double, which cannot tell close directions apart.
#include <algorithm>
#include <cmath>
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

vector<Point> convexHull(const vector<Point>& points) {
    Point origin = points[0];
    vector<pair<double, Point>> byAngle;
    for (size_t i = 1; i < points.size(); i++) {
        auto [x, y] = points[i];
        byAngle.push_back({atan2(y - origin.second, x - origin.first), points[i]});
    }
    sort(byAngle.begin(), byAngle.end());
    vector<Point> hull = {origin};
    for (const auto& [angle, p] : byAngle) {
        while (hull.size() >= 2 && cross(hull[hull.size() - 2], hull.back(), p) <= 0) {
            hull.pop_back();
        }
        hull.push_back(p);
    }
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
