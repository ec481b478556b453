// Halves each attacker's damage in integers.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

struct Creature {
    int power, toughness;
};

vector<Creature> read_side() {
    vector<Creature> side;
    Creature creature;
    char mark;
    if (scanf(" %c", &mark) != 1) return side;
    while (scanf(" [ %d , %d ]", &creature.power, &creature.toughness) == 2) {
        side.push_back(creature);
        if (scanf(" %c", &mark) != 1 || mark == ']') return side;
    }
    getchar();  // The closing bracket of an empty side.
    return side;
}

int main() {
    vector<Creature> attackers = read_side(), defenders = read_side();
    int n = attackers.size(), m = defenders.size(), sets = 1 << m;
    vector<int> power(sets), toughness(sets);
    for (int set = 1; set < sets; set++) {
        Creature first = defenders[__builtin_ctz(set)];
        power[set] = power[set & (set - 1)] + first.power;
        toughness[set] = toughness[set & (set - 1)] + first.toughness;
    }

    // best[a][set]: the most that the set gains by blocking among the first a attackers.
    vector<vector<int>> best(n + 1, vector<int>(sets)), gain(n, vector<int>(sets));
    vector<int> loss(sets);
    for (int a = 0; a < n; a++) {
        Creature attacker = attackers[a];
        for (int set = 1; set < sets; set++) {
            loss[set] = toughness[set] <= attacker.power ? power[set] + toughness[set] : 0;
            for (int d = 0; d < m; d++) loss[set] = max(loss[set], loss[set & ~(1 << d)]);
            int prize = power[set] >= attacker.toughness ? attacker.power + attacker.toughness : 0;
            gain[a][set] = attacker.power / 2 + prize - loss[set];
        }
        for (int set = 0; set < sets; set++) {
            int most = best[a][set];
            for (int gang = set; gang; gang = (gang - 1) & set)
                most = max(most, best[a][set ^ gang] + gain[a][gang]);
            best[a + 1][set] = most;
        }
    }

    for (int a = n - 1, set = sets - 1; a >= 0; a--) {
        int gang = set;
        while (best[a][set ^ gang] + gain[a][gang] != best[a + 1][set]) gang = (gang - 1) & set;
        for (int d = 0; d < m; d++)
            if (gang >> d & 1) printf("[%d, %d]\n", d, a);
        set ^= gang;
    }
}
