"""Files that came with the release of format 1, and the answers that it gave. New keys may appear, and no more."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from skirmish.cli import main

FOLDER = Path(__file__).with_name("release-1")
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))


def as_then(now, then):
    """Today's answer with only the keys that the release had, and its figures where they differ by rounding."""
    if isinstance(now, dict) and isinstance(then, dict) and then:
        return {key: as_then(now.get(key), value) for key, value in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return then if isinstance(then, float) and now == pytest.approx(then, abs=1e-5) else now


@pytest.mark.parametrize("line", ANSWERS)
def test_the_answer_is_the_releases(line, monkeypatch):
    monkeypatch.chdir(FOLDER)
    printed = CliRunner().invoke(main, [*line.split(), "--json"], catch_exceptions=False).stdout
    assert as_then(json.loads(printed), ANSWERS[line]) == ANSWERS[line]
