"""A table before it is played: how exposed each side starts, how far it has to go, and whether that is fair."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skirmish.analysis.deployment import board_of, check_step, side_spots, sides_with_zones
from skirmish.analysis.exposure import Sightings, sightings
from skirmish.analysis.fairness import Unfairness, unfairness
from skirmish.analysis.standard import STANDARD_MODEL, standard_at
from skirmish.geometry.arrays import Bools, Floats, Points
from skirmish.geometry.routes import Way
from skirmish.geometry.shapes import Point
from skirmish.problems import SkirmishError
from skirmish.table.measure import measure
from skirmish.table.position import Table, Target
from skirmish.table.things import Model
from skirmish.table.walking import way_from_any

__all__ = ["STANDARD_MODEL", "Lane", "Review", "Reviewing", "SideReview", "Unfairness", "side_spots"]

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
    step: float
    fair: bool
    sides: dict[str, SideReview]


class Reviewing:
    """A review with its evidence. `progress` is told the share that is done. Raises SkirmishError if there is none."""

    def __init__(self, table: Table, step: float = 1.0, progress: Callable[[float], None] | None = None) -> None:
        self.table = table = replace(table, models={})
        sides = _sides(table)
        check_step(table, step)
        self.step = float(step)
        self.spots: dict[str, Points] = {}
        self.feet: dict[str, Floats] = {}
        for side in sides:
            self.spots[side], self.feet[side] = side_spots(table, side, step)
            if not len(self.spots[side]):
                raise SkirmishError(
                    f"the side '{side}' has no spot at a step of {step:g}\"; try a smaller step, "
                    "or give it a zone with room for a whole base to stand"
                )
        tell = progress or (lambda _: None)
        self._sightings = self._look(tell)
        self.exposed: dict[str, Bools] = {side: seen.exposed for side, seen in self._sightings.items()}
        self.ways = self._walk(tell)
        reviews = {side: self._side_review(side) for side in sides}
        self.unfair = unfairness(
            {side: it.exposed for side, it in reviews.items()},
            {side: it.objectives for side, it in reviews.items()},
            table.conventions,
        )
        self.review = Review(self.step, not self.unfair, reviews)
        tell(1.0)

    def lane_line(self, side: str) -> tuple[Point, Point] | None:
        """The sight line of the side's lane, from the watcher; None if it has no lane."""
        pair = self._sightings[side].longest
        return measure(self.table, pair[0], Target.of(pair[1])).line if pair else None

    def _look(self, tell: Callable[[float], None]) -> dict[str, Sightings]:
        models, found = {side: self._models(side) for side in self.spots}, dict[str, Sightings]()

        def progress(share: float) -> None:
            tell((len(found) + share) / len(models) * _SIGHT_SHARE)

        for side, ours in models.items():
            watchers = [model for other, theirs in models.items() if other != side for model in theirs]
            found[side] = sightings(self.table, watchers, ours, progress)
        return found

    def _models(self, side: str) -> list[Model]:
        stands = zip(self.spots[side].tolist(), self.feet[side].tolist(), strict=True)
        return [standard_at(self.table, spot, feet) for spot, feet in stands]

    def _walk(self, tell: Callable[[float], None]) -> dict[str, dict[str, Way | None]]:
        ways: dict[str, dict[str, Way | None]] = {side: {} for side in self.spots}
        errands = [(side, objective) for side in ways for objective in self.table.objectives.values()]
        for done, (side, objective) in enumerate(errands):
            tell(_SIGHT_SHARE + (1 - _SIGHT_SHARE) * done / len(errands))
            ways[side][objective.id] = way_from_any(
                self.table, STANDARD_MODEL, self.spots[side], self.feet[side], objective
            )
        return ways

    def _side_review(self, side: str) -> SideReview:
        seen, lane = self._sightings[side], None
        if seen.longest:
            watcher, model = seen.longest
            lane = Lane((*watcher.at, watcher.feet), (*model.at, model.feet), seen.distance)
        distances = {name: None if way is None else float(way.length) for name, way in self.ways[side].items()}
        return SideReview(len(seen.exposed), float(seen.exposed.mean()), distances, lane)


def _sides(table: Table) -> list[str]:
    board_of(table)
    if len(sides := sides_with_zones(table)) < 2:
        has = f"only '{sides[0]}' has one" if sides else "there are none"
        raise SkirmishError(
            f"a review needs zones for two sides or more, and {has}; "
            "add one under 'zones', such as 'north: {side: blue, edge: north, depth: 6}'"
        )
    return sides
