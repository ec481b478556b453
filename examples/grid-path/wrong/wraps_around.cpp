// Mistake: a step off the side of the maze wraps around to the neighbouring row.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int h, w;
    std::cin >> h >> w;
    std::string maze;
    for (std::string row; std::cin >> row;) maze += row;

    std::vector<int> steps(h * w, -1);
    std::queue<int> frontier;
    auto visit = [&](int cell, int distance) {
        if (cell < 0 || cell >= h * w || maze[cell] == '#' || steps[cell] != -1) return;
        steps[cell] = distance;
        frontier.push(cell);
    };

    visit(0, 0);
    for (; !frontier.empty(); frontier.pop()) {
        int cell = frontier.front();
        int distance = steps[cell] + 1;
        visit(cell - w, distance);
        visit(cell + w, distance);
        visit(cell - 1, distance);
        visit(cell + 1, distance);
    }
    std::cout << steps.back() << '\n';
}
