#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n, sum = 0;
    std::cin >> n;
    std::vector<int> values(n);
    for (int& value : values) std::cin >> value;
    std::sort(values.rbegin(), values.rend());
    for (int place = 0; place < std::min(n, 3); place++) sum += values[place];
    std::cout << sum << '\n';
}
