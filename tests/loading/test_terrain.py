import json
import math
import random

import pytest
import shapely

from skirmish.geometry.shapes import Disc, gap
from skirmish.loading import read_text
from tests.support.reading import codes, scenario


def terrain(*entries, rest=""):
    return f"{rest}\nterrain:\n" + "".join(f"  {entry}\n" for entry in entries)


def pieces(*entries, rest=""):
    return scenario(terrain(*entries, rest=rest)).table.terrain


@pytest.mark.parametrize(
    ("shape", "bounds", "area"),
    [
        ("rect: {at: [5, 5], size: [4, 2]}", (3, 4, 7, 6), 8),
        ("rect: {at: [5, 5], size: [4, 2], rotation: 90}", (4, 3, 6, 7), 8),
        ("rect: {corner: [5, 5], size: [4, 2]}", (5, 5, 9, 7), 8),
        ("rect: {corner: [5, 5], size: [4, 2], rotation: 90}", (3, 5, 5, 9), 8),
        ("line: [[0, 0], [4, 0]]", (0, -0.125, 4, 0.125), 1),
        ("line: [[0, 0], [4, 0], [4, 4]], width: 1", (0, -0.5, 4.5, 4), 8),
        ("line: [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]], width: 1", (-0.5, -0.5, 4.5, 4.5), 16),
        ("polygon: [[0, 0], [4, 0], [4, 4], [0, 4]], holes: [[[1, 1], [2, 1], [2, 2]]]", (0, 0, 4, 4), 15.5),
    ],
)
def test_shapes(shape, bounds, area):
    core = pieces(f"it: {{kind: wall, {shape}}}")["it"].shape.core
    assert (core.bounds, core.area) == (bounds, area)


CHAPEL = """chapel:
    kind: wall
    cover: soft
    line: [[2, 4], [12, 4]]
    width: 0.5
    openings:
      slit: {kind: window, from: 1, width: 1}
      porch: {kind: door, from: 4, width: 2, open: true}
      gate: {kind: door, from: 9, width: 1}"""


def test_openings_are_pieces_cut_from_their_wall():
    found = {
        name: (it.kind, it.sight, it.cover, it.part_of, it.shape.core.bounds) for name, it in pieces(CHAPEL).items()
    }
    assert found == {
        "chapel": ("wall", "blocks", "soft", None, (2, 3.75, 11, 4.25)),
        "slit": ("window", "clear", "hard", "chapel", (3, 3.75, 4, 4.25)),
        "porch": ("door", "clear", "none", "chapel", (6, 3.75, 8, 4.25)),
        "gate": ("door", "blocks", "soft", "chapel", (11, 3.75, 12, 4.25)),
    }


def test_on_a_slant_an_opening_leaves_no_seam_and_no_film():
    rng = random.Random(1)
    for _ in range(60):
        turn, start = rng.uniform(0, math.tau), rng.choice([0, 2, 4, 5, 6, 10])
        cos, sin = math.cos(turn), math.sin(turn)
        line = [[x * cos - y * sin + 7, x * sin + y * cos] for x, y in [(0, 0), (6, 0), (6, 6)]]
        wall, door = pieces(
            f"w: {{kind: wall, line: {line}, openings: {{d: {{kind: door, from: {start}, width: 2}}}}}}"
        ).values()
        assert wall.shape.area + door.shape.area == pytest.approx(12 * 0.25)
        assert door.shape.area == pytest.approx(2 * 0.25, abs=1e-5)
        assert all(part.distance(door.shape.core) < 1e-12 for part in shapely.get_parts(wall.shape.core))
        way = shapely.LineString(line).interpolate(start + 1)
        assert gap(wall.shape, Disc((way.x, way.y))) > 0.1
        assert all(part.area > 0.01 for part in shapely.get_parts(wall.shape.core))


def test_a_wall_that_is_all_door_leaves_only_the_door():
    assert list(pieces("w: {kind: wall, line: [[0, 0], [2, 0]], openings: {d: {kind: door, from: 0, width: 2}}}")) == [
        "d"
    ]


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
    copy = pieces(f"copy: {{copy: it, {keys}}}", original, rest="board: {width: 30, depth: 20}")["copy"]
    assert copy.shape.core.equals(shapely.Polygon(corners))
    assert (copy.kind, copy.sight, copy.cover) == ("woods", "obscures", "none")


def test_a_copy_has_openings_of_its_own_and_a_circle_stays_true():
    found = pieces(
        CHAPEL,
        "far: {copy: chapel, mirror: point}",
        "third: {copy: far, shift: [0, -5]}",
        "copse: {kind: woods, circle: {at: [5, 10], diameter: 2}}",
        "tower: {copy: copse, kind: building, mirror: x}",
        rest="board: {width: 30, depth: 20}",
    )
    assert (found["far.slit"].part_of, found["far.slit"].shape.core.bounds) == ("far", (26, 15.75, 27, 16.25))
    assert found["third.slit"].shape.core.bounds == (26, 10.75, 27, 11.25)
    assert (found["tower"].shape, found["tower"].sight) == (Disc((25, 10), 1), "blocks")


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
    (loaded,) = read_text(terrain("a: {kind: wall, polygon: [[0, 0], [6, 2], [6, 0], [0, 2]]}")).scenarios
    assert [problem.spot for problem in loaded.problems] == [(3, 1)]
    assert loaded.table.terrain["a"].shape.area == 6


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
    found = read_text(json.dumps({"terrain": {"wood": {"kind": "woods", shape: points}}}))
    assert [problem.code for problem in found.problems] == ["self-crossing"]


def test_a_piece_partly_off_the_board_and_woods_on_a_hill_are_no_mistakes():
    hill = {"kind": "hill", "circle": {"at": [-1, 5], "diameter": 4}}
    terrain = {"hill": hill, "copse": {"copy": "hill", "kind": "woods"}}
    assert read_text(json.dumps({"board": {"width": 9, "depth": 9}, "terrain": terrain})).problems == ()
