"""From the `terrain` section to pieces: shapes checked, copies made, and openings cut."""

import math
from collections.abc import Container
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from skirmish.document.tree import Node
from skirmish.geometry.shapes import Patch, Shape
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.forms import ANY_KEY
from skirmish.loading.references import in_order, loop_text
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, is_whole, section
from skirmish.loading.table import outlines
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import PIECE_TRAITS, OpeningForm, PieceForm, RectForm
from skirmish.loading.table.limits import MOST_VERTICES, too_many_vertices
from skirmish.loading.table.outlines import Drawing
from skirmish.problems import inches
from skirmish.table.position import FARTHEST
from skirmish.table.things import KINDS, Piece

_SHAPES = ("rect", "circle", "polygon", "line", "copy")
_GOES_WITH = {"holes": "polygon", "width": "line", "openings": "line", "mirror": "copy", "shift": "copy"}
_MIRRORS = {"point": (-1.0, -1.0), "x": (-1.0, 1.0), "y": (1.0, -1.0)}


@dataclass
class Terrain:
    """`labels` has every id as written, even of a piece that could not be built. `whole` says that it lacks none."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    labels: dict[str, Node] = field(default_factory=dict)
    lines: dict[str, Drawing] = field(default_factory=dict)
    misshapen: dict[str, Piece] = field(default_factory=dict)  # only to be shown: nothing is checked against them
    whole: bool = True


@dataclass(frozen=True)
class _Plan:
    """All that a copy takes from its original."""

    drawing: Drawing
    traits: dict[str, Any]
    openings: dict[str, OpeningForm]


def build_terrain(form: TableForm, report: Report) -> Terrain:
    return _Builder(form, report).build()


class _Builder:
    def __init__(self, form: TableForm, report: Report) -> None:
        self.scenario, self.report = form, report
        self.forms: Named[PieceForm] = section(form, "terrain")
        self.terrain = Terrain(labels=dict(self.forms.ids), whole=is_whole(form, "terrain"))
        self.plans: dict[str, _Plan] = {}
        self.vertices = 0

    def build(self) -> Terrain:
        for name in in_order(self.forms, self.original_of, self.report_loop):
            if (form := self.forms[name]) and (plan := self.plan(name, form)):
                self.plans[name] = plan
        for name, form in self.forms.items():
            own = section(form, "openings").ids if form else {}
            for opening, label in own.items():
                self.claim(opening, label)
            if name in self.plans:
                self.add(name, self.plans[name], own)
            elif form is None or form.mentions("copy") or not is_whole(form, "openings"):
                self.terrain.whole = False
        return self.terrain

    def original_of(self, name: str) -> list[str]:
        form = self.forms[name]
        return [form.copy_] if form and form.copy_ and form.copy_ in self.forms else []

    def report_loop(self, names: list[str]) -> None:
        message = f"these are copies of each other: {loop_text(names)}"
        self.report.error(self.forms.ids[names[0]], "loop", message, "give one of them a shape of its own")

    def claim(self, name: str, label: Node) -> None:
        if name in self.terrain.labels:
            self.report.error(label, "duplicate-id", f"another piece or opening is called {quoted(name)}", "rename one")
        self.terrain.labels.setdefault(name, label)

    def plan(self, name: str, form: PieceForm) -> _Plan | None:
        failures = self.report.failures
        if not self.has_one_shape(name, form):
            return None
        plan = self.copied(name, form, form.copy_) if form.copy_ else self.drawn(name, form)
        if plan is None or self.report.failures > failures or not form.origin.broken <= {ANY_KEY, "cover", "note"}:
            return None
        self.vertices += plan.drawing.vertices + 4 * len(plan.openings)
        if self.vertices > MOST_VERTICES:
            raise too_many_vertices(self.forms.ids[name])
        if np.abs(plan.drawing.rings[0]).max() > FARTHEST:
            self.report.error(
                self.forms.ids[name], "too-far", f'{quoted(name)} reaches beyond {FARTHEST:,}"', "move it"
            )
            return None
        return plan

    def has_one_shape(self, name: str, form: PieceForm) -> bool:
        label = self.forms.ids[name]
        shapes = [key for key in _SHAPES if form.mentions(key)]
        if len(written := [key for key in form.origin.pairs if key in shapes]) > 1:
            message = f"a piece has one shape, and this has '{written[0]}' and '{written[1]}'"
            self.report.error(form.key(written[1]), "conflicting-keys", message, "make it two pieces")
        elif not shapes and ANY_KEY not in form.origin.broken:
            message = f"{quoted(name)} needs a shape: rect, circle, polygon or line, as in {form.example}"
            self.report.error(label, "missing-key", message)
        elif len(shapes) == 1:
            for key, shape in (*_GOES_WITH.items(), ("rotation", "copy")):
                if form[key] is not None and shape not in shapes:
                    advice = "put it inside the rect" if (key, *shapes) == ("rotation", "rect") else "delete it"
                    message = f"'{key}' goes with '{shape}', and not beside '{shapes[0]}'"
                    self.report.error(form.key(key), "conflicting-keys", message, advice)
        if not (form.mentions("kind") or "copy" in shapes or ANY_KEY in form.origin.broken) and shapes:
            self.report.error(label, "missing-key", f"{quoted(name)} needs a 'kind': {', '.join(KINDS)}")
        return len(shapes) == 1

    def drawn(self, name: str, form: PieceForm) -> _Plan | None:
        drawing = None
        if form.rect:
            drawing = self.rectangle(form.rect)
        elif form.circle:
            drawing = Drawing("circle", (np.array([form.circle.at]),), form.circle.diameter)
        elif form.polygon is not None:
            drawing = self.polygon(name, form, [np.array(ring) for ring in (form.polygon, *(form.holes or ()))])
        elif form.line is not None:
            drawing = self.line(name, form, np.array(form.line))
        openings = self.openings(name, form, drawing) if form.openings and form.mentions("line") else {}
        if drawing is None or form.kind is None or openings is None:
            return None
        return _Plan(drawing, _traits(form), openings)

    def rectangle(self, rect: RectForm) -> Drawing | None:
        if check_anchor(rect, self.report) and rect.origin.sound and (anchor := rect.at or rect.corner):
            return outlines.rectangle(anchor, rect.size, rect.rotation or 0, by_corner=rect.at is None)
        return None

    def polygon(self, name: str, form: PieceForm, rings: list[outlines.Ring]) -> Drawing | None:
        for index, ring in enumerate(rings):
            if outlines.is_flat(ring):
                what, key = (f"a hole in {quoted(name)}", "holes") if index else (quoted(name), "polygon")
                message = f"{what} has no area"
                advice = "give three or more corners that are not in a row, or use 'line'"
                self.report.error(
                    form.node(key), "no-area", message, advice, spot=tuple(ring[0]) if len(ring) else None
                )
                return None
        if (found := outlines.flaw(shapely.Polygon(rings[0], rings[1:]))) is None:
            return Drawing("polygon", tuple(rings))
        if form.kind and (likeness := outlines.likeness(rings)).area:
            self.terrain.misshapen[name] = Piece(name, form.kind, Patch(likeness), *KINDS[form.kind])
        if crossing := outlines.flaw(shapely.Polygon(rings[0])):
            x, y = crossing[1]
            message = f"{quoted(name)} crosses itself at [{x:g}, {y:g}]"
            advice = "list its corners in order round the edge"
            self.report.error(form.node("polygon"), "self-crossing", message, advice, spot=(x, y))
        else:
            x, y = found[1]
            message = f"a hole goes wrong at [{x:g}, {y:g}]"
            advice = f"keep each inside {quoted(name)}, and clear of every edge"
            self.report.error(form.node("holes"), "bad-hole", message, advice, spot=(x, y))
        return None

    def line(self, name: str, form: PieceForm, points: outlines.Ring) -> Drawing | None:
        if outlines.crossings(points) > outlines.MOST_CROSSINGS:
            message = f"{quoted(name)} crosses itself thousands of times"
            self.report.error(form.node("line"), "self-crossing", message, "list its points in order along it")
            return None
        if len(points) > 1 and np.ptp(points, axis=0).max() > LENGTH:
            return Drawing("line", (points,), form.width or outlines.LINE_WIDTH)
        self.report.error(form.node("line"), "no-area", f"{quoted(name)} has no length", "give two different points")
        return None

    def openings(self, name: str, form: PieceForm, line: Drawing | None) -> dict[str, OpeningForm] | None:
        failures, length = self.report.failures, outlines.distances_along(line.rings[0])[-1] if line else math.inf
        written: Named[OpeningForm] = section(form, "openings")
        along = sorted(written.readable(), key=lambda entry: entry[1].from_)
        for opening, it in along:
            if (end := it.from_ + it.width) > length + LENGTH:
                message = f"{quoted(opening)} ends {inches(end)} along {quoted(name)}, which is {inches(length)} long"
                self.report.error(it.node("from"), "bad-opening", message, "lessen its 'from' or its 'width'")
            check_opens(it, self.report)
        for (first, before), (second, after) in pairwise(along):
            if (shared := before.from_ + before.width - after.from_) > LENGTH:
                message = f"{quoted(second)} overlaps {quoted(first)} by {inches(shared)}"
                self.report.error(after.node("from"), "bad-opening", message, "move one along the line")
        sound = self.report.failures == failures and all(it and it.origin.sound for it in written.values())
        return dict(written.readable()) if sound else None

    def copied(self, name: str, form: PieceForm, original: str) -> _Plan | None:
        self.report.knows(form.node("copy"), original, self.forms.ids, "piece to copy called")
        board = self.scenario.board
        if form.mirror and board is None and not self.scenario.mentions("board"):
            message = "a mirror works through the board's centre"
            advice = "add a 'board', or use 'shift' and 'rotation'"
            self.report.error(form.node("mirror"), "missing-key", message, advice)
        if (plan := self.plans.get(original)) is None or (form.mirror and board is None):
            return None
        drawing = plan.drawing
        if form.mirror and board:
            drawing = drawing.mirrored(_MIRRORS[form.mirror], (board.width / 2, board.depth / 2))
        drawing = drawing.turned(form.rotation or 0, drawing.middle).shifted(form.shift or (0, 0))
        openings = {f"{name}.{it.removeprefix(original + '.')}": opening for it, opening in plan.openings.items()}
        return _Plan(drawing, plan.traits | _traits(form), openings)

    def add(self, name: str, plan: _Plan, own_openings: Container[str]) -> None:
        label, shape = self.forms.ids[name], plan.drawing.shape()
        if not shape.is_round and not (shape.area > 0 and shape.core.is_valid):
            self.report.error(
                label, "no-area", f"{quoted(name)} is too small or too thin to have an area", "enlarge it"
            )
            return
        sight, cover = KINDS[plan.traits["kind"]]
        traits: dict[str, Any] = {"sight": sight, "cover": cover} | plan.traits
        piece = self.terrain.pieces[name] = Piece(name, shape=shape, **traits)
        if plan.drawing.form == "line":
            self.terrain.lines[name] = plan.drawing
        if plan.openings and isinstance(shape, Patch):
            spans = [(opening.from_, opening.from_ + opening.width) for opening in plan.openings.values()]
            rest, parts = outlines.cut_out(plan.drawing, shape.core, spans)
            for (opening, form), part in zip(plan.openings.items(), parts, strict=True):
                if opening not in own_openings:
                    self.claim(opening, label)
                self.keep(_opening(opening, form, Patch(part), piece))
            self.keep(replace(piece, shape=Patch(rest)))

    def keep(self, piece: Piece) -> None:
        """A wall that is all door leaves no piece of its own."""
        if piece.shape.area:
            self.terrain.pieces[piece.id] = piece
        else:
            self.terrain.pieces.pop(piece.id, None)
            self.terrain.labels.pop(piece.id, None)


def _traits(form: PieceForm) -> dict[str, Any]:
    return {key: value for key, value in form.given().items() if key in PIECE_TRAITS}


def check_anchor(rect: RectForm, report: Report) -> bool:
    """Whether it is placed in just one way."""
    ways = [key for key in ("at", "corner") if rect.mentions(key)]
    if len(ways) == 2 and all(key in rect.origin.pairs for key in ways):
        report.error(rect.key("corner"), "conflicting-keys", "a rect has 'at' or 'corner'", "keep one of them")
    elif not ways and ANY_KEY not in rect.origin.broken:
        report.error(rect.origin.node, "missing-key", "a rect needs 'at', its centre, or 'corner'")
    return len(ways) == 1


def check_opens(opening: OpeningForm, report: Report) -> None:
    if opening.open is not None and opening.kind == "window":
        report.error(opening.key("open"), "conflicting-keys", "only a door is open or closed", "delete 'open'")


def _opening(name: str, form: OpeningForm, shape: Shape, wall: Piece) -> Piece:
    if form.kind == "window":
        return Piece(name, form.kind, shape, *KINDS["barricade"], part_of=wall.id)
    sight, cover = KINDS["open"] if form.open else (wall.sight, wall.cover)
    return Piece(name, form.kind, shape, sight, cover, part_of=wall.id)
