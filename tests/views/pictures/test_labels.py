"""On a crowded table, it is plain what each label names."""

import random
from itertools import combinations, pairwise

import pytest
import shapely
from shapely import affinity

from tests.support.gallery import SVG, drawings, labels_in, shape_of, to_inches, words_in
from tests.support.readouts import drawn
from tests.support.sketches import model, piece, table_of


def crowd(seed, models):
    """Fifteen patches of ground, each with a wall and a crate on it, and the outline of each thing."""
    chance, things, outlines = random.Random(seed), [], {}
    parts = (
        ("ground", "open", (-4, -3, 4, 3)),
        ("ruined-wall", "wall", (-4, -3, 2, -2.5)),
        ("crate", "wall", (0, 0, 2, 2)),
    )
    for n in range(15):
        turn, at = chance.uniform(0, 360), (6 + 12 * (n % 5), 8 + 14 * (n // 5))
        for name, kind, bounds in parts:
            shape = affinity.translate(affinity.rotate(shapely.box(*bounds), turn, (0, 0)), *at)
            things.append(piece(f"{name}-{n}", kind, shape))
            outlines[f"{name}-{n}"] = shape
    solid = [shape for name, shape in outlines.items() if not name.startswith("ground")]
    while len(things) < 45 + models:
        spot = shapely.Point(chance.uniform(1, 59), chance.uniform(1, 43))
        if shapely.distance(solid, spot).min() > 0.55:
            things.append(model(f"trooper-{len(things)}", spot.x, spot.y))
            solid.append(outlines.setdefault(things[-1][1], spot.buffer(0.5)))
    return table_of(*things, board=(60, 44)), outlines


@pytest.mark.parametrize(("seed", "models"), [(1, 0), (2, 20), (3, 60)])
def test_no_label_covers_another_or_is_nearer_another_thing_without_a_line_to_its_own(seed, models):
    table, outlines = crowd(seed, models)
    picture = drawn(table)
    drawing, words = drawings(picture)[0], words_in(picture)
    page = shapely.box(0, 0, float(drawing.get("width")), float(drawing.get("height")))
    west, _, east, north = to_inches(picture)(page).bounds
    scale = page.bounds[2] / (east - west)
    things = {
        name: shapely.transform(it, lambda xy: (xy - (west, north)) * (scale, -scale)) for name, it in outlines.items()
    }
    key = {letter: name for letter, name in pairwise(words) if letter.isupper()}
    pointers = [shape_of(it) for it in drawing.iter(f"{SVG}path") if it.get("class") == "pointer"]
    labels = [(key[said] if said.isupper() else said, box) for said, box in labels_in(drawing)]
    assert len({name for name, _ in labels}) >= 0.95 * len(things)
    assert not any(first.intersects(second) for (_, first), (_, second) in combinations(labels, 2))
    assert sum(box.area for _, box in labels) < 0.25 * page.area
    for name, box in labels:
        own, others = things[name], [it for other, it in things.items() if other != name]
        lines = [it for it in pointers if it.distance(box) < 0.05]
        if lines:
            assert [shapely.Point(it.coords[-1]).distance(own) < 0.05 for it in lines] == [True], name
        else:
            assert box.distance(own) < min(box.distance(it.boundary) for it in others) + 0.02, name
        assert max(box.intersection(it).area / it.area for it in others) < 0.26, name
