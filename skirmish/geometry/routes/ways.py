"""A way that has been found, as the marks that it passes."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

_CHORD = math.radians(5)

Waypoint = tuple[float, float, float]


@dataclass(slots=True, eq=False)
class Mark:
    """The way has come `length` to `at`. It `left` the last mark's circle, having swept so far round it.

    It is now at the edge of this `bend` of its level, with its `centre` and `radius`; or else at this `stop`.
    """

    length: float
    at: complex
    level: int
    height: float
    last: "Mark | None" = None
    left: complex = 0
    sweep: float = 0.0
    bend: int = -1
    centre: complex = 0
    radius: float = 0.0
    stop: int = -1

    def trail(self) -> list["Mark"]:
        """From the start to here."""
        marks = [self]
        while last := marks[-1].last:
            marks.append(last)
        return marks[::-1]


@dataclass(frozen=True)
class Way:
    """`points` have each arc as chords of at most 5°, and `length` is along the true arcs."""

    length: float
    points: list[Waypoint]

    @classmethod
    def to(cls, end: Mark) -> "Way":
        points = [(end.trail()[0].at, end.trail()[0].height)]
        for point in _points(end):
            if abs(point[0] - points[-1][0]) + abs(point[1] - points[-1][1]) > 1e-9:
                points.append(point)
        return cls(end.length, [(at.real, at.imag, height) for at, height in points])

    @property
    def climbs(self) -> list[float]:
        """Each in turn. One that is down is below 0."""
        return [there[2] - here[2] for here, there in pairwise(self.points) if there[2] != here[2]]


def _points(end: Mark) -> Iterator[tuple[complex, float]]:
    for last, mark in pairwise(end.trail()):
        chords = math.ceil(abs(mark.sweep) / _CHORD) if last.radius else 0
        for step in range(1, chords + 1):
            yield last.centre + (last.at - last.centre) * cmath.rect(1, mark.sweep * step / chords), last.height
        yield mark.at, mark.height
