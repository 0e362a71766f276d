"""Magnified views of the target, for what is too fine to see in the whole drawing."""

import math
from collections.abc import Iterator

import shapely

from skirmish.geometry.shapes import Point
from skirmish.views.pictures import rulers
from skirmish.views.pictures.canvas import Window, outline
from skirmish.views.pictures.labels import Lettering
from skirmish.views.pictures.page import INNER, MARGIN, Page
from skirmish.views.pictures.table.evidence import Evidence
from skirmish.views.pictures.table.scene import Scene, extent

_HEIGHT = 150
_GUTTER = 8
_FINE = 4  # pixels; anything narrower gets a closer view
_PLAIN = 14  # pixels that it then takes up, if it can
_CLOSEST = 5000  # pixels to the inch; nobody measures a table more finely


def windows(evidence: Evidence, whole: Window) -> list[tuple[str, Window]]:
    """The close-ups that the ruling needs, each with its title."""
    target = evidence.target
    west, south, east, north = extent([target.footprint])
    scale = 0.56 * _HEIGHT / (max(east - west, north - south) or 1.5)
    views = []
    if scale > 1.5 * whole.scale and _has_detail(evidence):
        views.append(("The target", target.footprint.centre, scale))
    title, centre, size = min(_fine_points(evidence), key=lambda point: point[2], default=("", whole.centre, math.inf))
    if size * (scale if views else whole.scale) < _FINE:
        views.append((title, centre, _PLAIN / max(size, _PLAIN / _CLOSEST)))
    width = (INNER + _GUTTER) / max(1, len(views)) - _GUTTER
    return [(title, Window(centre, width, _HEIGHT, scale)) for title, centre, scale in views]


def _has_detail(evidence: Evidence) -> bool:
    """Whether the ruling turns on anything near the target."""
    ruling, explanation = evidence.ruling, evidence.explanation
    return bool(not evidence.in_full_view or ruling.cover_from or ruling.close_calls or explanation.nearly_cover)


def _fine_points(evidence: Evidence) -> Iterator[tuple[str, Point, float]]:
    """Where the ruling hangs on a small length, and that length."""
    body, eye = evidence.target.body, evidence.attacker.eye
    if not evidence.ruling.visible:
        edge = evidence.shadow.boundary.difference(outline(evidence.target.footprint))
        if not edge.is_empty and evidence.shadow.covers(outline(body)):
            margin = shapely.shortest_line(outline(body), edge)
            yield "The shadow's edge", (margin.centroid.x, margin.centroid.y), margin.length
    elif body.area and evidence.showing and not evidence.in_full_view:
        widths = [last - first for first, last in evidence.explanation.openings]
        side = evidence.showing[widths.index(max(widths))]
        centre = tuple(side[len(side) // 2])
        yield "What shows", centre, max(widths) * math.dist(eye, centre)


def put_on(page: Page, scenes: list[tuple[str, Scene, Lettering]], whole: Window) -> None:
    """Side by side, each under its title."""
    left = float(MARGIN)
    for title, scene, lettering in scenes:
        window = scene.canvas.window
        times = window.scale / whole.scale
        page.heading(f"{title}, ×{times:,.{0 if times >= 3 else 1}f}", left)
        lettering.elements += rulers.scale_bar(window)
        page.show(scene.canvas, left, lettering, below=18)
        left += window.width + _GUTTER
    if scenes:
        page.y += 18 + _HEIGHT + 8
