"""When a ruling is what a case expects."""

from functools import cache

import pytest

from tests.support.reading import checked

# The fence and the crate both touch a, whose status cancels their cover. Both walls hide c. Bases are 1" across.
TABLE = """\
terrain:
  near: {kind: wall, line: [[-2, 3], [2, 3]]}
  far: {kind: wall, line: [[-2, 5], [2, 5]]}
  fence: {kind: fence, rect: {corner: [9, -1], size: [0.5, 1]}}
  crate: {kind: fence, rect: {corner: [9, 0], size: [0.5, 0.5]}}
attacks:
  rifle: {type: ranged, range: 12, strike: 8}
  bomb: {type: ranged, range: 12, strike: 8, template: blast3, status: x}
profiles:
  man: {base: 25.4, defence: 8, health: 3}
models:
  hero: {at: [0, 0], profile: man, attacks: [rifle, bomb]}
  a: {at: [10, 0], profile: man, statuses: [y]}
  b: {at: [11.5, 0], profile: man}
  c: {at: [0, 9], profile: man}
cases:
"""
HIDDEN, POINT, RIFLE = "to: c", "to: [1, 2]", "to: a, attack: rifle"
BOMB = "to: a, attack: bomb, strike_dice: 2, dice: [1, 1, 2, 6, 1, 1]"  # it hits a, and misses b
BOTH = "to: a, attack: bomb, dice: [1, 6, 1, 6]"
SEEDED = f"{RIFLE}, seed: {2**63 + 1}"

MATCHES = [
    ("to: a", "distance: 8.995", True),
    ("to: a", "distance: 9.005", True),
    ("to: a", "distance: 8.9949", False),
    ("to: a", "distance: 9.0051", False),
    (HIDDEN, "woods: 0", False),
    ("to: a", "woods: null", False),
    (HIDDEN, "woods: null", True),
    (SEEDED, f"seed: {2**63}", False),
    (SEEDED, f"seed: {2**63 + 1}", True),
    (POINT, "to: a", False),
    (POINT, "to: [1.004, 2]", True),
    (POINT, "to: [2, 1]", False),
    (POINT, "line: [[0, 0.001], [1, 2]]", True),
    (POINT, "line: [[1, 2], [0, 0]]", False),
    (HIDDEN, "line: [[0, 0], [1, 1]]", False),
    (HIDDEN, "blocked_by: [near]", True),
    (HIDDEN, "blocked_by: [near, crate]", False),
    ("to: a", "cover_from: [crate, fence]", True),
    ("to: a", "cover_from: [fence, crate]", True),
    ("to: a", "cover_from: [fence]", False),
    (BOTH, "hits: [b, a]", True),
    (BOMB, "hits: [a, a]", False),
    (BOMB, "hits: []", False),
    (BOMB, "targets: [a, b]", True),
    (BOMB, "targets: [b, a]", False),
    (RIFLE, "chances: {a: 7/12}", True),
    (RIFLE, "chances: {a: 583/1000}", False),
    (RIFLE, "chances: {a: 7/12, c: 1}", False),
    ("to: a, attack: bomb", "chances: {b: 7/12}", True),
    (f"{HIDDEN}, attack: rifle", "chances: {}", True),
    (RIFLE, "chances: {}", False),
    (BOMB, "hits: [a], rolls: [{}, {}]", True),
    (BOMB, "after: {a: {statuses: [x, y]}}", True),
    (BOMB, "after: {a: {statuses: [y, x]}}", True),
    (BOMB, "rolls: [{hit: true}, {target: b}]", True),
    (BOMB, "rolls: [{target: b}, {target: a}]", False),
    (BOMB, "rolls: [{hit: true}]", False),
    (BOMB, "rolls: [{strike_dice: [1, 2]}, {}]", True),
    (BOMB, "rolls: [{strike_dice: [2, 1]}, {}]", False),
    (RIFLE, "template: {kind: blast3}", False),
    (BOMB, "template: null", False),
]


def results(*cases):
    found = checked(TABLE + "".join(f"  - {{from: hero, {asked}, expect: {{{expect}}}}}\n" for asked, expect in cases))
    assert found["errors"] == []
    return dict(zip(cases, found["cases"], strict=True))


@cache
def all_results():
    return results(*(row[:2] for row in MATCHES))


@pytest.mark.parametrize(("asked", "expect", "matches"), MATCHES)
def test_how_each_kind_of_value_matches(asked, expect, matches):
    assert all_results()[asked, expect]["passed"] is matches


def test_a_mismatch_is_the_smallest_part_that_differs(write, check):
    case = "to: a, attack: bomb, dice: [1, 6, 6, 1], "
    case += "expect: {rolls: [{hit: true}, {target: b, hit: true}], chances: {b: 7/12, c: 0}}"
    printed = check(write("a.yaml", f"{TABLE}  - {{from: hero, {case}}}")).stdout
    assert [line.split(":")[0].strip() for line in printed.splitlines() if ": expected" in line] == [
        "rolls[2].hit",
        "chances.c",
    ]
