"""Windows and doors: finding room for a new one, sliding one along its wall, and holding them while a wall changes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import shapely

from skirmish.document.splice import Edit, Set
from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.sections import plain, section
from skirmish.loading.table.openings import spans_of
from skirmish.loading.table.outlines import Drawing, Ring, distances_along, is_closed
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.web.editing.change import ChangeToOne, Edited, fresh_id
from skirmish.web.editing.models import standing_still
from skirmish.web.editing.pieces import preview_pieces, redraw_pieces, with_own_shape, with_own_wall
from skirmish.web.messages import Spot

USUAL = {"window": {"width": 1, "sill": 0.6, "height": 1}, "door": {"width": 1.5, "height": 1.75}}
OUTLINE_KEYS = ("rect", "circle", "polygon", "holes", "line")
_SHAPING = ("kind", *OUTLINE_KEYS, "hollow", "width")
_PLACES = 6
_NARROWEST = 0.1


class AddOpening(ChangeToOne):
    """A piece gets a window or a door. A solid one becomes hollow, as a window in it would lead nowhere."""

    do: Literal["add_window", "add_door"]

    def apply(self, scenario: Scenario) -> Edited:
        wall, kind, scenario = self.id, self.do.removeprefix("add_"), with_own_shape(scenario, self.id)
        form, notice = scenario.get_entries("terrain")[wall], None
        if not (form.line or form.hollow):
            scenario = scenario.edit([*standing_still(scenario, wall), Set(("terrain", wall, "hollow"), True)])
            if scenario.broken:
                raise SkirmishError(scenario.broken.message)
            notice = f"{wall} is now hollow, with room inside{' and no roof' if form.height else ''}."
        usual = USUAL[kind]
        is_tall = (form.height or 0) > usual.get("sill", 0) + usual["height"]
        keys = {"kind": kind, **(usual if is_tall else {"width": usual["width"]})}
        return Edited(with_opening(scenario, wall, name := fresh_id(kind, scenario.ids), keys).scenario, name, notice)

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"gave {self.id} {edited.made}"


class Slide(ChangeToOne):
    """A window or a door goes to the nearest place on its wall."""

    do: Literal["slide"]
    at: Spot

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id)
        return Edited(scenario.edit([*standing_still(scenario, self.id), self._plan_edit(scenario)]))

    def preview(self, scenario: Scenario) -> Scenario | None:
        wall = _get_wall_of(scenario, self.id)
        if scenario.table_errors or scenario.get_entries("terrain")[wall].copy_:
            return None
        return preview_pieces(scenario, wall, [self._plan_edit(scenario)])

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"moved {self.id} along its wall"

    def _plan_edit(self, scenario: Scenario) -> Edit:
        drawing, openings = _wall(scenario, wall := _get_wall_of(scenario, self.id))
        opening = openings[self.id]
        return _seated(drawing, wall, self.id, "at" if opening.at else "from", np.array(self.at), opening.width)


class Swing(ChangeToOne):
    """A door is opened or closed."""

    do: Literal["swing"]
    open: bool

    def apply(self, scenario: Scenario) -> Edited:
        scenario = with_own_wall(scenario, self.id)
        door = ("terrain", _get_wall_of(scenario, self.id), "openings", self.id, "open")
        return Edited(scenario.edit([*standing_still(scenario, self.id), Set(door, self.open)]))

    def describe(self, before: Scenario, edited: Edited) -> str:
        return f"{'opened' if self.open else 'closed'} {self.id}"


def _get_wall_of(scenario: Scenario, opening: str) -> str:
    if (piece := scenario.table.terrain.get(opening)) is None or piece.part_of is None:
        raise SkirmishError(f"there is no window or door '{opening}'")
    return piece.part_of


def with_opening(scenario: Scenario, wall: str, name: str, keys: dict[str, Any]) -> Edited:
    """It goes in the middle of the longest straight stretch that is left; of equals, the nearest to the south."""
    drawing, openings = _wall(scenario, wall)
    spans, free = list(spans_of(drawing, openings)), []
    for number, track in enumerate(drawing.tracks):
        length = distances_along(track)[-1]
        taken = [(it.start - lap, it.end - lap) for it in spans if it.track == number for lap in (0, length)]
        ends = sorted([*_corners(drawing, track), *(at for span in taken for at in span if 0 < at < length)])
        for start, end in pairwise(ends):
            if not any(first < (start + end) / 2 < last for first, last in taken):
                free.append((round(end - start, 2), -_point(track, (start + end) / 2)[1], number, (start + end) / 2))
    room, _, number, middle = max(free, default=(0, 0, 0, 0))
    if (width := round(min(keys["width"], room / 2), 2)) < _NARROWEST:
        raise SkirmishError(f"there is no room left in '{wall}' for another {keys['kind']}")
    key = "at" if drawing.walls or any(it.at for it in openings.values()) else "from"
    rest = {key: value for key, value in keys.items() if key not in ("at", "from", "width")}
    entry = {"kind": keys["kind"], key: _written(key, drawing.tracks[number], middle, width), "width": width} | rest
    return Edited(scenario.edit([Set(("terrain", wall, "openings", name), entry)]), name)


def held(scenario: Scenario, wall: str, reshaping: list[Edit]) -> Iterator[Edit]:
    """Edits that keep each opening on its own stretch of the wall, and as far from any end of that which stays put."""
    form = scenario.get_entries("terrain").get(wall)
    if form is None or not form.openings or wall not in scenario.loaded.drawings:
        return
    shape = {key: plain(form[key]) for key in _SHAPING if form[key] is not None}
    redrawn = redraw_pieces(scenario, {wall: shape}, [it for it in reshaping if it.path[2] in _SHAPING])
    if redrawn is None or (new := redrawn[1].drawings.get(wall)) is None:
        return
    old, openings = _wall(scenario, wall)
    for span in spans_of(old, openings):
        opening = openings[span.name]
        middle = np.array(opening.at or _point(old.tracks[span.track], (span.start + span.end) / 2))
        key, (to, is_rigid) = "at" if opening.at else "from", _carried(old, new, middle, opening.width)
        if is_rigid and opening.at:
            yield Set(("terrain", wall, "openings", span.name, "at"), to.round(_PLACES).tolist())
        elif not is_rigid or opening.from_ is not None:
            yield _seated(new, wall, span.name, key, to, opening.width, may_turn_corners=is_rigid)


def _carried(old: Drawing, new: Drawing, point: Ring, width: float) -> tuple[Ring, bool]:
    """Where a point of the old wall is on the new one, and whether its stretch is as long as it was."""
    if old.form == new.form == "circle":
        return new.rings[0][0] + (point - old.rings[0][0]) * new.width / old.width, old.width == new.width
    before, after = _stretches(old), _stretches(new)
    index = int(shapely.distance(shapely.linestrings(before), shapely.Point(point)).argmin())
    if len(before) != len(after):
        return point, bool((np.abs(after - before[index]).max(axis=(1, 2)) <= LENGTH).any())
    (start, end), (first, last) = (map(lambda it: complex(*it), each[index]) for each in (before, after))  # noqa: C417
    was, now = abs(end - start), abs(last - first)
    if min(was, now) <= LENGTH:
        return point, False
    offset = (complex(*point) - start) / (end - start) * was
    along = offset.real * now / was
    if abs(first - start) <= LENGTH or abs(last - end) <= LENGTH:
        along = offset.real if abs(first - start) <= LENGTH else offset.real + now - was
    if not (is_rigid := abs(now - was) <= 10 ** (1 - _PLACES)):
        along = _within(along, 0, now, width)
    there = first + complex(along, offset.imag) * (last - first) / now
    return np.array([there.real, there.imag]), is_rigid


def _stretches(drawing: Drawing) -> Ring:
    rings = [np.concatenate([ring, ring[:1]]) if drawing.form == "polygon" else ring for ring in drawing.rings]
    return np.concatenate([np.stack([ring[:-1], ring[1:]], 1) for ring in rings])


def _seated(
    drawing: Drawing, wall: str, name: str, key: str, near: Ring, width: float, *, may_turn_corners: bool = False
) -> Edit:
    """The opening at the nearest place on the wall, and all on one straight stretch if that has room for it."""
    point, lines = shapely.Point(near), [shapely.LineString(it) for it in drawing.tracks]
    track = drawing.tracks[number := int(shapely.distance(lines, point).argmin())]
    middle, corners = lines[number].project(point), _corners(drawing, track)
    start, end = next((it for it in pairwise(corners) if middle <= it[1]), corners[-2:])
    if end - start >= width and not may_turn_corners and drawing.form != "circle":
        middle = _within(middle, start, end, width)
    if key == "from" or not is_closed(track):
        middle = _within(middle, 0, corners[-1], width)
    return Set(("terrain", wall, "openings", name, key), _written(key, track, middle, width))


def _within(middle: float, start: float, end: float, width: float) -> float:
    return (start + end) / 2 if end - start < width else min(max(middle, start + width / 2), end - width / 2)


def _corners(drawing: Drawing, track: Ring) -> list[float]:
    """How far along each is. A round wall has none."""
    along: list[float] = distances_along(track).tolist()
    return [0, along[-1]] if drawing.form == "circle" else along


def _point(track: Ring, along: float) -> Point:
    x, y = (round(float(np.interp(along, distances_along(track), axis)), _PLACES) for axis in track.T)
    return x, y


def _written(key: str, track: Ring, middle: float, width: float) -> object:
    return _point(track, middle) if key == "at" else max(0, round(float(middle) - width / 2, _PLACES + 1))


def _wall(scenario: Scenario, name: str) -> tuple[Drawing, dict[str, Any]]:
    if name not in scenario.loaded.drawings:
        raise SkirmishError(f"'{name}' crosses itself; mend that first")
    return scenario.loaded.drawings[name], dict(section(scenario.get_entries("terrain")[name], "openings").readable())
