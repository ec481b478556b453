// The qsort comparator returns a difference, which can overflow.
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

int compare(const void* x, const void* y) {
    return *static_cast<const int*>(x) - *static_cast<const int*>(y);
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    vector<int> a(n);
    for (int& x : a) cin >> x;
    qsort(a.data(), n, sizeof(int), compare);
    for (int i = 0; i < n; i++) cout << a[i] << (i + 1 < n ? ' ' : '\n');
}
