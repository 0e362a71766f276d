"""Boards of spaces: what is adjacent, what sees what, and how far apart things are. Models change none of it."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

NO_ROUTE = math.inf  # farther than any distance


@dataclass(frozen=True)
class Partition:
    """A thin wall or, with an id, a door."""

    between: tuple[str, str]
    door: str | None = None
    open: bool = False


# What stops a step or a line of sight: a wall square by its name, a thin wall, or a closed door.
Barrier = str | Partition


class _Sight(NamedTuple):
    asked: set[str]
    clear: set[str]


class Board(ABC):
    """It never changes. `spaces` gives each space's place in reading order, or in the order of first mention."""

    spaces: Mapping[str, int]

    def __init__(self, partitions: Iterable[Partition]) -> None:
        self.partitions = tuple(partitions)
        self.doors = {it.door: it for it in self.partitions if it.door is not None}
        self.closed = [it for it in self.partitions if not it.open]
        self._distances: dict[str, dict[str, int]] = {}
        self._sight_of: defaultdict[str, _Sight] = defaultdict(lambda: _Sight(set(), set()))

    @abstractmethod
    def with_partitions(self, partitions: Iterable[Partition]) -> Self:
        """The same spaces, with these thin walls and doors and no others."""

    @property
    @abstractmethod
    def neighbours(self) -> Mapping[str, Sequence[str]]: ...

    @abstractmethod
    def touch(self, one: str, other: str) -> bool:
        """Whether a thin wall or a door may lie between them."""

    @abstractmethod
    def sees(self, one: str, other: str) -> bool:
        """Sight goes both ways."""

    @abstractmethod
    def barriers(self, one: str, other: str) -> list[Barrier]:
        """All that stops the sight, or the single step, from the one space to the other."""

    def with_doors(self, opened: Mapping[str, bool]) -> "Board":
        """With each of these doors open or closed."""
        swung = frozenset(name for name, is_open in opened.items() if self.doors[name].open != is_open)
        return self._with_swung(swung) if swung else self

    @cached_property
    def _with_swung(self) -> "Callable[[frozenset[str]], Board]":
        """Many cases set the doors alike, and so share a board with its distances."""

        def build(swung: frozenset[str]) -> Board:
            return self.with_partitions(replace(it, open=it.open != (it.door in swung)) for it in self.partitions)

        return lru_cache(maxsize=8)(build)

    @cached_property
    def unbarred(self) -> "list[Board]":
        """With every door open, and then with no thin walls either. One that would be no different is left out."""
        opened = self.with_doors(dict.fromkeys(self.doors, True))
        return [*([] if opened is self else [opened]), *([self.with_partitions(())] if opened.closed else [])]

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

    def shortest_route(self, start: str, goal: str, rather_on: "Board | None" = None) -> list[str]:
        """Empty if there is none. Of equal steps, it takes one that the board `rather_on` allows too."""
        distances, neighbours = self.distances_to(goal), (rather_on or self).neighbours
        route = [start] if start in distances else []
        while route and (here := route[-1]) != goal:
            onward = (*neighbours[here], *self.neighbours[here])
            route.append(next(space for space in onward if distances[space] < distances[here]))
        return route
