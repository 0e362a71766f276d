"""Heights in a file: what stands on what, and the mistakes that people make."""

import pytest

import skirmish
from tests.support.reading import codes, only_problem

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
    town = skirmish.loads(f"{TOWN}models:\n  it: {{{keys}}}\n")
    x, y = town.model("it").at
    eye, _ = town.measure("it", (x + 0.6, y, feet)).line_heights
    assert (town.model("it").feet, eye) == pytest.approx((feet, top))


@pytest.mark.parametrize(
    ("keys", "code", "says"),
    [
        ("at: [4, 2], elevation: 1", "in-terrain", "into 'hotel'"),
        ("at: [23.9, 2]", "in-terrain", "0.25\" too tall to stand under 'porch'"),
        ("at: [9, 1, 2.9]", "in-terrain", "0.1\" below the top of 'bridge'; move it, or stand it on top"),
        ("at: [19.8, 1]", "in-terrain", "'stands_on: crate'"),
        ("at: [9, 9], stands_on: bridge", "not-underfoot", "'bridge' is not under 'it'"),
        ("at: [9, 1], stands_on: brige", "unknown-id", "did you mean 'bridge'"),
        ("at: [9, 1], stands_on: bridge, elevation: 3", "conflicting-keys", "keep one"),
        ("at: [9, 9], height: 32", "needs-unit", "32mm"),
        ("at: [9, 9], height: 0", "out-of-range", "more than 0"),
        ("at: [9, 9], elevation: -1", "out-of-range", "below the table"),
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
    models = "".join(
        f"  {side}{x}{up}: {{at: [{x + 0.5}, {y}, {up + 0.4}], base: 5mm, height: 0.1, health: 0}}\n"
        for x in range(6)
        for up in range(5)
        for side, y in (("s", -2), ("n", 2))
    )
    table = skirmish.loads(f"{windows(3)}models:\n{models}")
    drawn = [
        "".join("#."[table.measure(f"s{x}{up}", f"n{x}{up}").visible] for x in range(6)) for up in range(4, -1, -1)
    ]
    assert drawn == ["######", "##..##", "######", "#..###", "######"]
    assert codes(windows(1.5)) == ["bad-opening"]


def test_a_wall_keeps_its_top_when_a_slit_runs_from_end_to_end():
    slit = "{slit: {kind: door, open: true, from: 0, width: 6, sill: 0.1, height: 0.6}}"
    models = "{a: {at: [3, 0]}, b: {at: [3, 9.7], touching: wall}, c: {at: [1, 9.3], stands_on: wall}}"
    bunker = skirmish.loads(f"terrain: {{wall: {{{WALL}, openings: {slit}}}}}\nmodels: {models}\n")
    assert (bunker.measure("a", "b").cover, bunker.model("c").feet) == ("hard", 2)


def test_a_piece_that_is_not_hollow_has_no_openings():
    piece = f"{{kind: wall, {RECT}, hollow: false, openings: {{door: {{kind: door, at: [3, 1.5], width: 0.5}}}}}}"
    assert codes(f"terrain: {{hut: {piece}}}") == ["conflicting-keys"]


def test_a_hairline_is_found_over_a_second_support_unless_the_first_fills_it():
    def under_a_floor(corner):
        low = f"  low: {{kind: building, rect: {{corner: {corner}, size: [2, 2]}}, height: 2.98}}\n"
        return codes(f"{TOWN}{low}  deck: {{kind: floor, rect: {{corner: [3, 2], size: [9, 2]}}, stands_on: hotel}}\n")

    assert (under_a_floor([10, 2.5]), under_a_floor([3, 1])) == (["hairline-gap"], [])


def test_touching_a_low_wall_from_on_top_of_it_gets_a_warning():
    problem = only_problem(f"{TOWN}models:\n  it: {{at: [20.1, 1], touching: crate}}\n")
    assert (problem.level, "stands on top" in problem.message) == ("warning", True)


@pytest.mark.parametrize(
    ("keys", "steps", "feet"),
    [
        ("at: [9, 9]", [(9, 9, 2), (9, 11, 0), (4, 2)], 3),  # it lands, and then goes onto a roof as any model does
        ("at: [9, 9], profile: drone", [(9, 11, 0)], 0),
        ("at: [4, 2], profile: drone, stands_on: hotel", [(9, 9)], 0),
        ("at: {from: lookout, distance: 1, bearing: east}", [], 3),
        ("at: {from: lookout, distance: 2, bearing: north}", [], 0),
        ("at: {from: [7, 1, 3], distance: 2, bearing: east}", [], 3),
    ],
)
def test_a_models_level_is_kept_by_place_and_by_saving(keys, steps, feet, tmp_path):
    models = f"models:\n  lookout: {{at: [7, 1], stands_on: bridge}}\n  it: {{{keys}}}\n"
    town = skirmish.loads(f"{TOWN}profiles: {{drone: {{elevation: 6}}}}\n{models}").place("it", side="red")
    for at in steps:
        town = town.place("it", at=at)
    town.place("lookout", at=(30, 30)).save(tmp_path / "later.yaml")
    assert [it.model("it").feet for it in (town, skirmish.load(tmp_path / "later.yaml"))] == pytest.approx([feet] * 2)
