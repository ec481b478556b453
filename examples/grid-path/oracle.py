"""List the cells within 0, 1, 2, ... steps of the start until the goal is among them."""

Cell = tuple[int, int]
MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def fewest_steps(free: set[Cell], goal: Cell) -> int:
    reached = {(0, 0)} & free
    # A shortest walk visits no cell twice.
    for steps in range(len(free)):
        if goal in reached:
            return steps
        reached |= {(r + dr, c + dc) for r, c in reached for dr, dc in MOVES} & free
    return -1


h, w = map(int, input().split())
maze = [input() for _ in range(h)]
free_cells = {(r, c) for r in range(h) for c in range(w) if maze[r][c] == "."}
print(fewest_steps(free_cells, (h - 1, w - 1)))
