// Checks the degrees, but not that the trail reaches every opponent.
#include <cstdio>
#include <vector>
using namespace std;

const int DR[4] = {-1, -1, 1, 1}, DC[4] = {-1, 1, -1, 1};
int n;
char board[505][505];
int taken[505][505];

bool inside(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n; }

bool canJump(int r, int c, int d) {
    return inside(r + 2 * DR[d], c + 2 * DC[d]) && board[r + DR[d]][c + DC[d]] == 'o' &&
           board[r + 2 * DR[d]][c + 2 * DC[d]] != 'o';
}

int degree(int r, int c) {
    int count = 0;
    for (int d = 0; d < 4; d++) count += canJump(r, c, d);
    return count;
}

// Hierholzer's algorithm.
bool play(int row, int column, int attempt) {
    vector<pair<int, int>> stack{{row, column}}, trail;
    while (!stack.empty()) {
        auto [r, c] = stack.back();
        int d = 0;
        while (d < 4 && !(canJump(r, c, d) && taken[r + DR[d]][c + DC[d]] != attempt)) d++;
        if (d == 4) {
            trail.push_back({r, c});
            stack.pop_back();
        } else {
            taken[r + DR[d]][c + DC[d]] = attempt;
            stack.push_back({r + 2 * DR[d], c + 2 * DC[d]});
        }
    }
    int odd = 0;
    for (auto [r, c] : trail) {
        bool start = r == row && c == column;
        if (board[r][c] == 'K' && !start) return false;
        bool end = r == trail[0].first && c == trail[0].second;
        if (degree(r, c) % 2 != (start != end)) odd++;
    }
    if (odd > 0) return false;
    for (int i = (int)trail.size() - 1; i >= 0; i--)
        printf("%d %d\n", trail[i].first + 1, trail[i].second + 1);
    return true;
}

int main() {
    if (scanf("%d", &n) != 1) return 1;
    for (int r = 0; r < n; r++) {
        if (scanf("%504s", board[r]) != 1) return 1;
    }
    // Landing squares fall into four classes. A second king with a jump in the same class would
    // be in the way, so one attempt for each class is enough.
    bool tried[4] = {};
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < n; c++) {
            int group = r % 2 * 2 + (r + c) / 2 % 2;
            if (board[r][c] != 'K' || degree(r, c) == 0 || tried[group]) continue;
            tried[group] = true;
            if (play(r, c, group + 1)) return 0;
        }
    }
    puts("impossible");
}
