"""Keeping a ruling as a case, which goes on holding however the game goes on."""

import math
from collections.abc import Mapping
from itertools import chain, count

from skirmish.cases.surroundings import Surroundings
from skirmish.document.spelling import as_id
from skirmish.document.splice import Set
from skirmish.document.tree import Scalar, Sequence, under
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading import Case
from skirmish.loading.table.case_forms import ShotForm
from skirmish.problems import SkirmishError
from skirmish.records import to_plain
from skirmish.scenario import Scenario
from skirmish.table.moving import brought_to_touch
from skirmish.table.position import Table
from skirmish.table.ruling import Ruling
from skirmish.table.things import Model, Thing
from skirmish.views.words.figures import named
from skirmish.web.dispute import rule
from skirmish.web.editing.change import Edited
from skirmish.web.messages import Dispute

_EXPECTED = ("in_arc", "visible", "cover", "distance", "outcome", "reason", "chances")
_PLACES = 9


def case_of(scenario: Scenario, dispute: Dispute) -> dict[str, object]:
    """It fixes the models and doors that bear on the ruling as they are, and takes the other models off."""
    ruling, next_die = rule(scenario, dispute)
    if next_die:
        raise SkirmishError(f"enter the rest of the dice first; the next is for {next_die}")
    table, attacker, around = ruling.table, ruling.attacker, Surroundings(ruling)
    models = {model.id: model for model in around.models}
    place = {name: _standing(model, table, models) for name, model in models.items()}
    if attacker.facing is None:  # it sees all round, but only until it is turned
        place[attacker.id]["arc"] = 360
    doors = {door.id: "open" if door.is_open else "closed" for door in around.doors}
    return {
        "name": f"{attacker.id} to {named(ruling.target.name)}",
        "from": attacker.id,
        "to": to_plain(ruling.verdict)["to"],
        **_options(ruling, dispute),
        "only_placed": True,
        "place": place,
        **({"doors": doors} if doors else {}),
        "expect": _expected(ruling),
    }


def with_case(scenario: Scenario, case: dict[str, object]) -> Edited:
    """The table may have changed since the case was made, so it is read back."""
    section, cases = scenario.get_section("cases"), scenario.loaded.cases
    written = section.items if isinstance(section, Sequence) else []
    taken = {it.name for it in cases}
    taken.update(as_id(it.text) for node in written for it in under(node, "name") if isinstance(it, Scalar))
    names = chain([str(case["name"])], (f"{case['name']} ({number})" for number in count(2)))
    name = next(it for it in names if it not in taken)
    after = scenario.edit([Set(("cases", len(written)), case | {"name": name})])
    new = next((it for it in after.loaded.cases if it.index == len(written)), None)
    if new is None:
        raise SkirmishError("the table has changed since that ruling, so it is not kept; try again")
    if same := next((it for it in cases if _gist(it) == _gist(new)), None):
        return Edited(scenario, notice=f"This is already kept, as the case '{same.name}'.")
    return Edited(after, notice=f"Kept as the case '{name}'. Save to write it to the file.")


def _gist(case: Case) -> dict[str, object]:
    """All but what it is called and where it is written."""
    return {key: value for key, value in vars(case).items() if key not in ("name", "where", "node", "index")}


def _options(ruling: Ruling, dispute: Dispute) -> dict[str, object]:
    if ruling.shot is None:
        return {}
    chosen = dispute.model_dump(mode="json", include=set(ShotForm.model_fields), exclude_defaults=True)
    if "dice" in chosen:  # the players' own dice win, and a case may not have both
        chosen.pop("seed", None)
    return {"attack": ruling.shot.attack, **chosen}


def _standing(model: Model, table: Table, placed: Mapping[str, Model]) -> dict[str, object]:
    touched = table.terrain.get(model.touching or "") or placed.get(model.touching or "")
    keys = {
        "at": [round(part, _PLACES) for part in (*model.at, model.feet)[: 3 if table.has_heights else 2]],
        "touching": touched.id if touched and _stays_put(model, touched, table) else None,
        "facing": None if model.facing is None else round(model.facing, _PLACES),
        "health": model.health,
        "statuses": list(model.statuses),
    }
    return {key: value for key, value in keys.items() if value is not None}


def _stays_put(model: Model, touched: Thing, table: Table) -> bool:
    """`touching` would slide it again, if what it touches has since shifted a hair."""
    slid = brought_to_touch(table, model, touched)
    return slid is not None and math.dist(slid.at, model.at) <= LENGTH


def _expected(ruling: Ruling) -> dict[str, object]:
    facts = to_plain(ruling.verdict) | {"distance": round(ruling.verdict.distance, 3)}
    expected = {key: facts[key] for key in _EXPECTED if facts.get(key) not in (None, {})}
    return expected | ({"hits": ruling.shot.hits} if ruling.shot and ruling.shot.rolls else {})
