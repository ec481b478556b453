"""Measure every pair, in exact arithmetic."""

from fractions import Fraction
from itertools import combinations
from math import comb

n = int(input())
positions: list[Fraction] = [Fraction(word) for word in input().split()]
total = sum(abs(a - b) for a, b in combinations(positions, 2))
print(f"{float(total / comb(n, 2)):.9f}")
