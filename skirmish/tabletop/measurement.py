"""Distance, arc, sight, cover and doubt together, with their evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, mark_rows
from skirmish.geometry.shapes import Point, bearing, step
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop import line_of_sight
from skirmish.tabletop.between import Between, list_between
from skirmish.tabletop.cover import Covers
from skirmish.tabletop.line_of_sight import Lineup, SightLines, is_from_the_rear, measure_outside_arc
from skirmish.tabletop.model import STANDARD_HEIGHT, Cover, Model, Spot
from skirmish.tabletop.placement import is_legal
from skirmish.tabletop.position import Table, Target, lower_head


@dataclass(frozen=True)
class Measurement:
    """Distance, arc, sight and cover from one model to a target, with the evidence.

    `off_table` holds "from" or "to" for a model that is out of action, or a point that is off the board.
    """

    from_: str
    to: str | Spot
    distance: float
    in_arc: bool
    visible: bool
    doubtful: bool
    line: tuple[Point, Point] | None
    woods: float | None
    blocked_by: list[str]
    showing: float
    cover: Cover
    cover_from: list[str]
    close_calls: list[str]
    off_table: list[str]
    rise: float
    line_heights: tuple[float, float] | None
    leans: bool
    silhouette: float
    between: list[Between]
    from_rear: bool


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Rulings without their evidence: a row for each attacker and a column for each target."""

    visible: NDArray[np.bool_]
    in_arc: NDArray[np.bool_]
    distance: NDArray[np.float64]
    cover: NDArray[np.str_]


# Doubt and close calls: what would change if the tape were out by `tolerance`.

Pair = tuple[Model, Target]


class _Calls(NamedTuple):
    arc: Bools
    sight: Bools
    cover: Ints


def list_nudges(table: Table, attacker: Model, target: Target) -> list[Pair]:
    """Returns the legal positions with one of the two moved by `tolerance`."""
    return [move for move in _generate_nudges(table, attacker, target) if _is_legal(table, attacker, *move)]


def is_woods_in_doubt(table: Table, least_woods: Floats) -> Bools:
    tolerance = table.conventions.tolerance
    return (np.abs(least_woods - line_of_sight.WOODS_LIMIT) <= tolerance + LENGTH) & (tolerance > 0)


def find_doubts(table: Table, pairs: Sequence[Pair], exact: _Calls, least_woods: Floats, may_lean: Bools) -> Bools:
    """Returns four columns: doubt, and a close call of arc, sight and cover. One that `may_lean` may when moved."""
    moves = [(row, move) for row, pair in enumerate(pairs) for move in _generate_nudges(table, *pair)]
    lineup, attacker, target = Lineup.of(table, [move for _, move in moves])
    rows = np.array([row for row, _ in moves], np.intp)
    lineup.has_firing_position = mark_rows(attacker[may_lean[rows]], len(lineup.attackers))
    in_arc, visible = measure_outside_arc(lineup, attacker, target) == 0, lineup.is_visible(attacker, target)
    differs = np.column_stack([in_arc, visible, Covers(lineup, attacker, target).level]) != np.column_stack(exact)[rows]
    changes = np.column_stack([(in_arc & visible) != (exact.arc & exact.sight)[rows], differs])
    woods, nothing = is_woods_in_doubt(table, least_woods), np.zeros(len(pairs), bool)
    found = np.column_stack([woods & exact.arc, nothing, woods, nothing])
    for number in np.flatnonzero(changes.any(1)).tolist():
        row, move = moves[number]
        if (changes[number] & ~found[row]).any() and _is_legal(table, pairs[row][0], *move):
            found[row] |= changes[number]
    return found


def _generate_nudges(table: Table, attacker: Model, target: Target) -> Iterator[Pair]:
    """Yields the pair with either one moved each way along and across the line between them, or taller or shorter."""
    tolerance, along = table.conventions.tolerance, bearing(attacker.at, target.footprint.centre)
    for quarter in range(4 if tolerance else 0):
        angle = along + quarter * math.pi / 2
        moved = Target.of(attacker).moved_to(step(attacker.at, angle, tolerance)).model or attacker
        yield moved, table.find_nearest_on(target.piece, moved) if target.piece else target
        yield attacker, target.moved_to(step(target.footprint.centre, angle, tolerance))
    for change in (tolerance, -tolerance) if tolerance and table.has_heights else ():
        if attacker.height + change > 0:
            yield _make_taller(table, attacker, change), target
        if target.model and target.model.height + change > 0:
            yield attacker, Target.of(_make_taller(table, target.model, change))


def _make_taller(table: Table, model: Model, by: float) -> Model:
    return lower_head(table.ground, replace(model, height=model.height + by), table.conventions.contact)


def _is_legal(table: Table, unmoved: Model, attacker: Model, target: Target) -> bool:
    if attacker is not unmoved:
        return is_legal(table, attacker, [target.model] if target.model else [])
    return target.model is None or is_legal(table, target.model, [attacker])


AT_ONCE = BATCH // 8  # pairs, as `tolerance` makes eight moves of each


def measure(table: Table, attacker: Model, target: Target) -> Measurement:
    return measure_all(table, [(attacker, target)])[0]


def measure_all(table: Table, pairs: Sequence[Pair]) -> list[Measurement]:
    """Returns each pair's measurement. The attackers and targets may be moved copies of the table's models."""
    return measure_rows(*Lineup.of(table, pairs))


def measure_rows(lineup: Lineup, attacker: Ints, target: Ints, known: SightLines | None = None) -> list[Measurement]:
    """Returns the measurement of each of these pairs of a line-up. Their sight may be `known` already."""
    if not 0 < len(attacker) <= AT_ONCE:
        blocks = [slice(start, start + AT_ONCE) for start in range(0, len(attacker), AT_ONCE)]
        return [measurement for some in blocks for measurement in measure_rows(lineup, attacker[some], target[some])]
    table, tolerance = lineup.table, lineup.table.conventions.tolerance
    pairs = [(lineup.attackers[a], lineup.targets[t]) for a, t in zip(attacker.tolist(), target.tolist(), strict=True)]
    most_woods = line_of_sight.WOODS_LIMIT + 2 * tolerance if tolerance else 0
    sight, leaning = known or lineup.find_sight(attacker, target, most_woods)
    in_arc, visible = measure_outside_arc(lineup, attacker, target) == 0, sight.woods < line_of_sight.PASSING
    in_the_way = iter(lineup.list_in_the_way(attacker[~visible], target[~visible], leaning[~visible]))
    distance, rise = lineup.measure_distance(attacker, target), lineup.measure_rise(attacker, target)
    between, from_rear = list_between(lineup, attacker, target, leaning), is_from_the_rear(lineup, attacker, target)
    silhouette, covers = lineup.measure_silhouettes(attacker, target, sight), Covers(lineup, attacker, target)
    doubts, exact = np.zeros((len(pairs), 4), bool), _Calls(in_arc, visible, covers.level)
    if tolerance:
        doubts = find_doubts(table, pairs, exact, sight.woods, lineup.has_firing_position[attacker])

    def make_measurement(row: int, cover: Cover, cover_from: list[str]) -> Measurement:
        (model, aim), (doubtful, *are_close) = pairs[row], doubts[row].tolist()
        seen, showing = visible.item(row), sight.showing.item(row)
        heights = STANDARD_HEIGHT, STANDARD_HEIGHT
        if lineup.has_heights:
            heights = sight.start_height.item(row), sight.end_height.item(row)
        return Measurement(
            from_=model.id,
            to=aim.name,
            distance=distance.item(row),
            in_arc=in_arc.item(row),
            visible=seen,
            doubtful=doubtful,
            line=draw_line_to(aim, sight.start.item(row), sight.end.item(row)) if seen else None,
            woods=sight.woods.item(row) if seen else None,
            blocked_by=[] if seen else next(in_the_way),
            showing=showing if aim.body.area else float(showing > 0),
            cover=cover,
            cover_from=cover_from,
            close_calls=list(compress(_Calls._fields, are_close)),
            off_table=_list_off_table(table, model, aim),
            rise=rise.item(row),
            line_heights=heights if seen else None,
            leans=seen and leaning.item(row),
            silhouette=silhouette.item(row) if aim.body.area else float(showing > 0),
            between=between[row],
            from_rear=from_rear.item(row),
        )

    return [make_measurement(row, *cover) for row, cover in enumerate(covers.list_evidence())]


def _list_off_table(table: Table, attacker: Model, target: Target) -> list[str]:
    if target.model:
        gone = target.model.out_of_action
    else:
        (x, y), board = target.footprint.centre, table.board
        gone = board is not None and not target.piece and not (0 <= x <= board.width and 0 <= y <= board.depth)
    return [end for end, is_off in (("from", attacker.out_of_action), ("to", gone)) if is_off]


def draw_line_to(target: Target, start: complex, end: complex) -> tuple[Point, Point]:
    """Returns the line's two ends. Lines to a point may stray a hair from it, but the one reported ends on it."""
    return (start.real, start.imag), (end.real, end.imag) if target.footprint.area else target.footprint.centre
