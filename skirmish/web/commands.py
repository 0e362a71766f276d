"""What a player may do to the shared table, and what comes of each."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, replace
from typing import Annotated, Literal

from pydantic import Field

from skirmish.check.table import could_matter
from skirmish.dice import make_seed
from skirmish.errors import SkirmishError
from skirmish.files.yaml_merge import Keys, find_differences, merge_texts
from skirmish.loading.rewriting import ModelEdits
from skirmish.scenario import Scenario
from skirmish.tabletop.changes import Hurt, apply
from skirmish.tabletop.model import is_foe
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot_options import MODIFIERS, ShotOptions
from skirmish.text.figures import listed, named
from skirmish.text.shot import explain, explain_effects
from skirmish.web.editing import AnyChange, apply_change
from skirmish.web.editing.cases import set_aside_spoilt, with_case
from skirmish.web.editing.change import Change
from skirmish.web.editing.entries import Rename
from skirmish.web.editing.models import AddModel, MoveModel
from skirmish.web.editing.values import SECTIONS
from skirmish.web.messages import NO_DICE, Dispute, Message, Modifiers, Spot
from skirmish.web.queries import measure_move
from skirmish.web.records import ChangeResult, Renaming, Snapshot
from skirmish.web.shot import choose_attack, fit_to_table, needs_dice, rule

Token = Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]


class Pick(Message):
    """`either` takes whichever part is free, the attacker's first. A friend of the attacker takes its place."""

    do: Literal["attacker", "target", "either"]
    id: str | Spot


class Choose(Modifiers):
    """Only what is given changes. An `attack` of None only measures."""

    do: Literal["choose"]
    attack: str | None = None


class Throw(Message):
    do: Literal["roll", "enter_dice", "die", "back_a_die", "clear_dice"]
    face: Annotated[int, Field(ge=1, le=6)] = 1


class Settle(Message):
    """Apply the shot's result, or keep its ruling as a case."""

    do: Literal["apply", "keep_case"]


class Retype(Message):
    """`text` was made from `base`, and whatever has changed on the table since then stays."""

    do: Literal["retype"]
    text: str
    base: str


class Begin(Message):
    """Another table in the place of this: the file called `name`, or with no `text`, an empty one."""

    do: Literal["begin"]
    text: str | None = None
    name: Annotated[str, Field(max_length=255)] = ""


class FileCommand(Message):
    """`over` is the stamp of a file that the player has agreed to overwrite. `resume` accepts work that was kept."""

    do: Literal["save", "revert", "keep_both", "resume"]
    over: str | None = None
    as_utf8: bool = False


class UndoOrRedo(Message):
    do: Literal["undo", "redo"]


class CallMe(Message):
    do: Literal["call_me"]
    name: Annotated[str, Field(max_length=200)]


AnyRequest = AnyChange | Settle | Pick | Choose | Throw | Retype | Begin | FileCommand | UndoOrRedo | CallMe


class Submission(Message):
    """One with the `id` of an earlier one is not made twice. Those of one `run` are undone together.

    `table`, `seen` and `shot` are the key, the revision and the shot's number that the page showed.
    """

    table: str
    player: Token
    id: Token
    seen: int
    shot: int | None = None
    run: Annotated[str, Field(max_length=400)] | None = None
    change: Annotated[AnyRequest, Field(discriminator="do")]


# The shared shot: who attacks what, the modifiers and the dice, and which changes to the table it outlasts.

CLEARED = "That cleared the dice, and nothing was applied."
APPLIED = "applied "  # how the words for a result begin
_WIDEST_BLAST = 5  # inches
# With another of these, each die would be for something else.
_ORDERING = [it.name for it in fields(ShotOptions) if it.metadata.get("orders_dice")]


def reset_shot(dispute: Dispute) -> Dispute:
    """Returns the same pair, with nothing left over from their last shot."""
    return Dispute(attacker=dispute.attacker, target=dispute.target, attack=dispute.attack)


def list_modifiers(dispute: Dispute) -> list[str]:
    """Returns whatever the players have set, in a word or two each."""
    chosen = ((it, getattr(dispute, it.name)) for it in sorted(MODIFIERS, key=lambda it: it.name != "aim"))
    return [it.metadata["shown"].format(value) for it, value in chosen if value != it.default]


def apply_pick(dispute: Dispute, pick: Pick, scenario: Scenario) -> Dispute:
    """Returns the new dispute. Taking the other part swaps the two. All else follows from the new pair."""
    attacker, target, name = dispute.attacker, dispute.target, pick.id
    if isinstance(name, str):
        look_up = scenario.table.thing if pick.do == "target" else scenario.table.model
        look_up(name)  # refuses what is not on the table
    elif pick.do != "target":
        raise SkirmishError("only a target can be a spot")
    if pick.do == "either" and (name in (attacker, target) or (attacker and target)):
        return dispute
    models = scenario.table.models
    if pick.do == "target" or (pick.do == "either" and attacker and is_foe(models[attacker], models[str(name)])):
        former = target if isinstance(target, str) and target in models else None
        attacker, target = former if attacker == name else attacker, name
    elif isinstance(name, str):
        attacker, target = name, attacker if target == name else target
    if (attacker, target) == (dispute.attacker, dispute.target):
        return dispute
    is_another_spot = isinstance(target, tuple) and isinstance(dispute.target, tuple) and attacker == dispute.attacker
    kept = dispute.model_copy(update=NO_DICE | {"doubt": False}) if is_another_spot else reset_shot(dispute)
    attack = dispute.attack if attacker == dispute.attacker or dispute.attack is None else True
    picked = kept.model_copy(update={"attacker": attacker, "target": target, "attack": attack})
    return choose_attack(fit_to_table(picked, scenario.table), scenario.table)


def pick_model(snapshot: Snapshot, pick: Pick) -> ChangeResult:
    dispute = apply_pick(snapshot.dispute, pick, snapshot.scenario)
    lost, details = snapshot.dispute.has_dice and not dispute.has_dice, _warn_of_lost_dice(snapshot, dispute)
    # After a slip of the finger, Undo must bring back the last target, and not take back the move before.
    can_be_undone = lost or (pick.do != "either" and getattr(snapshot.dispute, pick.do) is not None)
    words = f"picked {named(pick.id)}" if can_be_undone else ""
    if dispute.attacker and dispute.target:
        words = f"set {dispute.attacker} against {named(dispute.target)}"
    notice = f"{CLEARED} Undo brings them back." if details else None
    return ChangeResult(replace(snapshot, dispute=dispute), words, (), details, notice, can_be_undone=can_be_undone)


def _warn_of_lost_dice(snapshot: Snapshot, dispute: Dispute) -> list[str]:
    """Returns a warning if the next dispute lacks dice that still mattered. Those of a miss do not."""
    is_lost = snapshot.dispute.has_dice and not dispute.has_dice
    return [CLEARED] if is_lost and not _has_missed(snapshot.scenario, snapshot.dispute) else []


def choose_options(snapshot: Snapshot, choice: Choose) -> ChangeResult:
    old, scenario = snapshot.dispute, snapshot.scenario
    new = fit_to_table(old.model_copy(update=choice.model_dump(exclude={"do"}, exclude_unset=True)), scenario.table)
    new.options()  # refuses what no shot could have
    words = f"made the shot {listed(list_modifiers(new))}" if list_modifiers(new) else "took the modifiers off the shot"
    if new.attack != old.attack:
        words = f"chose {new.attack} for {new.attacker}" if new.attack else "chose only to measure"
    if old.has_dice and any(getattr(old, key) != getattr(new, key) for key in _ORDERING):
        notice = "Each die would now be for something else, so the dice are cleared. Undo brings them back."
        cleared = replace(snapshot, dispute=new.model_copy(update=NO_DICE))
        return ChangeResult(cleared, words, details=[CLEARED], notice=notice)
    return _change_shot(snapshot, new, words)


def throw_dice(snapshot: Snapshot, throw: Throw) -> ChangeResult:
    dispute, scenario = snapshot.dispute, snapshot.scenario
    if throw.do == "clear_dice" and dispute.has_dice and list_modifiers(dispute) and _has_missed(scenario, dispute):
        return ChangeResult(replace(snapshot, dispute=reset_shot(dispute)), "cleared the dice and the modifiers")
    if throw.do == "clear_dice" or (throw.do == "back_a_die" and not dispute.dice):
        dice, words = NO_DICE, "cleared the dice"
    elif throw.do == "back_a_die" and dispute.dice:
        dice, words = {"dice": dispute.dice[:-1]}, f"took back the {dispute.dice[-1]}"
    elif throw.do == "die":
        if (purpose := rule(scenario, dispute)[1]) is None:
            raise SkirmishError("no die is wanted now")
        dice, words = {"dice": (*(dispute.dice or ()), throw.face)}, f"entered {throw.face} for {purpose}"
    elif dispute.has_dice:
        raise SkirmishError("the dice for this shot are already on the table; clear them to roll again")
    elif not needs_dice(rule(scenario, dispute)[0]):
        raise SkirmishError("there is nothing to roll for")
    else:
        shot = f"{dispute.attacker}'s {dispute.attack} at {named(dispute.target or '')}"
        dice = {"dice": None, "seed": make_seed()} if throw.do == "roll" else {"dice": ()}
        words = f"rolled for {shot}, with seed {dice['seed']}" if throw.do == "roll" else f"took dice for {shot}"
    return _change_shot(snapshot, dispute.model_copy(update=dice), words)


def _has_missed(scenario: Scenario, dispute: Dispute) -> bool:
    """Returns whether the shot is over, with nothing to apply."""
    try:
        ruling, next_die = rule(scenario, dispute)
    except SkirmishError:  # the table is illegal, so nobody knows
        return False
    return not next_die and not (ruling.shot and ruling.shot.hits)


def _change_shot(snapshot: Snapshot, dispute: Dispute, words: str) -> ChangeResult:
    """Returns the result of changing the shot. Once all of its dice are in, the details say how they fell."""
    result = ChangeResult(replace(snapshot, dispute=dispute), words)
    if not dispute.has_dice:
        return result
    ruling, next_die = rule(snapshot.scenario, dispute)
    if next_die:
        return result
    told = explain(ruling, pending=True)
    rolls = (step for step in told.steps if step.title.startswith(("Roll", "Doubt")))
    lines = (f"{step.finding} {'. '.join(it.rstrip('.') for it in step.details)}." for step in rolls)
    return replace(result, details=[told.verdict, *lines])


def carry_shot_over(dispute: Dispute, before: Scenario, after: Scenario) -> Dispute:
    """Returns the shot on the changed table. Its dice, and any doubt, were about the old one."""
    if after.broken:
        return dispute.model_copy(update=NO_DICE)
    kept = fit_to_table(dispute, after.table)
    if (kept.attacker, kept.target) != (dispute.attacker, dispute.target):
        return reset_shot(kept)
    was, now = (it.table.models.get(kept.attacker or "") for it in (before, after))
    if was and now and (was.at, was.feet) != (now.at, now.feet):  # as in an activation, a move loses the aim
        kept = kept.model_copy(update={"aim": False})
    return kept.model_copy(update=NO_DICE | {"doubt": False}) if could_alter_shot(dispute, before, after) else kept


def could_alter_shot(dispute: Dispute, before: Scenario, after: Scenario) -> bool:
    """Returns whether the change could alter the shot. No ruling is made, so this errs towards yes."""
    old, new = before.table, after.table
    if before.text == after.text or dispute.attacker is None or dispute.target is None:
        return False
    if before.broken or after.broken or before.terrain_stamp != after.terrain_stamp:
        return True
    name = dispute.attack_id or ""
    attack, conventions = old.attacks.get(name), old.conventions
    if (conventions, attack, old.has_heights) != (new.conventions, new.attacks.get(name), new.has_heights):
        return True
    if fit_to_table(dispute, old) != dispute:
        return True
    attacker = old.model(dispute.attacker)
    target, room = old.target(attacker, dispute.target), conventions.tolerance + conventions.widest_contact
    room += max(_WIDEST_BLAST, conventions.flamer.length) if attack and attack.template else 0
    changed = set(old.models.values()) ^ set(new.models.values())
    return any(could_matter(model, attacker, target, room) for model in changed)


# Changes to the scenario's text.

_MOST_SUBJECTS = 20


def with_scenario(snapshot: Snapshot, scenario: Scenario, words: str, subjects: Iterable[Keys] = ()) -> ChangeResult:
    dispute = carry_shot_over(snapshot.dispute, snapshot.scenario, scenario)
    details = _warn_of_lost_dice(snapshot, dispute)
    if snapshot.dispute.options().aim and not dispute.options().aim:
        details.append("That lost the aim.")
    return ChangeResult(replace(snapshot, scenario=scenario, dispute=dispute), words, list(subjects), details)


def alter_table(snapshot: Snapshot, change: Change, run_from: Snapshot | None = None) -> ChangeResult:
    """Returns the result of an edit. `run_from` is where a run of small changes began, which the words sum up."""
    start, edited = (run_from or snapshot).scenario, apply_change(snapshot.scenario, change)
    words = change.describe(start, edited)
    result = with_scenario(snapshot, edited.scenario, words, change.list_subjects(snapshot.scenario, edited))
    if isinstance(change, Rename) and edited.made:
        renaming = Renaming(change.section, change.id, edited.made)
        renamed = replace(result.after, dispute=snapshot.dispute.follow_renaming(*renaming))
        result = replace(result, after=renamed, details=(), renaming=renaming)
    if isinstance(change, MoveModel):
        with suppress(SkirmishError):  # a model can still be moved where no route is found out
            words, tape = measure_move(start, edited.scenario.table.model(change.id))
            result = replace(result, words=words, tape=tape)
    if isinstance(change, AddModel) and edited.made:
        dispute = apply_pick(result.after.dispute, Pick(do="either", id=edited.made), edited.scenario)
        result = replace(result, after=replace(result.after, dispute=dispute))
    return replace(result, made=edited.made, notice=" ".join(filter(None, [edited.notice, *result.details])) or None)


def apply_shot_result(snapshot: Snapshot, ruling: Ruling) -> ChangeResult:
    scenario, shot = snapshot.scenario, ruling.shot
    if shot is None or ruling.attack is None or not shot.hits:
        raise SkirmishError("nothing has been hit, so there is no result to apply")
    hurt = apply(scenario.table, Hurt(shot.after))
    edited = set_aside_spoilt(scenario, scenario.edit(ModelEdits(scenario.loaded.roster, hurt, 0).edits()))
    dispute, fallen = reset_shot(snapshot.dispute), [it for it, now in shot.after.items() if not now.health]
    if dispute.attacker in fallen:
        dispute = Dispute()
    elif dispute.target in fallen:  # so that the next tap is the next target, or the next attacker
        dispute = dispute.model_copy(update={"target": None})
    after = replace(snapshot, scenario=edited.scenario, dispute=dispute)
    step = explain_effects(shot, ruling.attack)
    effects = " ".join([step.finding, *step.details, edited.notice or ""]).strip()
    words = f"{APPLIED}{ruling.attacker.id}'s hit on {listed(shot.hits, 4)}"
    return ChangeResult(after, words, [("models", name) for name in shot.hits], [effects], f"Applied: {effects}")


def keep_case(snapshot: Snapshot, case: dict[str, object]) -> ChangeResult:
    edited = with_case(snapshot.scenario, case)
    return ChangeResult(replace(snapshot, scenario=edited.scenario), "kept the ruling as a case", notice=edited.notice)


def retype_text(snapshot: Snapshot, typed: Retype) -> ChangeResult:
    """Returns the result of typed text. A mistake is refused, so it stops nobody else, unless the table is broken."""
    was_sound, scenario = not snapshot.scenario.broken, Scenario(typed.text)
    if any(error.code == "empty-file" for error in scenario.file.errors):
        raise SkirmishError("the text is empty; for an empty table, choose that in the menu")
    if was_sound and scenario.broken:
        raise SkirmishError(f"line {scenario.broken.line} of the text: {scenario.broken.message}")
    text = merge_texts(typed.base, typed.text, snapshot.text, ours_win=True).text
    scenario = scenario if text == typed.text else Scenario(text)
    if (error := scenario.broken) and was_sound:
        raise SkirmishError(f"the table has changed since that was typed, and now {error.message}")
    subjects = [it for it in dict.fromkeys(keys[:2] for keys in find_differences(snapshot.text, text)) if it]
    names = [keys[-1] if keys[0] in SECTIONS else keys[0] for keys in subjects]
    words = f"changed {listed(list(dict.fromkeys(names)), 4)} in the text" if names else "changed the text"
    return with_scenario(snapshot, scenario, words, subjects[:_MOST_SUBJECTS])
