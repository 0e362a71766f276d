import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.commands import run
from tests.support.maps import PNG

FILES = {
    "good.yaml": "models: {a: {at: [0, 0]}}",
    "odd.yaml": "models: {a: {at: [0, 0], statuses: [stuned]}}",
    "bad.yaml": 'name: ok\n---\nmodels:\n  a: {at: [0, 0], base: 1"}\n  b: {at: [0.5, 0], base: 1"}\n',
}


@pytest.fixture
def validate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    return lambda *arguments: run("validate", *arguments)


@pytest.mark.parametrize(
    ("arguments", "status", "last_line"),
    [
        ("good.yaml --strict", 0, "No mistakes in 1 file."),
        ("odd.yaml", 0, "1 warning in 1 file."),
        ("odd.yaml --strict", 1, "1 warning in 1 file."),
        (".", 1, "1 error and 1 warning in 3 files."),
        ("absent.yaml bad.yaml", 2, "1 error in 1 file."),
    ],
)
def test_status_and_summary(validate, arguments, status, last_line):
    result = validate(*arguments.split())
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (status, last_line)


def test_json_and_nothing_else(validate):
    (problem,) = json.loads(validate("bad.yaml", "good.yaml", "--json", "--svg", "out.svg").stdout)
    assert problem.pop("message").startswith("'b' overlaps 'a' by 0.5\"")
    assert problem == {"file": "bad.yaml", "line": 5, "column": 11, "level": "error", "code": "overlap"}
    assert json.loads(validate("good.yaml", "--json").stdout) == []


def test_the_picture_is_of_the_scenario_that_has_something_to_mark(validate):
    assert "bad.yaml from line 3" in validate("good.yaml", "bad.yaml", "--svg", "out.svg").stdout
    assert "overlaps" in "".join(ElementTree.parse("out.svg").getroot().itertext())


def test_the_picture_never_replaces_a_scenario(validate):
    assert validate(".", "--svg", "good.yaml").exit_code == 2
    assert Path("good.yaml").read_text() == FILES["good.yaml"]


def test_the_caret_allows_for_wide_characters_and_nothing_reaches_the_terminal_raw(validate):
    Path("wide.yaml").write_text('models:\n  狙撃: {at: [0, 0], "\\e[2J": 1}', encoding="utf-8")
    message, line, caret, _ = validate("wide.yaml").stdout.splitlines()
    assert "'\\x1b[2J'" in message
    assert caret.index("^") == line.index('"') + 2


def test_the_picture_has_the_boards_background(validate):
    Path("mat.png").write_bytes(PNG)
    Path("mat.yaml").write_text("board: {width: 9, depth: 9, background: mat.png}")
    assert validate("mat.yaml", "--strict", "--svg", "out.svg").exit_code == 0
    assert "data:image/png" in Path("out.svg").read_text(encoding="utf-8")
