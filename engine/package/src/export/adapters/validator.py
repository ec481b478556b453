#!/usr/bin/env python3
# Lets a judge that follows testlib call a validator that follows Kattis.
import sys

PROGRAM = """"""
ACCEPTS_WITH_0 = 0
# A group's name and its arguments. The first row is for any other input.
ROWS = [("",)]

given = sys.argv[1:]
group = given[given.index("--group") + 1] if "--group" in given else ""
sys.argv[1:] = next((row for row in ROWS if row[0] == group), ROWS[0])[1:]
code = 0
try:
    names = {"__name__": "__main__", "__file__": sys.argv[0]}
    exec(compile(PROGRAM, "program", "exec"), names)  # noqa: S102
except SystemExit as end:
    code = end.code if isinstance(end.code, int) else int(end.code is not None)
sys.exit(0 if code == 42 or (code == 0 and ACCEPTS_WITH_0) else 3)
