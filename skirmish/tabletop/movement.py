"""The rules of movement, and the cheapest route under them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, pairwise
from typing import Any, Literal, get_args

import numpy as np
import shapely

from skirmish.errors import SkirmishError, suggest_name
from skirmish.geometry import pathfinding
from skirmish.geometry.arrays import Bools, Floats, Points, mark_rows
from skirmish.geometry.collision import measure_overlap, sweep_core
from skirmish.geometry.drawing import unite_areas
from skirmish.geometry.pathfinding import Goal, ObstacleCourse, Prisms, Starts, Way, find_cheapest_way, grow_shapes
from skirmish.geometry.shapes import Box, Disc, Index, Patch, Point, Prism, Shape, Shapes, Upright, gap, within
from skirmish.geometry.tolerances import LENGTH, STRAY
from skirmish.tabletop.changes import get_feet
from skirmish.tabletop.climbing import STEP, find_climbing
from skirmish.tabletop.model import USUAL_MOVE, Model, Objective, Piece, Spot, Thing, is_foe
from skirmish.tabletop.placement import Fault, find_faults, has_room_for, merge_parts
from skirmish.tabletop.position import ONE_LEVEL, Ground, Table, is_level_with, on_one_level

Holding = Literal["knocked_down", "stunned"]

GRACE, ROUGH_GRACE = 0.005, 0.05  # how nearly the cheapest route is found, on level ground, and with climbs or rough
_PAST_THE_RIM = 0.1  # inches, which a chord that stands for an arc never reaches


def list_holding_statuses(model: Model) -> list[Holding]:
    """Returns those of its statuses that keep it from moving."""
    return [status for status in get_args(Holding) if status in model.statuses]


def get_stated_move(table: Table, model: Model) -> float | None:
    """Returns its `move`, or the conventions'. It is endless if that is `unlimited`."""
    return table.conventions.move if model.move is None else model.move


def get_move(table: Table, model: Model) -> float:
    """Returns the move that it is measured against. One that is unlimited in play is measured as if it had none."""
    return USUAL_MOVE if (move := get_stated_move(table, model)) == math.inf else move or USUAL_MOVE


def get_grace(way: Way) -> float:
    """Returns by how much the route may be dearer than its moves, which is how nearly the cheapest is found."""
    for_climbs = ROUGH_GRACE * math.ceil(len(way.climbs) / 10) or GRACE
    return max(for_climbs, ROUGH_GRACE, GRACE * way.cost) if way.meets_rough else for_climbs


def count_moves(way: Way, move: float) -> int:
    return max(0, math.ceil((way.cost - get_grace(way) - LENGTH) / move))


def find_way_to(table: Table, model: Model, ends: Model, most: float = math.inf) -> Way | None:
    """Returns the cheapest way to `ends`, the model in a legal position; None if none costs at most so much."""
    return Walk(table, model, ends).find_way(most)


def find_way_from_any(
    table: Table, model: Model, spots: Points, feet: Floats, objective: Objective, most: float = math.inf
) -> Way | None:
    """Returns the cheapest way to the objective from any of the spots, at each of which the model may stand."""
    walk = Walk(table, model, objective, sets_off=False)
    goal, course, starts = walk.make_goal(), walk.course, Starts(spots, feet)
    is_clear = course.has_room(spots, feet, feet)
    best = find_cheapest_way(course, starts[is_clear], goal, most) if is_clear.any() else None
    # One that overlaps something may overlap it all the way, so it has a course of its own. Together they show which.
    wedged = starts[~is_clear]
    while len(wedged):
        most = best.cost - GRACE if best else most
        if (hope := find_cheapest_way(course.loosen(wedged.at, wedged.feet), wedged, goal, most)) is None:
            break
        x, y, height = hope.points[0]
        best = Walk(table, table.stand(model.moved_to((x, y)), height), objective).find_way(most) or best
        wedged = wedged[(wedged.at != complex(x, y)) | (np.abs(wedged.feet - height) > LENGTH)]
    return best


class Walk:
    """A model on its way to `ends`, which is itself somewhere else, a thing to touch or an objective to stand over.

    What is `let_by` is left out, to learn whether that is what stops it. Unless it `sets_off`, it is nowhere yet.
    """

    def __init__(
        self, table: Table, model: Model, ends: Thing | Objective, let_by: Collection[str] = (), sets_off: bool = True
    ) -> None:
        self.table, self.model, self.ends = table, model, ends
        self.start = Starts.one(model.at, model.feet)
        self.radius = model.footprint.width / 2 if model.is_vehicle else model.footprint.inradius
        self._set_down = ends if isinstance(ends, Model) and ends.id == model.id else None
        self._stops = [end for end in (model if sets_off else None, self._set_down) if end]
        self._parts: Sequence[Prism] = [Upright(Disc(ends.at))] if isinstance(ends, Objective) else ends.parts
        self._widest_gap = 0.0 if isinstance(ends, Objective) else table.conventions.contact
        things, let_by = table.scenery.for_standing.things, {*let_by, *model.stands_in}
        in_the_way = [it.id not in let_by and (isinstance(it, Piece) or is_foe(model, it)) for it in things]
        self.things = list(compress(things, in_the_way))  # one for each row of the course
        self.course = self._build_course()[np.flatnonzero(in_the_way)]

    def _build_course(self) -> ObstacleCourse:
        """Returns the course with every solid on it."""
        table, model, conventions = self.table, self.model, self.table.conventions
        solids, climbing = table.scenery.for_standing, find_climbing(table.ground, conventions)
        is_sheer = np.append(climbing.is_sheer, np.zeros(len(table.scenery.models), bool)) | model.is_vehicle
        if model.is_vehicle:
            climbing = climbing._replace(ladders=[], stairs=[])
        return ObstacleCourse(
            *(solids.index.shapes, solids.bottom, solids.top, self._measure_clearances(), solids.is_surface, is_sheer),
            radius=self.radius,
            ankle=conventions.squeeze,
            brow=model.height - conventions.squeeze,
            bounds=self._find_bounds(),
            aloft=model.elevation or 0.0,
            step=ONE_LEVEL - LENGTH if model.is_vehicle else STEP + LENGTH,
            ladders=climbing.find_ladder_zones(self.radius + conventions.widest_contact),
            stairs=climbing.stairs,
            rough=Prisms.of(list_rough_parts(table.ground, model.footprint.reach) if conventions.rough > 1 else []),
            rough_cost=conventions.rough,
        )

    def _measure_clearances(self) -> Floats:
        """Returns how far its centre keeps from each solid. An end's overlap over half `contact` holds throughout."""
        solids, contact = self.table.scenery.for_standing, self.table.conventions.squeeze
        allowed = np.full(len(solids.things), contact / 2)
        for end in self._stops:
            base = Disc(end.at, self.radius)
            for thing in solids.near(base.bounds, 0):
                is_level = thing.id != end.id and is_level_with(end, thing, contact + LENGTH)
                if is_level and (depth := measure_overlap(base, thing.shape)) > contact / 2:
                    parts = [row for row, it in enumerate(solids.things) if it.id == thing.id]
                    allowed[parts] = np.maximum(allowed[parts], depth)
        return np.asarray(np.maximum(self.radius - allowed, 10 * STRAY))

    def _find_bounds(self) -> Box | None:
        if (board := self.table.board) is None:
            return None
        edges = (min(x, y, board.width - x, board.depth - y) for x, y in (end.at for end in self._stops))
        margin = min([self.radius - self.table.conventions.squeeze / 2, *edges])
        return margin, margin, board.width - margin, board.depth - margin

    def find_way(self, most: float = math.inf) -> Way | None:
        return find_cheapest_way(self.course, self.start, self.make_goal(), most)

    def make_goal(self, *, needs_room: bool = True) -> Goal:
        if self._set_down:
            return Goal(Disc(self._set_down.at), self._set_down.feet)
        model, contact, shapes = self.model, self.table.conventions.contact, [it.shape for it in self._parts]
        whole = merge_parts(self._parts)
        # It may pass through a friend, but not end on one.
        near = self.table.scenery.for_standing.near(whole.bounds, 2 * model.footprint.reach + contact)
        friends = [it.shape for it in near if isinstance(it, Model) and it.id != model.id and not is_foe(model, it)]
        on_friends = self._find_centres_within(friends, STRAY - contact)
        outlines = [*self._find_centres_within(shapes, self._widest_gap), *on_friends]
        accepts = self._may_end if needs_room else self._touches
        return Goal(whole, model.feet, model.footprint.reach + contact, outlines, accepts)

    def _find_centres_within(self, shapes: Sequence[Shape], apart: float) -> Any:
        """Returns, for each shape, the ground on which the model's centre leaves no wider a gap to it."""
        footprint, each = self.model.footprint, Shapes.of(shapes)
        each = replace(each, core=np.array([sweep_core(footprint, core) for core in each.core], object))
        return grow_shapes(each, footprint.radius + apart, min(STRAY / 3, self.table.conventions.widest_contact))

    def _touches(self, spots: Points, feet: float) -> Bools:
        model, ends, footprint = self.model, self.ends, self.model.footprint
        if not isinstance(ends, Piece) and not on_one_level(feet, ends.feet):
            return np.zeros(len(spots), bool)
        bases = Shapes.of([footprint.moved_to((at.real, at.imag)) for at in spots.tolist()])
        gaps = []
        for part in self._parts:
            rise = 0.0 if isinstance(ends, Model) else max(0.0, part.bottom - feet - model.height, feet - part.top)
            gaps.append(np.hypot(gap(bases, part.shape), rise))
        return np.asarray(np.min(gaps, axis=0) <= self._widest_gap + LENGTH)

    def _may_end(self, spots: Points, feet: float) -> Bools:
        touches, course = self._touches(spots, feet), self.course
        if not course.is_open_air(feet):  # a route may stray from its floor by a hair, but must end on it
            under = Index(course.shapes[course.is_floor_at(feet)]).within(Shapes.discs(spots), self.radius)[0]
            touches &= mark_rows(under, len(spots))
        touches[touches] = has_room_for(self.table, self.model, spots[touches], np.full(touches.sum(), feet))
        return touches


@lru_cache(maxsize=16)
def list_rough_parts(ground: Ground, reach: float) -> list[Piece]:
    """Returns the parts of the rough pieces, with what slows a model above one that lies on the ground.

    It lies on any hill under it. And a centre that overhangs a bridge or a log, by the base's `reach`, is in it still.
    """
    parts = [it for it in ground.parts if it.movement == "rough"]
    hills = [it for it in ground.values() if it.kind == "hill" and it.height]
    low = [it for it in ground.barriers if it.is_solid and it.kind != "hill" and 0 < it.top < ONE_LEVEL]
    tops, found = shapely.union_all([*map(_outline_part, low)]), list(parts)
    rim = reach + _PAST_THE_RIM
    for part in (it for it in parts if it.bottom <= 0):
        for under in (*low, *(hills if part.height is None else ())):
            if within(part.shape, under.shape, rim):
                both = _outline_part(part) & _outline_part(under).buffer(rim)
                if (both := unite_areas(both if under.kind == "hill" else both - tops)).area:
                    found.append(replace(part, shape=Patch(both), elevation=under.top, height=2 * LENGTH))  # type: ignore[arg-type]
    return found


def find_pieces_crossed(table: Table, model: Model, way: Way) -> dict[str, float]:
    """Returns how far the centre travels through each piece, in the order in which it meets them."""
    points, contact = np.array(way.points), table.conventions.contact
    level = np.flatnonzero(points[1:, 2] == points[:-1, 2])
    lines: Any = shapely.linestrings(np.stack([points[level, :2], points[level + 1, :2]], 1))
    feet, rough = points[level, 2], list_rough_parts(table.ground, model.footprint.reach)
    (west, south), (east, north), found = points[:, :2].min(axis=0), points[:, :2].max(axis=0), []
    for piece in table.terrain.values():
        left, bottom, right, top = piece.shape.bounds
        if left <= east and west <= right and bottom <= north and south <= top:
            parts = [it for it in rough if it.id == piece.id] or piece.parts
            inches = np.max([_measure_lengths_in(it, lines, feet, model.height, contact) for it in parts], axis=0)
            if inches.sum() > 5 * STRAY:
                first = int((inches > 0).argmax())
                inside = shapely.intersection(lines[first], _outline_part(piece)) or lines[first]
                met = first, shapely.distance(inside, shapely.get_point(lines[first], 0))
                found.append((met, piece.id, float(inches.sum())))
    return {name: inches for _, name, inches in sorted(found, key=lambda it: it[0])}


def _outline_part(part: Piece) -> Any:
    return grow_shapes(Shapes.of([part.shape]), 0)[0] if part.shape.is_round else part.shape.core


def _measure_lengths_in(part: Piece, lines: Any, feet: Floats, height: float, contact: float) -> Floats:
    ankle = 0 if part.movement == "rough" else contact  # the shallowest water slows
    is_in = (feet + ankle + LENGTH < part.top) & (part.bottom < feet + height - contact - LENGTH)
    if part.height is None:  # it lies on the table, under any bridge
        is_in = feet == 0
    return np.where(is_in, shapely.length(shapely.intersection(lines, _outline_part(part))), 0)


# One question of "can it get there?": the cheapest route, or why there is none.

_MOST_SPARED = 6  # each costs a route
_CHORD_CUT = 0.004  # inches by which a chord that stands for an arc may cut it
_Barrier = Literal["too_steep", "no_ladder", "foes", "doors", "gap", "too_low", "walled_off", "stairs"]


@dataclass(frozen=True)
class Route:
    """`length`, `cost`, `moves` and `route` are None if there is none. `route` is of points `(x, y, feet)`.

    `length` is what a tape reads, and `cost` what it takes of a move. `crosses` is how far the centre travels through
    each piece.
    """

    from_: str
    to: str | Spot
    length: float | None
    cost: float | None
    moves: int | None
    route: list[tuple[float, float, float]] | None
    crosses: dict[str, float]


@dataclass(frozen=True)
class NoWay:
    """`names` are those out of action; the foes, doors or pieces that stop it; or the sides of a gap.

    A gap with one name is between that and the board's edge. It is from one of its `ends` to the other.
    """

    kind: Literal["out_of_action", "illegal", "no_room", _Barrier]
    names: Sequence[str] = ()
    fault: Fault | None = None
    ends: tuple[Point, Point] | None = None
    too_narrow_by: float = 0.0


class Journey:
    """`to` is a model, a piece, an objective or a point. Raises SkirmishError if it is none of them."""

    def __init__(self, table: Table, model: Model, to: str | Sequence[float]) -> None:
        self.table, self.model = table, model
        self.move = get_move(table, model)
        self.objective = table.objectives.get(to) if isinstance(to, str) else None
        known = [*table.models, *table.terrain, *table.objectives]
        if isinstance(to, str) and table.objectives and to not in known:
            raise SkirmishError(f"there is no model, piece of terrain or objective '{to}'; {suggest_name(to, known)}")
        target = table.point(*self.objective.at) if self.objective else table.target(model, to)
        self.thing: Thing | None = target.model or target.piece
        self.to = self.objective.id if self.objective else target.name
        set_down = model.moved_to(target.footprint.centre)
        self._at_the_point = None if isinstance(to, str) else table.stand_after_move(set_down, get_feet(self.to))
        self._there: Thing | Objective = self.objective or self.thing or self._at_the_point or model

    @cached_property
    def way(self) -> Way | None:
        return None if self._no_start else Walk(self.table, self.model, self._there).find_way()

    @cached_property
    def route(self) -> Route:
        if (way := self.way) is None:
            return Route(self.model.id, self.to, None, None, None, None, {})
        crosses = find_pieces_crossed(self.table, self.model, way)
        return Route(self.model.id, self.to, way.length, way.cost, count_moves(way, self.move), way.points, crosses)

    @cached_property
    def ends(self) -> Model | None:
        """The model where the route ends; or at a point, where it would."""
        if self._at_the_point or self.way is None:
            return self._at_the_point
        x, y, feet = self.way.points[-1]
        return self.table.stand(self.model.moved_to((x, y)), feet)

    @cached_property
    def _no_start(self) -> NoWay | None:
        if gone := [it.id for it in (self.model, self.thing) if isinstance(it, Model) and it.out_of_action]:
            return NoWay("out_of_action", gone)
        fault = next(find_faults(self.table, self._at_the_point), None) if self._at_the_point else None
        return NoWay("illegal", fault=fault) if fault else None

    @cached_property
    def no_way(self) -> NoWay | None:
        """Why there is no route, if so. It is found by asking again with one thing changed, so costs a few routes."""
        if self._no_start or self.way:
            return self._no_start
        table, walk = self.table, Walk(self.table, self.model, self._there)
        doors = [door.id for door in table.ground.doors.values() if door.is_solid]
        foes = [it.id for it in table.in_play if it is not self.thing and is_foe(self.model, it)]
        opened = Walk(table, self.model, self._there, [*doors, *foes])
        if not self._at_the_point and find_cheapest_way(walk.course, walk.start, walk.make_goal(needs_room=False)):
            return NoWay("no_room")
        if self.model.is_vehicle and self._find_sheer_pieces(walk):
            return NoWay("too_steep")
        if (doors or foes) and opened.find_way():
            if names := self._find_stoppers(walk, foes):
                return NoWay("foes", names)
            names = self._find_stoppers(walk, doors) or self._find_stoppers(walk, [*doors, *foes])
            return NoWay("doors", [name for name in names if name in doors])
        if names := self._find_sheer_pieces(opened):
            return NoWay("too_steep") if self.model.is_vehicle else NoWay("no_ladder", names)
        found = self._find_bad_stairs(opened) or self._find_low_ceilings(opened) or self._find_narrow_gap(opened)
        return found or NoWay("walled_off")

    def _find_bad_stairs(self, walk: Walk) -> NoWay | None:
        """Returns the house in which it must change floors, if that has no stairs or none that its base fits on."""
        ends = [it for it in (self.model, self._there) if isinstance(it, Model | Objective)]
        for end in ends if len({it.feet for it in ends}) > 1 else ():
            floor = self.table.find_piece_under(end if isinstance(end, Model) else replace(end.marker, feet=end.feet))
            if house := self.table.terrain.get((floor and floor.building) or ""):
                feet = np.array([house.bottom])
                if not (house.stairs and walk.course.has_room(np.array([complex(*house.stairs)]), feet, feet)[0]):
                    return NoWay("stairs", [house.id])
        return None

    @cached_property
    def other_floors(self) -> list[tuple[float, Piece | None]]:
        """The surfaces that a point with two numbers could also have meant, each with its piece."""
        there = self._at_the_point
        if there is None or get_feet(self.to) is not None:
            return []
        return [it for it in self.table.list_floors_under(there) if abs(it[0] - there.feet) > LENGTH]

    def _find_sheer_pieces(self, walk: Walk) -> list[str]:
        """Returns the pieces that it would climb if it needed no ladder."""
        course = walk.course
        nimble = replace(course, is_sheer=np.zeros_like(course.is_sheer))
        has_sheer_tops = (course.is_sheer & course.is_floor).any()
        if not (way := has_sheer_tops and find_cheapest_way(nimble, walk.start, walk.make_goal())):
            return []
        names, steps = list[str](), list[str]()
        for here, there in pairwise(way.points):
            low, high = sorted((here[2], there[2]))
            if high > low:
                is_passed = course.is_sheer & (course.top > low + LENGTH) & (course.top <= high + LENGTH)
                is_passed &= within(course.shapes, Disc(here[:2]), walk.radius + 2 * STRAY)
                passed = (it for it in compress(walk.things, is_passed) if isinstance(it, Piece))
                (names if high - low > course.step else steps)[:0] = [it.entry for it in passed]
        return list(dict.fromkeys(names or steps))  # steps that are only seams in a wall add up

    def _find_low_ceilings(self, walk: Walk) -> NoWay | None:
        course, stooping = walk.course, replace(walk.course, brow=2 * walk.course.ankle)
        if not (way := self.table.has_heights and find_cheapest_way(stooping, walk.start, walk.make_goal())):
            return None
        points = np.array([way.points[0], *way.points])
        lines = shapely.linestrings(np.stack([points[:-1, :2], points[1:, :2]], 1))
        level = course.is_in_the_way(*np.sort(np.stack([points[:-1, 2:], points[1:, 2:]]), axis=0))
        met = np.asarray((level & _is_met_by(course, np.asarray(lines)[:, None])).any(axis=0))
        names = list(dict.fromkeys(it.id for it in compress(walk.things, met)))
        return NoWay("too_low", names) if names else None

    def _find_narrow_gap(self, walk: Walk) -> NoWay | None:
        goal = walk.make_goal()
        levels = [self.model.feet, goal.feet]
        if found := pathfinding.find_chokepoint(walk.course, walk.start.at, levels, goal.shape, goal.reach):
            sides = [walk.things[row].id for row in found.between if row is not None]
            return NoWay("gap", sides, ends=found.ends, too_narrow_by=found.too_narrow_by)
        return None

    def _find_stoppers(self, walk: Walk, names: list[str]) -> list[str]:
        """Returns those of these that it would pass through if it could, less any that it could go round."""
        way = Walk(self.table, self.model, self._there, names).find_way() if names else None
        if way is None:
            return []
        line = shapely.LineString([point[:2] for point in (way.points[0], *way.points)])
        needed = list(
            dict.fromkeys(it.id for it in compress(walk.things, _is_met_by(walk.course, line)) if it.id in names)
        )
        for name in needed[:_MOST_SPARED]:
            rest = [it for it in needed if it != name]
            if rest and Walk(self.table, self.model, self._there, rest).find_way():
                needed = rest
        return needed


def _is_met_by(course: ObstacleCourse, lines: Any) -> Bools:
    """Returns whether each shape is too near the lines for a centre that follows them."""
    apart = shapely.distance(course.shapes.core, lines)
    return np.asarray(apart < course.shapes.radius + course.clearance - _CHORD_CUT)
