"""The shared table. Changes are made one at a time, and each is on the disk before anybody hears of it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.views.terminal import safe
from skirmish.web.dispute import rule
from skirmish.web.editing.change import Change
from skirmish.web.editing.keeping import case_of
from skirmish.web.home import Home, OnDisk
from skirmish.web.messages import Dispute
from skirmish.web.pool import Pool
from skirmish.web.shared import altering, filing, shooting
from skirmish.web.shared.display import Display, display_of, sides_of
from skirmish.web.shared.filing import Filer
from skirmish.web.shared.history import History
from skirmish.web.shared.journal import MOST_ENTRIES, Player
from skirmish.web.shared.log import Log
from skirmish.web.shared.records import Deed, FileCopy, LogEntry, Moment, Receipt, Stride, TableState
from skirmish.web.shared.requests import Begin, CallMe, Choose, Filing, Pick, Retype, Settle, Submission, Throw, Travel
from skirmish.web.shared.shelf import journal_for
from skirmish.web.shared.undoing import Overtaken

LONGEST_NAME = 24
_LONGEST_WORDS = 300
_MOST_DETAILS = 100
_MOST_RECENT = 4

Doing = Callable[[Moment], Deed]


class SharedTable:
    """`display` is what the pages show. It never changes: each change makes a new one."""

    def __init__(self, home: Home) -> None:
        self.home, self.pool, self._lock = home, Pool(), threading.Lock()
        disk = home.read()
        self.journal, self._warnings = journal_for(home.path, disk.stamp)
        self._log = Log(self.journal.log(), MOST_ENTRIES)
        self._history, self.filer = History(self.journal, self._log), Filer(home, self.journal, disk)
        fresh = Moment(disk.opened.scenario, Dispute(), FileCopy(disk.stamp, disk.opened.text))
        self.display: Display
        self._recent: dict[int, Scenario] = {}  # by revision, for questions that were on their way
        self._now = self.journal.state() or TableState(fresh, sides=sides_of(fresh.scenario.table, ()))
        self.filer.restored = self._now.time if filing.has_work(self._now.moment) else None
        self._follow(disk)
        self._show()

    @property
    def warnings(self) -> list[str]:
        return [*self._warnings, *filter(None, [self.filer.warning])]

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock, self.pool.borrow(self._now.moment.scenario) as scenario:
            self._now = replace(self._now, moment=replace(self._now.moment, scenario=scenario))
            yield

    @contextmanager
    def borrow(self, revision: int, *, is_slow: bool = False) -> Iterator[Scenario]:
        """Yields the scenario that a page showed at that `text_revision`, for this thread alone."""
        if (scenario := self._recent.get(revision)) is None:
            raise SkirmishError("the table has changed since that was asked")
        with self.pool.borrow(scenario, is_slow=is_slow) as lent:
            yield lent

    def close(self) -> None:
        with self._lock:
            self.journal.close()

    def admit(self, token: str) -> None:
        with self._turn():
            with self.journal.writing():
                self.journal.admit(token, time.time())
            self._show()

    def submit(self, submission: Submission) -> Receipt:
        """Raises SkirmishError if it is refused, and then nothing has changed."""
        if submission.table != self.journal.key:
            raise SkirmishError(f"that change was for another table, and the server now has {self.home.name}")
        while True:
            with self._lock:
                if receipt := self.journal.receipt(submission.id):
                    return receipt
                now = self._now
                self._check_is_the_same_shot(submission)
            ruled = self._ruled(submission, now.moment)
            with self._turn():
                if self.journal.receipt(submission.id) or (ruled and self._now.shot != now.shot):
                    continue
                receipt, saved = self._make(submission, ruled), self._now.moment.scenario
            if submission.change.do == "save":
                with self.pool.borrow(saved, is_slow=True) as scenario:
                    return replace(receipt, notice=f"{receipt.notice}{filing.about_cases(scenario)}")
            return receipt

    def _check_is_the_same_shot(self, submission: Submission) -> None:
        """Or two players who both press Roll would roll twice, and Apply might apply what its player never saw."""
        if submission.shot not in (None, self._now.shot):
            cause = "".join(f" ({it.name} {it.words})" for it in self._log.since(submission.seen)[-1:])
            raise SkirmishError(f"the shot has just changed{cause}, so that was not done")

    def _ruled(self, submission: Submission, moment: Moment) -> Doing | None:
        """Whatever needs a ruling, which may be slow, is worked out before its turn comes."""
        change = submission.change
        if not isinstance(change, Throw | Choose | Settle):
            return None
        with self.pool.borrow(moment.scenario) as scenario:
            moment = replace(moment, scenario=scenario)
            if isinstance(change, Throw | Choose):
                deed = shooting.thrown(moment, change) if isinstance(change, Throw) else shooting.chosen(moment, change)
                return lambda now: replace(deed, after=replace(now, dispute=deed.after.dispute))
            if change.do == "apply":
                ruling, _ = rule(moment.scenario, moment.dispute)
                return lambda now: altering.result_applied(now, ruling)
            case = case_of(moment.scenario, moment.dispute)
            return lambda now: altering.case_kept(now, case)

    def _make(self, submission: Submission, ruled: Doing | None) -> Receipt:
        change, now, journal = submission.change, self._now, self.journal
        with journal.writing():
            if submission.player not in journal.players():
                journal.admit(submission.player, time.time())
            player, refusal = journal.players()[submission.player], None
            run = self._history.run_of(player, submission.run, now)
            try:
                deed = ruled(now.moment) if ruled else self._deed(submission, player, run)
            except Overtaken as why:  # it gets a receipt, or sending it again would undo the change before
                deed, refusal = Deed(now.moment), str(why)
            deed = replace(deed, words=deed.words[:_LONGEST_WORDS])
            if deed.after == now.moment and not isinstance(change, Filing | CallMe):
                deed, run = replace(deed, words=""), None
            elif deed.can_be_undone and not isinstance(change, Travel):
                self._history.remember(player, deed, now, submission.run, run)
            state, entry = self._written(deed, player, run)
            late = [it for it in self._log.overtaken(deed.subjects, player.number) if it.revision > submission.seen]
            notices = [deed.notice, *(f"{it.name} had just {it.words}. Yours came later." for it in late[:1] if entry)]
            notice = " ".join(filter(None, notices)) or None
            receipt = Receipt(state.revision, deed.made, notice, refusal, [now.shot, state.shot])
            journal.issue(submission.id, receipt)
        if isinstance(change, Filing | Begin):
            self.filer.settle()
        self._advance(state, entry, run)
        return receipt

    def _deed(self, submission: Submission, player: Player, run: Stride | None) -> Deed:
        moment, change = self._now.moment, submission.change
        if isinstance(change, Travel):
            return self._history.travelled(player, change.do, self._now)
        if isinstance(change, CallMe):
            return self._called(player, safe(" ".join(change.name.split()))[:LONGEST_NAME])
        for entry in self._log.since(submission.seen, but=player.number):
            if entry.is_another_table:
                raise SkirmishError(f"that was meant for the table as it was before {entry.name} {entry.words}")
        match change:
            case Pick():
                return shooting.picked(moment, change)
            case Retype():
                return altering.retyped(moment, change)
            case Begin():
                return self.filer.begun(moment, change, self._now.revision + 1)
            case Filing():
                return self.filer.filed(moment, change)
        assert isinstance(change, Change)
        for renaming in filter(None, (entry.renaming for entry in self._log.since(submission.seen))):
            change = change.follow_renaming(*renaming)
        return altering.altered(moment, change, run.before if run else None)

    def _called(self, player: Player, name: str) -> Deed:
        if not name or any(it.name == name and it != player for it in self.journal.players().values()):
            raise SkirmishError(f"another player is called {name}; choose another name" if name else "type a name")
        self.journal.call(player.number, name)
        return Deed(self._now.moment, f"is now called {name}" * (name != player.name), can_be_undone=False)

    def _written(self, deed: Deed, player: Player | None, run: Stride | None) -> tuple[TableState, LogEntry | None]:
        now, moment = self._now, deed.after
        before, after = now.moment.scenario, moment.scenario
        shot = now.shot + (moment.dispute != now.moment.dispute or shooting.bears_on(moment.dispute, before, after))
        state = TableState(moment, now.revision + 1, shot, sides_of(after.table, now.sides), time.time())
        self.journal.keep_state(state)
        if not deed.words:
            return state, None
        number, name = (player.number, player.name) if player else (None, self.home.name)
        entry = LogEntry(
            *(state.revision, state.time, number, name, deed.words),
            details=[it[: 2 * _LONGEST_WORDS] for it in deed.details[:_MOST_DETAILS]],
            subjects=deed.subjects,
            renaming=deed.renaming,
            over=sorted({it.player for it in self._log.overtaken(deed.subjects, number) if it.player and player}),
            is_another_table=moment.begun != now.moment.begun,
        )
        self.journal.enter(entry, run.revision if run else None)
        return state, entry

    def _advance(self, state: TableState, entry: LogEntry | None, run: Stride | None) -> None:
        if entry:
            if run and self._log and self._log[-1].revision == run.revision:
                self._log.pop()
            self._log.append(entry)
            self._history.note_a_change_by(entry.player)
        self._now = state
        self._show()

    def _show(self) -> None:
        file = self.filer.facts(self._now.moment) | {"warnings": self.warnings}
        last = getattr(self, "display", None)
        display = display_of(self._now, file, self._log, self.journal.players(), self._history, last)
        recent = self._recent | {display.text_revision: display.moment.scenario}
        self._recent, self.display = dict(list(recent.items())[-_MOST_RECENT:]), display

    def look_at_the_file(self) -> None:
        """A newer file is taken up, unless that would drop unsaved work. Then the pages ask."""
        with self._turn():
            if self.filer.has_changed():
                with suppress(SkirmishError):  # they show that it has changed, and opening it says what is wrong
                    self._follow(self.home.read())
                self._show()

    def _follow(self, disk: OnDisk) -> None:
        with self.journal.writing():
            deed = self.filer.followed(self._now.moment, disk)
            written = deed and self._written(deed, None, None)
        if written:
            self._advance(*written, None)

    def picture(self, name: str) -> bytes:
        with self._lock:
            return self.filer.picture(name)

    def keep_picture(self, picture: bytes) -> str:
        """Returns its name, for the board's `background`."""
        with self._turn(), self.journal.writing():
            return self.filer.keep_picture(picture, self._now.moment)

    def log(self) -> list[LogEntry]:
        with self._lock:
            return list(self._log)
