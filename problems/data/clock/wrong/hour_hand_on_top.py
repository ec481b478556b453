# Draws the minute hand first, so the hour hand covers it.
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


blank = [[background(x, y) for x in range(-25, 26)] for y in range(-25, 26)]
for time in sys.stdin.read().split()[:-1]:
    hour, minute = map(int, time.split(":"))
    face = [row[:] for row in blank]
    for angle, length in (6.0 * minute, 21), (30 * hour + minute / 2, 15):
        hand = line(angle)
        for column, row in hand:
            if 0 < column * column + row * row <= length * length:
                face[25 + row][25 + column] = stroke(column, row, hand)
    print("\n".join(map("".join, face)), end="\n\n")
