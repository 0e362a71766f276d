"""What is written down once a ruling is made: its result, or a case. And cases that no longer fit are set aside."""

from skirmish.document.splice import Set
from skirmish.document.tree import Sequence
from skirmish.loading.table.rewriting import is_json, rewritten, without
from skirmish.problems import SkirmishError
from skirmish.table.changes import Hurt, apply
from skirmish.table.plain import verdict_json
from skirmish.table.ruling import Ruling
from skirmish.table.things import Model
from skirmish.views.words.figures import counted, listed, named
from skirmish.views.words.rolls import effects_step
from skirmish.web.dispute import rule
from skirmish.web.draft import SCRIPTS, Draft
from skirmish.web.editing.edited import Edited
from skirmish.web.messages import Dispute

_EXPECTED = ("in_arc", "visible", "cover", "distance", "outcome", "reason", "chances")
_PLACES = 9


def applied(draft: Draft, dispute: Dispute) -> Edited:
    shot = rule(draft, dispute)[0].shot
    if shot is None or not shot.hits:
        raise SkirmishError("nothing has been hit, so there is no result to apply")
    if draft.file.errors:
        raise SkirmishError(f"mend line {draft.file.errors[0].line} first, or set it aside under Table")
    result = rewritten(draft.loaded, apply(draft.table, Hurt(shot.after)))
    step = effects_step(shot, draft.table.attacks[shot.attack])
    effects = " ".join([step.finding, *step.details])
    aside = f" {counted(len(result.set_aside), 'case')} set aside." if result.set_aside else ""
    return Edited(result.scenario.source.text, notice=f"Applied: {effects}{aside}")


def kept_as_case(draft: Draft, dispute: Dispute) -> Edited:
    """The case places the two where they stand, so that it still holds once they have moved on."""
    ruling, next_die = rule(draft, dispute)
    if next_die:
        raise SkirmishError(f"enter the rest of the dice first; the next is for {next_die}")
    parties = [model for model in (ruling.attacker, ruling.target.model) if model]
    name = f"{ruling.attacker.id} to {named(ruling.target.name)}"
    case = {
        "name": name,
        "from": ruling.attacker.id,
        "to": ruling.target.name,
        **_options(ruling, dispute),
        "place": {model.id: _standing(model, draft) for model in parties},
        "expect": _expected(ruling),
    }
    cases = draft.section("cases")
    text = draft.spliced([Set(("cases", len(cases.items) if isinstance(cases, Sequence) else 0), case)])
    return Edited(text, notice=f"Kept as the case '{name}'. Save to write it to the file.")


def _options(ruling: Ruling, dispute: Dispute) -> dict[str, object]:
    if ruling.shot is None:
        return {}
    chosen = dispute.model_dump(exclude={"attacker", "target", "attack"}, exclude_defaults=True)
    return {"attack": ruling.shot.attack, **chosen}


def _standing(model: Model, draft: Draft) -> dict[str, object]:
    keys = {
        "at": [round(part, _PLACES) for part in (*model.at, model.feet)[: 3 if draft.table.has_heights else 2]],
        "touching": model.touching if model.touching in draft.table.terrain else None,
        "facing": None if model.facing is None else round(model.facing, _PLACES),
        "health": model.health,
        "statuses": model.statuses,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _expected(ruling: Ruling) -> dict[str, object]:
    facts = verdict_json(ruling.verdict) | {"distance": round(ruling.verdict.distance, 3)}
    expected = {key: facts[key] for key in _EXPECTED if facts.get(key) not in (None, {})}
    return expected | ({"hits": ruling.shot.hits} if ruling.shot and ruling.shot.rolls else {})


def set_aside(draft: Draft) -> Edited:
    """Cases and activations with errors in them become comments at the end."""
    loaded = draft.loaded
    stale = [
        (name, index)
        for name in SCRIPTS
        if isinstance(node := draft.section(name), Sequence)
        for index, item in enumerate(node.items)
        if any(loaded.holds(item, error) for error in draft.file.errors)
    ]
    if not stale:
        return Edited(draft.text)
    kinds = [name for name, _ in stale]
    what = listed([counted(kinds.count(name), name.removesuffix("s")) for name in dict.fromkeys(kinds)])
    notice = f"Set aside {what} that no longer fitted, as comments in the text."
    if is_json(loaded):
        notice = f"Removed {what} that no longer fitted. Undo brings them back."
    return Edited(without(loaded, loaded.source.text, stale), notice=notice)
