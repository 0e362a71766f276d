"""The ruling as it is drawn over the board."""

import shapely

from skirmish.views.pictures import ruling_overlay
from skirmish.views.pictures.canvas import Canvas, Window
from skirmish.views.pictures.styles import patterns
from skirmish.views.pictures.svg import element, markup
from skirmish.views.pictures.table.evidence import Evidence
from skirmish.views.pictures.table.overlay import paint_marks, paint_shading
from skirmish.views.pictures.table.scene import whole_extent
from skirmish.web.ruling import Ruled


def full_overlay(ruled: Ruled, scale: float) -> str:
    return ruling_overlay(ruled.table, ruled.attacker, ruled.target, ruled.ruling, ruled.explanation, scale)


def quick_overlay(ruled: Ruled, scale: float) -> tuple[str, bool]:
    """The drawing, and whether it is whole. A shadow that must be traced is slow, so the page asks for it later."""
    evidence = Evidence(ruled.table, ruled.attacker, ruled.target, ruled.ruling, ruled.explanation)
    if evidence.in_full_view or evidence.shadow_is_exact:
        return full_overlay(ruled, scale), True
    evidence.shadow = shapely.Polygon()
    west, _, east, _ = extent = whole_extent(ruled.table, [ruled.target.footprint])
    canvas = Canvas(Window.fitting(extent, (east - west) * scale, (0, float("inf")), 0), in_inches=True)
    paint_shading(canvas, evidence)
    paint_marks(canvas, evidence)
    return markup(element("g", patterns(canvas.styles, canvas.pixel), *canvas.elements)), False
