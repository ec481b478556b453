// Andrew's monotone chain in exact integers.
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

vector<Point> convexHull(vector<Point> points) {
    vector<Point> hull;
    for (int side = 0; side < 2; side++) {
        vector<Point> chain;
        for (const Point& p : points) {
            while (chain.size() >= 2 && cross(chain[chain.size() - 2], chain.back(), p) <= 0) {
                chain.pop_back();
            }
            chain.push_back(p);
        }
        hull.insert(hull.end(), chain.begin(), chain.end() - 1);
        reverse(points.begin(), points.end());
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
