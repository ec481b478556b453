# Works out both lines afresh for each cell of each face.
import math
import sys

Cell = tuple[int, int]
STROKES = {(0, 1): "|", (1, 0): "-", (1, 1): "\\", (1, -1): "/"}
LABELS = {(-1, -23): "1", (1, -23): "2", (23, 0): "3", (0, 23): "6", (-23, 0): "9", (0, 0): "*"}


def line(degrees: float) -> list[Cell]:
    right, down = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
    longer = max(abs(right), abs(down))
    return [(round(k * right / longer), round(k * down / longer)) for k in range(26)]


def stroke(x: int, y: int, cells: list[Cell]) -> str:
    for (dx, dy), mark in STROKES.items():
        if (x + dx, y + dy) in cells and (x - dx, y - dy) in cells:
            return mark
    return "o"


def background(x: int, y: int) -> str:
    if 25 in (abs(x), abs(y)):
        return "@" if x % 10 == y % 10 == 5 else "X"
    return LABELS.get((x, y), " ")


def cell(x: int, y: int, hour: int, minute: int) -> str:
    for angle, length in (6.0 * minute, 21), (30 * hour + minute / 2, 15):
        hand = line(angle)
        if (x, y) in hand and 0 < x * x + y * y <= length * length:
            return stroke(x, y, hand)
    return background(x, y)


for time in sys.stdin.read().split()[:-1]:
    h, m = map(int, time.split(":"))
    for row in range(-25, 26):
        print("".join(cell(column, row, h, m) for column in range(-25, 26)))
    print()
