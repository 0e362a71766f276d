"""Whether a table treats every two sides alike."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from skirmish.geometry.tolerances import LENGTH, ROUNDING
from skirmish.table.things import Conventions
from skirmish.table.walking import GRACE

Distances = Mapping[str, float | None]  # to each objective; None if there is no route


@dataclass(frozen=True)
class Unfairness:
    """The side that is worse off comes first. `objectives` are the two that were matched, one for each side."""

    kind: Literal["exposure", "distance"]
    sides: tuple[str, str]
    figures: tuple[float | None, float | None]
    objectives: tuple[str, str] | None = None


def unfairness(
    exposed: Mapping[str, float], distances: Mapping[str, Distances], conventions: Conventions
) -> list[Unfairness]:
    """The worst first, which is the one that is the most times what is allowed."""
    allowed = {"exposure": conventions.fair_exposure + ROUNDING, "distance": conventions.fair_distance + GRACE + LENGTH}

    def times_allowed(it: Unfairness) -> float:
        worse, better = map(_or_endless, it.figures)
        return (worse - better) / allowed[it.kind] if worse > better else 0.0

    found = (it for sides in combinations(exposed, 2) for it in _comparisons(sides, exposed, distances))
    return sorted((it for it in found if times_allowed(it) > 1), key=times_allowed, reverse=True)


def _comparisons(
    sides: tuple[str, str], exposed: Mapping[str, float], distances: Mapping[str, Distances]
) -> Iterator[Unfairness]:
    """Each both ways round."""
    for one, other in (sides, sides[::-1]):
        yield Unfairness("exposure", (one, other), (exposed[one], exposed[other]))
        for ours, theirs in zip(_nearest_first(distances[one]), _nearest_first(distances[other]), strict=True):
            yield Unfairness("distance", (one, other), (distances[one][ours], distances[other][theirs]), (ours, theirs))


def _nearest_first(distances: Distances) -> list[str]:
    return sorted(distances, key=lambda name: _or_endless(distances[name]))


def _or_endless(figure: float | None) -> float:
    return math.inf if figure is None else figure
