"""Plants bugs in the solvers with cargo-mutants, and counts what the tests and a campaign catch."""

import json
import resource
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measure import HARDCASE, ROOT, heading, row

TEST_SECONDS = 10
CAMPAIGN_SECONDS = 5
# A campaign needs a build for each bug, so it is given only this share of those the tests catch.
SAMPLED_ONE_IN = 40


@dataclass(frozen=True)
class Bug:
    name: str
    diff: Path
    fails_a_test: bool


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))


def run_tests(module: str, copy: Path) -> None:
    """Each bug meets the catalogue's tests of its own problem."""
    # The tests are rebuilt for many of the bugs, which is slow if they are optimised.
    plain = "--config=profile.dev.package.hardcase-catalogue.opt-level=0"
    tests = ["--test-package=hardcase-catalogue", "--cargo-arg=--test=problems"]
    tests.append(f"--cargo-arg={plain}")
    build = ["cargo", "test", "-q", "--no-run", "-p=hardcase-catalogue", plain]
    subprocess.run(build, cwd=copy, check=True)
    subprocess.run(
        ["cargo", "mutants", "--in-place", "--baseline=skip", "--no-shuffle", "-p=hardcase-solvers"]
        + [f"--file=solvers/src/{module}.rs", f"--file=solvers/src/{module}/*.rs", *tests]
        + [f"--timeout={TEST_SECONDS}", f"--output={copy / 'target' / module}", "--", module],
        cwd=copy,
        stdout=subprocess.DEVNULL,
        preexec_fn=limit_memory,
        check=False,
    )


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
