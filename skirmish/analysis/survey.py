"""How a standard model would be seen from place to place. Each spot is an exact ruling; between spots there is none."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.analysis.matrix import verdicts
from skirmish.geometry.shapes import Box, Disc, Shape
from skirmish.problems import SkirmishError
from skirmish.table.placement import room_for
from skirmish.table.position import Table, Target
from skirmish.table.reach import reach
from skirmish.table.strike import declared_attack
from skirmish.table.things import STANDARD_BASE, Attack, Model

RADIUS = STANDARD_BASE / 2

# These keep a survey to a few seconds and its picture small. Sight from the base is the dearer.
MOST_SPOTS = 16_000
MOST_RULINGS = {"eye": 250_000, "base": 75_000}
MOST_CONTACTS = 2_000
_SPACINGS = (0.25, 0.5, 0.75)

Spots = NDArray[np.float64]


class Prospect(IntEnum):
    """The first that applies, in the order of the strike action's steps."""

    NO_ROOM = 0
    OUT_OF_ARC = 1
    HIDDEN = 2
    OUT_OF_RANGE = 3
    HARD_COVER = 4
    SOFT_COVER = 5
    PLAIN_SIGHT = 6


@dataclass(frozen=True)
class Lattice:
    """Squares with a spot at the centre of each, in rows from the south-west corner."""

    west: float
    south: float
    spacing: float
    rows: int
    columns: int

    @classmethod
    def over(cls, area: Box, most: int) -> Self:
        """The finest grid of a round spacing that covers the area with no more spots than this."""
        west, south, east, north = area
        spacings = iter(_spacings())
        while True:
            spacing = next(spacings)
            rows, columns = math.ceil((north - south) / spacing), math.ceil((east - west) / spacing)
            if rows * columns <= max(most, 1):
                return cls(west, south, spacing, rows, columns)

    def strips(self, squares: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The west, south, east and north of each run of these squares in a row."""
        rows, columns = np.nonzero(np.diff(squares, axis=1, prepend=False, append=False))
        corners = np.column_stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1])
        return np.asarray(corners * self.spacing + (self.west, self.south) * 2)

    @property
    def spots(self) -> Spots:
        row, column = np.divmod(np.arange(self.rows * self.columns), self.columns)
        return np.asarray((np.column_stack([column, row]) + 0.5) * self.spacing + (self.west, self.south))


def _spacings() -> Iterator[float]:
    yield from _SPACINGS
    for power in range(7):
        yield from (10**power * digit for digit in (1, 1.5, 2, 3, 4, 6))


@dataclass(frozen=True)
class FieldOfFire:
    """`prospects` has one for each square. A grid would miss contact, so `contacts` are spots that touch something."""

    attacker: Model
    attack: Attack | None
    grid: Lattice
    prospects: NDArray[np.intp]
    contacts: Spots
    contact_prospects: NDArray[np.intp]


@dataclass(frozen=True)
class Exposure:
    """How many of `watchers` see each square's spot, whichever way they face; -1 where there is no room."""

    watchers: Sequence[Model]
    side: str | None
    grid: Lattice
    seen_by: NDArray[np.intp]


def field_of_fire(table: Table, attacker: Model, area: Box, attack_name: str | None = None) -> FieldOfFire:
    """Where the attacker can see and shoot, with that attack or else its longest."""
    if attacker.out_of_action:
        raise SkirmishError(f"'{attacker.id}' is out of action and has left the table; name a model that is in play")
    attack = _longest(table, attacker) if attack_name is None else declared_attack(table, attacker, attack_name)
    grid = Lattice.over(area, MOST_SPOTS)
    touched = [thing.shape for thing in table.scenery.cover if thing.id != attacker.id]
    if attack and _length(table, attack) == 0:
        touched.append(attacker.footprint)
    contacts = _in_contact(touched, grid.spacing)
    prospects = _prospects(table, attacker, attack, grid.spots).reshape(grid.rows, grid.columns)
    return FieldOfFire(attacker, attack, grid, prospects, contacts, _prospects(table, attacker, attack, contacts))


def exposure(table: Table, area: Box, side: str | None = None) -> Exposure:
    """How exposed each spot is to the models of that side, or to all of them."""
    watchers = _watchers(table, side)
    grid = Lattice.over(area, min(MOST_SPOTS, MOST_RULINGS[table.conventions.sight_from] // len(watchers)))
    spots = grid.spots
    seen_by = np.full(len(spots), -1)
    if len(free := _with_room(table, spots)):
        seen_by[free] = verdicts(table, watchers, _targets(spots[free])).visible.sum(axis=0)
    return Exposure(watchers, side, grid, seen_by.reshape(grid.rows, grid.columns))


def _watchers(table: Table, side: str | None) -> list[Model]:
    if watchers := table.side(side):
        return watchers
    whose = "" if side is None else f" of the side '{side}'"
    raise SkirmishError(f"no model{whose} is in play, so nothing is seen; put one on the table")


def _longest(table: Table, attacker: Model) -> Attack | None:
    return max((table.attacks[name] for name in attacker.attacks), key=lambda each: _length(table, each), default=None)


def _length(table: Table, attack: Attack) -> float:
    return table.conventions.flamer.length if attack.template == "flamer" else attack.range


def _prospects(table: Table, attacker: Model, attack: Attack | None, spots: Spots) -> NDArray[np.intp]:
    prospects = np.full(len(spots), Prospect.NO_ROOM)
    if not len(free := _with_room(table, spots)):
        return prospects
    targets = _targets(spots[free])
    found = verdicts(table, [attacker], targets)
    in_arc, visible, cover = found.in_arc[0], found.visible[0], found.cover[0]
    too_far = np.zeros(len(free), bool)
    if attack:
        seen = compress(targets, in_arc & visible)
        too_far[in_arc & visible] = [not reach(table, attacker, target, attack).in_range for target in seen]
    prospects[free] = np.select(
        [~in_arc, ~visible, too_far, cover == "hard", cover == "soft"],
        [Prospect.OUT_OF_ARC, Prospect.HIDDEN, Prospect.OUT_OF_RANGE, Prospect.HARD_COVER, Prospect.SOFT_COVER],
        Prospect.PLAIN_SIGHT,
    )
    return prospects


def _with_room(table: Table, spots: Spots) -> NDArray[np.intp]:
    return np.flatnonzero(room_for(table, _standing_at((0, 0)), spots @ np.array([1, 1j])))


def _targets(spots: Spots) -> list[Target]:
    bases = (Disc((x, y), RADIUS) for x, y in spots.tolist())
    return [Target(base, base) for base in bases]


def _standing_at(spot: Sequence[float]) -> Model:
    base = Disc((spot[0], spot[1]), RADIUS)
    return Model("", base, base)  # no model in a file has an empty id, so this displaces none


def _in_contact(shapes: Sequence[Shape], spacing: float) -> Spots:
    """Spots all round each shape, and round each of its holes, where a standard base just touches it."""
    rings = [shapely.get_parts(shape.core.buffer(shape.radius + RADIUS).boundary) for shape in shapes]
    spacing = max(spacing, sum(ring.length for each in rings for ring in each) / MOST_CONTACTS)
    spots = [np.empty((0, 2))]
    for shape, around in zip(shapes, rings, strict=True):
        for ring in around:
            shares = np.linspace(0, 1, max(4, round(ring.length / spacing)), endpoint=False)
            rough = shapely.line_interpolate_point(ring, shares, normalized=True)
            # A buffer cuts its corners, so each spot is set again at its true distance.
            ends = shapely.get_coordinates(shapely.shortest_line(shape.core, rough))
            nearest, way = ends[::2], ends[1::2] - ends[::2]
            spots.append(nearest + way / np.linalg.norm(way, axis=1, keepdims=True) * (shape.radius + RADIUS))
    return np.concatenate(spots)
