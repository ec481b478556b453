#include <cstdio>

int main() {
    int n;
    long long twos = 0, pairs = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int value; n-- && scanf("%d", &value) == 1;) {
        if (value == 1) pairs += twos;
        else twos++;
    }
    printf("%lld\n", pairs);
}
