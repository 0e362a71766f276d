"""Reading a board's thin walls and doors, and its hostiles' health and damage."""

from statistics import fmean
from xml.etree import ElementTree

import pytest
import yaml

import skirmish
from tests.support.commands import run
from tests.support.drawn import SVG
from tests.support.reading import (
    codes,
    errors,
    filed,
    schema,
)

GRID = "grid: |\n  ...\n  .#.\n"
ROOMS = "spaces: {hall: [nave], nave: [crypt]}\n"
VAULT = "doors: {vault: {between: [nave, crypt]}}\n"


def rat(damage="1/2", keys=""):
    return f"{GRID}hostiles:\n  rat:\n    <<: {{at: a1, size: small, move: 1, {keys}}}\n" + (
        f"    weapon:\n      type: melee\n      dice: d6\n      damage: {damage}\n"
    )


@pytest.mark.parametrize("damage", ["1/2", "1 / 2", "'1/2'", "[1/2]", "½", "“1/2”", "[1, 2]", "1, 2"])
def test_damage_as_the_rulebook_prints_it(damage):
    dungeon = skirmish.loads(rat(damage) + "heroes: {ann: {at: b1, defence: d8}}")
    turns = [dungeon.hostiles(action="advance", dice=[face, "fail"]).turns[0] for face in ("success", "critical")]
    assert [turn.damage for turn in turns] == [1, 2]


@pytest.mark.parametrize("damage", ["1/2/3", "1/", "/2", "1/x", "0.5", "1.5/2", "[1/2, 3]", "1½", "½1", "a/b"])
def test_damage_that_is_not_two_whole_numbers(damage):
    assert codes(rat(damage)) == ["wrong-type"]


@pytest.mark.parametrize(
    ("keys", "slain"), [("", False), ("hurt: 1", True), ("health: 3, hurt: 2", False), ("health: 3, hurt: 5", True)]
)
def test_a_hostile_is_slain_when_hurt_by_its_health(keys, slain):
    assert skirmish.loads(rat(keys=keys)).hostiles(action="advance").slain == ["rat"] * slain
    assert codes(rat(keys=keys) + "heroes: {ann: {at: a1, defence: d8}}\n") == ([] if slain else ["shared-space"])


@pytest.mark.parametrize("walls", ["[[a1, b1]]", "\n  - [A1, B1]", "\n  - a1, b1", "\n  - - a1\n    - b1"])
def test_ways_of_typing_a_thin_wall(walls):
    dungeon = skirmish.loads(f"{GRID}walls: {walls}\n")
    assert [dungeon.measure(*ends).adjacent for ends in (("a1", "b1"), ("b1", "c1"), ("a1", "a2"))] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{GRID}walls: [a1, b1]", "wrong-type"),
        (f"{GRID}walls: [[a1, b1, c1]]", "wrong-type"),
        (f"{GRID}walls: [[a1, c1]]", "spaces-apart"),
        (f"{GRID}walls: [[a1, a1]]", "spaces-apart"),
        (f"{GRID}walls: [[b1, b2]]", "in-wall"),
        (f"{GRID}walls: [[c1, d1]]", "unknown-space"),
        (f"{GRID}walls: [[a1, b1], [b1, a1]]", "doubled-wall"),
        (f"{GRID}doors: {{one: {{between: [a2, b1]}}}}", "spaces-apart"),
        (f"{GRID}doors: {{one: {{between: [a1, b1]}}, two: {{between: [b1, a1], open: yes}}}}", "doubled-wall"),
        (f"{GRID}doors: {{one: {{open: true}}}}", "missing-key"),
        (f"{ROOMS}doors: {{one: {{between: [hall, crypt]}}}}", "spaces-apart"),
        (f"{ROOMS}{VAULT}sees: {{hall: [{{space: crypt, through: [valt]}}]}}", "unknown-id"),
        (f"{ROOMS}{VAULT}sees: {{hall: [{{space: crpyt, through: [vault]}}]}}", "unknown-space"),
        (f"{ROOMS}{VAULT}sees: {{hall: [{{through: [vault]}}]}}", "missing-key"),
        (
            f"{ROOMS}doors: {{vault: {{between: [nave]}}}}\nsees: {{hall: {{space: crypt, through: vault}}}}",
            "wrong-type",
        ),
        (rat() + "cases: [{hostile: rat, action: advance, doors: {vault: open}}]", "unknown-id"),
        (rat(keys="health: 0"), "out-of-range"),
        (f"{GRID}heroes: {{ann: {{at: a1, defence: d8, health: 3}}}}", "unknown-key"),
    ],
)
def test_one_mistake_gives_one_message(text, code):
    assert codes(text) == [code]


def test_the_spaces_of_a_misplaced_door_are_marked(tmp_path):
    run("validate", filed(f"{GRID}doors: {{one: {{between: [a1, c1]}}}}"), "--svg", svg := tmp_path / "a.svg")
    board = ElementTree.parse(svg).find(f"{SVG}svg")
    columns = {float(it.get("x")): it.text for it in board.iter(f"{SVG}text") if it.text in "abc"}
    outlines = [it.get("d").strip("MZ").split()[::2] for it in board if it.get("stroke-width") == "3"]
    assert [columns[fmean(map(float, across))] for across in outlines] == ["a", "c"]


@pytest.mark.parametrize("sees", ["[{space: crypt, through: [vault]}]", "{space: crypt, through: vault}"])
def test_sight_through_a_door_is_read_and_the_schema_allows_it(sees):
    text = f"{ROOMS}{VAULT}walls: [[hall, nave]]\nsees: {{hall: {sees}}}\n"
    shut = skirmish.loads(text)
    assert [it.measure("hall", "crypt").visible for it in (shut, shut.open("vault"))] == [False, True]
    assert schema().is_valid(yaml.safe_load(text))
    assert not schema().is_valid(yaml.safe_load(text.replace("[[hall, nave]]", "[hall, nave]")))
    assert not schema().is_valid(yaml.safe_load(text.replace("through", "via")))


@pytest.mark.parametrize(
    ("text", "found"),
    [(rat("1/2/3"), "'1/2/3'"), (GRID + "walls: [a1, b1]", "'[a1, b1]'"), (GRID + "walls: [[a1]]", "'[a1]'")],
)
def test_a_value_of_the_wrong_shape_is_quoted(text, found):
    (error,) = errors(text)
    assert error.message.endswith(f"but has {found}")
