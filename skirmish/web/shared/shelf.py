"""The user's folder of journals: one for each scenario, or more if several servers have had it open at once."""

import hashlib
import os
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

from skirmish.web.home import ABSENT
from skirmish.web.shared.journal import Damaged, Journal, LaterVersion, Summary

KEPT_FOR = 90 * 24 * 60 * 60  # seconds, if it has no unsaved work

_STEM = 20  # digits of the path's digest, with which a journal's name starts
_UNREADABLE = (sqlite3.Error, Damaged, UnicodeDecodeError)
_NOT_ITS_FAULT = ("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_PERM", "SQLITE_NOMEM")


def journal_for(scenario: Path | None, stamp: str) -> tuple[Journal, list[str]]:
    """Returns the journal of the scenario with this stamp, and warnings of work that is lost or cannot be kept."""
    folder = Path(os.environ.get("SKIRMISH_WORK") or user_state_path("skirmish", appauthor=False))
    real_path, warnings = os.path.realpath(scenario) if scenario else "", list[str]()
    key = _digest(scenario or "")  # as typed, which is what browsers have kept their work under
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        journal = _choose_journal(folder, real_path, stamp, warnings)
        journal.adopt(real_path, key)
    except (OSError, sqlite3.Error):
        advice = "Set SKIRMISH_WORK to a folder that can be written."
        warnings.append(f"Unsaved work cannot be kept in {folder}, so save before the server stops. {advice}")
        (journal := Journal(None)).adopt(real_path, key)
    return journal, warnings


def _choose_journal(folder: Path, scenario: str, stamp: str, warnings: list[str]) -> Journal:
    """Returns, of those that no other server has open, the latest with unsaved work."""
    stem = _digest(scenario)[:_STEM]
    free = [it for path in list(folder.glob(f"{stem}-*.sqlite")) if (it := _open_journal(path, warnings))]
    free.sort(key=lambda it: it.summary()[:2])
    own = free[-1].summary() if free else Summary()
    names = (folder / f"{stem}-{number}.sqlite" for number in count(1))
    new = next(name for name in names if not any(folder.glob(f"{name.stem}.*")))
    others = _clear_out(folder, stem)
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


def _find_orphan(others: dict[Path, Summary], scenario: str, stamp: str, since: float) -> Path | None:
    """Returns the latest journal with newer work that began from the same bytes, in a file that has lost its name."""

    def has_its_file(path: Path) -> bool:
        if name := others[path].scenario:
            return Path(name).is_file() and hashlib.sha256(Path(name).read_bytes()).hexdigest() == stamp
        # An earlier skirmish did not write down its file's name, so the likeliest are tried.
        return any(path.name.startswith(_digest(it)[:_STEM]) for it in Path(scenario).parent.iterdir())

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
    except LaterVersion:
        warnings.append(f"A later skirmish has a record of this table, left as it is in {path}. Upgrade to open it.")
        return None
    except _UNREADABLE as error:
        if (cause := getattr(error, "sqlite_errorname", "")).startswith("SQLITE_BUSY"):
            return None
        if cause.startswith(_NOT_ITS_FAULT):
            raise
        journal, aside = None, path.replace(path.with_suffix(".damaged"))
        warnings.append(
            f"The record of this table's last game is damaged, so any unsaved work is lost. It is set aside as {aside}."
        )
    if log:
        path.with_suffix(".damaged-wal").write_bytes(log)
    return journal


def _clear_out(folder: Path, stem: str) -> dict[Path, Summary]:
    """Returns other scenarios' journals, after deleting the old ones that have no unsaved work."""
    summaries = {}
    for path in folder.glob(f"{'[0-9a-f]' * len(stem)}-*.sqlite"):
        with suppress(OSError, LaterVersion, *_UNREADABLE):  # its own server will say what is wrong
            if not path.name.startswith(stem):
                with closing(Journal(path, read_only=True)) as journal:
                    summaries[path] = summary = journal.summary()
                if not summary.has_work and time.time() - path.stat().st_mtime > KEPT_FOR:
                    _delete_journal(path)
    return summaries


def _digest(path: str | Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()
