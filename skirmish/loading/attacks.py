"""An attack, from its keys and the effects that its card prints."""

from typing import Any

from skirmish.errors import Check
from skirmish.files.diagnostics import Report, quoted
from skirmish.loading.schema import ATTACK_TYPES, AttackForm
from skirmish.tabletop.cards import read_effects
from skirmish.tabletop.model import Attack

CONFLICTING_EFFECT = Check(
    "conflicting-effect",
    "One of an attack's `effects` says something else than one of its keys, or than another effect.",
    topic="keys",
    wrong="attacks: {gun: {type: shoot, range: 12, strike: 8, strikes: 3, effects: 2 Shots}}\n"
    "models: {spy: {at: [4, 12], attacks: [gun]}}",
    mend=("strikes: 3, ", ""),
)


def build_attack(name: str, form: AttackForm, report: Report) -> Attack:
    keys: dict[str, Any] = form.given() | {"type": ATTACK_TYPES[form.type]}
    effects, statuses = read_effects(keys.pop("effects", "")), [*keys.pop("status", ())]
    said_by = {key: f"its '{key}'" for key in keys}
    for words, key, value in effects.understood:
        if key == "status":
            statuses.append(value)
        elif keys.setdefault(key, value) != value:
            message = f"the effect {quoted(words)} contradicts {said_by[key]}"
            report.tell(form.node("effects"), CONFLICTING_EFFECT, message, "keep one of them")
        said_by.setdefault(key, quoted(words))
    return Attack(name, **keys, status=tuple(dict.fromkeys(statuses)), for_players=tuple(effects.for_players))
