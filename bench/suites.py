"""How strong the built suites are, and what `slowest` finds."""

import subprocess
from pathlib import Path
from typing import Any

from measure import HARDCASE, ROOT, hardcase_json, heading, row
from solvers import problems

MUTANTS = ["--most-mutants", "40"]
UNIFORM_SIZES = ["small"] * 15 + ["medium"] * 15 + ["max"] * 10
SEARCH = ROOT / "bench" / "search"


def write_uniform(problem: str, folder: Path) -> None:
    folder.mkdir()
    for seed, size in enumerate(UNIFORM_SIZES):
        with (folder / f"{seed:02}.in").open("wb") as sink:
            flags = ["--uniform", f"--size={size}", f"--seed={seed}"]
            subprocess.run([HARDCASE, "gen", problem, *flags], stdout=sink, check=True)


def killed(audit: Any) -> set[str]:
    return {mutant["id"] for mutant in audit["mutants"] if mutant["killed"]}


def programs_killed(audit: Any) -> str:
    outcomes = [it["as_expected"] for it in audit["programs"] if it["role"] != "right"]
    return f"{sum(outcomes)}/{len(outcomes)}"


def strength(scratch: Path, names: list[str] | None = None) -> None:
    """`build` is given no mutants, so it has seen none of those that are counted."""
    heading("Problem", "Tests", "Build s", "Programs", "Uniform", "Mutants", "Uniform")
    totals = [0, 0, 0]
    for problem in names or problems():
        built, uniform = scratch / problem, scratch / f"{problem}-uniform"
        build = hardcase_json("build", problem, "--out", built, cwd=scratch)
        write_uniform(problem, uniform)
        ours = hardcase_json("audit", problem, built, *MUTANTS, cwd=scratch)
        theirs = hardcase_json("audit", problem, uniform, *MUTANTS, "--time=1ms", cwd=scratch)
        found = {mutant["id"] for mutant in ours["mutants"] if mutant["killer"] is not None}
        counts = [
            len(killed(ours)),
            len(killed(theirs)),
            len(killed(ours) | killed(theirs) | found),
        ]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        row(
            problem,
            str(len(build["tests"])),
            f"{build['seconds']:.0f}",
            programs_killed(ours),
            programs_killed(theirs),
            *(f"{count}/{counts[2]}" for count in counts[:2]),
        )
    row("All", "", "", "", "", *(f"{it}/{totals[2]}, {it / totals[2]:.1%}" for it in totals[:2]))


def costliest(scratch: Path) -> None:
    heading("Program", "Inputs", "Seconds", "Blocks", "Best uniform", "Ratio")
    runs: list[tuple[str | Path, Path]] = [
        ("domino", ROOT / "problems/data/domino/slow/first_free_cell.cpp"),
        ("checkers", ROOT / "problems/data/checkers/slow/backtracking.cpp"),
        (SEARCH / "array.spec", SEARCH / "quicksort.cpp"),
        (SEARCH / "array.spec", SEARCH / "hash_count.cpp"),
        (SEARCH / "short_array.spec", SEARCH / "median_of_three.cpp"),
    ]
    for problem, program in runs:
        # A run is cut off at its time limit, so a longer one shows more of the true cost.
        flags = ["--seed=1", "--time-limit=20s" if problem == "domino" else "--time-limit=2s"]
        ours = hardcase_json("slowest", problem, program, *flags, "--time=60s", cwd=scratch)
        flags += ["--uniform", f"--cases={ours['cases']}"]
        theirs = hardcase_json("slowest", problem, program, *flags, cwd=scratch)
        more = "+" if ours["cut_off"] else ""
        row(
            program.name,
            f"{ours['cases']:,}",
            f"{ours['seconds']:.0f}",
            f"{ours['cost']:,}{more}",
            f"{theirs['cost']:,}",
            f"{ours['cost'] / theirs['cost']:,.1f}{more}",
        )
