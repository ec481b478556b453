# Too slow: keeps the distances, but counts the safe towns again after each base.
import heapq
import sys


def main() -> None:
    while True:
        n, m, bases, k = map(int, sys.stdin.readline().split() or sys.stdin.readline().split())
        if n == 0:
            break
        roads: list[list[tuple[int, int]]] = [[] for _ in range(n)]
        for _ in range(m):
            a, b, length = map(int, sys.stdin.readline().split())
            roads[a - 1].append((b - 1, length))
            roads[b - 1].append((a - 1, length))
        dist = [k] * n
        for _ in range(bases):
            base = int(sys.stdin.readline()) - 1
            dist[base] = 0
            queue = [(0, base)]
            while queue:
                d, town = heapq.heappop(queue)
                if d > dist[town]:
                    continue
                for to, length in roads[town]:
                    if d + length < dist[to]:
                        dist[to] = d + length
                        heapq.heappush(queue, (d + length, to))
            print(sum(distance >= k for distance in dist))
        print()


main()
