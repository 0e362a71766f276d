"""What lies between two models and how far it is from each, on which other games' rules for cover turn."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from skirmish.geometry.arrays import Bools, Ints, list_distinct_pairs
from skirmish.geometry.shapes import Shapes
from skirmish.geometry.tolerances import LENGTH
from skirmish.geometry.visibility import Obstacles
from skirmish.tabletop.line_of_sight import Lineup, measure_gaps
from skirmish.tabletop.placement import merge_parts
from skirmish.tabletop.position import Ground


@dataclass(frozen=True)
class Between:
    """A piece that some sight line touches, with its gaps to the two footprints as seen from above."""

    id: str
    from_attacker: float
    from_target: float


class _Pieces(NamedTuple):
    """Those that give cover or affect sight, in order of id. `whole` says which of them each of the `parts` is of."""

    ids: list[str]
    outlines: Shapes
    parts: Obstacles
    whole: Ints


def list_between(lineup: Lineup, attacker: Ints, target: Ints, leaning: Bools) -> list[list[Between]]:
    """Returns the pieces between each pair, whether they hide the target or not, the nearest to the attacker first."""
    found: list[list[Between]] = [[] for _ in attacker]
    if not (pieces := _prepare_pieces(lineup.table.ground)).ids:
        return found
    pairs = lineup.make_pairs(pieces.parts, attacker, target)
    pairs = replace(pairs, counts=partial(_mark_all, True), towers=pairs.towers and partial(_mark_all, False))
    pair, part = lineup.find_touched(pairs, leaning)
    pair, piece = list_distinct_pairs(pair, pieces.whole[part])
    near = measure_gaps(lineup.sources.shape, attacker[pair], pieces.outlines, piece)
    far = measure_gaps(lineup.aims.shape, target[pair], pieces.outlines, piece)
    order = np.lexsort((piece, np.rint(near / LENGTH), pair))
    aimed_at = [aim.piece and aim.piece.id for aim in (lineup.targets[row] for row in target.tolist())]
    for row, number, *gaps in zip(*(it[order].tolist() for it in (pair, piece, near, far)), strict=True):
        if pieces.ids[number] != aimed_at[row]:
            found[row].append(Between(pieces.ids[number], *gaps))
    return found


def _mark_all(mark: bool, _attacker: Ints, _target: Ints, part: Ints) -> Bools:
    return np.full(len(part), mark)


@lru_cache(maxsize=8)
def _prepare_pieces(ground: Ground) -> _Pieces:
    pieces = [it for _, it in sorted(ground.items()) if (it.sight, it.cover) != ("clear", "none")]
    outlines = Shapes.of([merge_parts(it.parts) for it in pieces])
    parts = Obstacles.solid([part for it in pieces for part in it.parts])
    whole = np.arange(len(pieces)).repeat(np.array([len(it.parts) for it in pieces], np.intp))
    return _Pieces([it.id for it in pieces], outlines, parts, whole)
