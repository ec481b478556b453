// Prints a valid input that defeats the program whose file stem is argv[1].
#include <algorithm>
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
#include <vector>
using namespace std;

using Point = pair<long long, long long>;

const long long LIMIT = 1000000000;

// A strictly convex arc, made of short primitive steps in order of slope.
vector<Point> arc(size_t count) {
    vector<Point> steps;
    for (int dx = 1; dx <= 600; dx++) {
        for (int dy = 1; dy <= 600; dy++) {
            if (gcd(dx, dy) == 1 && steps.size() < count) steps.push_back({dx, dy});
        }
    }
    sort(steps.begin(), steps.end(),
         [](Point a, Point b) { return a.second * b.first < b.second * a.first; });
    vector<Point> points;
    Point at = {0, 0};
    for (auto [dx, dy] : steps) {
        at = {at.first + dx, at.second + dy};
        points.push_back(at);
    }
    return points;
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    vector<Point> points;
    if (name == "cross-in-int") {
        points = {{0, 0}, {LIMIT, 0}, {0, LIMIT}};
    } else if (name == "turn-in-double" || name == "graham-sorts-by-atan2") {
        // A long triangle of area 1/2.
        points = {{-LIMIT, -LIMIT}, {LIMIT - 1, LIMIT - 2}, {LIMIT, LIMIT - 1}};
        if (name == "graham-sorts-by-atan2") {
            for (auto& [x, y] : points) swap(x, y);
        }
    } else if (name == "keeps-collinear-points") {
        points = {{0, 0}, {1, 0}, {2, 0}, {1, 5}};
    } else if (name == "misses-single-point") {
        points.assign(3, {4, 4});
    } else if (name == "gift-wrapping") {
        points = arc(200000);
    } else if (name == "repeated-sweeps") {
        // The last point hides the whole arc, and each sweep removes one point of it.
        points = arc(199999);
        points.push_back({LIMIT, -LIMIT});
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << points.size() << '\n';
    for (auto [x, y] : points) cout << x << ' ' << y << '\n';
}
