// Takes the median of the first, middle and last elements, with no depth limit.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

int median(int x, int y, int z) {
    return max(min(x, y), min(max(x, y), z));
}

void quicksort(vector<int>& a, int l, int r) {
    while (l < r) {
        int pivot = median(a[l], a[(l + r) / 2], a[r]);
        int i = l, j = r;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) swap(a[i++], a[j--]);
        }
        if (j - l < r - i) {
            quicksort(a, l, j);
            l = i;
        } else {
            quicksort(a, i, r);
            r = j;
        }
    }
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> a(n);
    for (int& x : a) cin >> x;
    quicksort(a, 0, n - 1);
    for (int i = 0; i < n; i++) cout << a[i] << (i + 1 < n ? ' ' : '\n');
}
