"""Large inputs: what a million values cost, and how cost grows with size."""

from pathlib import Path

from measure import HARDCASE, ROOT, Command, Cost, best_cost, heading, row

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


USUAL_SIZE = 200_000
GROWTH = ROOT / "bench" / "growth"


def costs_at(size: int, scratch: Path) -> dict[str, Cost]:
    """For an array, a tree and queries, `size` of each."""
    spec, tests, out = scratch / "input.spec", scratch / str(size), scratch / "out"
    spec.write_text(
        f"n: 2..{size}\na[n]: 1..1e9\ntree(n) {{ u, v }}\nrepeat n {{ l: 1..n, r: l..n }}\n"
    )
    tests.mkdir()
    generate: Command = [HARDCASE, "gen", spec, "--size=max", "--uniform"]
    made = [best_cost([*generate, f"--seed={it}"], spec, tests / f"{it}.in") for it in range(5)]
    given, wrong = tests / "0.in", GROWTH / "overflows.cpp"
    flags: Command = ["--solution", GROWTH / "sum.cpp", "--state", scratch / "state"]
    shrink: Command = [HARDCASE, "shrink", spec, wrong, *flags]
    audit: Command = [HARDCASE, "audit", spec, tests, "--against", wrong, "--no-mutants", *flags]
    # The first run compiles.
    best_cost(audit, spec, out)
    return {
        "Reading": best_cost([HARDCASE, "validate", spec, "--strict"], given, out),
        "Generating": min(made),
        "Shrinking": best_cost(shrink, given, out, status=1),
        "Auditing five tests": best_cost(audit, spec, out),
    }


def growth(scratch: Path) -> None:
    usual, tenfold = costs_at(USUAL_SIZE, scratch), costs_at(10 * USUAL_SIZE, scratch)
    heading("Work", "Seconds", "At ten times", "Ratio", "MiB", "At ten times", "Ratio")
    for title, one in usual.items():
        ten = tenfold[title]
        times = [f"{one.seconds:.2f}", f"{ten.seconds:.2f}", f"{ten.seconds / one.seconds:.1f}"]
        peaks = [f"{one.mebibytes:.0f}", f"{ten.mebibytes:.0f}"]
        row(title, *times, *peaks, f"{ten.mebibytes / one.mebibytes:.1f}")
