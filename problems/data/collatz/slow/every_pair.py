# Compares every term of one sequence with every term of the other.
import sys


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
    meetings = []
    for i in range(len(first)):
        for j in range(len(second)):
            if first[i] == second[j]:
                meetings.append((i, j))
    i, j = min(meetings)
    print(f"{a} needs {i} steps, {b} needs {j} steps, they meet at {first[i]}")
