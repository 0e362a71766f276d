"""The shared table and its file: saving, opening, its background, and what to do when the file changes."""

from dataclasses import replace

from skirmish.check.run import list_failing
from skirmish.errors import SkirmishError
from skirmish.files.yaml_merge import merge_texts
from skirmish.scenario import Scenario
from skirmish.svg.background import LARGEST, read_background
from skirmish.text.figures import listed
from skirmish.web.board import Json
from skirmish.web.commands import Begin, FileCommand, with_scenario
from skirmish.web.journal import Journal
from skirmish.web.messages import Dispute
from skirmish.web.records import ANOTHER, EVERYTHING, ChangeResult, FileCopy, Snapshot
from skirmish.web.scenario_file import ABSENT, BLANK, OnDisk, ScenarioFile, name_picture


def has_work(snapshot: Snapshot) -> bool:
    return snapshot.text != snapshot.origin.text


def list_failing_cases(scenario: Scenario) -> list[str]:
    """Returns the names of the cases that do not hold, if the table can be ruled on."""
    return list_failing(scenario.loaded_if_any) if scenario.loaded_if_any and not scenario.table_errors else []


def describe_failing_cases(scenario: Scenario) -> str:
    """Returns a sentence on the cases that no longer hold, if any. It is slow, as it rules on each."""
    names = list_failing_cases(scenario)
    return f" Cases that no longer hold: {'; '.join(names[:5])}." if names else ""


class FileSync:
    """`restored` is when the unsaved work was done that the server began with, until the players have answered."""

    def __init__(self, file: ScenarioFile, journal: Journal, disk: OnDisk) -> None:
        self._file, self._journal, self._stamp, self._notes = file, journal, disk.stamp, disk.opened.notes
        self.restored: float | None = None
        self.warning = disk.opened.warning

    def serialise_file(self, snapshot: Snapshot) -> Json:
        file, stamp, origin = self._file, self._stamp, snapshot.origin.stamp
        state = "deleted" if stamp == ABSENT else "another" if origin == ANOTHER else "changed"
        return {
            "name": file.name,
            "key": self._journal.key,
            "can_save": file.can_save,
            "has_work": has_work(snapshot),
            "state": state if stamp != origin else "new" if stamp == ABSENT else "same",
            "stamp": stamp,
            "restored": self.restored,
            "is_kept": self._journal.path is not None,
            "notes": self._notes,
        }

    def has_changed(self) -> bool:
        """Returns whether the file has changed since it was last looked at."""
        last, self._stamp = self._stamp, self._file.read_stamp()
        return self._stamp != last

    def settle(self) -> None:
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
        result = _take_up_file(snapshot, disk, disk.opened.scenario, f"went back to {self._file.name}")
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

    def _merge_both(self, snapshot: Snapshot, disk: OnDisk) -> ChangeResult:
        """Returns the file's changes on top of the table's. Where the two differ, the table's stand."""
        name = self._file.name
        if snapshot.origin.stamp == ANOTHER:
            raise SkirmishError(f"this table did not come from {name}, so the two cannot be joined")
        text, clashes = merge_texts(snapshot.origin.text, snapshot.text, disk.opened.text, ours_win=True)
        if error := (scenario := Scenario(text)).broken:
            raise SkirmishError(f"the changes in {name} do not fit: {error.message}")
        both = listed(list(dict.fromkeys(keys[:2][-1] for keys in clashes)), 4)
        notice = f"The table has the changes to {name}." + (f" Both changed {both}; the table's stand." if both else "")
        return replace(_take_up_file(snapshot, disk, scenario, f"brought in the changes to {name}"), notice=notice)

    def follow_disk(self, snapshot: Snapshot, disk: OnDisk) -> ChangeResult | None:
        """Returns what comes of a change on disk by itself; None if nothing does, or the players must be asked."""
        self._stamp, self.warning, text = disk.stamp, disk.opened.warning, disk.opened.text
        self._keep_its_picture(disk)
        if disk.stamp == snapshot.origin.stamp and text != snapshot.origin.text and disk.opened.warning:
            # An earlier skirmish guessed another code page, in which each byte was another letter.
            letters = str.maketrans(dict(zip(snapshot.origin.text, text, strict=False)))
            return _take_up_file(snapshot, disk, Scenario(snapshot.text.translate(letters)), "")
        if disk.stamp in (ABSENT, snapshot.origin.stamp):
            return None
        if text == snapshot.text or (text == snapshot.origin.text and snapshot.origin.stamp != ANOTHER):
            self.restored = None if text == snapshot.text else self.restored
            return _take_up_file(snapshot, disk, snapshot.scenario, "")
        if has_work(snapshot):
            return None
        return _take_up_file(snapshot, disk, disk.opened.scenario, "changed on disk, and this is the new version")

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

    def _keep_its_picture(self, disk: OnDisk) -> None:
        if picture := disk.opened.picture:
            self._journal.keep_picture(name_picture(picture), picture)

    def _find_background(self, snapshot: Snapshot) -> bytes | None:
        board = snapshot.scenario.table.board
        return self._journal.find_picture(board.background) if board and board.background else None


def _take_up_file(snapshot: Snapshot, disk: OnDisk, scenario: Scenario, words: str) -> ChangeResult:
    result = with_scenario(snapshot, scenario, words)
    return replace(result, after=replace(result.after, origin=FileCopy(disk.stamp, disk.opened.text)))
