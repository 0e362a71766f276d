"""The heroes and hostiles: from their entries and profiles, and again with some keys overridden by a `place`."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self

from skirmish.document.spelling import as_word
from skirmish.document.tree import Node, Scalar
from skirmish.dungeon.board import Board
from skirmish.dungeon.grid import Grid
from skirmish.dungeon.position import Model, by_space, fit_together
from skirmish.dungeon.things import STANDARD_ACTIONS, Condition, Conventions, Hero, Hostile, Part
from skirmish.loading.dungeon.boards import space_named
from skirmish.loading.dungeon.dice import DiceBox
from skirmish.loading.dungeon.forms import (
    DungeonChangeForm,
    DungeonForm,
    HeroForm,
    HeroKeys,
    HostileForm,
    HostileKeys,
)
from skirmish.loading.forms import Form
from skirmish.loading.keys import MISSING_KEY, UNKNOWN_KEY
from skirmish.loading.layers import Layer, overlaid
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import DUPLICATE_ID, Named, is_whole, known_ids, section
from skirmish.problems import Check, list_first

_NEEDED = {HeroForm: ("defence",), HostileForm: ("size", "move", "weapon")}
_NOT_ITS_KEYS = {HeroForm: HostileKeys.model_fields, HostileForm: HeroKeys.model_fields}

OVERFULL = Check(
    "overfull",
    "A space holds 2, or `space_holds`. A hero or a small hostile takes 1 of that, and any other hostile all of it.",
    topic="spaces",
    wrong="grid: [..]\nheroes: {ann: {at: a1, defence: d8}, bo: {at: a1, defence: d8}, cy: {at: a1, defence: d8}}",
    mend=("cy: {at: a1", "cy: {at: b1"),
)
SHARED_SPACE = Check(
    "shared-space",
    "A hostile cannot enter a hero's space, so it cannot start in one. A hero who is out of action is in no space.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\n"
    "heroes: {hunter: {at: hall, defence: d8}}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]}}}",
    mend=("hall, defence", "stair, defence"),
)
IMPOSSIBLE_WOUNDS = Check(
    "impossible-wounds",
    "A hero has at most one plain wound, and no more wounds of both kinds than activation spaces.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\nheroes: {hunter: {at: hall, defence: d8, wounds: 2}}",
    mend=("wounds: 2", "grievous: 1"),
)


class Roster:
    """`models` lacks any whose keys have a mistake. `trouble` holds each square or space that is wrongly filled.

    A set of ids is None where its section could not be read, so that nothing is blamed for naming one.
    """

    def __init__(self, form: DungeonForm, board: Board | None, conventions: Conventions, report: Report) -> None:
        self.board, self._conventions, self._report = board, conventions, report
        self._judges_room = is_whole(form, "conventions") and not (form.conventions and form.conventions.origin.unread)
        self._dice = DiceBox(form, report)
        self.heroes, self.hostiles, self._profile_ids = (
            known_ids(form, it) for it in ("heroes", "hostiles", "profiles")
        )
        self.unused_profiles = dict(self._profile_ids or {})
        self._profiles = self._layers(section(form, "profiles"))
        self._entries = self._layers(section(form, "heroes")) | self._layers(section(form, "hostiles"))
        self.models = {name: model for name, own in self._entries.items() if (model := self._model(name, [own]))}
        self._occupants = by_space(self.models.values())
        self.trouble = self._walled_in() + self._crowding({}, self.models, self._entries)

    def reporting_to(self, report: Report) -> Self:
        """For a `place` that is no part of the file."""
        twin = copy(self)
        twin._report, twin.unused_profiles = report, {}
        return twin

    def placed(self, changes: Named[DungeonChangeForm]) -> list[Model]:
        """The models with these keys overridden."""
        known = None if self.heroes is None or self.hostiles is None else self.heroes | self.hostiles
        layers, models = {}, {}
        for name, form in changes.items():
            if self._report.knows(changes.ids[name], name, known, "hero or hostile") and form:
                layers[name] = self._layer(changes.ids[name], form)
                if name in self.models and (model := self._model(name, [self._entries[name], layers[name]])):
                    models[name] = model
        if len(models) < len(changes):
            self._report.failures += 1
        elif not self.trouble:
            self._crowding(self._occupants, models, layers)
        return list(models.values())

    def _layers(self, forms: Named[Any]) -> dict[str, Layer]:
        return {name: self._layer(forms.ids[name], form) for name, form in forms.readable()}

    def _layer(self, label: Node, form: Form) -> Layer:
        """Its values with what they name looked up. One that names nothing is None."""
        values, report = form.given(), self._report
        readers = {
            "at": lambda node: space_named(self.board, node, report),
            "defence": lambda node: self._dice.die(node, report),
            "weapon": lambda weapon: self._dice.weapon(weapon, report),
            "actions": self._actions,
            "profile": self._profile,
        }
        values |= {key: read(values[key]) for key, read in readers.items() if key in values}
        if values.get("wounds", 0) > 1:
            message = "a hero has at most one plain wound, as a second makes it grievous"
            report.tell(form.node("wounds"), IMPOSSIBLE_WOUNDS, message, "count each pair in 'grievous'")
            values["wounds"] = None
        return Layer(label, form, values)

    def _profile(self, node: Scalar) -> Layer | None:
        known = self._report.knows(node, node.text, self._profile_ids, "profile")
        self.unused_profiles.pop(node.text if known else self._report.nearest(node.text, self.unused_profiles) or "", 0)
        return self._profiles.get(node.text)

    def _actions(self, own: Named[tuple[Part, ...]]) -> dict[str, tuple[Part, ...]] | None:
        taken = {name: name for name in STANDARD_ACTIONS}
        for name in own:
            if as_word(name) in taken:
                message = f"it already has the action {quoted(taken[as_word(name)])}"
                self._report.tell(own.ids[name], DUPLICATE_ID, message, "give this one another name")
            taken[as_word(name)] = name
        actions = dict(own.readable())
        return STANDARD_ACTIONS | actions if len(taken) == len(STANDARD_ACTIONS) + len(actions) else None

    def _model(self, name: str, layers: list[Layer]) -> Model | None:
        sort = HeroForm if isinstance(layers[0].form, HeroForm) else HostileForm
        if profile := overlaid(layers, {}).get("profile"):
            layers = [profile, *layers]
        values = overlaid(layers, {})
        if values.get("profile", True) is None:
            return None
        if self._has_keys_of_the_other_side(name, sort, layers):
            return None
        if missing := [key for key in _NEEDED[sort] if key not in values]:
            message = f"{sort.called} needs {' and '.join(map(quoted, missing))}, as in {sort.example}"
            self._report.tell(layers[-1].label, MISSING_KEY, message)
        # An unknown action is worth telling even of a hostile that has some other mistake.
        behaviour = self._behaviour(values)
        if missing or None in values.values() or behaviour is None:
            return None
        keys = {key: value for key, value in values.items() if key not in ("profile", "behaviour")}
        return self._hero(name, keys, layers[-1]) if sort is HeroForm else Hostile(name, **keys, behaviour=behaviour)

    def _has_keys_of_the_other_side(self, name: str, sort: type[HeroForm | HostileForm], layers: list[Layer]) -> bool:
        for layer in layers:
            if key := next((key for key in layer.values if key in _NOT_ITS_KEYS[sort]), None):
                message = f"{quoted(name)} is {sort.called}, which has no '{key}'"
                self._report.tell(layer.form.key(key), UNKNOWN_KEY, message, "delete that")
                return True
        return False

    def _hero(self, name: str, keys: dict[str, Any], last: Layer) -> Hero | None:
        at, defence, condition = keys.pop("at"), keys.pop("defence"), Condition(**keys)
        wounds, spaces = condition.wounds + condition.grievous, self._conventions.activation_spaces
        if wounds > spaces and self._judges_room:
            message = f"{quoted(name)} has {wounds} wounds of both kinds, and room for {spaces}"
            advice = "correct them, and for a hero who took more add 'out: true'"
            self._report.tell(last.where("grievous", "wounds"), IMPOSSIBLE_WOUNDS, message, advice)
            return None
        return Hero(name, at, defence, condition)

    def _behaviour(self, values: dict[str, Any]) -> tuple[str, ...] | None:
        if (actions := values.get("actions", STANDARD_ACTIONS)) is None:
            return None
        rows = {node: find_action(node, actions, self._report) for node in dict.fromkeys(values.get("behaviour", ()))}
        return None if None in rows.values() else tuple(rows[node] or "" for node in values.get("behaviour", ()))

    def _walled_in(self) -> list[tuple[str, str]]:
        squares = {name: entry.form["at"].text.lower() for name, entry in self._entries.items()}
        if not isinstance(self.board, Grid):
            return []
        return [(at, f"{quoted(name)} is in a wall") for name, at in squares.items() if self.board.is_wall(at)]

    def _crowding(
        self, settled: Mapping[str, list[Model]], arriving: Mapping[str, Model], entries: Mapping[str, Layer]
    ) -> list[tuple[str, str]]:
        """Blames the first model in each space that has no place there. The settled ones are never at fault."""
        trouble = []
        for space, newcomers in by_space(arriving.values()).items():
            there = [model for model in settled.get(space, ()) if model.id not in arriving]
            for model in newcomers:
                if message := self._blame(model, there, entries[model.id].where("at", "size", "out", "hurt")):
                    trouble.append((space, message))
                    break
                there.append(model)
        return trouble

    def _blame(self, model: Model, there: list[Model], node: Node) -> str | None:
        others, holds = list_first(quoted(other.id) for other in there), self._conventions.space_holds
        if there and isinstance(there[0], Hero) != isinstance(model, Hero):
            message = f"{quoted(model.id)} is in {model.at} with {others}, and a hostile never shares a hero's space"
            self._report.tell(node, SHARED_SPACE, message, "move one of them")
        elif self._judges_room and not fit_together([*there, model], holds):
            message = f"{model.at} has no room for {quoted(model.id)} as well as {others}"
            why = f"a space holds {holds}, and a large or huge hostile takes all of it"
            self._report.tell(node, OVERFULL, f"{message}: {why}", "move one of them")
        else:
            return None
        return message


UNKNOWN_ACTION = Check(
    "unknown-action",
    "A behaviour table or a case names an action that is not `advance`, `charge` or one of the hostile's own.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\n"
    "hostiles: {rat: {at: hall, size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]},\n"
    "  behaviour: {1-3: hold, 4-12: advance}}}",
    mend=("advance}", "advance}, actions: {hold: []}"),
    once_per_name=True,
)


def find_action(node: Scalar, actions: Iterable[str], report: Report) -> str | None:
    """The hostile's own spelling of the action."""
    names = {as_word(name): name for name in actions}
    if (word := as_word(node.text)) not in names:
        near = report.nearest(node.text, names.values())
        advice = f"did you mean {quoted(near)}?" if near else f"choose from {list_first(names.values())}"
        more = "" if near else ", or add it to the hostile's 'actions'"
        report.tell(node, UNKNOWN_ACTION, f"there is no action {quoted(node.text)}", f"{advice}{more}")
    return names.get(word)
