# Mistake: the positions go into a set, so people at the same spot count as one.
n = int(input())
positions: list[float] = sorted({float(word) for word in input().split()})
total = 0.0
for i in range(1, len(positions)):
    total += (positions[i] - positions[i - 1]) * i * (len(positions) - i)
print(f"{total / (n * (n - 1) / 2):.9f}")
