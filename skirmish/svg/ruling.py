"""The picture of a ruling, with its close-ups and its views of heights."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from skirmish.geometry.drawing import fine_outline, outline, unite_areas
from skirmish.geometry.shapes import Box, Disc, Point, Shape, bearing, extent, shortest_line, step
from skirmish.svg import looks
from skirmish.svg.canvas import Canvas, Window, draw_scale_bar, fan, sights
from skirmish.svg.elements import INK, PAPER, Style, define_patterns, element, markup
from skirmish.svg.page import INNER, MARGIN, Label, Lettering, Page, Shapes, draw_numeral, place_labels
from skirmish.svg.table import Backdrop, Scene, fit_window, make_label
from skirmish.tabletop.illustration import EyeView, SideView, is_opaque
from skirmish.tabletop.model import Attack, Model, Thing
from skirmish.tabletop.position import Table, Target
from skirmish.tabletop.ruling import Ruling
from skirmish.text.figures import inches
from skirmish.text.measurement import MeasurementWords
from skirmish.text.shot import explain

# What a ruling adds to the table: shading under the models, and lines and marks over them.


def draw_overlay(ruling: Ruling, scale: float = 20, *, shadow: bool = True) -> str:
    """Returns the ruling alone, as a `<g>` in board inches with y up. Its strokes suit `scale` pixels to the inch."""
    west, south, east, north = ruling.table.extent([ruling.attacker.footprint, ruling.target.footprint])
    window = Window(((west + east) / 2, (south + north) / 2), (east - west) * scale, (north - south) * scale, scale)
    canvas = Canvas(window, in_inches=True)
    _paint_shading(canvas, ruling, shadow=shadow)
    _paint_marks(canvas, ruling)
    group = element("g", class_="ruling", data_scale=scale, stroke_linejoin="round", pointer_events="none")
    group.extend([define_patterns(canvas.styles, canvas.pixel), *canvas.elements])
    return markup(group)


def _paint_shading(canvas: Canvas, ruling: Ruling, *, shadow: bool = True) -> None:
    if shadow:
        board, hidden = ruling.table.board, ruling.plan_view.shadow
        canvas.paint(hidden & shapely.box(0, 0, board.width, board.depth) if board else hidden, looks.SHADOW)
    _paint_arc(canvas, ruling.attacker)
    if ruling.template:
        canvas.paint(ruling.template.outline, looks.TEMPLATE)
    for opening in ruling.plan_view.passing_lines:
        canvas.paint(opening, looks.OPENING_FROM_CENTRE if ruling.from_base else looks.OPENING)


def _paint_marks(canvas: Canvas, ruling: Ruling) -> list[BaseGeometry]:
    """Paints the ruling's lines and marks, and returns those that no label may cover."""
    paint_limits(canvas, ruling.attacker, ruling.attack, ruling.range_from_above)
    outline_all(canvas, ruling.table, ruling.hidden_by, looks.HIDES)
    outline_all(canvas, ruling.table, ruling.giving_cover, looks.COVER)
    if ruling.shot and ruling.template:
        canvas.paint(ruling.template.outline, looks.TEMPLATE_EDGE)  # again, as it reaches over walls
        outline_all(canvas, ruling.table, ruling.shot.targets, looks.CAUGHT)
        outline_all(canvas, ruling.table, ruling.shot.working.shielded, looks.SHIELDED)
    marks = [*_paint_lines(canvas, ruling), paint_target(canvas, ruling.target)]
    if not ruling.from_base:
        canvas.paint_dot(ruling.attacker.at, looks.EYE)
    return [*marks, *ruling.plan_view.passing_lines]


def _paint_arc(canvas: Canvas, model: Model) -> None:
    """Paints a fan in front of the model, which shows on which side of its edges the arc is."""
    if model.facing is None:
        return
    radius = shapely.Point(model.at).hausdorff_distance(outline(model.footprint)) + canvas.inches(14)
    if edges := model.arc_edges:
        canvas.paint(fan(model.at, *edges, radius), replace(looks.ARC, meaning=f"Front arc, {model.arc:g}°"))
    else:
        canvas.paint(Disc(model.at, radius), replace(looks.ARC, meaning="Arc, all round"))


def paint_limits(canvas: Canvas, model: Model, attack: Attack | None, reach: float) -> None:
    """Paints the lines that a target's footprint must reach: the arc's edges, and the range, `reach` from above."""
    for edge in model.arc_edges or ():
        start = step(model.at, edge, model.footprint.rim_distance(edge))
        canvas.paint_line(start, step(model.at, edge, canvas.window.farthest_from(model.at)), looks.ARC_EDGE)
    if attack and reach:
        meaning = f"Range, {inches(attack.range)}{'' if reach == attack.range else ', at that level'}"
        canvas.paint(canvas.make_ring(model.footprint, reach), replace(looks.RANGE, meaning=meaning))


def outline_all(canvas: Canvas, table: Table, names: Iterable[str], style: Style) -> None:
    for shape in (part.shape for name in names for part in table.thing(name).parts):
        canvas.paint(shape, style, halo=style.weight + 1.2)


def _paint_lines(canvas: Canvas, ruling: Ruling) -> Iterator[BaseGeometry]:
    """Paints the sight line or those that are stopped, and yields what no label may cover."""
    verdict = ruling.verdict
    if not verdict.visible:
        lines = ruling.plan_view.all_lines
        outermost = lines.boundary if lines.area else lines
        for end in (ruling.attacker.footprint, ruling.target.body):
            outermost = outermost.difference(fine_outline(end, canvas.inches(0.2)))
        canvas.paint(outermost, looks.STOPPED)
        yield lines
    if not ruling.in_full_view:
        for side in ruling.plan_view.parts_showing:
            canvas.paint(shapely.LineString(side), looks.SEEN)
    line, style = (verdict.line, looks.SIGHT_LINE) if verdict.line else (ruling.thinnest_line, looks.THINNEST_LINE)
    if line:
        canvas.paint_line(*line, style)
        yield shapely.LineString(line)


def _make_target_mark(canvas: Canvas, target: Target) -> BaseGeometry:
    west, south, east, north = target.footprint.bounds
    radius = max(east - west, north - south) / 2 + canvas.inches(3 if target.model else 7)
    return sights(target.footprint.centre, radius, min(canvas.inches(6), radius / 2))


def paint_target(canvas: Canvas, target: Target) -> BaseGeometry:
    """Paints sights round the target, and returns them."""
    mark = _make_target_mark(canvas, target)
    canvas.paint(mark, looks.TARGET, halo=3.5)
    if not target.model:
        canvas.paint_dot(target.footprint.centre, looks.SPOT)
    return mark


# Magnified views, for what a ruling turns on that is too fine to see in the whole drawing.

# Pixels.
_HEIGHT = 150
_TITLE = 18
_GUTTER = 8
_NARROW = 4  # a margin narrower than this gets a closer view
_PLAIN = 14  # in which it is this wide
_CLOSEST = 20_000  # to the inch; nobody measures a table more finely


class Margin(NamedTuple):
    """A length that the ruling hangs on, and where it is."""

    title: str
    centre: Point
    size: float


def _choose_close_ups(ruling: Ruling, whole: Window) -> list[tuple[str, Window]]:
    """Returns the close-ups that the ruling needs, each with its title: the target, and then the narrowest margin."""
    west, south, east, north = ruling.target.footprint.bounds
    scale = 0.56 * _HEIGHT / (max(east - west, north - south) or 1.5)
    views = []
    if scale > 1.5 * whole.scale and _hangs_on_the_target(ruling, whole):
        views.append(("The target", ruling.target.footprint.centre, scale))
    closest = scale if views else whole.scale
    margins = [margin for margin in _find_target_margins(ruling) if margin.size * closest < _NARROW]
    if template := ruling.template:
        near = [ruling.table.models[name].footprint for _, name in ruling.list_near_the_template(1)]
        edges = [_measure_margin("The template's edge", footprint, template.outline) for footprint in near]
        margins += [margin for margin in edges if margin.size * whole.scale < _NARROW]
    if margins:
        title, centre, size = min(margins, key=lambda margin: margin.size)
        # What touches exactly looks the same however near one goes.
        views.append((title, centre, min(_PLAIN / size, _CLOSEST) if size > 1 / _CLOSEST else 4 * scale))
    width = (INNER + _GUTTER) / max(1, len(views)) - _GUTTER
    return [(title, Window(centre, width, _HEIGHT, scale)) for title, centre, scale in views]


def _hangs_on_the_target(ruling: Ruling, whole: Window) -> bool:
    """Returns whether the ruling hangs on something at the target: a shadow's edge, a part that shows, or cover."""
    verdict, body = ruling.verdict, ruling.target.body
    if not verdict.visible:
        with_margin = body.core.buffer(body.radius + _PLAIN / whole.scale)
        return not ruling.has_heights and not ruling.plan_view.shadow.covers(with_margin)
    return bool(not ruling.in_full_view or verdict.cover_from or verdict.close_calls or ruling.nearly_cover)


def _find_target_margins(ruling: Ruling) -> Iterator[Margin]:
    attacker, target = ruling.attacker, ruling.target
    if ruling.plan_view.parts_showing and not ruling.in_full_view:
        widths = [last - first for first, last in ruling.openings]
        side = ruling.plan_view.parts_showing[widths.index(max(widths))]
        x, y = side[len(side) // 2]
        yield Margin("What shows", (x, y), max(widths) * math.dist(attacker.at, (x, y)))
    if not ruling.verdict.visible and ruling.plan_view.shadow_is_exact and not ruling.plan_view.shadow.is_empty:
        yield _measure_margin("The shadow's edge", target.body, ruling.plan_view.shadow.boundary)
    if (edges := attacker.arc_edges) and attacker.at != target.footprint.centre:
        beyond = 2 * (math.dist(attacker.at, target.footprint.centre) + target.footprint.reach)
        yield _measure_margin("The arc's edge", target.footprint, fan(attacker.at, *edges, beyond))
    if reach := ruling.range_from_above:
        yield _measure_margin("The range", target.footprint, fine_outline(attacker.footprint, reach))
    for thing, gap in ruling.nearly_cover:
        yield Margin("Short of cover", shortest_line(target.footprint, thing.shape)[0], gap)


def _measure_margin(title: str, shape: Shape, region: BaseGeometry) -> Margin:
    """Returns by how much the shape misses the region, or else about how far it reaches in."""
    drawn = fine_outline(shape)
    region = shapely.make_valid(region)  # an arc of 0° is a line
    shared = drawn.intersection(region)
    if shared.area:
        return Margin(title, (shared.centroid.x, shared.centroid.y), 3 * shared.area / shared.length)
    line = shapely.shortest_line(drawn, region.boundary if region.area else region)
    return Margin(title, (line.centroid.x, line.centroid.y), line.length)


def _add_close_ups(page: Page, ruling: Ruling, whole: Window) -> None:
    """Adds any close-ups that it needs side by side, each under its title."""
    left, views = float(MARGIN), _choose_close_ups(ruling, whole)
    for title, window in views:
        scene, (west, south, _, _) = _paint_scene(ruling, window, plain=True), window.bounds()
        behind_the_scale_bar = shapely.box(west, south, west + 95 / window.scale, south + 16 / window.scale)
        scene.keep_clear.append(behind_the_scale_bar)
        lettering = scene.place_labels([], scene.worth_naming, keyed=False)
        lettering.elements += draw_scale_bar(window)
        times = window.scale / whole.scale
        page.add_heading(f"{title}, ×{times:,.{0 if times >= 3 else 1}f}", left)
        page.show(scene.canvas, left, lettering, below=_TITLE)
        left += window.width + _GUTTER
    if views:
        page.y += _TITLE + _HEIGHT + _GUTTER


# The two views that show what heights have to do with a ruling: from the side, and through the attacker's eye.

# Pixels.
_BESIDE_THE_RULER = INNER - 26
_SIDE_HEIGHTS = (110, 260)
_EYE_HEIGHT = 170
_LEAST_TALL = 22  # the target; if it would be less, heights are drawn larger than lengths
_MOST_NAMED = 8

_Outlined = list[tuple[Thing, BaseGeometry]]

_AIR = Style(fill="#f3f8fc")
_TABLE = Style(fill="#e4e4e4", stroke=INK, weight=1.2)
_LIT = Style(fill=PAPER, opacity=0.3, stroke=INK, weight=0.5)


def draw_heights(ruling: Ruling) -> str | None:
    """Returns the two views by themselves, for the page, which has the plan and the words already."""
    if ruling.levels is None:
        return None
    page = Page(f"What {ruling.attacker.id} sees, with heights", shown=False)
    _add_height_views(page, ruling)
    page.add_legend(looks.EVIDENCE)
    return page.to_svg()


def _add_height_views(page: Page, ruling: Ruling) -> None:
    if side := ruling.side_view:
        _add_side_view(page, ruling, side)
    if view := ruling.eye_view:
        _add_eye_view(page, ruling, view)


def _choose_look(ruling: Ruling, thing: Thing) -> Style:
    if isinstance(thing, Model):
        return looks.of_sides(ruling.table)[thing.side]
    style = looks.of_piece(thing)
    return replace(style, opacity=1, texture=None) if thing.kind == "floor" else style


def _add_side_view(page: Page, ruling: Ruling, side: SideView) -> None:
    west, south, east, north = side.bounds
    lengths = _BESIDE_THE_RULER / (east - west)
    tall = min(_LEAST_TALL / max(ruling.target.top - ruling.target.feet, 1), _SIDE_HEIGHTS[1] / (north - south) / 1.2)
    times = max(1, int(tall / lengths))

    def stretch(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda points: points * (1, times))

    window = Window.fit((west, south * times, east, north * times), _BESIDE_THE_RULER, _SIDE_HEIGHTS, 4)
    spare = window.height / window.scale - (north - south) * times
    window = replace(window, centre=(window.centre[0], window.centre[1] + max(0, spare / 2 - 8 / window.scale)))
    canvas, (left, bottom, right, _) = Canvas(window), window.bounds(4)
    canvas.paint(window.box, _AIR)
    canvas.paint(shapely.box(left, min(bottom, -1), right, 0), _TABLE)
    things = [(thing, stretch(cut)) for thing, cut in side.things if _is_worth_drawing(thing)]
    things.sort(key=lambda it: (len(looks.LAYERS),) if isinstance(it[0], Model) else looks.layer(it[0]))
    from_centre = side.levels.viewer is ruling.attacker and ruling.from_base
    for sight_lines in map(stretch, side.outline_lines(passing=True)):
        canvas.paint(sight_lines, looks.OPENING_FROM_CENTRE if from_centre else looks.OPENING)
    for thing, cut in things:
        if _hides_at_any_height(ruling, thing):
            canvas.paint(stretch(side.outline_unbounded(thing)), looks.TOWER)
        canvas.paint(cut, _choose_look(ruling, thing))
        if thing.id in ruling.hidden_by:
            canvas.paint(cut, replace(looks.HIDES, weight=1.6))
    attacker, target = stretch(side.attacker), stretch(side.target)
    canvas.paint(attacker, _choose_look(ruling, ruling.attacker))
    if model := ruling.target.model:
        canvas.paint(target, _choose_look(ruling, model))
    else:
        canvas.paint_dot((target.centroid.x, target.centroid.y), looks.SPOT)
    for sight_lines in map(stretch, side.outline_lines(passing=False)):
        edges = sight_lines.boundary.difference(target.buffer(canvas.inches(0.5))) if sight_lines.area else sight_lines
        canvas.paint(edges, looks.STOPPED)
    lines = [stretch(line)] if (line := side.sight_line) else []
    for line in lines:
        canvas.paint(line, looks.SIGHT_LINE)
    canvas.paint_dot((side.eye[0], side.eye[1] * times), looks.EYE)

    names = [Label(ruling.attacker.id, attacker, bold=True), *([Label(model.id, target, bold=True)] if model else [])]
    lettering = _label_things(window, ruling, names, things, [attacker, target, *lines])
    enlarged = f", with heights drawn {times} times as large" if times > 1 else ""
    page.add_heading(f"From the side{enlarged}", MARGIN, INNER)
    page.y += _TITLE
    page.show_with_rulers(canvas, lettering, times)


def _add_eye_view(page: Page, ruling: Ruling, view: EyeView) -> None:
    west, south, east, north = view.bounds
    scale = 0.62 * min(_EYE_HEIGHT / (north - south), INNER / (east - west))
    window = Window(((west + east) / 2, (south + north) / 2), INNER, _EYE_HEIGHT, scale)
    canvas = Canvas(window)
    canvas.paint(window.box, _AIR)
    canvas.paint(view.table, looks.BOARD)
    things = [it for it in view.things if _is_worth_drawing(it.thing)]
    for thing, whole, cap, _ in things:
        if _hides_at_any_height(ruling, thing):
            canvas.paint(view.outline_unbounded(thing), looks.TOWER)
        look = _choose_look(ruling, thing)
        canvas.paint(whole, look if is_opaque(thing) else replace(look, opacity=0.3))
        canvas.paint(cap, _LIT)
    canvas.paint(view.body, looks.HIDDEN_PART if view.showing.area < 0.999 * view.body.area else Style(), halo=2.4)
    canvas.paint(view.showing, looks.SHOWING_PART)

    framed = ((it.thing, unite_areas(it.left & window.box)) for it in things)
    in_view = [(thing, shape) for thing, shape in framed if shape.area > canvas.inches(12) ** 2]
    lettering = _label_things(window, ruling, [Label(view.model.id, view.body, bold=True)], in_view, [view.body])
    who = ruling.attacker.id
    whose = f"Through {who}'s eye" if view.levels.viewer is ruling.attacker else f"From the part of {who} that sees it"
    page.add_heading(whose, MARGIN, INNER)
    page.show(canvas, MARGIN, lettering, below=_TITLE)
    page.y += _TITLE + _EYE_HEIGHT + 8


def _hides_at_any_height(ruling: Ruling, thing: Thing) -> bool:
    return isinstance(thing, Model) and thing.id in ruling.hidden_by and ruling.has_no_top(thing)


def _is_worth_drawing(thing: Thing) -> bool:
    """Returns whether to draw it. With no height, what never blocks or obscures would fill the view to no purpose."""
    return isinstance(thing, Model) or thing.sight != "clear" or (thing.height is not None and thing.cover != "none")


def _label_things(window: Window, ruling: Ruling, first: list[Label], things: _Outlined, clear: Shapes) -> Lettering:
    """Returns the labels as placed. Things that the ruling speaks of come first."""
    told = {*ruling.hidden_by, *ruling.giving_cover}
    inner = window.box.buffer(-4 / window.scale)
    shown = sorted((it for it in things if inner.intersects(it[1])), key=lambda it: it[0].id not in told)
    rest = [Label(thing.id, shape, italic=not isinstance(thing, Model)) for thing, shape in shown[:_MOST_NAMED]]
    edges = [shape.boundary for _, shape in things if shape.boundary]
    return place_labels(window, [*first, *rest], clear, edges, keyed=False)


# The picture of a ruling: the verdict, the action, close-ups of what it turns on, and a legend.

# The caption never has the dice, and has the attack and the arc only when they go wrong.
_DRAWN = ("Note", "Attacker", "Heights", "Sight", "Doubt", "Range", "Cover", "Close call", "Template")
_DRAWN_IF_WRONG = ("Attack", "Arc")
_ROOM_FOR_A_NUMBER = 14  # pixels across a base
_NEAR_RANGE = 4.5  # inches; the picture widens to show a limit of range that is this near


def draw_ruling(ruling: Ruling, backdrop: Backdrop | None = None) -> str:
    window = fit_window(_frame_ruling(ruling), heights=(210, 420), margin=48)
    told = explain(ruling)
    page = Page(told.verdict)
    lettering = _add_plan(page, _paint_scene(ruling, window, backdrop), ruling)
    _add_close_ups(page, ruling, window)
    page.add_key(lettering)
    _add_height_views(page, ruling)
    steps = [it for it in told.steps if it.title in _DRAWN or (it.title in _DRAWN_IF_WRONG and it.tone == "no")]
    page.add_caption(steps, looks.EVIDENCE)
    return page.to_svg()


def _frame_ruling(ruling: Ruling) -> Box:
    """Returns what the picture must take in."""
    shapes: list[Shape] = [ruling.attacker.footprint, ruling.target.footprint]
    if ruling.shot and ruling.template:
        shapes += [*ruling.template.circles, *(ruling.table.models[name].shape for name in ruling.shot.targets)]
    elif 0 < (spare := ruling.range_from_above - ruling.distance_from_above) < _NEAR_RANGE:
        start, end = shortest_line(*shapes)
        shapes.append(Disc(step(end, bearing(start, end), max(0, spare - 1))))
    return extent(shapes)


def _paint_scene(ruling: Ruling, window: Window, backdrop: Backdrop | None = None, *, plain: bool = False) -> Scene:
    scene = Scene(ruling.table, window, backdrop, [ruling.attacker, ruling.target.model])
    scene.paint_below_shading(plain=plain)
    _paint_shading(scene.canvas, ruling)
    scene.paint_above_shading()
    scene.keep_clear += _paint_marks(scene.canvas, ruling)
    areas = [ruling.plan_view.shadow, *([ruling.template.outline] if ruling.template else [])]
    scene.rather_clear += [area.boundary for area in areas if area.area]
    return scene


def _add_plan(page: Page, scene: Scene, ruling: Ruling) -> Lettering:
    """Adds the scene, and returns its labels: in bold those that the ruling speaks of, numbered if under a template."""
    target, shot = ruling.target.model or ruling.target.piece, ruling.shot
    struck = shot.targets if shot and shot.template else []
    names = [ruling.attacker.id, *([target.id] if target else []), *struck, *ruling.hidden_by]
    leading = {name: make_label(ruling.table.thing(name), bold=True) for name in (*names, *ruling.giving_cover)}
    if model := ruling.target.model:
        leading[model.id] = replace(leading[model.id], thing=_make_target_mark(scene.canvas, ruling.target).envelope)
    for turn, name in enumerate(struck, 1):
        label, hit = leading[name], shot and name in shot.hits
        leading[name] = replace(label, words=f"{turn}. {label.words}{', hit' if hit else ''}")
        if label.thing.area > scene.canvas.inches(_ROOM_FOR_A_NUMBER) ** 2:
            scene.canvas.elements.append(draw_numeral(scene.canvas.window, label.thing, turn))
    rest = [thing for thing in scene.worth_naming if thing.id not in leading]
    return scene.add_to(page, [*leading.values(), *_paint_tape(scene, ruling)], rest)


def _paint_tape(scene: Scene, ruling: Ruling) -> list[Label]:
    """Paints the distance from edge to edge, to one side so that it hides no sight line. Returns its label."""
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
    drawn = bracket.difference(unite_areas(*filter(bracket.intersects, others)))  # it passes under their bases
    canvas.paint(drawn, looks.TAPE, halo=2)
    first, middle, last = (substring(tape, *part, normalized=True) for part in pairwise((0, 0.25, 0.75, 1)))
    scene.rather_clear += [*ties, first, middle, last]
    # Rounded so as not to mislead about the range.
    limit = ruling.attack.range if ruling.attack else 0
    length = inches(ruling.verdict.distance, limit) if limit else MeasurementWords(ruling).how_far()
    return [Label(f"{length} on the slope" if ruling.verdict.rise else length, middle)]
