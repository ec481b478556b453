"""Carry out each query on a plain list."""

_, q = map(int, input().split())
a: list[int] = [int(word) for word in input().split()]
for _ in range(q):
    kind, first, second = map(int, input().split())
    if kind == 1:
        a[first - 1] = second
    else:
        print(sum(a[first - 1 : second]))
