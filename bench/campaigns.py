"""Campaigns: how many inputs a second each cargo-fuzz target runs."""

import statistics
import subprocess
from pathlib import Path

from measure import ROOT, hardcase_json, heading, row


def rates(scratch: Path) -> None:
    """Each from an empty corpus, in a campaign of its own so that none takes another's turn."""
    listed = subprocess.check_output(["cargo", "fuzz", "list"], cwd=ROOT, text=True)
    flags = ["--time=1s", "--jobs=1", "--seed=1", f"--fuzz-dir={ROOT / 'fuzz'}"]
    heading("Target", "Inputs a second", "Edges", "Findings")
    speeds = []
    for name in listed.split():
        report = hardcase_json("fuzz", name, *flags, cwd=scratch)
        [target] = report["problems"]
        speeds.append(target["cases"] / target["seconds"])
        row(f"`{name}`", f"{speeds[-1]:,.0f}", f"{target['edges']:,}", str(len(report["findings"])))
    row("Median", f"{statistics.median(speeds):,.0f}", "", "")
