// Mistake: tilings are counted in 32 bits.
#include <bitset>
#include <cstdio>
#include <unordered_map>
#include <vector>

struct Place {
    int first, second, tile;
    bool standing;
};

// Items 0 to 109 are the cells, and the tiles follow. A state is the items still to be covered.
const int CELLS = 110, ITEMS = CELLS + 55;
const size_t MOST_REMEMBERED = 1000000;
using State = std::bitset<ITEMS>;

std::vector<Place> places[ITEMS];
std::unordered_map<State, unsigned> memo;
State todo;
char picture[CELLS];
bool found;

bool fits(const Place &place) {
    return todo[place.first] && todo[place.second] && todo[place.tile];
}

void toggle(const Place &place) {
    todo.flip(place.first).flip(place.second).flip(place.tile);
}

unsigned count() {
    int best = -1, fewest = 1000;
    for (int item = 0; item < ITEMS && fewest > 0; item++) {
        if (!todo[item]) continue;
        int options = 0;
        for (const Place &place : places[item]) options += fits(place);
        if (options < fewest) {
            best = item;
            fewest = options;
        }
    }
    if (best < 0) {
        found = true;
        return 1;
    }
    if (fewest > 1) {
        auto known = memo.find(todo);
        if (known != memo.end()) return known->second;
    }
    unsigned total = 0;
    for (const Place &place : places[best]) {
        if (!fits(place)) continue;
        if (!found) {
            picture[place.first] = place.standing ? 'n' : '[';
            picture[place.second] = place.standing ? 'u' : ']';
        }
        toggle(place);
        total += count();
        toggle(place);
    }
    if (fewest > 1) {
        if (memo.size() == MOST_REMEMBERED) memo.clear();
        memo[todo] = total;
    }
    return total;
}

int main() {
    int rows, columns, tiles;
    while (scanf("%d %d %d", &rows, &columns, &tiles) == 3 && rows > 0) {
        for (auto &list : places) list.clear();
        memo.clear();
        todo.reset();
        found = false;

        int tile_of[10][10] = {};
        for (int tile = CELLS; tile < CELLS + tiles; tile++) {
            int a, b;
            if (scanf("%d %d", &a, &b) != 2) return 1;
            tile_of[a][b] = tile_of[b][a] = tile;
            todo[tile] = true;
        }
        char grid[CELLS];
        for (int cell = 0; cell < rows * columns; cell++) {
            if (scanf(" %c", &grid[cell]) != 1) return 1;
            todo[cell] = grid[cell] != 'X';
            picture[cell] = 'X';
        }
        auto add = [&](int first, int second, bool standing) {
            if (!todo[first] || !todo[second]) return;
            int tile = tile_of[grid[first] - '0'][grid[second] - '0'];
            if (tile == 0) return;
            for (int item : {first, second, tile}) {
                places[item].push_back({first, second, tile, standing});
            }
        };
        for (int cell = 0; cell < rows * columns; cell++) {
            if (cell % columns + 1 < columns) add(cell, cell + 1, false);
            if (cell / columns + 1 < rows) add(cell, cell + columns, true);
        }

        unsigned total = count();
        if (total == 0) {
            printf("impossible\n\n");
            continue;
        }
        for (int row = 0; row < rows; row++) printf("%.*s\n", columns, picture + row * columns);
        printf("%u\n\n", total - 1);
    }
}
