# Too slow: tries every split recursively and remembers nothing.
import re
import sys


def extremes(tokens: list[str]) -> tuple[int, int]:
    if len(tokens) == 1:
        return int(tokens[0]), int(tokens[0])
    values: list[int] = []
    for at in range(1, len(tokens), 2):
        for a, b in zip(extremes(tokens[:at]), extremes(tokens[at + 1 :])):
            values.append(a + b if tokens[at] == "+" else a * b)
    return min(values), max(values)


def main() -> None:
    for line in sys.stdin.read().split():
        if line == "END":
            break
        print(*extremes(re.split(r"([+*])", line)))


main()
