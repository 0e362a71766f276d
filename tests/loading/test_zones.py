"""Zones and objectives in a file: their shapes and heights, where they may lie, and who can reach them."""

import math

import pytest
import yaml

import skirmish
from tests.support.commands import run, run_json
from tests.support.drawn import drawn
from tests.support.reading import (
    codes,
    filed,
    only_problem,
    passes,
)

BOARD = "board: {width: 36, depth: 24}\n"
TOWN = f"""{BOARD}terrain:
  keep: {{kind: building, rect: {{corner: [2, 10], size: [4, 4]}}}}
  annex: {{copy: keep, shift: [4, 0]}}
  hotel: {{kind: building, rect: {{corner: [14, 10], size: [4, 4]}}, height: 3}}
  bridge: {{kind: floor, rect: {{corner: [18, 11], size: [6, 2]}}, elevation: 2.9}}
  copse: {{kind: woods, circle: {{at: [30, 12], diameter: 4}}}}
"""


def zones(*entries, table=BOARD):
    return table + "zones:\n" + "".join(f"  {name}: {{{keys}}}\n" for name, keys in zip("abc", entries, strict=False))


def objective(keys, table=TOWN):
    return f"{table}objectives:\n  safe: {{{keys}}}\n"


@pytest.mark.parametrize(
    ("keys", "bounds", "area"),
    [
        ("edge: south, depth: 3", (0, 0, 36, 3), 108),
        ("edge: North, depth: 76.2mm", (0, 21, 36, 24), 108),
        ("edge: west, depth: 5", (0, 0, 5, 24), 120),
        ("edge: east, depth: 5", (31, 0, 36, 24), 120),
        ("rect: {at: [10, 10], size: [6, 2], rotation: 90}", (9, 7, 11, 13), 12),
        ("rect: {corner: [0, 0], size: [10, 10]}, hollow: true, width: 2", (0, 0, 10, 10), 64),
        ("circle: {at: [0, 0], diameter: 12}", (-6, -6, 6, 6), 36 * math.pi),
        ("polygon: [[0, 0], [12, 0], [0, 12]], holes: [[[1, 1], [3, 1], [1, 3]]]", (0, 0, 12, 12), 70),
        ("line: [[4, 4], [14, 4]], width: 2", (4, 3, 14, 5), 20),
    ],
)
def test_shapes(keys, bounds, area):
    (shape,) = drawn(zones(f"side: red, {keys}"), 36).zones
    assert (shape.bounds, shape.area) == (pytest.approx(bounds, abs=0.01), pytest.approx(area, rel=0.001))


def test_a_copy_is_mirrored_turned_and_shifted_and_keeps_its_place_in_the_file():
    first = "side: blue, copy: b, mirror: point, rotation: 90, shift: [-1, -2]"
    text = zones(first, "side: red, rect: {corner: [0, 0], size: [6, 2]}", "copy: b, mirror: x")
    bounds = [(31, 18, 33, 24), (0, 0, 6, 2), (30, 0, 36, 2)]
    assert [it.bounds for it in drawn(text, 36).zones] == [pytest.approx(it, abs=0.01) for it in bounds]
    assert [(side, it.spots) for side, it in skirmish.loads(text).review().sides.items()] == [("blue", 12), ("red", 24)]


@pytest.mark.parametrize(
    ("keys", "feet"),
    [
        ("at: [12, 4]", 0),
        ("at: [16, 12]", 3),
        ("at: [20, 12]", 0),
        ("at: [20, 12], stands_on: bridge", 3),
        ("at: [20, 12, 3]", 3),
        ("at: [30, 12]", 0),
        ("at: [2, 12]", 0),
        ("at: [36, 24]", 0),
    ],
)
def test_an_objective_stands_as_a_point_does(keys, feet):
    """A model that stands at that height, over the objective, is there already."""
    x, y = yaml.safe_load(f"{{{keys}}}")["at"][:2]
    at = [min(x, 35.95) - 0.05 * (x == 2), min(y, 23.95), feet]
    table = skirmish.loads(objective(keys) + f"models: {{it: {{at: {at}, base: 0.1in}}}}")
    assert table.route("it", "safe").length < 0.05


def test_the_conventions_of_fairness():
    text = "conventions: {fair_exposure: 25%, fair distance: 127mm}\n"
    text += objective(
        "at: [4, 6]", zones(STRIP, "side: blue, edge: north, depth: 3", table="board: {width: 8, depth: 12}\n")
    )
    said = " ".join(run("review", filed(text)).stdout.split())
    assert "at most 25 " in said and 'at most 5"' in said


STRIP = "side: red, edge: south, depth: 3"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (zones("edge: south, depth: 3"), "missing-key", "needs a 'side'"),
        (zones("side: red"), "missing-key", "rect, circle, oval, polygon, line or edge"),
        (zones("side: red, edge: south"), "missing-key", "needs a 'depth'"),
        (zones("side: red, edge: south, width: 3"), "conflicting-keys", "give its 'depth'"),
        (zones("side: red, edge: south, deep: 3"), "unknown-key", "'depth'"),
        (zones("team: red, edge: south, depth: 3"), "unknown-key", "'side'"),
        (zones("side: red, edge: top, depth: 3"), "unknown-word", "'north'"),
        (zones("side: red, edge: south, depth: 0"), "out-of-range", "more than 0"),
        (zones(STRIP, table=""), "missing-key", "add a 'board'"),
        (zones(STRIP, table="board: {width: 36}\n"), "missing-key", "a board needs"),
        (zones(f"{STRIP}, circle: {{at: [5, 5], diameter: 4}}"), "conflicting-keys", "make it two zones"),
        (zones(f"{STRIP}, mirror: y"), "conflicting-keys", "goes with 'copy'"),
        (zones("side: red, circle: {at: [5, 5], diameter: 4}, depth: 3"), "conflicting-keys", "goes with 'edge'"),
        (zones("side: red, copy: keep", table=TOWN), "unknown-id", "no zone to copy"),
        (zones("side: red, copy: b", "side: blue, copy: a"), "loop", "a -> b -> a"),
        (zones("side: red, edge: sooth, depth: 3", "copy: a, mirror: y"), "unknown-word", "'south'"),
        (objective("stands_on: hotel"), "missing-key", "needs 'at'"),
        (objective("x: 3, y: 4"), "unknown-key", "'at'"),
        (objective("at: [16, 12, 3], stands_on: hotel"), "conflicting-keys", "keep one"),
        (objective("at: [4, 12], stands_on: hotle"), "unknown-id", "'hotel'"),
        (objective("at: [4, 12], stands_on: keep"), "not-underfoot", "no top"),
        (objective("at: [4, 4], stands_on: hotel"), "not-underfoot", "move the objective"),
        (objective("at: [12,5,3]"), "ambiguous-number", "up in the air"),
        (f"{TOWN}objectives: {{keep: {{at: [1, 1]}}}}", "duplicate-id", "an objective and a piece"),
        (objective("at: [1, 1]") + "models: {safe: {at: [3, 3]}}", "duplicate-id", "an objective and a model"),
        ("objectives: {safe: [3, 4]}", "wrong-type", "{at: [24, 24]}"),
        ("objectives: [[3, 4]]", "wrong-type", "by id"),
        ("conventions: {fair_exposure: 10}", "wrong-type", "from 0 to 1"),
    ],
)
def test_a_clumsy_entry_gives_one_message(text, code, words):
    problem = only_problem(text)
    assert (problem.code, words in problem.message) == (code, True), problem.message


@pytest.mark.parametrize(
    ("text", "code", "words", "spot"),
    [
        (zones(STRIP, "side: blue, edge: west, depth: 3"), "zones-overlap", "'b' overlaps 'a'", (1.5, 1.5)),
        (zones("side: red, polygon: [[0, 0], [38, 5], [0, 9]]", "copy: a, mirror: y"), "off-board", '2" over', (38, 5)),
        (zones("side: red, circle: {at: [-1, 5], diameter: 9}"), "off-board", "the centre", (-1, 5)),
        (zones("side: red, edge: south, depth: 24mm"), "no-room", "too narrow", (18, 12 / 25.4)),
        (zones("side: red, rect: {at: [4, 12], size: [5, 5]}", table=TOWN), "no-room", "nowhere", (4, 12)),
        (zones("side: red, polygon: [[0, 0], [4, 4], [4, 0], [0, 4]]"), "self-crossing", "[2, 2]", (2, 2)),
        (objective("at: [4, 12]"), "in-terrain", "inside 'keep'", (4, 12)),
        (objective("at: [6, 12]"), "in-terrain", "inside 'keep'", (6, 12)),
        (objective("at: [16, 12, 0]"), "in-terrain", "stands_on: hotel", (16, 12)),
        (objective("at: [37, 12]"), "off-board", '1" off', (37, 12)),
        (objective("at: [300, 300]"), "off-board", "millimetres", (300, 300)),
    ],
)
def test_what_is_badly_placed_is_marked_and_stays_on_the_table(text, code, words, spot):
    problem, picture = only_problem(text), drawn(text, 36)
    assert (problem.code, words in problem.message) == (code, True), problem.message
    assert picture.marks == [pytest.approx(spot, rel=0.001, abs=0.02)]
    assert picture.zones or "safe" in picture.words


@pytest.mark.parametrize(
    "text",
    [
        zones("side: red, edge: south, depth: 12", "side: blue, copy: a, mirror: y"),
        zones(STRIP, "side: red, edge: west, depth: 3"),
        zones("side: red, circle: {at: [5, 5], diameter: 6}", "side: blue, copy: a, shift: [3.6, 4.8]"),
        zones("side: red, edge: south, depth: 25mm"),
        zones("side: red, circle: {at: [5, 5], diameter: 25mm}"),
        zones("side: red, rect: {corner: [0.3, 0.3], size: [1, 1]}") + "models: {a: {at: [0.8, 0.8]}}",
        zones("side: red, rect: {at: [16, 12], size: [3, 3]}", table=TOWN),
        zones("side: red, rect: {corner: [1, 10], size: [5, 4]}", table=TOWN),
    ],
    ids=["abutting", "one side", "circles touch", "exact strip", "exact circle", "taken", "roof", "alley"],
)
def test_zones_that_are_well_placed(text):
    assert codes(text) == []


def divided(gap, red="edge: south, depth: 3", board=BOARD):
    """A wall across the board with a gap in it. The objective is on blue's side."""
    wall = f"line: [[0, 12], [36, 12]], openings: {{gate: {{kind: door, from: 9, width: {gap}, open: true}}}}"
    table = f"{board}terrain: {{wall: {{kind: wall, {wall}}}}}\nmodels: {{guard: {{at: [18, 18]}}}}\n"
    return objective("at: [18, 18]", zones(f"side: red, {red}", "side: blue, edge: north, depth: 3", table=table))


@pytest.mark.parametrize("red", ["edge: south, depth: 3", "rect: {corner: [0.3, 0.3], size: [1, 1]}"])
def test_an_objective_behind_too_narrow_a_gap_is_warned_of_only_by_validate(red):
    problem = only_problem(text := divided(0.75, red))
    assert (problem.level, problem.code) == ("warning", "unreachable-objective")
    assert problem.message.startswith("'red' has no route to 'safe'")
    assert drawn(text, 36).marks == [pytest.approx((18, 18), abs=0.3)]
    assert (run("measure", filed(text), "guard", "1,1").stderr, codes(divided(1.25, red))) == ("", [])


@pytest.mark.parametrize(("at", "found"), [("[20, 20]", ["unreachable-objective"]), ("[30, 20]", [])])
def test_an_objective_is_reached_with_no_board(at, found):
    pen = "terrain: {pen: {kind: wall, circle: {at: [20, 20], diameter: 6}, hollow: true}}\n"
    text = objective(f"at: {at}", zones("side: red, circle: {at: [5, 5], diameter: 6}", table=pen))
    assert codes(text) == found


RAID = objective("at: [18, 12]", zones(STRIP)) + "models: {spy: {at: [8, 12], base: 1in}}\n"


def test_a_route_case_may_name_an_objective():
    case = "{from: spy, route: safe, only_placed: true, place: {spy: {at: [10, 12]}}, expect: {to: safe, length: 7.5}}"
    assert passes(f"{RAID}cases: [{case}]") == [True]


@pytest.mark.parametrize(
    ("keys", "words"), [("to: safe", "'safe' is an objective"), ("route: saef", "did you mean 'safe'")]
)
def test_only_a_route_names_an_objective(keys, words):
    assert words in only_problem(f"{RAID}cases: [{{from: spy, {keys}}}]").message


def test_an_objective_whose_id_looks_like_a_point_is_named():
    file = filed("objectives: {'1,2': {at: [3, 4]}}\nmodels: {spy: {at: [9, 9]}}")
    assert run_json("route", file, "spy", "1,2")["to"] == "1,2"


def test_they_outlast_flags_placing_playing_and_saving(tmp_path):
    text = f"{RAID}activations: [{{model: spy, actions: [{{move: {{at: [9, 12]}}}}]}}]\n"
    start = skirmish.loads(text)
    start.after(start.play()).place("spy", at=(4, 4)).save(path := tmp_path / "later.yaml")
    length = pytest.approx(math.dist((4, 4), (18, 12)) - 0.5, abs=0.005)
    assert run_json("route", filed(text), "spy", "safe", "--tolerance", 0.1, "--place", "spy=4,4")["length"] == length
    assert skirmish.load(path).route("spy", "safe").length == length
    assert [it.bounds for it in drawn(path.read_text(), 36).zones] == [pytest.approx((0, 0, 36, 3), abs=0.01)]
