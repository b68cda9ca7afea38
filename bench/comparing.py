"""Comparing large outputs, beside Kattis's default validator and cmp."""

import random
from collections.abc import Iterator
from pathlib import Path

from measure import SOURCES, Bench, Row, faster, no_slower, run

ACCEPTED = 42
KATTIS = "Kattis's validator"


def rows(bench: Bench) -> Iterator[Row]:
    draw = random.Random(1)
    checker = bench.binaries / "checker"
    validator = bench.peer_file("problemtools/support/default_validator")

    def saved(name: str, text: str) -> Path:
        (bench.scratch / name).write_text(text + "\n")
        return bench.scratch / name

    def with_kattis(output: Path, answer: Path, *flags: str) -> None:
        arguments = ["/dev/null", answer, f"{bench.scratch}/", "case_sensitive", *flags]
        run([validator, *map(str, arguments)], stdin=output, status=ACCEPTED)

    integers = [str(draw.randrange(10**9)) for _ in range(5_000_000)]
    answer, copy = (saved(name, " ".join(integers)) for name in ("answer", "copy"))
    respaced = saved("respaced", " \n".join(integers))
    ours, peers = bench.in_turns(
        lambda: run([checker, respaced, answer]), lambda: with_kattis(respaced, answer)
    )
    yield faster("`checker`, 5 million tokens, other spacing", ours, peers, KATTIS)
    ours, peers = bench.in_turns(
        lambda: run([checker, copy, answer]), lambda: run(["cmp", copy, answer])
    )
    yield no_slower("`checker`, identical files", ours, peers, "`cmp`")

    reals = [draw.uniform(-1000, 1000) for _ in range(3_000_000)]
    exact, rough = (
        saved(f"reals-{places}", "\n".join(f"{real:.{places}f}" for real in reals))
        for places in (9, 7)
    )
    ours, peers = bench.in_turns(
        lambda: run([checker, "--tolerance", "1e-6", rough, exact]),
        lambda: with_kattis(rough, exact, "float_tolerance", "1e-6"),
    )
    yield faster("`checker`, 3 million reals with a tolerance", ours, peers, KATTIS)

    huge = [bench.scratch / name for name in ("huge-output", "huge-answer")]
    for source, target in zip((respaced, answer), huge, strict=True):
        run(["cat", *[source] * 21], stdout=target)
    kib = int(run([bench.compiled(SOURCES / "programs/peak.c"), checker, *huge]).split()[-1])
    yield Row("`checker` on 1 GB of output", f"{kib / 1024:.1f} MiB of memory")
    for path in huge:
        path.unlink()
