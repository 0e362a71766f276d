"""Ruling on the open table's cases, thousands to one call of the sight kernel."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from skirmish.cases.matching import Matching
from skirmish.dice import dice_from
from skirmish.geometry.shapes import Disc, Footprint
from skirmish.geometry.tolerances import CLEAR
from skirmish.loading import Case
from skirmish.problems import SkirmishError
from skirmish.table.measure import measure_all
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Measurement
from skirmish.table.strike import Shot, shoot
from skirmish.table.things import Model
from skirmish.views.as_json import measurement_json, shot_json

AT_ONCE = 2000  # cases: enough to make the cost of a call small, and few enough to keep a progress bar moving


@dataclass(frozen=True, slots=True)
class Question:
    """`table` has the case's conventions, but its models stand where the file puts them."""

    case: Case
    table: Table
    attacker: Model
    target: Target

    @property
    def position(self) -> Table:
        """The whole table as the case has it."""
        return self.table.with_models(*self.case.placed) if self.case.placed else self.table


@dataclass(frozen=True, slots=True)
class TableRuling:
    matching: ClassVar[Matching] = Matching(
        any_order=frozenset({"cover_from", "close_calls", "hits", "statuses"}), must_include=frozenset({"blocked_by"})
    )

    question: Question
    found: Measurement
    actual: Mapping[str, Any]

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
            caveats.append(("empty-expect", f"{why}; to expect a clear line, add 'visible: true'"))
        return caveats


def rule_on(table: Table, cases: Sequence[Case]) -> Iterator[tuple[Case, TableRuling | SkirmishError]]:
    """The kernel takes moved copies of each pair, so only the other models that matter can part two cases."""
    tables: dict[tuple[str | None, float | None], Table] = {}
    batches: dict[tuple[Table, tuple[Model, ...]], list[Question]] = defaultdict(list)
    for case in cases:
        if (conventions := (case.sight_from, case.tolerance)) not in tables:
            tables[conventions] = _played_as(case, table)
        question = _question(case, tables[conventions])
        batches[question.table, _bystanders(question)].append(question)
    for (played, bystanders), questions in batches.items():
        position = played.with_models(*bystanders) if bystanders else played
        for start in range(0, len(questions), AT_ONCE):
            some = questions[start : start + AT_ONCE]
            measured = measure_all(position, [(question.attacker, question.target) for question in some])
            for question, measurement in zip(some, measured, strict=True):
                yield question.case, _ruling(question, measurement)


def _played_as(case: Case, table: Table) -> Table:
    own: dict[str, Any] = {"sight_from": case.sight_from, "tolerance": case.tolerance}
    given = {key: value for key, value in own.items() if value is not None}
    return replace(table, conventions=replace(table.conventions, **given)) if given else table


def _question(case: Case, table: Table) -> Question:
    placed = {model.id: model for model in case.placed}
    attacker = placed.get(case.from_) or table.models[case.from_]
    moved = placed.get(case.to) if isinstance(case.to, str) else None
    return Question(case, table, attacker, Target.of(moved) if moved else table.target(attacker, case.to))


def _bystanders(question: Question) -> tuple[Model, ...]:
    """The other models that the case changes, less those that are far from the pair both before and after."""
    case, before = question.case, question.table.models
    others = (model for model in case.placed if model.id != case.from_ and model.id != case.to)
    return tuple(model for model in others if _is_near(question, model) or _is_near(question, before[model.id]))


def _is_near(question: Question, model: Model) -> bool:
    """Whether it could touch a line between the two, or either of them, even once `tolerance` has moved one."""
    ends = question.attacker.footprint, question.target.footprint
    start, end, spot = (complex(*footprint.centre) for footprint in (*ends, model.footprint))
    along = min(max(((spot - start) / (end - start)).real, 0), 1) if end != start else 0
    room = max(map(_reach, ends)) + _reach(model.footprint) + question.table.conventions.tolerance
    return abs(start + along * (end - start) - spot) <= room + 2 * CLEAR


def _reach(footprint: Footprint) -> float:
    return footprint.radius if isinstance(footprint, Disc) else math.hypot(footprint.length, footprint.width) / 2


def _ruling(question: Question, measured: Measurement) -> TableRuling | SkirmishError:
    case = question.case
    if case.options is None:
        return TableRuling(question, measured, measurement_json(measured))
    # A table that stays the same keeps what the kernel has prepared for it.
    alone = all(model.id in (case.from_, case.to) for model in case.placed)
    table = question.table if alone else question.position
    try:
        shot = shoot(table, question.attacker, question.target, case.options, dice_from(case.dice, case.seed), measured)
    except SkirmishError as error:
        return error
    return TableRuling(question, shot, shot_json(shot) | {"unused_dice": shot.unused_dice})
