"""Where a model can get its shot, and who can hit it."""

import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.boards import Board
from bench.timing import best_of, duration
from skirmish.analysis.position_search import ThreatSearch, VantageSearch
from skirmish.geometry.shapes import gap
from skirmish.loading.read import load_scenario
from skirmish.tabletop.position import Table

QUESTIONS = 15
TARGETS = 7
WORTH_ASKING = 30  # inches: a rifle's range and a move


def measurements() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as name:
        for sort, board in (("flat", Board(1)), ("heights", Board(1).raised())):
            path, rng = board.save(Path(name) / f"{sort}.yaml"), random.Random(1)
            models = load_scenario(path).table.in_play
            pairs = [
                (a, b) for a in models for b in models if a.side != b.side and gap(a.shape, b.shape) < WORTH_ASKING
            ]
            shots = [partial(_vantage, a.id, b.id) for a, b in rng.sample(pairs, QUESTIONS)]
            yield f"{sort}: `vantage`, within one move", _timed(path, shots)
            dangers = [partial(_threats, model.id) for model in rng.sample(models, TARGETS)]
            yield f"{sort}: `threats`, from 30 models after one move", _timed(path, dangers)


def _vantage(mover: str, target: str, table: Table) -> object:
    return VantageSearch(table, table.models[mover], target)


def _threats(target: str, table: Table) -> object:
    return ThreatSearch(table, table.models[target], 1)


def _timed(path: Path, questions: Sequence[Callable[[Table], object]]) -> str:
    times = [best_of(1, question, lambda: load_scenario(path).table) for question in questions]
    return f"{duration(statistics.median(times))}, and at worst {duration(max(times))}"
