"""Telling when things are off the board because of one slip of units."""

from collections.abc import Sequence

from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import MILLIMETRE
from skirmish.table.things import Board

LONGEST_IN_FEET = 8


def wrong_unit(off: Sequence[Point], board: Board) -> str | None:
    """Advice, if one slip would put all of these points off the board."""
    in_feet = all(0 < x < 12 * board.width and 0 < y < 12 * board.depth for x, y in off)
    if in_feet and max(board.width, board.depth) <= LONGEST_IN_FEET:
        return f"a bare number is inches, so if the board is in feet, write its size as in {board.width:g} ft"
    if all(_fits_as_millimetres(point, board) for point in off):
        return "a bare number is inches, so if these are millimetres, write each as in 300mm"
    return None


def _fits_as_millimetres(point: Point, board: Board) -> bool:
    """Whether it is far off the board, and would be on it if its coordinates were millimetres."""
    across, up = point[0] / board.width, point[1] / board.depth
    return min(across, up) > 0 and 2 < max(across, up) < 1 / MILLIMETRE
