from itertools import combinations

import pytest
import shapely

from tests.support.errands import CORNER, PEN, ROOF, THUG, text_with
from tests.support.gallery import drawings, in_inches, labels_in, words_in
from tests.support.readouts import drawn, place

TOO_FAR, MOVE_ENDS = "Beyond one move", "Where a move runs out"


def middle(shape):
    return pytest.approx(shape.centroid.coords[0], abs=0.06)


def labels(picture):
    found = labels_in(drawings(picture)[0])
    assert not any(first.intersects(second) for (_, first), (_, second) in combinations(found, 2))
    return {words for words, _ in found}


def route(table, to):
    return drawn(table, f"route scout -- {place(to)}")


def test_each_move_runs_out_along_the_route():
    table = text_with()
    picture = route(table, (4.5, 15))
    assert [middle(it) for it in in_inches(picture, MOVE_ENDS)] == [(4.5, 7), (4.5, 13)]
    assert [it.length for it in in_inches(picture, TOO_FAR)] == [pytest.approx(8, abs=0.02)]
    assert {'6"', '12"'} <= labels(picture)


def test_a_climb_uses_up_the_move_without_going_anywhere():
    table = text_with(ROOF)
    picture = route(table, (9.5, 1))
    assert [it.bounds[0] for it in in_inches(picture, TOO_FAR)] == [pytest.approx(7.5, abs=0.02)]
    assert 'up 3"' in labels(picture)


def test_a_route_within_the_move_has_no_marks():
    assert not {TOO_FAR, MOVE_ENDS} & set(words_in(route(text_with(), (4.5, 7.004))))


def test_the_gap_that_is_too_narrow_is_marked():
    table = text_with(*PEN)
    picture = route(table, (4.5, 10))
    (gap,) = in_inches(picture, "Gap that is too narrow")
    assert gap.bounds[::2] == pytest.approx((8, 8.8), abs=0.02)
    assert '0.2" too narrow' in labels(picture)


@pytest.mark.parametrize("to", [(4.5, 1), (-40, 5), (8, 2), (2, 2, 9), "shed", "ghost"])
def test_any_answer_can_be_drawn(to):
    picture = route(text_with(CORNER, models=["ghost: {at: [9, 9], health: 0}"]), to)
    assert "scout" in labels(picture) and "nan" not in picture


def test_the_shading_is_where_the_move_and_the_range_meet():
    table = text_with(models=[THUG])
    picture = drawn(table, "vantage scout thug")
    (shaded,) = in_inches(picture, "Can attack")
    lens = shapely.Point(4.5, 1).buffer(6) & shapely.Point(4.5, 17).buffer(13) & shapely.box(0.5, 0, 20, 20)
    assert lens.buffer(0.25).contains(shaded) and shaded.contains(lens.buffer(-0.25))
    assert "Can attack, 58% to hit" in words_in(picture)
    assert "nearest and best, 58%" in labels(picture)


@pytest.mark.parametrize(("keys", "moves"), [("statuses: [stunned]", 1), ("move: 1", 1), ("", 0)])
def test_no_spot_can_be_drawn_too(keys, moves):
    table = text_with(keys=keys, models=[THUG])
    picture = drawn(table, f"vantage scout thug --moves {moves}")
    assert labels(picture) == {"scout", "thug"}


def test_a_threat_has_its_spot_and_its_line_from_there():
    table = text_with(models=[THUG])
    picture = drawn(table, "threats scout --moves 1")
    (spot,), (line,) = (in_inches(picture, it) for it in ("Where it ends", "Line of attack"))
    assert spot.centroid.distance(shapely.Point(4.5, 1)) == pytest.approx(13, abs=0.06)
    assert line.length == pytest.approx(12.5, abs=0.06) and line.intersects(spot)
    assert labels(picture) == {"scout", "thug: 58%"}
    assert labels(drawn(table, "threats scout")) == {"scout", "thug"}
