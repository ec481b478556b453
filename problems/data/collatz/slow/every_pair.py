# Compares every term of one sequence with every term of the other, and stores neither.
import sys


def after(term: int, steps: int) -> int:
    """0 once the sequence has ended."""
    for _ in range(steps):
        term = 0 if term == 1 else 3 * term + 1 if term % 2 else term // 2
    return term


def meeting(a: int, b: int) -> tuple[int, int]:
    i = j = 0
    while after(a, i) != after(b, j):
        i, j = (i, j + 1) if after(b, j + 1) else (i + 1, 0)
    return i, j


for line in sys.stdin:
    a, b = map(int, line.split())
    if a == 0:
        break
    i, j = meeting(a, b)
    print(f"{a} needs {i} steps, {b} needs {j} steps, they meet at {after(a, i)}")
