"""Try every order of the tasks."""

from itertools import permutations

n, m = map(int, input().split())
rules: list[list[int]] = [[int(word) for word in input().split()] for _ in range(m)]
for order in permutations(range(1, n + 1)):
    if all(order.index(u) < order.index(v) for u, v in rules):
        print(*order)
        break
else:
    print("IMPOSSIBLE")
