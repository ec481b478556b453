// Keeps the terms in an unsigned int, which wraps round.
#include <cstdio>

unsigned first[5000], second[5000];

int walk(unsigned term, unsigned* terms) {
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
        printf("%d needs %d steps, %d needs %d steps, they meet at %u\n", a, i, b, j, first[i]);
    }
}
