// For each direction, the largest gradient square that ends at each pixel, two rows at a time.
#include <algorithm>
#include <cstdio>

const int MOST = 2000;
const int DOWN[4] = {1, 0, 1, 1}, ACROSS[4] = {0, 1, 1, -1};

int shade[2][MOST];
// The side of the square that ends here, and its K if the side is 2 or more.
int side[4][2][MOST], slope[4][2][MOST];

int main() {
    int n, m;
    while (scanf("%d %d", &n, &m) == 2 && n > 0) {
        int best = 1;
        for (int i = 0; i < n; i++) {
            int now = i % 2, up = 1 - now;
            for (int j = 0; j < m; j++)
                if (scanf("%d", &shade[now][j]) != 1) return 1;
            for (int d = 0; d < 4; d++) {
                for (int j = 0; j < m; j++) {
                    side[d][now][j] = 1;
                    if (i == 0 || j == 0) continue;
                    int s = shade[up][j - 1];
                    int k = (DOWN[d] ? shade[now][j - 1] : shade[up][j]) - s;
                    if (shade[now][j - 1] != s + k * DOWN[d] || shade[up][j] != s + k * ACROSS[d] ||
                        shade[now][j] != s + k * (DOWN[d] + ACROSS[d]))
                        continue;
                    auto usable = [&](int row, int column) {
                        return slope[d][row][column] == k ? side[d][row][column] : 1;
                    };
                    side[d][now][j] = 1 + std::min({usable(up, j), usable(now, j - 1), usable(up, j - 1)});
                    slope[d][now][j] = k;
                    best = std::max(best, side[d][now][j]);
                }
            }
        }
        printf("%d\n", best * best);
    }
}
