import json
import math
import random
from itertools import product

import pytest
import shapely
from shapely import Polygon, box

import skirmish
from tests.support.drawn import drawn
from tests.support.reading import (
    codes,
    rulings,
)


def terrain(*entries, rest=""):
    return f"{rest}\nterrain:\n" + "".join(f"  {entry}\n" for entry in entries)


def assert_lies_on(outline, name, text):
    """Specks on each corner of the outline, and all round it, are as far from the piece as from that."""
    nudges = [(0, 0), *product((-0.1, 0.1), repeat=2)]
    spots = [(x + dx, y + dy) for x, y in set(map(tuple, shapely.get_coordinates(outline))) for dx, dy in nudges]
    cases = [f"{{from: speck, to: {name}, place: {{speck: {{at: [{x}, {y}]}}}}}}" for x, y in spots]
    found = rulings(f"{text}models: {{speck: {{at: [0, 0], base: 0.02in, health: 0}}}}\ncases: [{', '.join(cases)}]")
    wanted = [max(0, outline.distance(shapely.Point(spot)) - 0.01) for spot in spots]
    assert [it["distance"] for it in found] == pytest.approx(wanted, abs=1e-6)


def effects(text, start, end):
    """On sight from a model at the start, of one at the end that touches the piece between: (visible, cover)."""
    table = skirmish.loads(f"{text}models: {{a: {{at: {start}, base: 10mm}}, b: {{at: {end}, base: 0.5in}}}}")
    found = table.measure("a", "b")
    return found.visible, found.cover


@pytest.mark.parametrize(
    ("shape", "outline"),
    [
        ("rect: {at: [5, 5], size: [4, 2]}", box(3, 4, 7, 6)),
        ("rect: {at: [5, 5], size: [4, 2], rotation: 90}", box(4, 3, 6, 7)),
        ("rect: {corner: [5, 5], size: [4, 2]}", box(5, 5, 9, 7)),
        ("rect: {corner: [5, 5], size: [4, 2], rotation: 90}", box(3, 5, 5, 9)),
        ("line: [[0, 0], [4, 0]]", box(0, -0.125, 4, 0.125)),
        ("line: [[0, 0], [4, 0], [4, 4]], width: 1", box(0, -0.5, 4.5, 4) - box(0, 0.5, 3.5, 4)),
        (
            "line: [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]], width: 1",
            box(-0.5, -0.5, 4.5, 4.5) - box(0.5, 0.5, 3.5, 3.5),
        ),
        (
            "polygon: [[0, 0], [4, 0], [4, 4], [0, 4]], holes: [[[1, 1], [2, 1], [2, 2]]]",
            box(0, 0, 4, 4) - Polygon([(1, 1), (2, 1), (2, 2)]),
        ),
    ],
)
def test_shapes(shape, outline):
    assert_lies_on(outline, "it", terrain(f"it: {{kind: wall, {shape}}}"))


CHAPEL = """chapel:
    kind: wall
    cover: soft
    line: [[2, 4], [12, 4]]
    width: 0.5
    openings:
      slit: {kind: window, from: 1, width: 1}
      porch: {kind: door, from: 4, width: 2, open: true}
      gate: {kind: door, from: 9, width: 1}"""


@pytest.mark.parametrize(
    ("name", "spans", "x", "visible", "cover"),
    [
        ("chapel", [(2, 3), (4, 6), (8, 11)], 9.5, False, "soft"),
        ("slit", [(3, 4)], 3.5, True, "hard"),
        ("porch", [(6, 8)], 7, True, "none"),
        ("gate", [(11, 12)], 11.5, False, "soft"),
    ],
)
def test_openings_are_pieces_cut_from_their_wall(name, spans, x, visible, cover):
    assert_lies_on(shapely.union_all([box(west, 3.75, east, 4.25) for west, east in spans]), name, terrain(CHAPEL))
    assert effects(terrain(CHAPEL), [x, 0], [x, 4.5]) == (visible, cover)


def test_a_wall_that_is_all_door_leaves_only_the_door():
    wall = "w: {kind: wall, line: [[0, 0], [2, 0]], openings: {d: {kind: door, from: 0, width: 2}}}"
    assert skirmish.loads(terrain(wall)).terrain == ["d"]


@pytest.mark.parametrize(
    ("keys", "corners"),
    [
        ("mirror: x", [(28, 2), (24, 2), (28, 4)]),
        ("mirror: y", [(2, 18), (6, 18), (2, 16)]),
        ("mirror: point", [(28, 18), (24, 18), (28, 16)]),
        ("shift: [10, 1]", [(12, 3), (16, 3), (12, 5)]),
        ("rotation: 90", [(5, 1), (5, 5), (3, 1)]),
        ("mirror: y, rotation: 180, shift: [1, 0]", [(7, 16), (3, 16), (7, 18)]),
    ],
)
def test_copies(keys, corners):
    original = "it: {kind: woods, cover: none, polygon: [[2, 2], [6, 2], [2, 4]]}"
    text = terrain(f"copy: {{copy: it, {keys}}}", original, rest="board: {width: 30, depth: 20}")
    assert_lies_on(Polygon(corners), "copy", text)


def test_a_copy_has_the_sight_and_the_cover_of_its_original():
    text = terrain(
        "it: {kind: woods, cover: none, rect: {at: [0, 9], size: [2, 2]}}", "copy: {copy: it, shift: [0, -9]}"
    )
    table = skirmish.loads(text + "models: {a: {at: [-3, 0]}, b: {at: [0, 0], base: 1in}}")
    assert (table.measure("a", "b").woods, table.measure("a", "b").cover) == (pytest.approx(0.5), "none")


def test_a_copy_has_openings_of_its_own_and_a_circle_stays_true():
    text = terrain(
        CHAPEL,
        "far: {copy: chapel, mirror: point}",
        "third: {copy: far, shift: [0, -5]}",
        "copse: {kind: woods, circle: {at: [5, 10], diameter: 2}}",
        "tower: {copy: copse, kind: building, mirror: x}",
        rest="board: {width: 30, depth: 20}",
    )
    assert_lies_on(box(26, 15.75, 27, 16.25), "far.slit", text)
    assert_lies_on(box(26, 10.75, 27, 11.25), "third.slit", text)
    table = skirmish.loads(text + "models: {a: {at: [22, 6], base: 1in}}")
    assert table.measure("a", "tower").distance == pytest.approx(3.5, abs=1e-12)
    assert "tower" in table.measure("a", (25.66, 10.88)).blocked_by


LINE = "kind: wall, line: [[0, 0], [9, 0]]"


@pytest.mark.parametrize(
    ("entries", "code"),
    [
        (["a: {copy: a}"], "loop"),
        (["a: {copy: b}", "b: {copy: c}", "c: {copy: b}"], "loop"),
        ([f"a: {{{LINE}}}", "b: {copy: a, mirror: x}"], "missing-key"),
        ([f"a: {{{LINE}}}", "b: {copy: a, shift: [99999, 0]}"], "too-far"),
        (["a: {kind: wal, line: [[0, 0], [9, 0]]}", "b: {copy: a}"], "unknown-word"),
        ([f"a: {{{LINE}, circle: {{at: [1, 1], diameter: 1}}}}"], "conflicting-keys"),
        (["a: {kind: wall, rect: {at: [1, 1], size: [2, 2]}, rotation: 30}"], "conflicting-keys"),
        (["a: {kind: wall, rect: {at: [1, 1], corner: [0, 0], size: [2, 2]}}"], "conflicting-keys"),
        (["a: {kind: wall, rect: {size: [2, 2]}}"], "missing-key"),
        (["a: {kind: wall, at: [1, 1], size: [2, 2]}"], "unknown-key"),
        (["a: {line: [[0, 0], [9, 0]]}"], "missing-key"),
        (["a: {kind: wall, line: [[1, 1], [1, 1]]}"], "no-area"),
        (["a: {kind: wall, polygon: []}"], "no-area"),
        ([f"a: {{{LINE}, openings: {{a: {{kind: door, from: 1, width: 1}}}}}}"], "duplicate-id"),
        ([f"a: {{{LINE}, openings: {{b: {{kind: window, from: 1, width: 1, open: no}}}}}}"], "conflicting-keys"),
        ([CHAPEL.replace("from: 4", "from: 1.5")], "bad-opening"),
    ],
)
def test_each_mistake_gives_one_message(entries, code):
    assert codes(terrain(*entries)) == [code]


def test_a_crossing_is_marked_on_a_likeness_of_the_polygon():
    text = terrain("a: {kind: wall, polygon: [[0, 0], [6, 2], [6, 0], [0, 2]]}", rest="board: {width: 9, depth: 9}")
    picture = drawn(text, 9)
    assert picture.marks == [pytest.approx((3, 1), abs=0.01)]
    assert pytest.approx(6, abs=0.01) in [shape.area for shape in picture.shapes]


WEST = "west: {kind: wall, line: [[0, 0], [6, 0]]}"


@pytest.mark.parametrize(
    ("entries", "warned"),
    [
        ([WEST, "east: {kind: wall, line: [[6.049, 0], [9, 0]]}"], True),
        ([WEST, "east: {kind: wall, line: [[6.05, 0], [9, 0]]}"], False),
        ([WEST, "east: {kind: wall, line: [[6, 0], [9, 0]]}"], False),
        ([WEST, "east: {kind: hedge, line: [[6.02, 0], [9, 0]]}"], False),
        ([WEST, "tower: {kind: building, circle: {at: [7.01, 0], diameter: 2}}"], True),
        (
            [
                WEST,
                "east: {kind: wall, line: [[6.02, 0], [9, 0]]}",
                "post: {kind: wall, circle: {at: [6, 0], diameter: 1}}",
            ],
            False,
        ),
        ([WEST, "rest: {kind: wall, line: [[0, 0], [0, 5], [5, 5], [5, 0.145]]}"], True),
        (["ring: {kind: wall, line: [[2, 0], [5, 0], [5, 5], [0, 5], [0, 0], [1.98, 0]]}"], True),
        (["ring: {kind: wall, line: [[2, 0], [5, 0], [5, 5], [0, 5], [0, 0], [2.02, 0]]}"], False),
        ([CHAPEL], False),
    ],
)
def test_hairline_gaps(entries, warned):
    assert codes(terrain(*entries)) == ["hairline-gap"] * warned


@pytest.mark.parametrize("shape", ["polygon", "line"])
def test_a_scribble_is_refused_without_being_untangled(shape, monkeypatch):
    monkeypatch.setattr("shapely.make_valid", None)
    points = [[math.cos(turn), math.sin(turn)] for turn in random.Random(1).sample(range(5000), 1000)]
    assert codes(json.dumps({"terrain": {"wood": {"kind": "woods", shape: points}}})) == ["self-crossing"]


def test_a_piece_partly_off_the_board_and_woods_on_a_hill_are_no_mistakes():
    hill = {"kind": "hill", "circle": {"at": [-1, 5], "diameter": 4}}
    terrain = {"hill": hill, "copse": {"copy": "hill", "kind": "woods"}}
    assert codes(json.dumps({"board": {"width": 9, "depth": 9}, "terrain": terrain})) == []
