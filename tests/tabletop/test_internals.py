"""What no public call can be asked: the size of batches, the squares of a map of sight, and the like.

Of the table's tests, only these reach into the package.
"""

import math
import random
from itertools import count, islice

import numpy as np
import pytest

from skirmish import SkirmishError
from skirmish.analysis.deployment import RADIUS
from skirmish.analysis.fairness import Reviewing
from skirmish.analysis.position_search import VantageSearch
from skirmish.analysis.sight_map import Lattice, Prospect, map_exposure, map_field_of_fire
from skirmish.geometry import arrays
from skirmish.geometry.pathfinding import ShortestPathTree
from skirmish.tabletop.movement import Walk
from tests.support import boards, walks
from tests.support.boards import Disc, gap
from tests.support.duels import block, guard, hero, soldier, table_of

every_sort = pytest.mark.parametrize("make", [boards.on_a_grid, boards.scattered])
both_modes = pytest.mark.parametrize("mode", ["eye", "base"])
AREA = (0, 0, 20, 10)
SPY = soldier("spy", 3, 5, facing=0, side="heroes")
GUARD = soldier("guard", 18, 1, facing=0, side="villains")
TERRAIN = (
    block("hut", "building", 7, 4, 9, 6),
    block("bags", "barricade", 7, 8, 7.5, 10),
    block("scrub", "woods", 6, 0, 8, 2.5),
)


def yard(**conventions):
    return table_of(SPY, GUARD, *TERRAIN, **conventions).plus(board={"width": 20, "depth": 10})


def spys_field(table, attack=None):
    return map_field_of_fire(table.scenario.table, table.scenario.model("spy"), AREA, attack)


@pytest.fixture(scope="module")
def field():
    return spys_field(yard())


def at(grid, values, x, y):
    return values[0, int((y - grid.south) / grid.spacing), int((x - grid.west) / grid.spacing)]


@pytest.mark.parametrize(
    ("x", "y", "prospect"),
    [
        (5.1, 5.1, Prospect.PLAIN_SIGHT),
        (12.1, 5.1, Prospect.HIDDEN),
        (18.1, 5.1, Prospect.HIDDEN),  # and out of range, which comes later
        (1.1, 8.1, Prospect.OUT_OF_ARC),
        (2.6, 8.1, Prospect.PLAIN_SIGHT),  # its centre is behind the arc's edge, but its base is not
        (15.1, 9.1, Prospect.PLAIN_SIGHT),  # 11.82" away
        (15.4, 9.1, Prospect.OUT_OF_RANGE),  # 12.05" away
        (7.1, 1.1, Prospect.SOFT_COVER),
        (8.1, 5.1, Prospect.NO_ROOM),  # in the hut
        (6.6, 5.1, Prospect.NO_ROOM),  # its base would be
        (3.1, 5.6, Prospect.NO_ROOM),  # on the spy
        (10.1, 0.3, Prospect.NO_ROOM),  # over the board's edge
    ],
)
def test_prospects(field, x, y, prospect):
    assert at(field.grid, field.prospects, x, y) == prospect


def test_cover_is_found_behind_a_barricade_and_not_in_front(field):
    x, y = field.contacts.T
    beside = (y > 8.4) & (y < 9.4)
    assert set(field.contact_prospects[0, beside & (x > 7.5)]) == {Prospect.HARD_COVER}
    assert set(field.contact_prospects[0, beside & (x < 7)]) == {Prospect.PLAIN_SIGHT}


def test_contact_spots_touch_exactly():
    shapes = [boards.piece("tank", "building", Disc((12, 5), 2)), TERRAIN[0]]
    spots = spys_field(table_of(SPY, *shapes, contact="0mm")).contacts
    gaps = [min(gap(Disc(tuple(spot)), each.shape) for each in shapes) for spot in spots]
    assert len(gaps) > 50
    assert gaps == pytest.approx([RADIUS] * len(gaps), abs=1e-9)


@pytest.mark.parametrize("sight_from", ["eye", "base"])
def test_a_spot_is_ruled_as_a_model_standing_there(sight_from):
    table = yard(sight_from=sight_from)
    found = spys_field(table)
    spots = np.concatenate([found.grid.spots[::53], found.contacts[::5]])
    prospects = np.concatenate([found.prospects.ravel()[::53], found.contact_prospects[0, ::5]])
    assert set(prospects) >= set(Prospect) - {Prospect.OUT_OF_RANGE, Prospect.NO_FLOOR}
    scenario = table.plus(boards.model("visitor", 1, 1, RADIUS)).scenario
    for spot, prospect in zip(spots, prospects, strict=True):
        try:
            ruling = scenario.place("visitor", at=spot).measure("spy", "visitor")
        except SkirmishError:
            assert prospect == Prospect.NO_ROOM
            continue
        fails = [False, not ruling.in_arc, not ruling.visible, ruling.distance > 12]
        assert prospect == [*fails, ruling.cover == "hard", ruling.cover == "soft", True].index(True)


def test_a_flamer_reaches_its_own_length():
    found = spys_field(table_of(SPY), "flamer")
    # 3 + 0.5 + 8.25 + 0.49 = 12.24
    assert [at(found.grid, found.prospects, x, 5.1) for x in (12.1, 12.4)] == [
        Prospect.PLAIN_SIGHT,
        Prospect.OUT_OF_RANGE,
    ]


def test_a_blow_reaches_the_spots_that_touch_the_attacker():
    found = spys_field(table_of(SPY), "cosh")
    assert set(found.contact_prospects[0, found.contacts[:, 0] > 3]) == {Prospect.PLAIN_SIGHT}
    assert at(found.grid, found.prospects, 4.4, 5.1) == Prospect.OUT_OF_RANGE


def test_exposure_counts_sight_whatever_the_facing():
    table = yard().scenario.table
    found, heroes = map_exposure(table, AREA), map_exposure(table, AREA, "heroes")
    spots = [(12.1, 9.1), (12.1, 5.1), (8.1, 5.1)]
    assert [at(found.grid, found.seen_by, *spot) for spot in spots] == [2, 1, -1]
    assert [at(heroes.grid, heroes.seen_by, *spot) for spot in spots] == [1, 0, -1]


@pytest.mark.parametrize(
    ("side", "most", "spacing", "rows"),
    [(24, 16_000, 0.25, 96), (48, 16_000, 0.5, 96), (48, 3000, 1, 48), (10, 12, 4, 3)],
)
def test_the_grid_is_as_fine_as_its_budget(side, most, spacing, rows):
    grid = Lattice.over((0, 0, side, side), most)
    assert (grid.spacing, grid.rows, grid.columns) == (spacing, rows, rows)


@every_sort
@both_modes
def test_one_pair_alone_gets_the_ruling_that_it_gets_in_a_crowd(make, mode, monkeypatch):
    monkeypatch.setattr(
        "skirmish.geometry.visibility.angular_sweep.BATCH", 3000
    )  # so that even this crowd takes several batches
    table = make(7, sight_from=mode, tolerance=0.1)
    for in_a_crowd in random.Random(7).sample(table.scenario.matrix().measurements(), 30):
        alone = table.scenario.measure(in_a_crowd.from_, in_a_crowd.to)
        figures = {"line": None, "woods": None, "showing": None}
        assert vars(alone) | figures == vars(in_a_crowd) | figures
        assert (alone.woods, alone.showing) == pytest.approx((in_a_crowd.woods, in_a_crowd.showing), abs=1e-6)
        assert np.array(alone.line or 0) == pytest.approx(np.array(in_a_crowd.line or 0), abs=1e-6)


@both_modes
def test_the_size_of_a_batch_changes_nothing(mode, monkeypatch):
    table = boards.scattered(5, sight_from=mode)
    whole = [(it.visible, it.cover, it.blocked_by) for it in table.rulings.values()]
    for module in (
        "geometry.visibility.beams",
        "geometry.visibility.angular_sweep",
        "tabletop.line_of_sight",
        "analysis.matrix",
    ):
        monkeypatch.setattr(f"skirmish.{module}.BATCH", arrays.BATCH // 600)
    assert [(it.visible, it.cover, it.blocked_by) for it in table.scenario.matrix().measurements()] == whole


@every_sort
@both_modes
@pytest.mark.parametrize("seed", range(4))
def test_tubes_settle_a_pair_as_the_exact_method_does(make, mode, seed, monkeypatch):
    table = make(seed, sight_from=mode)
    exact = [ruling.visible for ruling in table.rulings.values()]
    monkeypatch.setattr("skirmish.geometry.visibility.queries.CROWDED", 0)
    monkeypatch.setattr("skirmish.geometry.visibility.branch_and_bound.FEW", 0)
    assert table.scenario.matrix().visible[~np.eye(len(table.models), dtype=bool)].tolist() == exact


@pytest.mark.parametrize("heights", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_the_lengths_to_many_spots_at_once_are_nearly_those_of_their_routes(seed, heights):
    rng = random.Random(seed)
    layout = walks.random_layout(rng, heights, 0.04)
    table = walks.table_of(layout)

    def is_not_wedged(scenario):
        runner = scenario and scenario.model("runner")
        return runner and walks.is_clear(layout, *runner.at, runner.feet, runner.feet)

    tries = (walks.with_runner(table, [rng.uniform(0, walks.SIZE) for _ in "xy"]) for _ in count())
    start, *others = islice(filter(is_not_wedged, tries), 9)
    ends = [it.model("runner") for it in others]
    spots, feet = np.array([complex(*it.at) for it in ends]), np.array([it.feet for it in ends], float)
    walk = Walk(start.table, start.model("runner"), start.model("runner"))
    for end, roughly in zip(
        ends, ShortestPathTree(walk.course, walk.start, 60).measure_costs_to(spots, feet), strict=True
    ):
        length = start.route("runner", (*end.at, end.feet)).length or math.inf
        assert length - 0.005 <= roughly <= length + (0.1 if heights else 0.005)


def reviewing(progress=None):
    zones = {side: {"side": side, "edge": edge, "depth": 2} for side, edge in (("red", "south"), ("blue", "north"))}
    zones["green"] = {"side": "green", **boards.box(0, 5, 2, 7).written()}
    table = boards.table_of().plus(board={"width": 10, "depth": 12}, zones=zones, objectives={"a": {"at": [5, 5]}})
    return Reviewing(table.scenario.table, 1, progress)


def test_a_reviews_progress_only_rises_and_ends_at_one():
    told = []
    reviewing(told.append)
    assert told == sorted(told)
    assert 0 <= told[0] < 0.5
    assert told[-1] == 1


def test_a_lanes_line_runs_from_the_watchers_eye_to_the_rim_of_the_base():
    found = reviewing()
    (start, end), lane = found.find_lane_line("red"), found.review.sides["red"].lane
    assert start == pytest.approx(lane.from_[:2])
    assert math.dist(end, lane.to[:2]) == pytest.approx(RADIUS, abs=1e-4)


def test_a_vantages_shading_has_every_spot_within_the_move():
    table = table_of(hero(move=1), guard(13.5)).scenario.table
    found = VantageSearch(table, table.models["hero"], "guard", "rifle", 1)
    assert (found.spacing, len(found.reachable)) == (0.25, 49)  # Gauss's circle, of 4
    assert sorted(found.reachable[~np.isnan(found.chances)], key=lambda it: (it.real, it.imag)) == [
        *(0.5, 0.75 - 0.5j, 0.75 - 0.25j, 0.75, 0.75 + 0.25j, 0.75 + 0.5j, 1)
    ]
