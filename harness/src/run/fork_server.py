"""Starts Python once, and forks a fresh copy of it for each run of a script.

The protocol is described in server.rs.
"""

import atexit
import gc
import os
import struct
import sys
from types import CodeType, ModuleType

CONTROL = 198
REQUEST = 24
# Importing these ahead cannot be noticed: they keep no state and do not touch the streams.
# `random` seeds itself again after a fork.
HARMLESS = (
    "array bisect collections copy dataclasses decimal fractions functools heapq itertools math"
    " operator queue random re statistics string threading time typing"
)


def import_ahead(code: CodeType, folder: str) -> None:
    # A script's neighbour can hide a standard module, and must run afresh each time.
    neighbours = {name.partition(".")[0] for name in os.listdir(folder)}
    if not neighbours & set(getattr(sys, "stdlib_module_names", HARMLESS.split())):
        for name in set(HARMLESS.split()) & set(code.co_names):
            __import__(name)


def run_script(code: CodeType) -> int:
    main = ModuleType("__main__")
    main.__file__ = code.co_filename
    main.__dict__["__builtins__"] = sys.modules["builtins"]
    sys.modules["__main__"] = main
    status = 0
    try:
        exec(code, main.__dict__)  # noqa: S102
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if stop.code is not None and not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
    except BaseException as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    # What a normal exit does that a program can notice, without the slow teardown.
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    main.__dict__.clear()
    flush_streams()
    return status


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def has_strays() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> None:
    del sys.argv[0]
    with open(sys.argv[0], "rb") as script:
        code = compile(script.read(), sys.argv[0], "exec", dont_inherit=True)
    folder = os.path.dirname(sys.argv[0])
    import_ahead(code, folder)
    sys.path[0] = folder
    # The script runs three frames deeper than it would alone.
    sys.setrecursionlimit(sys.getrecursionlimit() + 3)
    gc.freeze()
    reply = (0, 0, 0, False)
    while os.write(CONTROL, struct.pack("4q", *reply)) and (request := os.read(CONTROL, REQUEST)):
        child = os.fork()
        if child == 0:
            status = 120
            try:
                os.close(CONTROL)
                if request[0]:
                    sys.argv[1] = request.rstrip(b"\0").decode()
                status = run_script(code)
            finally:
                os._exit(status & 255)
        _, status, usage = os.wait4(child, 0)
        reply = (status, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss, has_strays())


serve()
