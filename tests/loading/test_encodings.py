"""Files that do not say how their letters are encoded."""

from pathlib import Path

import pytest

import skirmish
from tests.support.commands import run

NAMES = {
    "cp1252": ["André", "à", "größe", "þýðing", "créée", "Åsa", "ÉLITE", "½", "André ×××"],
    "cp1251": ["дом", "Иван", "часовой-2", "у стены", "Ян", "Кіт", "Пёс"],
    "utf-8": ["André", "狙击手", "🙂", "Ж", "дом"],
}


@pytest.mark.parametrize("remarks", [0, 40])
@pytest.mark.parametrize(("encoding", "name"), [(it, name) for it, names in NAMES.items() for name in names])
def test_one_name_is_enough_to_tell_the_encoding_by(tmp_path, encoding, name, remarks):
    text = "# The raid on the warehouse, as agreed.\n" * remarks + f"models:\n  {name}: {{at: [1, 1]}}\n"
    (file := tmp_path / "a.yaml").write_bytes(text.encode(encoding))
    assert skirmish.load(file).model(name).at == (1, 1)
    assert (f"read as Windows-{encoding[2:]}" in run("validate", file).output) == (encoding != "utf-8")


def test_an_update_never_changes_a_sheets_encoding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wall = "terrain: {стена: {kind: wall, line: [[5, 0], [5, 9]]}}\n"
    Path("a.yaml").write_text(wall + "models: {a: {at: [1, 4]}, b: {at: [9, 4]}}", "utf-8")
    Path("a.csv").write_bytes(before := "name,from,to,blocked_by\ncafé,a,b,\n".encode("cp1252"))
    assert "save it as UTF-8 in a text editor" in run("check a.yaml --cases a.csv --update").stderr
    assert Path("a.csv").read_bytes() == before
