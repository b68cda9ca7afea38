"""Marking a class, beside compiling and running its programs with nothing else."""

import json
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import JOBS, SOURCES, Bench, Row, expect, no_slower, run

SUBMISSIONS = 300
TESTS = 20
FLAGS = ["-O2", "-std=gnu17", "-w", "-s", "-static", "-pipe", "-pthread"]


def rows(bench: Bench) -> Iterator[Row]:
    source = SOURCES / "programs/last_stone.c"
    reference, spawn_loop = map(bench.compiled, (source, SOURCES / "programs/spawn_loop.c"))
    tests, students, cache = (bench.scratch / name for name in ("tests", "class", "cache"))
    tests.mkdir()
    students.mkdir()
    inputs = [tests / f"{number}.in" for number in range(1, TESTS + 1)]
    for number, path in enumerate(inputs, 1):
        path.write_text(f"3\n{number} 2 {number * number}\n")
        run([reference], stdin=path, stdout=path.with_suffix(".ans"))
    # Equal texts would be compiled once.
    sources = [students / f"{number}.c" for number in range(SUBMISSIONS)]
    for number, path in enumerate(sources):
        path.write_text(f"{source.read_text()}int student = {number};\n")

    def graded() -> None:
        command = ["env", f"XDG_CACHE_HOME={cache}", str(bench.binaries / "cairn"), "-j", JOBS]
        command += ["grade", "class", "--tests", "tests", "--json"]
        marks = json.loads(run(command, cwd=bench.scratch))
        results = [test for row in marks["submissions"] for test in row["tests"]]
        expect(not any(test["cached"] for test in results), "a result came from the cache")
        verdicts = [row["verdict"] for row in marks["submissions"]]
        expect(verdicts == ["AC"] * SUBMISSIONS, "a right submission was not accepted")

    def compiled(path: Path) -> Path:
        program = bench.scratch / f"student-{path.stem}"
        run(["gcc", *FLAGS, "-o", program, path, "-lm"])
        return program

    def bare() -> None:
        with ThreadPoolExecutor(int(JOBS)) as pool:
            programs = list(pool.map(compiled, sources))
        run([spawn_loop, JOBS, "1", *programs, "--", *inputs])

    ours, floor = bench.in_turns(
        graded, bare, before=lambda: shutil.rmtree(cache, ignore_errors=True)
    )
    work = f"`grade` of {SUBMISSIONS} C submissions on {TESTS} tests"
    yield no_slower(work, ours, floor, "compiling and spawning them")
