"""Plants bugs in the solvers with cargo-mutants, and counts what the tests and a campaign catch."""

import json
import resource
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import HARDCASE, ROOT, heading, row

# Running past the limit counts as caught, so a harmless change must fit in it on any machine.
LEAST_TEST_SECONDS = 10
TIMES_THE_PLAIN_RUN = 3
CAMPAIGN_SECONDS = 5
# A campaign needs a build for each bug, so it is given only this share of those the tests catch.
SAMPLED_ONE_IN = 40
# Exit codes of cargo-mutants.
SOME_SURVIVED, SOME_TIMED_OUT = 2, 3


@dataclass(frozen=True)
class Bug:
    name: str
    diff: Path
    fails_a_test: bool


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def time_limit(module: str, options: list[str], copy: Path) -> float:
    """Raises if the tests fail with no bug planted, as every bug would then count as caught."""
    test = ["cargo", "test", "--quiet", "--package=hardcase-catalogue", *options]
    subprocess.run([*test, "--no-run"], cwd=copy, check=True)
    test.append(module)
    started = time.perf_counter()
    subprocess.run(test, cwd=copy, stdout=sys.stderr, preexec_fn=limit_memory, check=True)
    return max(LEAST_TEST_SECONDS, TIMES_THE_PLAIN_RUN * (time.perf_counter() - started))


def run_tests(module: str, copy: Path) -> None:
    """Each bug meets the catalogue's tests of its own problem."""
    # The tests are rebuilt for many of the bugs, which is slow if they are optimised.
    options = ["--test=problems", "--config=profile.dev.package.hardcase-catalogue.opt-level=0"]
    limit = time_limit(module, options, copy)
    ran = subprocess.run(
        ["cargo", "mutants", "--in-place", "--baseline=skip", "--no-shuffle", "-p=hardcase-solvers"]
        + [f"--file=solvers/src/{module}.rs", f"--file=solvers/src/{module}/*.rs"]
        + ["--test-package=hardcase-catalogue", *(f"--cargo-arg={it}" for it in options)]
        + [f"--timeout={limit}", f"--output={copy / 'target' / module}", "--", module],
        cwd=copy,
        stdout=subprocess.DEVNULL,
        preexec_fn=limit_memory,
        check=False,
    )
    if ran.returncode not in (SOME_SURVIVED, SOME_TIMED_OUT):
        ran.check_returncode()


def bugs_that_compile(module: str, copy: Path) -> list[Bug]:
    folder = copy / "target" / module / "mutants.out"
    return [
        Bug(
            it["scenario"]["Mutant"]["name"],
            folder / it["diff_path"],
            it["summary"] != "MissedMutant",
        )
        for it in json.loads((folder / "outcomes.json").read_text())["outcomes"]
        if it["summary"] != "Unviable"
    ]


def fails_a_campaign(module: str, bug: Bug, copy: Path) -> bool:
    source = copy / bug.name.split(":")[0]
    original = source.read_bytes()
    subprocess.run(["patch", "--quiet", source, bug.diff], check=True)
    flags = [f"--time={CAMPAIGN_SECONDS}s", "--jobs=1", "--seed=1"]
    state = f"--state=target/{module}/{bug.diff.stem}"
    try:
        ran = subprocess.run(
            [HARDCASE, "fuzz", module, *flags, state],
            cwd=copy,
            stdout=subprocess.DEVNULL,
            check=False,
        )
    finally:
        source.write_bytes(original)
    if ran.returncode != 1:
        ran.check_returncode()
    return ran.returncode == 1


def solvers_with_bugs(scratch: Path) -> None:
    copy = scratch / "copy"
    subprocess.run(["git", "clone", "--quiet", ROOT, copy], check=True)
    modules = [
        it.stem for it in sorted(copy.glob("solvers/src/*.rs")) if "fn solve" in it.read_text()
    ]
    columns = ["Bugs", "Tests catch", "A campaign adds", "Sampled", "A campaign alone catches"]
    heading("Solver", *columns)
    total, survivors = Counter[str](), list[str]()
    for module in modules:
        run_tests(module, copy)
        bugs = bugs_that_compile(module, copy)
        caught = [bug for bug in bugs if bug.fails_a_test]
        left = [it for it in bugs if not it.fails_a_test and not fails_a_campaign(module, it, copy)]
        sample = [fails_a_campaign(module, bug, copy) for bug in caught[::SAMPLED_ONE_IN]]
        counts = [
            len(bugs),
            len(caught),
            len(bugs) - len(caught) - len(left),
            len(sample),
            sum(sample),
        ]
        row(module, *map(str, counts))
        total.update(dict(zip(columns, counts, strict=True)))
        survivors += [bug.name for bug in left]
    row("All", *(str(total[column]) for column in columns))
    print("\nSurvivors:", *survivors, sep="\n")
