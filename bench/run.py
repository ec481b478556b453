#!/usr/bin/env python3
"""Runs the benchmark and prints its tables as Markdown. Name sections to run only those."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import campaigns
import classics
import planted
import problems
import sizes
import solvers
import stress
import suites
import waits
from measure import HARDCASE, RELEASE, ROOT

SECTIONS: dict[str, Callable[[Path], None]] = {
    "solvers": solvers.against_twins,
    "verify": solvers.verify_rates,
    "problems": problems.against_bash,
    "stress": stress.against_bash,
    "runtimes": waits.runtimes,
    "edit": waits.after_an_edit,
    "shrinking": waits.shrinking,
    "wrong": stress.wrong_programs,
    "spec": sizes.million_values,
    "growth": sizes.growth,
    "campaigns": campaigns.rates,
    "suites": suites.strength,
    "slowest": suites.costliest,
    "classics": classics.unseen_programs,
    "patterns": classics.patterns,
    "planted": planted.solvers_with_bugs,
}


def main() -> None:
    names = sys.argv[1:] or list(SECTIONS)
    if unknown := [name for name in names if name not in SECTIONS]:
        sys.exit(f"no section is called {unknown[0]}; there are: {', '.join(SECTIONS)}")
    if HARDCASE == RELEASE:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](Path(scratch))


if __name__ == "__main__":
    main()
