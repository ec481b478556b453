// The tip of a hand is always an o, as if the line ended there.
#include <cmath>
#include <cstdio>
#include <cstring>

char face[51][52];

void drawHand(double degrees, int length) {
    double angle = degrees * std::acos(-1.0) / 180;
    double right = std::sin(angle), down = -std::cos(angle);
    double longer = std::fmax(std::fabs(right), std::fabs(down));
    auto column = [&](int step) { return (int)std::lround(step * right / longer); };
    auto row = [&](int step) { return (int)std::lround(step * down / longer); };
    for (int step = 1;; step++) {
        int x = column(step), y = row(step);
        if (x * x + y * y > length * length) break;
        int dx = column(step + 1) - x, dy = row(step + 1) - y;
        bool tip = (x + dx) * (x + dx) + (y + dy) * (y + dy) > length * length;
        char mark = 'o';
        if (!tip && x - column(step - 1) == dx && y - row(step - 1) == dy) {
            if (dx == 0) mark = '|';
            else if (dy == 0) mark = '-';
            else mark = dx == dy ? '\\' : '/';
        }
        face[25 + y][25 + x] = mark;
    }
}

int main() {
    int hour, minute;
    while (scanf("%d:%d", &hour, &minute) == 2) {
        for (int i = 0; i < 51; i++) memset(face[i], ' ', 51);
        for (int i = 0; i < 51; i++) {
            char mark = i % 10 == 0 ? '@' : 'X';
            face[0][i] = face[50][i] = face[i][0] = face[i][50] = mark;
        }
        face[2][24] = '1';
        face[2][26] = '2';
        face[25][48] = '3';
        face[48][25] = '6';
        face[25][2] = '9';
        face[25][25] = '*';
        drawHand(30 * hour + minute / 2.0, 15);
        drawHand(6 * minute, 21);
        for (int i = 0; i < 51; i++) puts(face[i]);
        puts("");
    }
}
