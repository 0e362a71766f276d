"""Where requests are worked on. Each desk keeps the last few texts that it has loaded.

No two threads may use one of shapely's shapes at once, so a desk serves one request at a time. Requests take turns,
which is quickest; but when one is slow, the next goes to another desk.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from skirmish.web.draft import Draft

PATIENCE = 0.06  # seconds, after which a request is overtaken
_MOST_DESKS, _MOST_DRAFTS = 3, 6

_Desk = dict[str, Draft]
_desk: ContextVar[_Desk | None] = ContextVar("desk", default=None)


def remembered(text: str) -> Draft:
    """Every step of a drag starts from the same text. Away from a desk, nothing is remembered."""
    if (desk := _desk.get()) is None:
        return Draft.of(text)
    desk[text] = draft = desk.pop(text, None) or Draft.of(text)
    if len(desk) > _MOST_DRAFTS:
        del desk[next(iter(desk))]
    return draft


class Desks:
    def __init__(self) -> None:
        self._free: list[_Desk] = []
        self._turn = threading.Condition()
        self._leader: _Desk | None = None
        self._overtaken_at = 0.0

    @contextmanager
    def taken(self, text: str) -> Iterator[None]:
        """One that has this text already, if any is free."""
        with self._turn:
            while self._leader is not None and (left := self._overtaken_at - time.monotonic()) > 0:
                self._turn.wait(left)
            self._free.sort(key=lambda it: text in it)
            self._leader = desk = self._free.pop() if self._free else {}
            self._overtaken_at = time.monotonic() + PATIENCE
        token = _desk.set(desk)
        try:
            yield
        finally:
            _desk.reset(token)
            with self._turn:
                self._free = [*self._free, desk][-_MOST_DESKS:]
                self._leader = None if self._leader is desk else self._leader
                self._turn.notify_all()
