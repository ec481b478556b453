// Mistake: a picture 1 high or 1 wide gets the answer 0.
#include <algorithm>
#include <cstdio>

// Two rows of state: the largest square that ends at each pixel, and its steps across and down.
int shade[2][2000], across[2][2000], down[2][2000];
int side[2][2000];

int read_number() {
    int c = getchar_unlocked(), value = 0;
    while (c != EOF && c < '0') c = getchar_unlocked();
    for (; c >= '0'; c = getchar_unlocked()) value = value * 10 + c - '0';
    return value;
}

int main() {
    while (int n = read_number()) {
        int m = read_number(), best = 0;
        for (int i = 0; i < n; i++) {
            int now = i % 2, up = 1 - now;
            for (int j = 0; j < m; j++) {
                shade[now][j] = read_number();
                side[now][j] = 1;
                if (i == 0 || j == 0) continue;
                int corner = shade[up][j - 1];
                int a = across[now][j] = shade[up][j] - corner;
                int b = down[now][j] = shade[now][j - 1] - corner;
                bool plane = shade[now][j] == corner + a + b;
                bool allowed = a == 0 || b == 0 || a == b || a == -b;
                if (plane && allowed) {
                    auto reach = [&](int row, int column) -> int {
                        bool same = across[row][column] == a && down[row][column] == b;
                        return same ? side[row][column] : 1;
                    };
                    side[now][j] = 1 + std::min({reach(up, j), reach(up, j - 1), reach(now, j - 1)});
                }
                best = std::max<int>(best, side[now][j]);
            }
        }
        printf("%d\n", best * best);
    }
}
