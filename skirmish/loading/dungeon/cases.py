"""A board of spaces' cases, as checked records."""

from dataclasses import dataclass
from typing import Any

from skirmish.document.source import Source, Where
from skirmish.document.tree import Mapping, Scalar
from skirmish.dungeon.position import Model, Position
from skirmish.dungeon.things import Hostile
from skirmish.dungeon.turns import only_action
from skirmish.loading.dungeon.boards import space_named
from skirmish.loading.dungeon.forms import OddsForm, TurnCaseForm
from skirmish.loading.dungeon.roster import Roster, find_action
from skirmish.loading.expectations import check_expects_something
from skirmish.loading.keys import CONFLICTING_KEYS, MISSING_KEY
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import plain, section


@dataclass(frozen=True)
class TurnCase:
    """`placed` holds the models that differ from the file's for this case, and `expect` holds JSON's types."""

    name: str
    hostile: str
    action: str | None
    choose: str | None
    dice: tuple[int | str, ...] | None
    seed: int | None
    placed: tuple[Model, ...]
    overrides: frozenset[tuple[str, str]]  # the id and the key of each value in its `place`
    doors: dict[str, bool]  # whether each that it names is open
    expect: dict[str, Any] | None
    where: Where
    node: Mapping
    index: int

    def set_up(self, position: Position) -> Position:
        return position.with_models(*self.placed).with_doors(self.doors)


@dataclass(frozen=True)
class CaseReader:
    source: Source
    roster: Roster
    door_ids: dict[str, Scalar] | None
    report: Report

    def case(self, index: int, form: TurnCaseForm) -> TurnCase | None:
        """None if it has a mistake."""
        report, name, failures = self.report, form.hostile.text, self.report.failures
        report.knows(form.hostile, name, self.roster.hostiles, "hostile")
        placed = self.roster.placed(form.place) if form.place else []
        found = next((model for model in placed if model.id == name), self.roster.models.get(name))
        hostile = found if isinstance(found, Hostile) and report.failures == failures else None
        action = self._action(form, hostile) if hostile else None
        if form.dice is not None and form.seed is not None:
            report.tell(form.key("seed"), CONFLICTING_KEYS, "give your own 'dice' or a 'seed', and not both")
        doors = section(form, "doors")
        for door, label in doors.ids.items():
            report.knows(label, door, self.door_ids, "door")
        check_expects_something(form, report)
        expect = self._expected(form.expect, hostile) if form.expect else None
        if hostile is None or report.failures > failures:
            return None
        title, node = form.name or f"{name}: {action or 'behaviour roll'}", form.origin.node
        where = self.source.where(node.start)
        overrides = frozenset((id, key) for id, change in section(form, "place").readable() for key in change.given())
        asked = title, name, action, form.choose, form.dice, form.seed
        opened: dict[str, bool] = {door: state == "open" for door, state in doors.items()}
        return TurnCase(*asked, tuple(placed), overrides, opened, expect, where, node, index)

    def _action(self, form: TurnCaseForm, hostile: Hostile) -> str | None:
        if form.action:
            return find_action(form.action, hostile.actions, self.report)
        if not hostile.behaviour:
            message = f"{quoted(hostile.id)} has no 'behaviour', so the case needs an 'action', such as advance"
            self.report.tell(form.origin.node, MISSING_KEY, message)
        elif form.dice is None and form.seed is None and only_action(hostile) is None:
            message = "this case needs an 'action', or else 'dice' that begin with the behaviour roll"
            self.report.tell(form.origin.node, MISSING_KEY, message)
        return None

    def _expected(self, form: OddsForm, hostile: Hostile | None) -> dict[str, Any]:
        """The keys as the JSON would spell them."""
        return {key: None if value is None else self._value(key, value, hostile) for key, value in form.given().items()}

    def _value(self, key: str, value: Any, hostile: Hostile | None) -> object:
        roster, report = self.roster, self.report
        match key:
            case "ends" | "route":
                return [space_named(roster.board, node, report) for node in value]
            case "targets":
                return [self._hero(node) for node in value]
            case "target":
                return self._hero(value)
            case "heroes":
                return {
                    self._hero(Scalar(it.start, it.end, name)): plain(value[name]) for name, it in value.ids.items()
                }
            case "hostile":
                return report.knows(value, value.text, roster.hostiles, "hostile") and value.text
            case "action":
                return hostile and find_action(value, hostile.actions, report)
            case "attacks":
                return [self._expected(attack, hostile) for attack in value]
        return plain(value)

    def _hero(self, node: Scalar) -> str:
        self.report.knows(node, node.text, self.roster.heroes, "hero")
        return node.text
