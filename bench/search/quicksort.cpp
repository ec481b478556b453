// Prints the median, by quicksort with the middle element as the pivot.
#include <cstdio>
#include <utility>

int values[200000];

void sort(int from, int to) {
    if (from >= to) return;
    int pivot = values[(from + to) / 2], left = from, right = to;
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
