from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from skirmish.geometry.shapes import Disc, Patch
from skirmish.table.sight import WOODS_LIMIT
from skirmish.views.pictures import ruling_overlay, ruling_picture
from skirmish.views.pictures.table import looks
from tests.support import boards
from tests.support.gallery import (
    ATTACKS,
    DISPUTES,
    GUARD,
    SPY,
    SVG,
    drawings,
    labels_in,
    painted,
    parsed,
    piece,
    ruled,
    table_of,
    words_in,
)


def picture_of(name):
    return ruling_picture(ruled(*DISPUTES[name]))


def overlay_of(name):
    return parsed(ruling_overlay(ruled(*DISPUTES[name])))


@pytest.mark.parametrize("name", DISPUTES)
def test_every_dispute_is_drawn_whole_with_its_labels_apart(name):
    picture = picture_of(name)
    root = parsed(picture)
    assert "spy" in root.find(f"{SVG}title").text
    assert root.find(f"{SVG}desc").text
    assert "nan" not in picture
    assert len(picture) < 60_000
    patterns = {f"url(#{each.get('id')})" for each in root.iter(f"{SVG}pattern")}
    assert {each.get("fill") for each in root.iter() if "url" in each.get("fill", "")} == patterns
    labels = labels_in(drawings(picture)[0])
    assert any(words.endswith("spy") for words, _ in labels)
    assert not any(first.intersects(second) for (_, first), (_, second) in combinations(labels, 2))


def test_the_caption_is_the_verdict_and_its_reason():
    root = parsed(picture_of("out of range"))
    assert root.find(f"{SVG}title").text == 'spy misses guard: 0.4" out of range.'
    assert '12.4" away, and the range is 12"' in root.find(f"{SVG}desc").text


def test_bases_and_distances_share_one_scale():
    drawing, sides = drawings(picture_of("open"))[0], looks.of_sides(DISPUTES["open"][0])
    (spy,), (guard,) = painted(drawing, sides["heroes"]), painted(drawing, sides["villains"])
    diameter = spy.bounds[2] - spy.bounds[0]
    assert (guard.centroid.x - spy.centroid.x) / diameter == pytest.approx(10, abs=0.01)
    assert diameter > 20  # the action is framed; the whole board would give 16


def test_north_is_up():
    labels = dict(labels_in(drawings(picture_of("a hair out of arc"))[0]))
    assert labels["guard"].centroid.y < labels["spy"].centroid.y


def test_the_legend_has_only_what_appears():
    hidden, seen = words_in(picture_of("screened")), words_in(picture_of("open"))
    assert {"Hides the target", "Shadow, out of sight"} <= set(hidden) - set(seen)
    assert {"Sight line", "Lines that see the target"} <= set(seen) - set(hidden)
    far_away = table_of(SPY, GUARD, piece("copse", "woods", Disc((22, 17), 0.5)))
    assert not any("Obscures" in words for words in words_in(ruling_picture(ruled(far_away))))


def test_the_overlay_is_in_board_inches():
    overlay = overlay_of("corner")
    assert overlay.tag == "g"
    (opening,), (shadow,) = painted(overlay, looks.OPENING), painted(overlay, looks.SHADOW)
    # From the eye, between the hut's side at y = 9 and the tangent to the guard.
    assert opening.bounds == pytest.approx((4, 8.5006, 13.975, 9), abs=0.005)
    assert shadow.contains(shapely.Point(16, 9.1))
    assert not shadow.contains(shapely.Point(16, 8.9))
    assert painted(overlay, looks.COVER)[0].bounds == (12, 9, 13.5, 13)


def test_range_is_drawn_from_the_edge_of_the_base():
    (limit,) = painted(overlay_of("open"), looks.RANGE)
    assert limit.bounds[2] == pytest.approx(16.5, abs=0.005)


def test_the_shadow_of_woods_starts_three_inches_in():
    (shadow,) = painted(overlay_of("deep woods"), looks.SHADOW)
    assert shadow.intersection(shapely.LineString([(4, 9), (24, 9)])).bounds[0] == pytest.approx(7.2 + 3, abs=0.01)


def test_from_the_base_the_shadow_is_what_no_part_of_it_sees():
    (shadow,) = painted(overlay_of("hidden from the base"), looks.SHADOW)
    # Past the corner (8, 9.8), the eye's shadow reaches y = 11.4 at x = 16, and that of the base's rim only 10.4.
    assert shadow.contains(shapely.Point(16, 10.3))
    assert not shadow.contains(shapely.Point(16, 10.5))


def test_those_under_a_template_are_ringed_and_numbered():
    rings = painted(overlay_of("flamer"), looks.CAUGHT)
    assert {(round(ring.centroid.x, 2), round(ring.centroid.y, 2)) for ring in rings} >= {(9, 9), (11, 10.2)}
    assert {"1. guard", "2. cook", "dog"} <= set(dict(labels_in(drawings(picture_of("flamer"))[0])))


@pytest.mark.parametrize("name", ["sliver", "slit"])
def test_a_sliver_is_magnified_until_it_can_be_seen(name):
    (opening,) = painted(drawings(picture_of(name))[-1], looks.OPENING)
    assert shapely.maximum_inscribed_circle(opening).length * 2 > 4


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("open", []),
        ("hidden from the base", []),
        ("corner", ["The target"]),
        ("just hidden", ["The target", "The shadow's edge"]),
        ("a hair out of range", ["The range"]),
        ("a hair out of arc", ["The arc's edge"]),
        ("a hair from cover", ["The target", "Short of cover"]),
        ("a hair under the blast", ["The template's edge"]),
    ],
)
def test_a_close_up_shows_the_margin_that_decides(name, titles):
    assert [words.split(", ×")[0] for words in words_in(picture_of(name)) if ", ×" in words] == titles


@pytest.mark.parametrize("seed", range(20))
def test_the_shadow_never_contradicts_the_ruling(seed):
    table = (boards.on_a_grid if seed % 2 else boards.scattered)(seed, sight_from="eye" if seed % 5 else "base")
    armed = [replace(each, defence=8, attacks=tuple(ATTACKS)) for each in table.in_play]
    to, attack = [("m1", None), ("m1", "pistol"), ("m2", "flamer"), ((9, 7), "grenade"), ("wall-1", None)][
        seed // 4 % 5
    ]
    whole = ruled(replace(table, attacks=ATTACKS).with_models(*armed), to, attack, "m0")
    attacker, target, ruling = whole.attacker, whole.target, whole.verdict
    assert parsed(ruling_picture(whole)).tag == f"{SVG}svg"
    shadow = shapely.union_all(painted(parsed(ruling_overlay(whole)), looks.SHADOW))
    if ruling.visible and target.model:
        line = shapely.LineString(ruling.line).difference(attacker.footprint.core.buffer(attacker.footprint.radius))
        assert not shadow.buffer(-0.02).intersects(line)
    elif not ruling.visible:
        body = target.body.core.buffer(target.body.radius) if target.model else target.body.core
        assert shadow.buffer(0.05).covers(body)


def test_the_shadow_of_woods_starts_where_their_depths_add_up_to_the_limit():
    # Eastwards: 1" of one wood, a glade in a second, and the rest of the limit beyond the glade.
    woods = shapely.box(2, -9, 3, 9) | (shapely.box(5, -9, 30, 9) - shapely.box(5.5, -8, 10, 8))
    things = SPY.moved_to((0, 0)), GUARD.moved_to((20, 0)), piece("forest", "woods", Patch(woods))
    shadow = ruled(table_of(*things, board=None)).plan_view.shadow
    assert shadow.intersection(shapely.LineString([(-40, 0), (40, 0)])).bounds[::2] == pytest.approx(
        (10 + WOODS_LIMIT - 1.5, 40), abs=1e-4
    )
