"""Each player's Undo and Redo, on a table that others may have changed since."""

import math
from dataclasses import replace

from skirmish.errors import SkirmishError
from skirmish.files.yaml_edit import Edit
from skirmish.files.yaml_merge import do_keys_overlap, find_differences, merge_texts
from skirmish.geometry.tolerances import LENGTH
from skirmish.scenario import Scenario
from skirmish.web import records
from skirmish.web.commands import APPLIED, alter_table, could_alter_shot, with_scenario
from skirmish.web.editing.change import FINE_PLACES, plan_keys
from skirmish.web.editing.entries import Rename
from skirmish.web.journal import Journal, Player
from skirmish.web.records import ChangeResult, FileCopy, Log, Snapshot, TableState, UndoEntry, Way


class Overtaken(SkirmishError):
    """Taking it back would take back somebody else's change too."""


def changes_only_the_shot(entry: UndoEntry) -> bool:
    """Returns whether the entry changed the shot's choices or dice, and nothing else."""
    return replace(entry.before, dispute=entry.after.dispute) == entry.after


def take_back(snapshot: Snapshot, entry: UndoEntry) -> ChangeResult:
    """Returns the table with that change undone. Raises SkirmishError if a later change stands in the way."""
    before, after = entry.before, entry.after
    if snapshot.begun != after.begun:
        raise Overtaken("another table has been opened since")
    if before.begun != after.begun:
        if snapshot.text != after.text:
            raise Overtaken("that table has been changed since, and those changes must be undone first")
        return ChangeResult(replace(before, origin=_find_origin(snapshot, entry)))
    if changes_only_the_shot(entry):
        if snapshot.dispute != after.dispute or could_alter_shot(after.dispute, after.scenario, snapshot.scenario):
            raise Overtaken("the shot has changed since")
        return ChangeResult(replace(snapshot, dispute=before.dispute))
    if renaming := entry.renaming:
        if renaming.section == "things" and renaming.new not in snapshot.scenario.ids:
            raise Overtaken(f"there is no {renaming.new} now")
        return alter_table(snapshot, Rename(do="rename", section=renaming.section, id=renaming.new, to=renaming.old))
    result = with_scenario(snapshot, _merge_back(snapshot, entry), "", entry.subjects)
    if (restored := replace(result.after, origin=_find_origin(snapshot, entry))) == snapshot:
        raise Overtaken("it has been changed since")
    # The dice come back with the table that they were rolled for.
    same_table = not could_alter_shot(before.dispute, before.scenario, restored.scenario)
    if before.dispute != after.dispute == snapshot.dispute and same_table:
        if entry.words.startswith(APPLIED):  # a result uses its dice up, and does not lose them
            return replace(result, after=replace(restored, dispute=before.dispute), details=())
        if not snapshot.dispute.has_dice:
            restored = replace(restored, dispute=before.dispute)
    return replace(result, after=restored)


def _find_origin(snapshot: Snapshot, entry: UndoEntry) -> FileCopy:
    """Returns the origin after an undo. A table that loses what the file brought must ask to overwrite it."""
    if entry.before.origin == entry.after.origin:
        return snapshot.origin
    is_as_left = snapshot.origin == entry.after.origin
    return entry.before.origin if is_as_left else snapshot.origin._replace(stamp=records.ANOTHER)


def _merge_back(snapshot: Snapshot, entry: UndoEntry) -> Scenario:
    """Returns the scenario without the change. Side effects, such as starter attacks, stay if others need them."""
    before, after = entry.before.text, entry.after.text
    if snapshot.text == after:
        return entry.before.scenario
    others, subjects = find_differences(after, snapshot.text), entry.subjects or [records.EVERYTHING]
    # A piece's shape and its openings make sense only together.
    clashes = [it for it in subjects if it[:1] == ("terrain",) and any(do_keys_overlap(it, other) for other in others)]
    for only in (None, subjects):
        text, found = merge_texts(after, before, snapshot.text, ours_win=False, only=only)
        if clash := next((it or one for it in subjects for one in clashes + found if do_keys_overlap(it, one)), None):
            what = clash[1] if clash[1:] else f"the {clash[0]}"
            raise Overtaken(f"{what} has been changed since")
        if not (scenario := Scenario(text)).broken:
            return _hold_models_in_place(scenario, snapshot, entry)
    raise Overtaken("a later change depends on it")


def _hold_models_in_place(scenario: Scenario, snapshot: Snapshot, entry: UndoEntry) -> Scenario:
    """Returns the scenario with no model dragged along by one that it touches or is placed from."""
    before, after, now = (it.scenario.table.models for it in (entry.before, entry.after, snapshot))
    roster = scenario.loaded.roster
    edits: list[Edit] = []
    for name, model in scenario.table.models.items():
        goes_back = name in before and (name not in now or (name in after and after[name].at == now[name].at))
        wanted = (before if goes_back else now).get(name, model)
        written = roster.listings[name].values
        is_stretched = written.get("touching") and name in roster.arrangement.blamed
        if math.dist(model.at, wanted.at) > LENGTH or is_stretched:
            place = (*wanted.at, wanted.feet) if wanted.feet and not written.get("stands_on") else wanted.at
            at = [round(part, FINE_PLACES) for part in place]
            edits += plan_keys(("models", name), {"at": at, "touching": None})
    return scenario.edit(edits) if edits else scenario


class History:
    """Each player's two stacks. An entry that cannot be undone is passed over until another's change may free it."""

    def __init__(self, journal: Journal, log: Log) -> None:
        self._journal, self._log = journal, log
        self._passed_over: dict[int, int] = {}  # each undo entry's revision, with its player

    def get_last_words(self, player: int, way: Way) -> str | None:
        return self._journal.get_last_words(player, way, self._passed_over)

    def note_a_change_by(self, player: int | None) -> None:
        """Lets the other players try again the entries that they passed over."""
        self._passed_over = {revision: it for revision, it in self._passed_over.items() if it == player}

    def find_run(self, player: Player, run: str | None, now: TableState) -> UndoEntry | None:
        """Returns the undo entry that a change of this run goes on with, if the table has not changed since."""
        skipped = set(self._passed_over)
        while entry := self._journal.get_last_entry(player.number, "undo", skipped) if run else None:
            if entry.run == run or entry.after.dispute.has_dice or not changes_only_the_shot(entry):
                break
            skipped.add(entry.revision)  # choosing a shot does not end a move
        is_same = entry and entry.run == run and replace(entry.after, dispute=now.snapshot.dispute) == now.snapshot
        return entry if is_same else None

    def push_change(
        self, player: Player, result: ChangeResult, now: TableState, tag: str | None, run: UndoEntry | None
    ) -> None:
        """Puts a change on the player's Undo stack, in the place of any `run` that it continues, and empties Redo."""
        if run:
            self._journal.drop_entry(run)
        self._journal.drop_redos(player.number)
        before = run.before if run else now.snapshot
        if run and run.after.dispute != now.snapshot.dispute:  # the shot that was picked meanwhile is no part of it
            before = replace(before, dispute=now.snapshot.dispute)
        entry = UndoEntry(before, result.after, result.words, result.subjects, result.renaming, tag, now.revision + 1)
        self._journal.push_entry(player.number, "undo", entry)

    def undo_or_redo(self, player: Player, way: Way, now: TableState) -> ChangeResult:
        """Returns the result of the player's Undo or Redo, and moves its entry to the other stack."""
        if (entry := self._get_last_entry(player, way)) is None:
            too_old = way == "undo" and player.has_forgotten
            raise SkirmishError("your earlier changes are too old to undo" if too_old else f"you have nothing to {way}")
        try:
            self._check_id_not_reused(player, entry)
            result = take_back(now.snapshot, entry)
        except SkirmishError as why:
            self._pass_over(player, way, entry)
            raise Overtaken(f"cannot {way} “{entry.words}”: {why}") from None
        self._journal.drop_entry(entry)
        ends, revision = (now.snapshot, result.after), now.revision + 1
        back = UndoEntry(*ends, entry.words, entry.subjects, result.renaming, revision=revision)
        self._journal.push_entry(player.number, "redo" if way == "undo" else "undo", back)
        done, errors = "undid" if way == "undo" else "redid", result.after.scenario.table_errors
        is_newly_illegal = errors and not now.snapshot.scenario.table_errors
        notice = f"{done.title()} “{entry.words}”." + (f" Now {errors[0].what}." if is_newly_illegal else "")
        return replace(result, words=f"{done} “{entry.words}”", subjects=entry.subjects, notice=notice)

    def _get_last_entry(self, player: Player, way: Way) -> UndoEntry | None:
        return self._journal.get_last_entry(player.number, way, self._passed_over)

    def _pass_over(self, player: Player, way: Way, entry: UndoEntry) -> None:
        """Marks the entry to be skipped. A shot's dice and choices go together."""
        self._passed_over[entry.revision] = player.number
        if changes_only_the_shot(entry):
            while (earlier := self._get_last_entry(player, way)) and changes_only_the_shot(earlier):
                self._passed_over[earlier.revision] = player.number

    def _check_id_not_reused(self, player: Player, entry: UndoEntry) -> None:
        """Raises Overtaken if the entry is a renaming, and its new id now belongs to something else."""
        if mine := entry.renaming:
            theirs = [it.renaming for it in self._log.list_since(entry.revision, but=player.number) if it.renaming]
            alike = [it for it in theirs if it.section == mine.section]
            if sum(it.new == mine.new for it in alike) > sum(it.old == mine.new for it in alike):
                raise Overtaken(f"something else is called {mine.new} now")
