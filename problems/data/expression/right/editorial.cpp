// Interval DP: both operators are monotone, so extremes combine at the outermost one.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

char line[512], operators[100];
long long least[100][100], greatest[100][100];

int main() {
    while (scanf("%511s", line) == 1 && line[0] != 'E') {
        int n = 0;
        for (char* at = line;; at++) {
            least[n][n] = greatest[n][n] = strtol(at, &at, 10);
            operators[n++] = *at;
            if (*at == 0) break;
        }
        for (int length = 2; length <= n; length++) {
            for (int from = 0; from + length <= n; from++) {
                int to = from + length - 1;
                long long low = 0, high = 0;
                for (int split = from; split < to; split++) {
                    long long a, b;
                    if (operators[split] == '+') {
                        a = least[from][split] + least[split + 1][to];
                        b = greatest[from][split] + greatest[split + 1][to];
                    } else {
                        a = least[from][split] * least[split + 1][to];
                        b = greatest[from][split] * greatest[split + 1][to];
                    }
                    low = split == from ? a : std::min(low, a);
                    high = std::max(high, b);
                }
                least[from][to] = low;
                greatest[from][to] = high;
            }
        }
        printf("%lld %lld\n", least[0][n - 1], greatest[0][n - 1]);
    }
}
