"""The rules, written literally. It may be slow."""

n = int(input())
values = list(map(int, input().split()))
print(max(sum(values[start:end]) for start in range(n) for end in range(start + 1, n + 1)))
