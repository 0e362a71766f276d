"""From a file to its heroes, hostiles and cases, on their board."""

import re
from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from skirmish.dice import MOST_DICE
from skirmish.dungeon.board import Board, Grid
from skirmish.dungeon.load_board import add_partitions, find_space, read_board
from skirmish.dungeon.loaded import LoadedDungeon, TurnCase
from skirmish.dungeon.model import (
    STANDARD_ACTIONS,
    STANDARD_DICE,
    Condition,
    Conventions,
    Die,
    Hero,
    Hostile,
    Part,
    Weapon,
    find_action,
)
from skirmish.dungeon.position import Model, Position, can_fit_together, group_by_space
from skirmish.dungeon.schema import (
    MOST_HEROES,
    MOST_HOSTILES,
    DungeonChangeForm,
    DungeonForm,
    DungeonPlaceForm,
    HeroForm,
    HeroKeys,
    HostileForm,
    HostileKeys,
    OddsForm,
    TurnCaseForm,
    WeaponForm,
)
from skirmish.errors import Check, list_first
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.io import Source
from skirmish.files.schema import (
    CONFLICTING_KEYS,
    DUPLICATE_ID,
    MISSING_KEY,
    UNKNOWN_KEY,
    UNUSED,
    Form,
    Layer,
    Named,
    dump_form,
    get_known_ids,
    get_section,
    is_whole,
    overlay_layers,
    read_place,
)
from skirmish.files.values import OUT_OF_RANGE, TOO_MANY, check_expects_something
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, as_word

_SEVERAL = re.compile(r"([1-9][0-9]{0,3}) ?[x×]? ?(\D.*)")  # as in 2d6

UNKNOWN_DIE = Check(
    "unknown-die",
    "The dice are `d6`, `d8`, `d12`, and any that `conventions` adds.",
    topic="spaces",
    wrong="spaces: {hall: [stair]}\nheroes: {hunter: {at: hall, defence: d10}}",
    mend=("heroes", "conventions: {dice: {d10: [4, 3, 3]}}\nheroes"),
    once_per_name=True,
)


class DiceBox:
    """The dice that a scenario has: the standard three, and those that its conventions change or add."""

    def __init__(self, form: DungeonForm, report: Report) -> None:
        conventions = form.conventions
        self._whole = is_whole(form, "conventions") and (conventions is None or is_whole(conventions, "dice"))
        self._dice: dict[str, Die | None] = dict(STANDARD_DICE)  # None where it is reported as wrong
        if conventions is None:
            return
        given, seen = get_section(conventions, "dice"), set()
        for name, sides in given.items():
            label, word = given.ids[name], as_word(name)
            if word in seen:
                report.tell(label, DUPLICATE_ID, f"the die {quoted(name)} is here twice", "keep one")
            seen.add(word)
            self._dice[word] = sides and _make_die(word if word in STANDARD_DICE else name, sides, label, report)

    def find_die(self, node: Scalar, report: Report) -> Die | None:
        word = as_word(node.text)
        if word not in self._dice and self._whole:
            advice = f"choose from {list_first(self._dice)}, or give its sides under 'dice' in 'conventions'"
            report.tell(node, UNKNOWN_DIE, f"there is no die {quoted(node.text)}", advice)
        elif self._dice.get(word) is None:
            report.failures += 1
        return self._dice.get(word)

    def read_weapon(self, form: WeaponForm, report: Report) -> Weapon | None:
        dice: list[Die | None] = []
        for node in form.dice[: MOST_DICE + 1]:
            several = None if as_word(node.text) in self._dice else _SEVERAL.fullmatch(node.text)
            count, name = (int(several[1]), several[2]) if several else (1, node.text)
            dice += [self.find_die(Scalar(node.start, node.end, name), report)] * count
        if not 1 <= len(dice) <= MOST_DICE:
            report.tell(form.node("dice"), OUT_OF_RANGE, f"a weapon rolls from 1 to {MOST_DICE} dice, as in [d6, d8]")
            return None
        return None if None in dice else Weapon(form.type, tuple(filter(None, dice)), form.damage)


ODD_DIE = Check(
    "odd-die",
    "A die is named for a number of sides, and is given another number of them.",
    topic="spaces",
    level="warning",
    wrong="spaces: {hall: [stair]}\nconventions: {dice: {d6: [3, 1, 1]}}",
    mend=("3, 1", "3, 2"),
)


def _make_die(name: str, sides: tuple[int, int, int], label: Scalar, report: Report) -> Die | None:
    if not any(sides):
        report.tell(label, OUT_OF_RANGE, f"the die {quoted(name)} has no sides", "give it some, as in [4, 1, 1]")
        return None
    if (named := re.fullmatch(r"d([0-9]{1,4})", as_word(name))) and int(named[1]) != sum(sides):
        message = f"these sides add up to {sum(sides)}, and a {name} has {int(named[1])}"
        report.tell(label, ODD_DIE, message, "correct them, or rename the die")
    return Die(name, sides)


# The heroes and hostiles: from their entries and profiles, and again with some keys overridden by a `place`.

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
    """A file's heroes and hostiles. `models` lacks any with a mistake, and `trouble` has the spaces wrongly filled.

    A set of ids is None where its section could not be read, so that nothing is blamed for naming one.
    """

    def __init__(self, form: DungeonForm, board: Board | None, conventions: Conventions, report: Report) -> None:
        self.board, self._conventions, self._report = board, conventions, report
        self._judges_room = is_whole(form, "conventions") and not (form.conventions and form.conventions.origin.unread)
        self._dice = DiceBox(form, report)
        self.heroes, self.hostiles = get_known_ids(form, "heroes"), get_known_ids(form, "hostiles")
        self._profile_ids = get_known_ids(form, "profiles")
        self.unused_profiles = dict(self._profile_ids or {})
        self._profiles = self._read_layers(get_section(form, "profiles"))
        self._entries = self._read_layers(get_section(form, "heroes"))
        self._entries |= self._read_layers(get_section(form, "hostiles"))
        self.models = {name: model for name, own in self._entries.items() if (model := self._build_model(name, [own]))}
        self._occupants = group_by_space(self.models.values())
        self.trouble = self._find_in_walls() + self._check_room({}, self.models, self._entries)

    def override(self, changes: Mapping[str, Mapping[str, object]]) -> list[Model]:
        """Returns the models as a `place` that is no part of the file leaves them. Raises PlaceError."""

        def apply(form: DungeonPlaceForm, report: Report) -> list[Model]:
            twin = copy(self)
            twin._report, twin.unused_profiles = report, {}
            return twin.apply_place(get_section(form, "place"))

        return read_place(changes, DungeonPlaceForm, apply)

    def apply_place(self, changes: Named[DungeonChangeForm]) -> list[Model]:
        """Returns the models with these keys overridden."""
        known = None if self.heroes is None or self.hostiles is None else self.heroes | self.hostiles
        layers, models = {}, {}
        for name, form in changes.items():
            if self._report.check_id(changes.ids[name], name, known, "hero or hostile") and form:
                layers[name] = self._read_layer(changes.ids[name], form)
                if name in self.models and (model := self._build_model(name, [self._entries[name], layers[name]])):
                    models[name] = model
        if len(models) < len(changes):
            self._report.failures += 1
        elif not self.trouble:
            self._check_room(self._occupants, models, layers)
        return list(models.values())

    def _read_layers(self, forms: Named[Any]) -> dict[str, Layer]:
        return {name: self._read_layer(forms.ids[name], form) for name, form in forms.readable()}

    def _read_layer(self, label: Node, form: Form) -> Layer:
        """Returns the form's values with what they name looked up. One that names nothing is None."""
        values, report = form.given(), self._report
        readers = {
            "at": lambda node: find_space(self.board, node, report),
            "defence": lambda node: self._dice.find_die(node, report),
            "weapon": lambda weapon: self._dice.read_weapon(weapon, report),
            "actions": self._read_actions,
            "profile": self._use_profile,
        }
        values |= {key: read(values[key]) for key, read in readers.items() if key in values}
        if values.get("wounds", 0) > 1:
            message = "a hero has at most one plain wound, as a second makes it grievous"
            report.tell(form.node("wounds"), IMPOSSIBLE_WOUNDS, message, "count each pair in 'grievous'")
            values["wounds"] = None
        return Layer(label, form, values)

    def _use_profile(self, node: Scalar) -> Layer | None:
        known = self._report.check_id(node, node.text, self._profile_ids, "profile")
        if meant := node.text if known else self._report.nearest(node.text, self.unused_profiles):
            self.unused_profiles.pop(meant, None)
        return self._profiles.get(node.text)

    def _read_actions(self, own: Named[tuple[Part, ...]]) -> dict[str, tuple[Part, ...]] | None:
        taken = {name: name for name in STANDARD_ACTIONS}
        for name in own:
            if as_word(name) in taken:
                message = f"it already has the action {quoted(taken[as_word(name)])}"
                self._report.tell(own.ids[name], DUPLICATE_ID, message, "give this one another name")
            taken[as_word(name)] = name
        actions = dict(own.readable())
        return STANDARD_ACTIONS | actions if len(taken) == len(STANDARD_ACTIONS) + len(actions) else None

    def _build_model(self, name: str, layers: list[Layer]) -> Model | None:
        sort = HeroForm if isinstance(layers[0].form, HeroForm) else HostileForm
        if profile := overlay_layers(layers, {}).get("profile"):
            layers = [profile, *layers]
        values = overlay_layers(layers, {})
        if values.get("profile", True) is None or self._has_keys_of_the_other_side(name, sort, layers):
            return None
        if missing := [key for key in _NEEDED[sort] if key not in values]:
            message = f"{sort.called} needs {' and '.join(map(quoted, missing))}, as in {sort.example}"
            self._report.tell(layers[-1].label, MISSING_KEY, message)
        # An unknown action is worth telling even of a hostile that has some other mistake.
        behaviour = self._read_behaviour(values)
        if missing or None in values.values() or behaviour is None:
            return None
        keys = {key: value for key, value in values.items() if key not in ("profile", "behaviour")}
        if sort is HeroForm:
            return self._build_hero(name, keys, layers[-1])
        return Hostile(name, **keys, behaviour=behaviour)

    def _has_keys_of_the_other_side(self, name: str, sort: type[HeroForm | HostileForm], layers: list[Layer]) -> bool:
        for layer in layers:
            if key := next((key for key in layer.values if key in _NOT_ITS_KEYS[sort]), None):
                message = f"{quoted(name)} is {sort.called}, which has no '{key}'"
                self._report.tell(layer.form.key(key), UNKNOWN_KEY, message, "delete that")
                return True
        return False

    def _build_hero(self, name: str, keys: dict[str, Any], last: Layer) -> Hero | None:
        at, defence, condition = keys.pop("at"), keys.pop("defence"), Condition(**keys)
        wounds, spaces = condition.wounds + condition.grievous, self._conventions.activation_spaces
        if wounds > spaces and self._judges_room:
            message = f"{quoted(name)} has {wounds} wounds of both kinds, and room for {spaces}"
            advice = "correct them, and for a hero who took more add 'out: true'"
            self._report.tell(last.where("grievous", "wounds"), IMPOSSIBLE_WOUNDS, message, advice)
            return None
        return Hero(name, at, defence, condition)

    def _read_behaviour(self, values: dict[str, Any]) -> tuple[str, ...] | None:
        if (actions := values.get("actions", STANDARD_ACTIONS)) is None:
            return None
        rows = {node: _check_action(node, actions, self._report) for node in dict.fromkeys(values.get("behaviour", ()))}
        return None if None in rows.values() else tuple(rows[node] or "" for node in values.get("behaviour", ()))

    def _find_in_walls(self) -> list[tuple[str, str]]:
        squares = {name: entry.form["at"].text.lower() for name, entry in self._entries.items()}
        if not isinstance(self.board, Grid):
            return []
        return [(at, f"{quoted(name)} is in a wall") for name, at in squares.items() if self.board.is_wall(at)]

    def _check_room(
        self, settled: Mapping[str, list[Model]], arriving: Mapping[str, Model], entries: Mapping[str, Layer]
    ) -> list[tuple[str, str]]:
        """Reports, and returns, the first model that has no place in each space. The settled are never at fault."""
        trouble = []
        for space, newcomers in group_by_space(arriving.values()).items():
            there = [model for model in settled.get(space, ()) if model.id not in arriving]
            for model in newcomers:
                if message := self._check_fits(model, there, entries[model.id].where("at", "size", "out", "hurt")):
                    trouble.append((space, message))
                    break
                there.append(model)
        return trouble

    def _check_fits(self, model: Model, there: list[Model], node: Node) -> str | None:
        others, holds = list_first(quoted(other.id) for other in there), self._conventions.space_holds
        if there and isinstance(there[0], Hero) != isinstance(model, Hero):
            message = f"{quoted(model.id)} is in {model.at} with {others}, and a hostile never shares a hero's space"
            self._report.tell(node, SHARED_SPACE, message, "move one of them")
        elif self._judges_room and not can_fit_together([*there, model], holds):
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


def _check_action(node: Scalar, actions: Collection[str], report: Report) -> str | None:
    """Returns the hostile's own spelling of the action, or reports that it has none such and returns None."""
    if (name := find_action(node.text, actions)) is None:
        more = "" if report.nearest(node.text, actions) else ", or add it to the hostile's 'actions'"
        advice = report.offer(node.text, actions) + more
        report.tell(node, UNKNOWN_ACTION, f"there is no action {quoted(node.text)}", advice)
    return name


@dataclass(frozen=True)
class CaseReader:
    """Reads a file's cases, and checks all that they name."""

    source: Source
    roster: Roster
    door_ids: dict[str, Scalar] | None
    report: Report

    def read(self, index: int, form: TurnCaseForm) -> TurnCase | None:
        """Returns the case, or None if it has a mistake."""
        report, name, failures = self.report, form.hostile.text, self.report.failures
        report.check_id(form.hostile, name, self.roster.hostiles, "hostile")
        placed = self.roster.apply_place(form.place) if form.place else []
        found = next((model for model in placed if model.id == name), self.roster.models.get(name))
        hostile = found if isinstance(found, Hostile) and report.failures == failures else None
        action = self._read_action(form, hostile) if hostile else None
        if form.dice is not None and form.seed is not None:
            report.tell(form.key("seed"), CONFLICTING_KEYS, "give your own 'dice' or a 'seed', and not both")
        doors = get_section(form, "doors")
        for door, label in doors.ids.items():
            report.check_id(label, door, self.door_ids, "door")
        check_expects_something(form, report)
        expect = self._read_expect(form.expect, hostile) if form.expect else None
        if hostile is None or report.failures > failures:
            return None
        title, node = form.name or f"{name}: {action or 'behaviour roll'}", form.origin.node
        where = self.source.where(node.start)
        changes = get_section(form, "place").readable()
        overrides = frozenset((id, key) for id, change in changes for key in change.given())
        asked = title, name, action, form.choose, form.dice, form.seed
        opened: dict[str, bool] = {door: state == "open" for door, state in doors.items()}
        return TurnCase(*asked, tuple(placed), overrides, opened, expect, where, node, index)

    def _read_action(self, form: TurnCaseForm, hostile: Hostile) -> str | None:
        if form.action:
            return _check_action(form.action, hostile.actions, self.report)
        if not hostile.behaviour:
            message = f"{quoted(hostile.id)} has no 'behaviour', so the case needs an 'action', such as advance"
            self.report.tell(form.origin.node, MISSING_KEY, message)
        elif form.dice is None and form.seed is None and hostile.only_action is None:
            message = "this case needs an 'action', or else 'dice' that begin with the behaviour roll"
            self.report.tell(form.origin.node, MISSING_KEY, message)
        return None

    def _read_expect(self, form: OddsForm, hostile: Hostile | None) -> dict[str, Any]:
        """Returns the keys as the JSON would spell them."""
        return {
            key: None if value is None else self._read_value(key, value, hostile) for key, value in form.given().items()
        }

    def _read_value(self, key: str, value: Any, hostile: Hostile | None) -> object:
        roster, report = self.roster, self.report
        match key:
            case "ends" | "route":
                return [find_space(roster.board, node, report) for node in value]
            case "targets":
                return [self._check_hero(node) for node in value]
            case "target":
                return self._check_hero(value)
            case "heroes":
                return {
                    self._check_hero(Scalar(it.start, it.end, name)): dump_form(value[name])
                    for name, it in value.ids.items()
                }
            case "hostile":
                return report.check_id(value, value.text, roster.hostiles, "hostile") and value.text
            case "action":
                return hostile and _check_action(value, hostile.actions, report)
            case "attacks":
                return [self._read_expect(attack, hostile) for attack in value]
        return dump_form(value)

    def _check_hero(self, node: Scalar) -> str:
        self.report.check_id(node, node.text, self.roster.heroes, "hero")
        return node.text


# One scenario on a board of spaces, from its tree to a checked position with its cases.


def read_dungeon(source: Source, root: MappingNode, report: Report) -> LoadedDungeon | None:
    _check_limits(root)
    if (form := DungeonForm.read(root, report)) is None:
        return None
    board = read_board(source, form, report)
    divided, trouble = (None, []) if board is None else add_partitions(form, board, report)
    given = form.conventions.given() if form.conventions else {}
    conventions = Conventions(**{key: value for key, value in given.items() if key != "dice"})
    _drop_shared_ids(form, report)
    roster = Roster(form, board, conventions, report)
    reader = CaseReader(source, roster, get_known_ids(form, "doors"), report)
    cases = [reader.read(index, case) for index, case in enumerate(form.cases or ()) if case]
    for name, label in () if report.failures else roster.unused_profiles.items():
        report.tell(label, UNUSED, f"nothing has the profile {quoted(name)}", "use it, or delete it")
    _check_sight(form, roster, report)
    if divided is None:
        return None
    position = Position(divided, conventions=conventions, name=form.name)
    return LoadedDungeon(
        source=source,
        root=root,
        position=position.with_models(*roster.models.values()),
        cases=tuple(filter(None, cases)),
        trouble=(*trouble, *roster.trouble),
        override=roster.override,
    )


NO_SEES = Check(
    "no-sees",
    "A ranged weapon attacks only what is visible and not adjacent, and between named spaces that needs `sees`.",
    topic="spaces",
    level="warning",
    wrong="spaces: {hall: [stair], stair: [gate]}\n"
    "hostiles: {archer: {at: hall, size: small, move: 3, weapon: {type: ranged, dice: [d8], damage: [1, 2]}}}",
    mend=("[gate]}", "[gate]}\nsees: {hall: [gate]}"),
)


def _check_sight(form: DungeonForm, roster: Roster, report: Report) -> None:
    """Warns of a ranged weapon with no `sees`: named spaces then see only neighbours, which it cannot attack."""
    if form.spaces is None or form.sees is not None or report.failures:
        return
    for name, model in roster.models.items():
        if isinstance(model, Hostile) and model.weapon.type == "ranged" and not model.off_board:
            what = f"{quoted(name)} has a ranged weapon, but no space sees beyond its neighbours, so it never attacks"
            advice = "list the spaces that see each other under 'sees'"
            report.tell(get_section(form, "hostiles").ids[name], NO_SEES, what, advice)
            return


def _check_limits(root: MappingNode) -> None:
    """Raises a Mistake for too many heroes or hostiles. They are counted in the bare tree, so a refusal is quick."""
    for key, value in root.entries():
        most = {"heroes": MOST_HEROES, "hostiles": MOST_HOSTILES}.get(word := as_word(key.text))
        if most and isinstance(value, MappingNode):
            ids: list[Node] = [label for label, _ in value.entries() if label.text != "note"]
            if len(ids) > most:
                message = f"a board holds at most {most:,} {word}, and this has {len(ids):,}"
                raise Mistake(ids[most], TOO_MANY, message, "split it")


def _drop_shared_ids(form: DungeonForm, report: Report) -> None:
    heroes, hostiles = form.heroes, form.hostiles
    if heroes and hostiles:
        for name in heroes.keys() & hostiles.keys():
            later = max(heroes.ids[name], hostiles.ids[name], key=lambda label: label.start)
            report.tell(later, DUPLICATE_ID, "a hero and a hostile cannot share an id", "rename one")
            heroes[name] = hostiles[name] = None
