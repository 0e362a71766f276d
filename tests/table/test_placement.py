import math

import pytest
import shapely

from skirmish.geometry.shapes import Disc, Hull, Patch
from skirmish.table.placement import each_fault, is_legal, slid_to_touch
from skirmish.table.position import Table
from skirmish.table.things import KINDS, Board, Model, Piece

MM = 1 / 25.4


def base(name, x, y, **more):
    return Model(name, Disc((x, y), 0.5), Disc((x, y), 0.5), **more)


def van(name, x, y, facing=0):
    return Model(name, Hull((x, y), 4, 2, facing), Hull((x, y), 4, 2, facing), facing)


def piece(name, shape, kind="wall", part_of=None):
    return Piece(name, kind, Patch(shape) if isinstance(shape, shapely.Geometry) else shape, *KINDS[kind], part_of)


def table_of(*things, board=None):
    pieces = {thing.id: thing for thing in things if isinstance(thing, Piece)}
    return Table(board=board, terrain=pieces, models={thing.id: thing for thing in things if thing.id not in pieces})


def found(table, model, moved=()):
    return [(fault.kind, fault.other, round(fault.depth, 4)) for fault in each_fault(table, model, moved)]


BLOCK = piece("block", shapely.box(10, 0, 14, 20))
THIN = piece("thin", shapely.box(10, 0, 10.02, 20))


@pytest.mark.parametrize(
    ("obstacle", "touching", "kind"),
    [
        (base("other", 10.5, 5), base("a", 9.5, 5), "on_model"),
        (van("other", 12, 5), base("a", 9.5, 5), "on_model"),
        (van("other", 12, 5), van("a", 8, 5), "on_model"),
        (base("other", 10.5, 5), van("a", 8, 5), "on_model"),
        (BLOCK, base("a", 9.5, 5), "in_terrain"),
        (BLOCK, van("a", 8, 5), "in_terrain"),
        (BLOCK, van("a", 10 - 3 / math.sqrt(2), 5, 45), "in_terrain"),
        (piece("spike", shapely.Polygon([(10, 5), (14, 4), (14, 6)])), van("a", 8, 5), "in_terrain"),
        (piece("tower", Disc((13, 5), 3)), base("a", 9.5, 5), "in_terrain"),
        (piece("tower", Disc((13, 5), 3)), van("a", 8, 5), "in_terrain"),
    ],
)
def test_an_overlap_of_contact_is_allowed_and_no_more(obstacle, touching, kind):
    table, (x, y) = table_of(obstacle), touching.at
    assert is_legal(table, touching)
    assert is_legal(table, touching.moved_to((x + MM, y)))
    assert not is_legal(table, touching.moved_to((x + MM + 1e-4, y)))
    assert found(table, touching.moved_to((x + 0.3, y))) == [(kind, obstacle.id, 0.3)]


def test_deep_inside_a_building_the_depth_is_the_way_out():
    assert found(table_of(BLOCK), base("a", 11, 10)) == [("in_terrain", "block", 1.5)]


def test_the_edge_of_the_board():
    table = table_of(board=Board(20, 10))
    assert is_legal(table, base("a", 0.5 - MM, 9.5 + MM))
    assert found(table, base("a", 19.75, 5)) == [("off_board", None, 0.25)]
    assert found(table, van("a", 5, 1.5, 90)) == [("off_board", None, 0.5)]
    assert is_legal(table_of(), base("a", -50, -50))


@pytest.mark.parametrize("kind", ["hill", "woods", "barricade", "ruin"])
def test_only_blocking_terrain_is_in_the_way(kind):
    assert is_legal(table_of(piece("it", shapely.box(0, 0, 9, 9), kind)), base("a", 5, 5))


def test_a_model_out_of_action_has_left_the_table():
    assert is_legal(table_of(base("dead", 5, 5, health=0)), base("a", 5, 5))
    assert is_legal(table_of(BLOCK), base("dead", 12, 5, health=0))


def test_moved_models_replace_their_namesakes():
    table = table_of(base("a", 1, 1), base("b", 5, 5))
    assert is_legal(table, base("a", 1.2, 1))
    assert is_legal(table, base("a", 5, 5), [base("b", 1, 1)])
    assert found(table, base("a", 9, 9), [base("a", 9, 9), base("b", 9.5, 9)]) == [("on_model", "b", 0.5)]


@pytest.mark.parametrize(("model", "reach"), [(base("a", 0, 0), 0.5), (van("a", 0, 0), 2)])
def test_a_thin_wall_may_not_cut_off_even_a_sliver(model, reach):
    table = table_of(THIN)
    assert is_legal(table, model.moved_to((10.01999 - reach, 5)))
    assert [fault.kind for fault in each_fault(table, model.moved_to((10.02001 - reach, 5)))] == ["cut_in_two"]


def test_the_end_of_a_thin_wall_cuts_nothing_off():
    assert is_legal(table_of(THIN), base("a", 9.53, 20))


def test_bases_may_not_meet_through_a_thin_wall():
    table = table_of(THIN, base("b", 10.51, 5))
    assert is_legal(table, base("a", 9.5, 5))
    assert [str(fault) for fault in each_fault(table, base("a", 9.51, 5))] == ["'a' and 'b' meet through 'thin'"]


def test_hulls_may_meet_at_a_buildings_corner():
    assert is_legal(table_of(piece("house", shapely.box(2, -5, 9, 1)), van("b", 4, 2)), van("a", 0, 0))


NOOK = piece("nook", shapely.Polygon([(0, 0), (9, 0), (9, 1), (1, 1), (1, 9), (0, 9)]))


@pytest.mark.parametrize(
    ("model", "thing", "centre"),
    [
        (base("a", 9, 5), BLOCK, (9.5, 5)),
        (base("a", 8.5, 5), BLOCK, (9.5, 5)),
        (base("a", 8.4, 5), BLOCK, None),
        (base("a", 9.8, 5), BLOCK, (9.5, 5)),
        (base("a", 10.2, 5), BLOCK, (9.5, 5)),
        (base("a", 12, 5), BLOCK, None),
        (base("a", 9.4, 20.8), BLOCK, (9.7, 20.4)),
        (base("a", 9.85, 20.2), BLOCK, (9.7, 20.4)),
        (base("a", 1.3, 1.4), NOOK, (1.5, 1.5)),
        (van("a", 2.8, 1.7), NOOK, (3, 2)),
        (van("a", 7.5, 5), BLOCK, (8, 5)),
        (van("a", 8.5, 5), BLOCK, (8, 5)),
        (van("a", 8.5, 5), base("b", 10.5, 5), (8, 5)),
        (base("a", 5.3, 5.4), base("b", 5, 5), (5.6, 5.8)),
        (base("a", 12, 5), piece("woods", BLOCK.shape, "woods"), (12, 5)),
    ],
)
def test_touching_slides_the_shortest_way(model, thing, centre):
    slid = slid_to_touch(table_of(thing), model, thing)
    assert slid == (centre and pytest.approx(centre, abs=1e-6))


def test_a_model_in_a_window_stays_only_if_the_wall_lets_it():
    wall = piece("wall", shapely.box(10, 0, 10.25, 20).difference(shapely.box(9, 4.5, 11, 5.5)))
    window = piece("window", shapely.box(10, 4.5, 10.25, 5.5), "barricade", "wall")
    table = table_of(wall, window)
    assert slid_to_touch(table, base("a", 10.5, 5), window) == (10.5, 5)
    assert slid_to_touch(table, base("a", 10.5, 5.4), window) == pytest.approx((10.75, 5.4))
