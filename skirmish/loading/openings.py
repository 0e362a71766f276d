"""Windows and doors: where along its wall each one is, and what is left of the wall round it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import shapely

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.schema import CONFLICTING_KEYS, MISSING_KEY
from skirmish.geometry.shapes import Patch
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.schema import OpeningForm
from skirmish.loading.shapes import Drawing, cut_out, is_closed, measure_distances_along, remove_slivers
from skirmish.tabletop.model import KINDS, SKY, Piece

Openings = Mapping[str, OpeningForm]


class Span(NamedTuple):
    track: int
    start: float
    end: float
    name: str


def find_spans(wall: Drawing, openings: Openings) -> Iterator[Span]:
    """Yields where each opening runs. Any with `at` take the wall's marks in turn. On a ring one may pass the start."""
    marks, tracks = iter(wall.marks), wall.tracks
    for name, opening in openings.items():
        track, start = 0, opening.from_
        if start is None:
            mark, lines = shapely.Point(next(marks)), [shapely.LineString(it) for it in tracks]
            track = int(shapely.distance(lines, mark).argmin())
            start = lines[track].project(mark) - opening.width / 2
            start = start % lines[track].length if is_closed(tracks[track]) else start
        yield Span(track, start, start + opening.width, name)


def check_opening(opening: OpeningForm, report: Report) -> None:
    """Reports the mistakes that an opening has by itself, whatever its wall."""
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
    example="terrain: {wall: {kind: wall, line: [[0, 0], [6, 0]], openings: {gate: {kind: door, from: «5→4», width: "
    "2}}}}",
)


def check_opening_places(name: str, wall: Drawing, openings: Openings, report: Report) -> None:
    """Reports the openings that run off the wall, or overlap each other."""
    lengths, spans = [measure_distances_along(it)[-1] for it in wall.tracks], sorted(find_spans(wall, openings))
    for span in spans:
        opening, length = openings[span.name], lengths[span.track]
        key, goes_round = ("from", False) if opening.at is None else ("at", is_closed(wall.tracks[span.track]))
        if wall.walls and key == "from":
            message = "the walls of a hollow piece have no start to measure from"
            report.tell(opening.key("from"), BAD_OPENING, message, "give the opening's middle as 'at: [x, y]'")
        elif span.start < -LENGTH or (span.end - span.start if goes_round else span.end) > length + LENGTH:
            where = f"ends {format_length(span.end)} along"
            if span.start < 0:
                where = f"starts {format_length(-span.start)} before"
            message = f"{quoted(span.name)} {where} {quoted(name)}, which is {format_length(length)} long"
            advice = "lessen its 'from' or its 'width'" if key == "from" else "move its 'at', or lessen its 'width'"
            report.tell(opening.node(key), BAD_OPENING, message, advice)
    round_again = [it._replace(start=it.start - lengths[it.track], end=it.end - lengths[it.track]) for it in spans]
    reaching: list[Span] = []
    for span in sorted([*spans, *(it for it in round_again if it.end > LENGTH)]):
        opening = openings[span.name]
        reaching = [it for it in reaching if it.track == span.track and it.end - span.start > LENGTH]
        clashes = (it for it in reaching if it.name != span.name and do_heights_overlap(openings[it.name], opening))
        if other := next(clashes, None):
            message = f"{quoted(span.name)} overlaps {quoted(other.name)} by {format_length(other.end - span.start)}"
            node = opening.node("from" if opening.at is None else "at")
            report.tell(node, BAD_OPENING, message, "move one along the line")
            reaching.remove(other)
        reaching.append(span)


def do_openings_meet(one: Span, other: Span, length: float) -> bool:
    """Returns whether they overlap or touch as seen from above, on a closed track of this length."""
    apart = abs(math.remainder((one.start + one.end - other.start - other.end) / 2, length))
    return one.track == other.track and apart <= (one.end - one.start + other.end - other.start) / 2 + LENGTH


def do_heights_overlap(*openings: OpeningForm) -> bool:
    """Returns whether they share any height. If not, one may be right above the other."""
    return max(it.sill or 0 for it in openings) < min((it.sill or 0) + (it.height or SKY) for it in openings) - LENGTH


def cut_openings(wall: Piece, drawing: Drawing, openings: Openings, report: Report) -> tuple[Piece | None, list[Piece]]:
    """Returns what is left of the wall, if anything, and the openings."""
    assert isinstance(wall.shape, Patch)
    tracks = drawing.tracks
    spans = [(tracks[it.track], it.start, it.end) for it in find_spans(drawing, openings)]
    rest, shapes = cut_out(drawing, wall.shape.core, spans)
    found = []
    for (name, form), shape in zip(openings.items(), map(Patch, shapes), strict=True):
        opening = Piece(name, form.kind, shape, *KINDS["barricade"], part_of=wall.id, is_lenient=wall.is_lenient)
        if form.kind == "door":
            opening = replace(opening, when_closed=wall.effects).swing(bool(form.open))
        found.append(_cut_between(opening, *_find_heights(name, form, wall, report)))
    parts = [replace(wall, shape=Patch(rest)), *_cut_above_and_below(wall, found, drawing.walls or drawing.width)]
    # The first stands for the whole, so it has the wall's top even if an opening runs from end to end.
    parts = sorted((part for part in parts if part.shape.area), key=lambda part: -part.top)
    return replace(parts[0], remains=tuple(parts[1:])) if parts else None, found


def _cut_above_and_below(wall: Piece, openings: list[Piece], width: float) -> Iterator[Piece]:
    """Yields the wall that is left over each opening's ground, which others above or below it may share."""
    partial = [it for it in openings if it.bottom > wall.bottom + LENGTH or it.top < wall.top - LENGTH]
    index = shapely.STRtree([it.shape.core for it in partial])
    done: set[str] = set()
    for opening in partial:
        stacked = [partial[number] for number in index.query(opening.shape.core, "intersects")]
        if any(it.id in done and it.shape.core.equals(opening.shape.core) for it in stacked):
            continue  # right above another, as a house's windows are
        done.add(opening.id)
        levels = sorted({max(wall.bottom, -1), min(wall.top, SKY), *(h for it in stacked for h in (it.bottom, it.top))})
        for low, high in pairwise(levels):
            if high > low + LENGTH:
                open_here = [it.shape.core for it in stacked if it.bottom < (low + high) / 2 < it.top]
                left = remove_slivers(opening.shape.core.difference(shapely.union_all(open_here)), width)
                yield _cut_between(replace(wall, shape=Patch(left)), low, high)


def _find_heights(name: str, opening: OpeningForm, wall: Piece, report: Report) -> tuple[float, float]:
    if opening.sill is None and opening.height is None:
        return wall.bottom, wall.top
    bottom = wall.elevation + (opening.sill or 0)
    top = wall.top if opening.height is None else bottom + opening.height
    if max(top, bottom + 2 * LENGTH) > wall.top + LENGTH:
        verb, height = ("reaches", top) if opening.height else ("starts", bottom)
        reach = f"{verb} {format_length(height - wall.elevation)} up"
        message = f"{quoted(name)} {reach} {quoted(wall.id)}, which is {format_length(wall.top - wall.elevation)} high"
        node = opening.node("height" if opening.height else "sill")
        report.tell(node, BAD_OPENING, message, "lessen its 'sill' or its 'height'")
        return wall.bottom, wall.top
    return bottom, min(top, wall.top)


def _cut_between(piece: Piece, bottom: float, top: float) -> Piece:
    """Returns the piece between these heights. What is left of a wall with no height goes farther than any line."""
    if math.isinf(bottom) and math.isinf(top):
        return piece
    bottom, top = max(bottom, -1), min(top, SKY)
    return replace(piece, elevation=bottom, height=top - bottom)
