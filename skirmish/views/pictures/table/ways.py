"""What the pictures of moves share: a route with its climbs, a model set down elsewhere, and the caption."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import outline
from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Disc, Point, Shape
from skirmish.table.things import Model, Thing
from skirmish.views.pictures.canvas import square, triangle
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.styles import Style
from skirmish.views.pictures.table import looks
from skirmish.views.pictures.table.scene import Scene, is_endless, label_for
from skirmish.views.words import Step
from skirmish.views.words.figures import inches

_MOST_MARKED = 12  # moves; any more would bury the route


def ground_covered(way: Way | None) -> list[Shape]:
    return [Disc((x, y)) for x, y, _ in way.points] if way else []


def paint_way(
    scene: Scene, way: Way, move: float = math.inf, moves: int = 1, style: Style = looks.ROUTE
) -> list[Label]:
    """It takes so many `moves`, each of this length. Returns the labels of its marks."""
    canvas, points = scene.canvas, np.array(way.points)
    along = np.array([*accumulate((math.dist(*ends) for ends in pairwise(way.points)), initial=0.0)])

    def at(length: float) -> Point:
        return float(np.interp(length, along, points[:, 0])), float(np.interp(length, along, points[:, 1]))

    first = move if moves > 1 else math.inf
    within, beyond = [*points[along < first, :2], at(first)], [at(first), *points[along > first, :2]]
    for run, look in ((within, style), (beyond, looks.TOO_FAR)):
        if run[1:] and (line := shapely.LineString(run)).length:
            canvas.paint(line, replace(looks.HALO, weight=look.weight + 1.6))
            canvas.paint(line, look)
            scene.keep_clear.append(line)
    marks = [
        (triangle(to[:2], canvas.inches(5)), looks.CLIMB, f"{'up' if rise > 0 else 'down'} {inches(abs(rise))}")
        for start, to in pairwise(way.points)
        if (rise := to[2] - start[2])
    ]
    for count in range(1, min(moves, _MOST_MARKED + 1)):
        marks.append((square(at(count * move), canvas.inches(3)), looks.MOVE_ENDS, inches(count * move)))
    for mark, look, _ in marks:
        canvas.paint(mark, look)
        scene.keep_clear.append(mark)
    return [Label(words, mark) for mark, _, words in marks]


def paint_outlines(scene: Scene) -> None:
    """The low terrain again, so that it can be seen what a shading is on."""
    for piece in scene.pieces:
        if not is_endless(piece) and (piece.sight, piece.cover) != ("clear", "none"):
            scene.canvas.paint(piece.shape, replace(looks.of_piece(piece), meaning=None, fill=None, texture=None))


def paint_models(scene: Scene, *parties: Thing | None) -> None:
    """One of the parties that is out of action has left the table, but the question is about where it was."""
    scene.models += [it for it in parties if isinstance(it, Model) and it.out_of_action]
    scene.all_models()


def paint_set_down(scene: Scene, model: Model, style: Style = looks.ARRIVAL) -> BaseGeometry:
    """Returns its outline, for a label."""
    scene.canvas.paint(model.footprint, style)
    scene.keep_clear.append(drawn := outline(model.footprint))
    return drawn


def paint_attack(scene: Scene, line: tuple[Point, Point] | None) -> None:
    if line:
        scene.canvas.line(*line, looks.ATTACK_LINE)
        scene.rather_clear.append(shapely.LineString(line))


def put_on(
    page: Page, scene: Scene, leading: Iterable[str], labels: Sequence[Label], labelled: Collection[str] = ()
) -> None:
    """The things that are `leading` are named first, in bold. Those that are `labelled` have one of the labels."""
    first = {name: label_for(scene.table.thing(name), bold=True) for name in leading}
    rest = [it for it in scene.worth_naming if it.id not in first and it.id not in labelled]
    lettering = scene.lettering([*first.values(), *labels], rest)
    scene.put_on(page, lettering)
    page.key(lettering)


def caption(page: Page, steps: Iterable[Step], shades: Sequence[Style] = ()) -> None:
    for step in steps:
        cited = map(str, step.rules if step.tone == "no" else [])
        page.step(step.title, " ".join([step.finding, *step.details]), cited)
    page.rule()
    page.legend([*shades, *looks.MOVING])
