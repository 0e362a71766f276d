"""A grid, or the part of it that matters, with its letters and numbers round the edge."""

import math
import re
from collections.abc import Collection

import shapely

from skirmish.dungeon.grid import WALL, Grid, column_name, square_named
from skirmish.geometry.shapes import Point
from skirmish.views.pictures.dungeon import looks
from skirmish.views.pictures.dungeon.maps import Map
from skirmish.views.pictures.page import INNER
from skirmish.views.pictures.styles import GREY

_GUTTER, _EDGE = 22, 6
_LARGEST, _TALLEST = 46, 640  # a square, and the whole
_WHOLE = 14  # squares across; a grid no larger than this is never cropped
_AROUND = 2  # squares shown beyond those that matter
_LINED = 6  # smaller squares have no lines between them
_LEAST_RADIUS = 3.0


class SquaresMap(Map):
    def __init__(self, grid: Grid, matter: Collection[str] = ()) -> None:
        self._grid = grid
        squares = [grid.squares[space] for space in matter]
        self._columns = _cropped([x for x, _ in squares], grid.width)
        self._rows = _cropped([y for _, y in squares], grid.height)
        self._side = min(_LARGEST, (INNER - _GUTTER - _EDGE) / len(self._columns), _TALLEST / len(self._rows))
        self._left = max(_GUTTER, (INNER - self._side * len(self._columns)) / 2)
        self.left_out = sum(not self.shows(space) for space in grid.spaces)
        height = _GUTTER + self._side * len(self._rows) + _EDGE
        super().__init__(height)
        self.keep_clear += [shapely.box(0, 0, INNER, _GUTTER - 4), shapely.box(0, 0, self._left - 4, height)]

    def paint_ground(self) -> None:
        columns, rows = self._columns, self._rows
        self.paint(self._box(columns.start, rows.start, len(columns), len(rows)), looks.FLOOR)
        if self._side >= _LINED:
            strips = [self._box(x, rows.start, 1, len(rows)) for x in columns]
            strips += [self._box(columns.start, y, len(columns), 1) for y in rows]
            self.paint(shapely.MultiLineString([strip.exterior for strip in strips]), looks.LINES)
        runs = [
            shapely.box(run.start(), y, run.end(), y + 1)
            for y in rows
            for run in re.compile(f"{WALL}+").finditer(self._grid.rows[y], columns.start, columns.stop)
        ]
        if runs:  # joined in whole numbers, which leaves no seams
            walls = shapely.transform(shapely.union_all(runs), lambda xy: xy * self._side + self._corner(0, 0))
            self.paint(walls, looks.WALL)
            self.rather_clear += list(shapely.get_parts(walls))

    def write_names(self) -> None:
        across, down = math.ceil(17 / self._side), math.ceil(13 / self._side)
        for x in self._columns[::across]:
            self.write(column_name(x), (self._corner(x + 0.5, 0)[0], _GUTTER / 2 + 2), 11, GREY)
        for y in self._rows[::down]:
            self.write(str(y + 1), (self._left - _GUTTER / 2, self._corner(0, y + 0.5)[1]), 11, GREY)

    def shows(self, space: str) -> bool:
        x, y = self._square(space)
        return x in self._columns and y in self._rows

    def area(self, space: str) -> shapely.Polygon:
        return self._box(*self._square(space), 1, 1)

    def seats(self, space: str, count: int) -> tuple[list[Point], float]:
        (x, y), across = self._square(space), math.ceil(math.sqrt(count))
        places = [(0, 0), (1, 1)] if count == 2 else [divmod(index, across) for index in range(count)]
        seats = [self._corner(x + (column + 0.5) / across, y + (row + 0.5) / across) for row, column in places]
        return seats, max(self._side * (0.4 if count == 1 else 0.5 / across), _LEAST_RADIUS)

    def line(self, one: str, other: str) -> shapely.LineString:
        return shapely.LineString([self.area(one).centroid, self.area(other).centroid])

    def across(self, one: str, other: str) -> shapely.LineString:
        (x, y), (far_x, far_y) = sorted(map(self._square, (one, other)))
        return shapely.LineString([self._corner(far_x, far_y), self._corner(x + 1, y + 1)])

    def _square(self, space: str) -> tuple[int, int]:
        """A wall has a place too, for a mistake to be marked on."""
        return self._grid.squares.get(space) or square_named(space) or (0, 0)

    def _corner(self, x: float, y: float) -> Point:
        return self._left + (x - self._columns.start) * self._side, _GUTTER + (y - self._rows.start) * self._side

    def _box(self, x: int, y: int, across: int, down: int) -> shapely.Polygon:
        return shapely.box(*self._corner(x, y), *self._corner(x + across, y + down))


def _cropped(matter: list[int], count: int) -> range:
    if not matter or count <= _WHOLE:
        return range(count)
    around = max(_AROUND, (_WHOLE - 4 - max(matter) + min(matter)) // 2)
    return range(max(min(matter) - around, 0), min(max(matter) + around + 1, count))
