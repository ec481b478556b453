"""Imported as `sitecustomize`, just before Python turns to its script. It forks a fresh copy for
each run, which returns from here. So the interpreter itself loads the script, runs it and ends it.

HARDCASE_SERVER=fork asks for that, by the protocol in server.rs. With `reset`, all runs share this
process, which reset.c puts back. HARDCASE_HOOK may hold code whose `start` is called before each run.
"""

from __future__ import annotations

import _weakref
import atexit
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CONTROL = 198
SIGSYS = 31
REQUEST = 24
PLACEHOLDER = "_" * (REQUEST - 1)
# Only there can teardown be skipped.
IS_CPYTHON = sys.implementation.name == "cpython"
# Importing these ahead cannot be noticed: they keep no state and do not touch the streams.
# `random` seeds itself again after a fork.
HARMLESS = (
    "argparse array bisect cmath collections copy dataclasses decimal enum fractions functools heapq"
    " itertools json math operator queue random re statistics string struct threading time typing"
)
# Callbacks by which the standard library only tidies its own weak sets.
TIDYING = "_destroy", "WeakSet.__init__.<locals>._remove"


def hide() -> None:
    own, separator, others = os.environ.pop("PYTHONPATH").partition(os.pathsep)
    if separator:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(os.path.abspath(own))
    # The installation may have a module of this name too.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def import_ahead(script: str) -> None:
    with open(script, "rb") as file:
        text = file.read().decode("latin-1")
    # A script's neighbour can hide a standard module, and must run afresh each time.
    folders = [os.path.dirname(os.path.realpath(script))]
    folders += filter(os.path.isdir, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    neighbours = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)}
    hidden = neighbours & set(getattr(sys, "stdlib_module_names", HARMLESS.split()))
    if hidden or "sys.path" in text or "sys.modules" in text:
        return
    imports = " ".join(line for line in text.splitlines() if line.startswith(("import ", "from ")))
    for name in imports.replace(",", " ").replace(";", " ").split():
        if name in HARMLESS.split():
            __import__(name)


class Ending:
    """The last exit handler. What follows it is the teardown of all modules, which takes several
    times as long as a short run. That is skipped only where nothing could come of it.
    """

    def __init__(self) -> None:
        self.streams = id(sys.stdout), id(sys.stderr)
        self.exit = os._exit
        self.code: int | None = None

    def __call__(self) -> None:
        # All that is older than the fork is frozen, so these are the run's own.
        objects = gc.get_objects()
        kinds = set(map(type, objects))
        if Ending not in kinds:
            return  # The script froze them itself.
        if self.has_finalizers(objects, kinds):
            gc.unfreeze()
        elif self.is_flushed():
            if self.code is not None or self.succeeded():
                self.exit(self.code or 0)
            # Only Python knows the exit code. It tears down no module that it cannot find.
            objects += sys.modules.values()
            objects.append(objects)
            sys.modules.clear()
            gc.freeze()

    def has_finalizers(self, objects: list[Any], kinds: set[type]) -> bool:
        proxies = _weakref.ProxyType, _weakref.CallableProxyType
        if any(hasattr(kind, "__del__") or kind in proxies for kind in kinds):
            return True
        references = {kind for kind in kinds if issubclass(kind, _weakref.ref)}
        callbacks = (each.__callback__ for each in objects if type(each) in references)
        return any(call and getattr(call, "__qualname__", "") not in TIDYING for call in callbacks)

    def succeeded(self) -> bool:
        # Python takes these names away when the script ends, unless that is by `SystemExit`.
        main = vars(sys.modules["__main__"])
        return not ("__file__" in main or "__cached__" in main or hasattr(sys, "last_value"))

    def is_flushed(self) -> bool:
        # The C library has buffers of its own.
        if "_ctypes" in sys.modules or self.streams != (id(sys.stdout), id(sys.stderr)):
            return False
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (OSError, ValueError):
            return False
        return True


def has_strays() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def take_argument(request: bytes) -> None:
    if PLACEHOLDER in sys.argv:
        sys.argv[sys.argv.index(PLACEHOLDER)] = request.rstrip(b"\0").decode()
        getattr(sys, "orig_argv", [])[2:] = sys.argv[1:]


def run_script(code: Any) -> object:
    """Gives what it exits with."""
    try:
        exec(code, vars(sys.modules["__main__"]))  # noqa: S102
    except SystemExit as end:
        return end.code
    except RecursionError:
        # The frames here count towards the limit, so a fork must say whether it is passed.
        os.getppid()  # Any call that is not let through will do.
    except BaseException as error:  # noqa: BLE001
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def reside(start: Callable[[], None]) -> None:
    """Has the snapshot taken once Python has compiled the script, which takes longer than most runs."""
    import_ahead(sys.argv[0])
    waiting = ["exec"]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in waiting or getattr(arguments[0], "co_filename", "") != sys.argv[0]:
            return
        waiting.clear()
        if IS_CPYTHON:
            gc.freeze()
        ending = Ending()
        if IS_CPYTHON:
            atexit.register(ending)
        os.kill(os.getpid(), SIGSYS)
        take_argument(os.read(CONTROL, REQUEST))
        if "random" in sys.modules:
            sys.modules["random"].seed()
        start()
        code = run_script(arguments[0])
        ending.code = (code or 0) & 255 if isinstance(code, (int, type(None))) else 1
        raise SystemExit(code)

    sys.addaudithook(audit)


def serve() -> None:
    """Returns in each child."""
    import_ahead(sys.argv[0])
    # The first use of the compiler is the slowest.
    compile("", "", "exec")
    if IS_CPYTHON:
        gc.freeze()
    reply = [0, 0, 0, 0]
    while True:
        os.write(CONTROL, b"".join(word.to_bytes(8, sys.byteorder) for word in reply))
        request = os.read(CONTROL, REQUEST)
        if not request:
            os._exit(0)
        child = os.fork()
        if child == 0:
            break
        _, status, usage = os.wait4(child, 0)
        reply = [status, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss, has_strays()]
    os.close(CONTROL)
    if IS_CPYTHON:
        atexit.register(Ending())
    # `wait4` imported it.
    sys.modules.pop("resource", None)
    take_argument(request)


def prepare() -> None:
    hide()
    hook = {"start": lambda: None}
    exec(os.environ.pop("HARDCASE_HOOK", ""), hook)  # noqa: S102
    server = os.environ.pop("HARDCASE_SERVER", "")
    if server == "reset":
        reside(hook["start"])
        return
    if server == "fork":
        serve()
    hook["start"]()


try:
    prepare()
except Exception as error:  # noqa: BLE001
    # Python would go on to the script.
    print(repr(error), file=sys.stderr, flush=True)
    os._exit(1)
