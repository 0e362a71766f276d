"""Each player's Undo and Redo, on a table that others may have changed since."""

import math
from dataclasses import replace

from skirmish.errors import SkirmishError
from skirmish.files.yaml_edit import Edit, Remove, Set
from skirmish.files.yaml_merge import Keys, do_keys_overlap, find_differences, merge_texts
from skirmish.geometry.tolerances import LENGTH
from skirmish.scenario import Scenario
from skirmish.web.commands import alter_table, bears_on, has_dice, with_scenario
from skirmish.web.editing.entries import Rename
from skirmish.web.journal import Journal, Player
from skirmish.web.records import (
    ANOTHER,
    EVERYTHING,
    ChangeResult,
    FileCopy,
    Log,
    Renaming,
    Snapshot,
    TableState,
    UndoEntry,
    Way,
)

# Taking back one player's change, from a table that others may have changed since.

_PLACES = 9


class Overtaken(SkirmishError):
    """Taking it back would take back somebody else's change too."""


def is_only_the_shots(undo_entry: UndoEntry) -> bool:
    return replace(undo_entry.before, dispute=undo_entry.after.dispute) == undo_entry.after


def take_back(snapshot: Snapshot, undo_entry: UndoEntry) -> ChangeResult:
    before, after = undo_entry.before, undo_entry.after
    if snapshot.begun != after.begun:
        raise Overtaken("another table has been opened since")
    if before.begun != after.begun:
        if snapshot.text != after.text:
            raise Overtaken("that table has been changed since, and those changes must be undone first")
        return ChangeResult(replace(before, origin=_find_origin(snapshot, undo_entry)))
    if is_only_the_shots(undo_entry):
        if snapshot.dispute != after.dispute or bears_on(after.dispute, after.scenario, snapshot.scenario):
            raise Overtaken("the shot has changed since")
        return ChangeResult(replace(snapshot, dispute=before.dispute))
    if undo_entry.renaming:
        return _rename_back(snapshot, undo_entry.renaming)
    result = with_scenario(snapshot, _merge_back(snapshot, undo_entry), "", undo_entry.subjects)
    if (restored := replace(result.after, origin=_find_origin(snapshot, undo_entry))) == snapshot:
        raise Overtaken("it has been changed since")
    # The dice come back with the table that they were rolled for.
    same_table = not bears_on(before.dispute, before.scenario, restored.scenario)
    if before.dispute != after.dispute == snapshot.dispute and same_table and not has_dice(snapshot.dispute):
        restored = replace(restored, dispute=before.dispute)
    return replace(result, after=restored)


def _find_origin(snapshot: Snapshot, undo_entry: UndoEntry) -> FileCopy:
    """A table that no longer has what the file brought to it must ask before it overwrites that."""
    if undo_entry.before.origin == undo_entry.after.origin:
        return snapshot.origin
    return (
        undo_entry.before.origin
        if snapshot.origin == undo_entry.after.origin
        else snapshot.origin._replace(stamp=ANOTHER)
    )


def _rename_back(snapshot: Snapshot, renaming: Renaming) -> ChangeResult:
    try:
        if renaming.section == "things" and renaming.new not in snapshot.scenario.ids:
            raise SkirmishError(f"there is no {renaming.new} now")
        return alter_table(snapshot, Rename(do="rename", section=renaming.section, id=renaming.new, to=renaming.old))
    except SkirmishError as error:
        raise Overtaken(str(error)) from None


def _merge_back(snapshot: Snapshot, undo_entry: UndoEntry) -> Scenario:
    """What the change did by the way, such as giving a new table its attacks, stays if others now depend on it."""
    before, after = undo_entry.before.text, undo_entry.after.text
    if snapshot.text == after:
        return undo_entry.before.scenario
    others, subjects = find_differences(after, snapshot.text), undo_entry.subjects or [EVERYTHING]
    # A piece's shape and its openings make sense only together.
    clashes = [it for it in subjects if it[:1] == ("terrain",) and any(do_keys_overlap(it, other) for other in others)]
    for only in (None, subjects):
        try:
            text, found = merge_texts(after, before, snapshot.text, ours_win=False, only=only)
        except SkirmishError as error:
            raise Overtaken(str(error)) from None
        if clash := next((it or one for it in subjects for one in clashes + found if do_keys_overlap(it, one)), None):
            raise Overtaken(f"{_name_entry(clash)} has been changed since")
        if not (scenario := Scenario(text)).broken:
            return _with_all_in_place(scenario, snapshot, undo_entry)
    raise Overtaken("a later change depends on it")


def _name_entry(keys: Keys) -> str:
    return keys[:2][-1] if len(keys) > 1 else f"the {keys[0]}"


def _with_all_in_place(scenario: Scenario, snapshot: Snapshot, undo_entry: UndoEntry) -> Scenario:
    """A model that is placed from another, or touches it, must not be dragged along."""
    before, after, now = (it.scenario.table.models for it in (undo_entry.before, undo_entry.after, snapshot))
    edits: list[Edit] = []
    for name, model in scenario.table.models.items():
        goes_back = name in before and (name not in now or (name in after and after[name].at == now[name].at))
        wanted = (before if goes_back else now).get(name, model)
        is_stretched = model.touching and name in scenario.loaded.roster.arrangement.blamed
        if math.dist(model.at, wanted.at) > LENGTH or is_stretched:
            at = [round(part, _PLACES) for part in wanted.at]
            edits += [Set(("models", name, "at"), at), Remove(("models", name, "touching"))]
    return scenario.edit(edits) if edits else scenario


# Each player's Undo and Redo.


class History:
    """An undo entry that cannot be taken back is passed over, until somebody else's change may have freed it."""

    def __init__(self, journal: Journal, log: Log) -> None:
        self._journal, self._log = journal, log
        self._passed_over: dict[int, int] = {}  # each undo entry's revision, with its player

    def next_words(self, player: int, way: Way) -> str | None:
        return self._journal.next_words(player, way, self._passed_over)

    def note_a_change_by(self, player: int | None) -> None:
        self._passed_over = {revision: it for revision, it in self._passed_over.items() if it == player}

    def run_of(self, player: Player, run: str | None, now: TableState) -> UndoEntry | None:
        """The undo entry that a change of this run goes on with, if nothing has come between."""
        undo_entry = self._last(player, "undo") if run else None
        return undo_entry if undo_entry and (undo_entry.run, undo_entry.revision) == (run, now.revision) else None

    def remember(
        self, player: Player, result: ChangeResult, now: TableState, tag: str | None, run: UndoEntry | None
    ) -> None:
        if run:
            self._journal.drop(run)
        self._journal.drop_redos(player.number)
        before = run.before if run else now.snapshot
        undo_entry = UndoEntry(
            before, result.after, result.words, result.subjects, result.renaming, tag, now.revision + 1
        )
        self._journal.push(player.number, "undo", undo_entry)

    def travelled(self, player: Player, way: Way, now: TableState) -> ChangeResult:
        if (undo_entry := self._last(player, way)) is None:
            too_old = way == "undo" and player.has_forgotten
            raise SkirmishError("your earlier changes are too old to undo" if too_old else f"you have nothing to {way}")
        try:
            self._check_the_name_is_still_its(player, undo_entry)
            result = take_back(now.snapshot, undo_entry)
        except Overtaken as why:
            self._pass_over(player, way, undo_entry)
            raise Overtaken(f"cannot {way} “{undo_entry.words}”: {why}") from None
        self._journal.drop(undo_entry)
        back = UndoEntry(
            now.snapshot, result.after, undo_entry.words, undo_entry.subjects, result.renaming, None, now.revision + 1
        )
        self._journal.push(player.number, "redo" if way == "undo" else "undo", back)
        done, errors = "undid" if way == "undo" else "redid", result.after.scenario.table_errors
        is_newly_illegal = errors and not now.snapshot.scenario.table_errors
        notice = f"{done.title()} “{undo_entry.words}”." + (f" Now {errors[0].what}." if is_newly_illegal else "")
        return replace(result, words=f"{done} “{undo_entry.words}”", subjects=undo_entry.subjects, notice=notice)

    def _last(self, player: Player, way: Way) -> UndoEntry | None:
        return self._journal.get_last_entry(player.number, way, self._passed_over)

    def _pass_over(self, player: Player, way: Way, undo_entry: UndoEntry) -> None:
        """A shot's dice and choices go together."""
        self._passed_over[undo_entry.revision] = player.number
        while is_only_the_shots(undo_entry) and (earlier := self._last(player, way)) and is_only_the_shots(earlier):
            self._passed_over[earlier.revision] = player.number

    def _check_the_name_is_still_its(self, player: Player, undo_entry: UndoEntry) -> None:
        if mine := undo_entry.renaming:
            theirs = [it.renaming for it in self._log.since(undo_entry.revision, but=player.number) if it.renaming]
            given, taken = (sum(it.section == mine.section and it[end] == mine.new for it in theirs) for end in (2, 1))
            if given > taken:
                raise Overtaken(f"something else is called {mine.new} now")
