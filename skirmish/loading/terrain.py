"""From the `terrain` section to pieces, with their windows and doors."""

import math
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import LOOP, Report, format_loop, quoted, sort_topologically
from skirmish.files.schema import CONFLICTING_KEYS, DUPLICATE_ID, MISSING_KEY, Named, get_section, is_whole
from skirmish.files.yaml_tree import MappingNode, Node, Unreadable, get_values
from skirmish.geometry.shapes import Patch, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.schema import FOOTING, PIECE_TRAITS, OpeningForm, PieceForm, TableForm
from skirmish.loading.shapes import Drafter, Drawing, cut_out, is_closed, measure_distances_along, remove_slivers
from skirmish.tabletop.model import FLOOR_THICKNESS, KINDS, SKY, Piece

# Windows and doors: where along its wall each one is, and what is left of the wall round it.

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
    wrong="terrain: {wall: {kind: wall, line: [[0, 0], [6, 0]], openings: {gate: {kind: door, from: 5, width: 2}}}}",
    mend=("from: 5", "from: 4"),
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
        clashes = (it for it in reaching if it.name != span.name and _do_heights_overlap(openings[it.name], opening))
        if other := next(clashes, None):
            message = f"{quoted(span.name)} overlaps {quoted(other.name)} by {format_length(other.end - span.start)}"
            node = opening.node("from" if opening.at is None else "at")
            report.tell(node, BAD_OPENING, message, "move one along the line")
            reaching.remove(other)
        reaching.append(span)


def _do_heights_overlap(*openings: OpeningForm) -> bool:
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
        opening = Piece(name, form.kind, shape, *KINDS["barricade"], part_of=wall.id)
        if form.kind == "door":
            opening = replace(opening, when_closed=(wall.sight, wall.cover)).swing(bool(form.open))
        found.append(_cut_between(opening, *_find_heights(name, form, wall, report)))
    parts = [replace(wall, shape=Patch(rest)), *_cut_above_and_below(wall, found, drawing.walls or drawing.width)]
    # The first stands for the whole, so it has the wall's top even if an opening runs from end to end.
    parts = sorted((part for part in parts if part.shape.area), key=lambda part: -part.top)
    return replace(parts[0], remains=tuple(parts[1:])) if parts else None, found


def _cut_above_and_below(wall: Piece, openings: list[Piece], width: float) -> Iterator[Piece]:
    """Yields the wall that is left over each opening's ground, which others above or below it may share."""
    partial = [it for it in openings if it.bottom > wall.bottom + LENGTH or it.top < wall.top - LENGTH]
    index = shapely.STRtree([it.shape.core for it in partial])
    for opening in partial:
        stacked = [partial[number] for number in index.query(opening.shape.core, "intersects")]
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


# From the `terrain` section to pieces: shapes checked, copies made, and openings cut.


@dataclass
class Terrain:
    """`labels` has every id as written, even of a piece that could not be built. `whole` says that it lacks none."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    labels: dict[str, Node] = field(default_factory=dict)
    drawings: dict[str, Drawing] = field(default_factory=dict)
    misshapen: dict[str, Piece] = field(default_factory=dict)  # only to be shown: nothing is checked against them
    whole: bool = True


class _Plan(NamedTuple):
    """All that a copy takes from its original."""

    drawing: Drawing
    traits: dict[str, Any]
    openings: dict[str, OpeningForm]


def build_terrain(form: TableForm, report: Report) -> Terrain:
    return _Builder(form, report).build()


NOT_UNDERFOOT = Check(
    "not-underfoot",
    "A `stands_on` names a piece that has no `height`, or that is not under the model, the piece or the objective.",
    topic="table",
    wrong="terrain: {bridge: {kind: floor, rect: {at: [5, 5], size: [6, 2]}, elevation: 3}}\n"
    "models: {spy: {at: [5, 8], stands_on: bridge}}",
    mend=("[5, 8]", "[5, 5]"),
)


class _Builder:
    def __init__(self, form: TableForm, report: Report) -> None:
        self.report = report
        self.forms: Named[PieceForm] = get_section(form, "terrain")
        self.terrain = Terrain(labels=dict(self.forms.ids), whole=is_whole(form, "terrain"))
        self.plans: dict[str, _Plan] = {}
        self.drafter = Drafter(form, self.forms, "piece", report)

    def build(self) -> Terrain:
        for name, piece in self.drafter.sort_originals_first():
            if plan := self.plan(name, piece):
                self.plans[name] = plan
            elif piece.kind and (likeness := self.drafter.likenesses.get(name)):
                self.terrain.misshapen[name] = Piece(name, piece.kind, likeness, *KINDS[piece.kind])
        for name in sort_topologically(list(self.plans), self.list_supports, self.report_loop):
            self.settle_height(name)
        for name, form in self.forms.items():
            own = get_section(form, "openings").ids if form else {}
            for opening, label in own.items():
                self.claim_id(opening, label)
            if name in self.plans:
                self.add(name, self.plans[name], own)
            elif form.copy_ if form else _may_have_openings(self.forms.nodes[name]):
                self.terrain.whole = False
        return self.terrain

    def list_supports(self, name: str) -> list[str]:
        support = self.plans[name].traits.get("stands_on") if name in self.plans else None
        return [support] if support in self.plans else []

    def report_loop(self, names: list[str]) -> None:
        message = f"these stand on each other: {format_loop(names)}"
        self.report.tell(self.forms.ids[names[0]], LOOP, message, "give one of them an 'elevation', or none")
        del self.plans[names[0]]

    def settle_height(self, name: str) -> None:
        """Gives the plan its height and its elevation, or drops it if those cannot be known."""
        if (plan := self.plans.get(name)) is None or (form := self.forms[name]) is None:
            return
        traits = ({"height": FLOOR_THICKNESS} if plan.traits["kind"] == "floor" else {}) | plan.traits
        ways = [key for key in FOOTING if key in traits]
        key = form.key(ways[-1]) if ways and ways[-1] in form.given() else self.forms.ids[name]
        if ways[1:]:
            self.report.tell(key, CONFLICTING_KEYS, "'elevation' and 'stands_on' both say how high it is", "keep one")
        elif ways and "height" not in traits:
            self.report.tell(key, MISSING_KEY, f"with '{ways[0]}', {quoted(name)} needs a 'height' too")
        elif (
            elevation := self.find_support_top(name, form, plan)
            if ways == ["stands_on"]
            else traits.get("elevation", 0.0)
        ) is not None:
            self.plans[name] = plan._replace(traits=traits | {"elevation": elevation})
            return
        del self.plans[name]

    def find_support_top(self, name: str, form: PieceForm, plan: _Plan) -> float | None:
        """Returns the height of its support's top. A copy that inherits `stands_on` has its original's, anywhere."""
        support = plan.traits["stands_on"]
        node = form.node("stands_on") if form.stands_on else Unreadable(0, 0)
        if (
            not self.report.check_id(node, support, self.forms.ids, "piece")
            or (under := self.plans.get(support)) is None
        ):
            return None
        if "height" not in under.traits:
            self.report.tell(node, NOT_UNDERFOOT, f"{quoted(support)} has no top to stand on", "give it a 'height'")
            return None
        if form.stands_on and not within(under.drawing.shape(), plan.drawing.shape(), LENGTH):
            message, advice = f"{quoted(support)} is not under {quoted(name)}", "move one, or give an 'elevation'"
            self.report.tell(node, NOT_UNDERFOOT, message, advice, spot=plan.drawing.middle)
        return float(under.traits["elevation"] + under.traits["height"])

    def claim_id(self, name: str, label: Node) -> None:
        if name in self.terrain.labels:
            self.report.tell(label, DUPLICATE_ID, f"another piece or opening is called {quoted(name)}", "rename one")
        self.terrain.labels.setdefault(name, label)

    def plan(self, name: str, form: PieceForm) -> _Plan | None:
        failures = self.report.failures
        if not self.check_one_shape(name, form):
            return None
        plan = self.plan_copy(name, form, form.copy_) if form.copy_ else self.plan_original(name, form)
        if plan is None or self.report.failures > failures:
            return None
        return plan if self.drafter.check_within_limits(name, plan.drawing, 4 * len(plan.openings)) else None

    def check_one_shape(self, name: str, form: PieceForm) -> bool:
        label, shapes = self.forms.ids[name], self.drafter.list_shapes(name, form)
        if shapes and form.kind is None and "copy" not in shapes:
            self.report.tell(label, MISSING_KEY, f"{quoted(name)} needs a 'kind': {', '.join(KINDS)}")
        return len(shapes) == 1

    def plan_original(self, name: str, form: PieceForm) -> _Plan | None:
        drawing = self.drafter.draw(name, form)
        openings = self.read_openings(form) if form.openings and (form.line is not None or form.hollow) else {}
        if drawing is None or form.kind is None or openings is None:
            return None
        if openings:
            drawing = replace(drawing, marks=np.array([it.at for it in openings.values() if it.at]).reshape(-1, 2))
            check_opening_places(name, drawing, openings, self.report)
        return _Plan(drawing, _get_traits(form), openings)

    def read_openings(self, form: PieceForm) -> dict[str, OpeningForm] | None:
        failures = self.report.failures
        written: Named[OpeningForm] = get_section(form, "openings")
        for _, opening in written.readable():
            check_opening(opening, self.report)
        return dict(written.readable()) if self.report.failures == failures else None

    def plan_copy(self, name: str, form: PieceForm, original: str) -> _Plan | None:
        plan = self.plans.get(original)
        if (drawing := self.drafter.draw_copy(form, plan.drawing if plan else None)) is None or plan is None:
            return None
        openings = {f"{name}.{it.removeprefix(original + '.')}": opening for it, opening in plan.openings.items()}
        own = _get_traits(form)
        inherited = {key: it for key, it in plan.traits.items() if key not in FOOTING or own.keys().isdisjoint(FOOTING)}
        return _Plan(drawing, inherited | own, openings)

    def add(self, name: str, plan: _Plan, own_openings: Container[str]) -> None:
        label = self.forms.ids[name]
        if (shape := self.drafter.build_shape(name, plan.drawing)) is None:
            return
        sight, cover = KINDS[plan.traits["kind"]]
        traits: dict[str, Any] = {"sight": sight, "cover": cover} | plan.traits
        piece = Piece(name, shape=shape, **traits)
        # A hill that has a height hides just what is behind it.
        piece = replace(piece, sight="blocks") if piece.sight == "crests" and piece.height else piece
        self.terrain.pieces[name], self.terrain.drawings[name] = piece, plan.drawing
        if plan.openings:
            wall, openings = cut_openings(piece, plan.drawing, plan.openings, self.report)
            for opening in openings:
                if opening.id not in own_openings:
                    self.claim_id(opening.id, label)
                self.keep(opening.id, opening)
            self.keep(name, wall)

    def keep(self, name: str, piece: Piece | None) -> None:
        """Stores the piece, or forgets its id if nothing is left of it, as of a wall that is all door."""
        if piece and piece.shape.area:
            self.terrain.pieces[name] = piece
        else:
            self.terrain.pieces.pop(name, None)
            self.terrain.labels.pop(name, None)


def _may_have_openings(node: Node) -> bool:
    """Returns whether a piece that is set aside may hold other ids than its own."""
    if not isinstance(node, MappingNode) or get_values(node, "openings", "copy"):
        return True
    return any(isinstance(value, MappingNode) and not PieceForm.has_key(key.text) for key, value in node.entries())


def _get_traits(form: PieceForm) -> dict[str, Any]:
    return {key: value for key, value in form.given().items() if key in PIECE_TRAITS}
