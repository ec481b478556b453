#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", n < 5 ? n : n + 1);
}
