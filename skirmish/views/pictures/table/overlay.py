"""What a ruling adds to the table: shading under the models, and lines and marks over them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.shapes import Disc, Shape, step
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.things import Attack, Model
from skirmish.views.pictures.canvas import Canvas, Window, fan, fine_outline, outline, sights
from skirmish.views.pictures.styles import Style, patterns
from skirmish.views.pictures.svg import element, markup
from skirmish.views.pictures.table import looks
from skirmish.views.pictures.table.evidence import Evidence, arc_edges
from skirmish.views.pictures.table.scene import extent, whole_extent
from skirmish.views.words.figures import inches


def ruling_overlay(
    table: Table, attacker: Model, target: Target, ruling: Measurement, explanation: Explanation, scale: float = 20
) -> str:
    """The ruling alone, as a `<g>` in board inches with y up. Its strokes suit `scale` pixels to the inch."""
    return overlay_of(Evidence(table, attacker, target, ruling, explanation), scale)


def overlay_of(evidence: Evidence, scale: float) -> str:
    west, south, east, north = whole_extent(evidence.table, [evidence.attacker.footprint, evidence.target.footprint])
    window = Window(((west + east) / 2, (south + north) / 2), (east - west) * scale, (north - south) * scale, scale)
    canvas = Canvas(window, in_inches=True)
    evidence.reach = window.farthest_from(evidence.attacker.eye)
    paint_shading(canvas, evidence)
    paint_marks(canvas, evidence)
    defs = patterns(canvas.styles, canvas.pixel)
    return markup(element("g", defs, *canvas.elements, class_="ruling", stroke_linejoin="round", pointer_events="none"))


def paint_shading(canvas: Canvas, evidence: Evidence) -> None:
    board = evidence.table.board
    shadow = evidence.shadow.intersection(shapely.box(0, 0, board.width, board.depth)) if board else evidence.shadow
    canvas.paint(shadow, looks.SHADOW)
    paint_arc(canvas, evidence.attacker)
    canvas.paint(evidence.template_outline, looks.TEMPLATE)
    for opening in evidence.openings:
        canvas.paint(opening, looks.OPENING_FROM_CENTRE if evidence.from_base else looks.OPENING)


def paint_marks(canvas: Canvas, evidence: Evidence) -> list[BaseGeometry]:
    """Returns the marks that no label may cover."""
    paint_limits(canvas, evidence.attacker, evidence.attack)
    _outline_all(canvas, map(evidence.shape, evidence.explanation.hidden_by), looks.HIDES)
    _outline_all(canvas, map(evidence.shape, evidence.cover), looks.COVER)
    if evidence.shot and evidence.template:
        canvas.paint(evidence.template_outline, looks.TEMPLATE_EDGE)  # again, as it reaches over walls
        _outline_all(canvas, map(evidence.shape, evidence.shot.targets), looks.CAUGHT)
        _outline_all(canvas, map(evidence.shape, evidence.shot.working.shielded), looks.SHIELDED)
    marks = [*_paint_lines(canvas, evidence), _paint_target(canvas, evidence.target)]
    if not evidence.from_base:
        paint_eye(canvas, evidence.attacker)
    return [*marks, *evidence.openings]


def paint_eye(canvas: Canvas, model: Model) -> None:
    canvas.paint(Disc(model.eye, canvas.inches(2.4)), looks.EYE)


def paint_arc(canvas: Canvas, model: Model) -> None:
    """A fan in front of the model, which shows on which side of its edges the arc is."""
    if model.facing is None:
        return
    radius = shapely.Point(model.eye).hausdorff_distance(outline(model.footprint)) + canvas.inches(14)
    if edges := arc_edges(model):
        canvas.paint(fan(model.eye, *edges, radius), replace(looks.ARC, meaning=f"Front arc, {model.arc:g}°"))
    else:
        canvas.paint(Disc(model.eye, radius), replace(looks.ARC, meaning="Arc, all round"))


def paint_limits(canvas: Canvas, model: Model, attack: Attack | None) -> None:
    """The lines that a target's footprint must reach: the arc's edges, and the range. A flamer shows its own."""
    for edge in arc_edges(model) or ():
        canvas.line(
            step(model.eye, edge, model.footprint.rim_distance(edge)),
            step(model.eye, edge, canvas.window.farthest_from(model.eye)),
            looks.ARC_EDGE,
        )
    if attack and attack.range and attack.template != "flamer":
        limit = canvas.ring(model.footprint, attack.range)
        canvas.paint(limit, replace(looks.RANGE, meaning=f"Range, {inches(attack.range)}"))


def _outline_all(canvas: Canvas, shapes: Iterable[Shape], style: Style) -> None:
    for shape in shapes:
        canvas.paint(shape, replace(looks.HALO, weight=style.weight + 1.2))
        canvas.paint(shape, style)


def _paint_lines(canvas: Canvas, evidence: Evidence) -> Iterator[BaseGeometry]:
    ruling, explanation = evidence.ruling, evidence.explanation
    if not ruling.visible:
        canvas.paint(_outer_lines(canvas, evidence), looks.STOPPED)
        yield evidence.view
    if not evidence.in_full_view:
        for side in evidence.showing:
            canvas.paint(shapely.LineString(side), looks.SEEN)
    line, style = (ruling.line, looks.SIGHT_LINE) if ruling.line else (explanation.thinnest_line, looks.THINNEST_LINE)
    if line:
        canvas.line(*line, style)
        yield shapely.LineString(line)


def _outer_lines(canvas: Canvas, evidence: Evidence) -> BaseGeometry:
    """The outermost sight lines, between the two footprints."""
    lines = evidence.view.boundary if evidence.view.area else evidence.view
    for end in (evidence.attacker.footprint, evidence.target.body):
        lines = lines.difference(fine_outline(end, canvas.inches(0.2)))
    return lines


def target_sights(canvas: Canvas, target: Target) -> BaseGeometry:
    west, south, east, north = extent([target.footprint])
    radius = max(east - west, north - south) / 2 + canvas.inches(3 if target.model else 7)
    return sights(target.footprint.centre, radius, min(canvas.inches(6), radius / 2))


def _paint_target(canvas: Canvas, target: Target) -> BaseGeometry:
    mark = target_sights(canvas, target)
    canvas.paint(mark, looks.HALO)
    canvas.paint(mark, looks.TARGET)
    if not target.model:
        canvas.paint(Disc(target.footprint.centre, canvas.inches(2.4)), looks.SPOT)
    return mark
