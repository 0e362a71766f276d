"""`route`, `vantage` and `threats`, as commands and from Python.

The scout is 15" from the thug, edge to edge, so a 12" rifle needs a move of 3". Strike 8 against defence 8 hits on 21
of the 36 pairs of dice.
"""

import shlex
from fractions import Fraction
from pathlib import Path

import pytest

import skirmish
from tests.support.commands import run, run_json
from tests.support.errands import CORNER, THUG, text_with
from tests.support.gallery import words_in

YARD = text_with(CORNER, models=[THUG])
QUESTIONS = ["route yard.yaml scout thug", "vantage yard.yaml scout thug", "threats yard.yaml scout --moves 1"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("yard.yaml").write_text(YARD, encoding="utf-8")


def test_a_route_as_json():
    assert run_json("route yard.yaml scout 1.5,5") == {
        "from": "scout",
        "to": [1.5, 5],
        "length": pytest.approx(5),
        "cost": pytest.approx(5),
        "moves": 1,
        "route": [[4.5, 1, 0], [1.5, 5, 0]],
        "crosses": {},
    }


@pytest.mark.parametrize(("to", "why"), [("-3,5", "over the edge of the board"), ("8,2", "into 'shed'")])
def test_a_point_where_it_cannot_stand_is_a_ruling_and_no_error(to, why):
    result = run(f"route yard.yaml scout {to}")
    assert result.exit_code == 0 and why in result.stdout.splitlines()[0]
    assert [run_json(f"route yard.yaml scout {to}")[key] for key in ("length", "moves", "route")] == [None] * 3


def test_vantage_as_json():
    found = run_json("vantage yard.yaml scout thug")
    spot = {"at": pytest.approx([4.5, 4], abs=0.05), "feet": 0, "facing": None, "length": pytest.approx(3, abs=0.05)}
    assert found["nearest"] == spot | {"cost": spot["length"], "chance": "7/12", "cover": "none", "aim": None}
    assert (found["from"], found["to"], found["attack"], found["best"]["chance"]) == ("scout", "thug", "rifle", "7/12")
    assert run_json("vantage yard.yaml scout thug --moves 0")["nearest"] is None


def test_threats_stand_still_unless_given_moves():
    assert run_json("threats yard.yaml scout") == {"to": "scout", "threats": [], "in_doubt": []}
    (threat,) = run_json("threats yard.yaml scout --moves 1")["threats"]
    assert (threat["from"], threat["attack"], threat["chance"]) == ("thug", "rifle", "7/12")
    assert threat["length"] == pytest.approx(3, abs=0.05)


def test_place_asks_about_another_position():
    assert run_json("route yard.yaml scout 1,9 --place scout=1,7")["length"] == pytest.approx(2)
    assert run_json("vantage yard.yaml scout thug --place scout=4.5,9")["nearest"]["length"] == 0
    assert run_json("threats yard.yaml scout --place scout=4.5,9")["threats"][0]["length"] == 0


@pytest.mark.parametrize("line", QUESTIONS)
def test_the_picture_has_the_verdict(line):
    printed = run(f"{line} --svg out.svg").stdout
    assert printed.endswith("The picture is in out.svg\n")
    assert printed.splitlines()[0] in " ".join(words_in(Path("out.svg").read_text("utf-8")))


@pytest.mark.parametrize("line", QUESTIONS)
def test_a_picture_never_replaces_the_scenario(line):
    assert run(f"{line} --svg yard.yaml").exit_code == 2
    assert Path("yard.yaml").read_text("utf-8") == YARD


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("route yard.yaml scuot thug", "did you mean 'scout'?"),
        ("route yard.yaml scout shde", "did you mean 'shed'?"),
        ("route yard.yaml scout scout", "its own target"),
        ("route yard.yaml scout 3,x", "is no point"),
        ("vantage yard.yaml shed thug", "is terrain, and a model is needed"),
        ("vantage yard.yaml scout thug --attack rifel", "did you mean 'rifle'?"),
        ("vantage yard.yaml scout thug --moves -1", "a whole number from 0"),
        ("vantage yard.yaml scout thug --moves 1.5", "--moves"),
        ("threats yard.yaml tuhg", "did you mean 'thug'?"),
        ("threats yard.yaml scout --moves 99999", "a whole number from 0"),
    ],
)
def test_a_mistyped_question_says_how_to_mend_it(line, said):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "") and said in result.stderr


@pytest.mark.parametrize("line", QUESTIONS)
def test_a_board_of_spaces_is_sent_to_hostiles(line):
    Path("yard.yaml").write_bytes((Path(__file__).parents[2] / "scenarios" / "catacombs.yaml").read_bytes())
    result = run(line)
    assert result.exit_code == 2 and "try: skirmish hostiles" in result.stderr


@pytest.mark.parametrize("line", QUESTIONS)
def test_an_id_stays_text(line):
    name = "[red]<b>&"
    Path("yard.yaml").write_text(YARD.replace("thug:", f'"{name}":'), encoding="utf-8")
    assert name in run(f"{line.replace('thug', shlex.quote(name))} --svg out.svg").stdout
    assert name in " ".join(words_in(Path("out.svg").read_text("utf-8")))


def test_python_asks_the_same_questions():
    yard = skirmish.loads(YARD)
    route, vantage, threats = yard.route("scout", "thug"), yard.vantage("scout", "thug"), yard.threats("scout", moves=1)
    assert (type(route), type(vantage), type(threats)) == (skirmish.Route, skirmish.Vantage, skirmish.Threats)
    assert (route.length, route.moves) == (pytest.approx(15, abs=0.005), 3)
    assert yard.place("scout", at=vantage.nearest.at).shot("scout", "thug").chances == {"thug": Fraction(7, 12)}
    assert [(it.from_, it.chance) for it in threats.threats] == [("thug", Fraction(7, 12))]
    assert yard.threats("scout").threats == []


@pytest.mark.parametrize("moves", [-1, 1.5, "1", True, None])
def test_python_refuses_moves_that_are_no_count(moves):
    with pytest.raises(skirmish.SkirmishError, match="whole number"):
        skirmish.loads(YARD).threats("scout", moves=moves)


@pytest.mark.parametrize("typed", ["route yard.yaml scout 7.5 14", "shot yard.yaml scout thug --dice 3 5"])
def test_numbers_with_a_space_between_are_told_to_have_a_comma(typed):
    result = run(*typed.split())
    assert (result.exit_code, "join numbers with commas" in result.stderr) == (2, True)
