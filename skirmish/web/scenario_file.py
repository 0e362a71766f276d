"""The one file that the server was given, and opening any other."""

import hashlib
import io
import os
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from skirmish.errors import SkirmishError
from skirmish.files.io import MOST_BYTES, decode, read_bytes, write_whole
from skirmish.files.yaml_parser import warn_of_encoding
from skirmish.importers.maps import read_map
from skirmish.importers.uvtt import MOST_MAP_BYTES, is_map
from skirmish.scenario import Scenario
from skirmish.svg.background import LARGEST, copy_pixels, read_background
from skirmish.web.photo import convert_heic, open_picture

# A scenario file or a Universal VTT map, as text for the page; or a picture, as a background.

BLANK = "name: New table\n\nboard: {width: 36, depth: 24}\n"
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif"}


@dataclass(frozen=True)
class Opened:
    """`picture` is a background: a map's, or with no `text`, the file itself."""

    scenario: Scenario
    picture: bytes | None = None
    notes: Sequence[str] = ()
    warning: str | None = None

    @property
    def text(self) -> str:
        return self.scenario.text


def open_file(data: bytes, name: str) -> Opened:
    """Returns a scenario, map or picture as read. Only what the page could never show raises SkirmishError."""
    if is_map(name):
        imported = read_map(data, name, 1.0)
        picture = read_background(name, imported.picture) if imported.picture else None
        text = imported.write_scenario(name_picture(picture) if picture else None)
        return Opened(Scenario(text), picture, imported.notes)
    if name.lower().endswith((".jpeg", ".heic", ".heif", *_SUFFIXES.values())):
        return Opened(Scenario(""), convert_heic(data, name) or _as_background(data, name))
    if len(data) > MOST_BYTES:
        raise SkirmishError(f"{name} is over 10 MB; split it, or simplify its terrain")
    scenario = Scenario((source := decode(name, data)).text)
    codes = {error.code: error.message for error in scenario.file.errors}
    if "not-text" in codes:
        raise SkirmishError(f"{name} is not a scenario or a map: {codes['not-text']}")
    if "empty-file" in codes:
        scenario = Scenario(f"{source.text.rstrip()}\n{BLANK}".lstrip())
    guesses = (f"{name}, line {it.line}: {it.message}." for it in warn_of_encoding(source))
    return Opened(scenario, warning=next(guesses, None))


def _as_background(data: bytes, name: str) -> bytes:
    with open_picture(data, name):
        return copy_pixels(data)


def name_picture(picture: bytes) -> str:
    """Returns a name made from the picture's content, so that it is never that of some other file."""
    return f"background-{hashlib.sha256(picture).hexdigest()[:10]}{choose_picture_suffix(picture)}"


def choose_picture_suffix(picture: bytes) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _SUFFIXES.get(Image.open(io.BytesIO(picture), formats=list(_SUFFIXES)).format or "", ".jpg")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise SkirmishError("the background is not a PNG, JPEG, GIF or WebP picture; save it as one") from None


# The one file that the server was given, and the background picture beside it. Nothing else is read or written.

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


class ScenarioFile:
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
        if (data := self._read_bytes()) is None:
            return OnDisk(Opened(Scenario(BLANK)), ABSENT)
        if not (found := open_file(data, self.name)).text:
            raise SkirmishError(f"{self.name} is a picture; run 'skirmish serve' with no file, and choose Photo")
        if self.can_save and (name := _get_background(found.scenario)) and name not in self._only_named:
            self._backgrounds.add(name)
        return OnDisk(found, hash_content(data))

    def read_stamp(self) -> str:
        try:
            return ABSENT if (data := self._read_bytes()) is None else hash_content(data)
        except (OSError, SkirmishError):
            return "unreadable"

    def read_signature(self) -> tuple[int, ...]:
        """Returns the file's time, size and inode: quicker than a stamp, and the same for as long as the file is."""
        try:
            facts = self.path and self.path.stat()
        except OSError:
            return ()
        return (facts.st_mtime_ns, facts.st_size, facts.st_ino) if facts else ()

    def _read_bytes(self) -> bytes | None:
        if self.path is None or not self.path.exists():
            return None
        if self.can_save:
            return read_bytes(self.path)
        with self.path.open("rb") as file:
            return file.read(MOST_MAP_BYTES + 1)

    def read_background(self, name: str) -> bytes:
        """Returns a picture, but only one that the file came with or that a page saved."""
        if self.path is None or name not in self._backgrounds:
            raise SkirmishError(f"the background '{name}' is not here; choose Open in the menu, and pick that picture")
        return read_background(name, self.path.parent)

    def save(self, scenario: Scenario, stamp: str, picture: bytes | None, as_utf8: bool) -> str:
        """Returns the new stamp. The text is encoded as the file was, unless the players have agreed to UTF-8."""
        if self.path is None or not self.can_save:
            raise SkirmishError("the server was given no scenario file to save to; download the scenario instead")
        with self._lock:
            old = self._read_bytes()
            if (now := ABSENT if old is None else hash_content(old)) != stamp:
                raise ChangedOnDisk(self.name, now)
            data = decode(self.name, "" if as_utf8 else old or "").encode(scenario.text)
            if name := _get_background(scenario):
                self._keep_background(self.path.parent, name, picture)
            write_whole(self.path, data)
            return hash_content(data)

    def _keep_background(self, folder: Path, name: str, picture: bytes | None) -> None:
        """Saves the picture. A name alone opens nothing, or whoever can save could see any picture in the folder."""
        if picture is not None:
            self._save_picture(folder, name, picture)
            self._backgrounds.add(name)
        elif name not in self._backgrounds:
            self._only_named.add(name)

    def _save_picture(self, folder: Path, name: str, picture: bytes) -> None:
        choose_picture_suffix(picture)
        if not _PICTURE_NAME(name) or name == self.name:
            raise SkirmishError(f"the background cannot be saved as '{name}'; give it a plain name such as table.jpg")
        if len(picture) > LARGEST:
            raise SkirmishError(f"the background is over {LARGEST // 10**6} MB; use a smaller copy")
        if not os.path.lexists(folder / name):
            write_whole(folder / name, picture)
        elif not (folder / name).is_file() or read_bytes(folder / name) != picture:
            raise SkirmishError(f"another file is called {name}, so nothing is saved; rename the 'background' in Text")


def _get_background(scenario: Scenario) -> str | None:
    board = scenario.table.board
    return board.background if board else None


def hash_content(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
