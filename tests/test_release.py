"""Files that each release shipped or wrote, and the answers that it gave. New keys may appear, and no more."""

import json
from pathlib import Path

import pytest

from tests.support.commands import run_json

RELEASES = Path(__file__).with_name("releases")
ANSWERS = {
    (file.parent.name, line): answer
    for file in sorted(RELEASES.glob("*/answers.json"))
    for line, answer in json.loads(file.read_text(encoding="utf-8")).items()
}


def as_then(now, then):
    """Today's answer with only the keys that the release had, and its figures where they differ by rounding."""
    if isinstance(now, dict) and isinstance(then, dict) and then:
        return {key: as_then(now.get(key), value) for key, value in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_then, now, then))
    return then if isinstance(then, float) and now == pytest.approx(then, abs=1e-5) else now


@pytest.mark.parametrize(("release", "line"), ANSWERS)
def test_the_answer_is_the_releases(release, line, monkeypatch):
    monkeypatch.chdir(RELEASES / release)
    assert as_then(run_json(line), ANSWERS[release, line]) == ANSWERS[release, line]
