"""The sight kernel beside sampled rays, and on a table ten times the size."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import skirmish
from bench.boards import Board
from bench.sampling import Sampler
from bench.timing import best_of, duration, run_command, run_python
from skirmish.analysis.matrix import matrix
from skirmish.loading import load_scenario

CASES = 5000
RUNS = 9

LARGE = """
import time, skirmish
scenario = skirmish.load(sys.argv[1], sight_from=sys.argv[2])
start = time.perf_counter()
scenario.matrix()
print(time.perf_counter() - start)
"""


def measurements() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as name:
        folder, board = Path(name), Board(1)
        small, large = board.save(folder / "small.yaml"), Board(1, 600).save(folder / "large.yaml")
        for mode in ("eye", "base"):
            yield from _matrices(f"flat, from the {mode}", small, large, mode)
        cases = board.save(folder / "cases.yaml", cases=[*board.moves(CASES)])
        seconds = best_of(3, lambda _: run_command("check", cases))
        yield f"the command `check`, on {CASES:,} cases that each move two models", duration(seconds)


def _matrices(sort: str, small: Path, large: Path, mode: str) -> Iterator[tuple[str, str]]:
    def load() -> skirmish.Scenario:
        return skirmish.load(small, sight_from=mode)

    table = load_scenario(small, sight_from=mode).table
    sampler = Sampler(table)
    no_woods = replace(table, terrain={name: it for name, it in table.terrain.items() if it.sight != "obscures"})
    wrong = (matrix(no_woods).visible != sampler.who_sees_whom()).sum()
    yield f"{sort}: pairs that 32 rays get wrong, with the woods taken away", f"{wrong} of 3,540"

    # By turns, so that a busy machine slows both alike.
    turns = [
        (best_of(1, lambda scenario: scenario.matrix(), load), best_of(1, lambda _: sampler.who_sees_whom()))
        for _ in range(RUNS)
    ]
    exact, sampled = map(min, zip(*turns, strict=True))
    figure = f"{duration(exact)} against Embree's {duration(sampled)}: {sampled / exact:.2g} times its speed"
    yield f"{sort}: `matrix()`, 60 models", figure
    evidence = best_of(3, lambda found: found.measurements(), lambda: load().matrix())
    yield f"{sort}: every pair with its evidence", duration(evidence)

    printed, megabytes = run_python(LARGE, large, mode)
    a_pair = float(printed) / (600 * 599) / (exact / (60 * 59))
    figure = f"{duration(float(printed))} and {megabytes:.0f} MB: a pair takes {a_pair:.1f} times as long as at 60"
    yield f"{sort}: `matrix()`, 600 models", figure
