"""The open pages. Each is sent the latest table at once, and its ruling when that is ready.

A page is only ever owed the latest of each, so a slow one piles nothing up.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from skirmish.errors import SkirmishError
from skirmish.web.commands import Token
from skirmish.web.messages import Zoom
from skirmish.web.queries import DrawnRuling, present_refusal, present_ruling
from skirmish.web.session import Display, SharedTable

MOST_PAGES = 32
BEAT = 4  # seconds of silence, after which a page is told that the server is still there
LOOK_EVERY = 0.25  # seconds, at the file on disk
_MOST_RULINGS = 4  # at once; none can be stopped, and the latest must not wait for a slow one that nobody wants
_PAUSE = 0.15  # seconds of stillness, before what is slow to draw is begun
_REFUSED, _FULL = 1008, 1013
_TOKEN, _ZOOM = TypeAdapter[str](Token), TypeAdapter[float](Zoom)


@dataclass(eq=False)
class _Page:
    """`scale` is its pixels to the inch, which the ruling's strokes must suit."""

    socket: WebSocket
    token: str
    scale: float = 20
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Broadcast:
    def __init__(self, table: SharedTable) -> None:
        self._table, self._pages = table, set[_Page]()
        self._ruled_topic, self._ruled = -1, DrawnRuling()
        self._rulings: dict[int, asyncio.Task[None]] = {}
        self._watch: asyncio.Task[None] | None = None

    async def serve_page(self, socket: WebSocket) -> None:
        """Serves one page until it leaves."""
        await socket.accept()
        if len(self._pages) >= MOST_PAGES:
            return await socket.close(_FULL)
        try:
            page = _Page(socket, _TOKEN.validate_python(socket.query_params.get("player")))
        except ValidationError:
            return await socket.close(_REFUSED)
        self._pages.add(page)
        sending = asyncio.create_task(self._send_to(page))
        with suppress(WebSocketDisconnect, RuntimeError, ValidationError, KeyError):
            try:
                while True:
                    page.scale = _ZOOM.validate_json(await socket.receive_text())
                    self.wake_pages()
            finally:
                self._pages.remove(page)
                sending.cancel()
                self.wake_pages()

    def wake_pages(self) -> None:
        """Wakes each page's sender, and starts any ruling that is wanted. Call it after any change to the table."""
        for page in self._pages:
            page.woken.set()
        topic = self._table.display.topic
        if self._needs_ruling() and topic not in self._rulings and len(self._rulings) < _MOST_RULINGS:
            self._rulings[topic] = asyncio.create_task(self._make_ruling(self._table.display))
        if self._pages and (self._watch is None or self._watch.done()):
            self._watch = asyncio.create_task(self._watch_the_file())

    def _needs_ruling(self) -> bool:
        if self._ruled_topic != self._table.display.topic:
            return bool(self._pages)
        ruled = self._ruled
        return bool(ruled.overlays) and any(not ruled.is_whole or it.scale not in ruled.overlays for it in self._pages)

    async def _make_ruling(self, display: Display) -> None:
        found = present_refusal("skirmish has failed, and its terminal says how")
        try:
            if is_again := self._ruled_topic == display.topic:
                await asyncio.sleep(_PAUSE)
            if display.topic == self._table.display.topic:
                found = await asyncio.to_thread(self._draw_ruling, display, {it.scale for it in self._pages}, is_again)
        finally:
            if display.topic == self._table.display.topic:
                self._ruled_topic, self._ruled = display.topic, found
            del self._rulings[display.topic]
            self.wake_pages()

    def _draw_ruling(self, display: Display, scales: set[float], whole: bool) -> DrawnRuling:
        with self._table.pool.borrow(display.snapshot.scenario) as scenario:
            return present_ruling(scenario, display.snapshot.dispute, scales or {_Page.scale}, whole)

    async def _send_to(self, page: _Page) -> None:
        with suppress(SkirmishError):  # a full disk refuses changes, in words, but the table can still be seen
            await asyncio.to_thread(self._table.look_at_the_file)
            await asyncio.to_thread(self._table.admit, page.token)
        self.wake_pages()
        shown: tuple[Display | None, list[object]] = None, []
        told = None
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                page.woken.clear()
                display, news = self._table.display, dict[str, object]()
                here = [it["name"] for token, it in display.players.items() if token in {p.token for p in self._pages}]
                if display is not shown[0] or here != shown[1]:
                    terrain = None if shown[0] and shown[0].terrain is display.terrain else display.terrain
                    you = display.players.get(page.token, {})
                    news["table"] = display.facts | {"terrain": terrain, "you": you, "here": here}
                    shown = display, here
                ruling = self._ruled.serialise(page.scale)
                if self._ruled_topic == display.topic and (display.topic, ruling) != told:
                    news["ruled"] = {"ruling": ruling}
                    told = display.topic, ruling
                await page.socket.send_text(json.dumps(news, separators=(",", ":")))
                with suppress(TimeoutError):
                    async with asyncio.timeout(BEAT):
                        await page.woken.wait()

    async def _watch_the_file(self) -> None:
        """Reads the file once it has stayed the same for a moment, as an editor may write it in parts."""
        looked_at, last = None, self._table.file.read_signature()
        while self._pages:
            await asyncio.sleep(LOOK_EVERY)
            if (signature := self._table.file.read_signature()) == last != looked_at:
                await asyncio.to_thread(self._table.look_at_the_file)
                looked_at = signature
                self.wake_pages()
            last = signature
