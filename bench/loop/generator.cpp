// The generator that a contestant would write for `expression`.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <unistd.h>

int main(int argc, char** argv) {
    // online-judge-tools gives no seed.
    std::mt19937 random(argc > 1 ? atoi(argv[1]) : getpid());
    int numbers = 1 + random() % 6;
    for (int i = 0; i < numbers; i++) {
        if (i > 0) putchar(random() % 2 ? '+' : '*');
        printf("%d", (int)(random() % 10));
    }
    puts("\nEND");
}
