// Copies the whole array for each merge.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

void mergeSort(vector<int>& a, int l, int r) {
    if (r - l < 2) return;
    int mid = (l + r) / 2;
    mergeSort(a, l, mid);
    mergeSort(a, mid, r);
    vector<int> old = a;
    merge(old.begin() + l, old.begin() + mid, old.begin() + mid, old.begin() + r, a.begin() + l);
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
