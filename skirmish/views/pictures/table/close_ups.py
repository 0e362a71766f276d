"""Magnified views, for what a ruling turns on that is too fine to see in the whole drawing."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.polygons import fine_outline
from skirmish.geometry.shapes import Point, Shape, extent, shortest_line
from skirmish.table.ruling import Ruling
from skirmish.views.pictures import rulers
from skirmish.views.pictures.canvas import Window, fan
from skirmish.views.pictures.labels import Lettering
from skirmish.views.pictures.page import INNER, MARGIN, Page
from skirmish.views.pictures.table.scene import Scene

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


def windows(ruling: Ruling, whole: Window) -> list[tuple[str, Window]]:
    """The close-ups that the ruling needs, each with its title: the target, and then the narrowest margin."""
    west, south, east, north = extent([ruling.target.footprint])
    scale = 0.56 * _HEIGHT / (max(east - west, north - south) or 1.5)
    views = []
    if scale > 1.5 * whole.scale and _turns_on_the_target(ruling, whole):
        views.append(("The target", ruling.target.footprint.centre, scale))
    margins = [
        margin for margin in _near_the_target(ruling) if margin.size * (scale if views else whole.scale) < _NARROW
    ]
    margins += [margin for margin in _under_the_template(ruling) if margin.size * whole.scale < _NARROW]
    if margins:
        title, centre, size = min(margins, key=lambda margin: margin.size)
        # What touches exactly looks the same however near one goes.
        views.append((title, centre, min(_PLAIN / size, _CLOSEST) if size > 1 / _CLOSEST else 4 * scale))
    width = (INNER + _GUTTER) / max(1, len(views)) - _GUTTER
    return [(title, Window(centre, width, _HEIGHT, scale)) for title, centre, scale in views]


def _turns_on_the_target(ruling: Ruling, whole: Window) -> bool:
    verdict, body = ruling.verdict, ruling.target.body
    if not verdict.visible:
        return not ruling.has_heights and not ruling.plan_view.shadow.covers(
            body.core.buffer(body.radius + _PLAIN / whole.scale)
        )
    return bool(not ruling.in_full_view or verdict.cover_from or verdict.close_calls or ruling.nearly_cover)


def _near_the_target(ruling: Ruling) -> Iterator[Margin]:
    attacker, target = ruling.attacker, ruling.target
    if ruling.plan_view.parts_showing and not ruling.in_full_view:
        widths = [last - first for first, last in ruling.openings]
        side = ruling.plan_view.parts_showing[widths.index(max(widths))]
        x, y = side[len(side) // 2]
        yield Margin("What shows", (x, y), max(widths) * math.dist(attacker.at, (x, y)))
    if not ruling.verdict.visible and ruling.plan_view.shadow_is_exact and not ruling.plan_view.shadow.is_empty:
        yield _margin("The shadow's edge", target.body, ruling.plan_view.shadow.boundary)
    if (edges := attacker.arc_edges) and attacker.at != target.footprint.centre:
        beyond = 2 * (math.dist(attacker.at, target.footprint.centre) + target.footprint.reach)
        yield _margin("The arc's edge", target.footprint, fan(attacker.at, *edges, beyond))
    if reach := ruling.range_from_above:
        yield _margin("The range", target.footprint, fine_outline(attacker.footprint, reach))
    for thing, gap in ruling.nearly_cover:
        yield Margin("Short of cover", shortest_line(target.footprint, thing.shape)[0], gap)


def _under_the_template(ruling: Ruling) -> Iterator[Margin]:
    if template := ruling.template:
        for _, name in ruling.near_the_template(1):
            yield _margin("The template's edge", ruling.table.models[name].footprint, template.outline)


def _margin(title: str, shape: Shape, region: BaseGeometry) -> Margin:
    """By how much the shape misses the region, or else about how far it reaches in."""
    drawn = fine_outline(shape)
    region = shapely.make_valid(region)  # an arc of 0° is a line
    shared = drawn.intersection(region)
    if shared.area:
        return Margin(title, (shared.centroid.x, shared.centroid.y), 3 * shared.area / shared.length)
    line = shapely.shortest_line(drawn, region.boundary if region.area else region)
    return Margin(title, (line.centroid.x, line.centroid.y), line.length)


def put_on(page: Page, scenes: list[tuple[str, Scene, Lettering]], whole: Window) -> None:
    """Side by side, each under its title."""
    left = float(MARGIN)
    for title, scene, lettering in scenes:
        window = scene.canvas.window
        times = window.scale / whole.scale
        page.heading(f"{title}, ×{times:,.{0 if times >= 3 else 1}f}", left)
        lettering.elements += rulers.scale_bar(window)
        page.show(scene.canvas, left, lettering, below=_TITLE)
        left += window.width + _GUTTER
    if scenes:
        page.y += _TITLE + _HEIGHT + _GUTTER
