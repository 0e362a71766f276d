"""The web table's answers, from `skirmish serve` over the loopback address."""

import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from bench.boards import Board
from bench.timing import duration

ROUNDS = 100

Question = dict[str, object]


def measurements() -> Iterator[tuple[str, str]]:
    if find_spec("uvicorn") is None:
        yield "the web table", "needs the extra [web]"
        return
    with serving() as link:
        connection = http.client.HTTPConnection(urlsplit(link).netloc)
        for table, board in boards().items():
            for sort, question in _sorts(connection, _text(board)).items():
                questions = [question(move) | {"dispute": dispute} for move, dispute in _moves(board)]
                yield f"the web table, 60 models, {table}: {sort}", _timed(connection, questions)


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


def _text(board: Board) -> str:
    with TemporaryDirectory() as folder:
        return board.save(Path(folder, "board.yaml")).read_text(encoding="utf-8")


def _sorts(connection: http.client.HTTPConnection, text: str) -> dict[str, Callable[[Question], Question]]:
    """A step of a drag is as the page asks it. It is sent the terrain once, and again only when that changes."""
    connection.request("POST", "/preview", json.dumps({"text": text}))
    shown = {"text": text, "terrain_stamp": json.load(connection.getresponse())["terrain_stamp"]}
    return {
        "a step of a drag": lambda move: {**shown, "change": move},
        "a text not seen before": lambda move: {"text": f"{text}# {move}\n"},
    }


def _moves(board: Board) -> Iterator[tuple[Question, Question]]:
    """Each is about another pair, whose target goes somewhere new."""
    rng = random.Random(1)
    for _ in range(ROUNDS):
        attacker, target = rng.sample(list(board.models), 2)
        move = {"do": "move", "id": target, "at": board.free_spot(board.models[target]), "snap": 0.3}
        yield move, {"attacker": attacker, "target": target}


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
