"""The standard model, and the spots at which a side may set it up."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np
import shapely

from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Bools, Floats, Ints, Points
from skirmish.geometry.shapes import Disc, Shape, list_edges
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.model import STANDARD_BASE, STANDARD_HEIGHT, Board, Model
from skirmish.tabletop.placement import find_standing_room, has_room_for
from skirmish.tabletop.position import Table, find_surfaces, lower_head

RADIUS = STANDARD_BASE / 2

# No model in a file has an empty id, so this displaces none. With no facing, everything is in its arc.
STANDARD_MODEL = Model("", Disc((0.0, 0.0), RADIUS), Disc((0.0, 0.0), RADIUS))


def place_standard_model(table: Table, spot: complex, feet: float) -> Model:
    base = Disc((spot.real, spot.imag), RADIUS)
    model, ground = Model(STANDARD_MODEL.id, base, base, feet=feet), table.ground
    if ground.has_heights and ground.has_ceiling_at(model.top, table.conventions.widest_contact):
        return lower_head(ground, model, table.conventions.contact)
    return model


def place_standard_models(table: Table, spots: Points, feet: Floats) -> list[Model]:
    return [place_standard_model(table, *it) for it in zip(spots.tolist(), feet.tolist(), strict=True)]


def find_standard_surfaces(table: Table, spots: Points) -> tuple[Ints, Floats]:
    """Returns each spot with the height of each surface there that has headroom for it, the lowest first."""
    return find_surfaces(table.ground, spots, STANDARD_HEIGHT - table.conventions.contact)


def generate_round_spacings() -> Iterator[float]:
    """Yields round spacings for spots, from the finest."""
    yield from (0.25, 0.5, 0.75)
    for power in range(7):
        yield from (10**power * digit for digit in (1, 1.5, 2, 3, 4, 6))


MOST_SPOTS = 20_000  # of all the sides together

_MOST_SQUARES = 200 * MOST_SPOTS  # round the zones; with more, even counting the spots would take too long
_AT_ONCE = 5_000
_INSET = 0.025  # so that a model on the edge overlaps nothing, however its curves are cut


def list_sides_with_zones(table: Table) -> list[str]:
    return list(dict.fromkeys(zone.side for zone in table.zones.values()))


def list_side_spots(table: Table, side: str, step: float) -> tuple[Points, Floats]:
    """Returns each spot and its feet, in rows from the south-west and the lowest first. Models are ignored."""
    found = [(np.zeros(0, complex), np.zeros(0)), *_generate_spots(replace(table, models={}), side, step)]
    spots, feet = np.concatenate([it for it, _ in found]), np.concatenate([it for _, it in found])
    order = np.lexsort((feet, spots.real, spots.imag))
    return spots[order], feet[order]


def trace_side_edges(table: Table, side: str, longest: float) -> tuple[Points, Points, Floats]:
    """Returns the start, end and feet of each edge of the ground that the side's centres may be on, to its left."""
    found = [(np.zeros(0, complex), np.zeros(0, complex), np.zeros(0))]
    for zone in (it for it in table.zones.values() if it.side == side):
        for ground, feet in find_standing_room(table, zone, STANDARD_MODEL):
            ground = ground.buffer(-2 * _INSET, join_style="mitre").simplify(_INSET).segmentize(longest)
            starts, ends, _ = list_edges(shapely.get_rings(shapely.get_parts(shapely.orient_polygons(ground))))
            found.append((starts, ends, np.full(len(starts), feet)))
    starts, ends, heights = map(np.concatenate, zip(*found, strict=True))
    return starts, ends, heights


def check_step(table: Table, step: float) -> None:
    """Raises SkirmishError unless it is a length that gives few enough spots."""
    if isinstance(step, bool) or not isinstance(step, int | float) or not 0 < step < math.inf:
        raise SkirmishError(f"the step is the inches between spots, a number above 0 such as 1, and not {step!r}")
    if _is_too_fine(table, step):
        enough = next(it for it in generate_round_spacings() if it > step and not _is_too_fine(table, it))
        raise SkirmishError(f'a step of {step:g}" would give over {MOST_SPOTS:,} spots; a step of {enough:g}" would do')


def require_board(table: Table) -> Board:
    if table.board is None:
        raise SkirmishError("a review needs a board; add one, such as 'board: {width: 48, depth: 48}'")
    return table.board


def _is_too_fine(table: Table, step: float) -> bool:
    boxes = (_find_spot_ranges(require_board(table), zone.shape) for zone in table.zones.values())
    if step < LENGTH or sum(math.prod(max(b - a, 0) / step for a, b in box) for box in boxes) > _MOST_SQUARES:
        return True
    counts = (len(spots) for side in list_sides_with_zones(table) for spots, _ in _generate_spots(table, side, step))
    return any(total > MOST_SPOTS for total in accumulate(counts))


def _generate_spots(table: Table, side: str, step: float) -> Iterator[tuple[Points, Floats]]:
    """Yields the side's spots and their feet a batch at a time, so that counting them can stop early."""
    board, shapes = require_board(table), [zone.shape for zone in table.zones.values() if zone.side == side]
    for number, shape in enumerate(shapes):
        for middles in _generate_square_centres(board, shape, step):
            spots = middles[_holds_a_base(shape, middles)]
            for earlier in shapes[:number]:
                spots = spots[~_holds_a_base(earlier, spots)]
            if len(spots):
                spot, feet = find_standard_surfaces(table, spots)
                free = has_room_for(table, STANDARD_MODEL, spots[spot], feet)
                yield spots[spot[free]], feet[free]


def _find_spot_ranges(board: Board, shape: Shape) -> list[tuple[float, float]]:
    """Returns the least and the most x, and then y, of a spot in the shape, from the board's centre."""
    (west, south, east, north), inset = shape.bounds, RADIUS - 2 * LENGTH
    spans = (west, east, board.width), (south, north, board.depth)
    return [(max(low + inset, 0) - size / 2, min(high - inset, size) - size / 2) for low, high, size in spans]


def _generate_square_centres(board: Board, shape: Shape, step: float) -> Iterator[Points]:
    """Yields those of the squares round the shape, laid from the board's centre so that mirrored zones match."""
    room = _find_spot_ranges(board, shape)
    columns, rows = (range(math.ceil(a / step - 0.5), math.floor(b / step - 0.5) + 1) for a, b in room)
    count = len(rows) * len(columns)
    for start in range(0, count, _AT_ONCE):
        row, column = np.divmod(np.arange(start, min(start + _AT_ONCE, count)), len(columns))
        squares = (columns.start + column + 0.5) + 1j * (rows.start + row + 0.5)
        yield squares * step + complex(board.width, board.depth) / 2


def _holds_a_base(shape: Shape, spots: Points) -> Bools:
    if isinstance(shape, Disc):
        return np.abs(spots - shape.hub) + RADIUS <= shape.radius + LENGTH
    holds = np.asarray(shapely.contains_xy(shape.core, spots.real, spots.imag))
    holds[holds] = ~shapely.dwithin(shape.edge, shapely.points(spots[holds].real, spots[holds].imag), RADIUS - LENGTH)
    return holds
