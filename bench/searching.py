"""Searching and interaction, beside a bare spawn loop and a direct pipe."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import JOBS, SOURCES, Bench, Row, expect, no_slower, run

PROGRAMS = SOURCES / "programs"
STRESS_SECONDS = 8


def stressing(bench: Bench) -> Iterator[Row]:
    source = PROGRAMS / "last_stone.c"
    yield stress(bench, "static C", source, bench.compiled(source), repeats=100)
    for name, tool in (("CPython", "python3"), ("PyPy", "pypy3")):
        # The interpreter itself, and no script that stands for it.
        interpreter = run([tool, "-c", "import sys; print(sys.executable)"]).strip()
        script = bench.scratch / f"{tool}.py"
        script.write_text(f"#!{interpreter}\n{(PROGRAMS / 'last_stone.py').read_text()}")
        script.chmod(0o755)
        yield stress(bench, name, script, script, repeats=2)


def stress(bench: Bench, name: str, source: Path, program: Path, repeats: int) -> Row:
    """The bare loop runs the suite of tiny inputs, so `stress` is held to that size."""
    problem = bench.problem("last-stone", source, name)
    manifest = problem / "problem.toml"
    manifest.write_text(manifest.read_text().replace("ref.cpp", source.name))
    # With the very same text, Cairn would know it for the reference.
    solution = problem / f"other{source.suffix}"
    solution.write_text(source.read_text() + "\n")
    bench.cairn(problem, "gen")
    inputs = sorted(problem.glob("data/secret/tiny-*.in"))
    spawn_loop = bench.compiled(PROGRAMS / "spawn_loop.c")
    rates: list[float] = []

    def search() -> None:
        start = time.perf_counter()
        flags = ["--time", str(STRESS_SECONDS), "--where", "p <= 12", "--json"]
        result = json.loads(bench.cairn(problem, "stress", solution, *flags))
        expect(not result["found"], "stress faulted a right solution")
        rates.append(result["tried"] / (time.perf_counter() - start))

    search()  # This one also compiles.
    bare, _ = bench.in_turns(
        lambda: run([spawn_loop, JOBS, str(repeats), program, program, "--", *inputs]), search
    )
    floor, rate = repeats * len(inputs) / bare, median(rates[1:])
    return Row(
        f"`stress` with two {name} solutions",
        f"{rate / floor:.1f} × a bare spawn loop ({rate:,.0f} against {floor:,.0f} inputs a second)",
    )


def auditing(bench: Bench) -> Iterator[Row]:
    """Each problem of this repository's contest, once, with its tests made and nothing else."""
    checkout, times = SOURCES.parent, {}
    for folder in (checkout, *sorted(checkout.glob("problems/*"))):
        copy = bench.scratch / ("last-stone" if folder == checkout else folder.name)
        if folder == checkout:
            tracked = run(["git", "ls-files", "problem.*", "submissions", "cases"], cwd=checkout)
            copy.mkdir()
            run(["cp", "--parents", *tracked.splitlines(), copy], cwd=checkout)
        else:
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(".cairn", "data"))
        bench.cairn(copy, "gen")
        start = time.perf_counter()
        done = subprocess.run(
            [bench.binaries / "cairn", "-j", JOBS, "audit"],
            cwd=copy,
            capture_output=True,
            check=False,
        )
        times[copy.name] = time.perf_counter() - start
        expect(done.returncode in (0, 1), done.stderr.decode())
    slowest = max(times, key=times.__getitem__)
    yield Row(
        f"The slowest `audit` of the {len(times)} shipped problems, compiling included",
        f"{times[slowest]:.1f} s ({slowest}; the median is {median(times.values()):.1f} s)",
    )


def interacting(bench: Bench) -> Iterator[Row]:
    problem = bench.problem("echo", PROGRAMS / "echo.c")
    shutil.copy(PROGRAMS / "asker.c", problem)
    asker, echo = (bench.compiled(PROGRAMS / name) for name in ("asker.c", "echo.c"))

    def judged() -> None:
        result = json.loads(bench.cairn(problem, "judge", "echo.c", "--no-cache", "--json"))
        expect(len(result["submissions"][0]["tests"]) == 1, "there should be one test")

    def piped() -> None:
        with subprocess.Popen([echo], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as solution:
            subprocess.run([asker], stdin=solution.stdout, stdout=solution.stdin, check=True)

    judged()
    ours, floor = bench.in_turns(judged, piped)
    yield no_slower("100,000 rounds of interaction", ours, floor, "a direct pipe")
