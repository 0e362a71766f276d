"""Reviews worked by hand. A standard base is 25 mm across, so just under 1"."""

import math
from pathlib import Path

import pytest

import skirmish
from tests.support.boards import Disc, box, model, on_file, piece, said, table_of
from tests.support.commands import run_json

BASE = 25 / 25.4
PACK = Path(__file__).parents[2] / "scenarios" / "pack"
STRIPS = ("red", box(0, 0, 10, 2)), ("blue", box(0, 10, 10, 12))


def field(*things, zones=STRIPS, objectives=(), size=(10, 12), **conventions):
    return table_of(*things, **conventions).plus(
        board={"width": size[0], "depth": size[1]},
        zones={f"zone-{number}": {"side": side, **shape.written()} for number, (side, shape) in enumerate(zones)},
        objectives={name: {"at": at} for name, at in dict(objectives).items()},
    )


def wall(*corners, name="wall", **heights):
    return piece(name, "wall", box(*corners), **heights)


def red_of(*shapes, things=(), step=1, size=(10, 12), **keys):
    """Red has these zones, and blue one along the north edge."""
    zones = [*(("red", it) for it in shapes), ("blue", box(0, size[1] - 3, *size))]
    return field(*things, zones=zones, size=size, **keys).scenario.review(step).sides["red"]


def has_just(spots, *shapes, **keys):
    """There are so many, and an objective at each is no way off."""
    red = red_of(*shapes, objectives={f"o{number}": at for number, at in enumerate(spots)}, **keys)
    return (red.spots, set(red.objectives.values())) == (len(spots), {0})


def verdict(table):
    return said("review", table.text)


def test_the_squares_have_a_corner_at_the_centre_of_the_board():
    assert has_just([(x, y, 0) for y in (1, 2) for x in (1, 2, 3, 4)], box(0, 0, 5, 3), size=(5, 7))
    assert has_just([(x, y, 0) for y in (0.5, 2.5) for x in (1.5, 3.5)], box(0, 0, 5, 3), size=(5, 7), step=2)


def test_a_base_lies_wholly_in_one_zone_and_counts_once():
    abutting = box(0, 0, 1.5, 1), box(1.5, 0, 3, 1), box(2, 0, 4, 1)
    assert has_just([(0.5, 0.5, 0), (2.5, 0.5, 0), (3.5, 0.5, 0)], *abutting)


@pytest.mark.parametrize(("spare", "count"), [(0, 5), (-0.001, 1)])
def test_a_base_may_touch_the_edge_of_its_zone(spare, count):
    reach = 1 + BASE / 2 + spare
    assert red_of(Disc((4.5, 4.5), reach)).spots == count
    assert red_of(box(4.5 - reach, 4, 4.5 + reach, 5)).spots == min(count, 3)


def test_each_surface_with_room_is_a_spot():
    block, floor = wall(0, 0, 1, 1, height=2), wall(1, 0, 2, 1, name="floor", height=0.5, elevation=2)
    things = block, floor, wall(2, 0, 3, 1, name="endless")
    assert has_just([(0.5, 0.5, 2), (1.5, 0.5, 0), (1.5, 0.5, 2.5), (3.5, 0.5, 0)], box(0, 0, 4, 1), things=things)


def test_on_a_bare_table_all_is_exposed_and_the_lane_is_the_diagonal():
    review = field(objectives={"flag": (4.5, 5)}).scenario.review()
    red, blue = review.sides.values()
    assert (red.spots, red.exposed, blue.spots, blue.exposed) == (20, 1, 20, 1)
    assert red.lane.distance == pytest.approx(math.hypot(9, 11) - BASE)
    assert (red.lane.from_[1:], red.lane.to[1:]) == ((11.5, 0), (0.5, 0))
    assert (red.objectives["flag"], blue.objectives["flag"]) == pytest.approx(
        (3.5 - BASE / 2, 5.5 - BASE / 2), abs=5e-3
    )
    assert review.fair


def test_the_models_in_the_file_are_ignored():
    crowd = [model(f"m{x}", x + 0.5, 1.5, facing=0) for x in range(10)]
    assert field(*crowd).scenario.review() == field().scenario.review()


def test_a_wall_across_the_table_hides_everyone_and_bars_the_way():
    table = field(wall(0, 7, 10, 8), objectives={"flag": (4.5, 5)})
    distance = pytest.approx(3.5 - BASE / 2, abs=5e-3)
    assert on_file(run_json, "review", table.text) == {
        "step": 1,
        "fair": False,
        "too_close_to_call": False,
        "sides": {
            "red": {"spots": 20, "exposed": 0, "objectives": {"flag": distance}, "lane": None},
            "blue": {"spots": 20, "exposed": 0, "objectives": {"flag": None}, "lane": None},
        },
    }
    assert "Not fair: there is no route to flag for blue, and there is one for red." in verdict(table)


def test_sight_can_be_one_way():
    """Red's eye is behind the wall, but its base reaches 0.29" past the end, and blue looks straight along that."""
    table = field(wall(0, 1, 4.7, 2), zones=[("red", box(4, 0, 5, 1)), ("blue", box(4, 11, 5, 12))])
    assert "Not fair: 100% of red's zone can be seen from blue's, and 0% of blue's." in verdict(table)
    assert skirmish.loads(table.text, sight_from="base").review().fair


def test_a_lane_from_a_roof_counts_the_rise():
    table = field(wall(4, 11, 5, 12, height=3), zones=[("red", box(4, 0, 5, 1)), ("blue", box(4, 11, 5, 12))])
    assert on_file(run_json, "review", table.text)["sides"]["red"]["lane"] == {
        "from": [4.5, 11.5, 3],
        "to": [4.5, 0.5, 0],
        "distance": pytest.approx(math.hypot(11 - BASE, 3)),
    }


@pytest.mark.parametrize(
    ("a", "b", "walls", "fair"),
    [
        (1, 9, [], True),  # 1 and 9 for red, and 11 and 3 for blue
        (1, 8.99, [], False),
        (1, 11, [wall(0, 7, 2, 8)], True),  # each has a route to one
        (1, 3, [wall(0, 7, 2, 8)], False),
    ],
)
def test_distances_are_matched_nearest_to_nearest(a, b, walls, fair):
    zones, objectives = [("red", box(0, 0, 1, 1)), ("blue", box(0, 13, 1, 14))], {"a": (0.5, 1 + a), "b": (0.5, 1 + b)}
    assert field(*walls, zones=zones, objectives=objectives, size=(2, 14)).scenario.review().fair is fair


def exposed(shares, **conventions):
    """Each side has a row of 100 spots, and so many of them are not shut in."""
    rows = {side: 1 + 3 * number for number, side in enumerate(shares)}
    walls = {
        side: {"kind": "wall", "line": [[0, y - 0.5], [x, y - 0.5], [x, y + 1.5], [0, y + 1.5]], "width": 0.01}
        for side, y in rows.items()
        for x in [100 - shares[side]]
    }
    zones = [(side, box(0, y, 100, y + 1)) for side, y in rows.items()]
    return field(zones=zones, size=(100, 10), **conventions).plus(terrain=walls)


@pytest.mark.parametrize(("blue", "fair"), [(70, True), (69, False)])
def test_the_shares_that_are_exposed_may_differ_by_a_tenth(blue, fair):
    review = exposed({"red": 80, "blue": blue}).scenario.review()
    assert ([it.exposed for it in review.sides.values()], review.fair) == ([0.8, blue / 100], fair)


def test_every_two_sides_are_compared():
    shares = {"red": 42, "blue": 50, "green": 58}
    assert "Not fair: 58% of green's zone can be seen from another side's, and 42% of red's." in verdict(
        exposed(shares)
    )
    assert exposed(shares, fair_exposure=0.2).scenario.review().fair


def test_the_worst_difference_is_the_one_that_is_told():
    assert "Not fair: 90% of green's zone can be seen from another side's, and 30% of blue's." in verdict(
        exposed({"red": 60, "blue": 30, "green": 90})
    )


@pytest.mark.parametrize(
    ("table", "step", "words"),
    [
        (table_of().plus(zones=field().rest["zones"]), 1, "needs a board"),
        (field(zones=[]), 1, "two sides"),
        (field(zones=STRIPS[:1]), 1, "only 'red'"),
        (field(zones=[STRIPS[0], ("blue", box(0.5, 10.5, 1.5, 11.5))]), 1, "'blue' has no spot"),
        (field(), 1e300, "'red' has no spot"),
        *((field(), step, "above 0") for step in (0, -1, math.nan, math.inf, "1", None, True)),
    ],
)
def test_what_cannot_be_reviewed_is_refused(table, step, words):
    with pytest.raises(skirmish.SkirmishError, match=words):
        table.scenario.review(step)


@pytest.mark.parametrize("step", [0.25, 0.05, 1e-4, 1e-300])
def test_too_fine_a_step_is_refused_with_one_that_would_do(step):
    """Two zones of 60" x 15" have 2 x 236 x 56 spots at 0.25", and 2 x 118 x 28 at 0.5"."""
    table = field(zones=[("red", box(0, 0, 60, 15)), ("blue", box(0, 29, 60, 44))], size=(60, 44))
    with pytest.raises(skirmish.SkirmishError, match=r'over 20,000 spots; a step of 0\.5" would do'):
        table.scenario.review(step)


def test_the_pack_has_a_fair_table_and_one_that_wrongs_red():
    assert run_json("validate", PACK / "fair.yaml", PACK / "lopsided.yaml") == []
    assert skirmish.load(PACK / "fair.yaml").review().fair
    lopsided = skirmish.load(PACK / "lopsided.yaml").review()
    red, blue = lopsided.sides["red"], lopsided.sides["blue"]
    farther = [
        ours - theirs for ours, theirs in zip(*(sorted(it.objectives.values()) for it in (red, blue)), strict=True)
    ]
    assert not lopsided.fair and red.exposed > blue.exposed + 0.1
    assert max(farther) > 2 and min(farther) >= -2


@pytest.mark.parametrize(("top", "exposed"), [(1.2, 1), (1.3, 0)])
def test_a_wall_from_edge_to_edge_hides_every_spot_only_if_it_is_over_their_heads(top, exposed):
    zones = ("red", box(0, 0, 20, 4)), ("blue", box(0, 8, 20, 12))
    review = field(wall(0, 6, 20, 6.1, height=top), zones=zones, size=(20, 12)).scenario.review()
    assert [it.exposed for it in review.sides.values()] == [exposed, exposed]
