"""Runs a program, and writes any exception that it does not catch to the file `uncaught`.

Arguments: one that is not used, the program, and then the program's own.
"""

import os
import runpy
import sys

del sys.argv[:2]
sys.path[0] = os.path.dirname(sys.argv[0])
record = os.path.abspath("uncaught")
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
except Exception as error:
    with open(record, "w") as out:
        out.write(type(error).__name__ + ": " + repr(str(error))[1:-1])
    raise
