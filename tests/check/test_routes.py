"""Cases that ask for a route. Bases are 1" across, and `contact` is too small to count."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.reading import passes

YARD = """\
conventions: {contact: 0.001mm, rough: 1}
terrain:
  copse: {kind: woods, rect: {corner: [2, -1], size: [2, 2]}}
  cell:
    kind: wall
    rect: {corner: [-2, 4], size: [4, 4]}
    hollow: true
    openings: {gate: {kind: door, at: [0, 4], width: 2}}
models:
  spy: {at: [0, 0], base: 25.4}
  foe: {at: [-2, 0], base: 25.4}
cases:
"""


def with_cases(*cases):
    return YARD + "".join(f"  - {{from: spy, {keys}}}\n" for keys in cases)


@pytest.mark.parametrize(
    ("keys", "holds"),
    [
        ("route: [5, 0], expect: {from: spy, to: [5, 0], length: 5, moves: 1, route: [[0, 0], [5, 0]]}", True),
        ("route: [5, 0], expect: {length: 5.01}", True),
        ("route: [5, 0], expect: {length: 5.011}", False),
        ("route: [5, 0], expect: {length: null}", False),
        ("route: [5, 0], expect: {route: [[5, 0], [0, 0]]}", False),
        ("route: [5, 0], expect: {crosses: {copse: 2}}", True),
        ("route: [5, 0], expect: {crosses: {}}", False),
        ("route: [5, 0], place: {spy: {move: 2}}, expect: {moves: 3}", True),
        ("route: [0, 6], expect: {length: null, moves: null, route: null, crosses: {}}", True),
        ("route: [0, 6], doors: {gate: open}, expect: {length: 6}", True),
        ("route: [-4, 0], expect: {length: 4.511}", True),  # two tangents of root 3, and 60 degrees of a unit circle
        ("route: [-4, 0], only_placed: true, expect: {length: 4}", True),
        ("route: foe, only_placed: true, expect: {length: 1}", True),
        ("route: foe, place: {foe: {at: [0, -8]}}, expect: {length: 7, moves: 2}", True),
        ("route: foe, place: {foe: {health: 0}}, expect: {length: null}", True),
    ],
)
def test_a_route_is_held_to_what_it_expects(keys, holds):
    assert passes(with_cases(keys)) == [holds]


def test_a_failure_is_told_in_every_form(write, check):
    write("a.yaml", with_cases("to: foe, expect: {distance: 1}", "name: far, route: [7, 0], expect: {length: 6}"))
    run = check("a.yaml", "--junit", "report.xml", "--svg", "failures")
    assert run.exit_code == 1
    assert "length: expected 6, got 7\n" in run.stdout and '1" too far' in run.stdout
    assert ElementTree.parse("report.xml").find(".//failure").get("message") == "length: expected 6, got 7"
    assert [(it.name, "too far" in it.read_text("utf-8")) for it in Path("failures").iterdir()] == [
        ("a-14-far.svg", True)
    ]
    assert check("a.yaml", "--json").found["cases"][1]["differences"] == [{"key": "length", "expected": 6, "actual": 7}]


def test_a_failure_with_no_route_says_why(write, check):
    write("a.yaml", with_cases("route: [0, 6], expect: {length: 6}"))
    printed = check("a.yaml", "--svg", "failures").stdout
    assert "expected 6, got null" in printed and printed.count("gate is closed") == 1


def test_an_unchecked_route_is_shown(write, check):
    write("a.yaml", with_cases("route: [5, 0]"))
    assert "{length: 5, moves: 1, crosses: {copse: 2}}" in check("a.yaml").stdout
    assert check("a.yaml", "--json").found["cases"][0]["ruling"]["route"] == [[0, 0, 0], [5, 0, 0]]


def test_routes_are_updated(write, check):
    wrong = "expect: {length: 1, route: [[0, 0], [1, 1]], crosses: {cell: 1}}"
    cases = ["route: [-4, 0]", "route: [0, 6]", f"route: [5, 0], {wrong}", f"route: [0, 6], {wrong}"]
    file = write("a.yaml", with_cases(*cases))
    assert check("a.yaml", "--update").exit_code == 0
    assert [case["expect"] for case in yaml.safe_load(file.read_text())["cases"]] == [
        {"length": 4.511, "moves": 1},
        {"length": None, "moves": None},
        {"length": 5, "route": [[0, 0], [5, 0, 0]], "crosses": {"copse": 2}},
        {"length": None, "route": None, "crosses": {}},
    ]
    assert check("a.yaml", "--json").counts == (4, 0, 0)


@pytest.mark.parametrize(
    ("sheet", "status"), [("from,Route,length\nspy,foe,1\n", 2), ("from,to,route,distance\nspy,foe,north,1\n", 0)]
)
def test_a_sheet_cannot_hold_routes(write, check, sheet, status):
    run = check(write("a.yaml", YARD), "--cases", write("a.csv", sheet))
    assert run.exit_code == status and "a sheet cannot hold routes" in run.stderr
