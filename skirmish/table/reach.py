"""Range: whether an attack reaches its target, and whether the tape's tolerance could change that."""

import math

from skirmish.geometry.shapes import gap, shortest_lines
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.doubt import nudges
from skirmish.table.heights import gap_in_space, on_one_level
from skirmish.table.position import Table, Target
from skirmish.table.shots import Reach
from skirmish.table.templates import blast, falling_short, flame
from skirmish.table.things import Attack, Model, Piece

# An attack of range 0 reaches this far over these kinds of terrain.
REACH_ACROSS = 1.0
LOW_KINDS = frozenset({"barricade", "fence", "hedge", "window"})


def reach(table: Table, attacker: Model, target: Target, attack: Attack) -> Reach:
    """Whether the target is in range, and where the attack's template lands."""
    if attack.template == "flamer":
        template = flame(attacker, target, table.conventions.flamer)
        under = template.covers(target)
        return Reach(under, 0.0 if under else template.gap_to(target), template=template)

    from_above, rise = gap(attacker.footprint, target.footprint), target.feet - attacker.feet
    distance, across = math.hypot(from_above, rise), None
    if attack.range:
        in_range = distance <= attack.range + LENGTH
    elif on_one_level(attacker.feet, target.feet):
        in_range = from_above <= table.conventions.widest_contact
        if not in_range and from_above <= REACH_ACROSS + LENGTH:
            across = _piece_between(table, attacker, target)
            in_range = across is not None
    else:
        in_range = False
    short_by = 0.0 if in_range else distance - attack.range
    if attack.template is None:
        return Reach(in_range, short_by, across)
    landing = (
        (target.footprint.centre, target.feet) if in_range else falling_short(table, attacker, target, attack.range)
    )
    return Reach(in_range, short_by, across, blast(attack.template, *landing))


def level_range(attack: Attack, rise: float) -> float:
    """How far its range reaches as seen from above, at feet that are this much higher. A flamer has none."""
    return 0.0 if attack.template == "flamer" else math.sqrt(max(attack.range**2 - rise**2, 0))


def is_close_call(table: Table, attacker: Model, target: Target, attack: Attack, in_range: bool) -> bool:
    """Whether moving either of them by the tolerance changes whether the target is in range."""
    tolerance = table.conventions.tolerance
    if tolerance == 0 or not _near_the_limit(table, attacker, target, attack):
        return False
    if target.is_said_to_touch(attacker):
        return False
    moves = nudges(table, attacker, target)
    return any(reach(table, mover, mark, attack).in_range != in_range for mover, mark in moves)


def _near_the_limit(table: Table, attacker: Model, target: Target, attack: Attack) -> bool:
    """A quick test that spares most shots the moves: none changes the distance by more than the tolerance."""
    if attack.template == "flamer":
        return True
    distance = gap(attacker.footprint, target.footprint)
    slack = table.conventions.tolerance + 2 * LENGTH
    if attack.range == 0:
        return distance <= max(REACH_ACROSS, table.conventions.contact) + slack
    return abs(math.hypot(distance, target.feet - attacker.feet) - attack.range) <= slack


def _piece_between(table: Table, attacker: Model, target: Target) -> str | None:
    """A low piece that both are in contact with, and that lies on the shortest line between them."""

    def touches(party: Target, piece: Piece) -> bool:
        stated = party.model is not None and party.model.touching == piece.id
        return stated or gap_in_space(party, piece) <= table.conventions.widest_contact

    between = shortest_lines(attacker.footprint, target.footprint)
    pieces = (
        piece.id
        for piece in table.terrain.values()
        if piece.kind in LOW_KINDS
        and touches(Target.of(attacker), piece)
        and touches(target, piece)
        and between.distance(piece.shape.core) <= piece.shape.radius + LENGTH
    )
    return min(pieces, default=None)
