"""What a command must not take away, though it was told to write there."""

import json
from pathlib import Path

import pytest

from tests.support.commands import run
from tests.support.maps import PNG

GAME = {
    "models": {"spy": {"at": [1, 1]}, "guard": {"at": [9, 1]}},
    "activations": [{"model": "spy", "actions": [{"move": {"at": [5, 1]}}]}],
    "cases": [{"from": "guard", "to": [0, 0], "place": {"guard": {"at": [5, 1]}}}],
}


@pytest.fixture(autouse=True)
def _in_a_players_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(json.dumps(GAME))


@pytest.mark.parametrize(
    ("command", "name", "theirs"),
    [
        ("draw game.json -o", "a.png", PNG),
        ("draw game.json -o", "a.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>'),
        ("check game.json --junit", "a.xml", b'<testsuites name="pytest"/>'),
        ("schema -o", "a.json", b'{"$schema": "https://json-schema.org/draft/2020-12/schema"}'),
    ],
    ids=["png", "svg", "xml", "json"],
)
def test_only_skirmishs_own_file_is_replaced(command, name, theirs):
    assert [run(f"{command} {name}").exit_code for _ in range(2)] == [0, 0]
    Path(name).write_bytes(theirs)
    assert "is there already" in run(f"{command} {name}").stderr
    assert Path(name).read_bytes() == theirs


@pytest.mark.parametrize("note", [{}, {"note": "Agreed, on Tuesday"}, {"note": ["Agreed, on Tuesday"]}])
def test_a_json_file_keeps_a_case_that_is_set_aside_in_its_note(note):
    Path("game.json").write_text(json.dumps(GAME | note))
    assert "is now in the note of game.json" in run("play game.json --out game.json").stderr
    *before, _, case = json.loads(Path("game.json").read_text())["note"]
    assert (before, case) == (["Agreed, on Tuesday"] if note else [], GAME["cases"][0])
    assert run("validate game.json").exit_code == 0
