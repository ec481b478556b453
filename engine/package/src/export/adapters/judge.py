#!/usr/bin/env python3
# Lets one judge call a checker or an interactor that was written for another.
# CONVENTION
# It starts no process, and writes no file.
import builtins
import contextlib
import io
import os
import re
import sys
import threading
import traceback
import zlib
from typing import Any, NoReturn

PROGRAM = """"""
JOB = ""
JUDGE = ""
STYLE = ""
SCALE = ""
IS_SCORED = 0
HAS_FEEDBACK = 0
FILES = [""]
ARGUMENTS = [""]
# For each test: the length and CRC-32 of its input, its points, and its answer if the judge gives
# none. The first row is for any other input.
TESTS = [("", "", "")]

WRONG, FAILED = -1.0, -2.0
plain_open, plain_exit = open, os._exit


class Kept(io.BytesIO):
    """What the program writes, which outlasts the closing of its file."""

    def close(self) -> None:
        pass


kept = {name: Kept() for name in ("stderr", "score_multiplier.txt", "score.txt", "judgemessage.txt")}


def stream(name: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(kept.get(name) or Kept(), "utf-8", "replace", write_through=True)


def text(name: str) -> str:
    return kept[name].getvalue().decode(errors="replace")


def open_feedback(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
    if isinstance(file, int) or mode.startswith("r"):
        return plain_open(file, mode, *rest, **named)
    name = os.path.basename(os.fsdecode(file))
    return stream(name).detach() if "b" in mode else stream(name)


def this_test() -> "tuple[str, str, str]":
    with plain_open(files["input"], "rb") as file:
        data = file.read().rstrip(bytes(range(33)))
    key = f"{len(data)} {zlib.crc32(data)}"
    return next((row for row in TESTS if row[0] == key), TESTS[0])


def answer_file() -> str:
    answer = this_test()[2]
    if not answer.startswith("="):
        return files["input"] if answer else os.devnull
    number = os.memfd_create("answer")
    os.write(number, answer[1:].encode())
    return f"/proc/self/fd/{number}"


def share_of(words: str, scale: str) -> float:
    number = re.match(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", words)
    if not number:
        return FAILED
    value, whole = float(number.group()), 1.0
    if scale == "percent" or (scale == "share-or-percent" and value > 1):
        whole = 100
    if scale == "points" or (scale == "share-or-points" and value > 1):
        whole = float(this_test()[1])
    return 1 if value >= whole or not whole else max(value / whole, 0)


def verdict(code: int) -> float:
    """A share from 0 to 1, unless the output is wrong or the program has failed."""
    said, share, points = text("stderr"), text("score_multiplier.txt"), text("score.txt")
    if STYLE == "kattis":
        if code != 42:
            return WRONG if code == 43 else FAILED
        return share_of(points, "points") if points else share_of(share or "1", "share")
    if STYLE == "cms":
        return FAILED if code else share_of(share, "share") or WRONG
    if STYLE == "hydro":
        award = re.match(r"(?:points |partially correct \()(.*)", said)
        if award or said.startswith("ok "):
            return share_of(award.group(1), "share-or-percent") if award else 1
        return FAILED if said.startswith("FAIL ") or (code and not said) else WRONG
    percents = re.findall(r"^ *partially correct \((.*)", said, re.MULTILINE)
    if percents:
        return share_of(percents[-1], "percent")
    if code == 7:
        return share_of(["", *re.findall(r"^ *points (.*)", said, re.MULTILINE)][-1], SCALE)
    return 1 if code == 0 else WRONG if code in (1, 2, 4, 8) else FAILED


def finish(share: float) -> NoReturn:
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    if not IS_SCORED and 0 <= share < 1:
        share = WRONG
    message = re.sub("^(ok|wrong answer|FAIL) ", "", text("judgemessage.txt") or text("stderr"))
    line = message.split("\n")[0][:250]
    if share == FAILED:
        words, code = "FAIL " + message[-2000:], 3
    elif JUDGE == "cms":
        os.write(out, f"{max(share, 0):.10g}\n".encode())
        words, code = "translate:" + ("success" if share == 1 else "partial" if share > 0 else "wrong"), 0
    elif share in (1, WRONG):
        words, code = ("ok " + line, 0) if share == 1 else ("wrong answer " + line, 1)
    elif JUDGE == "dmoj":
        words, code = f"partial {share * 1e9:.0f}/1000000000\n{line}", 7
    else:
        # Hydro rounds down, and 0.29 * 100 is less than 29.
        words, code = f"points {share * 100 if JUDGE == 'polygon' else share + 1e-13:.13f} {line}", 7
    os.write(errors, words.encode() + b"\n")
    plain_exit(code)


def run() -> float:
    code = 0
    try:
        exec(compile(PROGRAM, "program", "exec"), names)  # noqa: S102
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
    except SystemExit as end:
        if not isinstance(end.code, (int, type(None))):
            sys.stderr.write(f"{end.code}\n")
        code = end.code if isinstance(end.code, int) else int(end.code is not None)
    except Exception as error:  # noqa: BLE001
        sys.stderr.write(traceback.format_exc())
        # The solution has left, or has said what cannot be read.
        is_cut_off = JOB == "interact" and isinstance(error, (EOFError, OSError, ValueError, IndexError))
        is_refusal = STYLE in ("testlib", "hydro") and isinstance(error, AssertionError)
        return WRONG if is_cut_off or is_refusal else FAILED
    # A file that was left open may hold a score.
    for value in list(names.values()):
        if isinstance(value, io.IOBase):
            with contextlib.suppress(OSError, ValueError):
                value.flush()
    return verdict(code)


# A stream that nothing refers to closes its descriptor.
streams = (sys.stdin, sys.stdout, sys.stderr)
given, out, errors = sys.argv[1:], os.dup(1), os.dup(2)
files = {"input": given[0], "output": given[1], "answer": given[2 if given[2:] else 0], "feedback": "./"}
if JUDGE == "cms" and JOB == "check":
    files["output"], files["answer"] = files["answer"], files["output"]
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
elif JUDGE == "cms":
    # The solution opens its input first.
    os.dup2(os.open(given[1], os.O_WRONLY), 1)
    os.dup2(os.open(given[0], os.O_RDONLY), 0)
    sys.stdin = plain_open(0, closefd=False)
    sys.stdout = plain_open(1, "w", closefd=False)
    files.update(input="input.txt", output=os.devnull)
    files["answer"] = answer_file()
if HAS_FEEDBACK and JOB == "check":
    os.dup2(os.open(files["output"], os.O_RDONLY), 0)
    sys.stdin = plain_open(0, closefd=False)
if HAS_FEEDBACK:
    builtins.open = io.open = open_feedback
if STYLE == "cms":
    sys.stdout = stream("score_multiplier.txt")
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
sys.stderr = stream("stderr")
os._exit = lambda status: finish(verdict(status))
sys.argv[1:] = [files[name] for name in FILES] + ARGUMENTS
names = {"__name__": "__main__", "__file__": sys.argv[0]}
finish(run())
