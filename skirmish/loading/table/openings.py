"""Windows and doors: where along its wall each one is, and what is left of the wall round it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import shapely

from skirmish.geometry.shapes import Patch
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.keys import CONFLICTING_KEYS, MISSING_KEY
from skirmish.loading.report import Report, quoted
from skirmish.loading.table import outlines
from skirmish.loading.table.forms import OpeningForm
from skirmish.loading.table.outlines import Drawing
from skirmish.problems import Check, inches
from skirmish.table.things import KINDS, SKY, Piece

Openings = Mapping[str, OpeningForm]


class Span(NamedTuple):
    track: int
    start: float
    end: float
    name: str


def spans_of(wall: Drawing, openings: Openings) -> Iterator[Span]:
    """Those that are placed by `at` take the wall's marks in turn. On a ring, one may end beyond the ring's start."""
    marks, tracks = iter(wall.marks), wall.tracks
    for name, opening in openings.items():
        track, start = 0, opening.from_
        if start is None:
            mark, lines = shapely.Point(next(marks)), [shapely.LineString(it) for it in tracks]
            track = int(shapely.distance(lines, mark).argmin())
            start = lines[track].project(mark) - opening.width / 2
            start = start % lines[track].length if outlines.is_closed(tracks[track]) else start
        yield Span(track, start, start + opening.width, name)


def check_opening(opening: OpeningForm, report: Report) -> None:
    """By itself."""
    if opening.open is not None and opening.kind == "window":
        report.tell(opening.key("open"), CONFLICTING_KEYS, "only a door is open or closed", "delete 'open'")
    if opening.from_ is not None and opening.at is not None:
        report.tell(opening.key("at"), CONFLICTING_KEYS, "an opening has 'from' or 'at'", "keep one of them")
    elif opening.from_ is None and opening.at is None:
        report.tell(opening.origin.node, MISSING_KEY, f"an opening needs 'from' or 'at', as in {opening.example}")


BAD_OPENING = Check(
    "bad-opening",
    "A window or a door runs past the end of its line or the top of its wall, or overlaps another. One may be above "
    "another.",
    topic="table",
    wrong="terrain: {wall: {kind: wall, line: [[0, 0], [6, 0]], openings: {gate: {kind: door, from: 5, width: 2}}}}",
    mend=("from: 5", "from: 4"),
)


def check_places(name: str, wall: Drawing, openings: Openings, report: Report) -> None:
    """Along the wall, and against each other."""
    lengths, spans = [outlines.distances_along(it)[-1] for it in wall.tracks], sorted(spans_of(wall, openings))
    for span in spans:
        opening, length = openings[span.name], lengths[span.track]
        key, goes_round = ("from", False) if opening.at is None else ("at", outlines.is_closed(wall.tracks[span.track]))
        if wall.walls and key == "from":
            message = "the walls of a hollow piece have no start to measure from"
            report.tell(opening.key("from"), BAD_OPENING, message, "give the opening's middle as 'at: [x, y]'")
        elif span.start < -LENGTH or span.end - span.start * goes_round > length + LENGTH:
            where = f"ends {inches(span.end)} along" if span.start >= 0 else f"starts {inches(-span.start)} before"
            message = f"{quoted(span.name)} {where} {quoted(name)}, which is {inches(length)} long"
            advice = "lessen its 'from' or its 'width'" if key == "from" else "move its 'at', or lessen its 'width'"
            report.tell(opening.node(key), BAD_OPENING, message, advice)
    round_again = [it._replace(start=it.start - lengths[it.track], end=it.end - lengths[it.track]) for it in spans]
    reaching: list[Span] = []
    for span in sorted([*spans, *(it for it in round_again if it.end > LENGTH)]):
        opening = openings[span.name]
        reaching = [it for it in reaching if it.track == span.track and it.end - span.start > LENGTH]
        if other := next((it for it in reaching if it.name != span.name and _level(openings[it.name], opening)), None):
            message = f"{quoted(span.name)} overlaps {quoted(other.name)} by {inches(other.end - span.start)}"
            node = opening.node("from" if opening.at is None else "at")
            report.tell(node, BAD_OPENING, message, "move one along the line")
            reaching.remove(other)
        reaching.append(span)


def _level(*openings: OpeningForm) -> bool:
    """Whether they share any height. If not, one may be right above the other."""
    return max(it.sill or 0 for it in openings) < min((it.sill or 0) + (it.height or SKY) for it in openings) - LENGTH


def cut(wall: Piece, drawing: Drawing, openings: Openings, report: Report) -> tuple[Piece | None, list[Piece]]:
    """What is left of the wall, if anything, and the openings."""
    assert isinstance(wall.shape, Patch)
    tracks = drawing.tracks
    spans = [(tracks[it.track], it.start, it.end) for it in spans_of(drawing, openings)]
    rest, shapes = outlines.cut_out(drawing, wall.shape.core, spans)
    found = []
    for (name, form), shape in zip(openings.items(), map(Patch, shapes), strict=True):
        opening = Piece(name, form.kind, shape, *KINDS["barricade"], part_of=wall.id)
        if form.kind == "door":
            opening = replace(opening, when_closed=(wall.sight, wall.cover)).swung(bool(form.open))
        found.append(_between(opening, *_heights(name, form, wall, report)))
    parts = [replace(wall, shape=Patch(rest)), *_above_and_below(wall, found, drawing.walls or drawing.width)]
    # The first stands for the whole, so it has the wall's top even if an opening runs from end to end.
    parts = sorted((part for part in parts if part.shape.area), key=lambda part: -part.top)
    return replace(parts[0], remains=tuple(parts[1:])) if parts else None, found


def _above_and_below(wall: Piece, openings: list[Piece], width: float) -> Iterator[Piece]:
    """The wall that is left over each opening's ground, which others above or below it may share."""
    partial = [it for it in openings if it.bottom > wall.bottom + LENGTH or it.top < wall.top - LENGTH]
    index = shapely.STRtree([it.shape.core for it in partial])
    for opening in partial:
        stacked = [partial[number] for number in index.query(opening.shape.core, "intersects")]
        levels = sorted({max(wall.bottom, -1), min(wall.top, SKY), *(h for it in stacked for h in (it.bottom, it.top))})
        for low, high in pairwise(levels):
            if high > low + LENGTH:
                open_here = [it.shape.core for it in stacked if it.bottom < (low + high) / 2 < it.top]
                left = outlines.solid(opening.shape.core.difference(shapely.union_all(open_here)), width)
                yield _between(replace(wall, shape=Patch(left)), low, high)


def _heights(name: str, opening: OpeningForm, wall: Piece, report: Report) -> tuple[float, float]:
    if opening.sill is None and opening.height is None:
        return wall.bottom, wall.top
    bottom = wall.elevation + (opening.sill or 0)
    top = wall.top if opening.height is None else bottom + opening.height
    if max(top, bottom + 2 * LENGTH) > wall.top + LENGTH:
        reach = (
            f"reaches {inches(top - wall.elevation)} up"
            if opening.height
            else f"starts {inches(bottom - wall.elevation)} up"
        )
        message = f"{quoted(name)} {reach} {quoted(wall.id)}, which is {inches(wall.top - wall.elevation)} high"
        node = opening.node("height" if opening.height else "sill")
        report.tell(node, BAD_OPENING, message, "lessen its 'sill' or its 'height'")
        return wall.bottom, wall.top
    return bottom, min(top, wall.top)


def _between(piece: Piece, bottom: float, top: float) -> Piece:
    """What is left of a wall with no height goes farther up, or down, than any line."""
    if math.isinf(bottom) and math.isinf(top):
        return piece
    bottom, top = max(bottom, -1), min(top, SKY)
    return replace(piece, elevation=bottom, height=top - bottom)
