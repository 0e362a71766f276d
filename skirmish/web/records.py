"""What is written down of the shared table: its snapshots, its undo entries and its log."""

import hashlib
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from skirmish.files.yaml_merge import Keys, do_keys_overlap
from skirmish.scenario import Scenario
from skirmish.text.terminal import safe
from skirmish.web.messages import Dispute, Section

ABSENT = "absent"  # the stamp of a file that is not there
ANOTHER = "another"  # in the place of a stamp, when the table is some other scenario than the file's
EVERYTHING: Keys = ()

Way = Literal["undo", "redo"]


def hash_content(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class FileCopy(NamedTuple):
    """The file as it was last read or written. Its `stamp` is the hash of its bytes."""

    stamp: str
    text: str


@dataclass(frozen=True)
class Snapshot:
    """The shared table at one moment. `begun` is the revision at which this scenario took the place of another."""

    scenario: Scenario = field(compare=False)
    dispute: Dispute
    origin: FileCopy
    begun: int = 0
    text: str = field(init=False)  # by which two snapshots are compared

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.scenario.text)

    @property
    def has_work(self) -> bool:
        """Whether there is anything to save."""
        return self.text != self.origin.text


class Renaming(NamedTuple):
    section: Section
    old: str
    new: str


@dataclass(frozen=True)
class ChangeResult:
    """What comes of a change. `words` follow the player's name in the log; `notice` is for that player alone.

    `subjects` are where in the text the things are that it is about.
    """

    after: Snapshot
    words: str = ""
    subjects: Sequence[Keys] = ()
    details: Sequence[str] = ()
    notice: str | None = None
    made: str | None = None
    renaming: Renaming | None = None
    can_be_undone: bool = True
    tape: dict[str, Any] | None = None


@dataclass(frozen=True)
class UndoEntry:
    """One press of Undo, or of Redo: it goes from `after` back to `before`."""

    before: Snapshot
    after: Snapshot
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
    tape: dict[str, Any] | None = None  # a move's route, cost and verdict


@dataclass(frozen=True)
class Receipt:
    """The answer to a submission. `shots` are the shot's number before it and after."""

    revision: int
    made: str | None = None
    notice: str | None = None
    refusal: str | None = None
    shots: Sequence[int] = ()


@dataclass(frozen=True)
class TableState:
    """All that outlives the server, beside the log and the undo entries.

    `shot` counts the changes that bear on the shot. `sides` are in the order of their colours.
    """

    snapshot: Snapshot
    revision: int = 0
    shot: int = 0
    sides: Sequence[str] = ()
    time: float = 0


class Log(deque[LogEntry]):
    def list_since(self, revision: int, *, but: int | None = None) -> list[LogEntry]:
        """Returns the entries after that revision, without those of the player `but`."""
        return [it for it in self if it.revision > revision and (but is None or it.player != but)]

    def list_overtaken(self, subjects: Iterable[Keys], player: int | None) -> list[LogEntry]:
        """Returns the last change to each of these things, where that was another player's."""
        found = []
        for keys in subjects:
            changes = (it for it in reversed(self) if any(one and do_keys_overlap(keys, one) for one in it.subjects))
            if (last := next(changes, None)) and last.player not in (None, player):
                found.append(last)
        return found


def write_log(entries: Iterable[LogEntry]) -> str:
    lines = []
    for entry in entries:
        lines.append(f"{datetime.fromtimestamp(entry.time):%Y-%m-%d %H:%M:%S}  {entry.name} {entry.words}.")
        lines += [f"{'':23}{detail}" for detail in entry.details]
    return "".join(f"{safe(line)}\n" for line in lines)
