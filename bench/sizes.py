"""Each command at its usual size and at ten times that, to show that time and memory grow no faster than the job."""

import cmath
import json
import math
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.boards import Board
from bench.timing import duration, run_command

Job = Callable[[Path, int], list[object]]  # from a folder and a size to a command's arguments


def _saved(folder: Path, data: object, name: str = "job.json") -> Path:
    (folder / name).write_text(json.dumps(data), encoding="utf-8")
    return folder / name


def _sight_map(folder: Path, terrain: dict[str, object]) -> list[object]:
    table = {"board": {"width": 36, "depth": 24}, "terrain": terrain, "models": {"a": {"at": [2, 12]}}}
    return ["draw", _saved(folder, table), "--from", "a", "-o", folder / "map.svg"]


def _ragged_wood(folder: Path, corners: int) -> list[object]:
    turns = (math.tau * corner / corners for corner in range(corners))
    rim = (18 + 12j + cmath.rect(4 + 0.4 * math.sin(9 * turn), turn) for turn in turns)
    return _sight_map(folder, {"wood": {"kind": "woods", "polygon": [[it.real, it.imag] for it in rim]}})


def _trees(folder: Path, trees: int) -> list[object]:
    chance = random.Random(1)
    circles = ({"at": [chance.uniform(4, 32), chance.uniform(1, 23)], "diameter": 1} for _ in range(trees))
    return _sight_map(folder, {f"tree-{n}": {"kind": "woods", "circle": it} for n, it in enumerate(circles)})


def _on_a_board(command: str, *flags: str) -> Job:
    def job(folder: Path, models: int) -> list[object]:
        named = [folder / flag if flag.endswith(".svg") else flag for flag in flags]
        return [command, Board(1, models).save(folder / "job.yaml"), *named]

    return job


def _heap(folder: Path, models: int) -> list[object]:
    return ["validate", _saved(folder, {"models": {f"model-{n}": {"at": [5, 5]} for n in range(models)}})]


def _rows(folder: Path, pairs: int) -> list[object]:
    return _on_a_board("matrix", "--csv")(folder, math.ceil(math.sqrt(pairs)))


def _cases(folder: Path, cases: int) -> list[object]:
    board = Board(1)
    return ["check", board.save(folder / "job.yaml", cases=[*board.moves(cases)])]


def _game(folder: Path, activations: int) -> list[object]:
    board, chance = Board(1), random.Random(1)
    couples = (chance.sample(list(board.models), 2) for _ in range(activations))
    turns = [{"model": one, "actions": ["aim", {"attack": "rifle", "to": other}]} for one, other in couples]
    return ["play", board.save(folder / "job.yaml", activations=turns), "--no-roll"]


def _map(folder: Path, rooms: int) -> list[object]:
    across = math.ceil(math.sqrt(rooms))
    corners = [(1 + room % across * 6, 1 + room // across * 6) for room in range(rooms)]
    walls = [[(2, 0), (0, 0), (0, 4), (4, 4), (4, 0), (3, 0)], [(2, 0), (3, 0)]]
    lines, doors = ([[{"x": x + a, "y": y + b} for a, b in each] for x, y in corners] for each in walls)
    size = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 6 * across, "y": 6 * across}, "pixels_per_grid": 64}
    export = {"resolution": size, "line_of_sight": lines, "portals": [{"bounds": it, "closed": True} for it in doors]}
    return ["import", _saved(folder, export, "job.dd2vtt"), "-o", folder / "map.yaml", "--force"]


JOBS: dict[str, tuple[Job, int]] = {
    "`shot --svg`, {} models": (_on_a_board("shot", "model-0", "model-1", "--svg", "shot.svg"), 60),
    "`validate`, {} models": (_on_a_board("validate"), 60),
    "`validate`, {} models at one point": (_heap, 500),
    "`matrix --csv`, {} pairs": (_rows, 3600),
    "`check`, {} cases": (_cases, 500),
    "`play`, {} activations": (_game, 30),
    "`draw --heat`, {} models": (_on_a_board("draw", "--heat", "-o", "heat.svg"), 60),
    "`draw --from`, {} trees": (_trees, 50),
    "`draw --from`, a wood with {} corners": (_ragged_wood, 500),
    "`import`, {} rooms": (_map, 40),
}


def measurements() -> Iterator[tuple[str, str]]:
    for what, (job, usual) in JOBS.items():
        yield what.format(f"{usual:,} / {10 * usual:,}"), " / ".join(_once(job, size) for size in (usual, 10 * usual))


def _once(job: Job, size: int) -> str:
    with TemporaryDirectory() as folder:
        arguments, start = job(Path(folder), size), time.perf_counter()
        megabytes = run_command(*arguments, status=1 if job is _heap else 0)
        return f"{duration(time.perf_counter() - start)} and {megabytes:.0f} MB"
