"""What heights have to do with one ruling, in figures that a tape can check."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.geometry import sight as kernel
from skirmish.geometry.arrays import Floats
from skirmish.geometry.overlaps import overlap
from skirmish.geometry.polygons import fine_outline
from skirmish.geometry.shapes import Disc, Point, Prism, Shape, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.table.position import Table, Target
from skirmish.table.sight import FIRST, PASSING, Lineup
from skirmish.table.things import Model, Piece, Thing

COLUMNS = 96  # across the body, besides those in each opening
MOST_GROWTH = 3.0  # a target that would have to be taller by more than this is simply hidden
_IN_AN_OPENING = np.array([0, 1e-6, 0.25, 0.5, 0.75, 1 - 1e-6, 1])
TAPE = 0.01  # the finest that anybody reads one


class Course(NamedTuple):
    """A line in space."""

    start: Point
    end: Point
    heights: tuple[float, float]

    def over(self, shape: Shape) -> list[tuple[float, float]]:
        """Each stretch of it that is over the shape, as inches from its start when seen from above."""
        line = shapely.LineString([self.start, self.end])
        parts = shapely.get_parts(shapely.line_merge(line.intersection(fine_outline(shape)))) if line.length else ()
        along = (np.hypot(*(shapely.get_coordinates(part) - self.start).T) for part in parts)
        return sorted((float(it.min()), float(it.max())) for it in along if np.ptp(it) > LENGTH)

    def heights_over(self, shape: Shape) -> list[tuple[float, float]]:
        """Its lowest and its highest in each of those stretches."""
        ends = (np.interp(it, (0, math.dist(self.start, self.end)), self.heights) for it in self.over(shape))
        return [(float(it.min()), float(it.max())) for it in ends]

    def meets(self, part: Prism) -> bool:
        if math.dist(self.start, self.end) <= LENGTH:
            return within(part.shape, Disc(self.start), 0)
        return any(low <= part.top + LENGTH and high >= part.bottom for low, high in self.heights_over(part.shape))


class Showing(NamedTuple):
    """The target shows from `bottom` to `top` above its feet, `over` one thing and `under` another."""

    bottom: float
    top: float
    over: Thing | None
    under: Thing | None


@dataclass
class Levels:
    """`viewer` is the attacker, or the part of its base that sees. `openings` are its passing lines, from above."""

    table: Table
    attacker: Model
    target: Target
    viewer: Model
    openings: list[tuple[float, float]]

    def edges(self, names: list[str]) -> list[str]:
        """Of these pieces, those that one of the two stands on, and that the other is not beneath."""
        ends = (self.attacker, self.target.shape), (self.target.model, self.attacker.shape)
        return [
            piece.id
            for model, other in ends
            if (piece := self.table.under(model))
            and piece.id in names
            and not within(piece.shape, Disc(other.centre), 0)
        ]

    @cached_property
    def _lineup(self) -> Lineup:
        return Lineup(self.table, [self.viewer], [self.target], "eye")

    @cached_property
    def angles(self) -> Floats:
        """The edges of the columns, none of which is partly in an opening."""
        (first,), (last,) = self._lineup.aims.core.view(np.array([complex(*self.viewer.at)]))
        rounded = (1 - np.cos(np.linspace(0, math.pi, COLUMNS + 1))) / 2  # closer where the outline runs away
        edges = np.concatenate(
            [first + (last - first) * rounded, *(a + (b - a) * _IN_AN_OPENING for a, b in self.openings)]
        )
        return np.unique(edges.clip(first, last))

    @cached_property
    def bands(self) -> kernel.Bands:
        return self.bands_at((self.angles[:-1] + self.angles[1:]) / 2)

    def bands_at(self, angles: Floats) -> kernel.Bands:
        return kernel.bands(self._lineup.pairs(self._lineup.scenery.for_sight, FIRST, FIRST), angles, PASSING)

    @cached_property
    def showing(self) -> Showing | None:
        """None if nothing does, or if some of the target shows at its very feet and some at its very top."""
        if not (self.target.model and self.bands.passes.any()):
            return None
        bands, target, rows = self.bands, self.target, np.flatnonzero(self.bands.passes)
        lowest, highest = rows[bands.bottom[rows].argmin()], rows[bands.top[rows].argmax()]
        over = self._stopping(lowest, -1) if bands.bottom[lowest] > target.bottom + TAPE / 2 else None
        under = self._stopping(highest, 1) if bands.top[highest] < target.top - TAPE / 2 else None
        heights = float(bands.bottom[lowest]) - target.feet, float(bands.top[highest]) - target.feet
        return Showing(*heights, over, under) if over or under else None

    def _stopping(self, row: int, way: int) -> Thing | None:
        """What stops the next band of lines down or up."""
        bands, scenery, beyond = self.bands, self.table.scenery, row + way
        if not 0 <= beyond < len(bands) or bands.column[beyond] != bands.column[row]:
            return None
        if (number := int(bands.thing[beyond])) < scenery.screens.stop:
            return scenery.things[number]
        middle = float(self.angles[bands.column[row]])
        run = math.dist(self.viewer.at, self.target.shape.centre)
        end = complex(*self.viewer.at) + run * complex(math.cos(middle), math.sin(middle))
        slope = (bands.low[beyond] + bands.high[beyond]) / 2
        line = Course(self.viewer.at, (end.real, end.imag), (self.viewer.top, self.viewer.top + slope * run))
        return next(filter(line.meets, self.table.ground.woods), None)

    def cleared(self, line: Course) -> list[tuple[Piece, float]]:
        """The blockers that the line passes over, each with the room to spare, or under, with less than 0."""
        stood_on = self.table.under(self.attacker), self.table.under(self.target.model)
        rooms: dict[str, list[float]] = {}
        (west, east), (south, north) = map(sorted, zip(line.start, line.end, strict=True))
        for part in self.table.ground.standing_room.near((west, south, east, north), 0):
            for low, high in line.heights_over(part.shape) if part not in stood_on else ():
                if low > part.top or high < part.bottom:
                    rooms.setdefault(part.id, []).append(low - part.top if low > part.top else high - part.bottom)
        aside = (name for name, its in rooms.items() if min(its) * max(its) > 0)  # and not through an opening
        return [(self.table.terrain[name], min(rooms[name], key=abs)) for name in aside]

    @cached_property
    def growth(self) -> float | None:
        """How much taller a hidden target would have to be to show, if it has room to be."""
        if (model := self.target.model) is None:
            return None
        near = self.table.scenery.for_standing.near(model.shape.bounds, 0)
        ceilings = (it for it in near if it.bottom >= model.top - LENGTH and overlap(model.shape, it.shape) > LENGTH)
        most = int(min([MOST_GROWTH, *(it.bottom - model.top + LENGTH for it in ceilings)]) / TAPE)
        hidden, shown = 0, most + 1
        while shown - hidden > 1:
            tries = np.unique(np.linspace(hidden + 1, shown - 1, 18).astype(int)).tolist()
            taller = [replace(self.target, top=model.top + it * TAPE) for it in tries]
            rows = np.arange(len(tries))
            seen = Lineup(self.table, [self.attacker], taller).visible(0 * rows, rows).tolist()
            shown = min([shown, *(it for it, is_seen in zip(tries, seen, strict=True) if is_seen)])
            hidden = max([hidden, *(it for it in tries if it < shown)])
        return shown * TAPE if shown <= most else None
