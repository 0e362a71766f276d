"""What measuring finds. Text, JSON and pictures are views of these records."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point
from skirmish.table.things import Cover


@dataclass(frozen=True)
class Measurement:
    """Distance, arc, sight and cover from one model to a target, with the evidence.

    `off_table` holds "from" or "to" for a model that is out of action, or a point that is off the board.
    """

    from_: str
    to: str | Point
    distance: float
    in_arc: bool
    visible: bool
    doubtful: bool
    line: tuple[Point, Point] | None
    woods: float | None
    blocked_by: list[str]
    showing: float
    cover: Cover
    cover_from: list[str]
    close_calls: list[str]
    off_table: list[str]


@dataclass(frozen=True)
class Explanation:
    """What players want to know beyond a measurement, for the text and the picture."""

    # The passing lines from the eye, as (first, last) angles in radians, counter-clockwise.
    openings: Sequence[tuple[float, float]]
    # The angles that the whole body spans from the eye.
    view: tuple[float, float]
    # When hidden: as few of `blocked_by` as hide the target on their own, nearest first.
    hidden_by: Sequence[str]
    # The least woods on a line that nothing else stops, and that line; None if every line is stopped.
    least_woods: float | None
    thinnest_line: tuple[Point, Point] | None
    # The obscuring pieces that the ruling's line, or else the thinnest line, runs through.
    through: Sequence[str]
    # Degrees by which the target misses the arc; 0 when it is in arc.
    outside_arc: float
    sliver: bool
    # Whether the target sees the attacker, arcs aside; None when the target is no model.
    sees_back: bool | None
    # Pieces that would give better cover if the target touched them, each with the gap.
    nearly_cover: Sequence[tuple[str, float]]
    # Whether the least woods is within `tolerance` of the limit.
    woods_in_doubt: bool


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Rulings without their evidence: a row for each attacker and a column for each target."""

    visible: NDArray[np.bool_]
    in_arc: NDArray[np.bool_]
    distance: NDArray[np.float64]
    cover: NDArray[np.str_]
