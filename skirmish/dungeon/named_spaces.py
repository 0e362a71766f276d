"""A board of named spaces, whose links and lines of sight are listed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from skirmish.dungeon.board import Barrier, Board, Partition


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
        super().__init__(partitions)
        mentioned = dict.fromkeys(name for space, others in links.items() for name in (space, *others))
        self.spaces = {space: place for place, space in enumerate(mentioned)}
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
        return {
            space: self.in_order(other for other in others if (space, other) not in self._across)
            for space, others in self.links.items()
        }

    def touch(self, one: str, other: str) -> bool:
        return one in self.links[other]

    def adjacent(self, one: str, other: str) -> bool:
        return self.touch(one, other) and (one, other) not in self._across

    def sees(self, one: str, other: str) -> bool:
        return one == other or ((self.touch(one, other) or other in self._afar[one]) and not self.barriers(one, other))

    def barriers(self, one: str, other: str) -> list[Barrier]:
        if self.touch(one, other):
            return [self._across[one, other]] if (one, other) in self._across else []
        return min(self._afar[one].get(other, [[]]), key=len)

    def in_line_with(self, space: str) -> list[str]:
        """The spaces that it has no link to and sees, or would see with the doors open."""
        return self.in_order(self._afar[space].keys() - self.links[space])
