#!/usr/bin/env python3
# Lets a judge that follows testlib call a program that follows Kattis.
import os
import sys

PROGRAM = """"""
JOB = ""
# A group's name and its arguments. The first row is for any other input.
ROWS = [[""]]

given = sys.argv[1:]
group = given[given.index("--group") + 1] if "--group" in given else ""
sys.argv[1:] = next((row for row in ROWS if row[0] == group), ROWS[0])[1:]
if JOB in ("check", "interact"):
    sys.argv[1:1] = [given[0], given[2 if len(given) > 2 else 0], "./"]
if JOB == "check":
    os.dup2(os.open(given[1], os.O_RDONLY), 0)
code = 0
try:
    names = {"__name__": "__main__", "__file__": sys.argv[0]}
    exec(compile(PROGRAM, "program", "exec"), names)  # noqa: S102
except SystemExit as end:
    code = end.code if isinstance(end.code, int) else int(end.code is not None)
if JOB.startswith("validate"):
    sys.exit(0 if code == 42 or (code == 0 and JOB != "validate") else 3)
has_score = False
for name in ("score_multiplier.txt", "score.txt", "judgemessage.txt"):
    if os.path.exists(name):
        is_score = code == 42 and name.startswith("score")
        start = "points " if is_score else "ok " if code == 42 else "wrong answer "
        with open(name) as file:
            sys.stderr.write(start + file.readline().strip() + "\n")
        os.remove(name)
        has_score = has_score or is_score
sys.exit({42: 7 * has_score, 43: 1}.get(code, 3))
