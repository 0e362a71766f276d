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


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (r'name: "\ud800"', 10, "this code is no whole character"),
        (r'{"name": "\ud800"}', 13, "this code is no whole character"),
        (r'name: "C:\maps"', 10, "a backslash in double quotes starts a code"),
    ],
)
def test_a_wrong_escape_is_told_as_one(text, column, message):
    with pytest.raises(skirmish.ScenarioError) as raised:
        skirmish.loads(text)
    (problem,) = raised.value.problems
    assert (problem.code, problem.column, problem.what) == ("yaml-syntax", column, message)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_an_update_keeps_a_unicode_encoding_and_its_mark(tmp_path, encoding):
    text = "models: {a: {at: [1, 4]}, b: {at: [9, 4]}}\ncases: [{from: a, to: b, expect: {visible: false}}]\n"
    (file := tmp_path / "a.yaml").write_bytes(text.encode(encoding))
    run("check", file, "--update")
    assert file.read_bytes() == text.replace("false", "true").encode(encoding)
