// Too slow: grows a square from every pixel, checking one new row and column at a time.
#include <algorithm>
#include <cstdio>

int n, m, shade[2000][2000];

int grow(int top, int left) {
    int start = shade[top][left];
    int a = shade[top][left + 1] - start, b = shade[top + 1][left] - start;
    if (a != 0 && b != 0 && a != b && a != -b) return 1;
    int side = 1;
    for (; top + side < n && left + side < m; side++) {
        for (int k = 0; k <= side; k++) {
            if (shade[top + side][left + k] != start + b * side + a * k) return side;
            if (shade[top + k][left + side] != start + b * k + a * side) return side;
        }
    }
    return side;
}

int main() {
    while (scanf("%d %d", &n, &m) == 2 && n > 0) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++)
                if (scanf("%d", &shade[i][j]) != 1) return 1;
        int best = 1;
        for (int i = 0; i + 1 < n; i++)
            for (int j = 0; j + 1 < m; j++) best = std::max(best, grow(i, j));
        printf("%d\n", best * best);
    }
}
