from pathlib import Path

import pytest

from skirmish.loading import PlaceError, overridden, parse_target, read_file
from skirmish.problems import SkirmishError
from skirmish.table.moving import Move, Tape, moved
from skirmish.table.orders import AimAction
from skirmish.table.shots import ShotOptions
from tests.support.reading import codes, scenario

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


def case(keys):
    return scenario(with_case(keys)).cases[0]


def placed(place, between="from: 007, to: hut"):
    return {it.id: it for it in case(f"{between}, place: {{{place}}}").placed}


@pytest.mark.parametrize("path", sorted((Path(__file__).parents[1] / "cases").glob("*.yaml")), ids=lambda it: it.stem)
def test_the_known_cases_load(path):
    loaded = read_file(path)
    assert loaded.errors == []
    assert all(it.cases for it in loaded.scenarios)


def test_a_measurement():
    it = case("from: spy, to: [3, 4], tolerance: 2.54mm, sight_from: base")
    assert (it.name, it.to, it.options, it.expect, it.placed) == ("spy to 3,4", (3, 4), None, None, ())
    assert (it.tolerance, it.sight_from, it.where) == (pytest.approx(0.1), "base", ("scenario", 12, 5))


def test_a_shot():
    it = case("from: spy, to: no, attack: gun, aim: yes, Defense Mod: -1, strike_dice: 2, seed: 12345678901234567")
    assert it.options == ShotOptions("gun", aim=True, defence_mod=-1, strike_dice=2)
    assert (it.seed, it.dice) == (12345678901234567, None)


def test_expect_takes_the_types_of_the_json():
    expect = case(
        "from: spy, to: no, attack: gun, expect: {visible: no, to: no, targets: [no, 007], distance: 1 ft, "
        "woods: null, chances: {007: 10/24, no: 1}, reason: Out of arc, template: {center: [1, 2]}, "
        "rolls: [{hit: no}], after: {no: {statuses: [Knocked down]}}, hits: [], note: why}"
    ).expect
    assert expect == {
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
        "hits": [],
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
    it = placed("no: {at: [6, 0]}")["no"]
    assert (it.at, it.touching, it.facing) == ((6, 0), None, 180)


def test_a_new_base_slides_again():
    assert placed('no: {base: 2"}')["no"].at == (9, 5)


def test_models_may_swap_places():
    assert [it.at for it in placed("spy: {at: [0, 3]}, 007: {at: [0, 0]}").values()] == [(0, 3), (0, 0)]


def test_only_named_models_move():
    assert list(placed("spy: {at: [5, 5]}")) == ["spy"]
    found = placed("spy: {at: [5, 5]}, 007: {health: 2}, no: {health: 2}, van: {health: 2}")
    assert found["007"].at == pytest.approx((0, 3))
    assert (found["no"].at, found["no"].touching, found["no"].facing) == ((9.5, 5), "hut", 180)
    assert found["van"].footprint.facing == 90


def test_the_cases_own_models_follow_one_that_moves():
    found = placed("spy: {at: [5, 5]}", "from: no, to: aide")
    assert (found["no"].at, found["no"].facing) == ((9.5, 5), 180)
    assert (found["aide"].at, found["aide"].touching) == (pytest.approx((-1, 0)), None)


def test_a_model_brought_back_into_action_must_have_room():
    text = "models: {a: {at: [0, 0]}, b: {at: [0, 0], health: 0}}\ncases: [{from: a, to: b, place: {b: {health: 1}}}]"
    assert codes(text) == ["overlap"]


def test_placing_with_plain_values():
    loaded = scenario(TABLE)
    assert [it.id for it in loaded.placed({"spy": {"at": (5, "5,5")}})] == ["spy", "no", "aide"]
    (spy,) = loaded.placed({"spy": {"at": (5, "5,5"), "facing": "NE"}}, concerned=())
    assert (spy.at, spy.facing) == ((5, 5.5), 45)


@pytest.mark.parametrize(
    ("changes", "blamed"),
    [
        ({"no": {"health": 2}, "spy": {"at": (12, 5)}}, ("spy", "at", "in-terrain")),
        ({"spy": {"at": (5, 5), "facing": "nort"}}, ("spy", "facing", "unknown-id")),
        ({"spy": {"at": (float("nan"), 5)}}, ("spy", "at", "not-finite")),
        ({"spi": {"at": (5, 5)}}, ("spi", None, "unknown-id")),
    ],
)
def test_an_error_in_plain_values_says_which(changes, blamed):
    with pytest.raises(PlaceError) as caught:
        scenario(TABLE).placed(changes)
    assert (caught.value.id, caught.value.key, caught.value.code) == blamed


def test_the_command_lines_overrides():
    table = overridden(scenario(TABLE), sight_from="Base", tolerance='¼"', place=["spy=5,5,north"]).table
    assert (table.conventions.sight_from, table.conventions.tolerance) == ("base", 0.25)
    assert (table.models["spy"].at, table.models["spy"].facing, table.models["no"].facing) == ((5, 5), 90, 180)


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ({"sight_from": "bsae"}, "--sight-from: .* did you mean 'base'"),
        ({"tolerance": "-1"}, "--tolerance: a length cannot be negative"),
        ({"tolerance": ""}, "--tolerance: it needs a value"),
        ({"place": ["spy=5"]}, "write ID=X,Y"),
        ({"place": ["spy=5,5", "spy=6,6"]}, "placed twice"),
        ({"place": ["spy=9.8,8"]}, "--place spy=9.8,8: 'spy' is 0.3\" into 'hut', which blocks; move it$"),
        ({"place": ["note=5,5"]}, "--place note=5,5: "),
    ],
)
def test_a_bad_override_names_its_flag(flags, says):
    with pytest.raises(SkirmishError, match=says):
        overridden(scenario(TABLE), **flags)


def test_a_target_as_typed():
    table = scenario(TABLE + '  "1,2": {at: [20, 20]}').table
    typed = ["007", "1,2", "3,4", "(-3, 1ft)", "1,5;2", "smith, j"]
    assert [parse_target(table, text) for text in typed] == ["007", "1,2", (3, 4), (-3, 12), (1.5, 2), "smith, j"]
    assert parse_target(table, "1,2,3") == (1, 2, 3)
    for text in ["1,2,3,4", "nan,1", "1,x"]:
        with pytest.raises(SkirmishError, match="is no point"):
            parse_target(table, text)


def test_activations():
    loaded = scenario(
        TABLE + "activations:\n  - model: spy\n    actions:\n      - Aim\n"
        "      - {attack: gun, to: no, dice: [3, 5], card: true}\n"
        "      - move: {at: {from: no, distance: 1, bearing: south}, facing: no, touching: hut}\n"
    )
    aim, attack, move = loaded.activations[0].actions
    assert aim == AimAction(("scenario", 14, 9))
    assert (attack.to, attack.options.attack, attack.dice, attack.card) == ("no", "gun", (3, 5), True)
    assert move.move == Move("spy", Tape("no", 1, 270), "no", "hut")
    spy = moved(loaded.table, move.move)
    assert (spy.at, spy.facing, spy.touching) == (pytest.approx((9.5, 3)), pytest.approx(90), "hut")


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
