"""Files that each release shipped or wrote, and the answers that it gave. New keys may appear, and no more."""

import json
import math
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support.commands import run_json

RELEASES = Path(__file__).with_name("releases")
ANSWERS = {
    (file.parent.name, line): answer
    for file in sorted(RELEASES.glob("*/answers.json"))
    for line, answer in json.loads(file.read_text(encoding="utf-8")).items()
}
AS_BEFORE = {"lean": False, "rough": 1}
UPGRADED = ("matrix", "measure", "vantage", "threats", "route", "review", "play")
ROUTED = ("length", "crosses", "objectives")  # which the rules promise to 0.005"
# A spot now has half of its base on a surface, and the release's were on the rims of roofs. No key brings those back.
MOVED = ("at", "facing", "length", "cover")


def as_then(now, then, path=()):
    """Today's answer with only the keys that the release had, and its figures where they differ by rounding."""
    if path[:1] in (("nearest",), ("best",), ("threats",)) and path[-1] in MOVED:
        return then
    if isinstance(now, dict) and isinstance(then, dict) and then:
        return {key: as_then(now.get(key), value, (*path, key)) for key, value in then.items()}
    if path[-1:] == ("route",) and now and then and isinstance(then[0][0], float):  # it may be cut into points anyhow
        return then if math.dist(now[0], then[0]) + math.dist(now[-1], then[-1]) < 0.02 else now
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_then(*pair, path) for pair in zip(now, then, strict=True)]
    leeway = 0.005 if set(path) & set(ROUTED) else 1e-5
    return then if isinstance(then, float) and now == pytest.approx(then, abs=leeway) else now


@pytest.mark.parametrize(("release", "line"), ANSWERS)
def test_the_answer_is_the_releases(release, line, monkeypatch, tmp_path):
    """Where a default has changed, the file is first given the conventions that the changelog names."""
    monkeypatch.chdir(shutil.copytree(RELEASES / release, tmp_path / release))
    command, name = line.split()[:2]
    if command in UPGRADED and "models" in (keys := yaml.safe_load(Path(name).read_bytes())):
        Path(name).write_text(
            json.dumps(keys | {"conventions": {"move": "unlimited"} | keys.get("conventions", {}) | AS_BEFORE})
        )
    if command == "check" and (dash := Path("dash.yaml")).exists():
        dash.write_text(dash.read_text().replace("{move: 6}", "{move: 6, rough: 1}"))
    assert as_then(run_json(line), ANSWERS[release, line]) == ANSWERS[release, line]


@pytest.mark.parametrize("file", sorted(RELEASES.glob("*/**/*.yaml")), ids=lambda it: str(it.relative_to(RELEASES)))
def test_it_opens_as_it_is(file):
    assert [it for it in run_json("validate", file) if it["level"] == "error"] == []
