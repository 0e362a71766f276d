"""Zones and objectives in a file: their shapes and heights, where they may lie, and who can reach them."""

import json
import math
import random
from dataclasses import replace

import pytest
from click.testing import CliRunner

import skirmish
from skirmish.analysis.deployment import side_spots
from skirmish.analysis.standard import STANDARD_MODEL
from skirmish.cli.check import command as check
from skirmish.cli.validate import command as validate
from skirmish.loading import overridden, parse_target, read_text
from skirmish.table.placement import is_legal
from skirmish.table.zones import footholds
from tests.support.reading import codes, only_problem, scenario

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
    shape = scenario(zones(f"side: red, {keys}")).table.zones["a"].shape
    assert (*shape.bounds, shape.area) == pytest.approx((*bounds, area))


def test_a_copy_is_mirrored_turned_and_shifted_and_keeps_its_place_in_the_file():
    first = "side: blue, copy: b, mirror: point, rotation: 90, shift: [-1, -2]"
    table = scenario(zones(first, "side: red, rect: {corner: [0, 0], size: [6, 2]}", "copy: b, mirror: x")).table
    assert [(it.id, it.side, it.shape.bounds) for it in table.zones.values()] == [
        ("a", "blue", (31, 18, 33, 24)),
        ("b", "red", (0, 0, 6, 2)),
        ("c", "red", (30, 0, 36, 2)),
    ]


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
    assert scenario(objective(keys)).table.objectives["safe"].feet == pytest.approx(feet)


def test_the_conventions_of_fairness():
    conventions = scenario("conventions: {fair_exposure: 25%, fair distance: 127mm}").table.conventions
    assert (conventions.fair_exposure, conventions.fair_distance) == pytest.approx((0.25, 5))


STRIP = "side: red, edge: south, depth: 3"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (zones("edge: south, depth: 3"), "missing-key", "needs a 'side'"),
        (zones("side: red"), "missing-key", "rect, circle, polygon, line or edge"),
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
    (loaded,) = read_text(text).scenarios
    (problem,) = loaded.problems
    assert (problem.code, words in problem.message) == (code, True), problem.message
    assert problem.spot == pytest.approx(spot)
    assert "a" in loaded.table.zones or "safe" in loaded.table.objectives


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
def test_an_objective_behind_too_narrow_a_gap_is_warned_of_only_in_a_thorough_reading(red):
    (problem,) = read_text(divided(0.75, red), thorough=True).problems
    assert (problem.level, problem.code, problem.spot) == ("warning", "unreachable-objective", (18, 18))
    assert problem.message.startswith("'red' has no route to 'safe'")
    assert read_text(divided(0.75, red)).problems == read_text(divided(1.25, red), thorough=True).problems == ()


@pytest.mark.parametrize(("at", "found"), [("[20, 20]", ["unreachable-objective"]), ("[30, 20]", [])])
def test_an_objective_is_reached_with_no_board(at, found):
    pen = "terrain: {pen: {kind: wall, circle: {at: [20, 20], diameter: 6}, hollow: true}}\n"
    text = objective(f"at: {at}", zones("side: red, circle: {at: [5, 5], diameter: 6}", table=pen))
    assert [it.code for it in read_text(text, thorough=True).problems] == found


def test_validate_is_thorough(tmp_path):
    (path := tmp_path / "raid.yaml").write_text(divided(0.75))
    result = CliRunner().invoke(validate, [str(path), "--json", "--strict"])
    assert (result.exit_code, [it["code"] for it in json.loads(result.output)]) == (1, ["unreachable-objective"])


RAID = objective("at: [18, 12]", zones(STRIP)) + "models: {spy: {at: [8, 12], base: 1in}}\n"


def test_a_route_case_may_name_an_objective(tmp_path):
    case = "{from: spy, route: safe, only_placed: true, place: {spy: {at: [10, 12]}}, expect: {to: safe, length: 7.5}}"
    (path := tmp_path / "raid.yaml").write_text(f"{RAID}cases: [{case}]")
    result = CliRunner().invoke(check, [str(path)])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("keys", "words"), [("to: safe", "'safe' is an objective"), ("route: saef", "did you mean 'safe'")]
)
def test_only_a_route_names_an_objective(keys, words):
    assert words in only_problem(f"{RAID}cases: [{{from: spy, {keys}}}]").message


def test_an_objective_whose_id_looks_like_a_point_is_named():
    assert parse_target(scenario("objectives: {'1,2': {at: [3, 4]}}").table, "1,2") == "1,2"


def test_they_outlast_flags_placing_playing_and_saving(tmp_path):
    text = f"{RAID}activations: [{{model: spy, actions: [{{move: {{at: [9, 12]}}}}]}}]\n"
    loaded, start = scenario(text), skirmish.loads(text)
    start.after(start.play()).place("spy", at=(4, 4)).save(path := tmp_path / "later.yaml")
    for table in (overridden(loaded, tolerance="0.1", place=["spy=4,4"]).table, scenario(path.read_text()).table):
        assert table.models["spy"].at == (4, 4)
        assert (table.zones["a"].shape.bounds, table.objectives["safe"].at) == ((0, 0, 36, 3), (18, 12))


def test_a_zone_with_a_spot_on_a_fine_lattice_has_room_and_every_foothold_is_legal():
    dice, outcomes = random.Random(1), set()
    for _ in range(40):
        text = "board: {width: 8, depth: 8}\nterrain:\n"
        for name in range(6):
            at, turn = [round(dice.uniform(2.5, 5.5), 2) for _ in "xy"], dice.randrange(90)
            height = dice.choice(["", "", ", height: 0.5", ", height: 0.1, elevation: 1"])
            text += f"  p{name}: {{kind: wall, rect: {{at: {at}, size: [3, 0.4], rotation: {turn}}}{height}}}\n"
        (loaded,) = read_text(zones("side: red, rect: {at: [4, 4], size: [2, 2]}", table=text)).scenarios
        table = loaded.table
        found = list(footholds(table, table.zones["a"], STANDARD_MODEL))
        assert found or not len(side_spots(table, "red", 0.1)[0])
        assert all(is_legal(table, replace(STANDARD_MODEL.moved_to(at), feet=feet)) for at, feet in found)
        assert [it.code for it in loaded.errors] == ([] if found else ["no-room"])
        outcomes.add(bool(found))
    assert outcomes == {True, False}
