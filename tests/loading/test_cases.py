import math
import re

import pytest

import skirmish
from tests.support.commands import run, run_json
from tests.support.reading import (
    checked,
    codes,
    filed,
    rulings,
)

TABLE = """\
terrain:
  hut: {kind: building, rect: {corner: [10, 0], size: [4, 10]}}
attacks:
  gun: {type: ranged, range: 12, strike: 7}
models:
  spy: {at: [0, 0], base: 1", attacks: [gun]}
  no: {at: [9, 5], base: 1", touching: hut, facing: spy}
  007: {at: {from: spy, distance: 2, bearing: north}, base: 1"}
  aide: {at: [-1.2, 0], base: 1", touching: spy}
  van: {at: [0, -9], hull: [4, 2], facing: spy}
"""


def with_case(keys):
    return f"{TABLE}cases:\n  - {{{keys}}}\n"


def ruling(keys):
    (found,) = rulings(with_case(keys))
    return found


def moved(name, place):
    """Where the case has this model, which is where its route starts."""
    return tuple(ruling(f"from: {name}, route: [-30, 30], place: {{{place}}}")["route"][0][:2])


START = skirmish.loads(TABLE)


def test_a_measurement():
    # The point is 0.05" behind the edge of the spy's arc.
    text = with_case("from: spy, to: [-0.05, 4], tolerance: 2.54mm, sight_from: base, place: {spy: {facing: 0}}")
    (case,) = checked(text.replace("007: {at: {from: spy, distance: 2,", "007: {at: {from: spy, distance: 9,"))["cases"]
    assert (case["name"], case["line"], case["passed"]) == ("spy to -0.05,4", 12, None)
    assert (case["ruling"]["to"], case["ruling"]["close_calls"]) == ([-0.05, 4], ["arc"])
    assert "attack" not in case["ruling"]


def test_a_shot():
    keys = "attack: gun, aim: yes, Defense Mod: -1, strike_dice: 2, seed: 12345678901234567, place: {no: {defence: 8}}"
    found = ruling(f"from: spy, to: no, {keys}")
    (roll,) = found["rolls"]
    assert (found["seed"], len(roll["strike_dice"])) == (12345678901234567, 2)
    options = {"aim": True, "defence_mod": -1, "strike_dice": 2, "seed": 12345678901234567}
    assert roll == vars(START.place("no", defence=8).shot("spy", "no", "gun", **options).rolls[0])


def test_expect_takes_the_types_of_the_json():
    text = with_case(
        "from: spy, to: [3, -1], attack: gun, place: {spy: {at: [3, -3]}}, expect: {visible: no, to: no, "
        "targets: [no, 007], distance: 1 ft, woods: null, chances: {007: 10/24, no: 1}, reason: Out of arc, "
        "template: {center: [1, 2]}, rolls: [{hit: no}], after: {no: {statuses: [Knocked down]}}, hits: [], note: why}"
    )
    assert {it["key"]: it["expected"] for it in checked(text)["cases"][0]["differences"]} == {
        "visible": False,
        "to": "no",
        "targets": ["no", "007"],
        "distance": 12,
        "woods": None,
        "chances": {"007": "5/12", "no": "1"},
        "reason": "out_of_arc",
        "template": {"centre": [1, 2]},
        "rolls": [{"hit": False}],
        "after": {"no": {"statuses": ["knocked_down"]}},
    }


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ("to: no, expect: {visble: true}", "unknown-key"),
        ("to: no, expect: ", "empty-expect"),
        ("to: no, expect: {note: soon}", "empty-expect"),
        ("to: no, expect: {visible: }", "empty-expect"),
        ("to: no, attack: gun, expect: {after: {no: {}}}", "empty-expect"),
        ("to: no, attack: gun, expect: {rolls: [{hit: }]}", "empty-expect"),
        ("to: no, expect: {blocked_by: [hat]}", "unknown-id"),
        ("to: no, expect: {outcome: strike}", "missing-key"),
        ("to: no, dice: [3], expect: {hits: []}", "missing-key"),
        ("to: no, atack: gun, dice: [3]", "unknown-key"),
        ("to: no, attack: gun, dice: [3], seed: 1", "conflicting-keys"),
        ("to: no, attack: gun, dice: [7]", "out-of-range"),
        ("to: no, attack: gun, place: {spy: {attacks: []}}", "lacks-attack"),
        ("to: no, place: {hut: {at: [1, 1]}}", "unknown-id"),
        ("to: no, place: {spy: {at: [12, 5]}}", "in-terrain"),
        ("to: no, place: {spy: {base: 60}}", "overlap"),
        ("to: no, place: {spy: {at: [5, 5]}, no: {at: [5.5, 5]}}", "overlap"),
        ("to: no, place: {spy: {at: {from: 007, distance: 1, bearing: 0}}, 007: {base: 32}}", "loop"),
    ],
)
def test_each_mistake_gives_one_message(keys, code):
    assert codes(with_case(f"from: spy, {keys}")) == [code]


def test_a_new_at_drops_touching_and_keeps_facing():
    it = START.place("no", at=(6, 0)).model("no")
    assert (it.at, it.touching, it.facing) == ((6, 0), None, 180)


def test_a_new_base_slides_again():
    assert moved("no", 'no: {base: 2"}') == (9, 5)


def test_models_may_swap_places():
    assert [moved(name, "spy: {at: [0, 3]}, 007: {at: [0, 0]}") for name in ("spy", "007")] == [(0, 3), (0, 0)]


def test_only_named_models_move():
    place = "spy: {at: [5, 5]}, 007: {health: 2}, no: {health: 2}, van: {health: 2}"
    assert (moved("007", place), moved("no", place)) == (pytest.approx((0, 3)), (9.5, 5))
    # The van still lies along the y axis, with its side at x = 1.
    assert ruling(f"from: van, to: [5, -9], place: {{{place}}}")["distance"] == pytest.approx(4)
    no = START.place("spy", at=(5, 5)).place("no", health=2).model("no")
    assert (no.touching, no.facing) == ("hut", 180)


def test_the_cases_own_models_follow_one_that_moves():
    # From (9.5, 5) the spy was to the west-south-west. Now it is due west, so this point is just in the arc.
    assert ruling("from: no, to: [9.4, 20], place: {spy: {at: [5, 5]}}")["in_arc"]
    assert not ruling("from: no, to: [9.4, 20]")["in_arc"]
    later = START.place("spy", at=(5, 5))
    assert (later.model("no").at, later.model("no").touching, later.model("no").facing) == ((9.5, 5), "hut", 180)
    assert (later.model("aide").at, later.model("aide").touching) == (pytest.approx((-1, 0)), None)


def test_a_model_brought_back_into_action_must_have_room():
    text = "models: {a: {at: [0, 0]}, b: {at: [0, 0], health: 0}}\ncases: [{from: a, to: b, place: {b: {health: 1}}}]"
    assert codes(text) == ["overlap"]


def test_placing_with_plain_values():
    spy = START.place("spy", at=(5, "5,5"), facing="NE").model("spy")
    assert (spy.at, spy.facing) == ((5, 5.5), 45)


@pytest.mark.parametrize(
    ("name", "keys", "says"),
    [
        ("spy", {"health": 2, "at": (12, 5)}, "'spy' is .* into 'hut'"),
        ("spy", {"at": (5, 5), "facing": "nort"}, "'nort'"),
        ("spy", {"at": (math.nan, 5)}, "finite"),
        ("spi", {"at": (5, 5)}, "'spi'"),
    ],
)
def test_an_error_in_plain_values_says_which(name, keys, says):
    with pytest.raises(skirmish.SkirmishError, match=says):
        START.place(name, **keys)


def test_the_command_lines_overrides(tmp_path):
    flags = ["--sight-from", "Base", "--tolerance", '¼"', "--place", "spy=5,5,north"]
    assert "from the base" in run("matrix", filed(TABLE), *flags).stdout
    behind_the_arc = [run_json("measure", filed(TABLE), "spy", to, *flags) for to in ("7,4.8", "7,4")]
    assert [it["close_calls"] for it in behind_the_arc] == [["arc"], []]
    run("play", filed(TABLE), *flags, "--out", tmp_path / "later.yaml")
    spy, no = map(skirmish.load(tmp_path / "later.yaml").model, ["spy", "no"])
    assert (spy.at, spy.facing, no.facing) == ((5, 5), 90, 180)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--sight-from bsae", "--sight-from: .* did you mean 'base'"),
        ("--tolerance -1", "--tolerance: a length cannot be negative"),
        ("--tolerance=", "--tolerance: it needs a value"),
        ("--place spy=5", "write ID=X,Y"),
        ("--place spy=5,5 --place spy=6,6", "placed twice"),
        ("--place spy=9.8,8", "--place spy=9.8,8: 'spy' is 0.3\" into 'hut', which blocks; move it$"),
        ("--place note=5,5", "--place note=5,5: "),
    ],
)
def test_a_bad_override_names_its_flag(flags, says):
    result = run("measure", filed(TABLE), "spy", "no", *flags.split())
    assert result.exit_code == 2 and re.search(says, result.stderr)


def test_a_target_as_typed():
    file = filed(TABLE + '  "1,2": {at: [20, 20]}\n  "smith, j": {at: [20, 24]}')
    typed = ["007", "1,2", "3,4", "(-3, 1ft)", "1,5;2", "smith, j", "1,2,3"]
    meant = ["007", "1,2", [3, 4], [-3, 12], [1.5, 2], "smith, j", [1, 2, 3]]
    assert [run_json("measure", file, "spy", text)["to"] for text in typed] == meant
    assert all("is no point" in run("measure", file, "spy", text).stderr for text in ["1,2,3,4", "nan,1", "1,x"])


def test_activations():
    head = "conventions: {actions: 3}\n" + TABLE.replace("touching: hut,", "touching: hut, defence: 8,")
    game = skirmish.loads(
        head.replace("attacks: [gun]", "attacks: [gun], move: 20") + "activations:\n  - model: spy\n    actions:\n"
        "      - Aim\n      - {attack: gun, to: no, dice: [3, 5], card: true}\n"
        "      - move: {at: {from: no, distance: 1, bearing: south}, facing: no, touching: hut}\n"
    ).play()
    aim, attack, move = game.actions
    assert (aim.type, attack.to, attack.attack) == ("aim", "no", "gun")
    assert (attack.rolls[0].defence_dice, attack.rolls[0].strike_dice) == ([3], [5])
    assert (move.at, move.facing) == (pytest.approx((9.5, 3)), pytest.approx(90))


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ("shoot", "wrong-type"),
        ("{attack: gun}", "missing-key"),
        ("{attack: gnu, to: no}", "unknown-id"),
        ("{move: {}}", "missing-key"),
        ("{move: {facing: nobody}}", "unknown-id"),
        ("{move: {at: [1, 1]}, to: no}", "conflicting-keys"),
    ],
)
def test_a_mistake_in_an_action(action, code):
    assert codes(f"{TABLE}activations: [{{model: spy, actions: [{action}]}}]") == [code]
