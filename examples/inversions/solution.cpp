#include <algorithm>
#include <cstdio>
#include <vector>

// Sorts the range, and counts its inversions.
long long count(int *begin, int *end) {
    if (end - begin < 2) return 0;
    int *middle = begin + (end - begin) / 2, *left = begin;
    long long pairs = count(begin, middle) + count(middle, end);
    for (int *right = middle; right != end; right++) {
        while (left != middle && *left <= *right) left++;
        pairs += middle - left;
    }
    std::inplace_merge(begin, middle, end);
    return pairs;
}

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    std::vector<int> a(n);
    for (int &value : a)
        if (scanf("%d", &value) != 1) return 1;
    printf("%lld\n", count(a.data(), a.data() + n));
}
