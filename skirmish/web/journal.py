"""Where the shared table is kept between changes: a SQLite file in the user's folder."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from platformdirs import user_state_path
from pydantic import TypeAdapter, ValidationError

from skirmish.errors import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.messages import Dispute
from skirmish.web.records import ABSENT, FileCopy, LogEntry, Receipt, Snapshot, TableState, UndoEntry, Way, hash_content

VERSION = 2  # whose records have checksums; those of version 1 are read as they are
MOST_ENTRIES = 5_000  # in the log; also how many changes back Undo and the receipts reach
MOST_TEXT = 64 * 2**20  # bytes, once compressed, for Undo to go back through
MOST_PICTURES = 20
MOST_PLAYERS = 200
_TIDY_EVERY = 50  # changes

# With no write-ahead log, each change is in the one file as soon as it is made. `strides` holds the undo entries.
_SCHEMA = f"""
PRAGMA journal_mode = TRUNCATE;
PRAGMA synchronous = FULL;
BEGIN;
PRAGMA user_version = {VERSION};
CREATE TABLE IF NOT EXISTS scenario (only INTEGER PRIMARY KEY, path, key);
CREATE TABLE IF NOT EXISTS state (only INTEGER PRIMARY KEY, is_unsaved, time, body);
CREATE TABLE IF NOT EXISTS texts (digest PRIMARY KEY, revision, body);
CREATE TABLE IF NOT EXISTS strides (revision INTEGER PRIMARY KEY, player, way, words, body);
CREATE INDEX IF NOT EXISTS stacks ON strides (player, way, revision);
CREATE TABLE IF NOT EXISTS log (revision INTEGER PRIMARY KEY, body);
CREATE TABLE IF NOT EXISTS receipts (id PRIMARY KEY, revision, body);
CREATE TABLE IF NOT EXISTS pictures (name PRIMARY KEY, body);
CREATE TABLE IF NOT EXISTS players (number INTEGER PRIMARY KEY AUTOINCREMENT, token UNIQUE, name, seen, has_forgotten);
COMMIT;
"""
_TOP_ENTRY = """
FROM strides WHERE player = ? AND way = ? AND revision NOT IN (SELECT value FROM json_each(?)) ORDER BY revision DESC
"""

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)

Record = TypeVar("Record")
_StoredSnapshot = tuple[str, Dispute, str, str, int]  # with digests in the place of its two texts


@dataclass(frozen=True)
class _StoredState(TableState):
    snapshot: _StoredSnapshot  # type: ignore[assignment]


@dataclass(frozen=True)
class _StoredUndoEntry(UndoEntry):
    before: _StoredSnapshot  # type: ignore[assignment]
    after: _StoredSnapshot  # type: ignore[assignment]


class Player(NamedTuple):
    """`has_forgotten` says that some of their changes are too old to be undone."""

    number: int
    name: str
    has_forgotten: bool


class DamagedJournal(SkirmishError):
    """A journal does not hold what skirmish wrote."""

    def __init__(self, path: Path | None) -> None:
        super().__init__(f"that part of {path} is damaged")


class NewerJournal(Exception):
    """A journal was written by a later skirmish."""


class JournalSummary(NamedTuple):
    """`stamp` is that of the file that the table began from, and `scenario` is its path, if that is known."""

    has_work: bool = False
    time: float = 0
    stamp: str | None = None
    scenario: str | None = None


class Journal:
    """For one thread at a time. `key` tells the pages one table from another, without saying where its file is."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        """Opens it. Unless it is read-only, it is locked against other servers for as long as it is open."""
        self.path, self.key = path, ""
        is_new = path is None or not path.exists()
        uri = f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}" if path else ":memory:"
        self._db = sqlite3.connect(uri, uri=True, timeout=0, check_same_thread=False)
        try:
            if not read_only:
                self._db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise NewerJournal
            if version < 1 and not is_new:
                raise DamagedJournal(path)
        except BaseException:
            self._db.close()
            raise

    def check(self) -> None:
        """Raises DamagedJournal, or sqlite3's own error, unless every record can be read. It changes nothing."""
        with closing(sqlite3.connect(":memory:")) as fresh:
            fresh.executescript(_SCHEMA)
            wanted, found = (set(it.execute("SELECT name, sql FROM sqlite_master")) for it in (fresh, self._db))
        # An earlier skirmish kept no table of the scenario.
        is_ours = found <= wanted and {name for name, _ in wanted - found} <= {"scenario"}
        if not is_ours or self._db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise DamagedJournal(self.path)
        for read in (self.read_summary, self.read_state, self.read_log):
            read()
        self._validate(dict[str, Player], self.read_players())
        self._read_all(Receipt, "SELECT body FROM receipts")
        self._read_all(str, "SELECT words FROM strides")
        self._read_all(_StoredUndoEntry, "SELECT body FROM strides")
        self._db.execute("SELECT name, length(body) FROM pictures").fetchall()

    def has_lost_changes(self, log: bytes) -> bool:
        """Returns whether this write-ahead log, left by an earlier skirmish, held a change that SQLite gave up on."""
        _, recovered, _ = self._db.execute("PRAGMA wal_checkpoint").fetchone()
        # The layout is that of sqlite.org/fileformat.html: 32 bytes, and then each page behind 24 of its own.
        (page_size,) = self._db.execute("PRAGMA page_size").fetchone()
        frames = [log[at : at + 24] for at in range(32, len(log) - page_size - 23, page_size + 24)]
        salts = {log[16:24], *(frame[8:16] for frame in frames[:1])}
        return any(any(frame[4:8]) and frame[8:16] in salts for frame in frames[max(recovered, 0) :])

    def assign_to(self, scenario: str, key: str) -> None:
        """Makes it this scenario's journal. The key is kept only if it has none for that scenario."""
        self._db.executescript(_SCHEMA)
        with self._db:
            row = self._db.execute("SELECT key FROM scenario WHERE path = ?", [os.fsencode(scenario)]).fetchone()
            self.key = str(row[0]) if row else key
            self._put("scenario", 1, os.fsencode(scenario), self.key)

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    def read_summary(self) -> JournalSummary:
        if not (row := self._db.execute("SELECT is_unsaved, time, body FROM state").fetchone()):
            return JournalSummary()
        is_named = self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'scenario'").fetchone()
        (path,) = (is_named and self._db.execute("SELECT CAST(path AS BLOB) FROM scenario").fetchone()) or [None]
        state = self._parse(_StoredState, row[2])
        summary = self._validate(JournalSummary, (*row[:2], state.snapshot[2], None))
        return summary._replace(scenario=path and os.fsdecode(path))

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes the block one transaction: all of it is on the disk afterwards, or none."""
        try:
            with self._db:
                yield
        except sqlite3.Error as error:
            raise SkirmishError(f"that cannot be kept in {self.path} ({error}); make room there") from None

    def read_state(self) -> TableState | None:
        if (stored := self._read_first(_StoredState, "SELECT body FROM state")) is None:
            return None
        return TableState(self._load_snapshot(stored.snapshot), stored.revision, stored.shot, stored.sides, stored.time)

    def keep_state(self, state: TableState) -> None:
        snapshot, revision = state.snapshot, state.revision
        facts = vars(state) | {"snapshot": self._store_snapshot(snapshot, revision)}
        self._put("state", 1, snapshot.has_work, state.time, _dump_with_checksum(facts))
        if revision % _TIDY_EVERY == 0:
            self._prune(revision)

    def _prune(self, revision: int) -> None:
        """Deletes the undo entries, texts and receipts that are too old, or take too much room."""
        sizes = "SELECT revision, sum(length(body)) OVER (ORDER BY revision DESC) AS total FROM texts"
        (full,) = self._db.execute(f"SELECT max(revision) FROM ({sizes}) WHERE total > ?", [MOST_TEXT]).fetchone()
        oldest = min(max(full or 0, revision - MOST_ENTRIES), revision - 1)
        losers = "SELECT player FROM strides WHERE revision <= ? AND way = 'undo'"
        self._db.execute(f"UPDATE players SET has_forgotten = 1 WHERE number IN ({losers})", [oldest])
        for table, last in (("strides", oldest), ("texts", oldest), ("receipts", revision - MOST_ENTRIES)):
            self._db.execute(f"DELETE FROM {table} WHERE revision <= ?", [last])

    def get_last_entry(self, player: int, way: Way, but: Iterable[int]) -> UndoEntry | None:
        """Returns the top of the player's Undo or Redo stack, passing over the revisions in `but`."""
        stored = self._read_first(_StoredUndoEntry, f"SELECT body {_TOP_ENTRY}", player, way, json.dumps(list(but)))
        if stored is None:
            return None
        before, after = self._load_snapshot(stored.before), self._load_snapshot(stored.after)
        return UndoEntry(before, after, stored.words, stored.subjects, stored.renaming, stored.run, stored.revision)

    def get_last_words(self, player: int, way: Way, but: Iterable[int]) -> str | None:
        return self._read_first(str, f"SELECT words {_TOP_ENTRY}", player, way, json.dumps(list(but)))

    def push_entry(self, player: int, way: Way, entry: UndoEntry) -> None:
        ends = {end: self._store_snapshot(getattr(entry, end), entry.revision) for end in ("before", "after")}
        body = _dump_with_checksum(vars(entry) | ends)
        self._put("strides", entry.revision, player, way, json.dumps(entry.words), body)

    def drop_entry(self, entry: UndoEntry) -> None:
        self._db.execute("DELETE FROM strides WHERE revision = ?", [entry.revision])

    def drop_redos(self, player: int) -> None:
        self._db.execute("DELETE FROM strides WHERE player = ? AND way = 'redo'", [player])

    def read_log(self) -> list[LogEntry]:
        return self._read_all(LogEntry, "SELECT body FROM log ORDER BY revision")

    def append_to_log(self, entry: LogEntry, instead_of: int | None) -> None:
        self._put("log", entry.revision, _dump_with_checksum(asdict(entry)))
        self._db.execute("DELETE FROM log WHERE revision = ?", [instead_of])
        self._keep_latest("log", "revision", MOST_ENTRIES)

    def find_receipt(self, id: str) -> Receipt | None:
        return self._read_first(Receipt, "SELECT body FROM receipts WHERE id = ?", id)

    def keep_receipt(self, id: str, receipt: Receipt) -> None:
        self._put("receipts", id, receipt.revision, _dump_with_checksum(asdict(receipt)))

    def find_picture(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT body FROM pictures WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    def keep_picture(self, name: str, picture: bytes) -> None:
        self._put("pictures", name, picture)
        self._keep_latest("pictures", "rowid", MOST_PICTURES)

    def read_players(self) -> dict[str, Player]:
        rows = self._db.execute("SELECT token, number, name, has_forgotten FROM players")
        return {token: Player(it, name or f"Player {it}", bool(forgot)) for token, it, name, forgot in rows}

    def admit_player(self, token: str, time: float) -> None:
        if not self._db.execute("UPDATE players SET seen = ? WHERE token = ?", [time, token]).rowcount:
            self._db.execute("INSERT INTO players (token, seen) VALUES (?, ?)", [token, time])
            self._keep_latest("players", "seen", MOST_PLAYERS)

    def rename_player(self, player: int, name: str) -> None:
        self._db.execute("UPDATE players SET name = ? WHERE number = ?", [name, player])

    def _store_snapshot(self, snapshot: Snapshot, revision: int) -> list[object]:
        text, saved = (self._store_text(it, revision) for it in (snapshot.text, snapshot.origin.text))
        return [text, snapshot.dispute.model_dump(exclude_defaults=True), snapshot.origin.stamp, saved, snapshot.begun]

    def _store_text(self, text: str, revision: int) -> str:
        """Returns the text's digest. It is stored once, for as long as the latest snapshot that has it."""
        digest = hash_content(data := text.encode(errors="surrogatepass"))
        if not self._db.execute("UPDATE texts SET revision = ? WHERE digest = ?", [revision, digest]).rowcount:
            self._put("texts", digest, revision, zlib.compress(data, 1))
        return digest

    def _load_snapshot(self, stored: _StoredSnapshot) -> Snapshot:
        rows = (self._db.execute("SELECT body FROM texts WHERE digest = ?", [it]) for it in (stored[0], stored[3]))
        try:
            text, saved = (zlib.decompress(row.fetchone()[0]).decode(errors="surrogatepass") for row in rows)
        except (zlib.error, TypeError):
            raise DamagedJournal(self.path) from None
        return Snapshot(Scenario(text), stored[1], FileCopy(stored[2], saved), stored[4])

    def _parse(self, kind: type[Record], body: str) -> Record:
        try:
            facts = json.loads(body)
        except (ValueError, TypeError):
            raise DamagedJournal(self.path) from None
        if isinstance(facts, dict) and facts.pop("crc", None) not in (None, _compute_checksum(facts)):
            raise DamagedJournal(self.path)
        if isinstance(facts, dict) and "moment" in facts:  # as version 1 called it
            facts["snapshot"] = facts.pop("moment")
        return self._validate(kind, facts)

    def _validate(self, kind: type[Record], facts: object) -> Record:
        try:
            return cast(Record, _adapter(kind).validate_python(facts, extra="forbid"))
        except ValidationError:
            raise DamagedJournal(self.path) from None

    def _read_all(self, kind: type[Record], query: str, *values: object) -> list[Record]:
        return [self._parse(kind, body) for (body,) in self._db.execute(query, values)]

    def _read_first(self, kind: type[Record], query: str, *values: object) -> Record | None:
        return next(iter(self._read_all(kind, f"{query} LIMIT 1", *values)), None)

    def _put(self, table: str, *values: object) -> None:
        self._db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)

    def _keep_latest(self, table: str, order: str, most: int) -> None:
        last = f"SELECT {order} FROM {table} ORDER BY {order} DESC LIMIT 1 OFFSET {most}"
        self._db.execute(f"DELETE FROM {table} WHERE {order} <= ({last})")


def _dump_with_checksum(facts: dict[str, Any]) -> str:
    """Returns the record as JSON, with a checksum, since SQLite keeps none."""
    return json.dumps(facts | {"crc": _compute_checksum(facts)})


def _compute_checksum(facts: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(facts).encode())


# The user's folder of journals: one for each scenario, or more if several servers have had it open at once.

KEPT_FOR = 90 * 24 * 60 * 60  # seconds, if it has no unsaved work

_STEM = 20  # digits of the path's digest, with which a journal's name starts
_UNREADABLE = (sqlite3.Error, DamagedJournal, UnicodeDecodeError)
_NOT_ITS_FAULT = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_NOMEM")


def open_journal_for(scenario: Path | None, stamp: str) -> tuple[Journal, list[str]]:
    """Returns the journal of the scenario with this stamp, and warnings of work that is lost or cannot be kept."""
    folder = Path(os.environ.get("SKIRMISH_WORK") or user_state_path("skirmish", appauthor=False))
    real_path, warnings = os.path.realpath(scenario) if scenario else "", list[str]()
    key = _hash_path(scenario or "")  # as typed, which is what browsers have kept their work under
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        journal = _choose_journal(folder, real_path, stamp, warnings)
        journal.assign_to(real_path, key)
    except (OSError, sqlite3.Error):
        advice = "Set SKIRMISH_WORK to a folder that can be written."
        warnings.append(f"Unsaved work cannot be kept in {folder}, so save before the server stops. {advice}")
        (journal := Journal(None)).assign_to(real_path, key)
    return journal, warnings


def _choose_journal(folder: Path, scenario: str, stamp: str, warnings: list[str]) -> Journal:
    """Returns, of those that no other server has open, the latest with unsaved work."""
    stem = _hash_path(scenario)[:_STEM]
    free = [it for path in list(folder.glob(f"{stem}-*.sqlite")) if (it := _open_journal(path, warnings))]
    free.sort(key=lambda it: it.read_summary()[:2])
    own = free[-1].read_summary() if free else JournalSummary()
    names = (folder / f"{stem}-{number}.sqlite" for number in count(1))
    new = next(name for name in names if not any(folder.glob(f"{name.stem}.*")))
    others = _sweep_other_journals(folder, stem)
    if orphan := None if stamp == ABSENT or own.has_work else _find_orphan(others, scenario, stamp, since=own.time):
        with closing(Journal(orphan, read_only=True)) as journal:
            journal.copy_to(new)
        free += filter(None, [_open_journal(new, warnings)])
        if (old_name := others[orphan].scenario) and not os.path.lexists(old_name):
            _delete_journal(orphan)
        else:
            warnings.append("That unsaved work was done in another file with the same text, perhaps since renamed.")
    for other in free[:-1]:
        other.close()
    return free[-1] if free else Journal(new)


def _find_orphan(others: dict[Path, JournalSummary], scenario: str, stamp: str, since: float) -> Path | None:
    """Returns the latest journal with newer work that began from the same bytes, in a file that has lost its name."""

    def has_its_file(path: Path) -> bool:
        if name := others[path].scenario:
            return Path(name).is_file() and hash_content(Path(name).read_bytes()) == stamp
        # An earlier skirmish did not write down its file's name, so the likeliest are tried.
        return any(path.name.startswith(_hash_path(it)[:_STEM]) for it in Path(scenario).parent.iterdir())

    alike = (path for path, it in others.items() if it.has_work and it.stamp == stamp and it.time > since)
    return max((path for path in alike if not has_its_file(path)), key=lambda path: others[path].time, default=None)


def _delete_journal(path: Path) -> None:
    for part in path.parent.glob(f"{path.name}*"):
        part.unlink()


def _open_journal(path: Path, warnings: list[str]) -> Journal | None:
    """Returns None if another server has it, a later skirmish wrote it, or it is damaged and so is set aside."""
    log_path = path.with_suffix(".sqlite-wal")
    log = log_path.read_bytes() if log_path.exists() else b""  # SQLite deletes one that it cannot use
    journal = None
    try:
        with ExitStack() as unless_sound:
            journal = unless_sound.enter_context(closing(Journal(path)))
            has_lost_changes = bool(log) and journal.has_lost_changes(log)
            journal.check()
            unless_sound.pop_all()
        if not has_lost_changes:
            return journal
        warnings.append("The record of this table's last game is damaged, so its latest changes are lost. Check it.")
    except NewerJournal:
        warnings.append(f"A later skirmish has a record of this table, left as it is in {path}. Upgrade to open it.")
        return None
    except _UNREADABLE as error:
        if (cause := getattr(error, "sqlite_errorname", "")).startswith("SQLITE_BUSY"):
            return None
        if cause.startswith(_NOT_ITS_FAULT):
            raise
        journal, aside = None, path.replace(path.with_suffix(".damaged"))
        damage = "The record of this table's last game is damaged, so any unsaved work is lost."
        warnings.append(f"{damage} It is set aside as {aside}.")
    if log:
        path.with_suffix(".damaged-wal").write_bytes(log)
    return journal


def _sweep_other_journals(folder: Path, stem: str) -> dict[Path, JournalSummary]:
    """Returns other scenarios' journals, after deleting the old ones that have no unsaved work."""
    summaries = {}
    for path in folder.glob(f"{'[0-9a-f]' * len(stem)}-*.sqlite"):
        with suppress(OSError, NewerJournal, *_UNREADABLE):  # its own server will say what is wrong
            if not path.name.startswith(stem):
                with closing(Journal(path, read_only=True)) as journal:
                    summaries[path] = summary = journal.read_summary()
                if not summary.has_work and time.time() - path.stat().st_mtime > KEPT_FOR:
                    _delete_journal(path)
    return summaries


def _hash_path(path: str | Path) -> str:
    return hash_content(os.fsencode(path))
