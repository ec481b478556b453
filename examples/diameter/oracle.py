"""Walk every route from every town."""

from collections.abc import Iterator

n = int(input())
roads: dict[int, dict[int, int]] = {town: {} for town in range(1, n + 1)}
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    roads[u][v] = roads[v][u] = w


def route_lengths(start: int) -> Iterator[int]:
    stack = [(start, start, 0)]
    while stack:
        previous, town, travelled = stack.pop()
        yield travelled
        for neighbour, length in roads[town].items():
            if neighbour != previous:
                stack.append((town, neighbour, travelled + length))


print(max(max(route_lengths(start)) for start in roads))
