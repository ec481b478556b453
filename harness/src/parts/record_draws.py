"""Runs a generator while recording, or replaying, what it draws from `random`.

Arguments: the seed, then the generator. Standard input is one of:

    record            draw as usual
    reseed            the same, but seed with the argument whatever the generator seeds with
    replay V V ...    give these values, each clamped to the range asked for, then the simplest

Each draw goes to the file `draws` as three native 64-bit integers: value, least, greatest.
"""

import array
import os
import random
import sys
from collections.abc import Callable
from typing import Any

LIMB = 1 << 62
FRACTION = 1 << 53
# A loop that redraws until it is satisfied may never be by the simplest values.
MOST_EXTRA_DRAWS = 2000
GAVE_UP = 77

mode, *words = sys.stdin.read().split()
waiting = [int(word) for word in reversed(words)]
most_draws = 3 * (len(waiting) + MOST_EXTRA_DRAWS)
draws = array.array("q")
inside = False


def choose(least: int, greatest: int, value: int) -> int:
    if not -LIMB <= least <= greatest <= LIMB:
        high, low = divmod(value - least, LIMB)
        high = choose(0, (greatest - least) // LIMB, high)
        return min(least + high * LIMB + choose(0, LIMB - 1, low), greatest)
    if mode == "replay":
        if len(draws) > most_draws:
            os._exit(GAVE_UP)
        value = min(max(waiting.pop() if waiting else 0, least), greatest)
    draws.extend((value, least, greatest))
    return value


def intercept(name: str, convert: Callable[..., Any]) -> None:
    """`convert` gets the real result and the arguments. Draws that it causes are not recorded."""
    real = getattr(random.Random, name)

    def method(self: random.Random, *arguments: Any, **named: Any) -> Any:
        global inside
        if inside or named:
            return real(self, *arguments, **named)
        inside = True
        try:
            result = real(self, *arguments)
        finally:
            inside = False
        return convert(result, *arguments)

    setattr(random.Random, name, method)
    if hasattr(random, name):
        setattr(random, name, getattr(shared, name))


def in_range(result: int, *bounds: int) -> int:
    values = range(*map(int, bounds))
    if values.step == 1:
        return choose(values.start, values.stop - 1, result)
    return values[choose(0, values.index(values[-1]), values.index(result))]


seed, path = sys.argv[1:]
shared = random._inst
intercept("randrange", in_range)
intercept("_randbelow", lambda result, count: choose(0, count - 1, result))
intercept("getrandbits", lambda result, bits: choose(0, (1 << bits) - 1, result))
intercept("random", lambda result: choose(0, FRACTION - 1, int(result * FRACTION)) / FRACTION)
if mode == "reseed":
    real_seed = random.Random.seed
    random.Random.seed = lambda self, *_, **__: real_seed(self, int(seed))  # type: ignore[method-assign]
    random.seed = shared.seed
    random.seed()

sys.argv = [path, seed]
sys.path[0] = os.path.dirname(path)
try:
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    exec(code, main.__dict__)  # noqa: S102
finally:
    with open("draws", "wb") as log:
        draws.tofile(log)
