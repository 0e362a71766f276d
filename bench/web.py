"""The web table's answers, from `skirmish serve` over the loopback address."""

import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import skirmish
from bench.boards import Board
from bench.timing import duration
from skirmish.web.editing import apply_change
from skirmish.web.editing.values import SetValues

ROUNDS = 100

Question = dict[str, object]


def measurements() -> Iterator[tuple[str, str]]:
    if find_spec("uvicorn") is None:
        yield "the web table", "needs the extra [web]"
        return
    for table, board in boards().items():
        with TemporaryDirectory() as folder, serving(board.save(Path(folder, "board.yaml"))) as link:
            for thing, drags in (("a model", _moves(board)), ("a piece", _shifts(board))):
                questions = [{"revision": 0, "change": change, "dispute": dispute} for change, dispute in drags]
                connection = http.client.HTTPConnection(urlsplit(link).netloc)  # an idle one would have been closed
                yield f"the web table, 60 models, {table}: a step in dragging {thing}", _timed(connection, questions)


def boards() -> dict[str, Board]:
    return {"flat": Board(1), "with heights": Board(1).raised()}


@contextmanager
def serving(*file: Path) -> Iterator[str]:
    """Gives the link. Its unsaved work is kept apart from the user's own."""
    command = [sys.executable, "-m", "skirmish", "serve", *file, "--port", "0", "--no-browser"]
    with TemporaryDirectory() as work:
        environment = os.environ | {"SKIRMISH_WORK": work}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


def _moves(board: Board) -> Iterator[tuple[Question, Question]]:
    """Each is about another pair, whose target goes somewhere new."""
    rng = random.Random(1)
    for _ in range(ROUNDS):
        attacker, target = rng.sample(list(board.models), 2)
        move = {"do": "move", "id": target, "at": board.free_spot(board.models[target]), "snap": 0.3}
        yield move, {"attacker": attacker, "target": target}


def _shifts(board: Board) -> Iterator[tuple[Question, Question]]:
    """Each moves a rectangular or round piece by up to 1", wherever that leaves the models still legal."""
    rng, found = random.Random(1), 0
    with TemporaryDirectory() as folder:
        scenario = skirmish.load(board.save(Path(folder, "board.yaml")))
    shapes = [
        (name, key, it[key]) for name, it in scenario.get_entries("terrain").items() for key in ("rect", "circle")
    ]
    while found < ROUNDS:
        name, key, shape = rng.choice([it for it in shapes if it[2] and it[2].at])
        at = [round(part + rng.uniform(-1, 1), 2) for part in shape.at]
        change = {"do": "set", "path": ["terrain", name], "values": [[[key, "at"], at]]}
        with suppress(skirmish.SkirmishError):
            if not apply_change(scenario, SetValues.model_validate(change)).scenario.table_errors:
                found += 1
                yield change, dict(zip(("attacker", "target"), rng.sample(list(board.models), 2), strict=True))


def _timed(connection: http.client.HTTPConnection, questions: list[Question]) -> str:
    """One pass, as a player meets each question once."""
    return spread([_seconds(connection, json.dumps(question).encode()) for question in questions])


def _seconds(connection: http.client.HTTPConnection, body: bytes) -> float:
    start = time.perf_counter()
    connection.request("POST", "/preview", body)
    answer = connection.getresponse().read()
    seconds = time.perf_counter() - start
    assert json.loads(answer)["ruling"]["overlay"], "every position is legal, so each answer holds a ruling"
    return seconds


def spread(times: list[float]) -> str:
    return f"{duration(statistics.median(times))} / {duration(statistics.quantiles(times, n=20)[-1])}"
