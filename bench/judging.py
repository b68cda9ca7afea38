"""Generating and judging many small tests, beside BAPCtools and a bare spawn loop."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import JOBS, SOURCES, Bench, Row, expect, faster, no_slower, run

TESTS = 200


def rows(bench: Bench) -> Iterator[Row]:
    package = Path(shutil.copytree(SOURCES / "bapctools-package", bench.scratch / "laststone"))
    problem = bench.problem("last-stone", package / "submissions/accepted/ref.cpp")
    yield from generating(bench, package, problem)
    yield from judging(bench, package)


def bapctools(bench: Bench, package: Path, *arguments: str, status: int = 0) -> str:
    """Its cache and settings, with every uuid that it has seen, go to the scratch folder."""
    folders = [f"{name}={bench.scratch}" for name in ("TMPDIR", "XDG_CONFIG_HOME")]
    command = ["env", *folders, str(bench.peers / "bin/bt"), *arguments]
    return run(command, cwd=package, status=status)


def generating(bench: Bench, package: Path, problem: Path) -> Iterator[Row]:
    def forget_everything() -> None:
        bapctools(bench, package, "tmp", "--clean")
        for folder in (package / "data", problem / "data", problem / ".cairn"):
            shutil.rmtree(folder, ignore_errors=True)

    def with_bapctools() -> None:
        # It warns that there is no answer validator, and exits 1 after any warning.
        said = bapctools(bench, package, "generate", "-B", "-j", JOBS, status=1)
        expect(f"{TESTS} cases generated" in said and "ERROR" not in said, said)

    works = (lambda: bench.cairn(problem, "gen"), with_bapctools)
    ours, peers = bench.in_turns(*works, before=forget_everything)
    for folder in (package, problem):
        expect(len(list(folder.glob("data/*/*.ans"))) == TESTS, f"{folder} lacks answers")
    yield faster("Cold `gen` of 200 tests, C++ reference", ours, peers, "BAPCtools")
    ours, peers = bench.in_turns(*works)
    yield faster("`gen` with nothing changed", ours, peers, "BAPCtools")


def judging(bench: Bench, package: Path) -> Iterator[Row]:
    solutions = sorted(package.glob("submissions/*/*.cpp"))
    programs = [bench.compiled(solution) for solution in solutions]
    spawn_loop = bench.compiled(SOURCES / "programs/spawn_loop.c")
    inputs = sorted(package.glob("data/*/*.in"))
    flags = ["--tests", "data", "--no-cache", "--keep-going", "--json"]
    works = (
        lambda: bench.cairn(package, "judge", *flags, *solutions, status=1),
        lambda: run([spawn_loop, JOBS, "1", *programs, "--", *inputs]),
        # It exits 0 only if every solution gets the verdict of its folder.
        lambda: bapctools(bench, package, "run", "-B", "-G", "-aa", "-j", JOBS),
    )
    # These first runs also compile, which is not what is measured.
    works[2]()
    for judged in json.loads(works[0]())["submissions"]:
        verdict = "AC" if "accepted" in judged["path"] else "WA"
        expect(judged["verdict"] == verdict and len(judged["tests"]) == TESTS, judged["path"])
    ours, floor, peers = bench.in_turns(*works)
    work = "Judging 1,200 short runs, sandbox on, result cache off"
    yield no_slower(work, ours, floor, "a bare spawn loop")
    yield faster(work, ours, peers, "BAPCtools")
