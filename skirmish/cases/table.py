"""Answer on the open table's cases, thousands to one call of the sight kernel."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from skirmish.cases.bystanders import could_matter, measure_among
from skirmish.cases.matching import Matching
from skirmish.cases.routes import RouteAnswer, route_answer
from skirmish.dice import dice_from
from skirmish.loading import Case
from skirmish.loading.expectations import EMPTY_EXPECT
from skirmish.problems import SkirmishError
from skirmish.records import to_plain
from skirmish.table.changes import with_only
from skirmish.table.measure import measure_all
from skirmish.table.moving import feet_of
from skirmish.table.position import Table, Target
from skirmish.table.ruling import Ruling
from skirmish.table.shots import Shot
from skirmish.table.strike import shoot
from skirmish.table.things import Model
from skirmish.table.verdicts import Measurement

AT_ONCE = 2000  # cases: enough to make the cost of a call small, and few enough to keep a progress bar moving
ODD_AT_ONCE = 100  # cases whose bystanders differ, each of which crowds the table for the others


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
    )

    question: Asked
    found: Measurement
    actual: Mapping[str, Any]

    def ruling(self) -> Ruling:
        return Ruling(self.question.position, self.question.attacker, self.question.target, self.found)

    @property
    def essentials(self) -> list[str]:
        found = self.found
        if not isinstance(found, Shot):
            return ["visible", "in_arc", "cover", "distance", *(["doubtful"] if found.doubtful else [])]
        if found.outcome != "strike":
            return ["outcome", "reason" if found.reason else "in_range"]
        return [
            "outcome",
            "targets",
            *(["chances"] if found.chances else []),
            *(["hits", "after"] if found.rolls else []),
        ]

    @property
    def caveats(self) -> list[tuple[str, str]]:
        found, expect, caveats = self.found, self.question.case.expect or {}, []
        if isinstance(found, Shot) and found.unused_dice and "unused_dice" not in expect:
            caveats.append(("unused-dice", f"dice left over and not used: {', '.join(found.unused_dice)}"))
        if found.blocked_by and expect.get("blocked_by") == [] and "visible" not in expect:
            why = "the target is hidden, but 'blocked_by' need only include the ids given, so an empty one passes"
            caveats.append((EMPTY_EXPECT.code, f"{why}; to expect a clear line, add 'visible: true'"))
        return caveats


def rule_on(table: Table, cases: Sequence[Case]) -> Iterator[tuple[Case, TableAnswer | RouteAnswer | SkirmishError]]:
    tables: dict[tuple[object, ...], Table] = {}
    batches: dict[Table, list[Asked]] = defaultdict(list)
    for case in cases:
        # A case that gives heights to a flat table must not change how the others are ruled.
        raised = any(model.has_heights for model in case.placed) or feet_of(case.to) is not None
        if (conventions := (case.sight_from, case.tolerance, raised, *case.doors.items())) not in tables:
            tables[conventions] = replace(_played_as(case, table), raised=raised).with_doors(case.doors)
        if case.is_route:
            yield case, route_answer(case, tables[conventions])
            continue
        question = _question(case, tables[conventions])
        batches[question.table].append(question)
    for played, questions in batches.items():
        for some, measured in _measured(played, questions):
            for question, measurement in zip(some, measured, strict=True):
                yield question.case, _answer(question, measurement)


def _measured(table: Table, questions: list[Asked]) -> Iterator[tuple[list[Asked], list[Measurement]]]:
    """The kernel takes moved copies of each pair, so only changes to other models keep cases from sharing a call."""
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
        for some in _in_lots(group, AT_ONCE):
            yield some, measure_all(position, [(it.attacker, it.target) for it in some])
    for some in _in_lots(odd_ones, ODD_AT_ONCE):
        yield some, measure_among(table, [(it.attacker, it.target) for it in some], [it.bystanders for it in some])


def _in_lots(questions: list[Asked], size: int) -> Iterator[list[Asked]]:
    return (questions[start : start + size] for start in range(0, len(questions), size))


def _played_as(case: Case, table: Table) -> Table:
    own: dict[str, Any] = {"sight_from": case.sight_from, "tolerance": case.tolerance}
    given = {key: value for key, value in own.items() if value is not None}
    return replace(table, conventions=replace(table.conventions, **given)) if given else table


def _question(case: Case, table: Table) -> Asked:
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


def _answer(question: Asked, measured: Measurement) -> TableAnswer | SkirmishError:
    case = question.case
    if case.options is None:
        return TableAnswer(question, measured, to_plain(measured))
    # A table that stays the same keeps what the kernel has prepared for it.
    alone = all(
        it.id in (case.from_, case.to) and it.cover == question.table.models[it.id].cover == "none"
        for it in question.placed
    )
    table = question.table if alone else question.position
    try:
        shot = shoot(table, question.attacker, question.target, case.options, dice_from(case.dice, case.seed), measured)
    except SkirmishError as error:
        return error
    return TableAnswer(question, shot, to_plain(shot) | {"unused_dice": shot.unused_dice})
