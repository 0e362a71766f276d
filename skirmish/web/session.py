"""The shared table, which makes changes one at a time and lends its scenario to each request."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from weakref import WeakKeyDictionary

from skirmish.check.run import list_failing
from skirmish.errors import SkirmishError
from skirmish.scenario import Scenario
from skirmish.tabletop.position import Table
from skirmish.text.terminal import safe
from skirmish.web import commands
from skirmish.web.board import Json, serialise_table, serialise_terrain
from skirmish.web.editing.cases import build_case
from skirmish.web.editing.change import Change
from skirmish.web.journal import MOST_ENTRIES, Player, open_journal_for
from skirmish.web.messages import Dispute
from skirmish.web.queries import serialise_problems
from skirmish.web.records import ChangeResult, FileCopy, Log, LogEntry, Receipt, Snapshot, TableState, UndoEntry
from skirmish.web.scenario_file import FileSync, Opened, ScenarioFile
from skirmish.web.shot import rule
from skirmish.web.undo import History, Overtaken

# Lending a scenario to one thread at a time, since no two may use one of shapely's shapes at once.
#
# Requests take turns, which is quickest. When one is slow, the next is lent a copy.

PATIENCE = 0.06  # seconds, after which a request is overtaken
_MOST_COPIES = 3  # that are kept of one scenario


class Pool:
    def __init__(self) -> None:
        self._copies = WeakKeyDictionary[Scenario, list[Scenario]]()
        self._lent: set[Scenario] = set()
        self._turn = threading.Condition()
        self._leader: Scenario | None = None
        self._overtaken_at = 0.0

    @contextmanager
    def borrow(self, scenario: Scenario, *, is_slow: bool = False) -> Iterator[Scenario]:
        """Yields the scenario or a copy of it. A request that is known to be slow gets a copy, and takes no turn."""
        with self._turn:
            while not is_slow and self._leader and (left := self._overtaken_at - time.monotonic()) > 0:
                self._turn.wait(left)
            copies = self._copies.setdefault(scenario, [])
            lent = next((it for it in (copies if is_slow else [scenario, *copies]) if it not in self._lent), None)
            if lent is None:
                copies.append(lent := Scenario(scenario.text))
                del copies[_MOST_COPIES:]
            self._lent.add(lent)
            if not is_slow:
                self._leader, self._overtaken_at = lent, time.monotonic() + PATIENCE
        try:
            yield lent
        finally:
            with self._turn:
                self._lent.remove(lent)
                self._leader = None if self._leader is lent else self._leader
                self._turn.notify_all()


ENTRIES_SHOWN = 60
_MOST_SIDES = 20


@dataclass(frozen=True)
class Display:
    """What pages are sent. `topic` changes when the ruling may. `players` are by their tokens, which nobody is sent."""

    snapshot: Snapshot
    topic: int
    text_revision: int  # at which the text last changed
    facts: Json
    terrain: list[Json]
    terrain_stamp: str
    players: Mapping[str, Json]


def _serialise_log_entry(entry: LogEntry) -> Json:
    keys = ("revision", "time", "player", "name", "words", "details", "renaming", "over")
    marks = {"cleared_dice": commands.CLEARED in entry.details, "tells_of_a_hit": commands.APPLIED in entry.words}
    return {key: getattr(entry, key) for key in keys} | marks


def order_sides(table: Table, before: Sequence[str]) -> list[str]:
    """Returns the sides in order of colour. Each keeps its place until it is gone and a new one takes that."""
    named = [*(it.side for it in table.models.values()), *(it.side for it in table.zones.values())]
    present, sides = dict.fromkeys(it for it in named if it is not None), list(before)
    for side in (it for it in present if it not in before):
        place = next((index for index, it in enumerate(sides) if it not in present), len(sides))
        sides[place : place + 1] = [side]
    return sides[:_MOST_SIDES]


LONGEST_NAME = 24
_LONGEST_WORDS = 300
_MOST_DETAILS = 100
_MOST_RECENT = 4
_CLASH_SECONDS = 30  # a change to the same thing after that is the next turn, and no clash

PreparedChange = Callable[[Snapshot], ChangeResult]


def list_failing_cases(scenario: Scenario) -> list[str]:
    """Returns the names of the cases that do not hold, if the table can be ruled on. It is slow."""
    return list_failing(scenario.loaded_if_any) if scenario.loaded_if_any and not scenario.table_errors else []


class SharedTable:
    """Each change is on the disk before anybody hears of it, and makes a new `display` for the pages to show."""

    def __init__(self, file: ScenarioFile) -> None:
        self.file, self.pool, self._lock = file, Pool(), threading.Lock()
        disk = file.read()
        self.journal, self._warnings = open_journal_for(file.path, disk.stamp)
        self._log = Log(self.journal.read_log(), MOST_ENTRIES)
        self._history, self.file_sync = History(self.journal, self._log), FileSync(file, self.journal, disk)
        fresh = Snapshot(disk.scenario, Dispute(), FileCopy(disk.stamp, disk.text))
        self.display: Display
        self._recent: dict[int, Scenario] = {}  # by revision, for questions that were on their way
        self._now = self.journal.read_state() or TableState(fresh, sides=order_sides(fresh.scenario.table, ()))
        self.file_sync.restored = self._now.time if self._now.snapshot.has_work else None
        self._follow_disk(disk)
        self._refresh_display()

    @property
    def warnings(self) -> list[str]:
        return [*self._warnings, *filter(None, [self.file_sync.warning])]

    @contextmanager
    def _take_turn(self) -> Iterator[None]:
        with self._lock, self.pool.borrow(self._now.snapshot.scenario) as scenario:
            self._now = replace(self._now, snapshot=replace(self._now.snapshot, scenario=scenario))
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
        with self._take_turn():
            with self.journal.transaction():
                self.journal.admit_player(token, time.time())
            self._refresh_display()

    def submit(self, submission: commands.Submission) -> Receipt:
        """Returns the receipt, once the change is made. A refusal raises SkirmishError, and nothing has changed."""
        if submission.table != self.journal.key:
            raise SkirmishError(f"that change was for another table, and the server now has {self.file.name}")
        while True:
            with self._lock:
                if receipt := self.journal.find_receipt(submission.id):
                    return receipt
                now = self._now
                self._check_is_the_same_shot(submission)
            ruled = self._rule_ahead(submission, now.snapshot)
            with self._take_turn():
                if self.journal.find_receipt(submission.id) or (ruled and self._now.shot != now.shot):
                    continue
                receipt, saved = self._make_change(submission, ruled), self._now.snapshot.scenario
            if submission.change.do == "save":
                with self.pool.borrow(saved, is_slow=True) as scenario:
                    if names := "; ".join(list_failing_cases(scenario)[:5]):
                        return replace(receipt, notice=f"{receipt.notice} Cases that no longer hold: {names}.")
            return receipt

    def _check_is_the_same_shot(self, submission: commands.Submission) -> None:
        """Refuses a shot that has changed, or two Rolls would roll twice, and Apply apply what was never seen."""
        if submission.shot not in (None, self._now.shot):
            cause = "".join(f" ({it.name} {it.words})" for it in self._log.list_since(submission.seen)[-1:])
            raise SkirmishError(f"the shot has just changed{cause}, so that was not done")

    def _rule_ahead(self, submission: commands.Submission, snapshot: Snapshot) -> PreparedChange | None:
        """Returns the change ready to make, if it needs a ruling. That may be slow, so it is done before its turn."""
        change = submission.change
        if not isinstance(change, commands.Throw | commands.Choose | commands.Settle):
            return None
        with self.pool.borrow(snapshot.scenario) as scenario:
            snapshot = replace(snapshot, scenario=scenario)
            if isinstance(change, commands.Throw):
                result = commands.throw_dice(snapshot, change)
            elif isinstance(change, commands.Choose):
                result = commands.choose_options(snapshot, change)
            elif change.do == "apply":
                return partial(commands.apply_shot_result, ruling=rule(scenario, snapshot.dispute)[0])
            else:
                return partial(commands.keep_case, case=build_case(scenario, snapshot.dispute))
        return lambda now: replace(result, after=replace(now, dispute=result.after.dispute))

    def _make_change(self, submission: commands.Submission, ruled: PreparedChange | None) -> Receipt:
        change, now, journal = submission.change, self._now, self.journal
        with journal.transaction():
            if submission.player not in journal.read_players():
                journal.admit_player(submission.player, time.time())
            player, refusal = journal.read_players()[submission.player], None
            run = self._history.find_run(player, submission.run, now)
            try:
                result = ruled(now.snapshot) if ruled else self._compute_result(submission, player, run)
            except Overtaken as why:  # it gets a receipt, or sending it again would undo the change before
                result, refusal = ChangeResult(now.snapshot), str(why)
            result = replace(result, words=result.words[:_LONGEST_WORDS])
            if result.after == now.snapshot and not isinstance(change, commands.FileCommand | commands.CallMe):
                result, run = replace(result, words=""), None
            elif result.can_be_undone and not isinstance(change, commands.UndoOrRedo):
                self._history.push_change(player, result, now, submission.run, run)
            state, entry = self._write_result(result, player, run)
            overtaken = self._log.list_overtaken(result.subjects, player.number)
            late = [it for it in overtaken if it.revision > submission.seen]
            warning = f"{late[0].name} had just {late[0].words}. Yours came later." if late and entry else None
            notice = " ".join(filter(None, [result.notice, warning])) or None
            receipt = Receipt(state.revision, result.made, notice, refusal, [now.shot, state.shot])
            journal.keep_receipt(submission.id, receipt)
        if isinstance(change, commands.FileCommand | commands.Begin):
            self.file_sync.note_answer()
        self._adopt_state(state, entry, run)
        return receipt

    def _compute_result(self, submission: commands.Submission, player: Player, run: UndoEntry | None) -> ChangeResult:
        snapshot, change = self._now.snapshot, submission.change
        if isinstance(change, commands.UndoOrRedo):
            return self._history.undo_or_redo(player, change.do, self._now)
        if isinstance(change, commands.CallMe):
            return self._rename_player(player, safe(" ".join(change.name.split()))[:LONGEST_NAME])
        for entry in self._log.list_since(submission.seen, but=player.number):
            if entry.is_another_table:
                raise SkirmishError(f"that was meant for the table as it was before {entry.name} {entry.words}")
        match change:
            case commands.Pick():
                return commands.pick_model(snapshot, change)
            case commands.Retype():
                return commands.retype_text(snapshot, change)
            case commands.Begin():
                return self.file_sync.begin_table(snapshot, change, self._now.revision + 1)
            case commands.FileCommand():
                return self.file_sync.run_file_command(snapshot, change)
        assert isinstance(change, Change)
        for renaming in filter(None, (entry.renaming for entry in self._log.list_since(submission.seen))):
            change = change.follow_renaming(*renaming)
        return commands.alter_table(snapshot, change, run.before if run else None)

    def _rename_player(self, player: Player, name: str) -> ChangeResult:
        if re.fullmatch(r"player ?\d+", name.casefold()) and name != f"Player {player.number}":
            raise SkirmishError(f"{name} is what a newcomer may be called; choose another name")
        if not name or any(it.name == name and it != player for it in self.journal.read_players().values()):
            raise SkirmishError(f"another player is called {name}; choose another name" if name else "type a name")
        self.journal.rename_player(player.number, name)
        words = "" if name == player.name else f"is now called {name}"
        return ChangeResult(self._now.snapshot, words, can_be_undone=False)

    def _write_result(
        self, result: ChangeResult, player: Player | None, run: UndoEntry | None
    ) -> tuple[TableState, LogEntry | None]:
        """Returns the next state and its log entry, if any, once both are in the journal."""
        now, snapshot = self._now, result.after
        before, after = now.snapshot.scenario, snapshot.scenario
        is_new_shot = snapshot.dispute != now.snapshot.dispute or commands.could_alter_shot(
            snapshot.dispute, before, after
        )
        shot = now.shot + 1 if is_new_shot else now.shot
        state = TableState(snapshot, now.revision + 1, shot, order_sides(after.table, now.sides), time.time())
        self.journal.keep_state(state)
        if not result.words:
            return state, None
        number, name = (player.number, player.name) if player else (None, self.file.name)
        overtaken = self._log.list_overtaken(result.subjects, number) if player else []
        entry = LogEntry(
            *(state.revision, state.time, number, name, result.words),
            details=[it[: 2 * _LONGEST_WORDS] for it in result.details[:_MOST_DETAILS]],
            subjects=result.subjects,
            renaming=result.renaming,
            tape=result.tape,
            over=sorted({it.player for it in overtaken if it.player and state.time - it.time < _CLASH_SECONDS}),
            is_another_table=snapshot.begun != now.snapshot.begun,
        )
        self.journal.append_to_log(entry, run.revision if run else None)
        return state, entry

    def _adopt_state(self, state: TableState, entry: LogEntry | None, run: UndoEntry | None) -> None:
        if entry:
            if earlier := run and next((it for it in reversed(self._log) if it.revision == run.revision), None):
                self._log.remove(earlier)
            self._log.append(entry)
            self._history.note_a_change_by(entry.player)
        self._now = state
        self._refresh_display()

    def _refresh_display(self) -> None:
        now, last = self._now, getattr(self, "display", None)
        snapshot, scenario = now.snapshot, now.snapshot.scenario
        topic, stamp = last.topic if last else 0, scenario.terrain_stamp
        if last and (last.snapshot.text, last.snapshot.dispute) != (snapshot.text, snapshot.dispute):
            topic += 1
        text_revision = last.text_revision if last and last.snapshot.text == snapshot.text else now.revision
        shown = list(islice(reversed(self._log), ENTRIES_SHOWN))
        facts: Json = {
            "revision": now.revision,
            "text_revision": text_revision,
            "topic": topic,
            "shot": now.shot,
            "text": snapshot.text,
            "table": serialise_table(scenario, now.sides),
            "problems": serialise_problems(scenario),
            "dispute": snapshot.dispute.model_dump(),
            "modifiers": commands.list_modifiers(snapshot.dispute),
            "file": self.file_sync.serialise_file(snapshot) | {"warnings": self.warnings},
            "last_move": next((entry.tape for entry in shown if entry.tape), None),
            "log": [_serialise_log_entry(entry) for entry in shown],
        }
        players: dict[str, Json] = {
            token: it._asdict() | {way: self._history.get_last_words(it.number, way) for way in ("undo", "redo")}
            for token, it in self.journal.read_players().items()
        }
        terrain = last.terrain if last and last.terrain_stamp == stamp else serialise_terrain(scenario)
        recent = self._recent | {text_revision: scenario}
        self._recent = dict(list(recent.items())[-_MOST_RECENT:])
        self.display = Display(snapshot, topic, text_revision, facts, terrain, stamp, players)

    def look_at_the_file(self) -> None:
        """Takes up a newer file, unless that would drop unsaved work. Then the pages ask."""
        with self._take_turn():
            if self.file_sync.refresh_stamp():
                with suppress(SkirmishError):  # they show that it has changed, and opening it says what is wrong
                    self._follow_disk(self.file.read())
                self._refresh_display()

    def _follow_disk(self, disk: Opened) -> None:
        with self.journal.transaction():
            result = self.file_sync.follow_disk(self._now.snapshot, disk)
            written = result and self._write_result(result, None, None)
        if written:
            self._adopt_state(*written, None)

    def read_picture(self, name: str) -> bytes:
        with self._lock:
            return self.file_sync.read_picture(name)

    def keep_picture(self, picture: bytes) -> str:
        """Returns the name under which the picture is now kept, for the board's `background`."""
        with self._take_turn(), self.journal.transaction():
            return self.file_sync.keep_picture(picture, self._now.snapshot)

    def list_log(self) -> list[LogEntry]:
        with self._lock:
            return list(self._log)
