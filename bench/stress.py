"""`stress` beside the bash loop that it replaces, and on the catalogue's wrong programs."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import HARDCASE, ROOT, best_cost, compile_cpp, hardcase_json, heading, row

PARTS = ROOT / "bench" / "loop"
DATA = ROOT / "problems" / "data"
SECONDS = 5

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


def stress_rate(jobs: int, *arguments: str | Path) -> float:
    flags = ["--jobs", str(jobs), "--time", str(SECONDS), "--seed", "1"]
    result = hardcase_json("stress", *arguments, *flags)
    return float(result["cases"] / result["seconds"])


def against_bash(scratch: Path) -> None:
    cpp = [PARTS / "generator.cpp", PARTS / "brute.cpp", DATA / "expression/right/editorial.cpp"]
    python = [PARTS / "generator.py", PARTS / "brute.py", PARTS / "solution.py"]
    cpp_loop = loop_rate("", [compile_cpp(part, scratch) for part in cpp], 600, scratch)
    python_loop = loop_rate(sys.executable, python, 60, scratch)
    runs: list[tuple[str, float, list[str | Path]]] = [
        ("Catalogue, C++", cpp_loop, ["expression", cpp[2]]),
        ("Catalogue, C++, `--size small`", cpp_loop, ["expression", cpp[2], "--size=small"]),
        ("Catalogue, Python", python_loop, ["expression", python[2]]),
        ("Own C++ generator and oracle", cpp_loop, [cpp[0], cpp[2], "--oracle", cpp[1]]),
        ("Spec, C++ oracle", cpp_loop, [PARTS / "input.spec", cpp[2], "--oracle", cpp[1]]),
        ("Own parts, all Python", python_loop, [python[0], python[2], "--oracle", python[1]]),
    ]
    heading("Parts", "Bash loop", "One job", "Ratio", "Two jobs against one")
    for title, loop, arguments in runs:
        one, two = stress_rate(1, *arguments), stress_rate(2, *arguments)
        row(title, f"{loop:,.0f}", f"{one:,.0f}", f"{one / loop:.1f}", f"{two / one:.2f}")


def wrong_programs(scratch: Path, data: Path = DATA, seeds: int = 10) -> None:
    """Beside each wrong program is the shortest failing input that its author wrote."""
    heading("Program", "Found", "Slowest s", "Median s", "Written bytes", "Shortest", "Longest")
    for written in sorted(data.glob("*/**/*.in")):
        for program in [written.with_suffix(".cpp"), written.with_suffix(".py")]:
            if not program.exists():
                continue
            problem = written.relative_to(data).parts[0]
            runs = [
                hardcase_json("stress", problem, program, "--seed", str(seed), cwd=scratch)
                for seed in range(1, seeds + 1)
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


MILLIONS = {
    "An array": "a[1e6]: -1e9..1e9",
    "A permutation": "p[1e6]: permutation",
    "Distinct and sorted": "a[1e6]: 1..1e9 distinct sorted",
    "A tree": "tree(5e5) { u, v }",
    "A complete graph": "graph(1000, 499500) { u, v }",
    "100,000 cases": "repeat 1e5 { n: 1..1e6\na[n]: 1..n }\nrequire sum(n) <= 9e5",
}


def million_values(scratch: Path) -> None:
    heading("A million values", "Generate ms", "Validate ms")
    spec, given, out = scratch / "input.spec", scratch / "in", scratch / "out"
    for title, text in MILLIONS.items():
        spec.write_text(text)
        made = best_cost([HARDCASE, "gen", spec, "--size=max", "--seed=1"], spec, given)
        checked = best_cost([HARDCASE, "validate", spec, "--strict"], given, out)
        row(title, f"{made.seconds * 1000:.0f}", f"{checked.seconds * 1000:.0f}")
