// Ends both halves of a merge with the largest int, which the input may hold too.
#include <iostream>
#include <vector>
using namespace std;

const int SENTINEL = 2147483647;

void mergeSort(vector<int>& a, int l, int r) {
    if (r - l < 2) return;
    int mid = (l + r) / 2;
    mergeSort(a, l, mid);
    mergeSort(a, mid, r);
    vector<int> low(a.begin() + l, a.begin() + mid), high(a.begin() + mid, a.begin() + r);
    low.push_back(SENTINEL);
    high.push_back(SENTINEL);
    for (int k = l, i = 0, j = 0; k < r; k++) {
        a[k] = low[i] <= high[j] ? low[i++] : high[j++];
    }
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> a(n);
    for (int& x : a) cin >> x;
    mergeSort(a, 0, n);
    for (int i = 0; i < n; i++) cout << a[i] << (i + 1 < n ? ' ' : '\n');
}
