"""The ruling as it is drawn over the board."""

import shapely

from skirmish.views.pictures import ruling_overlay
from skirmish.views.pictures.table.evidence import Evidence
from skirmish.views.pictures.table.overlay import overlay_of
from skirmish.web.ruling import Ruled


def full_overlay(ruled: Ruled, scale: float) -> str:
    return ruling_overlay(ruled.table, ruled.attacker, ruled.target, ruled.ruling, ruled.explanation, scale)


def quick_overlay(ruled: Ruled, scale: float) -> tuple[str, bool]:
    """The drawing, and whether it is whole. A shadow that must be traced is slow, so the page asks for it later."""
    evidence = Evidence(ruled.table, ruled.attacker, ruled.target, ruled.ruling, ruled.explanation)
    if not (is_whole := evidence.in_full_view or evidence.shadow_is_exact):
        evidence.shadow = shapely.Polygon()
    return overlay_of(evidence, scale), is_whole
