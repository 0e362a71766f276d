"""The user's folder of journals: one for each scenario, or more if several servers have had it open at once."""

import hashlib
import os
import sqlite3
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

from skirmish.problems import SkirmishError
from skirmish.web.shared.journal import Journal

KEPT_FOR = 90 * 24 * 60 * 60  # seconds, if it has no unsaved work


def journal_for(scenario: Path | None) -> tuple[Journal, str | None]:
    """With a warning, if work has been lost or cannot be kept."""
    folder = Path(os.environ.get("SKIRMISH_WORK") or user_state_path("skirmish", appauthor=False))
    stem = hashlib.sha256(os.fsencode(os.path.realpath(scenario) if scenario else "")).hexdigest()[:20]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _clear_out(folder)
        return _latest(folder, stem)
    except (OSError, sqlite3.Error):
        advice = "Set SKIRMISH_WORK to a folder that can be written."
        return Journal(None), f"Unsaved work cannot be kept in {folder}, so save before the server stops. {advice}"


def _latest(folder: Path, stem: str) -> tuple[Journal, str | None]:
    """Of those that no other server has open, the latest with unsaved work."""
    free, warning = [], None
    for path in folder.glob(f"{stem}-*.sqlite"):
        try:
            free.append(Journal(path))
        except sqlite3.OperationalError:
            continue
        except (sqlite3.DatabaseError, SkirmishError, ValueError):
            aside = path.replace(path.with_suffix(".damaged"))
            warning = f"The record of this table's last game is damaged, and is set aside as {aside}."
    free.sort(key=Journal.worth)
    for other in free[:-1]:
        other.close()
    names = (folder / f"{stem}-{number}.sqlite" for number in count(1))
    return free[-1] if free else Journal(next(name for name in names if not name.exists())), warning


def _clear_out(folder: Path) -> None:
    for path in folder.glob("*-*.sqlite"):
        with suppress(OSError, sqlite3.Error, SkirmishError, ValueError):
            if len(path.stem.partition("-")[0]) == 20 and time.time() - path.stat().st_mtime > KEPT_FOR:
                with closing(Journal(path)) as journal:
                    has_work = journal.worth()[0]
                if not has_work:
                    path.unlink()
