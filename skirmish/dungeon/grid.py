"""A board of squares.

Steps and sight are decided on a lattice twice as fine, which has a cell for the inside of each square, for each side
and for each corner. A wall square fills 3 by 3 cells, and a thin wall or a closed door a side with its two corners.
A step or a line is stopped if it meets a filled cell, so all of it is done in whole numbers.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, product
from operator import add
from typing import Self

from skirmish.dungeon.board import Barrier, Board, Partition

FLOOR, WALL = ".", "#"
CHOOSE_FLOOR = "choose a floor square, counting from a1 at the top left"

Cell = tuple[int, int]  # column and row of the lattice; the inside of the square (x, y) is (2x + 1, 2y + 1)

# Straight before diagonal, so that of two equal routes the one without a swerve is found first.
_DIRECTIONS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
_SQUARE = re.compile(r"([a-z]{1,4}) ?([0-9]{1,6})")
_WALLS = re.compile(f"{WALL}+")


class Grid(Board):
    """`rows` are text of equal length, top row first. `squares` gives each floor square's (column, row), from 0."""

    def __init__(self, rows: Sequence[str], partitions: Iterable[Partition] = ()) -> None:
        super().__init__(partitions)
        self.rows, self.width, self.height = tuple(rows), len(rows[0]), len(rows)
        letters = [column_name(x) for x in range(self.width)]
        self.squares = {
            f"{letters[x]}{y + 1}": (x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != WALL
        }
        self.spaces = {name: place for place, name in enumerate(self.squares)}

    def with_partitions(self, partitions: Iterable[Partition]) -> Self:
        return type(self)(self.rows, partitions)

    def spelt(self, text: str) -> str:
        square = square_named(text)
        return square_name(*square) if square else text

    @property
    def extent(self) -> str:
        return f"a1 at the top left to {square_name(self.width - 1, self.height - 1)} at the bottom right"

    def is_wall(self, name: str) -> bool:
        x, y = square_named(name) or (-1, -1)
        return 0 <= x < self.width and 0 <= y < self.height and self.rows[y][x] == WALL

    def touch(self, one: str, other: str) -> bool:
        (x, y), (far_x, far_y) = self.squares[one], self.squares[other]
        return abs(far_x - x) + abs(far_y - y) == 1

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        """A straight step crosses a side, and a diagonal one a corner."""
        floor, filled = {square: name for name, square in self.squares.items()}, self._filled
        return {
            name: [
                other
                for dx, dy in _DIRECTIONS
                if (other := floor.get((x + dx, y + dy))) and not filled[2 * y + 1 + dy][2 * x + 1 + dx]
            ]
            for name, (x, y) in self.squares.items()
        }

    def sees(self, one: str, other: str) -> bool:
        return not self._filled_on_the_line(one, other, first_only=True)

    def barriers(self, one: str, other: str) -> list[Barrier]:
        """Nearest first."""
        x, y = self.squares[one]
        cells = self._filled_on_the_line(one, other, first_only=False)
        cells.sort(key=lambda cell: abs(cell[0] - 2 * x - 1) + abs(cell[1] - 2 * y - 1))
        return list(dict.fromkeys(barrier for cell in cells for barrier in self._filling(cell)))

    def _filled_on_the_line(self, one: str, other: str, first_only: bool) -> list[Cell]:
        """A band of the lattice's rows is clear if the box round that part of the line has nothing filled in it.

        Otherwise the band is halved, down to one row, where the box is just the cells that the line meets.
        """
        (x, y), (far_x, far_y) = self.squares[one], self.squares[other]
        if y > far_y:
            x, y, far_x, far_y = far_x, far_y, x, y
        across, down, top, counts = far_x - x, far_y - y, 2 * y + 1, self._filled_before
        found: list[Cell] = []
        bands, scale = [(0, 2 * down)], 2 * down
        while bands:
            first, last = bands.pop()
            if down:
                # An odd row is a line between squares. An even one reaches to the lines on either side, or to an end.
                enters, leaves = (first - 1) | 1 if first else 0, last | 1 if last < scale else last
                left, right = (enters, leaves) if across > 0 else (leaves, enters)
                # In squares times `scale`. Rounding down and up agree on a line between squares, and only there.
                left, right = across * left + down, across * right + down
                west, east = 2 * x + left // scale - -left // scale, 2 * x + right // scale - -right // scale
            else:
                west, east = 2 * min(x, far_x) + 1, 2 * max(x, far_x) + 1
            above, through = counts[top + first], counts[top + last + 1]
            if through[east + 1] - through[west] == above[east + 1] - above[west]:
                continue
            if first < last:
                middle = (first + last) // 2
                bands += (first, middle), (middle + 1, last)
                continue
            row = self._filled[top + first]
            found += [(column, top + first) for column in range(west, east + 1) if row[column]]
            if first_only:
                break
        return found

    def _filling(self, cell: Cell) -> list[Barrier]:
        columns, rows = (dict.fromkeys([(at - 1) // 2, at // 2]) for at in cell)
        walls = [square_name(x, y) for y, x in product(rows, columns) if self.rows[y][x] == WALL]
        return [*walls, *self._closed_at.get(cell, ())]

    @cached_property
    def _closed_at(self) -> dict[Cell, list[Partition]]:
        found = defaultdict(list)
        for partition in self.closed:
            (x, y), (far_x, far_y) = map(self.squares.__getitem__, partition.between)
            for along in (-1, 0, 1):
                found[x + far_x + 1 + along * (far_y - y), y + far_y + 1 + along * (far_x - x)].append(partition)
        return found

    @cached_property
    def _filled(self) -> list[bytearray]:
        """By row and column of the lattice."""
        filled = [bytearray(2 * self.width + 1) for _ in range(2 * self.height + 1)]
        for y, row in enumerate(self.rows):
            for run, cells in product(_WALLS.finditer(row), filled[2 * y : 2 * y + 3]):
                cells[2 * run.start() : 2 * run.end() + 1] = [1] * (2 * len(run[0]) + 1)
        for column, row_number in self._closed_at:
            filled[row_number][column] = 1
        return filled

    @cached_property
    def _filled_before(self) -> list[list[int]]:
        """By row and column, how many filled cells are both above and to the left."""
        counts = [[0] * (2 * self.width + 2)]
        for row in self._filled:
            counts.append(list(map(add, counts[-1], accumulate(row, initial=0))))
        return counts


def column_name(column: int) -> str:
    """As in a spreadsheet: a to z, and then aa."""
    rest, letter = divmod(column, 26)
    return (column_name(rest - 1) if rest else "") + chr(ord("a") + letter)


def square_name(column: int, row: int) -> str:
    return f"{column_name(column)}{row + 1}"


def square_named(text: str) -> tuple[int, int] | None:
    """The (column, row) of a name such as a1 or A1, on the grid or off it."""
    if (found := _SQUARE.fullmatch(text.lower())) is None:
        return None
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("a") + 1
    return column - 1, int(found[2]) - 1
