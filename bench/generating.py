"""Generating and validating large inputs, beside testlib; and how the time grows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import SOURCES, Bench, Row, faster, no_slower, run

REFERENCE = SOURCES / "programs/first_number.c"
TESTLIB = "testlib's generator and validator"


def rows(bench: Bench) -> Iterator[Row]:
    ours, peers = generate_and_validate(bench, "integers", 5_000_000)
    yield faster("`gen --check` of 5 million integers", ours, peers, TESTLIB)
    problem, text = bench.scratch / "problems/integers", bench.scratch / "integers.in"
    ours, peers = bench.in_turns(
        lambda: bench.cairn(problem, "validate", text), lambda: validate(bench, "integers", text)
    )
    yield faster("`validate` of that file", ours, peers, "testlib")
    for kind, what in (("tree", "A tree"), ("graph", "A graph"), ("queries", "A query list")):
        ours, peers = generate_and_validate(bench, kind, 1_000_000)
        yield faster(f"{what} of 10^6 lines: generate and validate", ours, peers, TESTLIB)


def validate(bench: Bench, kind: str, text: Path) -> None:
    validator = bench.compiled(SOURCES / "programs/testlib_validator.cpp")
    run([validator, kind], stdin=text)


def generate_and_validate(bench: Bench, kind: str, size: int) -> list[float]:
    generator = bench.compiled(SOURCES / "programs/testlib_generator.cpp")
    problem, text = bench.problem(kind, REFERENCE), bench.scratch / f"{kind}.in"

    def with_testlib() -> None:
        run([generator, kind, str(size)], stdout=text)
        validate(bench, kind, text)

    # Each side's input must pass the other's validator.
    bench.cairn(problem, "gen")
    validate(bench, kind, problem / "data/secret/large-01.in")
    times = bench.in_turns(lambda: bench.cairn(problem, "gen", "--check"), with_testlib)
    bench.cairn(problem, "validate", text)
    return times


def growth(bench: Bench) -> Iterator[Row]:
    suite = 'where = ["n = 5_000_000"]'
    cases = {
        "10,000 tests": [f'where = ["n = 100"]\ncount = {count}' for count in (1_000, 10_000)],
        "one test of 500 MB": [suite, 'where = ["n = 50_000_000"]'],
        "ten tests of 49 MB": [suite, suite + "\ncount = 10"],
    }
    peak = bench.compiled(SOURCES / "programs/peak.c")
    for place, (work, suites) in enumerate(cases.items()):
        problems = [
            bench.problem("integers", REFERENCE, f"growth-{place}-{size}") for size in range(2)
        ]
        for problem, replacement in zip(problems, suites, strict=True):
            manifest = problem / "problem.toml"
            manifest.write_text(manifest.read_text().replace(suite, replacement))
            bench.cairn(problem, "gen")
        tenth, whole = bench.in_turns(
            *(partial(bench.cairn, each, "gen", "--check") for each in problems)
        )
        yield no_slower(f"`gen --check` of {work}", whole, tenth, "a tenth of that")
    one, ten = (
        int(run([peak, bench.binaries / "cairn", "-j1", "gen", "--check"], cwd=each).split()[-1])
        for each in problems
    )
    sizes = f"{ten // 1024} MiB against {one // 1024} MiB"
    yield Row("Memory for those ten, with `-j 1`", f"{ten / one:.2f} × one test's ({sizes})")
