"""The shared table and its file: saving, opening, and what to do when the file changes."""

from dataclasses import replace
from typing import Literal

from skirmish.document.merging import merged
from skirmish.problems import SkirmishError
from skirmish.views.words.figures import listed
from skirmish.web.desks import remembered
from skirmish.web.draft import BLANK, Draft
from skirmish.web.home import ABSENT, Home, OnDisk
from skirmish.web.messages import Dispute
from skirmish.web.shared.altering import with_text
from skirmish.web.shared.records import ANOTHER, Deed, FileCopy, Moment
from skirmish.web.shared.requests import Begin

FileState = Literal["new", "same", "changed", "deleted", "another"]


def file_state(origin: FileCopy, stamp: str) -> FileState:
    """`stamp` is the file's as it now is."""
    if stamp == origin.stamp:
        return "new" if stamp == ABSENT else "same"
    return "deleted" if stamp == ABSENT else "another" if origin.stamp == ANOTHER else "changed"


def has_work(moment: Moment) -> bool:
    return moment.text != moment.origin.text


def saved(moment: Moment, home: Home, over: str | None, picture: bytes | None) -> Deed:
    """Raises ChangedOnDisk if that would overwrite what the players have not seen."""
    stamp = home.save(moment.text, ABSENT if home.stamp() == ABSENT else over or moment.origin.stamp, picture)
    mistakes = " It has mistakes, which are listed under Table." if remembered(moment.text).file.errors else ""
    after = replace(moment, origin=FileCopy(stamp, moment.text))
    return Deed(after, f"saved {home.name}", notice=f"Saved {home.name}.{mistakes}", can_be_undone=False)


def about_cases(text: str) -> str:
    """Slow, as it rules on each."""
    failing = Draft.of(text).failing_cases()
    return f" Cases that no longer hold: {'; '.join(failing[:5])}." if failing else ""


def begun(moment: Moment, begin: Begin, home: Home) -> Deed:
    text, origin = begin.text or BLANK, moment.origin
    remembered(text)  # refuses what the page could never show
    if home.can_save and origin.stamp != ABSENT and text != origin.text:
        origin = origin._replace(stamp=ANOTHER)
    return Deed(Moment(text, Dispute(), origin), f"opened {begin.name}" if begin.text else "started an empty table")


def taken_up(moment: Moment, disk: OnDisk, words: str) -> Deed:
    deed = with_text(moment, disk.opened.text, words)
    return replace(deed, after=replace(deed.after, origin=FileCopy(disk.stamp, disk.opened.text)))


def followed(moment: Moment, disk: OnDisk) -> Deed | None:
    """What comes of a change on disk by itself. None if the players must be asked."""
    is_only_saved_again = disk.opened.text == moment.origin.text and moment.origin.stamp != ANOTHER
    if disk.opened.text == moment.text or is_only_saved_again:
        return Deed(replace(moment, origin=FileCopy(disk.stamp, disk.opened.text)))
    return None if has_work(moment) else taken_up(moment, disk, "changed on disk, and this is the new version")


def with_both(moment: Moment, disk: OnDisk, name: str) -> Deed:
    """The file's changes, on top of the table's. Where the two differ, the table's stand."""
    text, clashes = merged(moment.origin.text, moment.text, disk.opened.text, ours_win=True)
    if moment.origin.stamp == ANOTHER or (error := remembered(text).broken):
        why = "this table did not come from it" if moment.origin.stamp == ANOTHER else error and error.message
        raise SkirmishError(f"the changes in {name} do not fit: {why}")
    deed = with_text(moment, text, f"brought in the changes to {name}")
    both = listed(list(dict.fromkeys(keys[:2][-1] for keys in clashes)), 4)
    notice = f"The table has the changes to {name}." + (f" Both changed {both}; the table's stand." if both else "")
    return replace(deed, after=replace(deed.after, origin=FileCopy(disk.stamp, disk.opened.text)), notice=notice)
