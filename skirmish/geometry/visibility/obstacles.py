"""What the kernel is given: obstacles, and pairs of footprints."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from itertools import accumulate
from typing import NamedTuple, Self, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.geometry import arrays
from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.shapes import Footprint, Index, Patch, Prism, Shapes, Upright, list_edges, regular_polygon
from skirmish.geometry.tolerances import HAIR, MITRE, NOTHING, POINT, TOUCH, WOODS_SEAM

# The outlines of many shapes, and the one test of where a line crosses them.


class Crossing(NamedTuple):
    crosses: Bools
    distance: Floats
    enters: Bools


class Outlines(Rows):
    """Edges and half circles, each of which a line crosses at most once.

    An edge runs from `a` to `b` with its shape on the left, and has no radius. A circle about
    `a` = `b` is two rows: the half where a line enters it, with the radius negative, and the half
    where it leaves. `thing` numbers the shape that a row belongs to.
    """

    a: Points
    b: Points
    radius: Floats
    thing: Ints

    @classmethod
    def of(cls, shapes: Shapes, growth: float) -> Self:
        """Returns the outlines of the shapes, in order, each moved outwards by the growth."""
        discs = np.flatnonzero(shapes.is_round)
        circles = cls.circles(shapes.hub[discs], shapes.radius[discs] + growth, discs)
        if len(discs) == len(shapes):
            return circles[circles.thing.argsort(kind="stable")]
        both = cls.joined([circles, cls._grow_edges(shapes.core, growth)])
        return both[both.thing.argsort(kind="stable")]

    @classmethod
    def circles(cls, centres: Points, radii: Floats, things: Ints) -> Self:
        twice = np.concatenate([centres, centres])
        return cls(twice, twice, np.concatenate([-radii, radii]), np.concatenate([things, things]))

    @classmethod
    def _grow_edges(cls, cores: NDArray[np.object_], growth: float) -> Self:
        """Returns the polygons' edges, moved outwards by the growth. A circle's core is a point, which has none."""
        tidy = shapely.orient_polygons(shapely.remove_repeated_points(cores))
        parts, thing_of_part = shapely.get_parts(tidy, return_index=True)
        rings, part_of_ring = shapely.get_rings(parts, return_index=True)
        corners, _, ring = list_edges(rings)
        corners, source = _grow_corners(corners, _index_next_corners(ring), growth)
        ring = ring[source]
        return cls(corners, corners[_index_next_corners(ring)], np.zeros(len(ring)), thing_of_part[part_of_ring[ring]])

    def crossing(self, origin: Points, direction: Points) -> Crossing:
        """Returns where each line crosses its row, ahead of the origin or behind it.

        A corner on the line counts as right of it for both its edges, so entries and exits always balance.
        """
        turn = direction.conj()
        return Outlines((self.a - origin) * turn, (self.b - origin) * turn, self.radius, self.thing).crossing_the_axis()

    def crossing_the_axis(self) -> Crossing:
        """Returns where the x axis, heading east, crosses each row."""
        a, b = self.a, self.b
        aside, drop = a.imag, a.imag - b.imag
        spare = self.radius * self.radius - aside * aside
        share = np.minimum(np.maximum(aside / (drop + (drop == 0)), 0), 1)
        distance = a.real + share * (b.real - a.real) + np.copysign(np.sqrt(np.maximum(spare, 0)), self.radius)
        return Crossing(((aside > 0) != (b.imag > 0)) | (spare > 0), distance, (drop > 0) | (self.radius < 0))

    def foot(self, point: Points) -> Points:
        """Returns the nearest point of each edge, or the centre of each circle."""
        run = self.b - self.a
        share = ((point - self.a) * run.conj()).real / np.maximum((run * run.conj()).real, NOTHING)
        return self.a + run * np.minimum(np.maximum(share, 0), 1)

    def find_meetings(self, other: "Outlines") -> tuple[Ints, Points]:
        """Returns the rows that cross the same row of `other`, and where. Half circles count as whole ones."""
        swap = other.radius == 0
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        swapped = [np.where(swap, (y, x), (x, y)) for x, y in columns]
        first, second = (Outlines(*side) for side in zip(*swapped, strict=True))
        # Two circles cross on the line of their common chord, which stands in for the first.
        is_circle, apart = first.radius != 0, second.a - first.a
        chord = (1 + (first.radius**2 - second.radius**2) / np.maximum(np.abs(apart) ** 2, NOTHING)) / 2
        origin = first.a + np.where(is_circle & (apart != 0), apart * chord, 0)
        direction = arrays.unit(np.where(is_circle, 1j * apart, first.b - first.a))

        rows, points = [], []
        for half in (second, Outlines(second.a, second.b, -second.radius, second.thing)):
            crosses, distance, _ = half.crossing(origin, direction)
            on_first = is_circle | ((distance >= 0) & (distance <= np.abs(first.b - first.a)))
            found = np.flatnonzero(crosses & on_first & (direction != 0))
            rows.append(found)
            points.append((origin + direction * distance)[found])
        return np.concatenate(rows), np.concatenate(points)


def _index_next_corners(ring: Ints) -> Ints:
    """Returns, for each corner, the next one round its ring."""
    first, last = arrays.find_chain_ends(ring[1:] != ring[:-1], len(ring))
    following = np.arange(1, len(ring) + 1)
    following[last] = first
    return following


def _grow_corners(corners: Points, following: Ints, growth: float) -> tuple[Points, Ints]:
    """Returns the corners once each edge has moved outwards, and the corner that each came from.

    A sharp corner is cut off square and becomes two, as its point would reach too far.
    """
    leaving = arrays.unit(corners[following] - corners)
    arriving = np.empty_like(leaving)
    arriving[following] = leaving
    mitre = np.tan(np.angle(leaving * arriving.conj()) / 2)
    reach = np.clip(mitre, -MITRE, MITRE)
    both = corners + growth * np.array([arriving * (reach - 1j), leaving * (-reach - 1j)])
    source, half = np.column_stack([np.ones(len(corners), bool), reach != mitre]).nonzero()
    return both[half, source], source


@dataclass(frozen=True)
class Obstacles:
    """What lines can meet: so many `solids`, and then the woods. Each lies within `reach` of its `centre`."""

    shapes: Shapes
    outlines: Outlines
    centre: Points
    reach: Floats
    bottom: Floats
    top: Floats
    solids: int

    @classmethod
    def solid(cls, prisms: Sequence[Prism], growth: float = TOUCH) -> Self:
        shapes, heights = Shapes.of([it.shape for it in prisms]), np.array([(it.bottom, it.top) for it in prisms])
        outlines, (bottom, top) = Outlines.of(shapes, growth), heights.reshape(-1, 2).T
        starts, corners = outlines.thing.searchsorted(np.arange(len(prisms))), arrays.as_pairs(outlines.a)
        centre = (np.minimum.reduceat(corners, starts) + np.maximum.reduceat(corners, starts)) @ np.array([0.5, 0.5j])
        reach = np.maximum.reduceat(np.abs(outlines.a - centre[outlines.thing]) + outlines.radius, starts)
        return cls(shapes, outlines, centre, reach, bottom, top, solids=len(prisms))

    @classmethod
    def woods(cls, prisms: Sequence[Prism]) -> Self:
        """Returns these as woods. Those of one height merge, to leave no seams; circles stay true, and may overlap."""
        alike = defaultdict(list)
        for prism in prisms:
            if not prism.shape.is_round:
                alike[prism.bottom, prism.top].append(prism.shape.core)
        unions = {heights: shapely.disjoint_subset_union_all(cores) for heights, cores in alike.items()}
        merged = [Upright(Patch(it), *heights) for heights, union in unions.items() for it in shapely.get_parts(union)]
        return replace(cls.solid([*merged, *(it for it in prisms if it.shape.is_round)], WOODS_SEAM), solids=0)

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        """Returns the parts as one, numbered on from each to the next. Any woods come last."""
        starts = accumulate(map(len, parts), initial=0)
        outlines = [replace(it.outlines, thing=it.outlines.thing + at) for it, at in zip(parts, starts, strict=False)]
        columns = zip(*((it.centre, it.reach, it.bottom, it.top) for it in parts), strict=True)
        centre, reach, bottom, top = map(np.concatenate, columns)
        shapes, solids = Shapes.joined([it.shapes for it in parts]), sum(it.solids for it in parts)
        return cls(shapes, Outlines.joined(outlines), centre, reach, bottom, top, solids)

    def __len__(self) -> int:
        return len(self.centre)

    def is_solid(self, thing: Ints) -> Bools:
        return thing < self.solids

    @cached_property
    def sizes(self) -> Ints:
        """How many outlines each thing has."""
        return np.bincount(self.outlines.thing, minlength=len(self))

    def rows_of(self, thing: Ints) -> tuple[Ints, Ints]:
        """Returns the rows of these things' outlines, after the place of each in `thing`."""
        stops = self.sizes.cumsum()[thing]
        return arrays.expand_ranges(stops - self.sizes[thing], stops)

    @cached_property
    def onward(self) -> Ints:
        """How many rows on is the outline that starts where each one ends."""
        a, b, thing = self.outlines.a, self.outlines.b, self.outlines.thing
        first, last = arrays.find_chain_ends((b[:-1] != a[1:]) | (thing[:-1] != thing[1:]), len(a))
        steps = np.ones(len(a), np.intp)
        steps[last] = first - last
        return steps

    @cached_property
    def bars(self) -> tuple[Points, Points]:
        """The ends of two long lines in each thing: a box's diagonals, or the longest edge and that most across it."""
        outlines, stops = self.outlines, self.sizes.cumsum()
        run = outlines.b - outlines.a
        first = np.lexsort((np.abs(run), outlines.thing))[stops - 1]
        across = np.abs((run * run[first].conj()[outlines.thing]).imag)
        longest = np.array([first, np.lexsort((across, outlines.thing))[stops - 1]])
        inward = (run[np.arange(len(run)) + self.onward] * run.conj()).imag < 0
        boxes = (self.sizes == 4) & ~arrays.mark_rows(outlines.thing[inward], len(self))
        corners = outlines.a[(stops - self.sizes + np.arange(4)[:, None] * boxes)]
        return np.where(boxes, corners[:2], outlines.a[longest]), np.where(boxes, corners[2:], outlines.b[longest])

    @cached_property
    def index(self) -> Index:
        """An index of the shapes as they were before they grew."""
        return Index(self.shapes)

    @cached_property
    def joints(self) -> tuple[Ints, Points]:
        """Where a round wood's outline crosses another wood's, after the round one's number."""
        circles = self.outlines[~self.is_solid(self.outlines.thing) & (self.outlines.radius > 0)]
        circle, other = self.index.within(self.shapes[circles.thing], TOUCH)
        place, row = self.rows_of(other)
        outlines = self.outlines[row]
        woods = ~self.is_solid(outlines.thing) & (outlines.radius >= 0)
        rows, points = outlines[woods].find_meetings(crossed := circles[circle[place[woods]]])
        order = crossed.thing[rows].argsort(kind="stable")
        return crossed.thing[rows[order]], points[order]


class Chord(NamedTuple):
    hits: Bools
    enter: Floats
    leave: Floats


class Footprints(Rows):
    """Each has a core of so many `sides`, or with none is round and has its `reach` for a radius.

    `half` is half the core's length + i half its width, before it turns to `heading`. All is within `reach`.
    """

    centre: Points
    reach: Floats
    half: Points
    heading: Points
    sides: Ints

    @classmethod
    def of(cls, shapes: Iterable[Footprint]) -> Self:
        rows = [(*it.centre, it.radius, *it.core_size, it.facing, it.sides) for it in shapes]
        x, y, radius, length, width, facing, sides = np.array(rows, float).reshape(-1, 7).T
        half = (length + 1j * width) / 2
        return cls(x + 1j * y, radius + np.abs(half), half, arrays.towards(np.radians(facing)), sides.astype(np.intp))

    @property
    def angular(self) -> Ints:
        """The rows that are not round."""
        return self.sides.nonzero()[0]

    @property
    def radius(self) -> Floats:
        return np.where(self.sides, 0, self.reach)

    def _group_by_sides(self) -> list[tuple[Ints, int]]:
        """Returns the rows that are not round, in groups with the same number of sides, and that number."""
        rows = self.angular
        sides = self.sides[rows]
        counts = set(sides.tolist())
        return [(rows if len(counts) == 1 else rows[sides == count], count) for count in counts]

    def grow(self, by: float, least: float = 0.0) -> Self:
        """Returns them larger all round, or smaller, but never less than `least` from centre to edge."""
        half = np.maximum(self.half.real + by, least) + 1j * np.maximum(self.half.imag + by, least)
        reach = np.where(self.sides, np.abs(half), np.maximum(self.reach + by, least))
        sides = np.where(half.real, self.sides, 0)
        return type(self)(self.centre, reach, np.where(sides, half, 0), self.heading, sides)

    def corners(self) -> Points:
        """Returns a row for each core, counter-clockwise. One with fewer corners than the most goes round again."""
        corners = self.centre[:, None].repeat(self.sides.max(initial=1), axis=1)
        for rows, sides in self._group_by_sides():
            core = _make_unit_core(sides)[0].take(np.arange(corners.shape[1]), mode="wrap")
            corners[rows] += (self.heading[rows] * _stretch(core[:, None], self.half[rows])).T
        return corners

    def farthest(self, ways: Points) -> Points:
        """Returns each one's farthest point in each direction."""
        points: Points = self.centre[:, None] + self.reach[:, None] * ways
        for rows, sides in self._group_by_sides():
            heading, half = self.heading[rows, None], self.half[rows, None]
            way = _stretch(ways * heading.conj(), half)
            corner = np.floor(np.arctan2(way.imag, way.real) * (sides / math.tau)).astype(np.intp)
            points[rows] = self.centre[rows, None] + heading * _stretch(_make_unit_core(sides)[0][corner], half)
        return points

    def outlines(self) -> Outlines:
        bases = np.flatnonzero(self.sides == 0)
        found = [Outlines.circles(self.centre[bases], self.reach[bases], bases)]
        for rows, sides in self._group_by_sides():
            starts = self[rows].corners()
            ends = starts[:, np.arange(1 - sides, 1)]
            found.append(Outlines(starts.ravel(), ends.ravel(), np.zeros(starts.size), rows.repeat(sides)))
        return Outlines.joined(found)

    def _make_slabs(self, rows: Ints, sides: int) -> tuple[Points, Floats]:
        """Returns `turn`, with a row for each two opposite sides, and `limit`.

        An offset from the centre is between the two if the real part of its product with `turn` is within `limit` of 0.
        """
        half = self.half[rows].view(float).reshape(-1, 2).T
        return _make_unit_core(sides)[1].dot(half) * self.heading[rows].conj(), half[0] * half[1]

    def chord(self, origin: Points, direction: Points, stray: Floats | None = None) -> Chord:
        """Returns where each line is inside its footprint. One that misses a base enters and leaves it abreast.

        With `stray`, it takes in every line that stays so near to this one.
        """
        offset = self.centre - origin
        centre = offset * direction.conj()
        aside = centre.imag if stray is None else np.maximum(np.abs(centre.imag) - stray, 0)
        spare = self.reach * self.reach - aside * aside
        half = np.sqrt(np.maximum(spare, 0))
        hits, enter, leave = spare > 0, centre.real - half, centre.real + half
        for rows, sides in self._group_by_sides():
            turn, limit = self._make_slabs(rows, sides)
            away, way = (offset[rows] * turn).real, direction[rows] * turn
            if stray is not None:
                limit = limit + stray[rows] * np.abs(way.imag)
            speed = np.where(way.real, way.real, NOTHING)
            middle, spread = away / speed, limit / np.abs(speed)
            within = reduce(np.maximum, middle - spread), reduce(np.minimum, middle + spread)
            if stray is not None:
                within = np.maximum(within[0], enter[rows]), np.minimum(within[1], leave[rows])
            hits[rows], (enter[rows], leave[rows]) = within[0] < within[1], within
        return Chord(hits, enter, leave)

    def holds(self, point: Points) -> Bools:
        offset = point - self.centre
        inside: Bools = offset.real**2 + offset.imag**2 <= self.reach**2
        for rows, sides in self._group_by_sides():
            turn, limit = self._make_slabs(rows, sides)
            inside[rows] = reduce(np.maximum, np.abs((offset[rows] * turn).real)) <= limit
        return inside

    def view(self, eye: Points) -> tuple[Floats, Floats]:
        """Returns the first and last angle that each footprint spans from its eye, counter-clockwise."""
        offset = self.centre - eye
        last = arrays.half_angle(self.reach, np.abs(offset))
        first = -last
        if len(rows := self.angular):
            angular = self[rows]
            turns = np.angle((angular.corners() - eye[rows, None]) * offset[rows, None].conj())
            over_it = angular.holds(eye[rows])
            first[rows], last[rows] = np.where(over_it, -np.pi, turns.min(1)), np.where(over_it, np.pi, turns.max(1))
        heading = np.angle(offset)
        return heading + first, heading + last


@cache
def _make_unit_core(sides: int) -> tuple[Points, Points]:
    """Returns its corners before it is stretched, and a matrix with a row for each two opposite sides.

    The matrix takes half a length and half a width to the conjugates of the stretched sides' normals.
    """
    corners, normals = regular_polygon(sides)
    return np.array(corners), np.array([(-1j * it.imag, it.real) for it in normals[: sides // 2]])


def _stretch(points: Points, by: Points) -> Points:
    return points.real * by.real + 1j * (points.imag * by.imag)


class Ends(Rows):
    """One end of the lines: they are judged from outside `footprint`, and must pass through `core`."""

    footprint: Footprints
    core: Footprints
    shape: Shapes  # the footprint again, to measure from
    feet: Floats
    top: Floats

    @classmethod
    def of(cls, wholes: Sequence[Prism], cores: Sequence[Footprint] | None = None) -> Self:
        footprints = [cast("Footprint", whole.shape) for whole in wholes]
        many, (feet, top) = Footprints.of(footprints), np.array([(it.bottom, it.top) for it in wholes]).reshape(-1, 2).T
        core = many if cores is None else Footprints.of(cores).grow(0, least=POINT)
        return cls(many, core, Shapes.of(footprints), feet, top)


@dataclass
class Pairs:
    """Who looks at whom, and past what. Each pair is a row of `sources` and a row of `targets`.

    `counts(source, target, solid)` says whether a solid is in play for a pair; the rules decide that. On a table with
    heights, `towers` says in the same way whether a thing has no top and no bottom for them.
    """

    obstacles: Obstacles
    counts: Callable[[Ints, Ints, Ints], Bools]
    sources: Ends
    targets: Ends
    source: Ints
    target: Ints
    towers: Callable[[Ints, Ints, Ints], Bools] | None = None

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, rows: Ints | slice) -> "Pairs":
        source, target = self.source[rows], self.target[rows]
        return Pairs(self.obstacles, self.counts, self.sources, self.targets, source, target, self.towers)

    def heights_of(self, pair: Ints, thing: Ints) -> tuple[Floats, Floats]:
        bottom, top = self.obstacles.bottom[thing], self.obstacles.top[thing]
        if self.towers is None:
            return bottom, top
        endless = self.towers(self.source[pair], self.target[pair], thing)
        return np.where(endless, -np.inf, bottom), np.where(endless, np.inf, top)

    @property
    def eye(self) -> Points:
        return self.sources.footprint.centre[self.source]

    @property
    def aim(self) -> Points:
        return self.targets.footprint.centre[self.target]

    @property
    def footprints(self) -> tuple[Footprints, Footprints]:
        return self.sources.footprint[self.source], self.targets.footprint[self.target]

    @property
    def cores(self) -> tuple[Footprints, Footprints]:
        return self.sources.core[self.source], self.targets.core[self.target]

    @property
    def hair(self) -> Floats:
        """The least angle between two lines that are not the same line."""
        return HAIR / (np.abs(self.aim - self.eye) + self.targets.core.reach[self.target] + 1)

    def view(self) -> tuple[Floats, Floats]:
        """Returns the first and last angle that each target's core spans from the eye."""
        return self.targets.core[self.target].view(self.eye)

    def in_play(self, pair: Ints, thing: Ints) -> Bools:
        """Returns whether each thing counts for its pair. Woods always do."""
        solid = self.obstacles.is_solid(thing)
        if not self.obstacles.solids:
            return ~solid
        return self.counts(self.source[pair], self.target[pair], thing * solid) | ~solid

    def find_judged(self, origin: Points, direction: Points) -> tuple[Floats, Floats]:
        """Returns where each pair's line leaves the source's footprint and meets the target's."""
        source, target = self.footprints
        start, end = source.chord(origin, direction).leave, target.chord(origin, direction).enter
        return np.minimum(start, end), end
