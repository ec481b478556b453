// Mistake: the best sum starts at 0, so an array of only negative numbers gets the empty subarray.
#include <algorithm>
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int tests;
    std::cin >> tests;
    while (tests--) {
        int n;
        std::cin >> n;
        long long best = 0;
        long long ending_here = 0;
        while (n--) {
            long long value;
            std::cin >> value;
            ending_here = std::max(ending_here + value, value);
            best = std::max(best, ending_here);
        }
        std::cout << best << '\n';
    }
}
