// Prints the median, by quicksort with the median of three elements as the pivot.
#include <algorithm>
#include <cstdio>
#include <utility>

int values[200000];

void sort(int from, int to) {
    if (from >= to) return;
    int a = values[from], b = values[(from + to) / 2], c = values[to];
    int pivot = std::max(std::min(a, b), std::min(std::max(a, b), c)), left = from, right = to;
    while (left <= right) {
        while (values[left] < pivot) left++;
        while (values[right] > pivot) right--;
        if (left <= right) std::swap(values[left++], values[right--]);
    }
    sort(from, right);
    sort(left, to);
}

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &values[i]);
    sort(0, n - 1);
    printf("%d\n", values[n / 2]);
}
