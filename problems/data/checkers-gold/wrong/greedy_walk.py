# Always takes the first jump it sees, and never returns for a loop that it passed.
import sys

Square = tuple[int, int]
rows = sys.stdin.read().split()[1:]
n = len(rows)
opponents = sum(row.count("o") for row in rows)


def walk(start: Square) -> list[Square]:
    path = [start]
    taken: set[Square] = set()
    while True:
        r, c = path[-1]
        for dr, dc in (-1, -1), (-1, 1), (1, -1), (1, 1):
            y, x = r + 2 * dr, c + 2 * dc
            if not (0 <= y < n and 0 <= x < n) or rows[r + dr][c + dc] != "o":
                continue
            if (r + dr, c + dc) not in taken and (rows[y][x] == "+" or (y, x) == start):
                taken.add((r + dr, c + dc))
                path.append((y, x))
                break
        else:
            return path


def solve() -> str:
    # Two kings that can jump in one class of landing squares are in each other's way.
    tried: set[tuple[int, int]] = set()
    for r, row in enumerate(rows):
        for c, square in enumerate(row):
            group = (r % 2, (r + c) // 2 % 2)
            if square != "K" or group in tried:
                continue
            path = walk((r, c))
            if len(path) == opponents + 1:
                return "\n".join(f"{y + 1} {x + 1}" for y, x in path)
            if len(path) > 1:
                tried.add(group)
    return "impossible"


print(solve())
