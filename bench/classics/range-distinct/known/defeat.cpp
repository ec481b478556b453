// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>
using namespace std;

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    int n = 200000, q = 150000;
    vector<int> a(n);
    iota(a.begin(), a.end(), 1);
    vector<pair<int, int>> queries = {{1, n}};
    if (name == "unordered-map-default-hash") {
        // Multiples of the bucket count that the standard library reaches at this size.
        int distinct = 20000;
        unordered_map<int, int> probe;
        for (int i = 0; i < distinct; i++) probe[i] = i;
        for (int i = 0; i < n; i++) a[i] = (i % distinct + 1) * probe.bucket_count();
    } else if (name == "linear-probing-low-bits") {
        for (int i = 0; i < n; i++) a[i] = ((i % 1900) << 19) + i / 1900 + 1;
    } else if (name == "values-not-compressed") {
        for (int i = 0; i < n; i++) a[i] = 1000000000 - 4000 * i;
    } else if (name == "mo-block-size-zero") {
        a = {1, 2};
        queries.assign(10, {1, 2});
    } else if (name == "mo-non-strict-comparator") {
        // Blocks hold 6324 positions, so these equal queries fall in an odd one.
        queries.assign(1000, {7000, n});
    } else if (name == "mo-without-blocks" || name == "scans-each-range") {
        queries.clear();
        for (int l = 1; l <= q; l++) queries.push_back({l, l % 2 ? n : l});
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << a.size() << ' ' << queries.size() << '\n';
    for (size_t i = 0; i < a.size(); i++) cout << a[i] << (i + 1 < a.size() ? ' ' : '\n');
    for (auto [l, r] : queries) cout << l << ' ' << r << '\n';
}
