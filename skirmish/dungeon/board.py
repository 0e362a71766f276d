"""Boards of squares or of named spaces: what is adjacent, what sees what, and how far apart things are."""

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, product
from operator import add
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

NO_ROUTE = math.inf  # farther than any distance


@dataclass(frozen=True)
class Partition:
    """A thin wall or, with an id, a door."""

    between: tuple[str, str]
    door: str | None = None
    open: bool = False


# What stops a step or a line of sight: a wall square by its name, a thin wall, or a closed door.
Barrier = str | Partition


class Board(ABC):
    """Spaces, walls and doors, with no models. It never changes. `spaces` are numbered as the file gives them."""

    def __init__(self, spaces: Iterable[str], partitions: Iterable[Partition]) -> None:
        self._names = list(dict.fromkeys(spaces))
        self.spaces = {name: number for number, name in enumerate(self._names)}
        self.partitions = tuple(partitions)
        self.doors = {it.door: it for it in self.partitions if it.door is not None}
        self.closed = [it for it in self.partitions if not it.open]
        self._distances: dict[str, NDArray[np.int32]] = {}
        # For each goal, the spaces that have been asked about, and those of them that see it.
        self._sight_of: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        self._with_swung = lru_cache(maxsize=8)(self._swing_doors)  # cases that set them alike share distances

    @abstractmethod
    def with_partitions(self, partitions: Iterable[Partition]) -> Self:
        """Returns the same spaces, with these thin walls and doors and no others."""

    @property
    @abstractmethod
    def neighbours(self) -> Mapping[str, Sequence[str]]: ...

    @abstractmethod
    def touch(self, one: str, other: str) -> bool:
        """Returns whether a thin wall or a door may lie between them."""

    @abstractmethod
    def sees(self, one: str, other: str) -> bool:
        """Returns whether the two spaces see each other. Sight goes both ways."""

    @abstractmethod
    def list_barriers(self, one: str, other: str) -> list[Barrier]:
        """Returns all that stops the sight, or the single step, from the one space to the other."""

    def with_doors(self, opened: Mapping[str, bool]) -> "Board":
        """Returns the board with each of these doors open or closed."""
        swung = frozenset(name for name, is_open in opened.items() if self.doors[name].open != is_open)
        return self._with_swung(swung) if swung else self

    def _swing_doors(self, doors: frozenset[str]) -> "Board":
        return self.with_partitions(replace(it, open=it.open != (it.door in doors)) for it in self.partitions)

    @cached_property
    def unbarred(self) -> "list[Board]":
        """The board with every door open, and then with no thin walls either; less any that would be no different."""
        opened = self.with_doors(dict.fromkeys(self.doors, True))
        return [*([] if opened is self else [opened]), *([self.with_partitions(())] if opened.closed else [])]

    def filter_seeing(self, goal: str, spaces: Set[str]) -> set[str]:
        """Returns those of the spaces that see the goal. Answers are kept, as each hostile asks of much the same."""
        asked, clear = self._sight_of[goal]
        new = set(spaces).difference(asked)
        clear.update(space for space in new if self.sees(space, goal))
        asked.update(new)
        return clear.intersection(spaces)

    def spell(self, text: str) -> str:
        """Returns a space's name as the board has it, however it was typed."""
        return text

    def adjacent(self, one: str, other: str) -> bool:
        return one in self.neighbours[other]

    def in_order(self, spaces: Iterable[str]) -> list[str]:
        return sorted(spaces, key=self.spaces.__getitem__)

    def distance(self, space: str, goal: str) -> float:
        """Returns the steps by the shortest route. Distances to a goal are kept, so give the still end second."""
        if goal not in self._distances:
            self._distances[goal] = self._measure_steps_to(goal)
        steps: int = self._distances[goal].item(self.spaces[space])
        return NO_ROUTE if steps < 0 else steps

    def count_fewest_steps(self, one: str, other: str) -> int:
        """Returns a number of steps that no route beats, whatever the walls and doors."""
        return 0

    def _measure_steps_to(self, goal: str, most: float = math.inf) -> NDArray[np.int32]:
        """Returns the steps from each space in order, by breadth-first search; -1 for no route, or over `most`."""
        steps, ring, count = np.full(len(self.spaces), -1, np.int32), np.array([self.spaces[goal]]), 0
        while len(ring) and count <= most:
            steps[ring], count = count, count + 1
            beside = self._beside[ring].ravel()
            beside = beside[steps[beside] < 0]
            steps[beside] = marks = -2 - np.arange(len(beside))  # of several that are the same, one keeps its mark
            ring = beside[steps[beside] == marks]
        return steps

    @cached_property
    def _beside(self) -> NDArray[np.intp]:
        """The numbers of each space's neighbours, filled up with its own."""
        most = max(map(len, self.neighbours.values()))
        rows = ([*self.neighbours[it], *[it] * most][:most] for it in self.spaces)
        return np.array([[self.spaces[it] for it in row] for row in rows], np.intp)

    def find_within(self, start: str, most: int) -> set[str]:
        """Returns the spaces that are at most so many steps away."""
        return {self._names[it] for it in np.flatnonzero(self._measure_steps_to(start, most) >= 0).tolist()}

    def find_route(self, start: str, goal: str, rather_on: "Board | None" = None) -> list[str]:
        """Returns the spaces on a shortest route, or none. Of equal steps, it takes one that `rather_on` allows too."""
        neighbours, route = (rather_on or self).neighbours, [start] if self.distance(start, goal) < NO_ROUTE else []
        while route and (here := route[-1]) != goal:
            onward = (*neighbours[here], *self.neighbours[here])
            route.append(next(space for space in onward if self.distance(space, goal) < self.distance(here, goal)))
        return route


# A board of squares.
#
# Steps and sight are decided on a lattice twice as fine, which has a cell for the inside of each square, for each side
# and for each corner. A wall square fills 3 by 3 cells, and a thin wall or a closed door a side with its two corners.
# A step or a line is stopped if it meets a filled cell, so all of it is done in whole numbers.

FLOOR, WALL = ".", "#"
CHOOSE_FLOOR = "choose a floor square, counting from a1 at the top left"

Cell = tuple[int, int]  # column and row of the lattice; the inside of the square (x, y) is (2x + 1, 2y + 1)

# Straight before diagonal, so that of two equal routes the one without a swerve is found first.
_DIRECTIONS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
_SQUARE = re.compile(r"([a-z]{1,4}) ?([0-9]{1,6})")
WALL_RUN = re.compile(f"{WALL}+")


class Grid(Board):
    """`rows` are text of equal length, top row first. `squares` gives each floor square's (column, row), from 0."""

    def __init__(self, rows: Sequence[str], partitions: Iterable[Partition] = ()) -> None:
        self.rows, self.width, self.height = tuple(rows), len(rows[0]), len(rows)
        letters = [name_column(x) for x in range(self.width)]
        floor = ((x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != WALL)
        self.squares = {f"{letters[x]}{y + 1}": (x, y) for x, y in floor}
        super().__init__(self.squares, partitions)
        self._unshadowed: dict[str, frozenset[str]] = {}  # by goal; it depends on the wall squares alone

    def with_partitions(self, partitions: Iterable[Partition]) -> Self:
        board = type(self)(self.rows, partitions)
        board._unshadowed = self._unshadowed
        return board

    def spell(self, text: str) -> str:
        square = parse_square(text)
        return name_square(*square) if square else text

    @property
    def extent(self) -> str:
        return f"a1 at the top left to {name_square(self.width - 1, self.height - 1)} at the bottom right"

    def is_wall(self, name: str) -> bool:
        x, y = parse_square(name) or (-1, -1)
        return 0 <= x < self.width and 0 <= y < self.height and self.rows[y][x] == WALL

    def touch(self, one: str, other: str) -> bool:
        return math.dist(self.squares[one], self.squares[other]) == 1

    def count_fewest_steps(self, one: str, other: str) -> int:
        (x, y), (far_x, far_y) = self.squares[one], self.squares[other]
        return max(abs(far_x - x), abs(far_y - y))

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        """The squares one step from each. A straight step crosses a side, and a diagonal one a corner."""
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
        return not any(self._find_filled_cells(one, other))

    def filter_seeing(self, goal: str, spaces: Set[str]) -> set[str]:
        """Returns those that see the goal, first dropping any that it is quick to tell cannot."""
        if len(spaces) > 1 and goal not in self._unshadowed:
            self._unshadowed[goal] = _find_unshadowed(self.rows, self.squares[goal])
        likely = self._unshadowed[goal].intersection(spaces) if goal in self._unshadowed else spaces
        return super().filter_seeing(goal, likely)

    def list_barriers(self, one: str, other: str) -> list[Barrier]:
        """Returns what stops the sight or the step, nearest first."""
        x, y = self.squares[one]
        cells = list(self._find_filled_cells(one, other))
        cells.sort(key=lambda cell: abs(cell[0] - 2 * x - 1) + abs(cell[1] - 2 * y - 1))
        return list(dict.fromkeys(barrier for cell in cells for barrier in self._list_barriers_at(cell)))

    def _find_filled_cells(self, one: str, other: str) -> Iterator[Cell]:
        """Yields the filled cells that the line between the two squares meets.

        A band of the lattice's rows is clear if the box round that part of the line has nothing filled in it.
        Otherwise the band is halved, down to one row, where the box is just the cells that the line meets.
        """
        (x, y), (far_x, far_y) = self.squares[one], self.squares[other]
        if y > far_y:
            x, y, far_x, far_y = far_x, far_y, x, y
        across, down, top, counts = far_x - x, far_y - y, 2 * y + 1, self._filled_before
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
            else:
                row = self._filled[top + first]
                yield from ((column, top + first) for column in range(west, east + 1) if row[column])

    def _list_barriers_at(self, cell: Cell) -> list[Barrier]:
        columns, rows = (dict.fromkeys([(at - 1) // 2, at // 2]) for at in cell)
        walls = [name_square(x, y) for y, x in product(rows, columns) if self.rows[y][x] == WALL]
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
        """Whether each cell is filled, by row and column of the lattice."""
        filled = [bytearray(2 * self.width + 1) for _ in range(2 * self.height + 1)]
        for y, row in enumerate(self.rows):
            for run, cells in product(WALL_RUN.finditer(row), filled[2 * y : 2 * y + 3]):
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


def _find_unshadowed(rows: tuple[str, ...], goal: tuple[int, int]) -> frozenset[str]:
    """Returns the squares whose lines to the goal are in no wall square as they cross the middle of a row or column."""
    is_wall = np.array(rows).view("U1").reshape(len(rows), -1) == WALL
    down, across = (it - start for it, start in zip(np.nonzero(~is_wall), goal[::-1], strict=True))
    length = np.maximum(np.abs(across), np.abs(down)).clip(1)
    for step in range(1, int(length.max())):
        along = np.minimum(step, length)
        x = goal[0] + (2 * across * along + length) // (2 * length)
        y = goal[1] + (2 * down * along + length) // (2 * length)
        is_clear = ~is_wall[y, x]
        across, down, length = across[is_clear], down[is_clear], length[is_clear]
    return frozenset(map(name_square, (across + goal[0]).tolist(), (down + goal[1]).tolist()))


def name_column(column: int) -> str:
    """Returns the column's letters, as in a spreadsheet: a to z, and then aa."""
    rest, letter = divmod(column, 26)
    return (name_column(rest - 1) if rest else "") + chr(ord("a") + letter)


def name_square(column: int, row: int) -> str:
    return f"{name_column(column)}{row + 1}"


def parse_square(text: str) -> tuple[int, int] | None:
    """Returns the (column, row) of a name such as a1 or A1, on the grid or off it."""
    if (found := _SQUARE.fullmatch(text.lower())) is None:
        return None
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("a") + 1
    return column - 1, int(found[2]) - 1


# A board of named spaces, whose links and lines of sight are listed.


class SightLine(NamedTuple):
    """It is clear while all the doors that it passes `through` are open."""

    one: str
    other: str
    through: tuple[str, ...] = ()


class NamedSpaces(Board):
    """Each link and each line of sight need be given only one way. `links` ignores what lies across them."""

    def __init__(
        self, links: Mapping[str, Sequence[str]], lines: Iterable[SightLine] = (), partitions: Iterable[Partition] = ()
    ) -> None:
        super().__init__((name for space, others in links.items() for name in (space, *others)), partitions)
        self._given, self._lines = links, tuple(lines)
        self.links: dict[str, set[str]] = {space: set() for space in self.spaces}
        for space, others in links.items():
            for other in others:
                self.links[space].add(other)
                self.links[other].add(space)
        self._across = {pair: it for it in self.closed for pair in (it.between, it.between[::-1])}
        shut = {name: door for name, door in self.doors.items() if not door.open}
        # For each line between two spaces, the closed doors on it.
        self._afar: dict[str, dict[str, list[list[Barrier]]]] = {space: defaultdict(list) for space in self.spaces}
        for one, other, through in self._lines:
            doors: list[Barrier] = [shut[name] for name in dict.fromkeys(through) if name in shut]
            self._afar[one][other].append(doors)
            self._afar[other][one].append(doors)

    def with_partitions(self, partitions: Iterable[Partition]) -> Self:
        return type(self)(self._given, self._lines, partitions)

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        return {one: self.in_order(it for it in self.links[one] if self.adjacent(one, it)) for one in self.spaces}

    def touch(self, one: str, other: str) -> bool:
        return one in self.links[other]

    def adjacent(self, one: str, other: str) -> bool:
        return self.touch(one, other) and (one, other) not in self._across

    def sees(self, one: str, other: str) -> bool:
        in_line = self.touch(one, other) or other in self._afar[one]
        return one == other or (in_line and not self.list_barriers(one, other))

    def list_barriers(self, one: str, other: str) -> list[Barrier]:
        if self.touch(one, other):
            return [self._across[one, other]] if (one, other) in self._across else []
        return min(self._afar[one].get(other, [[]]), key=len)

    def list_in_line_with(self, space: str) -> list[str]:
        """Returns the spaces that it has no link to and sees, or would see with the doors open."""
        return self.in_order(self._afar[space].keys() - self.links[space])
