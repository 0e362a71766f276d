"""Boards of spaces: what is adjacent, what sees what, and how far apart things are. Models change none of it."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

FLOOR, WALL = ".", "#"
NO_ROUTE = math.inf  # farther than any distance

# Straight before diagonal, so that of two equal routes the one without a swerve is found first.
_DIRECTIONS = ((0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
_SQUARE = re.compile(r"([a-z]{1,4}) ?([0-9]{1,6})")


class Board(ABC):
    """`spaces` gives each space's place in reading order, or in the order of first mention."""

    spaces: Mapping[str, int]

    def __init__(self) -> None:
        self._distances: dict[str, dict[str, int]] = {}

    @property
    @abstractmethod
    def neighbours(self) -> Mapping[str, Sequence[str]]: ...

    @abstractmethod
    def sees(self, one: str, other: str) -> bool:
        """Sight goes both ways."""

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
        self._walls = [sum(1 << x for x, sign in enumerate(row) if sign == WALL) for row in rows]  # a bit a column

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
        """Row by row, in whole numbers: no wall is among the columns that the line touches in that row."""
        (x, top), (far_x, bottom) = self.squares[one], self.squares[other]
        if top > bottom:
            x, top, far_x, bottom = far_x, bottom, x, top
        across, down = far_x - x, bottom - top
        if down == 0:
            return not self._wall_in(top, min(x, far_x), max(x, far_x))
        for row in range(down + 1):
            # How far across the line is where it enters and leaves the row, in squares times 2 * down.
            enters, leaves = across * max(2 * row - 1, 0), across * min(2 * row + 1, 2 * down)
            left, right = (enters, leaves) if across > 0 else (leaves, enters)
            if self._wall_in(top + row, x - (down - left) // (2 * down), x + (right + down) // (2 * down)):
                return False
        return True

    def _wall_in(self, row: int, first: int, last: int) -> bool:
        return (self._walls[row] >> first) & ((2 << (last - first)) - 1) != 0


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
