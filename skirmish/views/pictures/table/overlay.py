"""What a ruling adds to the table: shading under the models, and lines and marks over them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline, outline
from skirmish.geometry.shapes import Disc, extent, step
from skirmish.table.position import Table, Target
from skirmish.table.ruling import Ruling
from skirmish.table.things import Attack, Model
from skirmish.views.pictures.canvas import Canvas, Window, fan, sights
from skirmish.views.pictures.styles import Style, patterns
from skirmish.views.pictures.svg import element, markup
from skirmish.views.pictures.table import looks
from skirmish.views.words.figures import inches


def ruling_overlay(ruling: Ruling, scale: float = 20, *, shadow: bool = True) -> str:
    """The ruling alone, as a `<g>` in board inches with y up. Its strokes suit `scale` pixels to the inch."""
    west, south, east, north = ruling.table.extent([ruling.attacker.footprint, ruling.target.footprint])
    window = Window(((west + east) / 2, (south + north) / 2), (east - west) * scale, (north - south) * scale, scale)
    canvas = Canvas(window, in_inches=True)
    paint_shading(canvas, ruling, shadow=shadow)
    paint_marks(canvas, ruling)
    defs = patterns(canvas.styles, canvas.pixel)
    group = element("g", class_="ruling", data_scale=scale, stroke_linejoin="round", pointer_events="none")
    group.extend([defs, *canvas.elements])
    return markup(group)


def paint_shading(canvas: Canvas, ruling: Ruling, *, shadow: bool = True) -> None:
    if shadow:
        board = ruling.table.board
        canvas.paint(
            ruling.plan_view.shadow & shapely.box(0, 0, board.width, board.depth) if board else ruling.plan_view.shadow,
            looks.SHADOW,
        )
    paint_arc(canvas, ruling.attacker)
    if ruling.template:
        canvas.paint(ruling.template.outline, looks.TEMPLATE)
    for opening in ruling.plan_view.passing_lines:
        canvas.paint(opening, looks.OPENING_FROM_CENTRE if ruling.from_base else looks.OPENING)


def paint_marks(canvas: Canvas, ruling: Ruling) -> list[BaseGeometry]:
    """Returns the marks that no label may cover."""
    paint_limits(canvas, ruling.attacker, ruling.attack, ruling.range_from_above)
    outline_all(canvas, ruling.table, ruling.hidden_by, looks.HIDES)
    outline_all(canvas, ruling.table, ruling.giving_cover, looks.COVER)
    if ruling.shot and ruling.template:
        canvas.paint(ruling.template.outline, looks.TEMPLATE_EDGE)  # again, as it reaches over walls
        outline_all(canvas, ruling.table, ruling.shot.targets, looks.CAUGHT)
        outline_all(canvas, ruling.table, ruling.shot.working.shielded, looks.SHIELDED)
    marks = [*_paint_lines(canvas, ruling), paint_target(canvas, ruling.target)]
    if not ruling.from_base:
        paint_eye(canvas, ruling.attacker)
    return [*marks, *ruling.plan_view.passing_lines]


def paint_eye(canvas: Canvas, model: Model) -> None:
    canvas.paint(Disc(model.at, canvas.inches(2.4)), looks.EYE)


def paint_arc(canvas: Canvas, model: Model) -> None:
    """A fan in front of the model, which shows on which side of its edges the arc is."""
    if model.facing is None:
        return
    radius = shapely.Point(model.at).hausdorff_distance(outline(model.footprint)) + canvas.inches(14)
    if edges := model.arc_edges:
        canvas.paint(fan(model.at, *edges, radius), replace(looks.ARC, meaning=f"Front arc, {model.arc:g}°"))
    else:
        canvas.paint(Disc(model.at, radius), replace(looks.ARC, meaning="Arc, all round"))


def paint_limits(canvas: Canvas, model: Model, attack: Attack | None, reach: float) -> None:
    """The lines that a target's footprint must reach: the arc's edges, and the range, which is `reach` from above."""
    for edge in model.arc_edges or ():
        canvas.line(
            step(model.at, edge, model.footprint.rim_distance(edge)),
            step(model.at, edge, canvas.window.farthest_from(model.at)),
            looks.ARC_EDGE,
        )
    if attack and reach:
        meaning = f"Range, {inches(attack.range)}{'' if reach == attack.range else ', at that level'}"
        canvas.paint(canvas.ring(model.footprint, reach), replace(looks.RANGE, meaning=meaning))


def outline_all(canvas: Canvas, table: Table, names: Iterable[str], style: Style) -> None:
    for shape in (part.shape for name in names for part in table.thing(name).parts):
        canvas.paint(shape, replace(looks.HALO, weight=style.weight + 1.2))
        canvas.paint(shape, style)


def _paint_lines(canvas: Canvas, ruling: Ruling) -> Iterator[BaseGeometry]:
    verdict = ruling.verdict
    if not verdict.visible:
        canvas.paint(_outer_lines(canvas, ruling), looks.STOPPED)
        yield ruling.plan_view.all_lines
    if not ruling.in_full_view:
        for side in ruling.plan_view.parts_showing:
            canvas.paint(shapely.LineString(side), looks.SEEN)
    line, style = (verdict.line, looks.SIGHT_LINE) if verdict.line else (ruling.thinnest_line, looks.THINNEST_LINE)
    if line:
        canvas.line(*line, style)
        yield shapely.LineString(line)


def _outer_lines(canvas: Canvas, ruling: Ruling) -> BaseGeometry:
    """The outermost sight lines, between the two footprints."""
    lines = ruling.plan_view.all_lines.boundary if ruling.plan_view.all_lines.area else ruling.plan_view.all_lines
    for end in (ruling.attacker.footprint, ruling.target.body):
        lines = lines.difference(fine_outline(end, canvas.inches(0.2)))
    return lines


def target_sights(canvas: Canvas, target: Target) -> BaseGeometry:
    west, south, east, north = extent([target.footprint])
    radius = max(east - west, north - south) / 2 + canvas.inches(3 if target.model else 7)
    return sights(target.footprint.centre, radius, min(canvas.inches(6), radius / 2))


def paint_target(canvas: Canvas, target: Target) -> BaseGeometry:
    mark = target_sights(canvas, target)
    canvas.paint(mark, looks.HALO)
    canvas.paint(mark, looks.TARGET)
    if not target.model:
        canvas.paint(Disc(target.footprint.centre, canvas.inches(2.4)), looks.SPOT)
    return mark
