#!/usr/bin/env python3
# Lets CMS call a program that follows testlib. That runs as a child, and this gives its verdict.
import os
import re
import sys

PROGRAM = """"""
JOB = ""

reader, writer = os.pipe()
if os.fork() == 0:
    if JOB == "check":
        sys.argv[2:4] = [sys.argv[3], sys.argv[2]]
        os.dup2(writer, 1)
    else:
        # The solution opens its input first.
        os.dup2(os.open(sys.argv[2], os.O_WRONLY), 1)
        os.dup2(os.open(sys.argv[1], os.O_RDONLY), 0)
        sys.argv[1:] = ["input.txt", os.devnull, os.devnull]
        sys.stdin = os.fdopen(0)
    os.dup2(writer, 2)
    names = {"__name__": "__main__", "__file__": sys.argv[0]}
    exec(compile(PROGRAM, "program", "exec"), names)  # noqa: S102
    sys.exit(0)
os.close(writer)
said, status = os.fdopen(reader).read(), os.wait()[1]
code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 3
award = re.search(r"^(points |partially correct \()([-+.e\d]+)", said, re.MULTILINE)
if award and code != 0:
    share = min(1.0, float(award.group(2)) / (1 if code == 7 else 100))
elif code in (0, 1, 2, 4, 8):
    share = float(code == 0)
else:
    sys.exit(said)
sys.stdout.write(str(share) + "\n")
sys.stderr.write("translate:" + ("success" if share >= 1 else "partial" if share else "wrong"))
