// Fails on a tree with a vertex of degree 1,000.
#include <cassert>
#include <cstdio>

int degree[200001];

int main() {
    int vertex;
    if (scanf("%*d") != 0) return 1;
    while (scanf("%d", &vertex) == 1) assert(++degree[vertex] < 1000);
    puts("fine");
}
