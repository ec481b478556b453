"""Add up every subarray."""

for _ in range(int(input())):
    n = int(input())
    a: list[int] = [int(word) for word in input().split()]
    print(max(sum(a[start:end]) for start in range(n) for end in range(start + 1, n + 1)))
