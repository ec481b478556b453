# Mistake: takes the extremes to be sums first and products first, which fails with zeros.
import sys
from math import prod


def main() -> None:
    for line in sys.stdin.read().split():
        if line == "END":
            break
        products_first = sum(prod(map(int, term.split("*"))) for term in line.split("+"))
        sums_first = prod(sum(map(int, factor.split("+"))) for factor in line.split("*"))
        print(min(products_first, sums_first), max(products_first, sums_first))


main()
