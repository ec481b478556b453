#include <algorithm>
#include <cstdio>

int main() {
    int n, best = 0, run = 0, last = -1;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int height; n-- && std::scanf("%d", &height) == 1; last = height) {
        run = height >= last ? run + 1 : 1;
        best = std::max(best, run);
    }
    std::printf("%d\n", best);
}
