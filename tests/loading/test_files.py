"""Broken text, limits, several scenarios in a file, and finding files."""

import pytest

import skirmish
from tests.support.commands import run, run_json
from tests.support.reading import (
    checked,
    codes,
    filed,
    told,
)


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        ("models:\n  a: {at: [1, 2]\n  b: {at: [4, 2]}\ncases: [{from: a, to: b}]", 2, "unclosed"),
        ("models:\n  a: {at: [1, 2]}}\n  b: {at: [4, 2]}", 2, "unclosed"),
        ("models:\n  a: at: [1, 2]}", 2, "unclosed"),
        ('name: "Raid\nmodels: {}', 1, "unclosed"),
        ("models\n  a: {at: [1, 2]}\n  b: {at: [4, 2], facing: a}", 1, "missing-colon"),
        ("models:\n  a:\n    facing east\n    at: [1, 2]", 3, "missing-colon"),
        ("models:\n  a:\n    at: [1, 2]\n    facing:east", 4, "missing-colon"),
        ("models:\n  a  # the spy\n    at: [1, 2]", 2, "missing-colon"),
        ("cases:\n  - {from: a, to: b}\n  x {from: a, to: b}", 3, "indentation"),
        ("grid: |\n  ....\n ....\nheroes: {}", 3, "indentation"),
        ("note: see // below\nmodels:\n  a: {at: [1, 2}", 3, "unclosed"),
        ("models:\n  a: {at:[1, 2]}", 2, "missing-colon"),
        ("models:\n  a: {at: [1, 2], facing east}", 2, "missing-colon"),
        ("models:\n  a: {at: [1, 2] facing: 0}", 2, "yaml-syntax"),
        ("name: @home", 1, "yaml-syntax"),
        ('name: "C:\\games"', 1, "yaml-syntax"),
        ("models:\n\ta: {at: [1, 2]}\n\tb: {at: [4, 2]}", 2, "yaml-tab"),
        ("models:\n  a:\n\tat: [1, 2]\n    facing: 0", 3, "yaml-tab"),
        ("models:\n  a:\n    at: [1, 2]\n   facing: 0", 4, "indentation"),
        ("models:\n  a:\n  at: [1, 2]\n  facing: 0", 3, "indentation"),
        ("models:\na: {at: [1, 2]}\nb: {at: [4, 2]}\ncases: [{from: a, to: b}]", 2, "indentation"),
        ("models:\n  a:\n    at: [1, 2]\n    facing:\n    colour: red", 5, "unknown-key"),
        ('{"models": {\n  "a": {"at": [1, 2]}\n  "b": {"at": [4, 2]}\n}}', 3, "yaml-syntax"),
        ('{"models": {\n  "a": {"at": [1, 2},\n  "b": {"at": [4, 2]}\n}}', 2, "unclosed"),
        ('{"models": {\n  "a": {"at": [1,', 2, "unclosed"),
        ('// The raid\n{\n  "name": "a",\n  "models": {}\n}', 1, "yaml-syntax"),
        ('{\n  "name": "a", // the raid\n  "models": {}\n}', 2, "yaml-syntax"),
        ("name: a\x00b", 1, "not-text"),
        ("note: &me [*me]", 1, "unknown-alias"),
        ("just some words", 1, "wrong-type"),
        ("format: 2\nsomething: new", 1, "newer-format"),
    ],
)
def test_a_slip_is_told_once_and_on_its_own_line(text, line, code):
    assert told(text) == [(line, code)]


def test_text_that_is_not_yaml_is_one_error_and_the_next_scenario_is_still_checked():
    text = "models:\n  a: {at: [1, 2}\n  b {at: [4, 2]}\n  c: {at: [7, 2], helth: 1}\n---\n a: 1\nb: 2\n---\nnmae: x\n"
    assert told(text) == [(2, "unclosed"), (7, "indentation"), (9, "unknown-key")]


def test_a_tag_runs_nothing(tmp_path):
    assert codes(f"name: !!python/object/apply:os.mkdir ['{tmp_path}/made']") == ["yaml-tag"]
    assert list(tmp_path.iterdir()) == []


def test_the_limit_of_depth():
    assert codes("note: " + "[" * 31 + "]" * 31) == []
    assert codes("note: " + "[" * 100_000) == ["too-deep"]
    assert codes("note:\n- &a " + "[" * 20 + "]" * 20 + "\n- " + "[" * 11 + "*a" + "]" * 11) == ["too-deep"]


def test_the_limit_of_size():
    assert codes(b"#" * (10 * 2**20 + 1)) == ["too-large"]


def test_the_limit_of_models():
    def crowd(count):
        return "models:\n" + "".join(f"  m{n}: {{at: [{n % 70 * 2}, {n // 70 * 2}]}}\n" for n in range(count))

    assert told(crowd(5000)) == []
    assert told(crowd(5001)) == [(5002, "too-many")]


def test_a_mistake_in_a_long_line_shows_only_its_surroundings():
    file = filed('{"note": "' + "x" * 9000 + '", "nmae": 1, "name": "' + "y" * 9000 + '"}')
    _, line, carets, _ = run("validate", file).stdout.splitlines()
    assert line[carets.index("^") : len(carets)] == '"nmae"'
    assert len(line) < 200


def test_each_scenario_has_its_own_problems():
    sound = "models: {a: {at: [0, 0]}}\ncases: [{from: a, to: [1, 1]}]\n"
    found = checked(f"{sound}---\n# nothing\n---\nbord: 1\n{sound}")
    assert ([it["line"] for it in found["cases"]], [it["line"] for it in found["errors"]]) == ([2], [6])


@pytest.mark.parametrize(
    ("name", "error", "says"),
    [
        ("two.yaml", skirmish.SkirmishError, "holds 2 scenarios"),
        ("bad.yaml", skirmish.ScenarioError, r"bad.yaml:1:1: error: .* \[unknown-key\]"),
        ("tow.yaml", skirmish.SkirmishError, "there is no file .*; did you mean .*two.yaml"),
        (".", skirmish.SkirmishError, "is a folder"),
    ],
)
def test_a_file_that_gives_no_one_scenario(tmp_path, name, error, says):
    (tmp_path / "two.yaml").write_text("name: a\n---\nname: b")
    (tmp_path / "bad.yaml").write_text("nmae: a")
    with pytest.raises(error, match=says):
        skirmish.load(tmp_path / name)


def test_finding_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.yaml", "a/c.JSON", "a/notes.txt", ".git/d.yml", "empty/.e.yaml", "skirmish.schema.json"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [it["file"] for it in run_json("validate b.yaml . a/notes.txt")] == ["b.yaml", "a/c.JSON", "a/notes.txt"]
    assert "there is no .yaml" in run("validate empty").stderr
