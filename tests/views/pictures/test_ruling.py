from functools import cache
from itertools import combinations

import pytest
import shapely
from shapely import affinity

import skirmish
from tests.support.gallery import SVG, drawings, in_inches, labels_in, painted, parsed, words_in
from tests.support.sizes import choose_size
from tests.support.sketches import DISPUTES, GUARD, SPY, changed, piece, ruling_drawn, seeded, table_of

SHADOW, OPENING = "Shadow, out of sight", "Lines that see the target"


@cache
def picture_of(name):
    return ruling_drawn(*DISPUTES[name])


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
    (spy,), (guard,) = (painted(picture_of("open"), f"Side: {side}") for side in ("heroes", "villains"))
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
    far_away = table_of(SPY, GUARD, piece("copse", "woods", (22, 17, 0.5)))
    assert not any("Obscures" in words for words in words_in(ruling_drawn(far_away)))


def test_the_opening_the_shadow_and_the_cover_are_where_the_rulers_say():
    (opening,), (shadow,), (cover,) = (in_inches(picture_of("corner"), it) for it in (OPENING, SHADOW, "Gives cover"))
    # From the eye, between the hut's side at y = 9 and the tangent to the guard.
    assert opening.bounds == pytest.approx((4, 8.5006, 13.975, 9), abs=0.005)
    assert shadow.contains(shapely.Point(15, 9.1))
    assert not shadow.contains(shapely.Point(15, 8.9))
    assert cover.bounds[:3] == pytest.approx((12, 9, 13.5), abs=0.005)


def test_range_is_drawn_from_the_edge_of_the_base():
    (limit,) = in_inches(picture_of("open"), "Range")
    assert limit.bounds[2] == pytest.approx(16.5, abs=0.005)


def test_the_shadow_of_woods_starts_three_inches_in():
    (shadow,) = in_inches(picture_of("deep woods"), SHADOW)
    assert shadow.intersection(shapely.LineString([(4, 9), (24, 9)])).bounds[0] == pytest.approx(7.2 + 3, abs=0.01)


def test_from_the_base_the_shadow_is_what_no_part_of_it_sees():
    (shadow,) = in_inches(picture_of("hidden from the base"), SHADOW)
    # Past the corner (8, 9.8), the eye's shadow reaches y = 11.4 at x = 16, and that of the base's rim only 10.4.
    assert shadow.contains(shapely.Point(16, 10.3))
    assert not shadow.contains(shapely.Point(16, 10.5))


def test_those_under_a_template_are_ringed_and_numbered():
    rings = in_inches(picture_of("flamer"), "Under the template")
    assert {(round(ring.centroid.x, 2), round(ring.centroid.y, 2)) for ring in rings} >= {(9, 9), (11, 10.2)}
    assert {"1. guard", "2. cook", "dog"} <= set(dict(labels_in(drawings(picture_of("flamer"))[0])))


@pytest.mark.parametrize("name", ["sliver", "slit"])
def test_a_sliver_is_magnified_until_it_can_be_seen(name):
    (opening,) = painted(picture_of(name), OPENING, -1)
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


@pytest.mark.parametrize("seed", range(choose_size(10, 20)))
def test_the_shadow_never_contradicts_the_ruling(seed):
    table = seeded(seed, on_a_grid=seed % 2, sight_from="eye" if seed % 3 else "base")
    shots = [("m1", None), ("m1", "pistol"), ("m2", "flamer"), ((9, 7), "grenade"), ("wall-1", None)]
    to, attack = shots[seed // 2 % len(shots)]
    picture, ruling = ruling_drawn(table, to, attack, "m0"), skirmish.loads(table).measure("m0", to)
    shadow, models = shapely.union_all(in_inches(picture, SHADOW)), table["models"]
    if not ruling.visible:
        target = seen_from_above(models[to], "body") if to in models else in_inches(picture, "Target")[0].centroid
        assert shadow.buffer(0.05).covers(target)
    elif to in models:
        assert not shadow.buffer(-0.02).intersects(shapely.LineString(ruling.line) - seen_from_above(models["m0"]))


def seen_from_above(model, part="base"):
    x, y = model["at"]
    if "hull" in model:
        return affinity.rotate(shapely.box(x - 1, y - 0.5, x + 1, y + 0.5), model["facing"])
    return shapely.Point(x, y).buffer(float(model.get(part, model["base"]).split()[0]) / 2)


def test_the_shadow_of_woods_starts_where_their_depths_add_up_to_the_limit():
    # Eastwards: 1" of the forest, a gap, 0.5" more, a glade, and the rest of the 3" beyond the glade.
    forest = piece(
        "forest", "woods", shapely.box(2, -9, 30, 9) - shapely.box(3, -9, 5, 8) - shapely.box(5.5, -8, 10, 8)
    )
    picture = ruling_drawn(table_of(changed(SPY, at=[0, 0]), changed(GUARD, at=[20, 0]), forest, board=None))
    (shadow,) = in_inches(picture, SHADOW)
    assert (shadow & shapely.LineString([(-2, 0), (22, 0)])).bounds[::2] == pytest.approx((10 + 1.5, 22), abs=0.005)
