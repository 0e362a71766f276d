"""The picture of a ruling: the verdict, the action, close-ups of what it turns on, and a legend."""

import math
from dataclasses import replace

import shapely

from skirmish.geometry.shapes import Disc, Shape, bearing, shortest_line, step
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.things import Model
from skirmish.views.pictures.canvas import Canvas, Window, outline
from skirmish.views.pictures.labels import Label, Lettering
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.table import close_ups, looks
from skirmish.views.pictures.table.caption import caption, tape_reading
from skirmish.views.pictures.table.evidence import Evidence
from skirmish.views.pictures.table.overlay import paint_marks, paint_shading
from skirmish.views.pictures.table.scene import Scene, extent, window_on

_NEAR_RANGE = 4.5  # inches; the picture widens to show a limit of range that is this near


def ruling_picture(table: Table, attacker: Model, target: Target, ruling: Measurement, explanation: Explanation) -> str:
    """A measurement, or a shot, which is a measurement and more."""
    evidence = Evidence(table, attacker, target, ruling, explanation)
    window = window_on(extent(_action(evidence)), heights=(210, 420), margin=48)
    evidence.reach = window.farthest_from(attacker.eye) + 5
    verdict, steps = caption(evidence)
    page = Page(verdict)

    scene = _painted(evidence, window)
    lettering = scene.lettering(_tape(scene, evidence), _leading(evidence))
    scene.put_on(page, lettering)
    closer = [(title, *_close_up(evidence, view)) for title, view in close_ups.windows(evidence, window)]
    close_ups.put_on(page, closer, window)
    page.key(lettering)
    for each in steps:
        page.step(
            each.title, " ".join([each.finding, *each.details]), map(str, each.rules if each.tone == "no" else [])
        )
    page.rule()
    page.legend(looks.EVIDENCE)
    return page.finished()


def _action(evidence: Evidence) -> list[Shape]:
    """What the picture must take in."""
    shapes: list[Shape] = [evidence.attacker.footprint, evidence.target.footprint]
    if evidence.shot and evidence.template:
        shapes += [*evidence.template.circles, *map(evidence.shape, evidence.shot.targets)]
    elif evidence.attack and 0 < (spare := evidence.attack.range - evidence.ruling.distance) < _NEAR_RANGE:
        start, end = shortest_line(*shapes)
        shapes.append(Disc(step(end, bearing(start, end), max(0, spare - 1))))
    return shapes


def _painted(evidence: Evidence, window: Window, *, plain: bool = False) -> Scene:
    scene = Scene(evidence.table, Canvas(window))
    scene.ground(plain=plain)
    scene.low_terrain()
    paint_shading(scene.canvas, evidence)
    scene.blocking_terrain()
    # One that is out of action has left the table, but the ruling is about where it was.
    scene.models += [model for model in (evidence.attacker, evidence.target.model) if model and model.out_of_action]
    scene.all_models()
    scene.keep_clear += paint_marks(scene.canvas, evidence)
    scene.rather_clear += [area.boundary for area in (evidence.shadow, evidence.template_outline) if area.area]
    return scene


def _close_up(evidence: Evidence, window: Window) -> tuple[Scene, Lettering]:
    scene = _painted(evidence, window, plain=True)
    west, south, _, _ = window.bounds()
    scene.keep_clear.append(shapely.box(west, south, west + scene.canvas.inches(95), south + scene.canvas.inches(16)))
    return scene, scene.lettering(keyed=False)


def _leading(evidence: Evidence) -> dict[str, str]:
    """The ids that the ruling speaks of, and their labels. Those under a template are numbered in their order."""
    target, shot = evidence.target.model or evidence.target.piece, evidence.shot
    struck = shot.targets if shot else []
    names = [evidence.attacker.id, *([target.id] if target else []), *struck]
    labels = {name: name for name in (*names, *evidence.explanation.hidden_by, *evidence.cover)}
    if shot and shot.template:
        labels |= {name: f"{turn}. {name}{', hit' * (name in shot.hits)}" for turn, name in enumerate(struck, 1)}
    return labels


def _tape(scene: Scene, evidence: Evidence) -> list[Label]:
    """The distance from edge to edge, drawn to one side as on a plan, so that it hides no sight line."""
    canvas, footprints = scene.canvas, (evidence.attacker.footprint, evidence.target.footprint)
    start, end = shortest_line(*footprints)
    if math.dist(start, end) < canvas.inches(4):
        return []
    across = bearing(start, end) + math.pi / 2
    clear = min(max(shape.rim_distance(across) for shape in footprints) + canvas.inches(12), canvas.inches(38))
    sides = [shapely.LineString([step(at, across, aside) for at in (start, end)]) for aside in (-clear, clear)]
    in_the_way = shapely.GeometryCollection([*scene.keep_clear, *scene.rather_clear]).geoms
    tape = min(sides, key=lambda side: sum(side.intersects(thing) for thing in in_the_way))
    ties = [shapely.LineString(ends) for ends in zip((start, end), tape.coords, strict=True)]
    drawn = shapely.MultiLineString([tape, *ties])
    canvas.paint(drawn, replace(looks.HALO, weight=2))
    canvas.paint(drawn, looks.TAPE)
    scene.rather_clear.append(drawn)
    middle = outline(Disc((tape.centroid.x, tape.centroid.y), canvas.inches(0.5)))
    return [Label(tape_reading(evidence), middle)]
