"""Opening a file; the one file that the server was given; and keeping the shared table in step with it."""

import io
import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from skirmish.errors import SkirmishError
from skirmish.files.io import MOST_BYTES, decode, read_bytes, write_whole
from skirmish.files.yaml_merge import merge_texts
from skirmish.files.yaml_parser import warn_of_encoding
from skirmish.importers.maps import MOST_MAP_BYTES, is_map, read_map
from skirmish.scenario import Scenario
from skirmish.svg.bitmaps import LARGEST, copy_pixels, read_background
from skirmish.text.figures import listed
from skirmish.web.board import Json
from skirmish.web.commands import Begin, FileCommand, with_scenario
from skirmish.web.journal import Journal
from skirmish.web.messages import Dispute
from skirmish.web.photo import convert_heic, open_picture
from skirmish.web.records import ABSENT, ANOTHER, EVERYTHING, ChangeResult, FileCopy, Snapshot, hash_content

# A scenario file or a Universal VTT map, as text for the page; or a picture, as a background.

BLANK = "name: New table\n\nboard: {width: 36, depth: 24}\n"
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif"}


@dataclass(frozen=True)
class Opened:
    """`picture` is a background: a map's, or with no `text`, the file itself. Only the server's file has a `stamp`."""

    scenario: Scenario
    picture: bytes | None = None
    notes: Sequence[str] = ()
    warning: str | None = None
    stamp: str = ABSENT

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
        if jpeg := convert_heic(data, name):
            return Opened(Scenario(""), jpeg)
        with open_picture(data, name):
            return Opened(Scenario(""), copy_pixels(data))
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


def name_picture(picture: bytes) -> str:
    """Returns a name made from the picture's content, so that it is never that of some other file."""
    return f"background-{hash_content(picture)[:10]}{choose_picture_suffix(picture)}"


def choose_picture_suffix(picture: bytes) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _SUFFIXES.get(Image.open(io.BytesIO(picture), formats=list(_SUFFIXES)).format or "", ".jpg")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise SkirmishError("the background is not a PNG, JPEG, GIF or WebP picture; save it as one") from None


# The one file that the server was given, and the background picture beside it. Nothing else is read or written.

_PICTURE_NAME = re.compile(r"\w[\w .,()'+-]*\.(png|jpe?g|gif|webp)", re.IGNORECASE).fullmatch


class ChangedOnDisk(SkirmishError):
    """`stamp` is the file's as it now is. Saving with that overwrites it."""

    def __init__(self, name: str, stamp: str) -> None:
        super().__init__(f"{name} has changed on disk")
        self.stamp = stamp


class ScenarioFile:
    """With no file, or with a map, there is nowhere to save, and the page downloads instead."""

    def __init__(self, path: Path | None) -> None:
        self.path = path and path.absolute()
        self.name = path.name if path else "table.yaml"
        self.can_save = path is not None and not is_map(path.name)
        self._backgrounds: set[str] = set()
        self._only_named: set[str] = set()  # by a page's save, which did not send the picture
        if path and not path.absolute().parent.is_dir():
            raise SkirmishError(f"there is no folder {path.parent}; make it, or name a file in another")
        if path and not self.can_save:
            read_bytes(path)  # says so if it is missing

    def read(self) -> Opened:
        if (data := self._read_bytes()) is None:
            return Opened(Scenario(BLANK))
        if not (found := open_file(data, self.name)).text:
            raise SkirmishError(f"{self.name} is a picture; run 'skirmish serve' with no file, and choose Photo")
        if self.can_save and (name := get_background(found.scenario)) and name not in self._only_named:
            self._backgrounds.add(name)
        return replace(found, stamp=hash_content(data))

    def read_stamp(self) -> str:
        try:
            return ABSENT if (data := self._read_bytes()) is None else hash_content(data)
        except (OSError, SkirmishError):
            return "unreadable"

    def read_signature(self) -> tuple[int, ...]:
        """Returns the file's time, size and inode: quicker than a stamp, and the same for as long as the file is."""
        with suppress(OSError):
            if facts := self.path and self.path.stat():
                return facts.st_mtime_ns, facts.st_size, facts.st_ino
        return ()

    def _read_bytes(self) -> bytes | None:
        if self.path is None or not self.path.exists():
            return None
        return read_bytes(self.path, MOST_BYTES if self.can_save else MOST_MAP_BYTES)

    def read_background(self, name: str) -> bytes:
        """Returns a picture, but only one that the file came with or that a page saved."""
        if self.path is None or name not in self._backgrounds:
            raise SkirmishError(f"the background '{name}' is not here; choose Open in the menu, and pick that picture")
        return read_background(name, self.path.parent)

    def save(self, scenario: Scenario, stamp: str, picture: bytes | None, as_utf8: bool) -> str:
        """Returns the new stamp. The text is encoded as the file was, unless the players have agreed to UTF-8."""
        if self.path is None or not self.can_save:
            raise SkirmishError("the server was given no scenario file to save to; download the scenario instead")
        old = self._read_bytes()
        if (now := ABSENT if old is None else hash_content(old)) != stamp:
            raise ChangedOnDisk(self.name, now)
        data = decode(self.name, "" if as_utf8 else old or "").encode(scenario.text)
        name = get_background(scenario)
        if name and picture is not None:
            self._save_picture(self.path.parent, name, picture)
            self._backgrounds.add(name)
        elif name and name not in self._backgrounds:
            self._only_named.add(name)  # opens nothing, or whoever can save could see any picture in the folder
        write_whole(self.path, data)
        return hash_content(data)

    def _save_picture(self, folder: Path, name: str, picture: bytes) -> None:
        choose_picture_suffix(picture)
        if not _PICTURE_NAME(name) or name == self.name:
            raise SkirmishError(f"the background cannot be saved as '{name}'; give it a plain name such as table.jpg")
        if not os.path.lexists(folder / name):
            write_whole(folder / name, picture)
        elif not (folder / name).is_file() or read_bytes(folder / name) != picture:
            raise SkirmishError(f"another file is called {name}, so nothing is saved; rename the 'background' in Text")


def get_background(scenario: Scenario) -> str | None:
    board = scenario.table.board
    return board.background if board else None


class FileSync:
    """`restored` is when the unsaved work was done that the server began with, until the players have answered."""

    def __init__(self, file: ScenarioFile, journal: Journal, disk: Opened) -> None:
        self._file, self._journal, self._stamp, self._notes = file, journal, disk.stamp, disk.notes
        self.restored: float | None = None
        self.warning = disk.warning

    def serialise_file(self, snapshot: Snapshot) -> Json:
        file, stamp, origin = self._file, self._stamp, snapshot.origin.stamp
        state = "deleted" if stamp == ABSENT else "another" if origin == ANOTHER else "changed"
        return {
            "name": file.name,
            "key": self._journal.key,
            "can_save": file.can_save,
            "has_work": snapshot.has_work,
            "state": state if stamp != origin else "new" if stamp == ABSENT else "same",
            "stamp": stamp,
            "restored": self.restored,
            "is_kept": self._journal.path is not None,
            "notes": self._notes,
        }

    def refresh_stamp(self) -> bool:
        """Returns whether the file has changed since it was last looked at."""
        last, self._stamp = self._stamp, self._file.read_stamp()
        return self._stamp != last

    def note_answer(self) -> None:
        """Notes that the players have said what is to become of the table and its file."""
        self.restored, self._stamp = None, self._file.read_stamp()

    def begin_table(self, snapshot: Snapshot, begin: Begin, revision: int) -> ChangeResult:
        text, origin = begin.text or BLANK, snapshot.origin
        (scenario := Scenario(text)).check_is_one_table()
        if self._file.can_save and origin.stamp != ABSENT and text != origin.text:
            origin = origin._replace(stamp=ANOTHER)
        words = f"opened {begin.name}" if begin.text else "started an empty table"
        return ChangeResult(Snapshot(scenario, Dispute(), origin, revision), words, [EVERYTHING])

    def run_file_command(self, snapshot: Snapshot, command: FileCommand) -> ChangeResult:
        if command.do == "resume":
            return ChangeResult(snapshot, can_be_undone=False)
        if command.do == "save":
            return self._save(snapshot, command)
        if (disk := self._file.read()).stamp == ABSENT:
            raise SkirmishError(f"there is no file {self._file.name} to go back to")
        self._keep_its_picture(disk)
        if command.do == "keep_both":
            return self._merge_both(snapshot, disk)
        result = _adopt_file(snapshot, disk, disk.scenario, f"went back to {self._file.name}")
        return replace(result, subjects=[EVERYTHING])

    def _save(self, snapshot: Snapshot, command: FileCommand) -> ChangeResult:
        """Returns the result of saving. Raises ChangedOnDisk if that would overwrite what no player has seen."""
        file = self._file
        stamp = ABSENT if file.read_stamp() == ABSENT else command.over or snapshot.origin.stamp
        stamp = file.save(snapshot.scenario, stamp, self._find_background(snapshot), command.as_utf8)
        after = replace(snapshot, origin=FileCopy(stamp, snapshot.text))
        self.warning = None if command.as_utf8 else self.warning
        mistakes = " It has mistakes, which are listed under Table." if snapshot.scenario.file.errors else ""
        return ChangeResult(after, f"saved {file.name}", notice=f"Saved {file.name}.{mistakes}", can_be_undone=False)

    def _merge_both(self, snapshot: Snapshot, disk: Opened) -> ChangeResult:
        """Returns the file's changes on top of the table's. Where the two differ, the table's stand."""
        name = self._file.name
        if snapshot.origin.stamp == ANOTHER:
            raise SkirmishError(f"this table did not come from {name}, so the two cannot be joined")
        text, clashes = merge_texts(snapshot.origin.text, snapshot.text, disk.text, ours_win=True)
        if error := (scenario := Scenario(text)).broken:
            raise SkirmishError(f"the changes in {name} do not fit: {error.message}")
        both = listed(list(dict.fromkeys(keys[:2][-1] for keys in clashes)), 4)
        notice = f"The table has the changes to {name}." + (f" Both changed {both}; the table's stand." if both else "")
        return replace(_adopt_file(snapshot, disk, scenario, f"brought in the changes to {name}"), notice=notice)

    def follow_disk(self, snapshot: Snapshot, disk: Opened) -> ChangeResult | None:
        """Returns what comes of a change on disk by itself; None if nothing does, or the players must be asked."""
        self._stamp, self.warning, text = disk.stamp, disk.warning, disk.text
        self._keep_its_picture(disk)
        if disk.stamp == snapshot.origin.stamp and text != snapshot.origin.text and disk.warning:
            # An earlier skirmish guessed another code page, in which each byte was another letter.
            letters = str.maketrans(dict(zip(snapshot.origin.text, text, strict=False)))
            return _adopt_file(snapshot, disk, Scenario(snapshot.text.translate(letters)), "")
        if disk.stamp in (ABSENT, snapshot.origin.stamp):
            return None
        if text == snapshot.text or (text == snapshot.origin.text and snapshot.origin.stamp != ANOTHER):
            self.restored = None if text == snapshot.text else self.restored
            return _adopt_file(snapshot, disk, snapshot.scenario, "")
        if snapshot.has_work:
            return None
        return _adopt_file(snapshot, disk, disk.scenario, "changed on disk, and this is the new version")

    def read_picture(self, name: str) -> bytes:
        kept = self._journal.find_picture(name)
        return read_background(name, kept) if kept else self._file.read_background(name)

    def keep_picture(self, picture: bytes, snapshot: Snapshot) -> str:
        if len(picture) > LARGEST:
            raise SkirmishError(f"the background is over {LARGEST // 10**6} MB; use a smaller copy")
        # The one in use goes in again first, so that it is never the oldest.
        for each in (*filter(None, [self._find_background(snapshot)]), picture):
            self._journal.keep_picture(name := name_picture(each), each)
        return name

    def _keep_its_picture(self, disk: Opened) -> None:
        if picture := disk.picture:
            self._journal.keep_picture(name_picture(picture), picture)

    def _find_background(self, snapshot: Snapshot) -> bytes | None:
        name = get_background(snapshot.scenario)
        return self._journal.find_picture(name) if name else None


def _adopt_file(snapshot: Snapshot, disk: Opened, scenario: Scenario, words: str) -> ChangeResult:
    result = with_scenario(snapshot, scenario, words)
    return replace(result, after=replace(result.after, origin=FileCopy(disk.stamp, disk.text)))
