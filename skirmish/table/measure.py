"""Distance, arc, sight, cover and doubt together, with their evidence."""

from collections.abc import Sequence

from skirmish.geometry.arrays import BATCH, Ints
from skirmish.geometry.shapes import Point
from skirmish.geometry.sight import BestLines
from skirmish.table.arc import outside_arc
from skirmish.table.cover import Covers
from skirmish.table.doubt import Doubt, doubts
from skirmish.table.position import Table, Target
from skirmish.table.sight import PASSING, WOODS_LIMIT, Lineup
from skirmish.table.things import STANDARD_HEIGHT, Model
from skirmish.table.verdicts import Measurement

AT_ONCE = BATCH // 8  # pairs, as `tolerance` makes eight moves of each


def measure(table: Table, attacker: Model, target: Target) -> Measurement:
    return measure_all(table, [(attacker, target)])[0]


def measure_all(table: Table, pairs: Sequence[tuple[Model, Target]]) -> list[Measurement]:
    """The attackers and targets may be moved copies of the table's models."""
    return measure_rows(*Lineup.of(table, pairs))


def measure_rows(lineup: Lineup, attacker: Ints, target: Ints, sight: BestLines | None = None) -> list[Measurement]:
    """`sight` is their best lines, if those are known."""
    if not 0 < len(attacker) <= AT_ONCE:
        blocks = [slice(start, start + AT_ONCE) for start in range(0, len(attacker), AT_ONCE)]
        return [measurement for some in blocks for measurement in measure_rows(lineup, attacker[some], target[some])]
    tolerance = lineup.table.conventions.tolerance
    pairs = [(lineup.attackers[a], lineup.targets[t]) for a, t in zip(attacker.tolist(), target.tolist(), strict=True)]
    in_arc = outside_arc(lineup, attacker, target) == 0
    if sight is None:
        sight = lineup.best_lines(attacker, target, ceiling=WOODS_LIMIT + 2 * tolerance if tolerance else 0)
    visible = sight.woods < PASSING
    in_the_way = iter(lineup.in_the_way(attacker[~visible], target[~visible]))
    covers = Covers(lineup, attacker, target)
    if tolerance:
        doubt = doubts(lineup.table, pairs, in_arc, visible, covers.level, sight.woods)
    else:
        doubt = [Doubt(False, []) for _ in pairs]

    distance, ahead, seen = lineup.distance(attacker, target).tolist(), in_arc.tolist(), visible.tolist()
    start, end, woods, showing = (column.tolist() for column in (sight.start, sight.end, sight.woods, sight.showing))
    rise, heights = lineup.rise(attacker, target).tolist(), [(STANDARD_HEIGHT, STANDARD_HEIGHT)] * len(pairs)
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
            line=line_to(aim, start[row], end[row]) if seen[row] else None,
            woods=woods[row] if seen[row] else None,
            blocked_by=[] if seen[row] else next(in_the_way),
            showing=showing[row] if aim.body.area else float(showing[row] > 0),
            cover=cover[row],
            cover_from=cover_from[row],
            close_calls=doubt[row].close_calls,
            off_table=_off_table(lineup.table, model, aim),
            rise=rise[row],
            line_heights=heights[row] if seen[row] else None,
        )
        for row, (model, aim) in enumerate(pairs)
    ]


def _off_table(table: Table, attacker: Model, target: Target) -> list[str]:
    if target.model:
        gone = target.model.out_of_action
    else:
        (x, y), board = target.footprint.centre, table.board
        gone = board is not None and not target.piece and not (0 <= x <= board.width and 0 <= y <= board.depth)
    return ["from"] * attacker.out_of_action + ["to"] * gone


def line_to(target: Target, start: complex, end: complex) -> tuple[Point, Point]:
    """Lines to a point may stray a hair from it, but the one reported ends on it."""
    return (start.real, start.imag), (end.real, end.imag) if target.footprint.area else target.footprint.centre
