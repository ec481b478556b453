# Scores every assignment of defenders to attackers.
import json
from itertools import product

attackers: list[list[int]] = json.loads(input())
defenders: list[list[int]] = json.loads(input())


def doubled_score(blocks: tuple[int, ...]) -> int:
    score = 0
    for a, (power, toughness) in enumerate(attackers):
        gang = [defenders[d] for d, target in enumerate(blocks) if target == a]
        if not gang:
            score -= power
        if sum(p for p, _ in gang) < toughness:
            score -= 2 * (power + toughness)
        kills = [(0, 0)]
        for p, t in gang:
            kills += [(cost + t, worth + p + t) for cost, worth in kills if cost + t <= power]
        score -= 2 * max(worth for _, worth in kills)
    return score


best = max(product(range(-1, len(attackers)), repeat=len(defenders)), key=doubled_score)
for defender, attacker in enumerate(best):
    if attacker >= 0:
        print([defender, attacker])
