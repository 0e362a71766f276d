"""Whether a table is fair: how exposed each side starts, and how far it has to go."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from skirmish.analysis import deployment
from skirmish.analysis.deployment import RADIUS, STANDARD_MODEL
from skirmish.errors import SkirmishError
from skirmish.geometry.arrays import BATCH, Bools, Floats, Ints, Points, as_pairs, unit
from skirmish.geometry.pathfinding import Way
from skirmish.geometry.shapes import Footprint, Point, within
from skirmish.geometry.tolerances import LENGTH, ROUNDING
from skirmish.tabletop.line_of_sight import Lineup
from skirmish.tabletop.measurement import measure
from skirmish.tabletop.model import STANDARD_HEIGHT, Conventions, Model
from skirmish.tabletop.movement import GRACE, find_way_from_any
from skirmish.tabletop.position import Table, Target

_GOLDEN = (5**0.5 - 1) / 2
_LONGEST_EDGE, _SHORTEST_EDGE, _THIN = 3.0, 0.5, 0.001  # inches
# Of a spot, for each pair that a shadow's edge passes between. One that runs along a row errs the same way all along.
_ALIGNED, _SCATTERED = 0.1, 0.5
_BETWEEN_STARTS = 0.25
_FIRST_WATCHERS, _BOX_WIDTH = 20, 5.0  # what so many have not seen is tried from boxes so many inches wide

Progress = Callable[[float], None]  # is told the share that is done


@dataclass(frozen=True, eq=False)
class Sightings:
    """`longest` is the watcher and the model that it sees, `distance` apart; None if none is exposed."""

    exposed: Bools
    longest: tuple[Model, Model] | None
    distance: float


def find_sightings(table: Table, watchers: Sequence[Model], models: Sequence[Model], progress: Progress) -> Sightings:
    """Returns which models any watcher sees, arcs aside. Once one is seen, only longer lines to it are tried."""
    lineup = Lineup(table, watchers, [Target.of(model) for model in models])
    exposed, longest, farthest, done = np.zeros(len(models), bool), None, -1.0, 0
    may_see: Bools | None = None
    for some in _scatter_batches(len(watchers), max(BATCH // len(models), 1)):
        if may_see is None and done > _FIRST_WATCHERS:
            may_see = _find_who_may_see(lineup, np.flatnonzero(~exposed))
        watcher, model = some.repeat(len(models)), np.tile(np.arange(len(models)), len(some))
        distance = lineup.measure_distance(watcher, model)
        is_hopeful = True if may_see is None else may_see[watcher, model]
        asked = np.flatnonzero((~exposed[model] | (distance > farthest)) & is_hopeful)
        seen = asked[lineup.is_visible(watcher[asked], model[asked])]
        exposed[model[seen]] = True
        if len(seen) and distance[row := seen[distance[seen].argmax()]] > farthest:
            longest, farthest = (watchers[watcher[row]], models[model[row]]), float(distance[row])
        done += len(some)
        progress(done / len(watchers))
    return Sightings(exposed, longest, farthest)


def _find_who_may_see(lineup: Lineup, hidden: Ints) -> Bools:
    """Returns whether each watcher may see each target. None does if tall walls hide it from a box round several."""
    ends, head = lineup.sources, max(lineup.sources.top.max(), lineup.aims.top.max())
    tall = (it for it in lineup.table.ground.barriers if it.bottom <= 0 and it.top >= head)
    walls = (it for it in tall if it.is_solid and it.sight == "blocks")
    flat = Table(terrain={str(row): replace(it, height=None, remains=()) for row, it in enumerate(walls)})
    # Lines are judged only outside a base, so a box sees whatever a watcher in it does.
    cells, box_of = np.unique((ends.footprint.centre / _BOX_WIDTH).round(), return_inverse=True)
    boxes = []
    for bounds in (ends.shape.bounds[box_of == number] for number in range(len(cells))):
        low, high = bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)
        box = Footprint.rectangle(tuple((low + high) / 2), tuple(high - low), 0)
        boxes.append(Model(STANDARD_MODEL.id, box, box))
    found = np.ones((len(boxes), len(lineup.targets)), bool)
    pairs = np.arange(len(boxes)).repeat(len(hidden)), np.tile(hidden, len(boxes))
    found[pairs] = Lineup(flat, boxes, lineup.targets, "base").is_visible(*pairs)
    return np.asarray(found[box_of])


def add_sightings_from_edges(table: Table, sides: Sequence[str], models: Sequence[Model], seen: Sightings) -> Sightings:
    """Returns the sightings, with those from between the spots. A line from a zone leaves it by one of its edges."""
    edges = (deployment.trace_side_edges(table, it, _LONGEST_EDGE) for it in sides)
    starts, ends, feet = map(np.concatenate, zip(*edges, strict=True))
    order = np.argsort(-np.abs(ends - starts).round(), kind="stable")[: (np.abs(ends - starts) > _SHORTEST_EDGE).sum()]
    starts, ends, feet, exposed = starts[order], ends[order], feet[order], seen.exposed.copy()
    if exposed.all() or not len(order):
        return seen
    watchers = [_sweep_watcher(table, *it) for it in zip(starts.tolist(), ends.tolist(), feet.tolist(), strict=True)]
    lineup = Lineup(table, watchers, [Target.of(it) for it in models], "base")
    centres = lineup.aims.footprint.centre
    for some in _scatter_batches(len(watchers), max(BATCH // len(models), 1)):
        hidden = np.flatnonzero(~exposed)
        edge, model = some.repeat(len(hidden)), np.tile(hidden, len(some))
        faces_it = ((centres[model] - starts[edge]) * unit(ends - starts)[edge].conj()).imag < RADIUS
        edge, model = edge[faces_it], model[faces_it]
        rows = np.flatnonzero(lineup.is_visible(edge, model)) if len(edge) else edge
        exposed[model[rows]] = True
        if len(rows) and not seen.longest:
            row = rows[[lineup.measure_distance(edge[rows], model[rows]).argmax()]]
            start = lineup.find_sight(edge[row], model[row]).lines.start[0]
            one, target = edge[row[0]], models[model[row[0]]]
            along = ((start - starts[one]) / (ends[one] - starts[one])).real.clip(0, 1)
            spot = complex(starts[one] + along * (ends[one] - starts[one]))
            watcher = deployment.place_standard_model(table, spot, float(feet[one]))
            seen = Sightings(exposed, (watcher, target), measure(table, watcher, Target.of(target)).distance)
    return replace(seen, exposed=exposed)


def _sweep_watcher(table: Table, start: complex, end: complex, feet: float) -> Model:
    """Returns a model whose body is all that a standard one sees from, as its centre goes along this edge."""
    middle, from_base = (start + end) / 2, table.conventions.sight_from == "base"
    size, height = (abs(end - start), 2 * RADIUS if from_base else _THIN), STANDARD_HEIGHT if from_base else _THIN
    swept = Footprint.rectangle((middle.real, middle.imag), size, float(np.angle(end - start, deg=True)))
    return Model(STANDARD_MODEL.id, swept, swept, height=height, feet=feet + STANDARD_HEIGHT - height)


def measure_margin(spots: Points, feet: Floats, exposed: Bools, step: float) -> float:
    """Returns how far the share of exposed spots may be from that of the ground, by how many are at a shadow's edge."""
    cells = np.column_stack([as_pairs(spots - spots[0]) / step, feet * 100]).round().astype(int)
    found = dict(zip(map(tuple, cells.tolist()), exposed.tolist(), strict=True))
    neighbours = ((it, there) for (x, y, up), it in found.items() for there in ((x + 1, y, up), (x, y + 1, up)))
    borders = sum(found.get(there, it) != it for it, there in neighbours)
    return (_ALIGNED * borders + _SCATTERED * math.sqrt(borders)) / len(spots)


def _scatter_batches(count: int, most: int) -> Iterator[Ints]:
    """Yields every number, in batches that start small. Neighbours see much the same, so distant ones come first."""
    order, start = np.argsort(np.arange(count) * _GOLDEN % 1), 0
    while start < count:
        size = min(start // 2 + 1, most)
        yield order[start : start + size]
        start += size


Distances = Mapping[str, float | None]  # to each objective; None if there is no route
Shares = Mapping[str, float]  # of each side's spots, that are exposed


@dataclass(frozen=True)
class Unfairness:
    """The side that is worse off comes first. `objectives` are the two that were matched, one for each side."""

    kind: Literal["exposure", "distance"]
    sides: tuple[str, str]
    figures: tuple[float | None, float | None]
    objectives: tuple[str, str] | None = None


def find_unfairness(exposed: Shares, distances: Mapping[str, Distances], conventions: Conventions) -> list[Unfairness]:
    """Returns what is unfair, the worst first: that which is the most times what is allowed."""
    allowed = {"exposure": conventions.fair_exposure + ROUNDING, "distance": conventions.fair_distance + GRACE + LENGTH}

    def times_allowed(it: Unfairness) -> float:
        worse, better = map(_or_infinity, it.figures)
        return (worse - better) / allowed[it.kind] if worse > better else 0.0

    both_ways = (it for sides in combinations(exposed, 2) for it in (sides, sides[::-1]))
    found = (it for sides in both_ways for it in _compare_sides(*sides, exposed, distances))
    return sorted((it for it in found if times_allowed(it) > 1), key=times_allowed, reverse=True)


def _compare_sides(one: str, other: str, exposed: Shares, distances: Mapping[str, Distances]) -> Iterator[Unfairness]:
    """Yields each comparison of the two sides, as if the first were worse off. Objectives are matched nearest first."""
    yield Unfairness("exposure", (one, other), (exposed[one], exposed[other]))
    ranked = (sorted(distances[side].items(), key=lambda it: _or_infinity(it[1])) for side in (one, other))
    for (ours, our_distance), (theirs, their_distance) in zip(*ranked, strict=True):
        yield Unfairness("distance", (one, other), (our_distance, their_distance), (ours, theirs))


def _or_infinity(figure: float | None) -> float:
    return math.inf if figure is None else figure


_SIGHT_SHARE = 0.9  # of the progress; the rest is for the routes


@dataclass(frozen=True)
class Lane:
    """The longest sight line into a side's zone. Each spot is x, y and feet, and `distance` is from edge to edge."""

    from_: tuple[float, float, float]
    to: tuple[float, float, float]
    distance: float


@dataclass(frozen=True)
class SideReview:
    """`exposed` is a share of the spots. `objectives` has the distance to each, or None if there is no route."""

    spots: int
    exposed: float
    objectives: dict[str, float | None]
    lane: Lane | None


@dataclass(frozen=True)
class Review:
    """It is `fair` unless it is surely not. It is `too_close_to_call` if the spots are too far apart to tell."""

    step: float
    fair: bool
    too_close_to_call: bool
    sides: dict[str, SideReview]


class Reviewing:
    """A review with its evidence. Raises SkirmishError if there is none."""

    def __init__(self, table: Table, step: float = 1.0, progress: Progress | None = None) -> None:
        self.table = table = replace(table, models={})
        sides = _require_two_sides(table)
        deployment.check_step(table, step)
        self.step = float(step)
        self.spots: dict[str, Points] = {}
        self.feet: dict[str, Floats] = {}
        for side in sides:
            self.spots[side], self.feet[side] = deployment.list_side_spots(table, side, step)
            if not len(self.spots[side]):
                advice = "try a smaller step, or give it a zone with room for a whole base to stand"
                raise SkirmishError(f"the side '{side}' has no spot at a step of {step:g}\"; {advice}")
        tell = progress or (lambda _: None)
        self._sightings = self._find_sightings(tell)
        self.exposed: dict[str, Bools] = {side: seen.exposed for side, seen in self._sightings.items()}
        self.ways = self._find_ways(tell)
        reviews = {side: self._review_side(side) for side in sides}
        shares = {side: it.exposed for side, it in reviews.items()}
        distances = {side: it.objectives for side, it in reviews.items()}
        self.unfair = find_unfairness(shares, distances, table.conventions)
        self.verdicts = {"exposure": self._judge_exposure(shares)}
        self.verdicts["distance"] = self._judge_distances(distances)
        is_fair = False not in self.verdicts.values()
        self.review = Review(self.step, is_fair, is_fair and None in self.verdicts.values(), reviews)
        tell(1.0)

    def _judge_exposure(self, shares: Shares) -> bool | None:
        """Returns whether the shares are fair; None if the spots are too far apart to tell."""
        margins = {it: measure_margin(self.spots[it], self.feet[it], self.exposed[it], self.step) for it in shares}
        allowed, verdicts = self.table.conventions.fair_exposure + ROUNDING, set[bool | None]()
        for one, other in combinations(shares, 2):
            apart = abs(shares[one] - shares[other])
            margin = math.hypot(margins[one], margins[other]) if apart else 0  # mirrored zones err alike
            verdicts.add(False if apart - margin > allowed else True if apart + margin <= allowed else None)
        return False if False in verdicts else None if None in verdicts else True

    def _judge_distances(self, distances: Mapping[str, Distances]) -> bool | None:
        """Returns whether they are fair; None if the spots say one thing, and the whole of the zones another."""
        table, conventions = self.table, self.table.conventions

        def is_fair(found: Mapping[str, Distances], leeway: float = 0) -> bool:
            allowed = replace(conventions, fair_distance=max(conventions.fair_distance + leeway, 0))
            return not find_unfairness(dict.fromkeys(found, 0.0), found, allowed)

        if self.verdicts["exposure"] is False:
            return is_fair(distances)
        rough = (it for it in table.ground.parts if it.movement == "rough")
        is_slowed = any(within(it.shape, zone.shape, 0) for it in rough for zone in table.zones.values())
        leeway = self.step * math.sqrt(2) * (conventions.rough if is_slowed else 1)
        exact = {side: self._measure_from_edges(side, it, only_unreached=True) for side, it in distances.items()}
        if is_fair(exact, leeway) != is_fair(exact, -leeway):
            exact = {side: self._measure_from_edges(side, it, only_unreached=False) for side, it in exact.items()}
        return is_fair(exact) if is_fair(exact) == is_fair(distances) else None

    def _measure_from_edges(self, side: str, known: Distances, *, only_unreached: bool) -> Distances:
        """Returns the side's distances, each shortened if a start on the edge of its zones is nearer than any spot."""
        found = dict(known)
        if wanted := [name for name, it in known.items() if it is None or not only_unreached]:
            edges, _, feet = deployment.trace_side_edges(self.table, side, _BETWEEN_STARTS)
            for name in wanted if len(edges) else ():
                objective, most = self.table.objectives[name], _or_infinity(known[name])
                if way := find_way_from_any(self.table, STANDARD_MODEL, edges, feet, objective, most):
                    found[name] = way.cost
        return found

    def find_lane_line(self, side: str) -> tuple[Point, Point] | None:
        """Returns the sight line of the side's lane, from the watcher; None if it has no lane."""
        pair = self._sightings[side].longest
        return measure(self.table, pair[0], Target.of(pair[1])).line if pair else None

    def _find_sightings(self, tell: Progress) -> dict[str, Sightings]:
        models = {it: deployment.place_standard_models(self.table, self.spots[it], self.feet[it]) for it in self.spots}
        found: dict[str, Sightings] = {}

        def progress(share: float) -> None:
            tell((len(found) + share) / len(models) * _SIGHT_SHARE)

        for side, ours in models.items():
            watchers = [model for other, theirs in models.items() if other != side for model in theirs]
            seen = find_sightings(self.table, watchers, ours, progress)
            found[side] = add_sightings_from_edges(self.table, [it for it in models if it != side], ours, seen)
        return found

    def _find_ways(self, tell: Progress) -> dict[str, dict[str, Way | None]]:
        ways: dict[str, dict[str, Way | None]] = {side: {} for side in self.spots}
        errands = [(side, objective) for side in ways for objective in self.table.objectives.values()]
        for done, (side, objective) in enumerate(errands):
            tell(_SIGHT_SHARE + (1 - _SIGHT_SHARE) * done / len(errands))
            starts = self.spots[side], self.feet[side]
            ways[side][objective.id] = find_way_from_any(self.table, STANDARD_MODEL, *starts, objective)
        return ways

    def _review_side(self, side: str) -> SideReview:
        seen, lane = self._sightings[side], None
        if seen.longest:
            watcher, model = seen.longest
            lane = Lane((*watcher.at, watcher.feet), (*model.at, model.feet), seen.distance)
        distances = {name: None if way is None else way.cost for name, way in self.ways[side].items()}
        return SideReview(len(seen.exposed), float(seen.exposed.mean()), distances, lane)


def _require_two_sides(table: Table) -> list[str]:
    deployment.require_board(table)
    if len(sides := deployment.list_sides_with_zones(table)) < 2:
        has = f"only '{sides[0]}' has one" if sides else "there are none"
        advice = "add one under 'zones', such as 'north: {side: blue, edge: north, depth: 6}'"
        raise SkirmishError(f"a review needs zones for two sides or more, and {has}; {advice}")
    return sides
