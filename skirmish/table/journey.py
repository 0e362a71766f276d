"""One question of "can it get there?": the shortest route, or why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import shapely

from skirmish.geometry.arrays import Bools
from skirmish.geometry.routes import ObstacleCourse, Way, pinch, shortest
from skirmish.geometry.shapes import Point
from skirmish.problems import SkirmishError, suggestion
from skirmish.table.moving import feet_of
from skirmish.table.placement import Fault, each_fault
from skirmish.table.position import Table
from skirmish.table.things import Model, Objective, Spot, Thing
from skirmish.table.walking import Walk, is_foe, move_of, moves_for, pieces_crossed, stated_move

_MOST_SPARED = 6  # each costs a route
_CHORD_CUT = 0.004  # inches by which a chord that stands for an arc may cut it


@dataclass(frozen=True)
class Route:
    """`length`, `moves` and `route` are None if there is none. `route` is of points `(x, y, feet)`.

    `crosses` is how far the centre travels through each piece.
    """

    from_: str
    to: str | Spot
    length: float | None
    moves: int | None
    route: list[tuple[float, float, float]] | None
    crosses: dict[str, float]


@dataclass(frozen=True)
class NoWay:
    """`names` are those out of action, the foes, closed doors or low pieces that stop it, or the two sides of a gap.

    A gap with one name is between that and the board's edge. It is from one of its `ends` to the other.
    """

    kind: Literal["out_of_action", "illegal", "too_steep", "foes", "doors", "gap", "too_low", "no_room", "walled_off"]
    names: Sequence[str] = ()
    fault: Fault | None = None
    ends: tuple[Point, Point] | None = None
    too_narrow_by: float = 0.0


class Journey:
    """`to` is a model, a piece, an objective or a point. Raises SkirmishError if it is none of them."""

    def __init__(self, table: Table, model: Model, to: str | Sequence[float]) -> None:
        self.table, self.model = table, model
        self.move, self.is_move_stated = move_of(table, model), stated_move(table, model) is not None
        self.objective = table.objectives.get(to) if isinstance(to, str) else None
        if (
            isinstance(to, str)
            and table.objectives
            and to not in (known := [*table.models, *table.terrain, *table.objectives])
        ):
            raise SkirmishError(f"there is no model, piece of terrain or objective '{to}'; {suggestion(to, known)}")
        target = table.point(*self.objective.at) if self.objective else table.target(model, to)
        self.thing: Thing | None = target.model or target.piece
        self.to = self.objective.id if self.objective else target.name
        set_down = replace(model.moved_to(target.footprint.centre), stands_on=None)
        self._at_the_point = None if isinstance(to, str) else table.stood(set_down, feet_of(self.to))
        self._there: Thing | Objective = self.objective or self.thing or self._at_the_point or model

    @cached_property
    def way(self) -> Way | None:
        return None if self._no_start else Walk(self.table, self.model, self._there).way()

    @cached_property
    def route(self) -> Route:
        if (way := self.way) is None:
            return Route(self.model.id, self.to, None, None, None, {})
        crosses = pieces_crossed(self.table.terrain.values(), self.model, way, self.table.conventions.contact)
        return Route(self.model.id, self.to, way.length, moves_for(way.length, self.move), way.points, crosses)

    @cached_property
    def ends(self) -> Model | None:
        """The model where the route ends; or at a point, where it would."""
        if self._at_the_point or self.way is None:
            return self._at_the_point
        x, y, feet = self.way.points[-1]
        return self.table.stood(self.model.moved_to((x, y)), feet)

    @cached_property
    def _no_start(self) -> NoWay | None:
        if gone := [it.id for it in (self.model, self.thing) if isinstance(it, Model) and it.out_of_action]:
            return NoWay("out_of_action", gone)
        fault = next(each_fault(self.table, self._at_the_point), None) if self._at_the_point else None
        return NoWay("illegal", fault=fault) if fault else None

    @cached_property
    def no_way(self) -> NoWay | None:
        """Found by asking again with one thing changed, so it costs a few routes."""
        if self._no_start or self.way:
            return self._no_start
        table, walk = self.table, Walk(self.table, self.model, self._there)
        goal = walk.goal()
        if math.isfinite(walk.course.steepest) and table.has_heights:
            nimble = replace(walk.course, steepest=math.inf)
            if shortest(nimble, walk.start, goal):
                return NoWay("too_steep")
        doors = [door.id for door in table.ground.doors.values() if door.sight == "blocks"]
        foes = [it.id for it in table.in_play if it is not self.thing and is_foe(self.model, it)]
        if names := self._stopped_by(walk, foes):
            return NoWay("foes", names)
        if names := self._stopped_by(walk, doors):
            return NoWay("doors", names)
        is_crowded = not self._at_the_point and shortest(walk.course, walk.start, walk.goal(needs_room=False))
        if is_crowded:
            return NoWay("no_room")
        if names := self._stopped_by(walk, [*doors, *foes]) if doors and foes else []:
            return NoWay("doors", [name for name in names if name in doors])
        opened = Walk(table, self.model, self._there, [*doors, *foes])
        return self._too_low(opened) or self._too_narrow(opened) or NoWay("walled_off")

    def _too_low(self, walk: Walk) -> NoWay | None:
        course = walk.course
        way = self.table.has_heights and shortest(replace(course, brow=2 * course.ankle), walk.start, walk.goal())
        if not way:
            return None
        points = np.array([way.points[0], *way.points])
        lines = shapely.linestrings(np.stack([points[:-1, :2], points[1:, :2]], 1))
        level = course.in_the_way(*np.sort(np.stack([points[:-1, 2], points[1:, 2]]), axis=0))
        met = (level & _meets(course, np.asarray(lines)[:, None])).any(axis=0)
        names = list(dict.fromkeys(walk.thing(row).id for row in np.flatnonzero(met).tolist()))
        return NoWay("too_low", names) if names else None

    def _too_narrow(self, walk: Walk) -> NoWay | None:
        goal = walk.goal()
        if found := pinch(walk.course, walk.start.at, [self.model.feet, goal.feet], goal.shape, goal.reach):
            sides = [walk.thing(row).id for row in found.between if row is not None]
            return NoWay("gap", sides, ends=found.ends, too_narrow_by=found.too_narrow_by)
        return None

    def _stopped_by(self, walk: Walk, names: list[str]) -> list[str]:
        """Those that it would pass through if it could, less any that it could go round."""
        way = Walk(self.table, self.model, self._there, names).way() if names else None
        if way is None:
            return []
        line, course = shapely.LineString([point[:2] for point in (way.points[0], *way.points)]), walk.course
        met = _meets(course, line)
        needed = list(dict.fromkeys(name for row in met.nonzero()[0].tolist() if (name := walk.thing(row).id) in names))
        for name in needed[:_MOST_SPARED]:
            if (rest := [it for it in needed if it != name]) and Walk(self.table, self.model, self._there, rest).way():
                needed = rest
        return needed


def _meets(course: ObstacleCourse, lines: Any) -> Bools:
    apart = shapely.distance(course.shapes.core, lines)
    return np.asarray(apart < course.shapes.radius + course.clearance - _CHORD_CUT)
