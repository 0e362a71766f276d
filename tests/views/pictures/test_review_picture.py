"""Each drawing is measured back into inches by the board's edge. The figures are worked in tests/support/fields.py."""

import pytest
import shapely

from skirmish.loading import read_text
from skirmish.table.journey import Journey
from skirmish.views.pictures import review_picture, route_picture
from skirmish.views.pictures.styles import BLUE, INK, RED, Style, Texture
from skirmish.views.pictures.table import looks
from tests.support.fields import FIELD, PENNED, RADIUS, ROOFED, WELL, reviewing_of
from tests.support.gallery import drawings, labels_in, painted, words_in


def in_inches(picture, style):
    drawing = drawings(picture)[0]
    west, _, east, south = painted(drawing, looks.BOARD)[0].bounds
    scale = (east - west) / 8
    return [shapely.transform(it, lambda xy: (xy - (west, south)) / (scale, -scale)) for it in painted(drawing, style)]


def covers_just(shapes, *boxes):
    wanted = shapely.union_all([shapely.box(*box) for box in boxes])
    return shapely.union_all(shapes).symmetric_difference(wanted).area < 0.1


def test_just_the_exposed_spots_are_shaded():
    shaded = in_inches(review_picture(reviewing_of(PENNED)), Style(texture=Texture("dots", RED)))
    assert covers_just(shaded, (3, 0, 8, 2), (0, 10, 8, 12))


def test_a_roof_is_shaded_apart_from_the_table():
    picture = review_picture(reviewing_of(ROOFED))
    assert covers_just(in_inches(picture, Style(texture=Texture("rising", INK))), (0, 0, 2, 2))
    assert "Exposed only above the table" in words_in(picture)


def test_lanes_and_routes_are_drawn_and_measured():
    picture = review_picture(reviewing_of(FIELD + WELL))
    (route,) = (it for it in in_inches(picture, Style(stroke=BLUE, dashes=(1, 1))) if not it.area)
    assert route.length == pytest.approx(5 - RADIUS, abs=0.02)
    lanes = [it for it in in_inches(picture, Style(stroke=RED)) if not it.area]
    assert [it.length > 12 for it in lanes] == [True, True]
    assert {'firing lane, 12.05"', '3.51"', '4.51"', "well"} <= {words for words, _ in labels_in(drawings(picture)[0])}


@pytest.mark.parametrize("terrain", ["", "terrain:\n  wall: {kind: wall, line: [[0, 4], [8, 4]]}\n"])
def test_a_route_names_its_objective_once_whether_or_not_it_gets_there(terrain):
    table = read_text(f"{FIELD}{WELL}{terrain}models:\n  spy: {{at: [3.5, 1.5]}}\n").only().table
    picture = route_picture(Journey(table, table.model("spy"), "well"))
    assert [words for words, _ in labels_in(drawings(picture)[0])].count("well") == 1
