"""The catalogue's solvers beside their C++ twins, and the speed of `verify`."""

import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import HARDCASE, ROOT, Cost, best_cost, compile_cpp, hardcase_json, heading, row

# Below this, starting a process is much of the time, and the target is only to match it.
SHORT_SECONDS = 0.02


@dataclass(frozen=True)
class Race:
    family: str
    twin: Cost
    solver: Cost

    @property
    def ratio(self) -> float:
        return self.twin.seconds / self.solver.seconds


def problems() -> list[str]:
    return [problem["name"] for problem in hardcase_json("list")["problems"]]


def race(problem: str, family: str, twin: Path, scratch: Path) -> Race:
    given, ours, theirs = scratch / "in", scratch / "ours", scratch / "theirs"
    with given.open("wb") as sink:
        subprocess.run([HARDCASE, "gen", problem, "--family", family], stdout=sink, check=True)
    solver = best_cost([HARDCASE, "solve", problem], given, ours)
    result = Race(family, best_cost([twin], given, theirs), solver)
    hardcase_json("check", problem, given, theirs, "--answer", ours)
    return result


def against_twins(scratch: Path) -> None:
    heading("Problem", "Family", "C++ ms", "Solver ms", "Ratio", "Lowest ratio", "Peak MiB")
    ratios, long_ratios = [], []
    for problem in problems():
        twin = compile_cpp(ROOT / "problems/data" / problem / "right/editorial.cpp", scratch)
        families = [family["name"] for family in hardcase_json("show", problem)["families"]]
        races = [race(problem, family, twin, scratch) for family in families]
        hardest = max(races, key=lambda it: it.twin.seconds)
        closest = min(races, key=lambda it: it.ratio)
        row(
            problem,
            hardest.family,
            f"{hardest.twin.seconds * 1000:.1f}",
            f"{hardest.solver.seconds * 1000:.1f}",
            f"{hardest.ratio:.1f}",
            f"{closest.ratio:.1f} ({closest.family}, {closest.solver.seconds * 1000:.1f} ms)",
            f"{max(it.solver.mebibytes for it in races):.0f}",
        )
        ratios.append(hardest.ratio)
        if hardest.twin.seconds >= SHORT_SECONDS:
            long_ratios.append(hardest.ratio)
    print(
        f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f} over all, and"
        f" {statistics.geometric_mean(long_ratios):.1f} where the C++ takes 20 ms or more."
    )


def verify_rates(_: Path) -> None:
    heading("Problem", "Small files a second")
    rates = []
    for problem in problems():
        flags = ["--size", "small", "--jobs", "1", "--time", "1s", "--seed", "1"]
        rates.append(hardcase_json("verify", problem, *flags)["problems"][0]["cases_per_second"])
        row(problem, f"{rates[-1]:,.0f}")
    row("Median", f"{statistics.median(rates):,.0f}")
