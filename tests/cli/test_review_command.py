"""`review`, as a command and from Python. The figures are worked in tests/support/fields.py."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import skirmish
from tests.support import commands
from tests.support.fields import CORNER_TO_CORNER, FIELD, PENNED, RADIUS, WELL
from tests.support.gallery import words_in

SPACES = (Path(__file__).parents[2] / "scenarios" / "catacombs.yaml").read_text(encoding="utf-8")
PACK = {"fair": FIELD + WELL, "penned": PENNED, "plain": "models:\n  spy: {at: [1, 1]}\n", "spaces": SPACES}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pack").mkdir()
    for name, text in PACK.items():
        Path(f"pack/{name}.yaml").write_text(text, encoding="utf-8")


def run(line):
    return commands.run(f"review {line}")


def outcomes(report):
    tests = ElementTree.parse(report).iter("testcase")
    return {Path(test.get("file")).stem: [child.tag for child in test] for test in tests}


def test_one_file_as_json():
    answer = json.loads(run("pack/fair.yaml --json").stdout)
    lanes = [side.pop("lane") for side in answer["sides"].values()]
    assert answer == {
        "step": 1,
        "fair": True,
        "too_close_to_call": False,
        "sides": {
            "red": {"spots": 16, "exposed": 1, "objectives": {"well": pytest.approx(4 - RADIUS, abs=0.005)}},
            "blue": {"spots": 16, "exposed": 1, "objectives": {"well": pytest.approx(5 - RADIUS, abs=0.005)}},
        },
    }
    assert [(lane["from"][1], lane["to"][1]) for lane in lanes] == [(11.5, 0.5), (0.5, 11.5)]
    assert [lane["distance"] for lane in lanes] == pytest.approx([CORNER_TO_CORNER] * 2)


def test_from_python():
    review = skirmish.load("pack/penned.yaml").review()
    assert isinstance(review, skirmish.Review)
    assert (review.fair, review.sides["red"].spots, review.sides["red"].exposed) == (False, 14, pytest.approx(10 / 14))
    assert skirmish.load("pack/fair.yaml").review(step=2).sides["red"].spots == 4
    with pytest.raises(skirmish.SkirmishError, match="step"):
        skirmish.load("pack/fair.yaml").review(step="fine")


@pytest.mark.parametrize(
    ("line", "status"),
    [("pack/penned.yaml", 0), ("pack/penned.yaml --strict", 1), ("pack/fair.yaml --strict", 0), ("pack --strict", 1)],
)
def test_only_strict_fails_an_unfair_table(line, status):
    assert run(line).exit_code == status


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("pack/plain.yaml", "pack/plain.yaml: a review needs"),
        ("pack/spaces.yaml", "is a board of spaces"),
        ("lost.yaml", "lost.yaml"),
        ("pack --step 0", "--step needs a length above 0"),
        ("pack --step -1", "--step"),
        ("pack --step fine", "--step"),
        ("pack --sight-from knee", "--sight-from"),
        ("pack/fair.yaml --step 0.01", "would do"),
        ("pack/fair.yaml --svg pack/fair.yaml", "the scenario itself"),
        ("pack --junit pack/fair.yaml", "the scenario itself"),
        ("pack --svg pack/fair.yaml", "needs a folder"),
        ("pack --svg all.svg", "needs a folder"),
    ],
)
def test_what_cannot_be_used(line, why):
    result = run(f"{line} --json")
    assert (result.exit_code, result.stdout, result.stderr.count("error: ")) == (2, "", 1)
    assert why in result.stderr
    assert Path("pack/fair.yaml").read_text(encoding="utf-8") == PACK["fair"]


def test_a_pack_has_a_line_for_each_file():
    result = run("pack --junit report.xml --svg pictures")
    assert "pack/plain.yaml: Passed over: it has no zones." in result.stdout
    assert "pack/spaces.yaml: Passed over: it is a board of spaces." in result.stdout
    assert "1 fair, 1 not fair and 2 passed over in 4 files.\nEach ruling is exact, but" in result.stdout
    assert outcomes("report.xml") == {"fair": [], "penned": ["failure"], "plain": ["skipped"], "spaces": ["skipped"]}
    assert sorted(path.name for path in Path("pictures").iterdir()) == ["fair.svg", "penned.svg"]


def test_a_bad_file_does_not_stop_the_rest():
    Path("pack/broken.yaml").write_text(FIELD.replace("edge: north", "edge: up"), encoding="utf-8")
    Path("empty").mkdir()
    result = run("empty pack pack/plain.yaml --json --junit report.xml")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["fair"], answer["unfair"]) == (2, 1, 1)
    assert [error["file"] for error in answer["errors"]] == ["empty", "pack/broken.yaml", "pack/plain.yaml"]
    assert answer["reviews"][0] == {"file": "pack/fair.yaml", **json.loads(run("pack/fair.yaml --json").stdout)}
    assert [each["file"] for each in answer["passed_over"]] == ["pack/spaces.yaml"]
    assert outcomes("report.xml")["broken"] == ["error"]


def test_a_pack_with_nothing_to_review_does_not_pass():
    for name in ("fair", "penned"):
        Path(f"pack/{name}.yaml").unlink()
    result = run("pack --strict")
    assert (result.exit_code, result.stderr) == (2, "error: there is no table with zones in pack\n")


def test_files_of_one_name_get_a_picture_each():
    Path("Fair.yaml").write_text(FIELD, encoding="utf-8")
    run("Fair.yaml pack/fair.yaml --svg pictures")
    assert sorted(path.name for path in Path("pictures").iterdir()) == ["fair-2.svg", "fair.svg"]


def test_a_picture_that_cannot_be_written_does_not_cost_the_review():
    result = run("pack/fair.yaml --svg pack/plain.yaml/review.svg")
    assert (result.exit_code, result.stdout[:4]) == (2, "Fair")


def test_a_sides_name_stays_text():
    name = "[bold]<b>&amp;"
    Path("odd.yaml").write_text(PENNED.replace("side: red", f'side: "{name}"'), encoding="utf-8")
    assert name in run("odd.yaml --svg odd.svg --junit odd.xml").stdout
    assert name in words_in(Path("odd.svg").read_text(encoding="utf-8"))
    assert name in ElementTree.parse("odd.xml").find(".//failure").get("message")


@pytest.mark.parametrize("command", ["review", "check"])
def test_a_folder_of_pictures_spares_every_tables_background(command):
    Path("duel").mkdir()
    models = "models:\n  a: {at: [1, 1]}\n  b: {at: [5, 5]}\ncases:\n  - {from: a, to: b, expect: {visible: false}}\n"
    Path("duel/first.yaml").write_text(FIELD + models, encoding="utf-8")
    commands.run(f"{command} duel --svg duel")
    (picture,) = Path("duel").glob("*.svg")
    picture.write_text(plan := '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="12"/>', encoding="utf-8")
    with_map = FIELD.replace("depth: 12", f"depth: 12, background: {picture.name}")
    Path("duel/second.yaml").write_text(with_map, encoding="utf-8")
    result = commands.run(f"{command} duel --svg duel")
    assert result.exit_code == 2
    assert "second.yaml's background" in result.output
    assert picture.read_text(encoding="utf-8") == plan
