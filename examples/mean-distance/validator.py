"""Exit 0 if stdin is a valid input, or 1 with the reason on stderr."""

import re
import sys

COUNT = re.compile(r"[1-9][0-9]{0,5}")
POSITION = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]{1,6})?")


def require(condition: object, reason: str) -> None:
    if not condition:
        sys.exit(reason)


def main() -> None:
    *lines, rest = sys.stdin.buffer.read().decode("ascii", errors="replace").split("\n")
    require(len(lines) == 2 and not rest, "expected two lines, each ending in a newline")
    require(
        COUNT.fullmatch(lines[0]) and 2 <= int(lines[0]) <= 100_000,
        f"line 1: n must be an integer from 2 to 100000, found {lines[0]!r}",
    )
    n, words = int(lines[0]), lines[1].split(" ")
    require(len(words) == n, f"line 2: expected {n} positions with one space between")
    for word in words:
        require(POSITION.fullmatch(word), f"line 2: {word!r} is not a decimal of up to 6 places")
        require(abs(float(word)) <= 10**6, f"line 2: {word} is outside -1e6..1e6")


if __name__ == "__main__":
    main()
