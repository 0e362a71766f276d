"""The sight kernel. The rules ask it through these names alone; docs/exact-sight.md has the method."""

from skirmish.geometry.visibility.beams import BestLines
from skirmish.geometry.visibility.obstacles import Ends, Footprints, Obstacles, Pairs
from skirmish.geometry.visibility.queries import (
    Bands,
    cast_light,
    find_bands,
    find_best_lines,
    find_touched,
    is_across_the_view,
    is_visible,
    measure_silhouettes,
)

__all__ = [
    "Bands",
    "BestLines",
    "Ends",
    "Footprints",
    "Obstacles",
    "Pairs",
    "cast_light",
    "find_bands",
    "find_best_lines",
    "find_touched",
    "is_across_the_view",
    "is_visible",
    "measure_silhouettes",
]
