// Picks a random pivot, but puts all elements equal to it on one side.
#include <iostream>
#include <random>
#include <utility>
#include <vector>
using namespace std;

mt19937 rng(20240229);

void quicksort(vector<int>& a, int l, int r) {
    while (l < r) {
        swap(a[l + rng() % (r - l + 1)], a[r]);
        int split = l;
        for (int i = l; i < r; i++) {
            if (a[i] < a[r]) swap(a[i], a[split++]);
        }
        swap(a[split], a[r]);
        quicksort(a, l, split - 1);
        l = split + 1;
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
