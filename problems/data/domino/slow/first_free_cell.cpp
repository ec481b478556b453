// Too slow: no ordering; always covers the first free cell, in both ways.
#include <cstdio>
#include <cstring>

int rows, columns;
char grid[110], picture[110], answer[110];
bool unused[10][10];
long long total;

void search(int cell);

void place(int first, int second, const char* marks) {
    if (picture[second]) return;
    int a = grid[first] - '0', b = grid[second] - '0';
    if (!unused[a][b]) return;
    unused[a][b] = unused[b][a] = false;
    picture[first] = marks[0];
    picture[second] = marks[1];
    search(first + 1);
    picture[first] = picture[second] = 0;
    unused[a][b] = unused[b][a] = true;
}

void search(int cell) {
    while (cell < rows * columns && picture[cell]) cell++;
    if (cell == rows * columns) {
        if (total++ == 0) memcpy(answer, picture, sizeof answer);
        return;
    }
    if (cell % columns + 1 < columns) place(cell, cell + 1, "[]");
    if (cell / columns + 1 < rows) place(cell, cell + columns, "nu");
}

int main() {
    int tiles;
    while (scanf("%d %d %d", &rows, &columns, &tiles) == 3 && rows > 0) {
        memset(unused, 0, sizeof unused);
        while (tiles--) {
            int a, b;
            if (scanf("%d %d", &a, &b) != 2) return 1;
            unused[a][b] = unused[b][a] = true;
        }
        for (int cell = 0; cell < rows * columns; cell++) {
            if (scanf(" %c", &grid[cell]) != 1) return 1;
            picture[cell] = grid[cell] == 'X' ? 'X' : 0;
        }
        total = 0;
        search(0);
        if (total == 0) {
            printf("impossible\n\n");
            continue;
        }
        for (int row = 0; row < rows; row++) printf("%.*s\n", columns, answer + row * columns);
        printf("%lld\n\n", total - 1);
    }
}
