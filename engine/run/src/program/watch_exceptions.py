"""Writes any exception that the program does not catch to the file `uncaught`."""

import os
import sys


def start() -> None:
    path = os.path.abspath("uncaught")

    def record(kind: type, error: BaseException, _: object) -> None:
        with open(path, "w", encoding="utf-8", errors="replace") as out:
            out.write(f"{kind.__name__}: {error}")

    sys.excepthook = record
