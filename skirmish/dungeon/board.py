"""Boards of spaces: what is adjacent, what sees what, and how far apart things are. Models change none of it."""

import math
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import accumulate
from operator import add
from typing import NamedTuple

FLOOR, WALL = ".", "#"
NO_ROUTE = math.inf  # farther than any distance

# Straight before diagonal, so that of two equal routes the one without a swerve is found first.
_DIRECTIONS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
_SQUARE = re.compile(r"([a-z]{1,4}) ?([0-9]{1,6})")


class _Sight(NamedTuple):
    asked: set[str]
    clear: set[str]


class Board(ABC):
    """`spaces` gives each space's place in reading order, or in the order of first mention."""

    spaces: Mapping[str, int]

    def __init__(self) -> None:
        self._distances: dict[str, dict[str, int]] = {}
        self._sight_of: defaultdict[str, _Sight] = defaultdict(lambda: _Sight(set(), set()))

    @property
    @abstractmethod
    def neighbours(self) -> Mapping[str, Sequence[str]]: ...

    @abstractmethod
    def sees(self, one: str, other: str) -> bool:
        """Sight goes both ways."""

    def seeing(self, goal: str, spaces: Set[str]) -> set[str]:
        """Those of the spaces that see the goal. The answers are kept, as each hostile asks of much the same spaces."""
        asked, clear = self._sight_of[goal]
        new = set(spaces).difference(asked)
        clear.update(space for space in new if self.sees(space, goal))
        asked.update(new)
        return clear.intersection(spaces)

    def spelt(self, text: str) -> str:
        """A space's name as the board has it, however it was typed."""
        return text

    def adjacent(self, one: str, other: str) -> bool:
        return one in self.neighbours[other]

    def in_order(self, spaces: Iterable[str]) -> list[str]:
        return sorted(spaces, key=self.spaces.__getitem__)

    def distance(self, space: str, goal: str) -> float:
        """Steps by the shortest route. The distances to a goal are kept, so give the end that stays still second."""
        return self.distances_to(goal).get(space, NO_ROUTE)

    def distances_to(self, goal: str) -> Mapping[str, int]:
        """From every space that has a route."""
        if goal not in self._distances:
            self._distances[goal] = self.within(goal, NO_ROUTE)
        return self._distances[goal]

    def within(self, start: str, most: float) -> dict[str, int]:
        """The spaces that are at most so many steps away, nearest first, with their distances."""
        neighbours, found, queue = self.neighbours, {start: 0}, [start]
        for space in queue:
            if (steps := found[space] + 1) > most:
                break
            for neighbour in neighbours[space]:
                if neighbour not in found:
                    found[neighbour] = steps
                    queue.append(neighbour)
        return found


class NamedSpaces(Board):
    """Each link and each line of sight need be given only one way."""

    def __init__(self, links: Mapping[str, Sequence[str]], sight: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        mentioned = dict.fromkeys(name for space, others in links.items() for name in (space, *others))
        self.spaces = {space: place for place, space in enumerate(mentioned)}
        self._links, self._sight = self._both_ways(links), self._both_ways(sight)

    def _both_ways(self, pairs: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
        joined: dict[str, set[str]] = {space: set() for space in self.spaces}
        for space, others in pairs.items():
            for other in others:
                joined[space].add(other)
                joined[other].add(space)
        return joined

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        return {space: self.in_order(others) for space, others in self._links.items()}

    def adjacent(self, one: str, other: str) -> bool:
        return one in self._links[other]

    def sees(self, one: str, other: str) -> bool:
        return one == other or one in self._links[other] or one in self._sight[other]

    def seen_from_afar(self, space: str) -> list[str]:
        return self.in_order(self._sight[space] - self._links[space])


class Grid(Board):
    """`rows` are text of equal length, top row first. `squares` gives each floor square's (column, row), from 0."""

    def __init__(self, rows: Sequence[str]) -> None:
        super().__init__()
        self.rows, self.width, self.height = tuple(rows), len(rows[0]), len(rows)
        letters = [column_name(x) for x in range(self.width)]
        self.squares = {
            f"{letters[x]}{y + 1}": (x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign != WALL
        }
        self.spaces = {name: place for place, name in enumerate(self.squares)}

    def spelt(self, text: str) -> str:
        square = square_named(text)
        return square_name(*square) if square else text

    @cached_property
    def neighbours(self) -> dict[str, list[str]]:
        floor = {square: name for name, square in self.squares.items()}
        # For a straight step the two squares "beside" it are its own ends, so one test serves all eight.
        return {
            name: [
                other
                for dx, dy in _DIRECTIONS
                if (other := floor.get((x + dx, y + dy))) and (x + dx, y) in floor and (x, y + dy) in floor
            ]
            for name, (x, y) in self.squares.items()
        }

    def sees(self, one: str, other: str) -> bool:
        """In whole numbers. A band of rows is clear if the box round that part of the line has no wall in it.

        Otherwise the band is halved, down to one row, where the box is just the squares that the line touches.
        """
        (x, top), (far_x, bottom) = self.squares[one], self.squares[other]
        if top > bottom:
            x, top, far_x, bottom = far_x, bottom, x, top
        across, down = far_x - x, bottom - top
        if down == 0:
            return not self._walls_in(top, top, min(x, far_x), max(x, far_x))
        bands = [(0, down)]
        while bands:
            first, last = bands.pop()
            # How far across the line is where it enters and leaves the band, in squares times 2 * down.
            enters = across * (2 * first - 1) if first else 0
            leaves = across * (2 * last + 1 if last < down else 2 * down)
            left, right = (enters, leaves) if across > 0 else (leaves, enters)
            west, east = x - (down - left) // (2 * down), x + (right + down) // (2 * down)
            if self._walls_in(top + first, top + last, west, east):
                if first == last:
                    return False
                middle = (first + last) // 2
                bands += (first, middle), (middle + 1, last)
        return True

    def _walls_in(self, top: int, bottom: int, left: int, right: int) -> int:
        above, through = self._walls_before[top], self._walls_before[bottom + 1]
        return through[right + 1] - through[left] - above[right + 1] + above[left]

    @cached_property
    def _walls_before(self) -> list[list[int]]:
        """By row and column, how many walls are both above and to the left."""
        counts = [[0] * (self.width + 1)]
        for row in self.rows:
            counts.append(list(map(add, counts[-1], accumulate((int(sign == WALL) for sign in row), initial=0))))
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
