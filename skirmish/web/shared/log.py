"""Who has done what, in order."""

from collections import deque
from collections.abc import Iterable
from datetime import datetime

from skirmish.document.merging import Keys, overlap
from skirmish.views.terminal import safe
from skirmish.web.shared.records import LogEntry


class Log(deque[LogEntry]):
    def since(self, revision: int, *, but: int | None = None) -> list[LogEntry]:
        """Without the entries of the player `but`."""
        return [it for it in self if it.revision > revision and (but is None or it.player != but)]

    def overtaken(self, subjects: Iterable[Keys], player: int | None) -> list[LogEntry]:
        """The last change to each of these things, where that was another player's."""
        found = (
            next((entry for entry in reversed(self) if any(it and overlap(keys, it) for it in entry.subjects)), None)
            for keys in subjects
        )
        return [entry for entry in found if entry and entry.player not in (None, player)]


def log_text(entries: Iterable[LogEntry]) -> str:
    lines = []
    for entry in entries:
        lines.append(f"{datetime.fromtimestamp(entry.time):%Y-%m-%d %H:%M:%S}  {entry.name} {entry.words}.")
        lines += [f"{'':23}{detail}" for detail in entry.details]
    return "".join(f"{safe(line)}\n" for line in lines)
