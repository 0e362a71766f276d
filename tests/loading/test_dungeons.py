"""Reading boards of spaces. docs/problems.md has an example of each code; these are the other ways into them."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
import yaml

import skirmish
from tests.cli.test_damaged_files import cases_in, damaged, only_document
from tests.support.commands import run, run_json
from tests.support.reading import (
    checked,
    codes,
    filed,
    only_problem,
    problems,
    schema,
)
from tests.support.sizes import choose_size

ROOT = Path(__file__).parents[2]
GRID = "grid: |\n  ....\n  .##.\n"
WEAPON = "weapon: {type: melee, dice: [d6], damage: [1, 2]}"
RAT = f"profiles:\n  rat: {{size: small, move: 2, {WEAPON}}}\n"


def with_rat(keys="", rest=""):
    return f"{GRID}{RAT}hostiles:\n  rat: {{at: a1, profile: rat, {keys}}}\n{rest}"


def with_case(keys):
    return with_rat(rest=f"heroes:\n  hunter: {{at: d1, defence: d8}}\ncases:\n  - {{hostile: rat, {keys}}}\n")


def turn(text, **how):
    return skirmish.loads(text).hostiles(**how).turns[0]


def floor(text, *squares):
    """Those of the squares that can be measured to."""
    file = filed(text)
    return [square for square in squares if run("measure", file, square, square).exit_code == 0]


HUNTER = "heroes: {hunter: {at: d1, defence: d8}}"


def test_any_letter_case_and_a_phones_punctuation_read_the_same():
    clean = with_rat("actions: {hold: []}, behaviour: {1-3: hold, 4-9: advance, 10-12: charge}")
    typed = (
        "GRID: |\r\n  ….  \r\n\r\n  .##.\r\n"
        "Hostiles:\r\n  rat:\r\n    At: A1\r\n    Size: Small\r\n    MOVE: 02\r\n"
        "    Weapon: {Type: Melee, Dice: D6, Damage: '1, 2'}\r\n    Actions:\r\n      hold:\r\n"
        "    Behavior: {1–3: Hold, 4 to 9: ADVANCE, 10+: Charge, note: slow}\r\n"
    )

    def played(text):
        file = filed(text + HUNTER)
        return [run_json("hostiles", file, "--dice", f"{roll},success,fail")["turns"][0] for roll in range(1, 13)]

    assert (turns := played(typed)) == played(clean)
    assert [turn["action"] for turn in turns] == ["hold"] * 3 + ["advance"] * 6 + ["charge"] * 3
    assert floor(typed, "d1", "e1", "a2", "b2", "c2", "d2", "a3") == ["d1", "a2", "d2"]


@pytest.mark.parametrize("grid", ['"#..\\n..#"', '["#..", "..#"]', "|-\n    #..\n    ..#", "&g |\n  #..\n  ..#\n# end"])
def test_ways_of_writing_a_grid(grid):
    assert floor(f"grid: {grid}\n", "a1", "b1", "c1", "d1", "a2", "b2", "c2", "a3") == ["b1", "c1", "a2", "b2"]


@pytest.mark.parametrize(
    "grid", ["\n  ....\n  ....", "\n  #..#", ">\n  ..\n  ..", "|\n", "\n  - ..\n  - #.", "|\n    ....\n  ####", "[]"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_grid_that_yaml_would_mangle_is_refused(grid, newline):
    assert codes(f"grid: {grid}\n".replace("\n", newline)) == ["grid-layout"]


def test_a_mistake_in_a_grid_points_at_its_square():
    problem = only_problem("name: x\ngrid: | # the map\n  ....\n\n  .#o.\n")
    assert (problem.line, problem.column, "c2" in problem.message) == (5, 5, True)


def test_dice_can_be_changed_added_and_counted():
    text = "conventions: {dice: {D6: [3, 2, 1], Red: [0, 1, 1]}}\n"
    text += with_rat("weapon: {type: dual, dice: [2d6, red, d8], damage: [0, 3]}", HUNTER)
    assert len(turn(text, action="advance", seed=1).attacks[0].weapon_dice) == 4
    # Only a critical hurts. None shows on 5/6 x 5/6 x 1/2 x 3/4 = 25/96, and half of a d8's sides stop nothing.
    assert turn(text, action="advance").chances[3] == Fraction(71, 96) / 2


def test_its_own_keys_replace_a_profiles():
    # Being small still, it shares a1 with another.
    text = with_rat("move: 1", f"  twin: {{at: a1, profile: rat}}\n{HUNTER}")
    assert [it.route[-1] for it in skirmish.loads(text).hostiles(action="advance").turns] == ["b1", "c1"]
    text = (
        f"{GRID}profiles: {{old: {{defence: d6, grievous: 2}}}}\nheroes: {{a: {{at: a1, profile: old, wounds: 1}}}}\n"
    )
    hero = (
        skirmish.loads(f"{text}hostiles: {{rat: {{at: d1, size: small, move: 1, {WEAPON}}}}}")
        .hostiles(action="advance")
        .heroes["a"]
    )
    assert (hero.wounds, hero.grievous) == (1, 2)


def test_a_hero_who_is_out_takes_no_room():
    assert codes(with_rat(rest="heroes: {gone: {at: a1, defence: d8, out: true}}")) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("heroes: {a: {at: a1, defence: d8}}", "missing-key"),
        ("gird: |\n  ..\nheroes: {a: {at: a1, defence: d8}}", "unknown-key"),
        ("models: {a: {at: [1, 2]}}\ngrid: 1", "unknown-key"),
        (GRID + "spaces: {a: [b]}", "conflicting-keys"),
        (GRID + "sees: {a1: [d1]}", "conflicting-keys"),
        ("spaces: {a: [a]}", "self-reference"),
        ("spaces: {a: [b]}\nsees: {a: [c]}", "unknown-space"),
        ("spaces: {a: {b: c}}\nheroes: {h: {at: b, defence: d8}}", "wrong-type"),
        (GRID + "heroes: {a: {at: a0, defence: d8}}", "unknown-space"),
        (GRID + "heroes: {a: {at: e1, defence: d8}}", "unknown-space"),
        (GRID + "heroes: {a: {at: a1}}", "missing-key"),
        (GRID + "heroes: {a: {at: a1, defence: d8, wounds: 1, grievous: 4}}", "impossible-wounds"),
        (GRID + "conventions: {space_holds: 1}\nheroes: {a: &a {at: a1, defence: d8}, b: *a}", "overfull"),
        (GRID + "conventions: {space_holds: many}\nheroes: {a: &a {at: a1, defence: d8}, b: *a, c: *a}", "wrong-type"),
        (GRID + "conventions: {dice: {d4: [0, 0, 0]}}\nheroes: {a: {at: a1, defence: d4}}", "out-of-range"),
        (GRID + "heroes:\n  a: {at: a1, defence: d10}\n  b: {at: b1, defence: d10}", "unknown-die"),
        (GRID + RAT, "unused"),
        (GRID + RAT + "heroes: {a: {at: a1, profile: rat}}", "unknown-key"),
        (GRID + RAT + "hostiles: {a: {at: a1, profile: rta}}", "unknown-id"),
        (with_rat(rest="heroes: {rat: {at: d1, defence: d8}}"), "duplicate-id"),
        (with_rat("actions: {Charge: [move]}"), "duplicate-id"),
        (with_rat("actions: {run: [mvoe]}, behaviour: {1-12: run}"), "unknown-word"),
        (with_rat("behaviour: {0-12: advance}"), "out-of-range"),
        (with_rat("behaviour: {12-1: advance}"), "out-of-range"),
        (with_rat("behaviour: {all: advance}"), "wrong-type"),
        (with_rat("behaviour: {1-12: advance, 1-12: charge}"), "behaviour-overlap"),
        (with_rat("weapon: {type: melee, dice: [], damage: [1, 2]}"), "out-of-range"),
        (with_rat("weapon: {type: melee, dice: 21d6, damage: [1, 2]}"), "out-of-range"),
        (with_rat("weapon: {type: melee, dice: d6, damage: [1, -2]}"), "out-of-range"),
        (with_rat("move: 101"), "out-of-range"),
        (with_rat(f"actions: {{long: [{'move, ' * 21}]}}"), "too-many"),
        ("grid: |\n" + f"  {'.' * 200}\n" * 201, "too-many"),
        (GRID + "heroes:\n" + "".join(f"  h{n}: {{}}\n" for n in range(101)), "too-many"),
        (with_case("name: no action"), "missing-key"),
        (with_case("action: fly"), "unknown-action"),
        (with_case("action: advance, dice: [hit]"), "unknown-word"),
        (with_case("action: advance, dice: [fail], seed: 1"), "conflicting-keys"),
        (with_case("action: advance, place: {rat: {at: d1}}"), "shared-space"),
        (with_case("action: advance, place: {rat: {at: b2}}"), "in-wall"),
        (with_case("action: advance, place: {hunter: {move: 2}}"), "unknown-key"),
        (with_case("action: advance, place: {bat: {at: b1}}"), "unknown-id"),
        (with_case("action: advance, expect: {}"), "empty-expect"),
        (with_case("action: advance, expect: {targets: [rat]}"), "unknown-id"),
        (with_case("action: advance, expect: {route: [a1, x1]}"), "unknown-space"),
    ],
    ids=lambda value: value[-45:],
)
def test_one_mistake_gives_one_message(text, code):
    assert codes(text) == [code]


def test_a_mistake_does_not_hide_one_in_another_entry():
    heroes = "heroes: {a: {at: [1, 2], defence: d8}, b: {at: a1, defence: d7}}"
    assert codes(GRID + heroes) == ["wrong-type", "unknown-die"]


def test_a_weapons_dice_are_looked_up_once_its_keys_can_be_read():
    assert codes(with_rat("weapon: {type: claw, dice: d7, damage: [1, 2]}")) == ["unknown-word"]
    assert codes(with_rat("weapon: {type: melee, dice: d7, damage: [1, 2]}")) == ["unknown-die"]


@pytest.mark.parametrize(
    ("keys", "rest", "expected"),
    [
        ("behaviour: {1-3: charge, 3-5: advance, 6-9: charge}", "", ["behaviour-gap", "behaviour-overlap"]),
        ("behaviour: {1-3: charge, 3-7: advance, 9-12: charge}", "", ["behaviour-overlap"]),
        ("behaviour: {1-3: charge, 3-8: advance, 8-12: charge}", "", ["behaviour-overlap", "behaviour-overlap"]),
        ("behaviour: {1-11: advance}", "  ogre: {at: a1, profile: rat, size: large}", ["behaviour-gap"]),
        ("behaviour: {1-12: advance}", "  ogre: {at: a1, profile: rat, size: large}", ["overfull"]),
        ("", "heroes: {ann: {at: a1, defence: d8, wounds: 2}}", ["impossible-wounds"]),
        ("", "heroes: {ann: {at: a1, defence: d8, wounds: 1}}", ["shared-space"]),
        ("", "heroes: {ann: {at: a1, defence: d8, wounds: 2, out: true}}", ["impossible-wounds"]),
        ("size: smal", "  ogre: {at: a1, profile: rat}\n  bat: {at: a1, profile: rat}", ["unknown-word"]),
    ],
)
def test_a_mistake_in_a_model_hides_a_crowded_space_only_if_it_bears_on_the_room(keys, rest, expected):
    assert sorted(codes(with_rat(keys, rest))) == expected


def test_what_a_case_expects_is_spelt_as_the_json_is():
    text = with_case("action: Advance, expect: {action: ADVANCE, ends: C1, damage: null, chances: {0: 10/12}}")
    # It all holds but the chance, which is 3/4.
    (difference,) = checked(text)["cases"][0]["differences"]
    assert (difference["key"], difference["expected"]) == ("chances", {"0": "5/6"})


@pytest.mark.parametrize(
    ("text", "right"),
    [
        *((text, True) for text in (ROOT / "tests/cases/hostiles.yaml").read_text("utf-8").split("---\n")),
        ("spaces: {hall: null, note: x}", True),
        ("grid: '.x.'", False),
        (with_rat("size: tiny"), False),
        (with_rat("weapon: {type: melee, dice: [d6], damage: [1]}"), False),
        (with_case("action: advance, expect: {visible: true}"), False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_schema_and_the_loader_agree(text, right):
    document = json.loads(json.dumps(yaml.safe_load(text)))
    assert schema().is_valid(document) == right == (codes(text) == [])


@pytest.mark.parametrize("name", ["catacombs", "bat-swarm"])
def test_a_damaged_file_gives_located_messages_or_loses_nothing(name):
    rng, whole = random.Random(name), (ROOT / "scenarios" / f"{name}.yaml").read_text("utf-8")
    for _ in range(choose_size(40, 120)):
        found = problems(text := damaged(whole, rng))
        lines = text.split("\n")
        assert all(1 <= it.column <= len(lines[it.line - 1]) + 1 for it in found), text
        if all(it.level == "warning" for it in found) and "hostiles" in (document := only_document(text)):
            dungeon = skirmish.loads(text)
            for key, ids in (("heroes", dungeon.hero_ids), ("hostiles", dungeon.hostile_ids)):
                assert set(document.get(key) or ()) - {"note"} == set(ids), text
            assert cases_in(text) == len(document.get("cases") or ()), text
