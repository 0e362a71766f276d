"""The reasons behind a measurement that players ask for, worked out for one pair."""

import math
from collections.abc import Collection
from dataclasses import replace

from skirmish.geometry.overlaps import runs_through
from skirmish.geometry.shapes import Disc, Point, bearing, gap, step
from skirmish.geometry.sight import BestLines
from skirmish.geometry.tolerances import START
from skirmish.table.arc import outside_arc
from skirmish.table.cover import across_the_view
from skirmish.table.doubt import woods_in_doubt
from skirmish.table.measure import line_to
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.sight import Lineup
from skirmish.table.things import COVERS, NEARLY_TOUCHING, Model

SLIVER = 0.1  # of the body's width


def explain(
    table: Table, attacker: Model, target: Target, measurement: Measurement, sight: BestLines | None = None
) -> Explanation:
    """`sight` is from `measure_with_sight`, if that made the measurement."""
    lineup, *pair = Lineup.of(table, [(attacker, target)])
    if sight is None:
        sight = lineup.evidence(pair[0], pair[1], ceiling=math.inf)
    least_woods = float(sight.woods[0]) if math.isfinite(sight.woods[0]) else None
    thinnest = None if least_woods is None else line_to(target, complex(sight.start[0]), complex(sight.end[0]))
    first, last = lineup.aims.core.view(lineup.sources.footprint.centre)
    return Explanation(
        openings=list(zip(sight.openings.first.tolist(), sight.openings.last.tolist(), strict=True)),
        view=(float(first[0]), float(last[0])),
        hidden_by=_fewest(table, attacker, target, measurement.blocked_by, woods_needed=least_woods is not None),
        least_woods=least_woods,
        thinnest_line=thinnest,
        through=_woods_on(table, attacker, measurement.line or thinnest) if least_woods else [],
        outside_arc=float(outside_arc(lineup, *pair)[0]),
        sliver=_is_sliver(table, attacker, target, measurement),
        sees_back=_sees(table, target.model, Target.of(attacker)) if target.model else None,
        nearly_cover=_nearly_cover(table, attacker, target, measurement),
        woods_in_doubt=bool(woods_in_doubt(table, sight.woods)[0]),
    )


def _is_sliver(table: Table, attacker: Model, target: Target, measurement: Measurement) -> bool:
    """From the base, little must show from where the best line starts as well as from the eye."""
    if measurement.line is None or measurement.showing >= SLIVER:
        return False
    if table.conventions.sight_from == "eye":
        return True
    there = Disc(measurement.line[0], START)
    from_there = replace(table, conventions=replace(table.conventions, sight_from="eye"))
    lineup, *pair = Lineup.of(from_there, [(replace(attacker, footprint=there, body=there), target)])
    return bool(lineup.evidence(pair[0], pair[1]).showing[0] < SLIVER)


def _sees(table: Table, attacker: Model, target: Target) -> bool:
    lineup, *pair = Lineup.of(table, [(attacker, target)])
    return bool(lineup.visible(*pair)[0])


def _fewest(table: Table, attacker: Model, target: Target, in_the_way: list[str], woods_needed: bool) -> list[str]:
    """The nearest thing that hides the target alone, or else a set from which none can be spared."""

    def hide(names: Collection[str]) -> bool:
        terrain = {name: table.terrain[name] for name in names if name in table.terrain}
        models = {name: table.models[name] for name in names if name in table.models}
        return not _sees(replace(table, terrain=terrain, models=models), attacker, target)

    woods = {name for name, piece in table.terrain.items() if piece.sight == "obscures"}
    kept = [name for name in in_the_way if woods_needed or name not in woods]
    if len(kept) < 2:
        return kept
    for name in kept:
        if (name in woods) == woods_needed and hide([name]):
            return [name]
    for name in reversed(kept.copy()):
        if len(kept) > 2 and hide(rest := [other for other in kept if other != name]):
            kept = rest
    return kept


def _woods_on(table: Table, attacker: Model, line: tuple[Point, Point] | None) -> list[str]:
    if line is None:
        return []
    start, end = line
    if start == attacker.eye:
        start = step(start, bearing(start, end), attacker.footprint.rim_distance(bearing(start, end)))
    crossed = [p for p in table.terrain.values() if p.sight == "obscures" and runs_through(start, end, p.shape)]
    return [piece.id for piece in sorted(crossed, key=lambda piece: gap(attacker.footprint, piece.shape))]


def _nearly_cover(table: Table, attacker: Model, target: Target, measurement: Measurement) -> list[tuple[str, float]]:
    lineup, *pair = Lineup.of(table, [(attacker, target)])
    _, numbers = across_the_view(lineup, pair[0], pair[1], max(NEARLY_TOUCHING, table.conventions.tolerance))
    pieces = [lineup.scenery.cover[number] for number in numbers]
    better = [piece for piece in pieces if COVERS.index(piece.cover) > COVERS.index(measurement.cover)]
    return sorted(((piece.id, gap(target.footprint, piece.shape)) for piece in better), key=lambda miss: miss[1])
