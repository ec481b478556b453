// After sorting, the gap that has i people to its left is crossed by i * (n - i) pairs. O(n log n).
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<double> positions(n);
    for (double& position : positions) std::cin >> position;
    std::sort(positions.begin(), positions.end());

    double total = 0;
    for (int i = 1; i < n; i++) total += (positions[i] - positions[i - 1]) * i * (n - i);
    double pairs = n / 2.0 * (n - 1);
    std::cout << std::fixed << std::setprecision(9) << total / pairs << '\n';
}
