"""The shared table and its file: saving, opening, its background, and what to do when the file changes."""

from dataclasses import replace

from skirmish.cases.either_game import failing
from skirmish.document.merging import merged
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.views.pictures.table.background import LARGEST, read_background
from skirmish.views.words.figures import listed
from skirmish.web.board import Json
from skirmish.web.home import ABSENT, Home, OnDisk
from skirmish.web.messages import Dispute
from skirmish.web.opening import BLANK, picture_name
from skirmish.web.shared.altering import with_scenario
from skirmish.web.shared.journal import Journal
from skirmish.web.shared.records import ANOTHER, EVERYTHING, Deed, FileCopy, Moment
from skirmish.web.shared.requests import Begin, Filing


def has_work(moment: Moment) -> bool:
    return moment.text != moment.origin.text


def list_failing_cases(scenario: Scenario) -> list[str]:
    """Returns the names of the cases that do not hold, if the table can be ruled on."""
    return failing(scenario.partial) if scenario.partial and not scenario.table_errors else []


def about_cases(scenario: Scenario) -> str:
    """Slow, as it rules on each."""
    names = list_failing_cases(scenario)
    return f" Cases that no longer hold: {'; '.join(names[:5])}." if names else ""


class Filer:
    """`restored` is when the unsaved work was done that the server began with, until the players have answered."""

    def __init__(self, home: Home, journal: Journal, disk: OnDisk) -> None:
        self._home, self._journal, self._stamp, self._notes = home, journal, disk.stamp, disk.opened.notes
        self.restored: float | None = None
        self.warning = disk.opened.warning

    def facts(self, moment: Moment) -> Json:
        home, stamp, origin = self._home, self._stamp, moment.origin.stamp
        state = "deleted" if stamp == ABSENT else "another" if origin == ANOTHER else "changed"
        return {
            "name": home.name,
            "key": self._journal.key,
            "can_save": home.can_save,
            "has_work": has_work(moment),
            "state": state if stamp != origin else "new" if stamp == ABSENT else "same",
            "stamp": stamp,
            "restored": self.restored,
            "is_kept": self._journal.path is not None,
            "notes": self._notes,
        }

    def has_changed(self) -> bool:
        """Since it was last looked at."""
        last, self._stamp = self._stamp, self._home.stamp()
        return self._stamp != last

    def settle(self) -> None:
        """The players have said what is to become of the table and its file."""
        self.restored, self._stamp = None, self._home.stamp()

    def begun(self, moment: Moment, begin: Begin, revision: int) -> Deed:
        text, origin = begin.text or BLANK, moment.origin
        (scenario := Scenario(text)).check_is_one_table()
        if self._home.can_save and origin.stamp != ABSENT and text != origin.text:
            origin = origin._replace(stamp=ANOTHER)
        words = f"opened {begin.name}" if begin.text else "started an empty table"
        return Deed(Moment(scenario, Dispute(), origin, revision), words, [EVERYTHING])

    def filed(self, moment: Moment, filing: Filing) -> Deed:
        if filing.do == "resume":
            return Deed(moment, can_be_undone=False)
        if filing.do == "save":
            return self._saved(moment, filing)
        if (disk := self._home.read()).stamp == ABSENT:
            raise SkirmishError(f"there is no file {self._home.name} to go back to")
        self._keep_its_picture(disk)
        if filing.do == "keep_both":
            return self._with_both(moment, disk)
        return replace(
            _taken_up(moment, disk, disk.opened.scenario, f"went back to {self._home.name}"), subjects=[EVERYTHING]
        )

    def _saved(self, moment: Moment, filing: Filing) -> Deed:
        """Raises ChangedOnDisk if that would overwrite what the players have not seen."""
        home = self._home
        stamp = ABSENT if home.stamp() == ABSENT else filing.over or moment.origin.stamp
        stamp = home.save(moment.scenario, stamp, self._background(moment), filing.as_utf8)
        after = replace(moment, origin=FileCopy(stamp, moment.text))
        self.warning = None if filing.as_utf8 else self.warning
        mistakes = " It has mistakes, which are listed under Table." if moment.scenario.file.errors else ""
        return Deed(after, f"saved {home.name}", notice=f"Saved {home.name}.{mistakes}", can_be_undone=False)

    def _with_both(self, moment: Moment, disk: OnDisk) -> Deed:
        """The file's changes, on top of the table's. Where the two differ, the table's stand."""
        name = self._home.name
        if moment.origin.stamp == ANOTHER:
            raise SkirmishError(f"this table did not come from {name}, so the two cannot be joined")
        text, clashes = merged(moment.origin.text, moment.text, disk.opened.text, ours_win=True)
        if error := (scenario := Scenario(text)).broken:
            raise SkirmishError(f"the changes in {name} do not fit: {error.message}")
        both = listed(list(dict.fromkeys(keys[:2][-1] for keys in clashes)), 4)
        notice = f"The table has the changes to {name}." + (f" Both changed {both}; the table's stand." if both else "")
        return replace(_taken_up(moment, disk, scenario, f"brought in the changes to {name}"), notice=notice)

    def followed(self, moment: Moment, disk: OnDisk) -> Deed | None:
        """What comes of a change on disk by itself. None if nothing does, or the players must be asked."""
        self._stamp, self.warning, text = disk.stamp, disk.opened.warning, disk.opened.text
        self._keep_its_picture(disk)
        if disk.stamp == moment.origin.stamp and text != moment.origin.text and disk.opened.warning:
            # An earlier skirmish guessed another code page, in which each byte was another letter.
            letters = str.maketrans(dict(zip(moment.origin.text, text, strict=False)))
            return _taken_up(moment, disk, Scenario(moment.text.translate(letters)), "")
        if disk.stamp in (ABSENT, moment.origin.stamp):
            return None
        if text == moment.text or (text == moment.origin.text and moment.origin.stamp != ANOTHER):
            self.restored = None if text == moment.text else self.restored
            return _taken_up(moment, disk, moment.scenario, "")
        return (
            None
            if has_work(moment)
            else _taken_up(moment, disk, disk.opened.scenario, "changed on disk, and this is the new version")
        )

    def picture(self, name: str) -> bytes:
        kept = self._journal.picture(name)
        return read_background(name, kept) if kept else self._home.background(name)

    def keep_picture(self, picture: bytes, moment: Moment) -> str:
        if len(picture) > LARGEST:
            raise SkirmishError(f"the background is over {LARGEST // 10**6} MB; use a smaller copy")
        # The one in use goes in again first, so that it is never the oldest.
        for each in (*filter(None, [self._background(moment)]), picture):
            self._journal.keep_picture(name := picture_name(each), each)
        return name

    def _keep_its_picture(self, disk: OnDisk) -> None:
        if picture := disk.opened.picture:
            self._journal.keep_picture(picture_name(picture), picture)

    def _background(self, moment: Moment) -> bytes | None:
        board = moment.scenario.table.board
        return self._journal.picture(board.background) if board and board.background else None


def _taken_up(moment: Moment, disk: OnDisk, scenario: Scenario, words: str) -> Deed:
    deed = with_scenario(moment, scenario, words)
    return replace(deed, after=replace(deed.after, origin=FileCopy(disk.stamp, disk.opened.text)))
