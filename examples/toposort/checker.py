"""Accept any order that obeys the rules. Usage: checker.py INPUT OUTPUT ANSWER"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG, REFERENCE_AT_FAULT = 0, 1, 3
IMPOSSIBLE = ["IMPOSSIBLE"]


def finish(verdict: int, reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(verdict)


def read_words(path: str) -> list[str]:
    return Path(path).read_text(encoding="ascii", errors="replace").split()


def find_fault(order: list[str], n: int, rules: list[tuple[str, str]]) -> str | None:
    """Judge the words as text, so that no output can crash the checker."""
    if order == IMPOSSIBLE:
        return None
    if len(order) != n or set(order) != {str(task) for task in range(1, n + 1)}:
        return f"expected each of the tasks 1 to {n} exactly once"
    position = {task: index for index, task in enumerate(order)}
    for u, v in rules:
        if position[u] >= position[v]:
            return f"task {u} must come before task {v}"
    return None


def main() -> None:
    problem, output, answer = map(read_words, sys.argv[1:4])
    n = int(problem[0])
    rules = [(problem[i], problem[i + 1]) for i in range(2, len(problem), 2)]

    if fault := find_fault(answer, n, rules):
        finish(REFERENCE_AT_FAULT, f"in the reference answer: {fault}")
    if fault := find_fault(output, n, rules):
        finish(WRONG, fault)
    if output == IMPOSSIBLE and answer != IMPOSSIBLE:
        finish(WRONG, "printed IMPOSSIBLE, but an order exists")
    if output != IMPOSSIBLE and answer == IMPOSSIBLE:
        finish(REFERENCE_AT_FAULT, "the reference says IMPOSSIBLE, but this order works")
    finish(ACCEPTED, "ok")


if __name__ == "__main__":
    main()
