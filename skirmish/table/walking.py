"""The rules of movement as geometry: what is in a model's way, and where it may end."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any, Literal, get_args

import numpy as np
import shapely

from skirmish.geometry import routes
from skirmish.geometry.arrays import Bools, Floats, Points, marked
from skirmish.geometry.overlaps import overlap, sweep_core
from skirmish.geometry.routes import Goal, ObstacleCourse, Starts, Way, grown
from skirmish.geometry.shapes import Disc, Index, Patch, Prism, Shape, Shapes, Upright, gap
from skirmish.geometry.tolerances import LENGTH, STRAY
from skirmish.table.heights import ONE_LEVEL, on_one_level, shared_height
from skirmish.table.placement import room_for
from skirmish.table.position import Table
from skirmish.table.things import SKY, Model, Objective, Piece, Thing

Holding = Literal["knocked_down", "stunned"]

USUAL_MOVE = 6.0
GRACE = 0.005  # by which a route may be longer than its moves, as that is how nearly the shortest is found


def is_foe(model: Model, other: Model) -> bool:
    """A model with no side has no friends."""
    return other.id != model.id and (other.side is None or other.side != model.side)


def holding_statuses(model: Model) -> list[Holding]:
    """Those that keep it from moving."""
    return [status for status in get_args(Holding) if status in model.statuses]


def stated_move(table: Table, model: Model) -> float | None:
    return table.conventions.move if model.move is None else model.move


def move_of(table: Table, model: Model) -> float:
    return USUAL_MOVE if (move := stated_move(table, model)) is None else move


def moves_for(length: float, move: float) -> int:
    return max(0, math.ceil((length - GRACE - LENGTH) / move))


def way_to(table: Table, model: Model, ends: Model, longest: float = math.inf) -> Way | None:
    """`ends` is the model where it is going, in a legal position. None if it cannot, within `longest`."""
    return Walk(table, model, ends).way(longest)


def lengths_to(table: Table, model: Model, spots: Points, feet: Floats, longest: float) -> Floats:
    """Of a route to each spot, in one search. With climbs it may not be quite the shortest; with none it is endless."""
    walk = Walk(table, model, model)
    return routes.lengths_to(walk.course, walk.start, spots, feet, longest)


def way_from_any(table: Table, model: Model, spots: Points, feet: Floats, objective: Objective) -> Way | None:
    """The shortest from any of the spots, at each of which the model may stand."""
    walk = Walk(table, model, objective, sets_off=False)
    goal, course, starts = walk.goal(), walk.course, Starts(spots, feet)
    course = replace(course, also=tuple(np.unique(feet).tolist()))
    is_clear = course.footing(spots)[0][np.arange(len(spots)), course.level_at(feet)]
    best = routes.shortest(course, starts[is_clear], goal) if is_clear.any() else None
    # One that overlaps something may overlap it all the way, so it has a course of its own.
    wedged = starts[~is_clear]
    for to_go, at, height in sorted(zip(goal.to_go(wedged.at), wedged.at, wedged.feet, strict=True), key=itemgetter(0)):
        if to_go < (longest := best.length - GRACE if best else math.inf):
            there = table.stood(model.moved_to((float(at.real), float(at.imag))), float(height))
            best = Walk(table, there, objective).way(longest) or best
    return best


class Walk:
    """A model on its way to `ends`, which is itself somewhere else, a thing to touch or an objective to stand over.

    What is `let_by` is left out, to learn whether that is what stops it. Unless it `sets_off`, it is nowhere yet.
    """

    def __init__(
        self,
        table: Table,
        model: Model,
        ends: Thing | Objective,
        let_by: Collection[str] = (),
        *,
        sets_off: bool = True,
    ) -> None:
        self.table, self.model, self.ends = table, model, ends
        self.start = Starts.one(model.at, model.feet)
        self.radius = model.footprint.width / 2
        solids, contact = table.scenery.for_standing, table.conventions.contact
        is_piece = np.arange(len(solids.things)) < len(table.ground.walls)
        in_the_way = np.append(is_piece[is_piece], [is_foe(model, it) for it in table.scenery.models]).astype(bool)
        if let_by:
            in_the_way &= [it.id not in let_by for it in solids.things]
        self._rows = np.flatnonzero(in_the_way)
        self._set_down = ends if isinstance(ends, Model) and ends.id == model.id else None
        self._there = [model] * sets_off + [*filter(None, [self._set_down])]
        self.course = ObstacleCourse(
            *(solids.index.shapes, solids.bottom, solids.top, self._clearances(), is_piece & (solids.top < SKY)),
            *(self.radius, contact, model.height - contact, self._bounds()),
            aloft=model.elevation or 0.0,
            steepest=ONE_LEVEL - LENGTH if model.is_vehicle else math.inf,
        )[self._rows]

    def thing(self, row: int) -> Thing:
        return self.table.scenery.for_standing.things[int(self._rows[row])]

    def _clearances(self) -> Floats:
        """What it overlaps by more than half of `contact` at either end, it may overlap that much throughout."""
        solids, contact = self.table.scenery.for_standing, self.table.conventions.contact
        allowed = np.full(len(solids.things), contact / 2)
        for end in self._there:
            base = Disc(end.at, self.radius)
            for thing in solids.near(base.bounds, 0):
                is_level = thing.id != end.id and shared_height(end, thing) > contact + LENGTH
                if is_level and (depth := overlap(base, thing.shape)) > contact / 2:
                    parts = [row for row, it in enumerate(solids.things) if it.id == thing.id]
                    allowed[parts] = np.maximum(allowed[parts], depth)
        return np.asarray(np.maximum(self.radius - allowed, 10 * STRAY))

    def _bounds(self) -> tuple[float, float, float, float] | None:
        if (board := self.table.board) is None:
            return None
        edges = (min(x, y, board.width - x, board.depth - y) for x, y in (end.at for end in self._there))
        margin = min([self.radius - self.table.conventions.contact / 2, *edges])
        return margin, margin, board.width - margin, board.depth - margin

    def way(self, longest: float = math.inf) -> Way | None:
        return routes.shortest(self.course, self.start, self.goal(), longest)

    def goal(self, *, needs_room: bool = True) -> Goal:
        if self._set_down:
            return Goal(Disc(self._set_down.at), self._set_down.feet)
        model, contact, shapes = self.model, self.table.conventions.contact, [it.shape for it in self._parts]
        whole = shapes[0] if len(shapes) == 1 else Patch(shapely.union_all([it.core for it in shapes]))  # type: ignore[arg-type]
        # It may pass through a friend, but not end on one.
        near = self.table.scenery.for_standing.near(whole.bounds, 2 * model.footprint.reach + contact)
        friends = [it.shape for it in near if isinstance(it, Model) and it.id != model.id and not is_foe(model, it)]
        outlines = [*self._centres_within(shapes, self._widest_gap), *self._centres_within(friends, STRAY - contact)]
        return Goal(
            whole, model.feet, model.footprint.reach + contact, outlines, self._may_end if needs_room else self._touches
        )

    @property
    def _parts(self) -> Sequence[Prism]:
        return [Upright(Disc(self.ends.at))] if isinstance(self.ends, Objective) else self.ends.parts

    @property
    def _widest_gap(self) -> float:
        return 0.0 if isinstance(self.ends, Objective) else self.table.conventions.contact

    def _centres_within(self, shapes: Sequence[Shape], apart: float) -> Any:
        """For each shape, the ground on which the model's centre leaves no wider a gap to it."""
        footprint, each = self.model.footprint, Shapes.of(shapes)
        each = replace(each, core=np.array([sweep_core(footprint, core) for core in each.core], object))
        return grown(each, footprint.radius + apart, min(STRAY, self.table.conventions.widest_contact))

    def _touches(self, spots: Points, feet: float) -> Bools:
        model, ends, footprint = self.model, self.ends, self.model.footprint
        if not isinstance(ends, Piece) and not on_one_level(feet, ends.feet):
            return np.zeros(len(spots), bool)
        bases = Shapes.of([footprint.moved_to((at.real, at.imag)) for at in spots.tolist()])
        parts = self._parts
        rises = (max(0.0, part.bottom - feet - model.height, feet - part.top) for part in parts)
        gaps = [
            np.hypot(gap(bases, part.shape), 0 if isinstance(ends, Model) else rise)
            for part, rise in zip(parts, rises, strict=True)
        ]
        return np.asarray(np.min(gaps, axis=0) <= self._widest_gap + LENGTH)

    def _may_end(self, spots: Points, feet: float) -> Bools:
        touches, course = self._touches(spots, feet), self.course
        if not course.is_open_air(feet):  # a route may stray from its floor by a hair, but must end on it
            under = Index(course.shapes[course.floors_at(feet)]).within(Shapes.discs(spots), self.radius)[0]
            touches &= marked(under, len(spots))
        touches[touches] = room_for(self.table, self.model, spots[touches], np.full(touches.sum(), feet))
        return touches


def pieces_crossed(pieces: Iterable[Piece], model: Model, way: Way, contact: float) -> dict[str, float]:
    """How far the centre travels through each, in the order in which it meets them."""
    points = np.array(way.points)
    level = np.flatnonzero(points[1:, 2] == points[:-1, 2])
    lines: Any = shapely.linestrings(np.stack([points[level, :2], points[level + 1, :2]], 1))
    feet = points[level, 2]
    (west, south), (east, north), found = points[:, :2].min(axis=0), points[:, :2].max(axis=0), []
    for piece in pieces:
        left, bottom, right, top = piece.shape.bounds
        if left <= east and west <= right and bottom <= north and south <= top:
            inches = np.max([_through(part, lines, feet, model.height, contact) for part in piece.parts], axis=0)
            if inches.sum() > 5 * STRAY:
                first = int((inches > 0).argmax())
                inside = shapely.intersection(lines[first], _outline(piece)) or lines[first]
                met = first, shapely.distance(inside, shapely.get_point(lines[first], 0))
                found.append((met, piece.id, float(inches.sum())))
    return {name: inches for _, name, inches in sorted(found, key=lambda it: it[0])}


def _outline(part: Piece) -> Any:
    return grown(Shapes.of([part.shape]), 0)[0] if part.shape.is_round else part.shape.core


def _through(part: Piece, lines: Any, feet: Floats, height: float, contact: float) -> Floats:
    is_in = (feet + contact + LENGTH < part.top) & (part.bottom < feet + height - contact - LENGTH)
    return np.asarray(shapely.length(shapely.intersection(lines, _outline(part))) * is_in)
