# Looks back from 1 for the place where the sequences part, and finds none when A = B.
import sys
from itertools import zip_longest


def orbit(term: int) -> list[int]:
    terms = [term]
    while term != 1:
        term = 3 * term + 1 if term % 2 else term // 2
        terms.append(term)
    return terms


for line in sys.stdin:
    a, b = map(int, line.split())
    if a == 0:
        break
    first, second = orbit(a), orbit(b)
    shared = 1
    for k, (x, y) in enumerate(zip_longest(reversed(first), reversed(second))):
        if x != y:
            shared = k
            break
    i, j = len(first) - shared, len(second) - shared
    print(f"{a} needs {i} steps, {b} needs {j} steps, they meet at {first[i]}")
