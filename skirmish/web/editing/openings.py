"""Windows and doors: finding room for a new one, sliding one along its wall, and holding them while a wall changes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from skirmish.document.notation import inline
from skirmish.document.splice import Edit, Set, splice
from skirmish.geometry.shapes import Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.sections import plain, section
from skirmish.loading.table.openings import spans_of
from skirmish.loading.table.outlines import Drawing, Ring, distances_along, is_closed
from skirmish.problems import SkirmishError
from skirmish.web.desks import remembered
from skirmish.web.draft import Draft
from skirmish.web.editing.edited import Edited, fresh_id
from skirmish.web.editing.models import standing_still

USUAL = {"window": {"width": 1, "sill": 0.6, "height": 1}, "door": {"width": 1.5, "height": 1.75}}
OUTLINE_KEYS = ("rect", "circle", "polygon", "holes", "line")
_PLACES = 6
_NARROWEST = 0.1


def added_opening(draft: Draft, wall: str, kind: str) -> Edited:
    """A solid piece becomes hollow, as a window in it would lead nowhere."""
    form, notice = draft.pieces[wall], None
    if not (form.line or form.hollow):
        draft = remembered(draft.spliced([*standing_still(draft, wall), Set(("terrain", wall, "hollow"), True)]))
        if draft.broken:
            raise SkirmishError(draft.broken.message)
        notice = f"{wall} is now hollow, with room inside{' and no roof' if form.height else ''}."
    usual = USUAL[kind]
    is_tall = (form.height or 0) > usual.get("sill", 0) + usual["height"]
    keys = {"kind": kind, **(usual if is_tall else {"width": usual["width"]})}
    return Edited(with_opening(draft, wall, name := fresh_id(kind, draft.ids), keys).text, name, notice)


def with_opening(draft: Draft, wall: str, name: str, keys: dict[str, Any]) -> Edited:
    """It goes in the middle of the longest straight stretch that is left; of equals, the nearest to the south."""
    drawing, openings = _wall(draft, wall)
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
    return Edited(draft.spliced([Set(("terrain", wall, "openings", name), entry)]), name)


def slid(draft: Draft, wall: str, name: str, to: Point) -> Edited:
    drawing, openings = _wall(draft, wall)
    opening = openings[name]
    edit = _seated(drawing, wall, name, "at" if opening.at else "from", np.array(to), opening.width)
    return Edited(draft.spliced([*standing_still(draft, name), edit]))


def held(draft: Draft, wall: str, reshaping: list[Edit]) -> Iterator[Edit]:
    """Edits that keep each opening on its own stretch of the wall, and as far from any end of that which stays put."""
    form = draft.pieces.get(wall)
    if form is None or not form.openings or wall not in draft.terrain.drawings:
        return
    shape = {key: plain(form[key]) for key in ("kind", *OUTLINE_KEYS, "hollow", "width") if form[key] is not None}
    alone = Draft.of(splice(inline({"terrain": {wall: shape}}), reshaping))
    if (new := alone.terrain.drawings.get(wall)) is None:
        return
    old, openings = _wall(draft, wall)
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


def _wall(draft: Draft, name: str) -> tuple[Drawing, dict[str, Any]]:
    if name not in draft.terrain.drawings:
        raise SkirmishError(f"'{name}' crosses itself; mend that first")
    return draft.terrain.drawings[name], dict(section(draft.pieces[name], "openings").readable())
