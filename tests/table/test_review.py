"""Reviews worked by hand. A standard base is 25 mm across, so just under 1"."""

import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from skirmish.analysis.fairness import unfairness
from skirmish.analysis.review import Reviewing, Unfairness, review_json, side_spots
from skirmish.geometry.shapes import Disc
from skirmish.loading import read_file
from skirmish.problems import SkirmishError
from skirmish.table.things import Board, Conventions, Objective, Zone
from tests.support.boards import box, model, piece, table_of

BASE = 25 / 25.4
PACK = Path(__file__).parents[2] / "scenarios" / "pack"
STRIPS = ("red", box(0, 0, 10, 2)), ("blue", box(0, 10, 10, 12))


def field(*things, zones=STRIPS, objectives=(), size=(10, 12), **conventions):
    return replace(
        table_of(*things, **conventions),
        board=Board(*size),
        zones={f"zone-{number}": Zone(f"zone-{number}", *zone) for number, zone in enumerate(zones)},
        objectives={it.id: it for it in objectives},
    )


def wall(*corners, name="wall", **heights):
    return replace(piece(name, "wall", box(*corners)), **heights)


def stands(table, step=1):
    spots, feet = side_spots(table, "red", step)
    return [(at.real, at.imag, height) for at, height in zip(spots.tolist(), feet.tolist(), strict=True)]


def test_the_squares_have_a_corner_at_the_centre_of_the_board():
    table = field(zones=[("red", box(0, 0, 5, 3))], size=(5, 7))
    assert stands(table) == [(x, y, 0) for y in (1, 2) for x in (1, 2, 3, 4)]
    assert stands(table, 2) == [(x, y, 0) for y in (0.5, 2.5) for x in (1.5, 3.5)]


def test_a_base_lies_wholly_in_one_zone_and_counts_once():
    abutting = [("red", box(0, 0, 1.5, 1)), ("red", box(1.5, 0, 3, 1)), ("red", box(2, 0, 4, 1))]
    assert stands(field(zones=abutting)) == [(0.5, 0.5, 0), (2.5, 0.5, 0), (3.5, 0.5, 0)]


@pytest.mark.parametrize(("spare", "count"), [(0, 5), (-0.001, 1)])
def test_a_base_may_touch_the_edge_of_its_zone(spare, count):
    reach = 1 + BASE / 2 + spare
    assert len(stands(field(zones=[("red", Disc((4.5, 4.5), reach))]))) == count
    assert len(stands(field(zones=[("red", box(4.5 - reach, 4, 4.5 + reach, 5))]))) == min(count, 3)


def test_each_surface_with_room_is_a_spot():
    block, floor = wall(0, 0, 1, 1, height=2), wall(1, 0, 2, 1, name="floor", height=0.5, elevation=2)
    table = field(block, floor, wall(2, 0, 3, 1, name="endless"), zones=[("red", box(0, 0, 4, 1))])
    assert stands(table) == [(0.5, 0.5, 2), (1.5, 0.5, 0), (1.5, 0.5, 2.5), (3.5, 0.5, 0)]


def test_on_a_bare_table_all_is_exposed_and_the_lane_is_the_diagonal():
    reviewing = Reviewing(field(objectives=[Objective("flag", (4.5, 5))]))
    red, blue = reviewing.review.sides.values()
    assert (red.spots, red.exposed, blue.spots, blue.exposed) == (20, 1, 20, 1)
    assert red.lane.distance == pytest.approx(math.hypot(9, 11) - BASE)
    assert (red.lane.from_[1:], red.lane.to[1:]) == ((11.5, 0), (0.5, 0))
    assert (red.objectives["flag"], blue.objectives["flag"]) == pytest.approx(
        (3.5 - BASE / 2, 5.5 - BASE / 2), abs=5e-3
    )
    assert reviewing.review.fair
    start, end = reviewing.lane_line("red")
    assert start == pytest.approx(red.lane.from_[:2])
    assert math.dist(end, red.lane.to[:2]) == pytest.approx(BASE / 2, abs=1e-4)


def test_the_models_in_the_file_are_ignored():
    crowd = [model(f"m{x}", x + 0.5, 1.5, facing=0) for x in range(10)]
    reviewing = Reviewing(field(*crowd))
    assert reviewing.review == Reviewing(field()).review
    assert reviewing.table.models == {}
    assert len(stands(field(*crowd))) == 20


def test_a_wall_across_the_table_hides_everyone_and_bars_the_way():
    reviewing = Reviewing(field(wall(0, 7, 10, 8), objectives=[Objective("flag", (4.5, 5))]))
    distance = pytest.approx(3.5 - BASE / 2, abs=5e-3)
    assert json.loads(json.dumps(review_json(reviewing.review))) == {
        "step": 1,
        "fair": False,
        "sides": {
            "red": {"spots": 20, "exposed": 0, "objectives": {"flag": distance}, "lane": None},
            "blue": {"spots": 20, "exposed": 0, "objectives": {"flag": None}, "lane": None},
        },
    }
    assert reviewing.unfair == [Unfairness("distance", ("blue", "red"), (None, distance), ("flag", "flag"))]
    assert reviewing.lane_line("red") is None


def test_sight_can_be_one_way():
    """Red's eye is behind the wall, but its base reaches 0.29" past the end, and blue looks straight along that."""
    table = field(wall(0, 1, 4.7, 2), zones=[("red", box(4, 0, 5, 1)), ("blue", box(4, 11, 5, 12))])
    assert Reviewing(table).unfair == [Unfairness("exposure", ("red", "blue"), (1, 0))]
    assert Reviewing(replace(table, conventions=Conventions(sight_from="base"))).review.fair


def test_a_lane_from_a_roof_counts_the_rise():
    table = field(wall(4, 11, 5, 12, height=3), zones=[("red", box(4, 0, 5, 1)), ("blue", box(4, 11, 5, 12))])
    assert review_json(Reviewing(table).review)["sides"]["red"]["lane"] == {
        "from": [4.5, 11.5, 3],
        "to": [4.5, 0.5, 0],
        "distance": pytest.approx(math.hypot(11 - BASE, 3)),
    }


@pytest.mark.parametrize(
    ("exposed", "red", "blue", "kinds"),
    [
        ((0.8, 0.7), (1, 9), (11, 3), []),
        ((0.8, 0.69), (1, 9), (1, 9), ["exposure"]),
        ((0.5, 0.5), (1, 9), (11.01, 3), ["distance"]),
        ((0.5, 0.5), (None, 9), (9, None), []),
        ((1, 0), (None, 9), (9, 50), ["distance", "exposure"]),
        ((0.9, 0.6), (1, 9), (1, 13), ["exposure", "distance"]),
    ],
)
def test_distances_are_matched_nearest_to_nearest_and_the_worst_comes_first(exposed, red, blue, kinds):
    distances = {"red": dict(zip("ab", red, strict=True)), "blue": dict(zip("ab", blue, strict=True))}
    found = unfairness(dict(zip(distances, exposed, strict=True)), distances, Conventions())
    assert [it.kind for it in found] == kinds


def test_every_two_sides_are_compared():
    exposed = {"red": 0.42, "blue": 0.5, "green": 0.58}
    distances = {side: {} for side in exposed}
    assert unfairness(exposed, distances, Conventions()) == [Unfairness("exposure", ("green", "red"), (0.58, 0.42))]
    assert unfairness(exposed, distances, Conventions(fair_exposure=0.2)) == []


def test_progress_only_rises_and_ends_at_one():
    told = []
    Reviewing(field(zones=[*STRIPS, ("green", box(0, 5, 2, 7))], objectives=[Objective("a", (5, 5))]), 1, told.append)
    assert told == sorted(told)
    assert 0 <= told[0] < 0.5
    assert told[-1] == 1


@pytest.mark.parametrize(
    ("table", "step", "words"),
    [
        (replace(field(), board=None), 1, "needs a board"),
        (field(zones=[]), 1, "two sides"),
        (field(zones=STRIPS[:1]), 1, "only 'red'"),
        (field(wall(0, 10, 10, 12)), 1, "'blue' has no spot"),
        (field(), 1e300, "'red' has no spot"),
        *((field(), step, "above 0") for step in (0, -1, math.nan, math.inf, "1", None, True)),
    ],
)
def test_what_cannot_be_reviewed_is_refused(table, step, words):
    with pytest.raises(SkirmishError, match=words):
        Reviewing(table, step)


@pytest.mark.parametrize("step", [0.25, 0.05, 1e-4, 1e-300])
def test_too_fine_a_step_is_refused_with_one_that_would_do(step):
    """Two zones of 60" x 15" have 2 x 236 x 56 spots at 0.25", and 2 x 118 x 28 at 0.5"."""
    table = field(zones=[("red", box(0, 0, 60, 15)), ("blue", box(0, 29, 60, 44))], size=(60, 44))
    with pytest.raises(SkirmishError, match=r'over 20,000 spots; a step of 0\.5" would do'):
        Reviewing(table, step)


@pytest.mark.parametrize(("name", "kinds"), [("fair", set()), ("lopsided", {"exposure", "distance"})])
def test_the_pack_has_a_fair_table_and_one_that_wrongs_red(name, kinds):
    loaded = read_file(PACK / f"{name}.yaml").only()
    assert loaded.warnings == []
    assert {(it.kind, it.sides[0]) for it in Reviewing(loaded.table).unfair} == {(kind, "red") for kind in kinds}
