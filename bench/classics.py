"""Suites and `slowest` against the classic wrong and slow programs."""

import shutil
from pathlib import Path

from measure import ROOT, hardcase_json, heading, row

CLASSICS = ROOT / "bench" / "classics"
SEARCH = ROOT / "bench" / "search"


def unseen_programs(scratch: Path) -> None:
    """Each suite is built from the spec and the solution alone."""
    heading("Problem", "Tests", "Build s", "Rejected", "Missed")
    rejected = total = 0
    for problem in sorted(CLASSICS.iterdir()):
        bare, suite = scratch / problem.name, scratch / f"{problem.name}-tests"
        shutil.copytree(problem, bare, ignore=shutil.ignore_patterns("wrong", "slow", "known"))
        build = hardcase_json("build", bare, "--out", suite, "--seed=1", cwd=scratch)
        programs = sorted([*problem.glob("wrong/*"), *problem.glob("slow/*")])
        missed = [own.stem for own in programs if passes(own, suite, scratch)]
        rejected, total = rejected + len(programs) - len(missed), total + len(programs)
        count = f"{len(programs) - len(missed)}/{len(programs)}"
        row(problem.name, str(len(build["tests"])), f"{build['seconds']:.0f}", count, ", ".join(missed))
    row("All", "", "", f"{rejected}/{total}, {rejected / total:.0%}", "")


def passes(program: Path, suite: Path, scratch: Path) -> bool:
    """It stops at the first failure, since each test that a slow program fails costs a second."""
    tests = sorted(suite.glob("*.in"), reverse=program.parent.name == "slow")
    runs = (hardcase_json("run", program, test, "--time-limit=1s", cwd=scratch) for test in tests)
    return not any(run["failed"] for run in runs)


def patterns(scratch: Path) -> None:
    heading("Program", "Inputs", "Seconds", "Growth", "Verdict")
    for spec, program in [("graph", "spfa"), ("array", "quicksort"), ("texts", "naive_search")]:
        paths = SEARCH / f"{spec}.spec", SEARCH / f"{program}.cpp"
        flags = ["--no-families", "--seed=1", "--time=20s", "--jobs=1", "--time-limit=1s"]
        found = hardcase_json("slowest", *paths, *flags, cwd=scratch)
        growth = "" if found["growth"] is None else f"{found['growth']:.1f}"
        row(program, f"{found['cases']:,}", f"{found['seconds']:.0f}", growth, found["verdict"] or "")
