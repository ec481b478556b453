"""Called as `interactor.py INPUT OUTPUT`. Exits with 0 if the program is right, and 1 if not."""

from __future__ import annotations

import sys
from pathlib import Path

MOST_QUESTIONS = 30


def complaint(n: int, x: int) -> str | None:
    print(n, flush=True)
    for asked in range(MOST_QUESTIONS + 1):
        words = sys.stdin.readline().split()
        if len(words) != 2 or words[0] not in ("?", "!") or not words[1].isdecimal():
            return "expected `? y` or `! x`"
        y = int(words[1][:20])
        if words[0] == "!":
            return None if y == x else f"it says {y}, and the number is {x}"
        if not 1 <= y <= n:
            return f"it asks about {y}, which is not from 1 to {n}"
        if asked < MOST_QUESTIONS:
            print("less" if x < y else "more" if x > y else "equal", flush=True)
    return f"it asks more than {MOST_QUESTIONS} questions"


why = complaint(*map(int, Path(sys.argv[1]).read_text().split()))
if why is None and sys.stdin.read().strip():
    why = "it goes on after its answer"
sys.exit(why)
