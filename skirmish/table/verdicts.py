"""What measuring finds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.shapes import Point
from skirmish.table.things import Cover, Spot


@dataclass(frozen=True)
class Measurement:
    """Distance, arc, sight and cover from one model to a target, with the evidence.

    `off_table` holds "from" or "to" for a model that is out of action, or a point that is off the board.
    """

    from_: str
    to: str | Spot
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
    rise: float
    line_heights: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Rulings without their evidence: a row for each attacker and a column for each target."""

    visible: NDArray[np.bool_]
    in_arc: NDArray[np.bool_]
    distance: NDArray[np.float64]
    cover: NDArray[np.str_]
