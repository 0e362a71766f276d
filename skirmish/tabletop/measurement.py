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

CALLS = ("arc", "sight", "cover")


class Doubt(NamedTuple):
    doubtful: bool
    close_calls: list[str]


def list_nudges(table: Table, attacker: Model, target: Target) -> list[tuple[Model, Target]]:
    """Returns the legal positions with one of the two moved by `tolerance`."""
    return [move for move in _generate_nudges(table, attacker, target) if _is_legal(table, attacker, *move)]


def is_woods_in_doubt(table: Table, least_woods: Floats) -> Bools:
    tolerance = table.conventions.tolerance
    return (np.abs(least_woods - line_of_sight.WOODS_LIMIT) <= tolerance + LENGTH) & (tolerance > 0)


def find_doubts(
    table: Table,
    pairs: Sequence[tuple[Model, Target]],
    in_arc: Bools,
    least_woods: Floats,
    cover: Ints,
    may_lean: Bools,
) -> list[Doubt]:
    """Returns the doubt and close calls of each pair, given its exact ruling. One that `may_lean` may when moved."""
    moves = [(row, move) for row, pair in enumerate(pairs) for move in _generate_nudges(table, *pair)]
    lineup, attacker, target = Lineup.of(table, [move for _, move in moves])
    rows, visible = np.array([row for row, _ in moves], np.intp), least_woods < line_of_sight.PASSING
    lineup.has_firing_position = mark_rows(attacker[may_lean[rows]], len(lineup.attackers))
    then_in_arc, then_visible = measure_outside_arc(lineup, attacker, target) == 0, lineup.is_visible(attacker, target)
    may_attack = (then_in_arc & then_visible) != (in_arc & visible)[rows]
    covers = Covers(lineup, attacker, target).level != cover[rows]
    changes = np.column_stack([may_attack, then_in_arc != in_arc[rows], then_visible != visible[rows], covers])
    woods, nothing = is_woods_in_doubt(table, least_woods), np.zeros(len(pairs), bool)
    found = np.column_stack([woods & in_arc, nothing, woods, nothing])
    for number in np.flatnonzero(changes.any(1)).tolist():
        row, move = moves[number]
        if (changes[number] & ~found[row]).any() and _is_legal(table, pairs[row][0], *move):
            found[row] |= changes[number]
    return [Doubt(doubtful, list(compress(CALLS, are_close))) for doubtful, *are_close in found.tolist()]


def _generate_nudges(table: Table, attacker: Model, target: Target) -> Iterator[tuple[Model, Target]]:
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


def measure_all(table: Table, pairs: Sequence[tuple[Model, Target]]) -> list[Measurement]:
    """Returns each pair's measurement. The attackers and targets may be moved copies of the table's models."""
    return measure_rows(*Lineup.of(table, pairs))


def measure_rows(lineup: Lineup, attacker: Ints, target: Ints, known: SightLines | None = None) -> list[Measurement]:
    """Returns the measurement of each of these pairs of a line-up. Their sight may be `known` already."""
    if not 0 < len(attacker) <= AT_ONCE:
        blocks = [slice(start, start + AT_ONCE) for start in range(0, len(attacker), AT_ONCE)]
        return [measurement for some in blocks for measurement in measure_rows(lineup, attacker[some], target[some])]
    tolerance = lineup.table.conventions.tolerance
    pairs = [(lineup.attackers[a], lineup.targets[t]) for a, t in zip(attacker.tolist(), target.tolist(), strict=True)]
    in_arc = measure_outside_arc(lineup, attacker, target) == 0
    sight, leaning = known or lineup.find_sight(
        attacker, target, line_of_sight.WOODS_LIMIT + 2 * tolerance if tolerance else 0
    )
    visible = sight.woods < line_of_sight.PASSING
    in_the_way = iter(lineup.list_in_the_way(attacker[~visible], target[~visible], leaning[~visible]))
    between, leans = list_between(lineup, attacker, target, leaning), (leaning & visible).tolist()
    silhouette = lineup.measure_silhouettes(attacker, target, sight).tolist()
    covers, from_rear = Covers(lineup, attacker, target), is_from_the_rear(lineup, attacker, target).tolist()
    if tolerance:
        may_lean = lineup.has_firing_position[attacker]
        doubt = find_doubts(lineup.table, pairs, in_arc, sight.woods, covers.level, may_lean)
    else:
        doubt = [Doubt(False, []) for _ in pairs]

    distance, ahead, seen = lineup.measure_distance(attacker, target).tolist(), in_arc.tolist(), visible.tolist()
    start, end, woods, showing = (column.tolist() for column in (sight.start, sight.end, sight.woods, sight.showing))
    rise, heights = lineup.measure_rise(attacker, target).tolist(), [(STANDARD_HEIGHT, STANDARD_HEIGHT)] * len(pairs)
    if lineup.has_heights:
        heights = list(zip(sight.start_height.tolist(), sight.end_height.tolist(), strict=True))
    cover, cover_from = zip(*covers.with_evidence(), strict=True)
    return [
        Measurement(
            from_=model.id,
            to=aim.name,
            distance=distance[row],
            in_arc=ahead[row],
            visible=seen[row],
            doubtful=doubt[row].doubtful,
            line=draw_line_to(aim, start[row], end[row]) if seen[row] else None,
            woods=woods[row] if seen[row] else None,
            blocked_by=[] if seen[row] else next(in_the_way),
            showing=showing[row] if aim.body.area else float(showing[row] > 0),
            cover=cover[row],
            cover_from=cover_from[row],
            close_calls=doubt[row].close_calls,
            off_table=_list_off_table(lineup.table, model, aim),
            rise=rise[row],
            line_heights=heights[row] if seen[row] else None,
            leans=leans[row],
            silhouette=silhouette[row] if aim.body.area else float(showing[row] > 0),
            between=between[row],
            from_rear=from_rear[row],
        )
        for row, (model, aim) in enumerate(pairs)
    ]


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
