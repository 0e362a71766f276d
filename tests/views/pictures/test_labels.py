"""On a crowded table, it is plain what each label names."""

import random
from itertools import combinations, pairwise

import pytest
import shapely
from shapely import affinity

from skirmish.geometry.polygons import outline
from skirmish.geometry.shapes import Patch
from skirmish.table.things import Board
from skirmish.views.pictures import table_picture
from skirmish.views.pictures.table.scene import window_on
from tests.support.gallery import SVG, drawings, labels_in, model, piece, shape_of, table_of, words_in


def crowd(seed, models):
    """Fifteen patches of ground, each with a wall and a crate on it."""
    chance, things = random.Random(seed), []
    parts = (
        ("ground", "open", (-4, -3, 4, 3)),
        ("ruined-wall", "wall", (-4, -3, 2, -2.5)),
        ("crate", "wall", (0, 0, 2, 2)),
    )
    for n in range(15):
        turn, at = chance.uniform(0, 360), (6 + 12 * (n % 5), 8 + 14 * (n // 5))
        for name, kind, bounds in parts:
            shape = affinity.translate(affinity.rotate(shapely.box(*bounds), turn, (0, 0)), *at)
            things.append(piece(f"{name}-{n}", kind, Patch(shape)))
    solid = [it.shape.core for it in things if it.kind == "wall"]
    while len(things) < 45 + models:
        spot = shapely.Point(chance.uniform(1, 59), chance.uniform(1, 43))
        if shapely.distance(solid, spot).min() > 0.55:
            things.append(model(f"trooper-{len(things)}", spot.x, spot.y))
            solid.append(spot.buffer(0.5))
    return table_of(*things, board=Board(60, 44))


@pytest.mark.parametrize(("seed", "models"), [(1, 0), (2, 20), (3, 60)])
def test_no_label_covers_another_or_is_nearer_another_thing_without_a_line_to_its_own(seed, models):
    table = crowd(seed, models)
    picture, window = table_picture(table), window_on(table.extent())
    drawing, words = drawings(picture)[0], words_in(picture)
    things = {it.id: window.on_page(outline(it.shape)) for it in (*table.terrain.values(), *table.models.values())}
    key = {letter: name for letter, name in pairwise(words) if letter.isupper()}
    pointers = [shape_of(it) for it in drawing.iter(f"{SVG}path") if it.get("class") == "pointer"]
    labels = [(key[said] if said.isupper() else said, box) for said, box in labels_in(drawing)]
    assert len({name for name, _ in labels}) >= 0.95 * len(things)
    assert not any(first.intersects(second) for (_, first), (_, second) in combinations(labels, 2))
    assert sum(box.area for _, box in labels) < 0.25 * window.width * window.height
    for name, box in labels:
        own, others = things[name], [it for other, it in things.items() if other != name]
        lines = [it for it in pointers if it.distance(box) < 0.05]
        if lines:
            assert [shapely.Point(it.coords[-1]).distance(own) < 0.05 for it in lines] == [True], name
        else:
            assert box.distance(own) < min(box.distance(it.boundary) for it in others) + 0.02, name
        assert max(box.intersection(it).area / it.area for it in others) < 0.26, name
