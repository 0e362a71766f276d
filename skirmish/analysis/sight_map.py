"""How a standard model would be seen from place to place. Each spot is an exact ruling; between them is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress
from typing import Any, Self

import numpy as np
import shapely

from skirmish.analysis import deployment
from skirmish.analysis.deployment import RADIUS, STANDARD_MODEL
from skirmish.analysis.matrix import compute_verdicts
from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, as_pairs
from skirmish.geometry.shapes import Box, Shape, as_points, find_point_in
from skirmish.geometry.tolerances import LENGTH
from skirmish.tabletop.attack import check_range, compute_level_range, find_declared_attack
from skirmish.tabletop.model import Attack, Model, Thing
from skirmish.tabletop.placement import has_room_for
from skirmish.tabletop.position import Table, Target


def trace_contact_rings(shape: Shape, radius: float) -> Any:
    """Returns roughly where the base's centre is: all round the shape, and round each of its holes."""
    return shapely.get_parts(shape.core.buffer(shape.radius + radius).boundary)


def space_spots_along(ring: Any, count: int, shape: Shape, radius: float) -> tuple[Points, Points]:
    """Returns so many spots, evenly spaced round the ring, and for each the direction away from the shape."""
    rough = shapely.line_interpolate_point(ring, np.linspace(0, 1, count, endpoint=False), normalized=True)
    # A buffer cuts its corners, so each spot is set again at its true distance.
    ends = as_points(shapely.shortest_line(shape.core, rough))
    nearest, away = ends[::2], ends[1::2] - ends[::2]
    away /= np.abs(away)
    return nearest + away * (shape.radius + radius), away


# These keep a survey to a few seconds and its picture small. Sight from the base is the dearer.
MOST_SPOTS = 16_000
MOST_RULINGS = {"eye": 250_000, "base": 75_000}
MOST_CONTACTS = 2_000

NO_ROOM_TO_STAND, NOTHING_TO_STAND_ON = -1, -2

Spots = Floats  # a row of x and y for each


class Prospect(IntEnum):
    """What a shot at a spot would meet: the first that applies, in the order of the strike action's steps."""

    NO_FLOOR = -1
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
        """Returns the finest grid of a round spacing that covers the area with no more spots than this."""
        west, south, east, north = area
        for spacing in deployment.generate_round_spacings():
            rows, columns = math.ceil((north - south) / spacing), math.ceil((east - west) / spacing)
            if rows * columns <= max(most, 1):
                break
        return cls(west, south, spacing, rows, columns)

    @classmethod
    def holding(cls, spots: Points, spacing: float) -> tuple[Self, Ints, Ints]:
        """Returns the smallest that has these spots of a lattice at its centres, with each one's row and column."""
        west, south = spots.real.min(), spots.imag.min()
        row, column = (np.rint(it / spacing).astype(np.intp) for it in (spots.imag - south, spots.real - west))
        return cls(west - spacing / 2, south - spacing / 2, spacing, row.max() + 1, column.max() + 1), row, column

    def list_strips(self, squares: Bools) -> Floats:
        """Returns the west, south, east and north of each run of these squares in a row."""
        rows, columns = np.nonzero(np.diff(squares, axis=1, prepend=False, append=False))
        corners = np.column_stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1])
        return np.asarray(corners * self.spacing + (self.west, self.south) * 2)

    @property
    def spots(self) -> Spots:
        row, column = np.divmod(np.arange(self.rows * self.columns), self.columns)
        return np.asarray((np.column_stack([column, row]) + 0.5) * self.spacing + (self.west, self.south))


@dataclass(frozen=True)
class FieldOfFire:
    """`prospects` has a layer of squares for each storey. A grid would miss contact, so `contacts` touch something.

    Storey 0 is where a model stands unless it says otherwise: the table, or a roof with no room under it. Each later
    one is the next surface up.
    """

    attacker: Model
    attack: Attack | None
    grid: Lattice
    prospects: Ints
    contacts: Spots
    contact_prospects: Ints  # a row for each storey

    @property
    def range_on_the_table(self) -> float:
        return compute_level_range(self.attack, self.attacker.feet) if self.attack else 0.0


@dataclass(frozen=True)
class Exposure:
    """How many of `watchers` see each square's spot, on each storey and whichever way they face."""

    watchers: Sequence[Model]
    side: str | None
    grid: Lattice
    seen_by: Ints  # or NO_ROOM_TO_STAND, or NOTHING_TO_STAND_ON


def map_field_of_fire(table: Table, attacker: Model, area: Box, attack_name: str | None = None) -> FieldOfFire:
    """Returns where the attacker can see and shoot, with that attack or else its longest."""
    if attacker.out_of_action:
        raise SkirmishError(f"'{attacker.id}' is out of action and has left the table; name a model that is in play")
    if attack_name is None:
        attacks = (table.attacks[name] for name in attacker.attacks)
        attack = max(attacks, key=lambda it: _measure_range(table, it), default=None)
    else:
        attack = find_declared_attack(table, attacker, attack_name)
    grid = _choose_lattice(table, area, MOST_SPOTS)
    touched = [thing.shape for thing in table.scenery.cover if thing.id != attacker.id]
    if attack and _measure_range(table, attack) == 0:
        touched.append(attacker.footprint)
    contacts = _find_contact_spots(touched, grid.spacing)
    everywhere = _compute_prospects(table, attacker, attack, np.vstack([grid.spots, contacts]))
    prospects, at_contacts = np.hsplit(everywhere, [grid.rows * grid.columns])
    return FieldOfFire(attacker, attack, grid, prospects.reshape(-1, grid.rows, grid.columns), contacts, at_contacts)


def map_exposure(table: Table, area: Box, side: str | None = None) -> Exposure:
    """Returns how exposed each spot is to the models of that side, or to all of them."""
    if not (watchers := table.side(side)):
        whose = "" if side is None else f" of the side '{side}'"
        raise SkirmishError(f"no model{whose} is in play, so nothing is seen; put one on the table")
    grid = _choose_lattice(table, area, min(MOST_SPOTS, MOST_RULINGS[table.conventions.sight_from] // len(watchers)))
    has_floor, free, targets = _find_standing_room(table, grid.spots)
    seen_by = np.where(has_floor, NO_ROOM_TO_STAND, NOTHING_TO_STAND_ON)
    if targets:
        seen_by[free] = compute_verdicts(table, watchers, targets).visible.sum(axis=0)
    return Exposure(watchers, side, grid, seen_by.reshape(-1, grid.rows, grid.columns))


def _choose_lattice(table: Table, area: Box, most: int) -> Lattice:
    """Returns a lattice over the area, coarser where there are so many storeys that they would double the spots."""
    grid = Lattice.over(area, most)
    stands = len(deployment.find_standard_surfaces(table, grid.spots @ np.array([1, 1j]))[0])
    return grid if stands < 2 * most else Lattice.over(area, 2 * most * grid.rows * grid.columns // stands)


def _measure_range(table: Table, attack: Attack) -> float:
    return table.conventions.flamer.length if attack.template == "flamer" else attack.range


def _compute_prospects(table: Table, attacker: Model, attack: Attack | None, spots: Spots) -> Ints:
    has_floor, free, targets = _find_standing_room(table, spots)
    prospects = np.where(has_floor, Prospect.NO_ROOM, Prospect.NO_FLOOR)
    if not targets:
        return prospects
    found = compute_verdicts(table, [attacker], targets)
    in_arc, visible, cover = found.in_arc[0], found.visible[0], found.cover[0]
    too_far = np.zeros(len(targets), bool)
    if attack:
        seen = compress(targets, in_arc & visible)
        too_far[in_arc & visible] = [not check_range(table, attacker, target, attack).in_range for target in seen]
    applies = [~in_arc, ~visible, too_far, cover == "hard", cover == "soft"]
    choices = [Prospect.OUT_OF_ARC, Prospect.HIDDEN, Prospect.OUT_OF_RANGE, Prospect.HARD_COVER, Prospect.SOFT_COVER]
    prospects[free] = np.select(applies, choices, Prospect.PLAIN_SIGHT)
    return prospects


def find_storey(table: Table, thing: Thing) -> int:
    """Returns the storey that a model stands on, or that a piece's top is."""
    height = thing.feet if isinstance(thing, Model) else thing.top
    _, surfaces = deployment.find_standard_surfaces(table, np.array([complex(*find_point_in(thing.shape))]))
    return max(int((surfaces <= height + LENGTH).sum()) - 1, 0)


def _find_standing_room(table: Table, spots: Spots) -> tuple[Bools, tuple[Ints, Ints], list[Target]]:
    """Returns whether each storey has a floor at each spot; the storeys and spots with room; and a model at those."""
    points = spots @ np.array([1, 1j])
    spot, feet = deployment.find_standard_surfaces(table, points)
    storey = np.arange(len(spot)) - spot.searchsorted(spot)
    has_floor = np.zeros((storey.max(initial=0) + 1, len(spots)), bool)
    has_floor[0], has_floor[storey, spot] = True, True
    free = has_room_for(table, STANDARD_MODEL, points[spot], feet)
    models = deployment.place_standard_models(table, points[spot[free]], feet[free])
    targets = [Target(it.footprint, it.body, feet=it.feet, bottom=it.feet, top=it.top) for it in models]
    return has_floor, (storey[free], spot[free]), targets


def _find_contact_spots(shapes: Sequence[Shape], spacing: float) -> Spots:
    """Returns spots all round each shape, and round each of its holes, where a standard base just touches it."""
    rings = [(shape, ring) for shape in shapes for ring in trace_contact_rings(shape, RADIUS)]
    spacing = max(spacing, sum(ring.length for _, ring in rings) / MOST_CONTACTS)
    each = (space_spots_along(ring, max(4, round(ring.length / spacing)), shape, RADIUS)[0] for shape, ring in rings)
    return as_pairs(np.concatenate([np.zeros(0, complex), *each]))
