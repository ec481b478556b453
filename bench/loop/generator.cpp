// The generator that a contestant would write for `expression`.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 random(atoi(argv[1]));
    int numbers = 1 + random() % 6;
    for (int i = 0; i < numbers; i++) {
        if (i > 0) putchar(random() % 2 ? '+' : '*');
        printf("%d", (int)(random() % 10));
    }
    puts("\nEND");
}
