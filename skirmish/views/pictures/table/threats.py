"""The picture of who can attack a model: each foe's spot, its way there, and its line."""

from dataclasses import replace

from skirmish.analysis.threats import ThreatSearch
from skirmish.geometry.polygons import outline
from skirmish.geometry.shapes import Shape, extent
from skirmish.table.position import Target
from skirmish.views.pictures.canvas import Canvas
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.table import ways
from skirmish.views.pictures.table.background import Backdrop
from skirmish.views.pictures.table.overlay import paint_target
from skirmish.views.pictures.table.scene import Scene, window_on
from skirmish.views.words.figures import percent
from skirmish.views.words.heights import marked
from skirmish.views.words.threats import explain_threats


def threats_picture(search: ThreatSearch, backdrop: Backdrop | None = None) -> str:
    table, target, threats, told = (
        search.table,
        Target.of(search.model),
        search.threats.threats,
        explain_threats(search),
    )
    area = extent(_action(search)) if threats else table.extent()
    scene = Scene(table, Canvas(window_on(area, heights=(210, 460), margin=48 if threats else 5)), backdrop)
    scene.everything()
    labels, climbs = [], []
    for threat in threats:
        foe, there, way = table.models[threat.from_], search.placed(threat), search.way_to(threat)
        ways.paint_attack(scene, search.find_line(threat))
        if way.points[1:]:
            ways.paint_set_down(scene, there)
            climbs += ways.paint_way(scene, way)
        labels.append(Label(f"{marked(foe)}: {percent(threat.chance)}", outline(foe.footprint), bold=True))
    scene.rather_clear.append(paint_target(scene.canvas, target))
    page = Page(told.verdict)
    ways.put_on(page, scene, [search.model.id], [*labels, *climbs], labelled=[it.from_ for it in threats])
    # The drawing shows where each spot is.
    ways.caption(page, [*(replace(it, details=()) for it in told.steps[: len(threats)]), *told.steps[len(threats) :]])
    return page.finished()


def _action(search: ThreatSearch) -> list[Shape]:
    """What the picture must take in."""
    shapes: list[Shape] = [search.model.shape]
    for threat in search.threats.threats:
        shapes += [search.table.models[threat.from_].shape, search.placed(threat).shape]
        shapes += ways.ground_covered(search.way_to(threat))
    return shapes
