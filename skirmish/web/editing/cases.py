"""Keeping a ruling as a case, and setting aside the cases that no longer fit."""

import math
from collections.abc import Mapping
from itertools import chain, count
from typing import Literal

from skirmish.check.table import Surroundings
from skirmish.errors import SkirmishError
from skirmish.files.yaml_edit import Set
from skirmish.files.yaml_tree import Scalar, SequenceNode, as_id, get_values
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.cases import Case
from skirmish.loading.rewriting import is_json, set_aside_entries
from skirmish.loading.schema import ShotForm
from skirmish.records import to_plain
from skirmish.scenario import SCRIPTS, Scenario
from skirmish.tabletop.changes import bring_to_touch
from skirmish.tabletop.model import Model, Thing
from skirmish.tabletop.position import Table
from skirmish.tabletop.ruling import Ruling
from skirmish.text.figures import counted, listed, named
from skirmish.web.editing.change import FINE_PLACES, Change, Edited
from skirmish.web.messages import Dispute
from skirmish.web.shot import rule

_EXPECTED = ("in_arc", "visible", "cover", "distance", "outcome", "reason", "chances")


def build_case(scenario: Scenario, dispute: Dispute) -> dict[str, object]:
    """Returns the ruling as a case. It fixes the models and doors that bear on it, and takes the other models off."""
    ruling, next_die = rule(scenario, dispute)
    if next_die:
        raise SkirmishError(f"enter the rest of the dice first; the next is for {next_die}")
    table, attacker, around = ruling.table, ruling.attacker, Surroundings(ruling)
    models = {model.id: model for model in around.models}
    place = {name: _write_place(model, table, models) for name, model in models.items()}
    if attacker.facing is None:  # it sees all round, but only until it is turned
        place[attacker.id]["arc"] = 360
    doors = {door.id: "open" if door.is_open else "closed" for door in around.doors}
    return {
        "name": f"{attacker.id} to {named(ruling.target.name)}",
        "from": attacker.id,
        "to": to_plain(ruling.verdict)["to"],
        **_collect_options(ruling, dispute),
        "only_placed": True,
        "place": place,
        **({"doors": doors} if doors else {}),
        "expect": _write_expect(ruling),
    }


def with_case(scenario: Scenario, case: dict[str, object]) -> Edited:
    """Returns the scenario with the case added. The table may have changed since it was made, so it is read back."""
    section, cases = scenario.get_section("cases"), scenario.loaded.cases
    written = section.items if isinstance(section, SequenceNode) else []
    taken = {it.name for it in cases}
    taken.update(as_id(it.text) for node in written for it in get_values(node, "name") if isinstance(it, Scalar))
    names = chain([str(case["name"])], (f"{case['name']} ({number})" for number in count(2)))
    name = next(it for it in names if it not in taken)
    after = scenario.edit([Set(("cases", len(written)), case | {"name": name})])
    new = next((it for it in after.loaded.cases if it.index == len(written)), None)
    if new is None:
        raise SkirmishError("the table has changed since that ruling, so it is not kept; try again")
    if same := next((it for it in cases if _get_content(it) == _get_content(new)), None):
        return Edited(scenario, notice=f"This is already kept, as the case '{same.name}'.")
    return Edited(after, notice=f"Kept as the case '{name}'. Save to write it to the file.")


def _get_content(case: Case) -> dict[str, object]:
    """Returns all but what it is called and where it is written."""
    return {key: value for key, value in vars(case).items() if key not in ("name", "where", "node", "index")}


def _collect_options(ruling: Ruling, dispute: Dispute) -> dict[str, object]:
    if ruling.shot is None:
        return {}
    chosen = dispute.model_dump(mode="json", include=set(ShotForm.model_fields), exclude_defaults=True)
    if "dice" in chosen:  # the players' own dice win, and a case may not have both
        chosen.pop("seed", None)
    return {"attack": ruling.shot.attack, **chosen}


def _write_place(model: Model, table: Table, placed: Mapping[str, Model]) -> dict[str, object]:
    touched = table.terrain.get(model.touching or "") or placed.get(model.touching or "")
    keys = {
        "at": [round(part, FINE_PLACES) for part in (*model.at, model.feet)[: 3 if table.has_heights else 2]],
        "touching": touched.id if touched and _stays_put(model, touched, table) else None,
        "facing": None if model.facing is None else round(model.facing, FINE_PLACES),
        "health": model.health,
        "statuses": list(model.statuses),
    }
    return {key: value for key, value in keys.items() if value is not None}


def _stays_put(model: Model, touched: Thing, table: Table) -> bool:
    """Returns whether `touching` would leave it where it is, as what it touches may have since shifted a hair."""
    slid = bring_to_touch(table, model, touched)
    return slid is not None and math.dist(slid.at, model.at) <= LENGTH


def _write_expect(ruling: Ruling) -> dict[str, object]:
    facts = to_plain(ruling.verdict) | {"distance": round(ruling.verdict.distance, 3)}
    expected = {key: facts[key] for key in _EXPECTED if facts.get(key) not in (None, {})}
    return expected | ({"hits": ruling.shot.hits} if ruling.shot and ruling.shot.rolls else {})


class SetAside(Change):
    do: Literal["set_aside"]
    logged_as = "set aside the cases that did not fit"

    def apply(self, scenario: Scenario) -> Edited:
        return set_aside_stale(scenario)


def set_aside_spoilt(before: Scenario, after: Scenario) -> Edited:
    """Returns `after` with the cases that the change has spoilt set aside, unless some did not fit before it."""
    had_stale_cases = len(before.file.errors) > len(before.table_errors)
    return Edited(after) if had_stale_cases or after.loaded_if_any is None else set_aside_stale(after)


def set_aside_stale(scenario: Scenario) -> Edited:
    """Returns the scenario with the cases and activations that have errors made into comments at the end."""
    loaded = scenario.loaded
    stale = [
        (name, index)
        for name in SCRIPTS
        if isinstance(node := scenario.get_section(name), SequenceNode)
        for index, item in enumerate(node.items)
        if any(loaded.holds(item, error) for error in scenario.file.errors)
    ]
    if not stale:
        return Edited(scenario)
    kinds = [name for name, _ in stale]
    what = listed([counted(kinds.count(name), name.removesuffix("s")) for name in dict.fromkeys(kinds)])
    where = "in the text's note" if is_json(loaded) else "as comments in the text"
    notice = f"Set aside {what} that no longer fitted, {where}."
    return Edited(Scenario(set_aside_entries(loaded, loaded.source.text, stale)), notice=notice)
