import math
from dataclasses import replace

import pytest
import shapely

import skirmish
from tests.support.boards import Disc, Patch, box, model, on_file, piece, table_of, vehicle
from tests.support.commands import run_json

MM = 1 / 25.4


def van(name, x, y, facing=0):
    return vehicle(name, x, y, 4, 2, facing)


def faults(table, *models):
    """What the messages say is wrong, without their advice."""
    try:
        skirmish.loads(table.plus(*models).text)
    except skirmish.ScenarioError as error:
        return [it.message.split(";")[0] for it in error.problems if it.level == "error"]
    return []


def is_legal(table, it):
    return not faults(table, it)


def slid(table, it, to):
    """None if it is too far to touch."""
    try:
        return table.plus(replace(it, keys={"touching": to})).scenario.model(it.id).at
    except skirmish.ScenarioError as error:
        if [problem.code for problem in error.problems] != ["too-far-to-touch"]:
            raise
        return None


BLOCK = piece("block", "wall", box(10, 0, 14, 20))
THIN = piece("thin", "wall", box(10, 0, 10.02, 20))


@pytest.mark.parametrize(
    ("obstacle", "touching"),
    [
        (model("other", 10.5, 5), model("a", 9.5, 5)),
        (van("other", 12, 5), model("a", 9.5, 5)),
        (van("other", 12, 5), van("a", 8, 5)),
        (model("other", 10.5, 5), van("a", 8, 5)),
        (BLOCK, model("a", 9.5, 5)),
        (BLOCK, van("a", 8, 5)),
        (BLOCK, van("a", 10 - 3 / math.sqrt(2), 5, 45)),
        (piece("spike", "wall", Patch(shapely.Polygon([(10, 5), (14, 4), (14, 6)]))), van("a", 8, 5)),
        (piece("tower", "wall", Disc((13, 5), 3)), model("a", 9.5, 5)),
        (piece("tower", "wall", Disc((13, 5), 3)), van("a", 8, 5)),
    ],
)
def test_an_overlap_of_contact_is_allowed_and_no_more(obstacle, touching):
    table, (x, y) = table_of(obstacle), touching.at
    assert is_legal(table, touching)
    assert is_legal(table, touching.moved_to((x + MM, y)))
    assert not is_legal(table, touching.moved_to((x + MM + 1e-4, y)))
    fault = "overlaps 'other' by 0.3\"" if table.models else f"is 0.3\" into '{obstacle.id}', which blocks"
    assert faults(table, touching.moved_to((x + 0.3, y))) == [f"'a' {fault}"]


def test_deep_inside_a_building_the_depth_is_the_way_out():
    assert faults(table_of(BLOCK), model("a", 11, 10)) == ["'a' is 1.5\" into 'block', which blocks"]


def test_the_edge_of_the_board():
    table = table_of().plus(board={"width": 20, "depth": 10})
    assert is_legal(table, model("a", 0.5 - MM, 9.5 + MM))
    assert faults(table, model("a", 19.75, 5)) == ["'a' is 0.25\" over the edge of the board"]
    assert faults(table, van("a", 5, 1.5, 90)) == ["'a' is 0.5\" over the edge of the board"]
    assert is_legal(table_of(), model("a", -50, -50))


@pytest.mark.parametrize("kind", ["hill", "woods", "barricade", "ruin"])
def test_only_blocking_terrain_is_in_the_way(kind):
    assert is_legal(table_of(piece("it", kind, box(0, 0, 9, 9))), model("a", 5, 5))


def test_a_model_out_of_action_has_left_the_table():
    assert is_legal(table_of(model("dead", 5, 5, health=0)), model("a", 5, 5))
    assert is_legal(table_of(BLOCK), model("dead", 12, 5, health=0))


def test_moved_models_replace_their_namesakes():
    places = [{"a": [1.2, 1]}, {"a": [5, 5], "b": [1, 1]}, {"a": [9, 9], "b": [9.5, 9]}]
    cases = [{"from": "a", "to": "b", "place": {name: {"at": at} for name, at in it.items()}} for it in places]
    report = on_file(run_json, "check", table_of(model("a", 1, 1), model("b", 5, 5)).plus(cases=cases).text)
    assert [case["ruling"]["distance"] > 0 for case in report["cases"]] == [True, True]
    assert [(it["code"], 'by 0.5"' in it["message"]) for it in report["errors"]] == [("overlap", True)]


@pytest.mark.parametrize(("it", "reach"), [(model("a", 0, 0), 0.5), (van("a", 0, 0), 2)])
def test_a_thin_wall_may_not_cut_off_even_a_sliver(it, reach):
    table = table_of(THIN)
    assert is_legal(table, it.moved_to((10.01999 - reach, 5)))
    assert faults(table, it.moved_to((10.02001 - reach, 5))) == [
        "'thin' runs through 'a' and cuts its footprint in two"
    ]


def test_the_end_of_a_thin_wall_cuts_nothing_off():
    assert is_legal(table_of(THIN), model("a", 9.53, 20))


def test_bases_may_not_meet_through_a_thin_wall():
    table = table_of(THIN, model("b", 10.51, 5))
    assert is_legal(table, model("a", 9.5, 5))
    assert faults(table, model("a", 9.51, 5)) == ["'a' and 'b' meet through 'thin'"]


def test_hulls_may_meet_at_a_buildings_corner():
    assert is_legal(table_of(piece("house", "wall", box(2, -5, 9, 1)), van("b", 4, 2)), van("a", 0, 0))


NOOK = piece("nook", "wall", Patch(shapely.Polygon([(0, 0), (9, 0), (9, 1), (1, 1), (1, 9), (0, 9)])))


@pytest.mark.parametrize(
    ("it", "thing", "centre"),
    [
        (model("a", 9, 5), BLOCK, (9.5, 5)),
        (model("a", 8.5, 5), BLOCK, (9.5, 5)),
        (model("a", 8.4, 5), BLOCK, None),
        (model("a", 9.8, 5), BLOCK, (9.5, 5)),
        (model("a", 10.2, 5), BLOCK, (9.5, 5)),
        (model("a", 12, 5), BLOCK, None),
        (model("a", 9.4, 20.8), BLOCK, (9.7, 20.4)),
        (model("a", 9.85, 20.2), BLOCK, (9.7, 20.4)),
        (model("a", 1.3, 1.4), NOOK, (1.5, 1.5)),
        (van("a", 2.8, 1.7), NOOK, (3, 2)),
        (van("a", 7.5, 5), BLOCK, (8, 5)),
        (van("a", 8.5, 5), BLOCK, (8, 5)),
        (van("a", 8.5, 5), model("b", 10.5, 5), (8, 5)),
        (model("a", 5.3, 5.4), model("b", 5, 5), (5.6, 5.8)),
        (model("a", 12, 5), piece("woods", "woods", BLOCK.shape), (12, 5)),
    ],
)
def test_touching_slides_the_shortest_way(it, thing, centre):
    assert slid(table_of(thing), it, thing.id) == (centre and pytest.approx(centre, abs=1e-6))


def test_a_model_in_a_window_stays_only_if_the_wall_lets_it():
    window = {"kind": "window", "from": 4.5, "width": 1}
    wall = {"kind": "wall", "line": [[10.125, 0], [10.125, 20]], "openings": {"window": window}}
    table = table_of().plus(terrain={"wall": wall})
    assert slid(table, model("a", 10.5, 5), "window") == (10.5, 5)
    assert slid(table, model("a", 10.5, 5.4), "window") == pytest.approx((10.75, 5.4))
