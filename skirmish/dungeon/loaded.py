"""A board of spaces once it is read. Telling it from an open table imports nothing more than this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skirmish.files.diagnostics import Loaded
from skirmish.files.io import Where
from skirmish.files.yaml_tree import MappingNode

if TYPE_CHECKING:
    from skirmish.dungeon.position import Model, Position


@dataclass(frozen=True)
class TurnCase:
    """`placed` holds the models that differ from the file's for this case, and `expect` holds JSON's types."""

    name: str
    hostile: str
    action: str | None
    choose: str | None
    dice: tuple[int | str, ...] | None
    seed: int | None
    placed: tuple["Model", ...]
    overrides: frozenset[tuple[str, str]]  # the id and the key of each value in its `place`
    doors: dict[str, bool]  # whether each that it names is open
    expect: dict[str, Any] | None
    where: Where
    node: MappingNode
    index: int

    def set_up(self, position: "Position") -> "Position":
        return position.with_models(*self.placed).with_doors(self.doors)


@dataclass(frozen=True, kw_only=True)
class LoadedDungeon(Loaded):
    """A board of spaces as read. If it has errors, `position` holds what could be built and is only for showing.

    `trouble` holds each square or space that has a mistake in it or beside it, with what is wrong there.
    """

    position: "Position"
    # Returns the models with these keys overridden, as by a case's `place`. Raises PlaceError.
    override: Callable[[Mapping[str, Mapping[str, object]]], list["Model"]]
    cases: tuple[TurnCase, ...] = ()
    trouble: tuple[tuple[str, str], ...] = ()
