"""A file's cases and activations, as checked records."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any

from skirmish.errors import Check, list_first
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.io import Source, Where
from skirmish.files.schema import CONFLICTING_KEYS, MISSING_KEY, Form, Named, dump_form
from skirmish.files.values import check_expects_something, list_items
from skirmish.files.yaml_tree import MappingNode, Node, Scalar
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.models import IN_TERRAIN, Roster, to_position
from skirmish.loading.names import Names
from skirmish.loading.schema import ActionForm, ActivationForm, CaseForm, ExpectForm, MeasuredForm, RoutedForm, ShotForm
from skirmish.tabletop import changes
from skirmish.tabletop.changes import Action, Activation, AimAction, AttackAction, Move, MoveAction, RecoverAction
from skirmish.tabletop.model import Model, SightFrom, Spot
from skirmish.tabletop.placement import find_faults
from skirmish.tabletop.position import Table
from skirmish.tabletop.shot_options import ShotOptions

_SHOT_KEYS = ShotForm.get_fields().keys()
_OPTIONS = _SHOT_KEYS - {"dice", "seed"}
_RULED_BY_A_SHOT = ExpectForm.get_fields().keys() - MeasuredForm.get_fields().keys() - RoutedForm.get_fields().keys()
_RULED_BY_A_ROUTE = RoutedForm.get_fields().keys() - MeasuredForm.get_fields().keys()
_NOT_RULED_BY_A_ROUTE = ExpectForm.get_fields().keys() - RoutedForm.get_fields().keys()
_NAMING = ("from", "to", "blocked_by", "cover_from", "targets", "hits")


@dataclass(frozen=True)
class Case:
    """A checked case. `options` is None unless it is a shot, and `expect` is None if the case has none.

    `placed` holds the models that differ from the table's for this case, already checked. `expect` holds JSON's
    types: a list for a point, and text for a chance. `index` is the case's place in `cases`, counted from 0.
    `only` names the models that are on the table, unless all are. `doors` says of each whether it is open.
    If it `is_route`, `to` is where the route leads.
    """

    name: str
    from_: str
    to: str | Spot
    options: ShotOptions | None
    dice: tuple[int, ...] | None
    seed: int | None
    sight_from: SightFrom | None
    tolerance: float | None
    placed: tuple[Model, ...]
    expect: dict[str, Any] | None
    where: Where
    node: MappingNode
    index: int
    only: frozenset[str] | None = None
    doors: dict[str, bool] = field(default_factory=dict)
    is_route: bool = False

    @property
    def attack(self) -> str | None:
        return self.options.attack if self.options else None


LACKS_ATTACK = Check(
    "lacks-attack",
    "The attack exists, but is not among the attacker's.",
    topic="cases",
    example="attacks: {fist: {type: melee, strike: 7}}\n"
    "models: {spy: {at: [4, 12], attacks: [fist]}, guard: {at: [5, 12]}}\n"
    "cases: [{from: «guard, to: spy→spy, to: guard», attack: fist}]",
    once_per_name=True,
)


@dataclass
class Script:
    """Reads what the file asks to be done on its table. Whatever has a mistake in it is left out."""

    source: Source
    names: Names
    roster: Roster
    report: Report

    def read_case(self, index: int, form: CaseForm) -> Case | None:
        report, failures = self.report, self.report.failures
        to = form[form.end_key]
        self.names.check_model(form.node("from"), form.from_, report)
        self.names.check_target(form, form.from_, to, report, form.end_key)
        before_placing = report.failures
        for name, label in form.doors.ids.items() if form.doors else ():
            self.names.check_door(label, name, report)
        doors, only = form.open_doors, form.models_present
        placed: tuple[Model, ...] = ()
        if form.place and report.failures == before_placing:
            placed = self.roster.place_models(form.place, report, form)
        sure = report.failures == before_placing
        if sure and form.doors:
            self._check_doorways(form.doors, self.roster.table.with_doors(doors).with_models(*placed), only)
        options = None if form.route else self._read_shot_options(form, form.from_ if sure else None, placed)
        self._check_kind(form)
        self._check_expect(form)
        if report.failures > failures:
            return None
        end = to if isinstance(to, str) else ",".join(f"{number:g}" for number in to)
        name, node = form.name or f"{form.from_} to {end}", form.origin.node
        keys = {key: form[key] for key in ("dice", "seed", "sight_from", "tolerance")}
        keys |= {"expect": dump_form(form.expect), "only": only, "doors": doors, "is_route": form.route is not None}
        where = self.source.where(node.start)
        return Case(name, form.from_, to, options, placed=placed, where=where, node=node, index=index, **keys)

    def _check_doorways(self, doors: Named[str], table: Table, only: frozenset[str] | None) -> None:
        """Reports any door that closes on a model. One that the case moves has already been checked."""
        table = table if only is None else changes.with_only(table, only)
        for name, label in doors.ids.items():
            if (door := table.terrain[name]).is_open or not self.roster.table.terrain[name].is_open:
                continue
            near = table.scenery.for_standing.near(door.shape.bounds, LENGTH)
            faults = (fault for it in near if isinstance(it, Model) for fault in find_faults(table, it))
            if fault := next((it for it in faults if name in (it.other, it.wall) or it.kind == "cut_in_two"), None):
                advice = "leave the door open, or move the model with 'place'"
                self.report.tell(label, IN_TERRAIN, str(fault), advice, spot=table.models[fault.model].at)

    def _read_shot_options(
        self, form: CaseForm | ActionForm, attacker: str | None, placed: tuple[Model, ...] = ()
    ) -> ShotOptions | None:
        if form.attack is None:
            return None
        node = form.node("attack")
        known = self.report.check_id(node, form.attack, self.names.attacks, "attack")
        if known and attacker and not self.roster.may_have(attacker, form.attack, placed):
            message = f"{quoted(attacker)} has no attack {quoted(form.attack)}"
            advice = "add it to the model's 'attacks'"
            if others := self.roster.table.models[attacker].attacks:
                advice += f", or choose from {list_first(others)}"
            self.report.tell(node, LACKS_ATTACK, message, advice)
        if form.dice is not None and form.seed is not None:
            self.report.tell(form.key("seed"), CONFLICTING_KEYS, "give your own 'dice' or a 'seed', and not both")
        return ShotOptions(attack=form.attack, **{key: value for key, value in form.given().items() if key in _OPTIONS})

    def _check_kind(self, case: CaseForm) -> None:
        """Reports a key of a measurement, a shot or a route in a case that is another of the three."""
        tell = self.report.tell
        if case.route:
            if stray := _find_first_key(case, _SHOT_KEYS | {"attack"}):
                advice = "delete it, or write 'to' for 'route'"
                tell(stray, CONFLICTING_KEYS, f"{quoted(stray.text)} belongs to a shot, and this is a route", advice)
            elif stray := _find_first_key(case.expect, _NOT_RULED_BY_A_ROUTE):
                advice = "expect its 'length', 'moves', 'route' or 'crosses'"
                tell(stray, CONFLICTING_KEYS, f"a route has no {quoted(stray.text)}", advice)
            return
        if stray := _find_first_key(case.expect, _RULED_BY_A_ROUTE):
            advice = "write 'route' for the case's 'to', or delete it"
            tell(stray, MISSING_KEY, f"{quoted(stray.text)} belongs to a route", advice)
        stray = _find_first_key(case, _SHOT_KEYS) or _find_first_key(case.expect, _RULED_BY_A_SHOT)
        if stray and case.attack is None:
            advice = "add 'attack' to the case, or delete it"
            tell(stray, MISSING_KEY, f"{quoted(stray.text)} belongs to a shot", advice)

    def _check_expect(self, form: CaseForm) -> None:
        check_expects_something(form, self.report)
        for node, name in _list_ids_named(form.expect) if form.expect else ():
            is_the_end = form.route and form.expect and name == form.expect.to
            (self.names.check_destination if is_the_end else self.names.check_thing)(node, name, self.report)

    def read_activation(self, form: ActivationForm) -> Activation | None:
        failures = self.report.failures
        self.names.check_model(form.node("model"), form.model, self.report)
        places = (self.source.where(node.start) for node in list_items(form.node("actions")))
        actions = [
            self._read_action(form.model, action, where) if isinstance(action, ActionForm) else AimAction(where)
            for action, where in zip(form.actions, places, strict=True)
        ]
        if self.report.failures > failures:
            return None
        return Activation(form.model, tuple(filter(None, actions)), self.source.where(form.origin.node.start))

    def _read_action(self, model: str, form: ActionForm, where: Where) -> Action | None:
        kind = "move" if form.move else "recover" if form.recover else None
        if kind and (other := next((key for key in form.given() if key not in (kind, "card")), None)):
            message = f"an action does one thing, so '{other}' does not go with '{kind}'"
            self.report.tell(form.key(other), CONFLICTING_KEYS, message, "make it two")
        if form.move:
            move = form.move
            if not move.given():
                message = f"a move needs 'at', 'facing' or 'touching': {move.example}"
                self.report.tell(form.node("move"), MISSING_KEY, message)
            self.names.check_keys(model, move, self.report)
            at = to_position(move.at) if move.at else None
            return MoveAction(Move(model, at, move.facing, move.touching, move.stands_on), where)
        if form.recover:
            return RecoverAction(form.recover, where)
        if form.attack is None or form.to is None:
            self.report.tell(form.origin.node, MISSING_KEY, f"an action is {form.example}")
        options = self._read_shot_options(form, model)
        if form.to is None or not self.names.check_target(form, model, form.to, self.report):
            return None
        return AttackAction(form.to, options, form.dice, form.seed, bool(form.card), where) if options else None


def _find_first_key(form: Form | None, keys: Set[str]) -> Scalar | None:
    """Returns the first of these keys that the form gives, as it is written."""
    if form is None or keys.isdisjoint(form.origin.pairs):
        return None
    return next((form.origin.pairs[key][0] for key in form.given() if key in keys), None)


def _list_ids_named(expect: ExpectForm) -> list[tuple[Node, str]]:
    found: list[tuple[Node, str]] = []
    for key, (_, node) in expect.origin.pairs.items():
        value = expect[key]
        if isinstance(value, Named):
            found += [(label, name) for name, label in value.ids.items()]
        elif key == "rolls":
            found += [(roll.node("target"), roll.target) for roll in value or () if roll and roll.target]
        elif key == "between":
            found += [(piece.node("id"), piece.id) for piece in value or () if piece and piece.id]
        elif key in _NAMING and isinstance(value, str) and isinstance(node, Scalar):
            found.append((node, value))
        elif key in _NAMING and value and key != "to":
            found += zip(list_items(node), value, strict=True)
    return found
