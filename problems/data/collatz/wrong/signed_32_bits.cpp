// Keeps the terms in an int, which overflows.
#include <cstdio>

int first[600], second[600];

int walk(int term, int* terms) {
    int steps = 0;
    terms[0] = term;
    while (term > 1) {
        term = term % 2 == 0 ? term / 2 : 3 * term + 1;
        terms[++steps] = term;
    }
    return steps;
}

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a != 0) {
        int i = walk(a, first), j = walk(b, second);
        while (i > 0 && j > 0 && first[i - 1] == second[j - 1]) {
            i--;
            j--;
        }
        printf("%d needs %d steps, %d needs %d steps, they meet at %d\n", a, i, b, j, first[i]);
    }
}
