"""Print a random input, small enough for the oracle. Usage: generator.py SEED"""

import random
import sys


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    n = rng.randint(2, rng.choice([4, 10, 100]))
    # A short road with few decimal places puts several people at one spot.
    reach = rng.choice([2, 1000, 10**6])
    places = rng.choice([0, 2, 6])
    scale = 10**places
    positions = [rng.randint(-reach * scale, reach * scale) / scale for _ in range(n)]
    print(n)
    print(*(f"{position:.{places}f}" for position in positions))


if __name__ == "__main__":
    main()
