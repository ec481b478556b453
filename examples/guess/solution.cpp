#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    while (low < high) {
        int middle = low + (high - low) / 2;
        std::cout << "? " << middle << std::endl;
        std::string reply;
        if (!(std::cin >> reply)) return 0;
        if (reply == "more") low = middle + 1;
        else high = middle;
    }
    std::cout << "! " << low << std::endl;
}
