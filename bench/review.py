"""Reviewing a tournament table: 60" x 44", with 45 pieces."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from bench.boards import HEIGHTS, Entry, piece_of
from bench.timing import best_of, duration, run_python
from skirmish.analysis.fairness import Reviewing
from skirmish.loading.read import load_scenario

WIDTH, DEPTH, COLUMNS, ROWS = 60, 44, 9, 5
# Crowded, as the spots that nobody sees are the dear ones.
SORTS = ["ruined house"] * 4 + ["building", "building", "copse", "hedge", "barricade"]
OBJECTIVES = [(30, 22), (10, 17.6), (50, 26.4), (20, 35.2), (40, 8.8)]

_COUNT_SPOTS = """
from skirmish.analysis.fairness import Reviewing
from skirmish.loading.read import load_scenario
import time
table, start = load_scenario(pathlib.Path(sys.argv[1])).table, time.perf_counter()
print(sum(map(len, Reviewing(table, float(sys.argv[2])).spots.values())), time.perf_counter() - start)
"""


def measurements() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as name:
        path = Path(name) / "table.yaml"
        for sort in ("flat", "heights"):
            for sight_from in ("eye", "base"):
                _save(path, sight_from, has_heights=sort == "heights")
                seconds = best_of(1, Reviewing, lambda: load_scenario(path).table)
                yield f'{sort}: `review`, 45 pieces at a step of 1", from the {sight_from}', duration(seconds)
            _save(path, "eye", has_heights=sort == "heights", is_divided=True)
            seconds = best_of(1, Reviewing, lambda: load_scenario(path).table)
            yield f"{sort}: that `review`, with two walls across the table, so that nothing is seen", duration(seconds)
        _save(path, "eye", has_heights=False)
        for step in (1, 0.5):
            printed, megabytes = run_python(_COUNT_SPOTS, path, step)
            spots, seconds = map(float, printed.split())
            yield f"`review`, {spots:,.0f} spots", f"{duration(seconds)} and {megabytes:.0f} MB"


def _save(path: Path, sight_from: str, *, has_heights: bool, is_divided: bool = False) -> None:
    rng, terrain = random.Random(1), dict[str, Entry]()
    for number in range(COLUMNS * ROWS):
        row, column = divmod(number, COLUMNS)
        centre = complex(4 + column * (WIDTH - 8) / (COLUMNS - 1), (row + 0.5) * DEPTH / ROWS)
        entry = piece_of(rng, rng.choice(SORTS), centre)
        height = round(rng.uniform(*HEIGHTS[entry["kind"]]), 2)
        terrain[f"piece-{number}"] = {**entry, "height": height} if has_heights else entry
    for name, line in (
        {"west": [[0, 17.5], [36, 17.5]], "east": [[24, 26.5], [WIDTH, 26.5]]}.items() if is_divided else ()
    ):
        terrain[name] = {"kind": "wall", "line": [*line, [36, 24]] if name == "west" else [[24, 20], *line]}
    scenario = {
        "board": {"width": WIDTH, "depth": DEPTH},
        "conventions": {"sight_from": sight_from},
        "terrain": terrain,
        "zones": {edge: {"side": edge, "edge": edge, "depth": 12} for edge in ("south", "north")},
        "objectives": {f"objective-{number}": {"at": list(at)} for number, at in enumerate(OBJECTIVES)},
    }
    path.write_text(yaml.safe_dump(scenario), encoding="utf-8")
