"""The shared table. Changes are made one at a time, and each is on the disk before anybody hears of it."""

import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from skirmish.document.merging import overlap
from skirmish.problems import SkirmishError
from skirmish.views.pictures.table.background import LARGEST
from skirmish.views.terminal import safe
from skirmish.web.desks import Desks, remembered
from skirmish.web.dispute import rule
from skirmish.web.editing.keeping import case_of
from skirmish.web.home import ABSENT, Home, OnDisk
from skirmish.web.messages import Alteration, Dispute, Settle
from skirmish.web.opening import picture_name
from skirmish.web.shared import altering, filing, shooting
from skirmish.web.shared.display import Display, display_of, sides_of
from skirmish.web.shared.journal import MOST_ENTRIES, Journal, Player
from skirmish.web.shared.records import Deed, FileCopy, LogEntry, Moment, Receipt, Stride, TableState, Way
from skirmish.web.shared.requests import Begin, CallMe, Choose, Filing, Pick, Retype, Submission, Throw, Travel
from skirmish.web.shared.undoing import Overtaken, is_only_the_shots, taken_back

LONGEST_NAME = 24
_LONGEST_WORDS = 300

Doing = Callable[[Moment], Deed]


class SharedTable:
    """`display` is what the pages show. It never changes: each change makes a new one."""

    def __init__(self, home: Home) -> None:
        self.home, self.desks, self._lock = home, Desks(), threading.Lock()
        disk = home.read()
        try:
            self.journal = Journal.for_table(home.key)
        except (OSError, sqlite3.Error):
            self.journal = Journal(None)  # the terminal and the page both say so
        self._stamp, self._notes = disk.stamp, disk.opened.notes
        self._log = deque(self.journal.log(), MOST_ENTRIES)
        fresh = Moment(disk.opened.text, Dispute(), FileCopy(disk.stamp, disk.opened.text))
        self.display: Display
        with self.desks.taken(fresh.text):
            self._now = self.journal.state() or TableState(fresh, sides=sides_of(remembered(fresh.text).table, ()))
            self.restored = self._now.time if filing.has_work(self._now.moment) else None
            self._show()
            self._follow(disk)

    def close(self) -> None:
        with self._lock:
            self.journal.close()

    def admit(self, token: str) -> None:
        with self._lock, self.desks.taken(self._now.moment.text):
            with self.journal.writing():
                self.journal.admit(token, time.time())
            self._show()

    def submit(self, submission: Submission) -> Receipt:
        """Raises SkirmishError if it is refused, and then nothing has changed."""
        if submission.table != self.home.key:
            raise SkirmishError(f"that change was for another table, and the server now has {self.home.name}")
        while True:
            with self._lock:
                if receipt := self.journal.receipt(submission.id):
                    return receipt
                now = self._now
                self._check_is_the_same_shot(submission)
            ruled = self._ruled(submission, now.moment)
            with self._lock, self.desks.taken(self._now.moment.text):
                if self.journal.receipt(submission.id) or (ruled and self._now.shot != now.shot):
                    continue
                receipt, text = self._make(submission, ruled), self._now.moment.text
            if submission.change.do == "save":
                return replace(receipt, notice=f"{receipt.notice}{filing.about_cases(text)}")
            return receipt

    def _check_is_the_same_shot(self, submission: Submission) -> None:
        """Or two players who both press Roll would roll twice, and Apply might apply what its player never saw."""
        if submission.shot not in (None, self._now.shot):
            last = self._log[-1] if self._log and self._log[-1].revision > submission.seen else None
            cause = f" ({last.name} {last.words})" if last else ""
            raise SkirmishError(f"the shot has just changed{cause}, so that was not done")

    def _ruled(self, submission: Submission, moment: Moment) -> Doing | None:
        """Whatever needs a ruling, which may be slow, is worked out before its turn comes."""
        change = submission.change
        if not isinstance(change, Throw | Choose) and change.do not in ("apply", "keep_case"):
            return None
        with self.desks.taken(moment.text):
            if isinstance(change, Throw | Choose):
                deed = shooting.thrown(moment, change) if isinstance(change, Throw) else shooting.chosen(moment, change)
                return lambda now: replace(deed, after=replace(now, dispute=deed.after.dispute))
            if change.do == "apply":
                ruling, _ = rule(remembered(moment.text), moment.dispute)
                return lambda now: altering.result_applied(now, ruling)
            case = case_of(remembered(moment.text), moment.dispute)
            return lambda now: altering.case_kept(now, case)

    def _make(self, submission: Submission, ruled: Doing | None) -> Receipt:
        change, moment, journal = submission.change, self._now.moment, self.journal
        with journal.writing():
            if submission.player not in journal.players():
                journal.admit(submission.player, time.time())
            player, run = journal.players()[submission.player], None
            if isinstance(change, Travel):
                deed, refusal = self._travelled(player, change.do)
            else:
                run = self._run_of(player, submission.run)
                deed, refusal = ruled(moment) if ruled else self._deed(submission, player, run), None
                if deed.after == moment and not isinstance(change, Filing | CallMe):
                    deed, run = replace(deed, words=""), None
                elif deed.can_be_undone:
                    self._remember(player, deed, submission.run, run)
            state, entry = self._written(deed, player, run)
            late = [it for it in self._earlier(deed, player) if it.revision > submission.seen] if entry else []
            notices = [deed.notice, *(f"{it.name} had just {it.words}. Yours came later." for it in late[:1])]
            receipt = Receipt(state.revision, deed.made, " ".join(filter(None, notices)) or None, refusal)
            journal.issue(submission.id, receipt)
        if isinstance(change, Filing | Begin):
            self.restored, self._stamp = None, self.home.stamp()
        self._advance(state, entry, run)
        return receipt

    def _deed(self, submission: Submission, player: Player, run: Stride | None) -> Deed:
        moment, home = self._now.moment, self.home
        match change := submission.change:
            case Pick():
                return shooting.picked(moment, change)
            case Retype():
                return altering.retyped(moment, change)
            case Begin():
                return filing.begun(moment, change, home)
            case Filing(do="save"):
                return filing.saved(moment, home, change.over, self._background())
            case Filing(do="resume"):
                return Deed(moment, can_be_undone=False)
            case Filing(do="revert"):
                return filing.taken_up(moment, self._read(), f"went back to {home.name}")
            case Filing():
                return filing.with_both(moment, self._read(), home.name)
            case CallMe():
                return self._called(player, safe(" ".join(change.name.split()))[:LONGEST_NAME])
            case Settle():
                return altering.altered(moment, change)
        assert isinstance(change, Alteration)
        unseen = [entry for entry in self._log if entry.revision > submission.seen]
        for renaming in filter(None, (entry.renaming for entry in unseen)):
            change = altering.under_its_new_name(change, renaming)
        return altering.altered(moment, change, run.before if run else None)

    def _called(self, player: Player, name: str) -> Deed:
        if not name or any(it.name == name and it != player for it in self.journal.players().values()):
            raise SkirmishError(f"another player is called {name}; choose another name" if name else "type a name")
        self.journal.call(player.number, name)
        return Deed(self._now.moment, f"is now called {name}" * (name != player.name), can_be_undone=False)

    def _run_of(self, player: Player, run: str | None) -> Stride | None:
        """The stride that this change goes on with, if nothing has come between."""
        stride = self.journal.last_stride(player.number, "undo") if run else None
        return stride if stride and (stride.run, stride.revision) == (run, self._now.revision) else None

    def _remember(self, player: Player, deed: Deed, tag: str | None, run: Stride | None) -> None:
        before, revision = run.before if run else self._now.moment, self._now.revision + 1
        if run:
            self.journal.drop(run)
        self.journal.drop_redos(player.number)
        stride = Stride(before, deed.after, deed.words[:_LONGEST_WORDS], deed.subjects, deed.renaming, tag, revision)
        self.journal.push(player.number, "undo", stride)

    def _travelled(self, player: Player, way: Way) -> tuple[Deed, str | None]:
        """With why it is refused, if it is. That stride is dropped all the same, or none before it could be reached."""
        moment, journal = self._now.moment, self.journal
        if (stride := journal.last_stride(player.number, way)) is None:
            too_old = way == "undo" and player.has_forgotten
            raise SkirmishError("your earlier changes are too old to undo" if too_old else f"you have nothing to {way}")
        journal.drop(stride)
        try:
            deed = taken_back(moment, stride)
        except Overtaken as why:
            while (
                is_only_the_shots(stride) and (it := journal.last_stride(player.number, way)) and is_only_the_shots(it)
            ):
                journal.drop(it)
            return Deed(moment), f"cannot {way} “{stride.words}”: {why}"
        back = Stride(moment, deed.after, stride.words, stride.subjects, deed.renaming, None, self._now.revision + 1)
        journal.push(player.number, "redo" if way == "undo" else "undo", back)
        done = "undid" if way == "undo" else "redid"
        return replace(deed, words=f"{done} “{stride.words}”", notice=f"{done.title()} “{stride.words}”."), None

    def _earlier(self, deed: Deed, player: Player | None) -> list[LogEntry]:
        """The last change to each of the deed's things, where that was another player's."""
        found = (
            next((entry for entry in reversed(self._log) if any(overlap(keys, it) for it in entry.subjects)), None)
            for keys in deed.subjects
        )
        return [entry for entry in found if entry and player and entry.player not in (None, player.number)]

    def _written(
        self, deed: Deed, player: Player | None, run: Stride | None = None
    ) -> tuple[TableState, LogEntry | None]:
        now, moment, entry = self._now, deed.after, None
        before, after = remembered(now.moment.text), remembered(moment.text)
        shot = now.shot + (moment.dispute != now.moment.dispute or shooting.bears_on(moment.dispute, before, after))
        state = TableState(moment, now.revision + 1, shot, sides_of(after.table, now.sides), time.time())
        self.journal.keep_state(state)
        if deed.words:
            over = sorted({it.player for it in self._earlier(deed, player) if it.player})
            number, name = (player.number, player.name) if player else (None, self.home.name)
            words, details = deed.words[:_LONGEST_WORDS], [it[: 2 * _LONGEST_WORDS] for it in deed.details[:100]]
            entry = LogEntry(
                state.revision, state.time, number, name, words, details, deed.subjects, deed.renaming, over
            )
            self.journal.enter(entry, run.revision if run else None)
        return state, entry

    def _advance(self, state: TableState, entry: LogEntry | None, run: Stride | None = None) -> None:
        if entry and run and self._log and self._log[-1].revision == run.revision:
            self._log.pop()
        self._log.extend([entry] if entry else [])
        self._now = state
        self._show()

    def _show(self) -> None:
        moment, home = self._now.moment, self.home
        file = {
            "name": home.name,
            "key": home.key,
            "can_save": home.can_save,
            "has_work": filing.has_work(moment),
            "state": filing.file_state(moment.origin, self._stamp),
            "stamp": self._stamp,
            "restored": self.restored,
            "is_kept": self.journal.path is not None,
            "notes": self._notes,
        }
        self.display = display_of(self._now, file, self._log, self.journal, getattr(self, "display", None))

    def look_at_the_file(self) -> None:
        """A newer file is taken up, unless that would drop unsaved work. Then the pages ask."""
        with self._lock, self.desks.taken(self._now.moment.text):
            if (stamp := self.home.stamp()) != self._stamp:
                self._stamp = stamp
                self._show()
                with suppress(SkirmishError):  # they show that it has changed, and opening it says what is wrong
                    self._follow(self.home.read())

    def _follow(self, disk: OnDisk) -> None:
        moment, deed = self._now.moment, None
        if disk.opened.picture:
            with self.journal.writing():
                self.journal.keep_picture(picture_name(disk.opened.picture), disk.opened.picture)
        if disk.stamp not in (ABSENT, moment.origin.stamp):
            deed = filing.followed(moment, disk)
        if deed:
            with self.journal.writing():
                written = self._written(deed, None)
            self._stamp, self.restored = disk.stamp, self.restored if filing.has_work(deed.after) else None
            self._advance(*written)

    def _read(self) -> OnDisk:
        if (disk := self.home.read()).stamp == ABSENT:
            raise SkirmishError(f"there is no file {self.home.name} to go back to")
        if disk.opened.picture:
            self.journal.keep_picture(picture_name(disk.opened.picture), disk.opened.picture)
        return disk

    def _background(self) -> bytes | None:
        board = remembered(self._now.moment.text).table.board
        return self.journal.picture(board.background) if board and board.background else None

    def picture(self, name: str) -> bytes:
        with self._lock:
            return self.journal.picture(name) or self.home.background(name)[1]

    def keep_picture(self, picture: bytes) -> str:
        """Returns its name, for the board's `background`."""
        if len(picture) > LARGEST:
            raise SkirmishError(f"the background is over {LARGEST // 10**6} MB; use a smaller copy")
        name = picture_name(picture)
        with self._lock, self.desks.taken(self._now.moment.text), self.journal.writing():
            # The one in use goes in again first, so that it is never the oldest.
            for each in filter(None, (self._background(), picture)):
                self.journal.keep_picture(picture_name(each), each)
        return name

    def log(self) -> list[LogEntry]:
        with self._lock:
            return list(self._log)
