// Prints the number of different values.
#include <cstdio>
#include <unordered_set>

int main() {
    int n, value;
    std::unordered_set<int> seen;
    for (scanf("%d", &n); n-- && scanf("%d", &value);) seen.insert(value);
    printf("%zu\n", seen.size());
}
