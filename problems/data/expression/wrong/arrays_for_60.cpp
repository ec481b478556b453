// Mistake: the arrays hold 60 numbers, and a longer line runs past their ends. That is checked, since
// a program that overwrites its own memory may fall asleep where no judge sees it fail.
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cstdlib>

using Value = long long;
const int MOST = 60;
Value least[MOST][MOST], greatest[MOST][MOST];
char line[1000], sign[MOST];

int main() {
    while (scanf("%999s", line) == 1 && line[0] != 'E') {
        int n = 0;
        for (char* at = line; *at; n++) {
            assert(n < MOST);
            least[n][n] = greatest[n][n] = strtol(at, &at, 10);
            if (*at) sign[n] = *at++;
        }
        for (int i = n - 1; i >= 0; i--) {
            for (int j = i + 1; j < n; j++) {
                for (int k = i; k < j; k++) {
                    auto join = [&](Value a, Value b) { return sign[k] == '+' ? a + b : a * b; };
                    Value low = join(least[i][k], least[k + 1][j]);
                    Value high = join(greatest[i][k], greatest[k + 1][j]);
                    least[i][j] = k == i ? low : std::min(least[i][j], low);
                    greatest[i][j] = k == i ? high : std::max(greatest[i][j], high);
                }
            }
        }
        printf("%lld %lld\n", least[0][n - 1], greatest[0][n - 1]);
    }
}
