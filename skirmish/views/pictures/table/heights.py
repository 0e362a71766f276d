"""The two views that show what heights have to do with a ruling: from the side, and through the attacker's eye."""

from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import ground_in
from skirmish.geometry.shapes import Disc
from skirmish.table.eye_view import EyeView, is_opaque
from skirmish.table.ruling import Ruling
from skirmish.table.side_view import SideView
from skirmish.table.things import Model, Thing
from skirmish.views.pictures import labels, rulers
from skirmish.views.pictures.canvas import Canvas, Window
from skirmish.views.pictures.labels import Label
from skirmish.views.pictures.page import INNER, MARGIN, Page
from skirmish.views.pictures.styles import INK, PAPER, Style
from skirmish.views.pictures.table import looks

# Pixels.
_TITLE = 18
_BESIDE_THE_RULER = INNER - 26
_SIDE_HEIGHTS = (110, 260)
_EYE_HEIGHT = 170
_LEAST_TALL = 22  # the target; if it would be less, heights are drawn larger than lengths
_MOST_NAMED = 8

_AIR = Style(fill="#f3f8fc")
_TABLE = Style(fill="#e4e4e4", stroke=INK, weight=1.2)
_LIT = Style(fill=PAPER, opacity=0.3, stroke=INK, weight=0.5)


def heights_picture(ruling: Ruling) -> str | None:
    """The two views by themselves, for the page, which has the plan and the words already."""
    if ruling.levels is None:
        return None
    page = Page(f"What {ruling.attacker.id} sees, with heights", shown=False)
    put_on(page, ruling)
    page.legend(looks.EVIDENCE)
    return page.finished()


def put_on(page: Page, ruling: Ruling) -> None:
    if side := ruling.side_view:
        _from_the_side(page, ruling, side)
    if view := ruling.eye_view:
        _through_the_eye(page, ruling, view)


def _look(ruling: Ruling, thing: Thing) -> Style:
    if isinstance(thing, Model):
        return looks.of_sides(ruling.table)[thing.side]
    style = looks.of_piece(thing)
    return replace(style, opacity=1, texture=None) if thing.kind == "floor" else style


def _from_the_side(page: Page, ruling: Ruling, side: SideView) -> None:
    west, south, east, north = side.bounds
    lengths = _BESIDE_THE_RULER / (east - west)
    tall = min(_LEAST_TALL / max(ruling.target.top - ruling.target.feet, 1), _SIDE_HEIGHTS[1] / (north - south) / 1.2)
    times = max(1, int(tall / lengths))

    def drawn(shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda points: points * (1, times))

    window = Window.fitting((west, south * times, east, north * times), _BESIDE_THE_RULER, _SIDE_HEIGHTS, 4)
    spare = window.height / window.scale - (north - south) * times
    window = replace(window, centre=(window.centre[0], window.centre[1] + max(0, spare / 2 - 8 / window.scale)))
    canvas, (left, bottom, right, _) = Canvas(window), window.bounds(4)
    canvas.paint(window.box, _AIR)
    canvas.paint(shapely.box(left, min(bottom, -1), right, 0), _TABLE)
    things = [(thing, drawn(cut)) for thing, cut in side.things if _is_worth_drawing(thing)]
    things.sort(key=lambda it: (len(looks.LAYERS),) if isinstance(it[0], Model) else looks.layer(it[0]))
    for fan in map(drawn, side.lines(passing=True)):
        canvas.paint(
            fan,
            looks.OPENING_FROM_CENTRE if side.levels.viewer is ruling.attacker and ruling.from_base else looks.OPENING,
        )
    for thing, cut in things:
        if _is_a_tower(ruling, thing):
            canvas.paint(drawn(side.tower(thing)), looks.TOWER)
        canvas.paint(cut, _look(ruling, thing))
        if thing.id in ruling.hidden_by:
            canvas.paint(cut, replace(looks.HIDES, weight=1.6))
    attacker, target = drawn(side.attacker), drawn(side.target)
    canvas.paint(attacker, _look(ruling, ruling.attacker))
    if model := ruling.target.model:
        canvas.paint(target, _look(ruling, model))
    else:
        canvas.paint(Disc((target.centroid.x, target.centroid.y), canvas.inches(2.4)), looks.SPOT)
    for fan in map(drawn, side.lines(passing=False)):
        canvas.paint(fan.boundary.difference(target.buffer(canvas.inches(0.5))) if fan.area else fan, looks.STOPPED)
    lines = [drawn(line)] if (line := side.sight_line) else []
    for line in lines:
        canvas.paint(line, looks.SIGHT_LINE)
    canvas.paint(Disc((side.eye[0], side.eye[1] * times), canvas.inches(2.4)), looks.EYE)

    names = [Label(ruling.attacker.id, attacker, bold=True), *([Label(model.id, target, bold=True)] if model else [])]
    lettering = _named(window, ruling, names, things, [attacker, target, *lines])
    page.heading("From the side" + (f", with heights drawn {times} times as large" if times > 1 else ""), MARGIN, INNER)
    page.y += _TITLE
    page.show(canvas, MARGIN + INNER - window.width, lettering)
    page.add(*rulers.rulers(window, MARGIN + INNER - window.width, page.y, times))
    page.y += window.height + rulers.DEPTH + 4


def _through_the_eye(page: Page, ruling: Ruling, view: EyeView) -> None:
    west, south, east, north = view.bounds
    scale = 0.62 * min(_EYE_HEIGHT / (north - south), INNER / (east - west))
    window = Window(((west + east) / 2, (south + north) / 2), INNER, _EYE_HEIGHT, scale)
    canvas = Canvas(window)
    canvas.paint(window.box, _AIR)
    canvas.paint(view.table, looks.BOARD)
    things = [it for it in view.things if _is_worth_drawing(it.thing)]
    for thing, whole, cap, _ in things:
        if _is_a_tower(ruling, thing):
            canvas.paint(view.tower(thing), looks.TOWER)
        look = _look(ruling, thing)
        canvas.paint(whole, look if is_opaque(thing) else replace(look, opacity=0.3))
        canvas.paint(cap, _LIT)
    canvas.paint(view.body, replace(looks.HALO, weight=2.4))
    canvas.paint(view.body, looks.HIDDEN_PART if view.showing.area < 0.999 * view.body.area else Style())
    canvas.paint(view.showing, looks.SHOWING_PART)

    framed = ((it.thing, ground_in(it.left & window.box)) for it in things)
    in_view = [(thing, shape) for thing, shape in framed if shape.area > canvas.inches(12) ** 2]
    lettering = _named(window, ruling, [Label(view.model.id, view.body, bold=True)], in_view, [view.body])
    is_the_eye = view.levels.viewer is ruling.attacker
    whose = (
        f"Through {ruling.attacker.id}'s eye" if is_the_eye else f"From the part of {ruling.attacker.id} that sees it"
    )
    page.heading(whose, MARGIN, INNER)
    page.show(canvas, MARGIN, lettering, below=_TITLE)
    page.y += _TITLE + _EYE_HEIGHT + 8


def _is_a_tower(ruling: Ruling, thing: Thing) -> bool:
    return isinstance(thing, Model) and thing.id in ruling.hidden_by and ruling.has_no_top(thing)


def _is_worth_drawing(thing: Thing) -> bool:
    """With no height, what never blocks or obscures would fill the view and say nothing."""
    return isinstance(thing, Model) or thing.sight != "clear" or (thing.height is not None and thing.cover != "none")


def _named(
    window: Window,
    ruling: Ruling,
    first: list[Label],
    things: list[tuple[Thing, BaseGeometry]],
    clear: list[BaseGeometry],
) -> labels.Lettering:
    """Those that the ruling speaks of come first."""
    told = {*ruling.hidden_by, *ruling.giving_cover}
    shown = sorted(
        (it for it in things if window.box.buffer(-4 / window.scale).intersects(it[1])),
        key=lambda it: it[0].id not in told,
    )
    rest = [Label(thing.id, shape, italic=not isinstance(thing, Model)) for thing, shape in shown[:_MOST_NAMED]]
    return labels.place(
        window, [*first, *rest], clear, [shape.boundary for _, shape in things if shape.boundary], keyed=False
    )
