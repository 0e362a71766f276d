from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.gallery import SVG, parsed, words_in
from tests.support.maps import PNG

YARD = """\
board: {width: 12, depth: 8}
terrain:
  shed: {kind: building, rect: {at: [6, 4], size: [2, 2]}}
attacks:
  rifle: {type: ranged, range: 24, strike: 7}
  pistol: {type: ranged, range: 6, strike: 7}
models:
  hero: {at: [2, 4], facing: east, side: heroes, attacks: [pistol, rifle]}
  guard: {at: [10, 4], side: villains}
"""


@pytest.fixture
def draw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("yard.yaml").write_text(YARD)
    return lambda *flags, file="yard.yaml": run("draw", file, "-o", "out.svg", *flags)


def drawn(result):
    assert result.exit_code == 0, result.output
    return Path("out.svg").read_text(encoding="utf-8")


def test_the_table(draw):
    assert {"hero", "guard", "shed"} <= set(words_in(drawn(draw())))


def test_from_a_model(draw):
    picture = drawn(draw("--from", "hero"))
    zones = {"In plain sight", "Hidden", "Out of arc", "No room to stand", "Touching hard cover"}
    assert zones <= set(words_in(picture))
    assert "Seen, but out of range" not in words_in(picture)
    assert 'centre of a square of 0.25"' in parsed(picture).find(f"{SVG}desc").text
    assert {"Seen, but out of range", 'Range, 6"'} <= set(words_in(drawn(draw("--from", "hero", "--attack", "pistol"))))


def test_ids_are_read_as_they_would_be_in_a_file(draw):
    assert 'Range, 6"' in words_in(drawn(draw("--from", "“hero”", "--attack", "“pistol”")))
    assert drawn(draw("--heat", "--side", "“heroes”")) == drawn(draw("--heat", "--side", "heroes"))


def test_a_moved_model_sees_from_its_new_place(draw):
    assert "Out of arc" not in words_in(drawn(draw("--from", "hero", "--place", "hero=0.5,4")))


def test_heat(draw):
    def bands(*flags):
        return [words for words in words_in(drawn(draw("--heat", *flags))) if words.startswith("Seen by")]

    assert bands() == ["Seen by 1", "Seen by 2"]
    assert bands("--side", "heroes") == ["Seen by none", "Seen by 1"]


def test_sight_from_the_base_is_said(draw):
    picture = drawn(draw("--heat", "--sight-from", "base"))
    assert "sight from any point of a base" in parsed(picture).find(f"{SVG}desc").text


def test_a_table_with_no_edge_is_surveyed(draw):
    Path("yard.yaml").write_text(YARD.split("\n", 1)[1])
    assert "Hidden" in words_in(drawn(draw("--from", "guard")))


def test_the_background_is_found_beside_the_scenario(draw):
    Path("game").mkdir()
    Path("game/yard.yaml").write_text(YARD.replace("depth: 8", "depth: 8, background: mat.png"))
    assert "warning: there is no picture 'mat.png'" in draw(file="game/yard.yaml").stderr
    Path("game/mat.png").write_bytes(PNG)
    assert "data:image/png" in drawn(draw(file="game/yard.yaml"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--from hero --heat", "give only one"),
        ("--attack rifle", "--attack needs --from"),
        ("--side heroes", "give --heat"),
        ("--from her", "did you mean 'hero'"),
        ("--from shed", "is terrain"),
        ("--from guard --attack rifle", "has no attacks"),
        ("--heat --side villain", "did you mean 'villains'"),
        ("-o yard.yaml", "is the scenario itself"),
        ("-o nowhere/out.svg", "there is no folder"),
    ],
)
def test_refusals(draw, flags, message):
    result = draw(*flags.split())
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert not Path("out.svg").exists()
    assert Path("yard.yaml").read_text() == YARD
