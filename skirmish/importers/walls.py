"""A map's walls and doors as middle lines, in inches: cutting them, joining them, and dividing them into pieces."""

import cmath
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from skirmish.errors import SkirmishError
from skirmish.geometry.shapes import Point, Shape
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.shapes import Drawing
from skirmish.loading.warnings import find_slits
from skirmish.tabletop.model import KINDS, Piece

THICKNESS = 0.02  # a 25 mm base still fits between walls that are 1" apart
PLACES = 4  # decimal places of an inch that are written
ROUNDING = 2 * 10.0**-PLACES  # how far off a slanting wall a point on it may be, once both are rounded
REACH = 0.1  # of a square; a joint that misses by less was meant to meet

Line = tuple[Point, ...]
Segment = tuple[Point, Point]
Span = tuple[float, float]  # along a segment, from 0 at its start to 1 at its end


class Door(NamedTuple):
    line: Line
    closed: bool

    @property
    def is_thick(self) -> bool:
        """Whether its line goes round it, and not along it."""
        return self.line[0] == self.line[-1]


class FloorPlan(NamedTuple):
    walls: list[Line]
    objects: list[Line]
    doors: list[Door]

    @property
    def lines(self) -> list[Line]:
        return [*self.walls, *self.objects, *(door.line for door in self.doors)]


def round_point(x: float, y: float) -> Point:
    return round(x, PLACES) + 0.0, round(y, PLACES) + 0.0


def drop_repeats(points: Iterable[Point]) -> Line:
    return tuple(point for point, _ in groupby(points))


def find_nearest_point(line: Line, point: Point) -> Point:
    return round_point(*shapely.shortest_line(shapely.Point(point), shapely.LineString(line)).coords[1])


def normalise_direction(line: Line) -> Line:
    """Returns the line or its reverse, whichever sorts first, so that the two are the same."""
    return min(line, line[::-1])


def length(line: Line) -> float:
    return sum(math.dist(*segment) for segment in pairwise(line))


def cut_part(segment: Segment, span: Span) -> Segment:
    """Returns the part of the segment that the span covers."""
    (x, y), (to_x, to_y) = segment
    first, last = (round_point(x + (to_x - x) * share, y + (to_y - y) * share) for share in span)
    return first, last


def _find_span_alongside(door: Segment, wall: Segment, within: float) -> Span | None:
    """Returns the stretch of the wall that is beside the door, if it is that near all along."""
    origin, long = complex(*door[0]), math.dist(*door)
    # With the door along the real axis, from 0 to `long`.
    start, end = ((complex(*point) - origin) * long / (complex(*door[1]) - origin) for point in wall)
    if abs((end - start).real) <= abs((end - start).imag):
        return None
    first, last = sorted(min(1.0, max(0.0, (at - start.real) / (end - start).real)) for at in (0, long))
    aside = max(abs((start + (end - start) * share).imag) for share in (first, last))
    return (first, last) if aside <= within else None


def chain_segments(segments: Iterable[Segment]) -> Iterator[Line]:
    """Yields a line for each run of segments that follow on from each other."""
    points: list[Point] = []
    for start, end in segments:
        if start == end:
            continue
        if points and points[-1] != start:
            yield tuple(points)
            points = []
        points += [end] if points else [start, end]
    if points:
        yield tuple(points)


def find_span_on_board(segment: Segment, board: Point, margin: float = 0.0) -> Span | None:
    """Returns the part of it that is on the board. A segment along the edge is, and one that only touches is not."""
    first, last = 0.0, 1.0
    for start, end, side in zip(*segment, board, strict=True):
        if start != end:
            enters, leaves = sorted((edge - start) / (end - start) for edge in (-margin, side + margin))
            first, last = max(first, enters), min(last, leaves)
        elif not -margin <= start <= side + margin:
            return None
    return (first, last) if first < last else None


def crop_plan(plan: FloorPlan, board: Point, margin: float = 0.0) -> FloorPlan:
    def crop(line: Line) -> Iterable[Line]:
        if all(-margin <= x <= board[0] + margin and -margin <= y <= board[1] + margin for x, y in line):
            return [line]
        spans = ((segment, find_span_on_board(segment, board, margin)) for segment in pairwise(line))
        return chain_segments(cut_part(segment, span) for segment, span in spans if span)

    def crop_door(door: Door) -> Iterable[Line]:
        parts = list(crop(door.line))
        goes_round = parts[1:] and parts[-1][-1] == parts[0][0]
        return [parts[-1] + parts[0][1:], *parts[1:-1]] if goes_round else parts

    walls, objects = ([kept for line in lines for kept in crop(line)] for lines in (plan.walls, plan.objects))
    return FloorPlan(walls, objects, [Door(kept, door.closed) for door in plan.doors for kept in crop_door(door)])


# Which segments lie near which. A scribble is refused, as comparing each of its lines with each would take hours.

Shapes = NDArray[np.object_]
Pairs = NDArray[np.intp]  # two rows of indices

MOST_PAIRS = 2_000_000
MOST_CROSSINGS = 20_000
_AT_ONCE = 25  # few enough that a heap of walls is refused before it fills the memory


def find_pairs_within(distance: float, shapes: Shapes, others: Shapes) -> Pairs:
    tree, fault = shapely.STRtree(others), "too many walls are heaped on each other"
    return _query_pairs(shapes, lambda some: tree.query(some, "dwithin", distance), MOST_PAIRS, fault)


def refuse_a_tangle(lines: Iterable[Line]) -> None:
    if segments := [segment for line in lines for segment in pairwise(line)]:
        tree = shapely.STRtree(shapes := np.asarray(shapely.linestrings(segments)))
        fault = f"its walls cross each other over {MOST_CROSSINGS:,} times"
        _query_pairs(shapes, lambda some: tree.query(some, "crosses"), 2 * MOST_CROSSINGS, fault)


def _query_pairs(shapes: Shapes, query: Callable[[Shapes], Pairs], most: int, fault: str) -> Pairs:
    """Returns the pairs that the query finds, or raises the `fault` as soon as there are too many."""
    found, count = [np.empty((2, 0), np.intp)], 0
    for start in range(0, len(shapes), _AT_ONCE):
        pairs = query(shapes[start : start + _AT_ONCE]) + np.array([[start], [0]])
        found.append(pairs)
        if (count := count + pairs.shape[1]) > most:
            x, y = shapely.get_coordinates(shapes[pairs[0, 0]])[0]
            raise SkirmishError(f"{fault}, as near [{x:g}, {y:g}] on the board")
    return np.hstack(found)


# Dividing lines into pieces that keep their shape when a scenario thickens them.
#
# A piece that covers its own middle line seals whatever that line sealed, at any angle to the next piece.

SHARPEST = math.radians(119)  # after a turn of 120°, a mitre's point is a whole thickness from the corner
FARTHEST_OUT = 1.25 * THICKNESS  # that any part of a piece may be from the line that the map has
MOST_POINTS = 500  # in one piece, as thickening a long scribble takes far more than linear time
_TIP = THICKNESS / 10  # taken off a sharp corner, which the piece's thickness still covers


def divide_into_pieces(lines: Iterable[Line]) -> list[Line]:
    """Returns the lines as pieces. Those that meet end to end become one, and part again only where they must."""
    once = shapely.MultiLineString(sorted({normalise_direction(line) for line in lines}))
    merged = [tuple((x, y) for x, y in line.coords) for line in shapely.get_parts(shapely.line_merge(once))]
    return list(dict.fromkeys(normalise_direction(piece) for line in merged for piece in _split_into_pieces(line)))


def _thicken_line(line: Line) -> Shape:
    return Drawing("line", (np.array(line),), THICKNESS).shape()


def _keeps_its_shape(piece: Line, original: Line) -> bool:
    """Returns whether the piece, once thickened, covers all of the original line and strays nowhere from it."""
    if len(piece) <= 2:
        return piece == original
    if _find_sharp_turns(piece):
        return False
    middle, band = shapely.LineString(original), _thicken_line(piece).core
    shapely.prepare(middle)
    covers = band.is_valid and band.buffer(LENGTH, join_style="mitre").covers(middle)
    return covers and bool(shapely.dwithin(middle, shapely.points(shapely.get_coordinates(band)), FARTHEST_OUT).all())


def _split_into_pieces(line: Line) -> Iterator[Line]:
    if len(line) <= MOST_POINTS and _keeps_its_shape(piece := _blunt_corners(line), line):
        yield piece
        return
    turns = [index for index in _find_sharp_turns(line) if index] or [len(line) // 2]
    parting = turns[len(turns) // 2]
    yield from _split_into_pieces(line[: parting + 1])
    yield from _split_into_pieces(line[parting:])


def _blunt_corners(line: Line) -> Line:
    """Returns the line with the tip off each sharp corner, where a mitre would stick far out."""

    def step_towards(corner: Point, neighbour: Point) -> Point:
        return cut_part((corner, neighbour), (0, min(_TIP / math.dist(corner, neighbour), 1 / 3)))[1]

    sharp, points = set(_find_sharp_turns(line)), []
    for index, point in enumerate(line[:-1]):
        before, after = line[index - 1 if index else -2], line[index + 1]
        points += [step_towards(point, before), step_towards(point, after)] if index in sharp else [point]
    return drop_repeats([*points, points[0] if line[0] == line[-1] else line[-1]])


def _find_sharp_turns(line: Line) -> list[int]:
    """Returns the index of each sharp corner. A ring also turns at its start."""
    steps = [complex(*end) - complex(*start) for start, end in pairwise(line)]
    corners = range(0 if line[0] == line[-1] else 1, len(steps))
    return [index for index in corners if abs(cmath.phase(steps[index] / steps[index - 1])) > SHARPEST]


# Closing the joints that a map's maker meant to meet.
#
# A joint is closed by a short bridge from a line's end. Nothing is moved, so closing one never opens another.


class End(NamedTuple):
    """`line` counts through the plan's lines, and `segment` through all of their segments."""

    point: Point
    line: int
    segment: int


def close_joints(plan: FloorPlan, board: Point, reach: float) -> tuple[FloorPlan, list[Segment]]:
    """Returns the plan with a bridge over each miss of under `reach`, and those bridges."""
    walls, objects, doors = list(plan.walls), list(plan.objects), list(plan.doors)
    first_door = len(walls) + len(objects)
    bridges = list(_find_bridges(plan, reach)) if plan.lines else []
    for line, bridge in bridges:
        if line >= first_door and (wider := _widen_door(doors[line - first_door], bridge)):
            doors[line - first_door] = wider
        else:
            (objects if len(plan.walls) <= line < first_door else walls).append(bridge)
    to_edge = list(_find_bridges_to_the_edge(FloorPlan(walls, objects, doors), board, reach))
    return FloorPlan(walls + to_edge, objects, doors), [bridge for _, bridge in bridges] + to_edge


def _find_bridges_to_the_edge(plan: FloorPlan, board: Point, reach: float) -> Iterator[Segment]:
    """Yields a bridge from each wall that stops just short of the board's edge, and meets nothing else there."""
    (width, depth), lines = board, shapely.STRtree([shapely.LineString(line) for line in plan.lines])
    for x, y in (wall[end] for wall in plan.walls if wall[0] != wall[-1] for end in (0, -1)):
        miss, edge = min((x, (0.0, y)), (y, (x, 0.0)), (width - x, (width, y)), (depth - y, (x, depth)))
        if 0 < miss < reach - LENGTH and len(lines.query(shapely.Point(x, y), "dwithin", ROUNDING)) == 1:
            yield (x, y), edge


def _widen_door(door: Door, bridge: Segment) -> Door | None:
    """Returns the door widened by the bridge, if it can be. A bridge of wall would be a post between double doors."""
    if door.is_thick:
        return None
    start, end = bridge
    line = (end, *door.line) if start == door.line[0] else (*door.line, end)
    return Door(line, door.closed) if start in (door.line[0], door.line[-1]) and _keeps_its_shape(line, line) else None


def _find_bridges(plan: FloorPlan, reach: float) -> Iterator[tuple[int, Segment]]:
    """Yields each bridge after its line, the narrowest first, as closing one often closes a wider miss beside it."""
    segments: list[Segment] = []
    ends: list[End] = []
    thick: dict[int, int] = {}  # for each side of a thick door, its line
    for index, line in enumerate(plan.lines):
        if line[0] != line[-1]:
            ends += [End(line[0], index, len(segments)), End(line[-1], index, len(segments) + len(line) - 2)]
        elif index >= len(plan.walls) + len(plan.objects):
            thick |= dict.fromkeys(range(len(segments), len(segments) + len(line) - 1), index)
        segments += pairwise(line)
    shapes = np.asarray(shapely.linestrings(segments))
    ends += _find_nearest_spots(thick, shapes, reach)
    if not ends:
        return
    tips = np.asarray(shapely.points([end.point for end in ends]))
    tip, segment = find_pairs_within(reach - LENGTH, tips, shapes)
    misses = np.round(shapely.distance(tips[tip], shapes[segment]), PLACES + 2)
    candidates = sorted(zip(misses.tolist(), tip.tolist(), segment.tolist(), strict=True))
    meets = _find_meetings(shapes, np.unique(segment))
    around: defaultdict[int, set[int]] = defaultdict(set)
    for _, index, other in candidates:
        around[index].add(other)
    joined: dict[int, set[int]] = {}
    for _, index, other in candidates:
        end = ends[index]
        if other not in joined.get(index, ()):
            joined[index] = _find_joined(end.segment, around[index], meets)
        if other not in joined[index]:
            meets[end.segment].add(other)
            meets[other].add(end.segment)
            yield end.line, (end.point, _find_bridge_end(end.point, segments[other]))


def _find_nearest_spots(sides: dict[int, int], shapes: Shapes, reach: float) -> Iterator[End]:
    """Yields where each thick door comes nearest to something else, since it has no ends to be joined from."""
    indices = np.array(list(sides), np.intp)
    near, others = find_pairs_within(reach, shapes[indices], shapes)
    for side, other in zip(indices[near].tolist(), others.tolist(), strict=True):
        if sides.get(other) != sides[side]:
            yield End(round_point(*shapely.shortest_line(shapes[side], shapes[other]).coords[0]), sides[side], side)


def _find_meetings(shapes: Shapes, wanted: NDArray[np.intp]) -> defaultdict[int, set[int]]:
    """Returns the others that each wanted segment meets. Its end may be a hair from their side, but not their end."""
    first, second = wanted[find_pairs_within(ROUNDING, shapes[wanted], shapes[wanted])]
    meet = shapely.intersects(shapes[first], shapes[second])
    sides = shapely.buffer(shapes[second[~meet]], ROUNDING, cap_style="flat")
    meet[~meet] = shapely.intersects(shapes[first[~meet]], sides)
    meets: defaultdict[int, set[int]] = defaultdict(set)
    for one, other in zip(first[meet].tolist(), second[meet].tolist(), strict=True):
        meets[one].add(other)
        meets[other].add(one)
    return meets


def _find_joined(start: int, around: set[int], meets: defaultdict[int, set[int]]) -> set[int]:
    """Returns those around an end that it is joined to on the spot. The long way round a room does not count."""
    found, waiting = {start}, [start]
    while waiting:
        more = (meets[waiting.pop()] & around) - found
        found |= more
        waiting += more
    return found


def _find_bridge_end(point: Point, segment: Segment) -> Point:
    """Returns the segment's nearest point; or its end if that is close by, as rounding could step off a flat end."""
    nearest = find_nearest_point(segment, point)
    corner = min(segment, key=lambda end: math.dist(end, nearest))
    return corner if math.dist(corner, nearest) < THICKNESS or nearest == point else nearest


# Plugging the hairline gaps that no line's end accounts for, as where a corner just misses a wall.

_ROUNDS = 3  # each finds one gap for a pair of pieces


def plug_hairlines(plan: FloorPlan, reach: float) -> tuple[FloorPlan, list[Segment]]:
    """Returns the plan with a bridge over each gap under `reach` that `validate` would warn of, and the bridges."""
    plugs: list[Segment] = []
    for _ in range(_ROUNDS):
        if not (more := list(_find_plugs(plan, reach))):
            break
        plugs += more
        plan = plan._replace(walls=plan.walls + divide_into_pieces(more))
    return plan, plugs


def _find_plugs(plan: FloorPlan, reach: float) -> Iterator[Segment]:
    """Yields a bridge over each hairline. Open doors count as closed, so the gap that one fills is never plugged."""
    lines, first_door = plan.lines, len(plan.walls) + len(plan.objects)
    pieces = [Piece(str(index), "wall", _thicken_line(line), *KINDS["wall"]) for index, line in enumerate(lines)]
    for slit in find_slits(pieces, {}):
        between = [int(name) for name in slit.between]
        start, end = (find_nearest_point(lines[index], slit.spot) for index in between)
        if 0 < math.dist(start, end) < reach and min(between) < first_door:
            yield start, end


# A map's doors: one for each doorway, however many portals draw it, with no wall under it to keep it shut.

# In squares. Nobody could stand between two portals that are so close, or inside an outline that is so thin.
_SIDE_BY_SIDE, _THICKEST = 0.25, 0.5
_DIRECTIONS = 20  # in which a slab is tried

Link = tuple[int, int]
Side = frozenset[Point]


class Slab(NamedTuple):
    """The narrowest rectangle round some segments that lies along one of them."""

    middle: Segment
    width: float
    outline: Line

    @classmethod
    def around(cls, segments: Sequence[Line]) -> Self:
        ends = np.array([[complex(*point) for point in segment] for segment in segments])
        ways = np.array(sorted(ends[:, 1] - ends[:, 0], key=abs)[-_DIRECTIONS:])
        way = min(ways / abs(ways), key=lambda way: np.ptp((ends / way).imag))
        (first, last), (left, right) = ((it.min(), it.max()) for it in ((ends / way).real, (ends / way).imag))

        def at(along: float, across: float) -> Point:
            point = complex(along, across) * complex(way)
            return round_point(point.real, point.imag)

        middle = at(first, (left + right) / 2), at(last, (left + right) / 2)
        outline = at(first, left), at(last, left), at(last, right), at(first, right), at(first, left)
        return cls(middle, float(right - left), outline)


def join_doors(portals: list[Door], square: float) -> tuple[list[Door], int]:
    """Returns one door for each doorway, and how many were several portals. Such a door blocks all that they did."""
    if not portals:
        return [], 0
    segments = [(portal.line[0], portal.line[1]) for portal in portals]
    links = list(_link_side_by_side(segments, square))
    links += list(_link_outlines(segments, square, {index for link in links for index in link}))
    groups = defaultdict(list)
    for portal, first in zip(portals, _label_components(len(portals), links), strict=True):
        groups[first].append(portal)
    doors, joined = [], 0
    for group in groups.values():
        if group[1:] and (slab := Slab.around([portal.line for portal in group])).width <= _THICKEST * square:
            line = slab.outline if slab.width > THICKNESS else slab.middle
            doors.append(Door(line, any(portal.closed for portal in group)))
            joined += 1
        else:
            doors += group
    return doors, joined


def _link_side_by_side(segments: list[Segment], square: float) -> Iterator[Link]:
    """Yields the portals that are one door drawn twice. A double door's leaves may overlap a little, and are two."""
    shapes, apart = np.asarray(shapely.linestrings(segments)), _SIDE_BY_SIDE * square
    for one, other in find_pairs_within(apart, shapes, shapes).T.tolist():
        span = one != other and _find_span_alongside(segments[one], segments[other], apart)
        if span and length(cut_part(segments[other], span)) > length(segments[other]) / 2:
            yield one, other


def _link_outlines(segments: list[Segment], square: float, linked: set[int]) -> Iterator[Link]:
    """Yields the portals that run end to end round something thin. Ends that nearly meet count as one corner."""
    ends = [end for segment in segments for end in segment]
    tips = np.asarray(shapely.points(ends))
    near = find_pairs_within(REACH * square, tips, tips).T.tolist()
    corners = [ends[first] for first in _label_components(len(ends), near)]
    between = [frozenset(corners[2 * index : 2 * index + 2]) for index in range(len(segments))]
    sides = {pair: index for index, pair in enumerate(between) if len(pair) == 2}
    missing = _find_missing_sides(sides, _THICKEST * square)
    lines = [shapely.LineString(np.array(sorted(pair))) for pair in (*sides, *missing)]
    for face in shapely.get_parts(shapely.polygonize(lines)):
        ring = [sides[side] for pair in pairwise(face.exterior.coords) if (side := frozenset(pair)) in sides]
        drawn = [segments[index] for index in ring]
        goes_round = sum(map(length, drawn)) > face.exterior.length * 2 / 3
        if goes_round and Slab.around(drawn).width <= _THICKEST * square:
            yield from pairwise(ring)
            linked.update(ring)
    # The end of a very thin door is so short that it lies within one corner.
    door_at = {corner: index for index in sorted(linked) for corner in between[index]}
    for index, (corner, *other) in enumerate(between):
        if not other and corner in door_at:
            yield index, door_at[corner]


def _find_missing_sides(sides: Collection[Side], longest: float) -> list[Side]:
    """Returns the sides that would join two loose ends of one run. Arkenforge leaves out an outline's last side."""
    meeting = Counter(corner for side in sides for corner in side)
    number = {corner: index for index, corner in enumerate(meeting)}
    run = _label_components(len(number), ([number[corner] for corner in side] for side in sides))
    loose = [corner for corner, count in meeting.items() if count == 1]
    tips = np.array([shapely.Point(corner) for corner in loose], dtype=object)
    near = [(loose[a], loose[b]) for a, b in find_pairs_within(longest, tips, tips).T.tolist() if a < b]
    return [side for a, b in near if run[number[a]] == run[number[b]] and (side := frozenset((a, b))) not in sides]


def _label_components(count: int, links: Iterable[Sequence[int]]) -> list[int]:
    """Returns, for each of so many things, the first that it is linked to, directly or through others."""
    earlier = list(range(count))

    def find_root(index: int) -> int:
        while earlier[index] != index:
            earlier[index] = earlier[earlier[index]]
            index = earlier[index]
        return index

    for link in links:
        low, high = sorted(map(find_root, link))
        earlier[high] = low
    return [find_root(index) for index in range(count)]


def cut_doorways(plan: FloorPlan, reach: float) -> tuple[FloorPlan, int]:
    """Returns the plan with no wall under a door, and how many had one. A cut leaves its ends within `reach` of it."""
    segments = [segment for line in plan.walls + plan.objects for segment in pairwise(line)]
    if not (segments and plan.doors):
        return plan, 0
    doors = np.array([(shapely.Polygon if it.is_thick else shapely.LineString)(it.line) for it in plan.doors])
    near = defaultdict(list)
    for door, segment in find_pairs_within(reach, doors, np.asarray(shapely.linestrings(segments))).T.tolist():
        near[door].append(segments[segment])
    under = [_find_stretches_under(plan.doors[door], walls, reach) for door, walls in near.items()]
    covered: defaultdict[Segment, list[Span]] = defaultdict(list)
    for spans in under:
        for segment, span in spans.items():
            covered[segment].append(span)

    def cut(lines: list[Line]) -> Iterator[Line]:
        for line in lines:
            parts = (_subtract_spans(it, covered[it]) if it in covered else [it] for it in pairwise(line))
            yield from chain_segments(chain.from_iterable(parts))

    return FloorPlan(list(cut(plan.walls)), list(cut(plan.objects)), plan.doors), sum(map(bool, under))


def _find_stretches_under(door: Door, walls: list[Segment], reach: float) -> dict[Segment, Span]:
    """Returns the stretches that overlap the door; and those that just miss too, if they shut most of the doorway."""
    middle, width, _ = Slab.around(list(pairwise(door.line)))

    def within(miss: float) -> dict[Segment, Span]:
        spans = {wall: _find_span_alongside(middle, wall, width / 2 + miss) for wall in walls}
        return {wall: span for wall, span in spans.items() if span and (span[1] - span[0]) * length(wall) > THICKNESS}

    beside = within(reach - ROUNDING)
    shut = sum(length(cut_part(wall, span)) for wall, span in beside.items())
    return beside if shut > length(middle) / 2 else within(THICKNESS)


def _subtract_spans(wall: Segment, covered: list[Span]) -> Iterator[Segment]:
    reached = 0.0
    for first, last in [*sorted(covered), (1.0, 1.0)]:
        if first > reached:
            yield cut_part(wall, (reached, first))
        reached = max(reached, last)
