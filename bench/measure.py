"""Timing whole processes, and printing tables."""

import json
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RELEASE = ROOT / "target" / "release" / "hardcase"
HARDCASE = Path(os.environ.get("HARDCASE", RELEASE))

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float


def run_once(command: Command, stdin: Path, stdout: Path, status: int = 0) -> Cost:
    with stdin.open("rb") as source, stdout.open("wb") as sink:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=sink)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / 1024)


def best_cost(command: Command, stdin: Path, stdout: Path, status: int = 0) -> Cost:
    """The quickest of up to 15 runs, stopping once a second has been spent."""
    costs = [run_once(command, stdin, stdout, status)]
    while len(costs) < 15 and sum(cost.seconds for cost in costs) < 1:
        costs.append(run_once(command, stdin, stdout, status))
    return min(costs)


def hardcase_json(*arguments: str | Path, cwd: Path | None = None) -> Any:
    """A finding is an error too, unless there is a folder `cwd` to store it in."""
    command: Command = [HARDCASE, *arguments, "--json"]
    result = subprocess.run(command, stdout=subprocess.PIPE, cwd=cwd, check=False)
    if result.returncode != 1 or cwd is None:
        result.check_returncode()
    return json.loads(result.stdout)


def compile_cpp(source: Path, scratch: Path) -> Path:
    binary = scratch / source.stem
    subprocess.run(["g++", "-O2", "-std=c++20", "-o", binary, source], check=True)
    return binary


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
