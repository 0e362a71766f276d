"""Doubt and close calls: what would change if the tape were out by `tolerance`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints
from skirmish.geometry.shapes import bearing, step
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.arc import outside_arc
from skirmish.table.cover import Covers
from skirmish.table.placement import is_legal
from skirmish.table.position import Table, Target
from skirmish.table.sight import WOODS_LIMIT, Lineup
from skirmish.table.standing import stooped
from skirmish.table.things import Model

CALLS = ("arc", "sight", "cover")


class Doubt(NamedTuple):
    doubtful: bool
    close_calls: list[str]


def nudges(table: Table, attacker: Model, target: Target) -> list[tuple[Model, Target]]:
    """The legal positions with one of the two moved by `tolerance`."""
    return [move for move in _moves(table, attacker, target) if _is_legal(table, attacker, *move)]


def woods_in_doubt(table: Table, least_woods: Floats) -> Bools:
    tolerance = table.conventions.tolerance
    return (np.abs(least_woods - WOODS_LIMIT) <= tolerance + LENGTH) & (tolerance > 0)


def doubts(
    table: Table, pairs: Sequence[tuple[Model, Target]], in_arc: Bools, visible: Bools, cover: Ints, least_woods: Floats
) -> list[Doubt]:
    """For each pair, given its exact ruling."""
    moves = [(row, move) for row, pair in enumerate(pairs) for move in _moves(table, *pair)]
    lineup, attacker, target = Lineup.of(table, [move for _, move in moves])
    rows = np.array([row for row, _ in moves], np.intp)
    then_in_arc, then_visible = outside_arc(lineup, attacker, target) == 0, lineup.visible(attacker, target)
    changes = np.column_stack(
        [
            (then_in_arc & then_visible) != (in_arc & visible)[rows],
            then_in_arc != in_arc[rows],
            then_visible != visible[rows],
            Covers(lineup, attacker, target).level != cover[rows],
        ]
    )
    woods, nothing = woods_in_doubt(table, least_woods), np.zeros(len(pairs), bool)
    found = np.column_stack([woods & in_arc, nothing, woods, nothing])
    for number in np.flatnonzero(changes.any(1)).tolist():
        row, move = moves[number]
        if (changes[number] & ~found[row]).any() and _is_legal(table, pairs[row][0], *move):
            found[row] |= changes[number]
    return [
        Doubt(flags[0], [call for call, close in zip(CALLS, flags[1:], strict=True) if close])
        for flags in found.tolist()
    ]


def _moves(table: Table, attacker: Model, target: Target) -> Iterator[tuple[Model, Target]]:
    """Each of the two, both ways along the line between their centres and across it; and taller and shorter."""
    tolerance, along = table.conventions.tolerance, bearing(attacker.at, target.footprint.centre)
    for quarter in range(4 if tolerance else 0):
        angle = along + quarter * math.pi / 2
        moved = Target.of(attacker).moved_to(step(attacker.at, angle, tolerance)).model or attacker
        yield moved, table.nearest_on(target.piece, moved) if target.piece else target
        yield attacker, target.moved_to(step(target.footprint.centre, angle, tolerance))
    for change in (tolerance, -tolerance) if tolerance and table.has_heights else ():
        if attacker.height + change > 0:
            yield _taller(table, attacker, change), target
        if target.model and target.model.height + change > 0:
            yield attacker, Target.of(_taller(table, target.model, change))


def _taller(table: Table, model: Model, by: float) -> Model:
    return stooped(table.ground, replace(model, height=model.height + by), table.conventions.contact)


def _is_legal(table: Table, unmoved: Model, attacker: Model, target: Target) -> bool:
    if attacker is not unmoved:
        return is_legal(table, attacker, [target.model] if target.model else [])
    return target.model is None or is_legal(table, target.model, [attacker])
