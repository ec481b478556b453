"""What a user waits for: the compiler, a runtime's start and the shrinker."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any
from unittest import mock

from measure import ROOT, compile_cpp, hardcase_json, heading, row
from stress import PARTS, stress_rate

WAITS = ROOT / "bench" / "waits"
ARRAY, SUM = WAITS / "array.spec", WAITS / "sum.cpp"
LOOP = """
for ((seed = 1; seed <= 30; seed++)); do
    ./generator $seed > in && ./brute < in > expected && "$@" < in > actual
    cmp -s expected actual || exit 1
done
"""


def timed(*arguments: str | Path, cwd: Path) -> tuple[float, Any]:
    started = time.perf_counter()
    result = hardcase_json("stress", *arguments, "--seed=1", "--no-stored", cwd=cwd)
    return time.perf_counter() - started, result


def after_an_edit(scratch: Path) -> None:
    started = time.perf_counter()
    compile_cpp(SUM, scratch)
    plain = time.perf_counter() - started
    heading("To a finding", "Seconds", "Plain compiles")
    mine = scratch / "mine.cpp"
    with mock.patch.dict(os.environ, HARDCASE_CACHE=str(scratch / "cache")):
        for number, title in enumerate(["The first run ever", "After an edit"]):
            mine.write_text(f"// {number}\n" + SUM.read_text().replace("#ifdef NARROW", "#if 1"))
            seconds, _ = timed(ARRAY, mine, "--oracle", SUM, cwd=scratch)
            row(title, f"{seconds:.2f}", f"{seconds / plain:.2f}")
            # An edit takes a while, and the header is precompiled meanwhile.
            time.sleep(4 * plain)


def runtimes(scratch: Path) -> None:
    parts = [PARTS / "generator.cpp", PARTS / "brute.cpp"]
    for part in parts:
        compile_cpp(part, scratch)
    pypy = scratch / "solution.py"
    text = (PARTS / "solution.py").read_text().replace(", strict=True", "")
    pypy.write_text("#!/usr/bin/env pypy3\n" + text)
    kotlinc = "kotlinc -nowarn -include-runtime -d solution.jar"
    languages = [
        ("Java", PARTS / "Solution.java", "javac -d .", "java -XX:+UseSerialGC Solution"),
        ("Kotlin", PARTS / "solution.kt", kotlinc, "java -XX:+UseSerialGC -jar solution.jar"),
        ("Node", PARTS / "solution.js", "cp -t .", "node solution.js"),
        ("PyPy", pypy, "test -f", "pypy3 solution.py"),
    ]
    heading("Solution", "Bash loop", "One job", "Times the loop")
    for title, source, build, run in languages:
        if not all(shutil.which(command.split()[0]) for command in (build, run)):
            continue
        subprocess.run([*build.split(), source], cwd=scratch, check=True)
        started = time.perf_counter()
        subprocess.run(["bash", "-c", LOOP, "loop", *run.split()], cwd=scratch, check=True)
        loop = 30 / (time.perf_counter() - started)
        hardcase_json("stress", parts[0], source, "--oracle", parts[1], "--cases=20")
        rate = stress_rate(1, parts[0], source, "--oracle", parts[1])
        row(title, f"{loop:.0f}", f"{rate:,.0f}", f"{rate / loop:.1f}")


def shrinking(scratch: Path) -> None:
    def planted(bug: str, copy: int = 0) -> Path:
        path = scratch / f"{bug.lower()}_{copy}.cpp"
        path.write_text(SUM.read_text().replace(f"#ifdef {bug}", "#if 1"))
        return path

    heading("Failure", "Seconds", "First number")
    seven = [planted("QUADRATIC", copy) for copy in range(7)]
    runs: list[tuple[str, list[str | Path]]] = [
        ("Needs 100,001 values", [ARRAY, planted("SHORT_ARRAY")]),
        ("The same, `--sanitize`", [ARRAY, planted("SHORT_ARRAY"), "--sanitize"]),
        ("Needs a degree of 1,000", [WAITS / "tree.spec", WAITS / "degree.cpp"]),
        ("A time limit of 1 s", [ARRAY, seven[0], "--time-limit=1s"]),
        ("Seven of those, `--time 15s`", [ARRAY, *seven, "--time-limit=1s", "--time=15s"]),
    ]
    for title, arguments in runs:
        _, result = timed(*arguments, cwd=scratch)
        row(title, f"{result['seconds']:.1f}", result["findings"][0]["input"].split()[0])
