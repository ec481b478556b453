"""Records, or replays, what a generator draws from `random`. It is a hook for fork_server.py.

The file `draws` holds one of these at the start:

    record            draw as usual
    reseed            the same, but seed with the argument whatever the generator seeds with
    replay V V ...    give these values, each clamped to the range asked for, then the simplest

The draws then replace that, each as three native 64-bit integers: value, least, greatest.
"""

from __future__ import annotations

import array
import atexit
import os
import random
import sys

# Importing `typing` would slow the end of every run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

LIMB = 1 << 62
FRACTION = 1 << 53
# A loop that redraws until it is satisfied may never be by the simplest values.
MOST_EXTRA_DRAWS = 2000
GAVE_UP = 77

mode = ""
waiting: list[int] = []
most_draws = 0
draws = array.array("q")
log = -1
inside = False
exiting = False
write, real_exit, real_seed = os.write, os._exit, random.Random.seed
shared = random._inst


def choose(least: int, greatest: int, value: int) -> int:
    if not -LIMB <= least <= greatest <= LIMB:
        high, low = divmod(value - least, LIMB)
        high = choose(0, (greatest - least) // LIMB, high)
        return min(least + high * LIMB + choose(0, LIMB - 1, low), greatest)
    if mode == "replay":
        if len(draws) > most_draws:
            leave(GAVE_UP)
        value = min(max(waiting.pop() if waiting else 0, least), greatest)
    draws.extend((value, least, greatest))
    if exiting:
        write(log, draws[-3:])
    return value


def save() -> None:
    """Destructors may draw later still. Those draws are written one by one."""
    global exiting
    if not exiting:
        exiting = True
        write(log, draws)


def leave(status: int) -> NoReturn:
    save()
    real_exit(status)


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


def start() -> None:
    global mode, most_draws, log
    with open("draws", "rb") as file:
        mode, *words = file.read().decode().split()
    waiting.extend(int(word) for word in reversed(words))
    most_draws = 3 * (len(waiting) + MOST_EXTRA_DRAWS)
    log = os.open("draws", os.O_WRONLY | os.O_TRUNC)
    atexit.register(save)
    os._exit = leave
    if mode == "reseed":
        seed = int(sys.argv[1])
        random.Random.seed = lambda self, *_, **__: real_seed(self, seed)  # type: ignore[method-assign]
        random.seed = shared.seed
        random.seed()


intercept("randrange", in_range)
intercept("_randbelow", lambda result, count: choose(0, count - 1, result))
intercept("getrandbits", lambda result, bits: choose(0, (1 << bits) - 1, result))
intercept("random", lambda result: choose(0, FRACTION - 1, int(result * FRACTION)) / FRACTION)
