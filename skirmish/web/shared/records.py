"""The shared table at one moment, what a player does to it, and what is written down of that."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skirmish.document.merging import Keys
from skirmish.scenario import Scenario
from skirmish.web.messages import Dispute, Section

ANOTHER = "another"  # in the place of a stamp, when the table is some other scenario than the file's
EVERYTHING: Keys = ()

Way = Literal["undo", "redo"]


class FileCopy(NamedTuple):
    """The file as it was last read or written."""

    stamp: str
    text: str


@dataclass(frozen=True)
class Moment:
    """`begun` is the revision at which this scenario took the place of another."""

    scenario: Scenario = field(compare=False)
    dispute: Dispute
    origin: FileCopy
    begun: int = 0
    text: str = field(init=False)  # by which two moments are compared

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.scenario.text)


class Renaming(NamedTuple):
    section: Section
    old: str
    new: str


@dataclass(frozen=True)
class Deed:
    """`words` follow the player's name in the log, and `notice` is for that player alone.

    `subjects` are where in the text the things are that it is about.
    """

    after: Moment
    words: str = ""
    subjects: Sequence[Keys] = ()
    details: Sequence[str] = ()
    notice: str | None = None
    made: str | None = None
    renaming: Renaming | None = None
    can_be_undone: bool = True


@dataclass(frozen=True)
class Stride:
    """One press of Undo, or of Redo: it goes from `after` back to `before`."""

    before: Moment
    after: Moment
    words: str
    subjects: Sequence[Keys] = ()
    renaming: Renaming | None = None
    run: str | None = None
    revision: int = 0


@dataclass(frozen=True)
class LogEntry:
    """`player` is None for what nobody at the table did. `over` are the players whose changes it came after."""

    revision: int
    time: float
    player: int | None
    name: str
    words: str
    details: Sequence[str] = ()
    subjects: Sequence[Keys] = ()
    renaming: Renaming | None = None
    over: Sequence[int] = ()
    is_another_table: bool = False


@dataclass(frozen=True)
class Receipt:
    """`shots` are the shot's number before it and after."""

    revision: int
    made: str | None = None
    notice: str | None = None
    refusal: str | None = None
    shots: Sequence[int] = ()


@dataclass(frozen=True)
class TableState:
    """All that outlives the server, beside the log and the strides.

    `shot` counts the changes that bear on the shot. `sides` are in the order of their colours.
    """

    moment: Moment
    revision: int = 0
    shot: int = 0
    sides: Sequence[str] = ()
    time: float = 0
