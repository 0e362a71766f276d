"""One dispute: its verdict, each piece of evidence that players ask for, and its lines from above."""

import math
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.dice import Dice
from skirmish.geometry.collision import runs_through
from skirmish.geometry.drawing import fine_outline, unite_areas
from skirmish.geometry.shapes import Disc, Point, bearing, gap, step
from skirmish.geometry.tolerances import AREA, CLEAR, LENGTH, START
from skirmish.geometry.visibility import BestLines
from skirmish.tabletop import illustration, line_of_sight
from skirmish.tabletop.attack import compute_level_range, is_in_the_open, shoot
from skirmish.tabletop.cover import find_across_the_view, find_covers, is_sharing_cover
from skirmish.tabletop.illustration import Course, EyeView, Levels, SideView
from skirmish.tabletop.leaning import FiringPosition, find_firing_position
from skirmish.tabletop.line_of_sight import FIRST, Lineup, SightLines, sees
from skirmish.tabletop.measurement import Measurement, draw_line_to, is_woods_in_doubt, measure_rows
from skirmish.tabletop.model import COVERS, NEARLY_TOUCHING, STANDARD_HEIGHT, Attack, Conventions, Model, Thing
from skirmish.tabletop.position import Table, Target, is_a_kerb, measure_gap_in_space, on_one_level
from skirmish.tabletop.shot import Shot
from skirmish.tabletop.shot_options import ShotOptions
from skirmish.tabletop.templates import Template


@dataclass
class PlanView:
    """A ruling's lines and shadows as seen from above. It illustrates a ruling, and never decides one."""

    ruling: "Ruling"

    @cached_property
    def all_lines(self) -> BaseGeometry:
        """The ground that sight lines cross, whether they pass or not."""
        attacker = self.ruling.attacker
        start = fine_outline(attacker.footprint) if self.ruling.from_base else shapely.Point(attacker.at)
        return shapely.GeometryCollection([start, fine_outline(self.ruling.target.body)]).convex_hull

    @cached_property
    def parts_showing(self) -> list[list[Point]]:
        """The stretch of the body's outline that each opening reaches."""
        eye, target = self.ruling.attacker.at, self.ruling.target
        openings = self.ruling.openings if target.model else []
        return [illustration.sample_near_side(eye, target.body, *angles) for angles in openings]

    @cached_property
    def passing_lines(self) -> list[BaseGeometry]:
        """The ground that each opening covers."""
        return [illustration.outline_wedge(self.ruling.attacker.at, side) for side in self.parts_showing]

    @property
    def _has_a_shadow(self) -> bool:
        """Whether a shadow is drawn. With heights it is not, since what is hidden depends on how tall it is."""
        return not (self.ruling.in_full_view or self.ruling.has_heights)

    @cached_property
    def _hiding(self) -> list[Thing]:
        ruling = self.ruling
        return ruling.in_the_way if ruling.verdict.visible else list(map(ruling.table.thing, ruling.hidden_by))

    @property
    def shadow_is_exact(self) -> bool:
        """Whether it is exact. That of woods, or from a whole base, is traced along many lines rather than all."""
        return not (self._has_a_shadow and (self.ruling.from_base or any(map(illustration.obscures, self._hiding))))

    @cached_property
    def shadow(self) -> BaseGeometry:
        """The ground that is hidden by whatever hides some or all of the target, as far as any picture goes."""
        if not self._has_a_shadow:
            return shapely.Polygon()
        ruling = self.ruling
        attacker, target = ruling.attacker.footprint, ruling.target.footprint
        eyes = [attacker.centre]
        if ruling.from_base:
            eyes += [*illustration.sample_viewpoints(attacker, target.centre), *(ruling.verdict.line or ())[:1]]
        west, south, east, north = ruling.table.extent([attacker, target])
        around = Disc(attacker.centre, 2 * math.hypot(east - west, north - south) + 30)
        lit = illustration.find_lit_ground(eyes, self._hiding, attacker, target, 2 * around.radius)
        return unite_areas(shapely.box(*around.bounds).difference(unite_areas(lit, *self.passing_lines)))


SLIVER = 0.1  # of the body's width
FIGURE = 0.6  # of a base's width, which is about what a figure takes up


class Ruling:
    """A verdict, measured unless given, and its evidence, worked out when wanted. `table` is as before any shot."""

    def __init__(self, table: Table, attacker: Model, target: Target, verdict: Measurement | None = None) -> None:
        self.table, self.attacker, self.target = table, attacker, target
        self.has_heights = table.has_heights or target.stated_feet
        self.verdict = verdict or measure_rows(self._lineup, FIRST, FIRST, self._sight)[0]

    def with_shot(self, options: ShotOptions, dice: Dice | None) -> Self:
        """Returns the ruling on the strike action that follows this measurement, with all the evidence found so far."""
        ruling = copy(self)
        ruling.verdict = shoot(self.table, self.attacker, self.target, options, dice, self.verdict)
        return ruling

    @property
    def shot(self) -> Shot | None:
        return self.verdict if isinstance(self.verdict, Shot) else None

    @property
    def attack(self) -> Attack | None:
        return self.table.attacks[self.shot.attack] if self.shot else None

    @property
    def template(self) -> Template | None:
        return self.shot.template if self.shot else None

    @cached_property
    def _lineup(self) -> Lineup:
        return Lineup(self.table, [self.attacker], [self.target])

    @cached_property
    def _sight(self) -> SightLines:
        return self._lineup.find_sight(FIRST, FIRST, ceiling=math.inf)

    @property
    def _best(self) -> BestLines:
        return self._sight.lines

    @property
    def is_leaning(self) -> bool:
        """Whether the attacker leans, be that enough to see the target or not."""
        return bool(self._sight.leaning[0])

    @property
    def from_base(self) -> bool:
        """Whether sight is judged from the base, by the convention or for leaning."""
        return self._lineup.from_base or self.is_leaning

    @cached_property
    def firing_position(self) -> FiringPosition | None:
        return find_firing_position(self.table.ground, self.attacker, self.table.conventions.contact)

    @property
    def leans_by_wide_contact(self) -> bool:
        """Whether it would have no firing position with the usual `contact`."""
        return self.is_leaning and not find_firing_position(self.table.ground, self.attacker, Conventions.contact)

    @property
    def could_see_by_leaning(self) -> bool:
        """Whether only `lean: false` hides the target."""
        if self.verdict.visible or (conventions := self.table.conventions).lean:
            return False
        return sees(replace(self.table, conventions=replace(conventions, lean=True)), self.attacker, self.target)

    @cached_property
    def hidden_by_lying(self) -> list[str]:
        """Those of the two that lie down, if the target is hidden and would not be with both on their feet."""
        attacker, model = self.attacker, self.target.model
        lying = [it.id for it in (attacker, model) if it and it.is_lying]
        if self.verdict.visible or not (lying and self.has_heights):
            return []
        target = Target.of(replace(model, statuses=())) if model else self.target
        return lying if sees(self.table, replace(attacker, statuses=()), target) else []

    @cached_property
    def outside_arc(self) -> float:
        """The degrees by which the target misses the arc."""
        return float(line_of_sight.measure_outside_arc(self._lineup, FIRST, FIRST)[0])

    @cached_property
    def openings(self) -> list[tuple[float, float]]:
        """The passing lines from the eye, as first and last angles in radians, counter-clockwise."""
        return list(zip(self._best.openings.first.tolist(), self._best.openings.last.tolist(), strict=True))

    @property
    def in_full_view(self) -> bool:
        if not (self.verdict.visible and self.target.model):
            return self.verdict.visible
        return len(self.openings) == 1 and round(self.verdict.showing, 3) == 1

    @cached_property
    def sliver(self) -> bool:
        """Whether only a sliver shows: from the eye and, with sight from the base, from the best line's start too."""
        if self.verdict.line is None or self.verdict.showing >= SLIVER:
            return False
        if not self.from_base:
            return True
        lineup = Lineup(self.table, [self._at_the_lines_start], [self.target], "eye")
        return bool(lineup.find_sight(FIRST, FIRST).lines.showing[0] < SLIVER)

    @property
    def _at_the_lines_start(self) -> Model:
        """The attacker, shrunk to that one point."""
        assert self.verdict.line and self.verdict.line_heights
        there, height = Disc(self.verdict.line[0], START), self.verdict.line_heights[0] - self.attacker.feet
        return replace(self.attacker.as_seen, footprint=there, body=there, height=max(height, START), stoop=0.0)

    @cached_property
    def one_way(self) -> bool:
        """Whether only one of two models sees the other, arcs aside."""
        model = self.target.model
        return model is not None and sees(self.table, model, Target.of(self.attacker)) != self.verdict.visible

    @cached_property
    def only_the_rim_shows(self) -> bool:
        """Whether the target has no `body` of its own, and would be hidden if it had a usual one."""
        base, model = self.target.footprint, self.target.model
        if not (self.verdict.visible and model and not model.is_vehicle and self.target.body == base):
            return False
        figure = replace(self.target, body=Disc(base.centre, FIGURE * base.inradius))
        return not self.in_full_view and not sees(self.table, self.attacker, figure)

    @cached_property
    def seen_only_from_the_base(self) -> bool:
        """Whether `sight_from: base` would show a target that is hidden from the eye."""
        return not (self.verdict.visible or self.from_base) and sees(self.table, self.attacker, self.target, "base")

    @property
    def line_is_outside_arc(self) -> bool:
        """Whether the target is in arc, though the sight line ends at a part of it that is not."""
        if not (line := self.verdict.line) or not self.verdict.in_arc or not self.target.model:
            return False
        return not self._is_in_arc(angle := bearing(self.attacker.at, line[1]), angle)

    @property
    def seen_only_outside_arc(self) -> bool:
        """Whether the target is in arc, though every passing line from the eye ends at a part of it that is not."""
        return self.line_is_outside_arc and not self.from_base and not any(self._is_in_arc(*it) for it in self.openings)

    def _is_in_arc(self, first: float, last: float) -> bool:
        outside = line_of_sight.measure_angles_outside_arc([self.attacker], FIRST, np.array([first]), np.array([last]))
        return bool(outside[0] <= LENGTH)

    @property
    def least_woods(self) -> float | None:
        """The least woods on a line that nothing else stops; None if every line is stopped."""
        return woods if math.isfinite(woods := float(self._best.woods[0])) else None

    @property
    def thinnest_line(self) -> tuple[Point, Point] | None:
        ends = complex(self._best.start[0]), complex(self._best.end[0])
        return None if self.least_woods is None else draw_line_to(self.target, *ends)

    @property
    def course(self) -> Course | None:
        """The verdict's line, or else the thinnest, with its heights."""
        heights = self.verdict.line_heights or (float(self._best.start_height[0]), float(self._best.end_height[0]))
        return (line := self.verdict.line or self.thinnest_line) and Course(*line, heights)

    @cached_property
    def levels(self) -> Levels | None:
        """The ruling's heights; None unless one of the two is up high, or something between has a top."""
        table, attacker, target = self.table, self.attacker.as_seen, self.target
        target = replace(target, model=target.model.as_seen) if target.model else target
        matters = (it for it in table.ground.parts if (it.sight, it.cover) != ("clear", "none"))
        topped = (it for it in matters if it.height is not None)
        is_level = attacker.height == STANDARD_HEIGHT and (target.model or attacker).height == STANDARD_HEIGHT
        others = (it.as_seen for it in table.in_play if it.id not in (attacker.id, target.name))
        uneven = (it for it in others if it.feet or it.height != STANDARD_HEIGHT or not is_level)
        shapes = chain((it.shape for it in uneven), (it.shape for it in topped))
        between = (self.plan_view.all_lines.distance(shape.core) <= shape.radius + CLEAR for shape in shapes)
        if not (self.has_heights and (attacker.feet or target.feet or any(between))):
            return None
        table = table if table.has_heights else replace(table, raised=True)
        if self.from_base and self.verdict.visible and not self.openings:
            from_the_eye = replace(table, conventions=replace(table.conventions, sight_from="eye", lean=False))
            viewer = Ruling(from_the_eye, self._at_the_lines_start, target)
            return Levels(table, attacker, target, viewer.attacker, viewer.openings)
        return Levels(table, attacker, target, attacker, self.openings)

    @cached_property
    def plan_view(self) -> PlanView:
        return PlanView(self)

    @cached_property
    def side_view(self) -> SideView | None:
        return SideView(self.levels, self.course if self.verdict.visible else None) if self.levels else None

    @cached_property
    def eye_view(self) -> EyeView | None:
        return EyeView(self.levels, self.target.model.as_seen) if self.levels and self.target.model else None

    def has_no_top(self, screen: Model) -> bool:
        return bool(on_one_level(self.attacker.feet, self.target.feet, screen.feet))

    @property
    def is_on_one_level(self) -> bool:
        return bool(on_one_level(self.attacker.feet, self.target.feet))

    @property
    def range_from_above(self) -> float:
        """How far the attack reaches at the target's level; 0 if it has no range, or does not reach that level."""
        return compute_level_range(self.attack, self.verdict.rise) if self.attack else 0.0

    @property
    def distance_from_above(self) -> float:
        return gap(self.attacker.footprint, self.target.footprint)

    @property
    def woods_in_doubt(self) -> bool:
        return bool(is_woods_in_doubt(self.table, self._best.woods)[0])

    @cached_property
    def through(self) -> list[str]:
        """The obscuring pieces on the verdict's line, or else on the thinnest, nearest first."""
        if not (self.least_woods and (course := self.course)):
            return []
        (start, end, _), footprint = course, self.attacker.footprint
        if start == footprint.centre:
            start = step(start, bearing(start, end), footprint.rim_distance(bearing(start, end)))
        parts = (part for it in self.in_the_way if illustration.obscures(it) for part in it.parts)
        woods = (it for it in parts if runs_through(start, end, it.shape))
        woods = (it for it in woods if not self.has_heights or course.meets(it))
        return list(dict.fromkeys(piece.id for piece in woods))

    @cached_property
    def in_the_way(self) -> list[Thing]:
        """Every blocker, screen and obscuring piece that some sight line touches, nearest first."""
        names = self.verdict.blocked_by or self._lineup.list_in_the_way(FIRST, FIRST, self._sight.leaning)[0]
        return list(map(self.table.thing, names))

    @cached_property
    def hidden_by(self) -> list[str]:
        """The nearest thing that hides the target alone, or else a set from which none can be spared."""
        table, by_woods = self.table, self.least_woods is not None

        def hide(names: Collection[str]) -> bool:
            terrain = {name: table.terrain[name] for name in names if name in table.terrain}
            models = {name: table.models[name] for name in names if name in table.models}
            these_alone = replace(table, terrain=terrain, models=models, raised=self.has_heights)
            return not sees(these_alone, self.attacker, self.target, "base" if self.from_base else "eye")

        woods = {name for name in self.verdict.blocked_by if illustration.obscures(table.thing(name))}
        kept = [name for name in self.verdict.blocked_by if by_woods or name not in woods]
        if len(kept) < 2:
            return kept
        for name in kept:
            if (name in woods) == by_woods and hide([name]):
                return [name]
        for name in reversed(kept.copy()):
            if len(kept) > 2 and hide(rest := [other for other in kept if other != name]):
                kept = rest
        return kept

    @property
    def meeting_the_target(self) -> list[str]:
        """The pieces that hide the nearest point of another, because that is where they join it."""
        pieces = (self.table.terrain.get(name) for name in self.hidden_by if self.target.piece)
        return [piece.id for piece in pieces if piece and gap(self.target.footprint, piece.shape) <= CLEAR]

    @cached_property
    def passed_over(self) -> list[Thing]:
        """The hills and models that are on the sight line and do not stop it, which the loser is sure to point at."""
        if self.verdict.line is None:
            return []
        scenery, ends = self.table.scenery, (self.attacker.id, self.verdict.to)
        shapes = scenery.for_sight.shapes[: scenery.screens.stop]
        met = np.flatnonzero(shapely.distance(shapely.LineString(self.verdict.line), shapes.core) <= shapes.radius)
        things = (scenery.things[number] for number in met[~self._lineup.can_stop(0 * met, 0 * met, met)])
        if self.has_heights and (course := self.course):
            things = (it for it in things if course.meets(it) or (isinstance(it, Model) and self.has_no_top(it)))
        return [thing for thing in things if thing.id not in ends]

    @cached_property
    def nearly_cover(self) -> list[tuple[Thing, float]]:
        """What would give better cover if the target touched it, each with the gap, nearest first."""
        near = max(NEARLY_TOUCHING, self.table.conventions.tolerance) + (self.table.conventions.cover_within or 0)
        names = (self.table.scenery.cover[it].id for it in find_across_the_view(self._lineup, FIRST, FIRST, near)[1])
        things = map(self.table.thing, dict.fromkeys(names))
        better = (thing for thing in things if COVERS.index(thing.cover) > COVERS.index(self.verdict.cover))
        return sorted(((thing, measure_gap_in_space(self.target, thing)) for thing in better), key=lambda it: it[1])

    @property
    def gap_to_cover(self) -> float:
        """How far the target is from the nearest thing that gives its cover; 0 if it has none."""
        things = map(self.table.thing, self.verdict.cover_from)
        return min((measure_gap_in_space(self.target, it) for it in things), default=0)

    @property
    def kerbs(self) -> list[Thing]:
        """What would give the target cover, if it rose higher."""
        contact, things = self.table.conventions.cover_gap, self.table.scenery.cover
        found = find_across_the_view(self._lineup, FIRST, FIRST, contact, kerbs=True)[1] if self.has_heights else ()
        low = map(self.table.thing, dict.fromkeys(things[it].id for it in found))
        return [it for it in low if it.top > self.target.feet + LENGTH]

    @property
    def is_covered_from_below(self) -> bool:
        """Whether its cover is something that would be too low, if the attacker were not looking up at it."""
        return any(is_a_kerb(self.table.thing(name).top, self.target.feet) for name in self.verdict.cover_from)

    @property
    def shared_cover(self) -> list[str]:
        """The pieces that give nothing because the two are in contact inside them."""
        rows = np.zeros(len(things := self.table.scenery.cover), np.intp)
        is_shared = is_sharing_cover(self._lineup, rows, rows, np.arange(len(things))) if self.target.model else rows
        return [thing.id for thing in compress(things, is_shared) if thing.id in self.table.terrain]

    @cached_property
    def could_give_cover(self) -> list[str]:
        """The vehicles and larger models that would give cover, if the file gave them a `cover` of their own."""
        table, target = self.table, self.target.model
        if target is None or self.verdict.cover == "hard":
            return []
        near = table.scenery.for_standing.near(target.shape.bounds, table.conventions.widest_contact)
        others = (it for it in near if isinstance(it, Model) and it.id not in (self.attacker.id, target.id))
        larger = (it for it in others if it.is_vehicle or it.shape.area > target.shape.area * (1 + AREA))
        models = [replace(it, cover="hard") for it in larger if it.cover == "none"]
        found = find_covers(table.with_models(*models), [(self.attacker, self.target)])[0][1] if models else []
        return [model.id for model in models if model.id in found]

    @property
    def giving_cover(self) -> list[str]:
        """Whatever gives cover to the target, or to anyone else who is struck."""
        others: Iterable[list[str]] = self.shot.working.cover_from.values() if self.shot else ()
        return list(dict.fromkeys(name for names in (self.verdict.cover_from, *others) for name in names))

    @cached_property
    def caught_through(self) -> dict[str, list[str]]:
        """Those that `walls_stop_templates` would spare, each with the terrain that the template passes through."""
        if not (self.shot and self.template and self.shot.targets) or self.table.conventions.walls_stop_templates:
            return {}
        struck = [self.table.models[name] for name in self.shot.targets]
        walls = self.template.find_in_the_way(self.table, self.table.ground.shields, struck)
        is_seen = self.template.kind == "flamer" and is_in_the_open(self.table, self.attacker, self.target)
        through = zip(self.shot.targets, walls, strict=True)
        return {name: its for name, its in through if its and not (is_seen and name == self.target.name)}

    def list_near_the_template(self, within: float) -> list[tuple[float, str]]:
        """Returns the gap to each model that is under the template or this near to it, nearest first."""
        if (template := self.template) is None:
            return []
        bearer = self.attacker.id if template.kind == "flamer" else None
        gaps = sorted((template.gap_to(it), it.id) for it in self.table.in_play if it.id != bearer)
        return [(apart, name) for apart, name in gaps if apart < within]

    @cached_property
    def off_the_templates_levels(self) -> dict[str, float]:
        """Those that are under it only as seen from above, each with how much higher its feet are."""
        if not ((template := self.template) and self.has_heights):
            return {}
        others = (it for it in self.table.in_play if not (it.id == self.attacker.id and template.kind == "flamer"))
        off = (it for it in others if not template.levels[0] - LENGTH <= it.feet <= template.levels[1] + LENGTH)
        return {it.id: it.feet - template.feet for it in off if template.gap_from_above(it.footprint) <= LENGTH}
