// The sum of the array, in too few bits.
#include <cstdio>

int main() {
    unsigned sum = 0;
    int n, value;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &value) == 1) sum += value;
    printf("%lld\n", (long long)sum);
}
