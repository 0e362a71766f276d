"""Where the shared table is kept between changes: a SQLite file."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

from skirmish.problems import SkirmishError
from skirmish.web.messages import Dispute
from skirmish.web.shared.records import FileCopy, LogEntry, Moment, Receipt, Renaming, Stride, TableState, Way

MOST_ENTRIES = 5_000  # in the log; also how many changes back Undo and the receipts reach
MOST_TEXT = 64 * 2**20  # bytes, once compressed, for Undo to go back through
MOST_PICTURES = 20
MOST_PLAYERS = 200
_TIDY_EVERY = 50  # changes

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA user_version = 1;
CREATE TABLE IF NOT EXISTS state (only INTEGER PRIMARY KEY, is_unsaved, time, body);
CREATE TABLE IF NOT EXISTS texts (digest PRIMARY KEY, revision, body);
CREATE TABLE IF NOT EXISTS strides (revision INTEGER PRIMARY KEY, player, way, words, body);
CREATE INDEX IF NOT EXISTS stacks ON strides (player, way, revision);
CREATE TABLE IF NOT EXISTS log (revision INTEGER PRIMARY KEY, body);
CREATE TABLE IF NOT EXISTS receipts (id PRIMARY KEY, revision, body);
CREATE TABLE IF NOT EXISTS pictures (name PRIMARY KEY, body);
CREATE TABLE IF NOT EXISTS players (number INTEGER PRIMARY KEY AUTOINCREMENT, token UNIQUE, name, seen, has_forgotten);
"""
_TOP_STRIDE = """
FROM strides WHERE player = ? AND way = ? AND revision NOT IN (SELECT value FROM json_each(?)) ORDER BY revision DESC
"""


class Player(NamedTuple):
    """`has_forgotten` says that some of their changes are too old to be undone."""

    number: int
    name: str
    has_forgotten: bool


class Journal:
    """For one thread at a time. It is locked against other servers for as long as it is open."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._db = sqlite3.connect(path or ":memory:", timeout=0, check_same_thread=False)
        try:
            self._db.executescript(_SCHEMA)
            if self._db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            self.state()
        except BaseException:
            self._db.close()
            raise

    def worth(self) -> tuple[bool, float]:
        """Whether it has unsaved work, and when it was last written."""
        is_unsaved, time = self._db.execute("SELECT is_unsaved, time FROM state").fetchone() or (False, 0)
        return bool(is_unsaved), time

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of it is on the disk afterwards, or none."""
        try:
            with self._db:
                yield
        except sqlite3.Error as error:
            raise SkirmishError(f"that cannot be kept in {self.path} ({error}); make room there") from None

    def state(self) -> TableState | None:
        facts = self._body("SELECT body FROM state")
        return facts and TableState(**facts | {"moment": self._moment(facts["moment"])})

    def keep_state(self, state: TableState) -> None:
        moment, revision = state.moment, state.revision
        facts = _shallow(state) | {"moment": self._stored(moment, revision)}
        self._put("state", 1, moment.text != moment.origin.text, state.time, json.dumps(facts))
        if revision % _TIDY_EVERY == 0:
            self._tidy(revision)

    def _tidy(self, revision: int) -> None:
        sizes = "SELECT revision, sum(length(body)) OVER (ORDER BY revision DESC) AS total FROM texts"
        (full,) = self._db.execute(f"SELECT max(revision) FROM ({sizes}) WHERE total > ?", [MOST_TEXT]).fetchone()
        oldest = min(max(full or 0, revision - MOST_ENTRIES), revision - 1)
        losers = "SELECT player FROM strides WHERE revision <= ? AND way = 'undo'"
        self._db.execute(f"UPDATE players SET has_forgotten = 1 WHERE number IN ({losers})", [oldest])
        for table, last in (("strides", oldest), ("texts", oldest), ("receipts", revision - MOST_ENTRIES)):
            self._db.execute(f"DELETE FROM {table} WHERE revision <= ?", [last])

    def last_stride(self, player: int, way: Way, but: Iterable[int]) -> Stride | None:
        if (facts := self._body(f"SELECT body {_TOP_STRIDE}", player, way, json.dumps(list(but)))) is None:
            return None
        facts.update({end: self._moment(facts[end]) for end in ("before", "after")})
        return Stride(**_with_keys(facts))

    def next_words(self, player: int, way: Way, but: Iterable[int]) -> str | None:
        words: str | None = self._body(f"SELECT words {_TOP_STRIDE}", player, way, json.dumps(list(but)))
        return words

    def push(self, player: int, way: Way, stride: Stride) -> None:
        ends = {end: self._stored(getattr(stride, end), stride.revision) for end in ("before", "after")}
        self._put(
            "strides", stride.revision, player, way, json.dumps(stride.words), json.dumps(_shallow(stride) | ends)
        )

    def drop(self, stride: Stride) -> None:
        self._db.execute("DELETE FROM strides WHERE revision = ?", [stride.revision])

    def drop_redos(self, player: int) -> None:
        self._db.execute("DELETE FROM strides WHERE player = ? AND way = 'redo'", [player])

    def log(self) -> list[LogEntry]:
        rows = self._db.execute("SELECT body FROM log ORDER BY revision")
        return [LogEntry(**_with_keys(json.loads(body))) for (body,) in rows]

    def enter(self, entry: LogEntry, instead_of: int | None) -> None:
        self._put("log", entry.revision, json.dumps(asdict(entry)))
        self._db.execute("DELETE FROM log WHERE revision = ?", [instead_of])
        self._keep_latest("log", "revision", MOST_ENTRIES)

    def receipt(self, id: str) -> Receipt | None:
        facts = self._body("SELECT body FROM receipts WHERE id = ?", id)
        return facts and Receipt(**facts)

    def issue(self, id: str, receipt: Receipt) -> None:
        self._put("receipts", id, receipt.revision, json.dumps(asdict(receipt)))

    def picture(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT body FROM pictures WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    def keep_picture(self, name: str, picture: bytes) -> None:
        self._put("pictures", name, picture)
        self._keep_latest("pictures", "rowid", MOST_PICTURES)

    def players(self) -> dict[str, Player]:
        rows = self._db.execute("SELECT token, number, name, has_forgotten FROM players")
        return {token: Player(it, name or f"Player {it}", bool(forgot)) for token, it, name, forgot in rows}

    def admit(self, token: str, time: float) -> None:
        if not self._db.execute("UPDATE players SET seen = ? WHERE token = ?", [time, token]).rowcount:
            self._db.execute("INSERT INTO players (token, seen) VALUES (?, ?)", [token, time])
            self._keep_latest("players", "seen", MOST_PLAYERS)

    def call(self, player: int, name: str) -> None:
        self._db.execute("UPDATE players SET name = ? WHERE number = ?", [name, player])

    def _stored(self, moment: Moment, revision: int) -> list[object]:
        text, saved = (self._stored_text(it, revision) for it in (moment.text, moment.origin.text))
        return [text, moment.dispute.model_dump(exclude_defaults=True), moment.origin.stamp, saved, moment.begun]

    def _stored_text(self, text: str, revision: int) -> str:
        """A text that several moments have is kept once, for as long as the latest of them."""
        digest = hashlib.sha256(data := text.encode(errors="surrogatepass")).hexdigest()
        if not self._db.execute("UPDATE texts SET revision = ? WHERE digest = ?", [revision, digest]).rowcount:
            self._put("texts", digest, revision, zlib.compress(data, 1))
        return digest

    def _moment(self, stored: list[Any]) -> Moment:
        rows = (self._db.execute("SELECT body FROM texts WHERE digest = ?", [it]) for it in (stored[0], stored[3]))
        try:
            text, saved = (zlib.decompress(row.fetchone()[0]).decode(errors="surrogatepass") for row in rows)
        except (zlib.error, TypeError):
            raise SkirmishError(f"that part of {self.path} is damaged") from None
        return Moment(text, Dispute(**stored[1]), FileCopy(stored[2], saved), stored[4])

    def _body(self, query: str, *values: object) -> Any:
        row = self._db.execute(f"{query} LIMIT 1", values).fetchone()
        return row and json.loads(row[0])

    def _put(self, table: str, *values: object) -> None:
        self._db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def _keep_latest(self, table: str, order: str, most: int) -> None:
        last = f"SELECT {order} FROM {table} ORDER BY {order} DESC LIMIT 1 OFFSET {most}"
        self._db.execute(f"DELETE FROM {table} WHERE {order} <= ({last})")


def _shallow(record: TableState | Stride) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _with_keys(facts: dict[str, Any]) -> dict[str, Any]:
    """JSON has no tuples."""
    renaming = facts["renaming"] and Renaming(*facts["renaming"])
    return facts | {"subjects": list(map(tuple, facts["subjects"])), "renaming": renaming}
