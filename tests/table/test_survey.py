import numpy as np
import pytest

from skirmish.analysis.survey import RADIUS, Lattice, Prospect, exposure, field_of_fire
from skirmish.geometry.shapes import Disc, gap
from skirmish.problems import SkirmishError
from skirmish.table.measure import measure
from skirmish.table.placement import is_legal
from skirmish.table.position import Target
from skirmish.table.things import Board
from tests.support.gallery import model, piece, table_of

AREA = (0, 0, 20, 10)
SPY = model("spy", 3, 5, facing=0, side="heroes")
GUARD = model("guard", 18, 1, facing=0, side="villains")
TERRAIN = (
    piece("hut", "building", (7, 4, 9, 6)),
    piece("bags", "barricade", (7, 8, 7.5, 10)),
    piece("scrub", "woods", (6, 0, 8, 2.5)),
)
TABLE = table_of(SPY, GUARD, *TERRAIN, board=Board(20, 10))


@pytest.fixture(scope="module")
def field():
    return field_of_fire(TABLE, SPY, AREA)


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
    shapes = [piece("tank", "building", Disc((12, 5), 2)), TERRAIN[0]]
    spots = field_of_fire(table_of(SPY, *shapes, contact=0), SPY, AREA).contacts
    gaps = [min(gap(Disc(tuple(spot)), each.shape) for each in shapes) for spot in spots]
    assert len(gaps) > 50
    assert gaps == pytest.approx([RADIUS] * len(gaps), abs=1e-9)


@pytest.mark.parametrize("sight_from", ["eye", "base"])
def test_a_spot_is_ruled_as_a_model_standing_there(sight_from):
    table = table_of(SPY, GUARD, *TERRAIN, board=Board(20, 10), sight_from=sight_from)
    found = field_of_fire(table, SPY, AREA)
    spots = np.concatenate([found.grid.spots[::53], found.contacts[::5]])
    prospects = np.concatenate([found.prospects.ravel()[::53], found.contact_prospects[0, ::5]])
    assert set(prospects) >= set(Prospect) - {Prospect.OUT_OF_RANGE, Prospect.NO_FLOOR}
    for (x, y), prospect in zip(spots, prospects, strict=True):
        visitor = model("visitor", x, y, RADIUS)
        ruling = measure(table, SPY, Target.of(visitor))
        fails = [not is_legal(table, visitor), not ruling.in_arc, not ruling.visible, ruling.distance > 12]
        assert prospect == [*fails, ruling.cover == "hard", ruling.cover == "soft", True].index(True)


@pytest.mark.parametrize(
    ("attacks", "longest"),
    [(("punch", "grenade", "pistol"), "pistol"), (("grenade", "flamer"), "flamer"), (("punch",), "punch"), ((), None)],
)
def test_the_longest_attack_is_the_default(attacks, longest):
    spy = model("spy", 1, 1, attacks=attacks)
    attack = field_of_fire(table_of(spy), spy, (0, 0, 2, 2)).attack
    assert (attack and attack.id) == longest


def test_a_flamer_reaches_its_own_length():
    found = field_of_fire(table_of(SPY), SPY, AREA, "flamer")
    # 3 + 0.5 + 8.25 + 0.49 = 12.24
    assert [at(found.grid, found.prospects, x, 5.1) for x in (12.1, 12.4)] == [
        Prospect.PLAIN_SIGHT,
        Prospect.OUT_OF_RANGE,
    ]


def test_a_punch_reaches_the_spots_that_touch_the_attacker():
    found = field_of_fire(table_of(SPY), SPY, AREA, "punch")
    assert set(found.contact_prospects[0, found.contacts[:, 0] > 3]) == {Prospect.PLAIN_SIGHT}
    assert at(found.grid, found.prospects, 4.4, 5.1) == Prospect.OUT_OF_RANGE


def test_exposure_counts_sight_whatever_the_facing():
    found, heroes = exposure(TABLE, AREA), exposure(TABLE, AREA, "heroes")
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


def test_refusals_say_what_to_do():
    with pytest.raises(SkirmishError, match="no side 'heros'; did you mean 'heroes'"):
        exposure(TABLE, AREA, "heros")
    with pytest.raises(SkirmishError, match="no model is in play"):
        exposure(table_of(), AREA)
    with pytest.raises(SkirmishError, match="no attack 'pistl'; did you mean 'pistol'"):
        field_of_fire(TABLE, SPY, AREA, "pistl")
    with pytest.raises(SkirmishError, match="out of action"):
        field_of_fire(TABLE, model("spy", 3, 5, health=0), AREA)
