# Follows A until a term repeats, so it goes on past 1 to 4 and 2.
import sys


def step(term: int) -> int:
    return 3 * term + 1 if term % 2 else term // 2


for line in sys.stdin:
    a, b = map(int, line.split())
    if a == 0:
        break
    seen: dict[int, int] = {}
    c = a
    while c not in seen:
        seen[c] = len(seen)
        c = step(c)
    c, steps = b, 0
    while c not in seen:
        c, steps = step(c), steps + 1
    print(f"{a} needs {seen[c]} steps, {b} needs {steps} steps, they meet at {c}")
