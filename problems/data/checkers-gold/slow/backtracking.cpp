// Backtracks over every sequence of jumps, which is exponential on a lattice of loops.
#include <cstdio>

int n, opponents, pathRow[125005], pathColumn[125005];
char board[505][505];

bool search(int r, int c, int jumps) {
    pathRow[jumps] = r;
    pathColumn[jumps] = c;
    if (jumps == opponents) return true;
    for (int dr = -1; dr <= 1; dr += 2) {
        for (int dc = -1; dc <= 1; dc += 2) {
            int y = r + 2 * dr, x = c + 2 * dc;
            if (y < 0 || y >= n || x < 0 || x >= n) continue;
            if (board[r + dr][c + dc] != 'o' || board[y][x] != '+') continue;
            board[r + dr][c + dc] = '+';
            if (search(y, x, jumps + 1)) return true;
            board[r + dr][c + dc] = 'o';
        }
    }
    return false;
}

int main() {
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++) {
        if (scanf("%504s", board[r]) != 1) return 1;
        for (int c = 0; c < n; c++) opponents += board[r][c] == 'o';
    }
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            if (board[r][c] != 'K') continue;
            board[r][c] = '+';
            if (search(r, c, 0)) {
                for (int i = 0; i <= opponents; i++) printf("%d %d\n", pathRow[i] + 1, pathColumn[i] + 1);
                return 0;
            }
            board[r][c] = 'K';
        }
    }
    puts("impossible");
}
