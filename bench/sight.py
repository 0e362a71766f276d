"""The sight kernel beside sampled rays, and on a table ten times the size."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import skirmish
from bench.boards import Board
from bench.sampling import Sampler
from bench.timing import best_of, duration, run_command, run_python
from skirmish.analysis.matrix import compute_matrix
from skirmish.loading.read import load_scenario
from skirmish.tabletop.line_of_sight import Lineup
from skirmish.tabletop.position import Table, Target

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
        for sort, boards in (
            ("flat", (board, Board(1, 600))),
            ("heights", (Board(1).raised(), Board(1, 600).raised())),
        ):
            small, large = (it.save(folder / f"{len(it.models)}.yaml") for it in boards)
            for mode in ("eye", "base"):
                yield from _matrices(f"{sort}, from the {mode}", small, large, mode)
        cases = board.save(folder / "cases.yaml", cases=[*board.moves(CASES)])
        seconds = best_of(3, lambda _: run_command("check", cases))
        yield f"the command `check`, on {CASES:,} cases that each move two models", duration(seconds)


def _matrices(sort: str, small: Path, large: Path, mode: str) -> Iterator[tuple[str, str]]:
    def load() -> skirmish.Scenario:
        return skirmish.load(small, sight_from=mode)

    table = load_scenario(small, sight_from=mode).table
    sampler = Sampler(table)
    no_woods = replace(table, terrain={name: it for name, it in table.terrain.items() if it.sight != "obscures"})
    # Only misses count: with heights, rays also pass over screens that the rules give no top.
    missed = ((visible := compute_matrix(no_woods).visible) & ~sampler.who_sees_whom()).sum()
    yield f"{sort}: visible pairs that 32 rays miss, with no woods", f"{missed} of {visible.sum():,}"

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

    yield f"{sort}: the slowest pair, asked by itself", duration(_slowest_pair(table))

    printed, megabytes = run_python(LARGE, large, mode)
    a_pair = float(printed) / (600 * 599) / (exact / (60 * 59))
    figure = f"{duration(float(printed))} and {megabytes:.0f} MB: a pair takes {a_pair:.1f} times as long as at 60"
    yield f"{sort}: `matrix()`, 600 models", figure


def _slowest_pair(table: Table) -> float:
    """Each is timed once, and the slowest few again, since a busy machine can stall any of them."""
    lineup, rows = Lineup(table, table.in_play, list(map(Target.of, table.in_play))), np.arange(len(table.in_play))

    def seconds(pair: tuple[np.ndarray, np.ndarray], runs: int = 1) -> float:
        return best_of(runs, lambda _: lineup.is_visible(*pair))

    return max(seconds(pair, 3) for pair in sorted(permutations(rows[:, None], 2), key=seconds)[-20:])
