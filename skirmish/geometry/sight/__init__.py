"""The sight kernel. The rules ask it through these names alone; docs/exact-sight.md has the method."""

from skirmish.geometry.sight.columns import Bands, bands
from skirmish.geometry.sight.evidence import BestLines
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.light import light_from
from skirmish.geometry.sight.obstacles import Obstacles
from skirmish.geometry.sight.pairs import Ends, Pairs
from skirmish.geometry.sight.questions import across_the_view, best_lines, touched, visible

__all__ = [
    "Bands",
    "BestLines",
    "Ends",
    "Footprints",
    "Obstacles",
    "Pairs",
    "across_the_view",
    "bands",
    "best_lines",
    "light_from",
    "touched",
    "visible",
]
