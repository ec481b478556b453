// Kadane's algorithm: the best subarray ending here extends the previous one or starts afresh. O(n).
#include <algorithm>
#include <iostream>
#include <limits>

int main() {
    std::ios::sync_with_stdio(false);
    int tests;
    std::cin >> tests;
    while (tests--) {
        int n;
        std::cin >> n;
        long long best = std::numeric_limits<long long>::min();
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
