"""Heights in a file: what stands on what, and the mistakes that people make."""

import pytest
from shapely import Point

from tests.support.reading import codes, model, only_problem, scenario

TOWN = """\
terrain:
  hotel: {kind: building, rect: {corner: [0, 0], size: [6, 4]}, height: 3}
  tank: {kind: building, circle: {at: [1, 1], diameter: 1}, stands_on: hotel, height: 25.4mm}
  bridge: {kind: floor, rect: {corner: [6, 0], size: [6, 2]}, elevation: 2.9}
  shelf: {kind: floor, rect: {corner: [14, 0], size: [4, 4]}, elevation: 1.22}
  crate: {kind: building, rect: {corner: [20, 0], size: [2, 2]}, height: 0.5}
  porch: {kind: floor, rect: {corner: [24, 0], size: [4, 4]}, elevation: 1}
"""


@pytest.mark.parametrize(
    ("keys", "feet", "top"),
    [
        ("at: [4, 2]", 3, 4.25),
        ("at: [1, 1]", 4, 5.25),
        ("at: [9, 1]", 0, 1.25),
        ("at: [9, 1], height: 3.5", 3, 6.5),  # too tall to be under it
        ("at: [9, 1], stands_on: bridge", 3, 4.25),
        ("at: [9, 2.4], stands_on: bridge", 3, 4.25),  # by the rim of its base
        ("at: [9, 1, 3]", 3, 4.25),
        ("at: [9, 9], elevation: 4, height: 12.7mm", 4, 4.5),
        ("at: [16, 2]", 0, 1.22),  # its head is lowered to the ceiling
    ],
)
def test_where_a_model_stands(keys, feet, top):
    found = model(keys, TOWN)
    assert (found.feet, found.top) == pytest.approx((feet, top))


@pytest.mark.parametrize(
    ("keys", "code", "says"),
    [
        ("at: [4, 2], elevation: 1", "in-terrain", "into 'hotel'"),
        ("at: [23.9, 2]", "in-terrain", "0.25\" too tall to stand under 'porch'"),
        ("at: [19.8, 1]", "in-terrain", "'stands_on: crate'"),
        ("at: [9, 9], stands_on: bridge", "not-underfoot", "'bridge' is not under 'it'"),
        ("at: [9, 1], stands_on: brige", "unknown-id", "did you mean 'bridge'"),
        ("at: [9, 1], stands_on: bridge, elevation: 3", "conflicting-keys", "keep one"),
        ("at: [9, 9], height: 32", "needs-unit", "32mm"),
        ("at: [9, 9], height: 0", "out-of-range", "more than 0"),
        ("at: [9, 9], elevation: -1", "out-of-range", "negative"),
    ],
)
def test_a_models_mistakes(keys, code, says):
    problem = only_problem(f"{TOWN}models:\n  it: {{{keys}}}\n")
    assert (problem.code, problem.level) == (code, "error")
    assert says in problem.message


RECT = "rect: {at: [3, 2], size: [1, 1]}"
WALL = "kind: wall, line: [[0, 9], [6, 9]], height: 2"


@pytest.mark.parametrize(
    ("piece", "code", "says"),
    [
        (f"kind: wall, {RECT}, elevation: 3", "missing-key", "needs a 'height'"),
        (f"kind: wall, {RECT}, height: 1, stands_on: crate", "not-underfoot", "'crate' is not under 'it'"),
        (f"kind: wall, {RECT}, height: 1, elevation: 3.02", "hairline-gap", "'stands_on: hotel'"),
        (f"kind: wall, {RECT}, height: 75", "millimetres", "75mm"),
        ("kind: low wall, line: [[0, 9], [6, 9]]", "unknown-word", "height"),
        (
            f"{WALL}, openings: {{w: {{kind: window, from: 1, width: 1, sill: 1.5, height: 1}}}}",
            "bad-opening",
            '2.5" up',
        ),
        (f"{WALL}, openings: {{w: {{kind: window, from: 1, width: 1, sill: 2}}}}", "bad-opening", 'starts 2" up'),
    ],
)
def test_a_pieces_mistakes(piece, code, says):
    problem = only_problem(f"{TOWN}  it: {{{piece}}}\n")
    assert problem.code == code
    assert says in problem.message


def test_pieces_cannot_stand_on_each_other():
    pieces = "".join(f"  {a}: {{kind: wall, {RECT}, height: 1, stands_on: {b}}}\n" for a, b in ("ab", "ba"))
    assert codes(f"terrain:\n{pieces}") == ["loop"]


def windows(second_sill):
    return f"""\
terrain:
  wall:
    kind: wall
    line: [[0, 0], [6, 0]]
    width: 1
    height: 5
    openings:
      low: {{kind: window, from: 1, width: 2, sill: 1, height: 1}}
      high: {{kind: window, from: 2, width: 2, sill: {second_sill}, height: 1}}
"""


def test_one_window_may_be_above_another():
    wall = scenario(windows(3)).table.terrain["wall"]

    def is_solid(x, height):
        return any(it.bottom < height < it.top and it.shape.core.contains(Point(x, 0)) for it in wall.parts)

    drawn = ["".join(".#"[is_solid(x + 0.5, height + 0.5)] for x in range(6)) for height in reversed(range(5))]
    assert drawn == ["######", "##..##", "######", "#..###", "######"]
    assert codes(windows(1.5)) == ["bad-opening"]
