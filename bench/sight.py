"""The sight kernel beside sampled rays, and on a table ten times the size."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import skirmish
from bench.boards import Board
from bench.sampling import who_sees_whom
from bench.timing import best_of, duration

CASES = 5000

# In a process of its own, so that its peak memory is its own.
LARGE = """
import sys, time, skirmish
scenario = skirmish.load(sys.argv[1], sight_from=sys.argv[2])
start = time.perf_counter()
scenario.matrix()
seconds = time.perf_counter() - start
try:
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
except OSError:
    peak = "nan"
print(seconds, peak)
"""


def measurements() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as name:
        folder, board = Path(name), Board(1)
        small, large = board.save(folder / "small.yaml"), Board(1, 600).save(folder / "large.yaml")
        for mode in ("eye", "base"):
            yield from _matrices(board, small, large, mode)
        yield _cases(board, folder)


def _sampled(board: Board, mode: str) -> float:
    return best_of(3, lambda _: who_sees_whom(board.terrain, board.models, mode == "base"))


def _matrices(board: Board, small: Path, large: Path, mode: str) -> Iterator[tuple[str, str]]:
    def load() -> skirmish.Scenario:
        return skirmish.load(small, sight_from=mode)

    exact, sampled = best_of(9, lambda scenario: scenario.matrix(), load), _sampled(board, mode)
    differ = (load().matrix().visible != who_sees_whom(board.terrain, board.models, mode == "base")).sum()
    yield (
        f"sampled rays from the {mode}, 60 models",
        f"{duration(sampled)}, and differs from exact sight on {differ} of 3,540 pairs",
    )
    yield f"`matrix()` from the {mode}", f"{duration(exact)}: {sampled / exact:.0f} times as fast"
    evidence = best_of(3, lambda matrix: matrix.measurements(), lambda: load().matrix())
    yield (
        f"every pair with its evidence, from the {mode}",
        f"{duration(evidence)}: {sampled / evidence:.0f} times as fast",
    )

    run = subprocess.run([sys.executable, "-c", LARGE, large, mode], capture_output=True, check=True)
    seconds, kilobytes = map(float, run.stdout.split())
    a_pair = seconds / (600 * 599) / (exact / (60 * 59))
    figure = f"{duration(seconds)} and {kilobytes / 1024:.0f} MB: a pair takes {a_pair:.1f} times as long as at 60"
    yield f"`matrix()` from the {mode}, 600 models", figure


def _cases(board: Board, folder: Path) -> tuple[str, str]:
    command = [
        sys.executable,
        "-m",
        "skirmish",
        "check",
        board.save(folder / "cases.yaml", cases=[*board.moves(CASES)]),
    ]
    seconds = best_of(3, lambda _: subprocess.run(command, capture_output=True, check=True))
    ratio = _sampled(board, "eye") / (60 * 59) / (seconds / CASES)
    what = f"the command `check`, on {CASES:,} cases that each move two models"
    return what, f"{duration(seconds)}: a case is {ratio:.1f} times as fast as a sampled pair"
