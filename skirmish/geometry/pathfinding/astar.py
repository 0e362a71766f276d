"""A* along the tangents of circles, and the way that it finds."""

import cmath
import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.pathfinding.obstacles import Bends, Level, ObstacleCourse, trace_arc
from skirmish.geometry.tolerances import HAIR, NOTHING, STRAY

_CHORD = math.radians(5)

Waypoint = tuple[float, float, float]


@dataclass(slots=True, eq=False)
class Mark:
    """The way has come `length` to `at`. It `left` the last mark's circle, having swept so far round it.

    It is now at the edge of this `bend` of its level, with its `centre` and `radius`; or else at this `stop`.
    """

    length: float
    at: complex
    level: int
    height: float
    last: "Mark | None" = None
    left: complex = 0
    sweep: float = 0.0
    bend: int = -1
    centre: complex = 0
    radius: float = 0.0
    stop: int = -1

    def list_trail(self) -> list["Mark"]:
        """Returns the marks from the start to here."""
        marks = [self]
        while last := marks[-1].last:
            marks.append(last)
        return marks[::-1]


@dataclass(frozen=True)
class Way:
    """`points` have each arc as chords of at most 5°, and `length` is along the true arcs."""

    length: float
    points: list[Waypoint]

    @classmethod
    def to(cls, end: Mark) -> "Way":
        points = [(end.list_trail()[0].at, end.list_trail()[0].height)]
        for point in _trace_points(end):
            if abs(point[0] - points[-1][0]) + abs(point[1] - points[-1][1]) > 1e-9:
                points.append(point)
        return cls(end.length, [(at.real, at.imag, height) for at, height in points])

    @property
    def climbs(self) -> list[float]:
        """The height of each climb in turn. One that is down is below 0."""
        return [there[2] - here[2] for here, there in pairwise(self.points) if there[2] != here[2]]


def _trace_points(end: Mark) -> Iterator[tuple[complex, float]]:
    for last, mark in pairwise(end.list_trail()):
        chords = math.ceil(abs(mark.sweep) / _CHORD) if last.radius else 0
        for step in range(1, chords + 1):
            yield last.centre + (last.at - last.centre) * cmath.rect(1, mark.sweep * step / chords), last.height
        yield mark.at, mark.height


_ASKEW = 2e-3  # radians by which a tangent may miss a corner's wedge, and still be tried


class Stops(Rows):
    """Points at which a way may climb or end, with a column for each level.

    It may climb between two levels at which it `stands`, if they have the same `shaft` and the lower is `firm`.
    """

    at: Points
    stands: Bools
    firm: Bools
    shaft: Ints
    is_end: Bools

    def measure_climbs_from(self, level: int, course: ObstacleCourse) -> Floats:
        """Returns how far it is to each other level; endless where there is no climbing there."""
        rise = np.abs(course.heights - course.heights[level])
        linked = self.stands & self.stands[:, [level]] & (self.shaft == self.shaft[:, [level]])
        linked &= np.where(course.heights < course.heights[level], self.firm, self.firm[:, [level]])
        return np.where(linked & (rise > 0) & (rise <= course.steepest), rise, np.inf)

    def can_climb(self, course: ObstacleCourse) -> Bools:
        levels = np.flatnonzero(self.stands.any(axis=0)).tolist()
        each = [np.isfinite(self.measure_climbs_from(level, course)).any(axis=1) for level in levels]
        return np.asarray(np.logical_or.reduce([np.zeros(len(self), bool), *each]))


class LevelCache(dict[int, Level]):
    """The course's levels by number. Each is prepared when it is first walked on."""

    def __init__(self, course: ObstacleCourse) -> None:
        super().__init__()
        self.course, self.open_bends = course, dict[tuple[int, int], bool]()

    def __missing__(self, number: int) -> Level:
        self[number] = Level(self.course, float(self.course.heights[number]))
        return self[number]


@dataclass
class _Floor:
    """Where a way may go next on one level: its bends, and then its stops. `known` is the first mark at each bend."""

    places: Bends
    bends: int
    stops: Ints
    climbs: Floats
    still_to_climb: Floats
    known: Floats
    known_at: Points
    marks: dict[int, list[Mark]] = field(default_factory=dict)


class Search:
    """A* on each level, and up and down at stops. It drops what is longer than `bound`, or the best plus `slack`.

    `to_go` is never more than the level distance that is left from each point.
    """

    def __init__(
        self, levels: LevelCache, stops: Stops, to_go: Callable[[Points], Floats], bound: float, slack: float
    ) -> None:
        self.levels, self.course, self.stops, self.to_go = levels, levels.course, stops, to_go
        self.bound, self.slack = bound, slack
        self.walked, self.climbed = np.full((2, *stops.stands.shape), np.inf)
        self.best: Mark | None = None
        heights = self.course.heights
        self.to_climb = np.abs(heights[:, None] - heights[stops.is_end.any(axis=0)]).min(axis=1, initial=np.inf)
        self._floors: dict[int, _Floor] = {}
        self._waiting: list[tuple[float, int, Mark]] = []
        self._order = count()

    def run(self, starts: Iterable[Sequence[int]]) -> None:
        """Searches from each of these stops, on its level."""
        each = list(starts)
        for (stop, level), to_go in zip(each, self.to_go(self.stops.at[[it[0] for it in each]]).tolist(), strict=True):
            mark = Mark(0.0, complex(self.stops.at[stop]), level, float(self.course.heights[level]), stop=stop)
            self.climbed[stop, level] = 0
            self._enqueue(mark, to_go)
            self._reach(mark, to_go, self.stops[np.array([stop])].measure_climbs_from(level, self.course)[0])
        while self._waiting and self._waiting[0][0] <= self.bound:
            mark = heapq.heappop(self._waiting)[2]
            if self._is_first(mark) if mark.stop < 0 else self._is_best_at_its_stop(mark):
                self._expand(mark)

    def _is_best_at_its_stop(self, mark: Mark) -> bool:
        return bool(mark.length <= min(self.climbed[mark.stop, mark.level], self.walked[mark.stop, mark.level]))

    def _enqueue(self, mark: Mark, to_go: float) -> None:
        if (total := mark.length + to_go + self.to_climb[mark.level]) <= self.bound:
            heapq.heappush(self._waiting, (total, next(self._order), mark))

    def _reach(self, mark: Mark, to_go: float, climbs: Floats) -> None:
        """Records a stop reached on foot. There is no bending in the open, so the way goes on only by climbing."""
        stop = mark.stop
        self.walked[stop, mark.level] = mark.length
        self._record_if_best(mark)
        for level in np.flatnonzero(mark.length + climbs < self.climbed[stop] - HAIR).tolist():
            self.climbed[stop, level] = length = mark.length + float(climbs[level])
            above = Mark(length, mark.at, level, float(self.course.heights[level]), mark, stop=stop)
            self._record_if_best(above)
            if length < self.walked[stop, level]:
                self._enqueue(above, to_go)

    def _record_if_best(self, mark: Mark) -> None:
        is_better = mark.length <= self.bound and (self.best is None or mark.length < self.best.length)
        if is_better and self.stops.is_end[mark.stop, mark.level]:
            self.best, self.bound = mark, min(self.bound, mark.length + self.slack)

    def _get_floor(self, level: int) -> _Floor:
        if level not in self._floors:
            bends, stops = self.levels[level].bends, self.stops
            climbs = stops.measure_climbs_from(level, self.course)
            left = np.where(stops.is_end[:, level], 0, (climbs + self.to_climb).min(axis=1))
            useful = np.flatnonzero(stops.stands[:, level] & np.isfinite(left))
            places = Bends.joined([bends, Bends.round(stops.at[useful])])
            left = np.concatenate([np.full(len(bends), self.to_climb[level]), left[useful]])
            known = np.full(len(bends), np.inf)
            self._floors[level] = _Floor(places, len(bends), useful, climbs[useful], left, known, bends.centre + 1)
        return self._floors[level]

    def _is_first(self, mark: Mark) -> bool:
        """Returns whether no earlier mark on its circle gets here sooner, by going round."""
        floor, level = self._get_floor(mark.level), self.levels[mark.level]
        for other in floor.marks.setdefault(mark.bend, []):
            sweep = cmath.phase((mark.at - mark.centre) * (other.at - mark.centre).conjugate())
            if other.length + abs(sweep * mark.radius) <= mark.length + HAIR and (
                self._is_open(mark) or level.is_clear_along(trace_arc(mark.centre, other.at, sweep))
            ):
                return False
        if not floor.marks[mark.bend] and self._is_open(mark):
            floor.known[mark.bend], floor.known_at[mark.bend] = mark.length, mark.at
        floor.marks[mark.bend].append(mark)
        return True

    def _is_open(self, mark: Mark) -> bool:
        """Returns whether nothing is in the way anywhere on its circle, or on its corner's part of that."""
        key, level = (mark.level, mark.bend), self.levels[mark.level]
        if mark.radius and key not in self.levels.open_bends:
            before, after = complex(level.bends.before[mark.bend]), complex(level.bends.after[mark.bend])
            start, sweep = (-1j * before, cmath.phase(after / before)) if before else (1, math.tau)
            points = trace_arc(mark.centre, mark.centre + start * abs(mark.radius), sweep)
            self.levels.open_bends[key] = level.is_clear_along(points)
        return not mark.radius or self.levels.open_bends[key]

    def _expand(self, mark: Mark) -> None:
        floor, level = self._get_floor(mark.level), self.levels[mark.level]
        centre, radius, places = mark.centre if mark.radius else mark.at, mark.radius, floor.places
        between, shift = places.centre - centre, places.radius - radius
        apart = np.abs(between)
        straight = np.sqrt((apart**2 - shift**2).clip(0))
        heading = between * (straight - 1j * shift)
        heading /= np.abs(heading) + NOTHING
        exists = (np.abs(shift) <= apart + 2 * STRAY) & ((apart > HAIR) | (np.arange(len(apart)) >= floor.bends))
        exists &= _in_wedge(-1j * heading * np.sign(places.radius), places.before, places.after)
        sweep = np.zeros(len(apart))
        if radius:
            outward = -1j * heading * math.copysign(1, radius)
            exists &= _in_wedge(outward, places.before[mark.bend], places.after[mark.bend])
            turn = np.angle(outward * (mark.at - centre).conjugate()) * math.copysign(1, radius)
            sweep = np.where(turn < -_ASKEW, turn + math.tau, turn.clip(0))
            exists &= (sweep <= math.pi + _ASKEW) | (places.before[mark.bend] == 0)
        length, ends = mark.length + abs(radius) * sweep + straight, places.centre - 1j * heading * places.radius

        bends = slice(floor.bends)
        round_to_it = np.abs(np.angle((ends - places.centre)[bends] * (floor.known_at - places.centre[bends]).conj()))
        best = floor.known + round_to_it * np.abs(places.radius[bends]), self.walked[floor.stops, mark.level]
        rows = np.flatnonzero(exists & (length < np.concatenate(best) - HAIR))
        to_go = self.to_go(ends[rows])
        in_bound = length[rows] + to_go + floor.still_to_climb[rows] <= self.bound
        rows, to_go = rows[in_bound], to_go[in_bound]
        starts = centre - 1j * heading[rows] * radius
        is_clear = level.is_clear(starts, ends[rows])
        if is_clear.any() and mark.stop < 0 and not self._is_open(mark):
            is_clear[is_clear] = _can_get_round(level, mark, sweep[rows[is_clear]], starts[is_clear])

        columns = (rows, to_go, starts, length[rows], ends[rows], sweep[rows] * math.copysign(1, radius))
        for row, left, start, far, end, swept in zip(*(it[is_clear].tolist() for it in columns), strict=True):
            there = Mark(far, end, mark.level, mark.height, mark, start, swept)
            if row < floor.bends:
                there.bend, there.centre, there.radius = row, complex(places.centre[row]), float(places.radius[row])
                self._enqueue(there, left)
            else:
                there.stop = int(floor.stops[row - floor.bends])
                self._reach(there, left, floor.climbs[row - floor.bends])


def _in_wedge(outward: Points, before: Points, after: Points) -> Bools:
    return ((outward * before.conj()).real >= -_ASKEW) & ((outward * after.conj()).real <= _ASKEW)


def _can_get_round(level: Level, mark: Mark, sweeps: Floats, ends: Points) -> Bools:
    """Returns whether the way is clear from the mark, round its circle by each of these angles."""
    farthest = float(sweeps.max())
    points = trace_arc(mark.centre, mark.at, math.copysign(farthest, mark.radius))
    if level.is_clear_along(points):
        return np.ones(len(sweeps), bool)
    chords = np.floor(sweeps / (farthest + NOTHING) * (len(points) - 1)).astype(np.intp)
    clear_chords = np.append(level.is_clear(points[:-1], points[1:]), False).argmin()
    return (chords <= clear_chords) & level.is_clear(points[chords], ends)
