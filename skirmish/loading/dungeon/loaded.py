"""A board of spaces once it is read. Telling it from an open table imports nothing more than this."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from skirmish.loading.loaded import Loaded

if TYPE_CHECKING:
    from skirmish.dungeon.position import Position
    from skirmish.loading.dungeon.cases import TurnCase
    from skirmish.loading.dungeon.roster import Roster


@dataclass(frozen=True, kw_only=True)
class LoadedDungeon(Loaded):
    """If it has errors, `position` holds what could be built and is only for showing.

    `trouble` holds each square or space that has a mistake in it or beside it, with what is wrong there.
    """

    position: "Position"
    roster: "Roster"
    cases: tuple["TurnCase", ...] = ()
    trouble: tuple[tuple[str, str], ...] = ()
