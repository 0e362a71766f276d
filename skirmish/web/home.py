"""The one file that the server was given, and the background picture beside it. Nothing else is read or written."""

import hashlib
import os
import re
import threading
from dataclasses import dataclass
from pathlib import Path

from skirmish.document.saving import write_whole
from skirmish.document.source import decode, read_bytes
from skirmish.importing import MOST_MAP_BYTES, is_map
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.views.pictures.table.background import LARGEST, read_background
from skirmish.web.opening import BLANK, Opened, opened, picture_suffix

ABSENT = "absent"  # the stamp of a file that is not there

_PICTURE_NAME = re.compile(r"\w[\w .,()'+-]*\.(png|jpe?g|gif|webp)", re.IGNORECASE).fullmatch


class ChangedOnDisk(SkirmishError):
    """`stamp` is the file's as it now is. Saving with that overwrites it."""

    def __init__(self, name: str, stamp: str) -> None:
        super().__init__(f"{name} has changed on disk")
        self.stamp = stamp


@dataclass(frozen=True)
class OnDisk:
    opened: Opened
    stamp: str


class Home:
    """With no file, or with a map, there is nowhere to save, and the page downloads instead."""

    def __init__(self, path: Path | None) -> None:
        self.path = path and path.absolute()
        self.name = path.name if path else "table.yaml"
        self.can_save = path is not None and not is_map(path.name)
        self._backgrounds: set[str] = set()
        self._only_named: set[str] = set()  # by a page's save, which did not send the picture
        self._lock = threading.Lock()
        if path and not path.absolute().parent.is_dir():
            raise SkirmishError(f"there is no folder {path.parent}; make it, or name a file in another")
        if path and not self.can_save:
            read_bytes(path)  # says so if it is missing

    def read(self) -> OnDisk:
        if (data := self._bytes()) is None:
            return OnDisk(Opened(Scenario(BLANK)), ABSENT)
        if not (found := opened(data, self.name)).text:
            raise SkirmishError(f"{self.name} is a picture; run 'skirmish serve' with no file, and choose Photo")
        if self.can_save and (name := _background_of(found.scenario)) and name not in self._only_named:
            self._backgrounds.add(name)
        return OnDisk(found, _stamp(data))

    def stamp(self) -> str:
        try:
            return ABSENT if (data := self._bytes()) is None else _stamp(data)
        except (OSError, SkirmishError):
            return "unreadable"

    def signature(self) -> tuple[int, ...]:
        """Quicker than a stamp, and the same for as long as the file is."""
        try:
            facts = self.path and self.path.stat()
        except OSError:
            return ()
        return (facts.st_mtime_ns, facts.st_size, facts.st_ino) if facts else ()

    def _bytes(self) -> bytes | None:
        if self.path is None or not self.path.exists():
            return None
        if self.can_save:
            return read_bytes(self.path)
        with self.path.open("rb") as file:
            return file.read(MOST_MAP_BYTES + 1)

    def background(self, name: str) -> bytes:
        """Only a picture that the file came with, or that a page saved, is given out."""
        if self.path is None or name not in self._backgrounds:
            raise SkirmishError(f"the background '{name}' is not here; choose Open in the menu, and pick that picture")
        return read_background(name, self.path.parent)

    def save(self, scenario: Scenario, stamp: str, picture: bytes | None, as_utf8: bool) -> str:
        """Returns the new stamp. The text is encoded as the file was, unless the players have agreed to UTF-8."""
        if self.path is None or not self.can_save:
            raise SkirmishError("the server was given no scenario file to save to; download the scenario instead")
        with self._lock:
            old = self._bytes()
            if (now := ABSENT if old is None else _stamp(old)) != stamp:
                raise ChangedOnDisk(self.name, now)
            data = decode(self.name, "" if as_utf8 else old or "").encoded(scenario.text)
            if name := _background_of(scenario):
                self._keep_background(self.path.parent, name, picture)
            write_whole(self.path, data)
            return _stamp(data)

    def _keep_background(self, folder: Path, name: str, picture: bytes | None) -> None:
        """A name alone opens nothing, or whoever can save could look at any picture in the folder."""
        if picture is not None:
            self._save_picture(folder, name, picture)
            self._backgrounds.add(name)
        elif name not in self._backgrounds:
            self._only_named.add(name)

    def _save_picture(self, folder: Path, name: str, picture: bytes) -> None:
        picture_suffix(picture)
        if not _PICTURE_NAME(name) or name == self.name:
            raise SkirmishError(f"the background cannot be saved as '{name}'; give it a plain name such as table.jpg")
        if len(picture) > LARGEST:
            raise SkirmishError(f"the background is over {LARGEST // 10**6} MB; use a smaller copy")
        if not os.path.lexists(folder / name):
            write_whole(folder / name, picture)
        elif not (folder / name).is_file() or read_bytes(folder / name) != picture:
            raise SkirmishError(f"another file is called {name}, so nothing is saved; rename the 'background' in Text")


def _background_of(scenario: Scenario) -> str | None:
    board = scenario.table.board
    return board.background if board else None


def _stamp(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
