"""One run tells every mistake, and tells each once."""

import math
import re
from pathlib import Path

import pytest

from tests.support.commands import run_json
from tests.support.reading import codes, only_problem, problems, told

VILLAGE = (Path(__file__).parents[2] / "scenarios" / "village.yaml").read_text(encoding="utf-8")
DUEL = """\
board: {width: 20, depth: 20}
attacks: {gun: {type: ranged, range: 9, strike: 7}}
models: {spy: {at: [1, 1], attacks: [gun]}, guard: {at: [5, 1]}}
"""
BOW_TIE = "polygon: [[0, 0], [2, 2], [2, 0], [0, 2]]"

# Each mistake starts at a ^.
INDEPENDENT = [
    "models: {no: {at: ^[12,5, 3], facing: 0, health: ^lots}}",
    "models: {a: {at: [1, 1], hull: [2, 2], ^whither: 90}}",
    "models: {a: {at: [1, 1], ^at: [^x, 2]}}",
    "models: {a: {at: [1, 1]}}\n^models: {b: {at: [4, 1], base: ^-3}}",
    "models: {a: {at: [^x, 1]}, b: {at: [4, 1], touching: a}, c: {at: [8, 1], touching: ^nobody}}",
    "conventions: {^whim: 1}\nmodels: {a: {at: [1, 1]}, b: {at: ^[1, 1.5]}}",
    f"terrain: {{^a: {{{BOW_TIE.replace('[[', '^[[')}}}}}",
    "terrain: {a: {copy: ^nothing, ^width: 2}}",
    "terrain: {a: {kind: wall, rect: {at: [1, 1], ^width: 2, height: 1}}}",
    DUEL + "terrain: {hut: {kind: ^hvt, line: [[9, 0], [9, 5]]}}\ncases: [{from: spy, to: hut}, {from: spy, to: ^x}]",
    DUEL + "terrain: {hut: {^opnings: {gate: {}}}}\ncases: [{from: spy, to: gate}]",
    DUEL + "cases: [{from: ^nobody, to: spy, attack: ^cosh, expect: {blocked_by: [^nothing]}}]",
    DUEL + "cases: [{from: spy, to: guard, place: {spy: {at: [5, 1]}, ^gaurd: {at: [9, 1]}}}]",
    DUEL + "activations: [{model: spy, actions: [^{attack: ^cosh}]}]",
    "terrain: {loft: {kind: floor, rect: {at: [1, 1], size: [4, 4]}, elevation: 3, ^whim: 1}}\n"
    "models: {a: {at: [1, 1]}, b: {at: [1, 1], stands_on: loft}}",
    "terrain:\n  a:\n    kind: wall\n   ^width: 1\nmodels:\n  b: {at: [1, 1], touching: a, base: -1}",
    "terrain:\n  a: {kind: hill, circle: {at: [1, 1], diameter: 2}}\n ^models:\n  b: {at: [1, 1]}\ncases: [{from: b, to: a}]",  # noqa: E501
    "profiles:\n  a: &a\n    base: 25\n   ^arc: 90\nmodels:\n  b: {<<: *a, at: [1, 1]}",
]


# An entry with a mistake is set aside. Each of these has its first mistake mended, and a ~ marks what that uncovers.
SET_ASIDE = [
    ("models: {no: {at: ^[12,5, 3], facing: ~noth}}", "^[12,5, 3]", "[12, 3]"),
    ("models: {a: ^{attacks: [~gun]}}", "^{", "{at: [1, 1], "),
    ("models: {a: ^{body: ~40}}", "^{", "{at: [1, 1], "),
    ("models: {a: {at: {from: ~nobody, distance: ^-1, bearing: 5}}}", "^-1", "1"),
    ("models: {a: {at: [1, 1], base: 25, body: ~40, profile: ^none}}", ", profile: ^none", ""),
    ("models: {a: {at: [1, 1], base: ^wide, ~hull: [2, 2]}}", "^wide", "25"),
    ("models: {~a: {at: [^x, 1], hull: [2, 2]}}", "^x", "1"),
    ("models: {a: {at: [1, 1]}, ^a: {at: [^x, 1], facing: ~noth}}", "^a: {at: [^x", "b: {at: [5"),
    ("attacks: {~gun: {type: ranged, strike: 7, damage: ^x}}\nmodels: {a: {at: [1, 1], attacks: [gun]}}", "^x", "1"),
    ("terrain: {a: {kind: wall, rect: ~{size: [^x, 1]}}}", "^x", "1"),
    (
        "terrain: {a: {kind: wall, line: [[0, 0], [^x, 0]],\n"
        "  openings: {b: {kind: window, from: 1, width: 1, ~open: no}}}}",
        "^x",
        "5",
    ),
    (DUEL + "cases: [^{from: ~nobody, attack: ~cosh, expect: {blocked_by: [~nothing]}}]", "^{", "{to: spy, "),
    (DUEL + "cases: [{from: guard, to: spy, attack: ~gun, aim: ^maybe}]", "^maybe", "yes"),
    (DUEL + "cases: [{from: spy, to: guard, place: {spy: {at: ~[50, 1]}, guard: {at: [^x, 1]}}}]", "^x", "9"),
    (DUEL + "activations: [^{actions: [{attack: ~cosh, to: ~nobody}]}]", "^{", "{model: spy, "),
]
BY_TURNS = [
    text
    for marked, wrong, mended in SET_ASIDE
    for text in (marked.replace("~", ""), marked.replace(wrong, mended).replace("~", "^"))
]


@pytest.mark.parametrize("marked", INDEPENDENT + BY_TURNS)
def test_each_mistake_is_told_where_it_is_and_no_other(marked):
    expected = [
        (number, mark.start() - count + 1)
        for number, line in enumerate(marked.split("\n"), 1)
        for count, mark in enumerate(re.finditer(r"\^", line))
    ]
    assert [(it.line, it.column) for it in problems(marked.replace("^", ""))] == expected


@pytest.mark.parametrize("name", ["hedge", "west-window", "rifle", "pistol", "cultist", "runner", "sniper"])
def test_a_misspelt_id_is_told_once_with_the_line_that_gives_it(name):
    given = re.search(rf"^ +({name}):", VILLAGE, re.MULTILINE)
    problem = only_problem(VILLAGE[: given.start(1)] + name[0] + name[2:] + VILLAGE[given.end(1) :])
    line = VILLAGE.count("\n", 0, given.start()) + 1
    assert problem.message.startswith(f"there is no '{name}'")
    assert problem.line == line if name in ("rifle", "pistol", "cultist") else f", on line {line}?" in problem.message


def test_an_id_that_is_named_rightly_elsewhere_is_not_blamed():
    problem = only_problem(DUEL + "cases:\n- {from: spy, to: guard}\n" + "- {from: spy, to: gaurd}\n" * 3)
    assert problem.line == 6
    assert problem.message.endswith("did you mean 'guard'? (also on lines 7 and 8)")


def test_a_lost_profile_is_told_once():
    problem = only_problem("models:\n" + "".join(f"  m{x}: {{at: [{2 * x}, 1], profile: thug}}\n" for x in range(9)))
    assert problem.message.endswith("(also on lines 3, 4, 5, 6, 7 and 3 more)")


def test_a_board_in_feet_is_one_mistake():
    problem = only_problem("board: {width: 6, depth: 4}\nmodels: {a: {at: [10, 10]}, b: {at: [60, 30]}}")
    assert problem.message.endswith("if the board is in feet, write its size as in 6 ft")


@pytest.mark.parametrize(
    ("board", "hull", "expected"),
    [
        ("{width: 48, depth: 48}", "[110, 55]", ["off-board"]),
        ("", "[110, 55]", ["millimetres", "overlap"]),
        ("", "[30in, 4in]", []),
        ("{width: 48, depth: 48}", "[110mm, 55mm]", []),
    ],
)
def test_a_hull_in_bare_millimetres(board, hull, expected):
    models = f"models: {{van: {{at: [20, 20], hull: {hull}, facing: 0}}, spy: {{at: [9, 9]}}}}"
    assert codes(f"board: {board}\n{models}") == expected


def walls(lines):
    return "terrain:\n" + "".join(f"  w{n}: {{kind: wall, line: {line}}}\n" for n, line in enumerate(lines))


def test_a_hairline_is_found_among_any_number_of_larger_neighbours():
    diagonals = [[[-40 - n, -40], [40 - n, 40]] for n in range(10, 40)]  # their boxes hold the gap, and they miss it
    assert told(walls([[[0, 0], [1, 0]], [[1.02, 0], [300, 0]], *diagonals])) == [(3, "hairline-gap")]


@pytest.mark.parametrize(("end", "found"), [(0.15, True), (0.1, False), (0.2, False)])
def test_a_line_that_stops_just_short_of_its_own_side(end, found):
    """The first stretch is 0.25 thick, so its side is at 0.125."""
    assert codes(walls([[[-1, 0], [4, 0], [4, 4], [0, 4], [0, end]]])) == ["hairline-gap"] * found


def test_a_heap_that_is_not_searched_to_the_end_says_so():
    assert "not all could be searched" in only_problem(walls([[[0, 0], [5, 5 + n / 1000]] for n in range(500)])).message


def test_depth_in_a_piece_of_many_corners():
    ring = [[10 * math.cos(n * math.tau / 2000), 10 * math.sin(n * math.tau / 2000)] for n in range(2000)]
    text = f"terrain: {{keep: {{kind: building, polygon: {ring}}}}}\nmodels:\n"
    found = problems(text + "  a: {at: [7, 0], base: 1in}\n  b: {at: [0, 10.25], base: 1in}")
    assert [it.message.partition(" into")[0] for it in found] == ["'a' is 3.5\"", "'b' is 0.25\""]


@pytest.mark.parametrize(("name", "lost"), [("mat.png", False), ("map.png", True), ("../outside.png", True)])
def test_a_background_is_looked_for_in_the_files_folder(tmp_path, name, lost):
    (folder := tmp_path / "games").mkdir()
    for picture in (folder / "mat.png", tmp_path / "outside.png"):
        picture.write_bytes(b"\x89PNG\r\n")
    (folder / "raid.yaml").write_text(f"board: {{width: 9, depth: 9, background: {name}}}", encoding="utf-8")
    assert [it["code"] for it in run_json("validate", folder / "raid.yaml")] == ["no-background"] * lost
