"""The picture of a ruling: the verdict, the action, close-ups of what it turns on, and a legend."""

import math
from dataclasses import replace
from itertools import pairwise

import shapely
from shapely.ops import substring

from skirmish.geometry.polygons import ground_in, outline
from skirmish.geometry.shapes import Disc, Shape, bearing, extent, shortest_line, step
from skirmish.table.ruling import Ruling
from skirmish.views.pictures.canvas import Canvas, Window
from skirmish.views.pictures.labels import Label, Lettering, numeral
from skirmish.views.pictures.page import Page
from skirmish.views.pictures.table import close_ups, heights, looks
from skirmish.views.pictures.table.background import Backdrop
from skirmish.views.pictures.table.overlay import paint_marks, paint_shading, target_sights
from skirmish.views.pictures.table.scene import Scene, label_for, window_on
from skirmish.views.words import Step, explain
from skirmish.views.words.figures import inches
from skirmish.views.words.measurement import MeasurementWords

_DRAWN = ("Note", "Attacker", "Attack", "Heights", "Arc", "Sight", "Doubt", "Range", "Cover", "Close call", "Template")
_ROOM_FOR_A_NUMBER = 14  # pixels across a base
_NEAR_RANGE = 4.5  # inches; the picture widens to show a limit of range that is this near


def ruling_picture(ruling: Ruling, backdrop: Backdrop | None = None) -> str:
    window = window_on(extent(_action(ruling)), heights=(210, 420), margin=48)
    told = explain(ruling)
    page = Page(told.verdict)

    scene = _painted(ruling, window, backdrop)
    lettering = _lettering(scene, ruling)
    scene.put_on(page, lettering)
    closer = [(title, *_close_up(ruling, view)) for title, view in close_ups.windows(ruling, window)]
    close_ups.put_on(page, closer, window)
    page.key(lettering)
    heights.put_on(page, ruling)
    for each in filter(_is_drawn, told.steps):
        page.step(
            each.title, " ".join([each.finding, *each.details]), map(str, each.rules if each.tone == "no" else [])
        )
    page.rule()
    page.legend(looks.EVIDENCE)
    return page.finished()


def _is_drawn(step: Step) -> bool:
    """Dice have no place in a picture beyond the verdict, and the attack and the arc only when they go wrong."""
    return step.title in _DRAWN and (step.tone == "no" or step.title not in ("Attack", "Arc"))


def _action(ruling: Ruling) -> list[Shape]:
    """What the picture must take in."""
    shapes: list[Shape] = [ruling.attacker.footprint, ruling.target.footprint]
    if ruling.shot and ruling.template:
        shapes += [*ruling.template.circles, *(ruling.table.models[name].shape for name in ruling.shot.targets)]
    elif 0 < (spare := ruling.range_from_above - ruling.distance_from_above) < _NEAR_RANGE:
        start, end = shortest_line(*shapes)
        shapes.append(Disc(step(end, bearing(start, end), max(0, spare - 1))))
    return shapes


def _painted(ruling: Ruling, window: Window, backdrop: Backdrop | None = None, *, plain: bool = False) -> Scene:
    scene = Scene(ruling.table, Canvas(window), backdrop)
    scene.ground(plain=plain)
    scene.low_terrain()
    paint_shading(scene.canvas, ruling)
    scene.blocking_terrain()
    # One that is out of action has left the table, but the ruling is about where it was.
    scene.models += [model for model in (ruling.attacker, ruling.target.model) if model and model.out_of_action]
    scene.all_models()
    scene.keep_clear += paint_marks(scene.canvas, ruling)
    areas = [ruling.plan_view.shadow, *([ruling.template.outline] if ruling.template else [])]
    scene.rather_clear += [area.boundary for area in areas if area.area]
    return scene


def _close_up(ruling: Ruling, window: Window) -> tuple[Scene, Lettering]:
    scene = _painted(ruling, window, plain=True)
    west, south, _, _ = window.bounds()
    scene.keep_clear.append(shapely.box(west, south, west + scene.canvas.inches(95), south + scene.canvas.inches(16)))
    return scene, scene.lettering(keyed=False)


def _lettering(scene: Scene, ruling: Ruling) -> Lettering:
    """Those that the ruling speaks of are named first, in bold; and those under a template are numbered in turn."""
    target, shot = ruling.target.model or ruling.target.piece, ruling.shot
    struck = shot.targets if shot and shot.template else []
    names = [ruling.attacker.id, *([target.id] if target else []), *struck, *ruling.hidden_by]
    leading = {name: label_for(ruling.table.thing(name), bold=True) for name in (*names, *ruling.giving_cover)}
    if model := ruling.target.model:
        leading[model.id] = replace(leading[model.id], thing=target_sights(scene.canvas, ruling.target).envelope)
    for turn, name in enumerate(struck, 1):
        label, hit = leading[name], shot and name in shot.hits
        leading[name] = replace(label, words=f"{turn}. {label.words}{', hit' if hit else ''}")
        if label.thing.area > scene.canvas.inches(_ROOM_FOR_A_NUMBER) ** 2:
            scene.canvas.elements.append(numeral(scene.canvas.window, label.thing, turn))
    rest = [thing for thing in scene.worth_naming if thing.id not in leading]
    return scene.lettering([*leading.values(), *_tape(scene, ruling)], rest)


def _tape(scene: Scene, ruling: Ruling) -> list[Label]:
    """The distance from edge to edge, drawn to one side as on a plan, so that it hides no sight line."""
    canvas, footprints = scene.canvas, (ruling.attacker.footprint, ruling.target.footprint)
    start, end = shortest_line(*footprints)
    if math.dist(start, end) < canvas.inches(4):
        return []
    across = bearing(start, end) + math.pi / 2
    clear = min(max(shape.rim_distance(across) for shape in footprints) + canvas.inches(12), canvas.inches(38))
    asides = [side * offset for offset in (clear, clear + canvas.inches(10)) for side in (-1, 1)]
    sides = [shapely.LineString([step(at, across, aside) for at in (start, end)]) for aside in asides]
    in_the_way = shapely.STRtree([*scene.keep_clear, *scene.rather_clear])
    tape = min(sides, key=lambda side: len(in_the_way.query(side, "dwithin", canvas.inches(2))))
    ties = [shapely.LineString(ends) for ends in zip((start, end), tape.coords, strict=True)]
    bracket = shapely.MultiLineString([tape, *ties])
    others = [outline(model.footprint) for model in scene.models if model.footprint not in footprints]
    drawn = bracket.difference(ground_in(*filter(bracket.intersects, others)))  # it passes under their bases
    canvas.paint(drawn, replace(looks.HALO, weight=2))
    canvas.paint(drawn, looks.TAPE)
    first, middle, last = (substring(tape, *part, normalized=True) for part in pairwise((0, 0.25, 0.75, 1)))
    scene.rather_clear += [*ties, first, middle, last]
    # Rounded so as not to mislead about the range.
    limit = ruling.attack.range if ruling.attack else 0
    length = inches(ruling.verdict.distance, limit) if limit else MeasurementWords(ruling).how_far()
    return [Label(f"{length} on the slope" if ruling.verdict.rise else length, middle)]
