"""Lending a scenario to one thread at a time, since no two may use one of shapely's shapes at once.

Requests take turns, which is quickest. When one is slow, the next is lent a copy.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from skirmish.scenario import Scenario

PATIENCE = 0.06  # seconds, after which a request is overtaken
_MOST_COPIES = 3  # that are kept of one scenario


class Pool:
    def __init__(self) -> None:
        self._copies = WeakKeyDictionary[Scenario, list[Scenario]]()
        self._lent: set[Scenario] = set()
        self._turn = threading.Condition()
        self._leader: Scenario | None = None
        self._overtaken_at = 0.0

    @contextmanager
    def borrow(self, scenario: Scenario, *, is_slow: bool = False) -> Iterator[Scenario]:
        """Yields the scenario or a copy of it. A request that is known to be slow gets a copy, and takes no turn."""
        with self._turn:
            while not is_slow and self._leader and (left := self._overtaken_at - time.monotonic()) > 0:
                self._turn.wait(left)
            copies = self._copies.setdefault(scenario, [])
            lent = next((it for it in (copies if is_slow else [scenario, *copies]) if it not in self._lent), None)
            if lent is None:
                copies.append(lent := Scenario(scenario.text))
                del copies[_MOST_COPIES:]
            self._lent.add(lent)
            if not is_slow:
                self._leader, self._overtaken_at = lent, time.monotonic() + PATIENCE
        try:
            yield lent
        finally:
            with self._turn:
                self._lent.remove(lent)
                self._leader = None if self._leader is lent else self._leader
                self._turn.notify_all()
