"""Each player's Undo and Redo."""

from dataclasses import replace

from skirmish.problems import SkirmishError
from skirmish.web.shared.journal import Journal, Player
from skirmish.web.shared.log import Log
from skirmish.web.shared.records import Deed, Stride, TableState, Way
from skirmish.web.shared.undoing import Overtaken, is_only_the_shots, taken_back


class History:
    """A stride that cannot be taken back is passed over, until somebody else's change may have freed it."""

    def __init__(self, journal: Journal, log: Log) -> None:
        self._journal, self._log = journal, log
        self._passed_over: dict[int, int] = {}  # each stride's revision, with its player

    def next_words(self, player: int, way: Way) -> str | None:
        return self._journal.next_words(player, way, self._passed_over)

    def note_a_change_by(self, player: int | None) -> None:
        self._passed_over = {revision: it for revision, it in self._passed_over.items() if it == player}

    def run_of(self, player: Player, run: str | None, now: TableState) -> Stride | None:
        """The stride that a change of this run goes on with, if nothing has come between."""
        stride = self._last(player, "undo") if run else None
        return stride if stride and (stride.run, stride.revision) == (run, now.revision) else None

    def remember(self, player: Player, deed: Deed, now: TableState, tag: str | None, run: Stride | None) -> None:
        if run:
            self._journal.drop(run)
        self._journal.drop_redos(player.number)
        before = run.before if run else now.moment
        stride = Stride(before, deed.after, deed.words, deed.subjects, deed.renaming, tag, now.revision + 1)
        self._journal.push(player.number, "undo", stride)

    def travelled(self, player: Player, way: Way, now: TableState) -> Deed:
        if (stride := self._last(player, way)) is None:
            too_old = way == "undo" and player.has_forgotten
            raise SkirmishError("your earlier changes are too old to undo" if too_old else f"you have nothing to {way}")
        try:
            self._check_the_name_is_still_its(player, stride)
            deed = taken_back(now.moment, stride)
        except Overtaken as why:
            self._pass_over(player, way, stride)
            raise Overtaken(f"cannot {way} “{stride.words}”: {why}") from None
        self._journal.drop(stride)
        back = Stride(now.moment, deed.after, stride.words, stride.subjects, deed.renaming, None, now.revision + 1)
        self._journal.push(player.number, "redo" if way == "undo" else "undo", back)
        done, errors = "undid" if way == "undo" else "redid", deed.after.scenario.table_errors
        is_newly_illegal = errors and not now.moment.scenario.table_errors
        notice = f"{done.title()} “{stride.words}”." + (f" Now {errors[0].what}." if is_newly_illegal else "")
        return replace(deed, words=f"{done} “{stride.words}”", subjects=stride.subjects, notice=notice)

    def _last(self, player: Player, way: Way) -> Stride | None:
        return self._journal.last_stride(player.number, way, self._passed_over)

    def _pass_over(self, player: Player, way: Way, stride: Stride) -> None:
        """A shot's dice and choices go together."""
        self._passed_over[stride.revision] = player.number
        while is_only_the_shots(stride) and (earlier := self._last(player, way)) and is_only_the_shots(earlier):
            self._passed_over[earlier.revision] = player.number

    def _check_the_name_is_still_its(self, player: Player, stride: Stride) -> None:
        if mine := stride.renaming:
            theirs = [it.renaming for it in self._log.since(stride.revision, but=player.number) if it.renaming]
            given, taken = (sum(it.section == mine.section and it[end] == mine.new for it in theirs) for end in (2, 1))
            if given > taken:
                raise Overtaken(f"something else is called {mine.new} now")
