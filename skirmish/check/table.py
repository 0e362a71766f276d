"""Answering the open table's cases in batches, and finding what bears on one."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import shapely

from skirmish.check.results import Matching, Plain
from skirmish.dice import make_dice
from skirmish.errors import SkirmishError
from skirmish.files.values import EMPTY_EXPECT
from skirmish.geometry.arrays import Bools, Ints
from skirmish.geometry.shapes import within
from skirmish.geometry.tolerances import CLEAR, SILHOUETTE
from skirmish.loading.cases import Case
from skirmish.questions import Answer, RouteQuestion
from skirmish.records import to_plain
from skirmish.tabletop.attack import shoot
from skirmish.tabletop.changes import get_feet, with_only
from skirmish.tabletop.line_of_sight import Lineup
from skirmish.tabletop.measurement import Measurement, list_nudges, measure_all, measure_rows
from skirmish.tabletop.model import NEARLY_TOUCHING, Model, Piece
from skirmish.tabletop.movement import Journey, Route, get_grace
from skirmish.tabletop.position import Table, Target
from skirmish.tabletop.ruling import Ruling
from skirmish.tabletop.shot import Shot
from skirmish.tabletop.templates import Template

if TYPE_CHECKING:
    from skirmish.text.explanation import Explanation

# Measuring many pairs at once when each has its own changes to the other models.

# Between a model's id and the number of its stand-in. No id holds it, and it keeps their alphabetical order.
_MARK = "\0"


def could_matter(model: Model, attacker: Model, target: Target, tolerance: float) -> bool:
    """Returns whether the model could touch the two or a line between them, even once `tolerance` has moved one."""
    ends = attacker.footprint, target.footprint
    start, end, spot = (complex(*footprint.centre) for footprint in (*ends, model.footprint))
    along = min(max(((spot - start) / (end - start)).real, 0), 1) if end != start else 0
    room = max(end.reach for end in ends) + model.footprint.reach + tolerance
    return abs(start + along * (end - start) - spot) <= room + 2 * CLEAR


def _measure_with_stand_ins(table: Table, questions: Sequence["Asked"]) -> list[Measurement]:
    """Returns the measurement of each pair, as if its own bystanders were on the table.

    All of them join one table as stand-ins, and each pair is told which to overlook. Doubt looks at the whole
    table, so this is only for a tolerance of 0.
    """
    assert not table.conventions.tolerance
    distinct = dict.fromkeys(model for question in questions for model in question.bystanders)
    stand_ins = {model: replace(model, id=f"{model.id}{_MARK}{number}") for number, model in enumerate(distinct)}
    attackers, targets = [it.attacker for it in questions], [it.target for it in questions]
    crowd = _Crowd(table.with_models(*stand_ins.values()), attackers, targets)
    numbers = {thing.id: number for number, thing in enumerate(crowd.scenery.things)}
    crowd.present = np.tile([_MARK not in thing.id for thing in crowd.scenery.things], (len(targets), 1)).astype(bool)
    for row, question in enumerate(questions):
        for model in question.bystanders:
            for name, present in ((model.id, False), (stand_ins[model].id, True)):
                if name in numbers:  # one that is out of action is not
                    crowd.present[row, numbers[name]] = present
    rows = np.arange(len(questions))
    measured = measure_rows(crowd, rows, rows)
    return [replace(it, blocked_by=[name.partition(_MARK)[0] for name in it.blocked_by]) for it in measured]


class _Crowd(Lineup):
    """`present` has a row for each target, and a column for each thing of the scenery."""

    present: Bools

    def can_stop(self, attacker: Ints, target: Ints, thing: Ints) -> Bools:
        return super().can_stop(attacker, target, thing) & self.present[target, thing]


# Answering the cases that ask for a route.

_ROUTE_STEPS = {"length": "Route", "route": "Route", "cost": "Move", "moves": "Move", "crosses": "Crosses"}


@dataclass(frozen=True, slots=True)
class RouteAnswer:
    evidence: ClassVar[tuple[str, ...]] = ()
    caveats: ClassVar[tuple[tuple[str, str], ...]] = ()

    answer: Answer[Journey, Route]
    actual: Plain

    @property
    def matching(self) -> Matching:
        way = self.answer.working.way
        return Matching(leeway=dict.fromkeys(["length", "cost"], get_grace(way) if way else 0))

    @property
    def essentials(self) -> list[str]:
        cost = ["cost"] if self.actual["cost"] != self.actual["length"] else []
        return ["length", *cost, "moves", *(["crosses"] if self.actual["crosses"] else [])]

    def explain(self, keys: Collection[object]) -> "Explanation":
        told, way = self.answer.explain(), self.answer.working.way  # with no way, the verdict says it all
        titles = {title for key, title in _ROUTE_STEPS.items() if key in keys}
        return replace(told, steps=[step for step in told.steps if way and step.title in titles])

    def draw(self) -> str:
        return self.answer.draw()


def _answer_route(case: Case, table: Table) -> RouteAnswer:
    """Returns the case's route. `table` has the case's conventions and doors, but not yet its models."""
    table = table.with_models(*case.placed) if case.placed else table
    table = table if case.only is None else with_only(table, case.only)
    answer = RouteQuestion(case.from_, case.to).ask(table)
    return RouteAnswer(answer, answer.to_json())


# Answering the open table's cases, thousands to one call of the sight kernel.

AT_ONCE = 2000  # cases: enough to make the cost of a call small, and few enough to keep a progress bar moving
ODD_AT_ONCE = 100  # cases whose bystanders differ, each of which crowds the table for the others

# The title of the step that accounts for each key.
_STEPS = {
    **dict.fromkeys(["visible", "line", "woods", "blocked_by", "showing", "silhouette", "leans"], "Sight"),
    **dict.fromkeys(["cover", "cover_from"], "Cover"),
    **dict.fromkeys(["targets", "template"], "Template"),
    **{"in_arc": "Arc", "in_range": "Range", "doubtful": "Doubt", "close_calls": "Close call", "between": "Between"},
    **dict.fromkeys(["chances", "chances_out", "chances_if_allowed"], "Odds"),
    **dict.fromkeys(["engaged", "disadvantaged"], "Extra dice"),
    **{"from_rear": "Arc", "for_players": "Card"},
}


@dataclass(frozen=True, slots=True)
class Asked:
    """`table` has the case's conventions and doors, but the models in `placed` are yet to be put on it."""

    case: Case
    table: Table
    placed: tuple[Model, ...]
    attacker: Model
    target: Target
    bystanders: tuple[Model, ...]  # the other models that the case changes, if they could affect the measurement

    @property
    def position(self) -> Table:
        """The whole table as the case has it."""
        return self.table.with_models(*self.placed) if self.placed else self.table


@dataclass(frozen=True, slots=True)
class TableAnswer:
    matching: ClassVar[Matching] = Matching(
        any_order=frozenset({"cover_from", "close_calls", "off_table", "hits", "statuses"}),
        must_include=frozenset({"blocked_by"}),
        leeway={"silhouette": SILHOUETTE},
    )

    question: Asked
    found: Measurement
    actual: Plain

    @property
    def essentials(self) -> list[str]:
        found = self.found
        if not isinstance(found, Shot):
            return ["visible", "in_arc", "cover", "distance", *(["doubtful"] if found.doubtful else [])]
        if found.outcome != "strike":
            return ["outcome", "reason" if found.reason else "in_range"]
        odds = ["chances"] if found.chances else []
        return ["outcome", "targets", *odds, *(["hits", "after"] if found.rolls else [])]

    @property
    def evidence(self) -> list[str]:
        return [key for key in ("woods", "blocked_by", "cover_from") if self.actual[key]]

    @property
    def caveats(self) -> list[tuple[str, str]]:
        found, expect, caveats = self.found, self.question.case.expect or {}, []
        if isinstance(found, Shot) and found.unused_dice and "unused_dice" not in expect:
            caveats.append(("unused-dice", f"dice left over and not used: {', '.join(found.unused_dice)}"))
        if found.blocked_by and expect.get("blocked_by") == [] and "visible" not in expect:
            why = "the target is hidden, but 'blocked_by' need only include the ids given, so an empty one passes"
            caveats.append((EMPTY_EXPECT.code, f"{why}; to expect a clear line, add 'visible: true'"))
        return caveats

    def explain(self, keys: Collection[object]) -> "Explanation":
        from skirmish.text.shot import explain  # words and pictures are slow to import, and only for failures

        told = explain(ruling := self._build_ruling())
        titles = {title for key, title in _STEPS.items() if key in keys}
        in_the_verdict = () if ruling.shot else ("Sight",)
        steps = [it for it in told.steps if it.title in titles and (it.details or it.title not in in_the_verdict)]
        return replace(told, steps=steps)

    def draw(self) -> str:
        from skirmish.svg.ruling import draw_ruling

        return draw_ruling(self._build_ruling())

    def _build_ruling(self) -> Ruling:
        return Ruling(self.question.position, self.question.attacker, self.question.target, self.found)


def rule_on_cases(
    table: Table, cases: Sequence[Case]
) -> Iterator[tuple[Case, TableAnswer | RouteAnswer | SkirmishError]]:
    """Yields each case, in any order, with its ruling or the reason that it can have none."""
    tables: dict[tuple[object, ...], Table] = {}
    batches: dict[Table, list[Asked]] = defaultdict(list)
    for case in cases:
        # A case that gives heights to a flat table must not change how the others are ruled.
        raised = any(model.has_heights for model in case.placed) or get_feet(case.to) is not None
        own: dict[str, Any] = {"sight_from": case.sight_from, "tolerance": case.tolerance}
        if (setting := (*own.values(), raised, *case.doors.items())) not in tables:
            conventions = replace(table.conventions, **{key: it for key, it in own.items() if it is not None})
            tables[setting] = replace(table, conventions=conventions, raised=raised).with_doors(case.doors)
        if case.is_route:
            yield case, _answer_route(case, tables[setting])
        else:
            question = _build_question(case, tables[setting])
            batches[question.table].append(question)
    for played, questions in batches.items():
        for some, measured in _measure_in_batches(played, questions):
            for question, measurement in zip(some, measured, strict=True):
                yield question.case, _answer_case(question, measurement)


def _measure_in_batches(table: Table, questions: list[Asked]) -> Iterator[tuple[list[Asked], list[Measurement]]]:
    """Yields batches with their measurements. Pairs move as copies, so only changed bystanders split a batch."""
    alike: dict[tuple[Model, ...], list[Asked]] = defaultdict(list)
    for question in questions:
        alike[question.bystanders].append(question)
    odd_ones = []
    for bystanders, group in alike.items():
        only_screens = all(it.cover == table.models[it.id].cover == "none" for it in bystanders)
        if bystanders and only_screens and len(group) < ODD_AT_ONCE and not table.conventions.tolerance:
            odd_ones += group
            continue
        position = table.with_models(*bystanders) if bystanders else table
        for some in _split_into_batches(group, AT_ONCE):
            yield some, measure_all(position, [(it.attacker, it.target) for it in some])
    for some in _split_into_batches(odd_ones, ODD_AT_ONCE):
        yield some, _measure_with_stand_ins(table, some)


def _split_into_batches(questions: list[Asked], size: int) -> Iterator[list[Asked]]:
    return (questions[start : start + size] for start in range(0, len(questions), size))


def _build_question(case: Case, table: Table) -> Asked:
    placed = {model.id: model for model in case.placed}
    if case.only is not None:
        table, placed = with_only(table.with_models(*case.placed), case.only), {}
    attacker = placed.get(case.from_) or table.models[case.from_]
    moved = placed.get(case.to) if isinstance(case.to, str) else None
    target = Target.of(moved) if moved else table.target(attacker, case.to)
    bystanders = [
        model
        for name, model in placed.items()
        if name not in (case.from_, case.to)
        and any(could_matter(it, attacker, target, table.conventions.tolerance) for it in (model, table.models[name]))
    ]
    return Asked(case, table, tuple(placed.values()), attacker, target, tuple(bystanders))


def _answer_case(question: Asked, measured: Measurement) -> TableAnswer | SkirmishError:
    case = question.case
    if case.options is None:
        return TableAnswer(question, measured, to_plain(measured))
    # A table that stays the same keeps what the kernel has prepared for it.
    pair, models = (case.from_, case.to), question.table.models
    alone = all(it.id in pair and it.cover == models[it.id].cover == "none" for it in question.placed)
    table = question.table if alone else question.position
    try:
        shot = shoot(table, question.attacker, question.target, case.options, make_dice(case.dice, case.seed), measured)
    except SkirmishError as error:
        return error
    return TableAnswer(question, shot, to_plain(shot) | {"unused_dice": shot.unused_dice})


class Surroundings:
    """The models and doors that bear on a ruling: all that a case must fix for it to come out the same.

    It errs on the side of including: whatever nearly matters is there too.
    """

    def __init__(self, ruling: Ruling) -> None:
        table, attacker, target = ruling.table, ruling.attacker, ruling.target
        self._ruling = ruling
        self._spare = table.conventions.tolerance + max(NEARLY_TOUCHING, table.conventions.widest_contact)
        # A shot in doubt has no template in its verdict, and still has odds for those who would be under it.
        self._template: Template | None = ruling.shot.working.reach.template if ruling.shot else None
        self._caught = [it for it in table.in_play if self._template and self._template.gap_to(it) <= self._spare]
        self._views = [(attacker, target), *((attacker, Target.of(model)) for model in self._caught)]
        if target.piece:  # its nearest point may leap when the attacker is moved by the tolerance
            self._views += list_nudges(table, attacker, target)

    @property
    def models(self) -> list[Model]:
        """The attacker, any model that is the target, and then the others in the file's order."""
        ruling = self._ruling
        others = (it for it in ruling.table.in_play if any(could_matter(it, *on, self._spare) for on in self._views))
        return list({it.id: it for it in (ruling.attacker, ruling.target.model, *others) if it}.values())

    @property
    def doors(self) -> list[Piece]:
        """Those by a line of sight or of the template, and those by any of the models."""
        lanes = [(it.at, aim.footprint.centre, max(it.footprint.reach, aim.footprint.reach)) for it, aim in self._views]
        if template := self._template:
            lanes += [(template.origin, model.at, model.footprint.reach) for model in self._caught]
        models = self.models

        def is_near(door: Piece) -> bool:
            gaps = (door.shape.core.distance(shapely.LineString(ends)) - width for *ends, width in lanes)
            return any(within(door.shape, it.shape, self._spare) for it in models) or min(gaps) <= self._spare

        return list(filter(is_near, self._ruling.table.ground.doors.values()))
