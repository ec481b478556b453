// The sum of the array.
#include <cstdio>

int main() {
    long long sum = 0;
    int n, value;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &value) == 1) sum += value;
    printf("%lld\n", (long long)sum);
}
