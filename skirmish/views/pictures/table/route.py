"""The picture of a route, or of what bars the way."""

from dataclasses import replace

import shapely

from skirmish.geometry.shapes import Disc, Shape, extent
from skirmish.table.journey import Journey, NoWay
from skirmish.table.position import Target
from skirmish.table.things import Model
from skirmish.views.pictures.canvas import Canvas
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.table import looks, ways
from skirmish.views.pictures.table.background import Backdrop
from skirmish.views.pictures.table.overlay import outline_all, paint_target
from skirmish.views.pictures.table.scene import Scene, marked_objective, window_on
from skirmish.views.words.figures import inches
from skirmish.views.words.route import explain_route


def route_picture(journey: Journey, backdrop: Backdrop | None = None) -> str:
    table, model, told = journey.table, journey.model, explain_route(journey)
    scene = Scene(table, Canvas(window_on(extent(_action(journey)), heights=(210, 420), margin=48)), backdrop)
    scene.ground()
    scene.low_terrain()
    scene.blocking_terrain()
    ways.paint_models(scene, model, journey.thing)
    if journey.ends:
        ways.paint_set_down(scene, journey.ends, looks.ARRIVAL if journey.way else looks.NO_ARRIVAL)
    if isinstance(journey.thing, Model) or not journey.ends:
        scene.rather_clear.append(paint_target(scene.canvas, _target(journey)))
    labels = ways.paint_way(scene, journey.way, journey.move, journey.route.moves or 0) if journey.way else []
    labels += _paint_bar(scene, journey.no_way) if journey.no_way else []
    if objective := journey.objective:
        scene.canvas.paint(mark := scene.mark_of(objective), looks.OBJECTIVE)  # again, as the route ends on it
        labels.insert(0, Label(marked_objective(objective), mark, bold=True))
    page = Page(told.verdict)
    ways.put_on(page, scene, [model.id, *([journey.thing.id] if journey.thing else []), *_bars(journey.no_way)], labels)
    ways.caption(page, told.steps)
    return page.finished()


def _target(journey: Journey) -> Target:
    table, objective = journey.table, journey.objective
    return table.point(*objective.at) if objective else table.target(journey.model, journey.to)


def _bars(no_way: NoWay | None) -> list[str]:
    if no_way is None or no_way.kind == "out_of_action":
        return []
    return [*no_way.names, *([no_way.fault.other] if no_way.fault and no_way.fault.other else [])]


def _action(journey: Journey) -> list[Shape]:
    """What the picture must take in."""
    table, no_way = journey.table, journey.no_way
    end = journey.ends or _target(journey)
    shapes = [journey.model.shape, end.shape, *ways.ground_covered(journey.way)]
    if no_way and no_way.kind in ("doors", "foes"):
        shapes += [table.thing(name).shape for name in no_way.names]
    return shapes + [Disc(at) for at in (no_way and no_way.ends) or ()]


def _paint_bar(scene: Scene, no_way: NoWay) -> list[Label]:
    if no_way.ends is None:
        outline_all(scene.canvas, scene.table, _bars(no_way), looks.IN_THE_WAY)
        return []
    scene.canvas.line(*no_way.ends, replace(looks.HALO, weight=looks.NARROW_GAP.weight + 2))
    scene.canvas.line(*no_way.ends, looks.NARROW_GAP)
    scene.keep_clear.append(gap := shapely.LineString(no_way.ends).buffer(scene.canvas.inches(2)))
    return [Label(f"{inches(no_way.too_narrow_by)} too narrow", gap, bold=True, pointed=True)]
