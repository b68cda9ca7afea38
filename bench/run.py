#!/usr/bin/env python3
"""Runs Cairn and its peers in turns on the same work, and prints a table of ratios."""

import argparse
import sys
import tempfile
from pathlib import Path

import comparing
import generating
import grading
import judging
import searching
from measure import SOURCES, Bench, expect

GROUPS = {
    "judging": judging.rows,
    "grading": grading.rows,
    "stress": searching.stressing,
    "audit": searching.auditing,
    "interaction": searching.interacting,
    "generating": generating.rows,
    "comparing": comparing.rows,
    "growth": generating.growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peers",
        type=Path,
        default=Path(sys.prefix),
        help="a Python environment with bapctools, problemtools and p2d (default: this one)",
    )
    parser.add_argument(
        "--binaries",
        type=Path,
        default=SOURCES.parent / "target/release",
        help="the folder that holds cairn and checker",
    )
    parser.add_argument("--rounds", type=int, default=3, help="turns to take the median of")
    parser.add_argument("--only", action="append", choices=GROUPS, help="run just this group")
    options = parser.parse_args()
    expect((options.binaries / "checker").exists(), "run `cargo build --release` first")

    print("| Work | Measured |\n|---|---|")
    for group in options.only or GROUPS:
        with tempfile.TemporaryDirectory(prefix="cairn-bench-") as scratch:
            bench = Bench(
                options.binaries.resolve(), options.peers.resolve(), Path(scratch), options.rounds
            )
            for row in GROUPS[group](bench):
                print(f"| {row.work} | {row.result} |", flush=True)


if __name__ == "__main__":
    main()
