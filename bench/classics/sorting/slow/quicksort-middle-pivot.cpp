// Takes the middle element as the pivot.
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

void quicksort(vector<int>& a, int l, int r) {
    while (l < r) {
        int pivot = a[(l + r) / 2];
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
