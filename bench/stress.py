"""`stress` beside a bash loop and online-judge-tools, and on the catalogue's wrong programs."""

import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import ROOT, compile_cpp, hardcase_json, heading, row

PARTS = ROOT / "bench" / "loop"
DATA = ROOT / "problems" / "data"
SECONDS = 5
ATTEMPT = re.compile(r"\[INFO\] \d+-th attempt\n")

# The parts are started by $1, which is empty for compiled ones.
LOOP = """
for ((seed = 1; seed <= $5; seed++)); do
    ${1:+"$1"} "$2" $seed > in
    ${1:+"$1"} "$3" < in > expected
    ${1:+"$1"} "$4" < in > actual
    cmp -s expected actual || exit 1
done
"""


def loop_rate(interpreter: str, parts: list[Path], cases: int, scratch: Path) -> float:
    started = time.perf_counter()
    arguments = [interpreter, *map(str, parts), str(cases)]
    subprocess.run(["bash", "-c", LOOP, "loop", *arguments], cwd=scratch, check=True)
    return cases / (time.perf_counter() - started)


def oj_rate(interpreter: str, parts: list[Path], cases: int, scratch: Path) -> float:
    """online-judge-tools on the same parts, without its time to start."""
    generator, brute, solution = (shlex.join(filter(None, [interpreter, str(it)])) for it in parts)
    hack = ["oj", "generate-input", "--hack-expected", brute, "--hack-actual", solution, generator]
    # It stops only at a failure, so its cases are counted in its log.
    times: list[float] = []
    with subprocess.Popen(
        hack, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or []:
            if ATTEMPT.fullmatch(line):
                times.append(time.perf_counter())
            if len(times) > cases or ": return code" in line:
                process.terminate()
                break
    if len(times) <= cases:
        sys.exit(f"oj stopped early: {shlex.join(hack)}")
    return cases / (times[cases] - times[0])


def stress_rate(jobs: int, *arguments: str | Path) -> float:
    flags = ["--jobs", str(jobs), "--time", str(SECONDS), "--seed", "1"]
    result = hardcase_json("stress", *arguments, *flags)
    return float(result["cases"] / result["seconds"])


def against_bash(scratch: Path) -> None:
    cpp = [PARTS / "generator.cpp", PARTS / "brute.cpp", DATA / "expression/right/editorial.cpp"]
    python = [PARTS / "generator.py", PARTS / "brute.py", PARTS / "solution.py"]
    built = [compile_cpp(part, scratch) for part in cpp]
    cpp_loop = [rate("", built, 600, scratch) for rate in (loop_rate, oj_rate)]
    python_loop = [rate(sys.executable, python, 60, scratch) for rate in (loop_rate, oj_rate)]
    runs: list[tuple[str, list[float], list[str | Path]]] = [
        ("Catalogue, C++", cpp_loop, ["expression", cpp[2]]),
        ("Catalogue, C++, `--size small`", cpp_loop, ["expression", cpp[2], "--size=small"]),
        ("Catalogue, Python", python_loop, ["expression", python[2]]),
        ("Own C++ generator and oracle", cpp_loop, [cpp[0], cpp[2], "--oracle", cpp[1]]),
        ("Spec, C++ oracle", cpp_loop, [PARTS / "input.spec", cpp[2], "--oracle", cpp[1]]),
        ("Own parts, all Python", python_loop, [python[0], python[2], "--oracle", python[1]]),
    ]
    heading(
        "Parts", "Bash loop", "oj", "One job", "Times the loop", "Times oj", "Two jobs against one"
    )
    for title, others, arguments in runs:
        one, two = stress_rate(1, *arguments), stress_rate(2, *arguments)
        rates = [f"{rate:,.0f}" for rate in [*others, one]]
        row(title, *rates, *(f"{one / rate:.1f}" for rate in others), f"{two / one:.2f}")


def wrong_programs(scratch: Path, data: Path = DATA, seeds: int = 10) -> None:
    """Beside each wrong program is the shortest failing input that its author wrote."""
    heading("Program", "Found", "Slowest s", "Median s", "Written bytes", "Shortest", "Longest")
    for written in sorted(data.glob("*/**/*.in")):
        for program in [written.with_suffix(".cpp"), written.with_suffix(".py")]:
            if not program.exists():
                continue
            problem = written.relative_to(data).parts[0]
            # In a shared folder, each search would start from the finding of the one before.
            folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(seeds)]
            runs = [
                hardcase_json("stress", problem, program, "--seed", str(seed), cwd=folder)
                for seed, folder in enumerate(folders, 1)
            ]
            lengths = [len(found["input"]) for run in runs for found in run["findings"]]
            seconds = [run["seconds"] for run in runs]
            row(
                f"{problem}/{program.name}",
                f"{len(lengths)}/{seeds}",
                f"{max(seconds):.2f}",
                f"{statistics.median(seconds):.2f}",
                str(written.stat().st_size),
                str(min(lengths, default=0)),
                str(max(lengths, default=0)),
            )
