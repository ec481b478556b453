"""Whole problems: `stress` beside a bash loop that runs the same validator, reference and program.

PROBLEMS may list other folders than the examples, parted by colons. Each is a Kattis package or a
problem of hardcase's own form.
"""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import HARDCASE, ROOT, hardcase_json, heading, row

SECONDS = 5
LOOP_SECONDS = 0.6
LOOP_INPUTS = 5
# In the order in which hardcase takes them as the reference.
ENDINGS = [".c", ".cc", ".cpp", ".py", ".java"]


def command(source: Path, scratch: Path) -> str:
    folder = scratch / source.name
    folder.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".py":
        return shlex.join([sys.executable, str(source)])
    if source.suffix == ".java":
        subprocess.run(["javac", "-d", folder, source], check=True, capture_output=True)
        return shlex.join(["java", "-cp", str(folder), source.stem])
    compiler = "gcc" if source.suffix == ".c" else "g++"
    words: list[str | Path] = [compiler, "-O2", "-o", folder / "program", source, "-lm"]
    subprocess.run(words, check=True, capture_output=True)
    return shlex.quote(str(folder / "program"))


def sources(problem: Path, *patterns: str) -> list[Path]:
    found = [path for pattern in patterns for path in sorted(problem.glob(pattern))]
    return [path for path in found if path.suffix in ENDINGS]


def reference_and_program(problem: Path) -> list[Path]:
    accepted = sources(problem, "submissions/accepted/*")
    accepted.sort(key=lambda path: path.suffix in [".py", ".java"])
    both = sources(problem, "oracle.*", "solution.*") or accepted
    return [both[0], both[min(1, len(both) - 1)]]


def loop_rate(problem: Path, scratch: Path) -> float:
    """On small inputs that are made beforehand. A checktestdata script or a spec costs it nothing."""
    validators = sources(problem, "validator.*", "input*_validators/*", "input*_validators/*/*")
    reference, program = (command(path, scratch) for path in reference_and_program(problem))
    lines = [f"{command(path, scratch)} < $1 &> /dev/null" for path in validators]
    lines += [f"{reference} < $1 > expected", f"{program} < $1 > actual", "cmp -s expected actual"]
    for seed in range(LOOP_INPUTS):
        made = [str(HARDCASE), "gen", str(problem), "--size=small", f"--seed={seed}"]
        (scratch / f"{seed}.in").write_bytes(subprocess.run(made, capture_output=True, check=True).stdout)
    loop = f"for input in *.in; do set -- $input; {'; '.join(lines)}; done"
    started, cases = time.perf_counter(), 0
    while time.perf_counter() - started < LOOP_SECONDS:
        subprocess.run(["bash", "-c", loop], cwd=scratch, check=False, capture_output=True)
        cases += LOOP_INPUTS
    return cases / (time.perf_counter() - started)


def stress_rate(problem: Path, scratch: Path) -> float:
    """The second search's, when all has been built and learned."""
    program = reference_and_program(problem)[1]
    words: list[str | Path] = ["stress", problem, program, "--jobs=1", "--seed=1", "--no-stored"]
    hardcase_json(*words, f"--time={SECONDS - 1}", cwd=scratch)
    result = hardcase_json(*words, f"--time={SECONDS}", cwd=scratch)
    if result["findings"]:
        raise ValueError("the program fails")
    return float(result["distinct"] / result["seconds"])


def against_bash(scratch: Path) -> None:
    named = [Path(name).resolve() for name in os.environ.get("PROBLEMS", "").split(":") if name]
    examples = [path.parent for path in sorted(ROOT.glob("examples/*/oracle.*"))]
    heading("Problem", "Bash loop", "Different inputs a second", "Times the loop")
    ratios = []
    for number, problem in enumerate(named or [*examples, ROOT / "examples/rising-run"]):
        folder = scratch / str(number)
        try:
            loop, ours = loop_rate(problem, folder), stress_rate(problem, folder)
        except (subprocess.CalledProcessError, IndexError, ValueError) as error:
            print(f"{problem.name} is left out: {error}", file=sys.stderr)
            continue
        ratios.append(ours / loop)
        row(problem.name, f"{loop:,.0f}", f"{ours:,.0f}", f"{ours / loop:.1f}")
    lower, median, _ = statistics.quantiles(ratios, method="inclusive")
    row(f"Median of {len(ratios)}", "", "", f"{median:.1f}")
    row("Lower quartile", "", "", f"{lower:.1f}")
