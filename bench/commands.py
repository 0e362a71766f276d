"""Whole commands, from start to exit."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import best_of, duration, run_command, run_python

SCENARIOS = Path(__file__).parents[1] / "scenarios"


def measurements() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as name:
        crowd, picture = Path(name, "crowd.yaml"), Path(name, "picture.svg")
        lines = [f"  model-{number}: {{at: [{number % 100 * 1.5}, {number // 100 * 1.5}]}}" for number in range(5000)]
        crowd.write_text("\n".join(["models:", *lines]), encoding="utf-8")
        duel = [SCENARIOS / "rulebook.yaml", "gunman", "minion-b"]
        yield "the command `measure`, on a small file", _timed("measure", *duel)
        yield "that, as a multiple of importing its libraries", _compare_with_imports("measure", *duel)
        yield "the command `shot`, with its picture", _timed("shot", *duel, "--svg", picture)
        yield "the command `validate`, on 5,000 models", _timed("validate", crowd)
        yield (
            "the command `draw --heat`, on the full game",
            _timed("draw", SCENARIOS / "full-game.yaml", "--heat", "-o", picture),
        )


def _timed(*arguments: object) -> str:
    return duration(best_of(5, lambda _: run_command(*arguments)))


def _compare_with_imports(*arguments: object) -> str:
    """Returns the ratio of the least times, of nine by turns."""
    imports = "import click, numpy, shapely, yaml; from pydantic import BaseModel"
    jobs = (lambda _: run_command(*arguments)), (lambda _: run_python(imports))
    ours, theirs = map(min, zip(*([best_of(1, job) for job in jobs] for _ in range(9)), strict=True))
    return f"{ours / theirs:.2f}"
