// Gives each attacker at most one blocker.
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

int gain(Creature attacker, Creature defender) {
    int doubled = attacker.power;
    if (defender.power >= attacker.toughness) doubled += 2 * (attacker.power + attacker.toughness);
    if (attacker.power >= defender.toughness) doubled -= 2 * (defender.power + defender.toughness);
    return doubled;
}

int best[17][1 << 16];

int main() {
    vector<Creature> attackers = read_side(), defenders = read_side();
    int n = attackers.size(), m = defenders.size();
    auto with = [&](int a, int set, int d) {
        return set >> d & 1 ? best[a][set ^ 1 << d] + gain(attackers[a], defenders[d]) : -1;
    };
    for (int a = 0; a < n; a++) {
        for (int set = 0; set < 1 << m; set++) {
            best[a + 1][set] = best[a][set];
            for (int d = 0; d < m; d++) best[a + 1][set] = max(best[a + 1][set], with(a, set, d));
        }
    }
    for (int a = n - 1, set = (1 << m) - 1; a >= 0; a--) {
        for (int d = 0; d < m; d++) {
            if (with(a, set, d) != best[a + 1][set]) continue;
            printf("[%d, %d]\n", d, a);
            set ^= 1 << d;
            break;
        }
    }
}
