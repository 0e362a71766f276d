"""A review's picture. The figures are worked in tests/support/fields.py."""

import pytest
import shapely

from tests.support.fields import FIELD, PENNED, RADIUS, ROOFED, WELL
from tests.support.gallery import drawings, in_inches, labels_in
from tests.support.readouts import drawn


def covers_just(shapes, *boxes):
    wanted = shapely.union_all([shapely.box(*box) for box in boxes])
    return shapely.union_all(shapes).symmetric_difference(wanted).area < 0.1


def test_just_the_exposed_spots_are_shaded():
    shaded = in_inches(drawn(PENNED, "review"), "Exposed spots")
    assert covers_just(shaded, (3, 0, 8, 2), (0, 10, 8, 12))


def test_a_roof_is_shaded_apart_from_the_table():
    picture = drawn(ROOFED, "review")
    assert covers_just(in_inches(picture, "Exposed only above the table"), (0, 0, 2, 2))


def test_lanes_and_routes_are_drawn_and_measured():
    picture = drawn(FIELD + WELL, "review")
    (route,) = in_inches(picture, "Route: blue")
    assert route.length == pytest.approx(5 - RADIUS, abs=0.02)
    lanes = in_inches(picture, "Longest firing lane")
    assert [it.length > 12 for it in lanes] == [True, True]
    assert {'firing lane, 12.05"', '3.51"', '4.51"', "well"} <= {words for words, _ in labels_in(drawings(picture)[0])}


@pytest.mark.parametrize("terrain", ["", "terrain:\n  wall: {kind: wall, line: [[0, 4], [8, 4]]}\n"])
def test_a_route_names_its_objective_once_whether_or_not_it_gets_there(terrain):
    picture = drawn(f"{FIELD}{WELL}{terrain}models:\n  spy: {{at: [3.5, 1.5]}}\n", "route spy well")
    assert [words for words, _ in labels_in(drawings(picture)[0])].count("well") == 1
