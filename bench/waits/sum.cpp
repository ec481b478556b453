// Prints the sum of an array. Each macro plants one bug.
#include <bits/stdc++.h>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<long long> values(n);
    for (auto& value : values) scanf("%lld", &value);
    long long sum = std::accumulate(values.begin(), values.end(), 0LL);
#ifdef NARROW
    sum = (int)sum;
#endif
#ifdef SHORT_ARRAY
    assert(n <= 100000);
#endif
#ifdef QUADRATIC
    for (volatile long long step = 0; step < 1LL * n * n; step = step + 1) {}
#endif
    printf("%lld\n", sum);
}
