// Prints a valid input that defeats the program whose file stem is argv[1].
#include <iostream>
#include <numeric>
#include <string>
#include <utility>
#include <vector>
using namespace std;

const int N = 300000;

// Replays the partitions, and gives the least unused values to the elements that choose the pivot.
vector<int> againstPivot(bool medianOfThree) {
    vector<int> origin(N), a(N);
    iota(origin.begin(), origin.end(), 0);
    for (int l = 0; l < N; l++) {
        int mid = (l + N - 1) / 2;
        if (medianOfThree && mid > l) l++;
        swap(origin[l], origin[mid]);
    }
    for (int i = 0; i < N; i++) a[origin[i]] = i;
    return a;
}

int main(int argc, char** argv) {
    string name = argc > 1 ? argv[1] : "";
    vector<int> a(N);
    if (name == "comparator-subtracts") {
        a = {2000000000, -2000000000};
    } else if (name == "merge-sentinel-in-range") {
        for (int i = 0; i < N; i++) a[i] = i % 3 ? 2147483647 : i;
    } else if (name == "quicksort-first-pivot" || name == "merge-sort-copies-everything") {
        iota(a.begin(), a.end(), 1);
    } else if (name == "quicksort-ties-on-one-side") {
        a.assign(N, 7);
    } else if (name == "quicksort-middle-pivot") {
        a = againstPivot(false);
    } else if (name == "quicksort-median-of-three") {
        a = againstPivot(true);
    } else {
        cerr << "unknown program: " << name << '\n';
        return 1;
    }
    cout << a.size() << '\n';
    for (size_t i = 0; i < a.size(); i++) cout << a[i] << (i + 1 < a.size() ? ' ' : '\n');
}
