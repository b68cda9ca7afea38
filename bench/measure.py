"""Times commands in turns, and refuses to time one that gave the wrong result."""

import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SOURCES = Path(__file__).resolve().parent
JOBS = "2"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    work: str
    result: str


def run(
    command: Command,
    *,
    status: int = 0,
    cwd: Path | None = None,
    stdin: Path | None = None,
    stdout: Path | None = None,
) -> str:
    """Runs a command that must exit with `status`, and returns what it printed."""
    with open(stdin or "/dev/null", "rb") as source, open(stdout or "/dev/null", "wb") as sink:
        target = sink if stdout else subprocess.PIPE
        done = subprocess.run(
            command, cwd=cwd, stdin=source, stdout=target, stderr=subprocess.PIPE, check=False
        )
    printed = (done.stdout or b"").decode(errors="replace")
    complaint = done.stderr.decode(errors="replace")
    expect(done.returncode == status, f"{command} exited {done.returncode}:\n{printed}{complaint}")
    return printed or complaint


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(f"error: {otherwise}")


def faster(work: str, ours: float, peers: float, peer: str) -> Row:
    return Row(work, f"{peers / ours:.1f} × as fast as {peer} ({ours:.3f} s against {peers:.3f} s)")


def no_slower(work: str, ours: float, floor: float, peer: str) -> Row:
    times = f"{ours:.3f} s against {floor:.3f} s"
    return Row(work, f"{ours / floor:.2f} × the time of {peer} ({times})")


@dataclass(frozen=True)
class Bench:
    binaries: Path
    peers: Path
    scratch: Path
    rounds: int

    def in_turns(
        self, *works: Callable[[], object], before: Callable[[], object] = list
    ) -> list[float]:
        """The median wall time of each piece of work. `before` runs untimed ahead of each round."""
        times: list[list[float]] = [[] for _ in works]
        for _ in range(self.rounds):
            before()
            for work, taken in zip(works, times, strict=True):
                start = time.perf_counter()
                work()
                taken.append(time.perf_counter() - start)
        return [median(taken) for taken in times]

    def cairn(self, folder: Path, *arguments: str | Path, status: int = 0) -> str:
        return run([self.binaries / "cairn", "-j", JOBS, *arguments], cwd=folder, status=status)

    def peer_file(self, pattern: str) -> Path:
        found = sorted(self.peers.glob(f"lib/python3*/site-packages/{pattern}"))
        expect(bool(found), f"{pattern} is not installed under {self.peers}")
        return found[0]

    def compiled(self, source: Path) -> Path:
        program = self.scratch / source.stem
        if not program.exists():
            compiler = ["gcc"]
            if source.suffix != ".c":
                compiler = ["g++", "-std=gnu++20", f"-I{self.peer_file('p2d/testlib')}"]
            # Static, as both judges link solutions: such a program starts sooner.
            run([*compiler, "-O2", "-static", "-o", program, source])
        return program

    def problem(self, name: str, reference: Path, folder_name: str = "") -> Path:
        folder = self.scratch / "problems" / (folder_name or name)
        folder.mkdir(parents=True)
        shutil.copy(SOURCES / "problems" / f"{name}.toml", folder / "problem.toml")
        shutil.copy(reference, folder)
        return folder
