"""Each drawing is measured back into inches by the scout's own base, which is 1" across."""

from itertools import combinations

import pytest
import shapely

from skirmish.analysis.threats import ThreatSearch
from skirmish.analysis.vantage import VantageSearch
from skirmish.table.journey import Journey
from skirmish.views.pictures import route_picture, threats_picture, vantage_picture
from skirmish.views.pictures.styles import YELLOW, Style
from skirmish.views.pictures.table import looks
from tests.support.errands import CORNER, PEN, ROOF, THUG, table_with
from tests.support.gallery import drawings, labels_in, painted, words_in


def in_inches(picture, table, style):
    drawing, (x, y) = drawings(picture)[0], table.models["scout"].at
    (base,) = painted(drawing, looks.of_sides(table)["us"])
    centre, scale = shapely.get_coordinates(base.centroid), base.bounds[2] - base.bounds[0]
    return [
        shapely.transform(it, lambda xy: (xy - centre) / (scale, -scale) + (x, y)) for it in painted(drawing, style)
    ]


def middle(shape):
    return pytest.approx(shape.centroid.coords[0], abs=0.06)


def labels(picture):
    found = labels_in(drawings(picture)[0])
    assert not any(first.intersects(second) for (_, first), (_, second) in combinations(found, 2))
    return {words for words, _ in found}


def route(table, to):
    return route_picture(Journey(table, table.models["scout"], to))


def test_each_move_runs_out_along_the_route():
    table = table_with()
    picture = route(table, (4.5, 15))
    assert [middle(it) for it in in_inches(picture, table, looks.MOVE_ENDS)] == [(4.5, 7), (4.5, 13)]
    assert [it.length for it in in_inches(picture, table, looks.TOO_FAR)] == [pytest.approx(8, abs=0.02)]
    assert {'6"', '12"'} <= labels(picture)


def test_a_climb_uses_up_the_move_without_going_anywhere():
    table = table_with(ROOF)
    picture = route(table, (9.5, 1))
    assert [it.bounds[0] for it in in_inches(picture, table, looks.TOO_FAR)] == [pytest.approx(7.5, abs=0.02)]
    assert 'up 3"' in labels(picture)


def test_a_route_within_the_move_has_no_marks():
    assert not {looks.TOO_FAR.meaning, looks.MOVE_ENDS.meaning} & set(words_in(route(table_with(), (4.5, 7.004))))


def test_the_gap_that_is_too_narrow_is_marked():
    table = table_with(*PEN)
    picture = route(table, (4.5, 10))
    (gap,) = in_inches(picture, table, looks.NARROW_GAP)
    assert gap.bounds[::2] == pytest.approx((8, 8.8), abs=0.02)
    assert '0.2" too narrow' in labels(picture)


@pytest.mark.parametrize("to", [(4.5, 1), (-40, 5), (8, 2), (2, 2, 9), "shed", "ghost"])
def test_any_answer_can_be_drawn(to):
    picture = route(table_with(CORNER, models=["ghost: {at: [9, 9], health: 0}"]), to)
    assert "scout" in labels(picture) and "nan" not in picture


def test_the_shading_is_where_the_move_and_the_range_meet():
    table = table_with(models=[THUG])
    picture = vantage_picture(VantageSearch(table, table.models["scout"], "thug"))
    (shaded,) = in_inches(picture, table, Style(fill=YELLOW))
    lens = shapely.Point(4.5, 1).buffer(6) & shapely.Point(4.5, 17).buffer(13) & shapely.box(0.5, 0, 20, 20)
    assert lens.buffer(0.25).contains(shaded) and shaded.contains(lens.buffer(-0.25))
    assert "Can attack, 58% to hit" in words_in(picture)
    assert "nearest and best, 58%" in labels(picture)


@pytest.mark.parametrize(("keys", "moves"), [("statuses: [stunned]", 1), ("move: 1", 1), ("", 0)])
def test_no_spot_can_be_drawn_too(keys, moves):
    table = table_with(keys=keys, models=[THUG])
    picture = vantage_picture(VantageSearch(table, table.models["scout"], "thug", moves=moves))
    assert labels(picture) == {"scout", "thug"}


def test_a_threat_has_its_spot_and_its_line_from_there():
    table = table_with(models=[THUG])
    picture = threats_picture(ThreatSearch(table, table.models["scout"], 1))
    (spot,), (line,) = (in_inches(picture, table, style) for style in (looks.ARRIVAL, looks.ATTACK_LINE))
    assert spot.centroid.distance(shapely.Point(4.5, 1)) == pytest.approx(13, abs=0.06)
    assert line.length == pytest.approx(12.5, abs=0.06) and line.intersects(spot)
    assert labels(picture) == {"scout", "thug: 58%"}
    assert labels(threats_picture(ThreatSearch(table, table.models["scout"]))) == {"scout", "thug"}
