"""From the `terrain` section to pieces: shapes checked, copies made, and openings cut."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely

from skirmish.document.tree import Node, Unreadable
from skirmish.geometry.shapes import Patch, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.forms import ANY_KEY
from skirmish.loading.references import in_order, loop_text
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import Named, is_whole, section
from skirmish.loading.table import outlines
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import FOOTING, PIECE_TRAITS, OpeningForm, PieceForm, RectForm
from skirmish.loading.table.limits import MOST_VERTICES, too_many_vertices
from skirmish.loading.table.openings import check_opening, check_places, cut
from skirmish.loading.table.outlines import Drawing
from skirmish.problems import inches
from skirmish.table.position import FARTHEST
from skirmish.table.things import FLOOR_THICKNESS, KINDS, Piece

_SHAPES = ("rect", "circle", "polygon", "line", "copy")
_GOES_WITH = {"holes": "polygon", "width": "line", "openings": "line", "mirror": "copy", "shift": "copy"}
_MIRRORS = {"point": (-1.0, -1.0), "x": (-1.0, 1.0), "y": (1.0, -1.0)}


@dataclass
class Terrain:
    """`labels` has every id as written, even of a piece that could not be built. `whole` says that it lacks none."""

    pieces: dict[str, Piece] = field(default_factory=dict)
    labels: dict[str, Node] = field(default_factory=dict)
    drawings: dict[str, Drawing] = field(default_factory=dict)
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
        for name in in_order(list(self.plans), self.support_of, self.report_tower):
            self.raise_up(name)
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

    def support_of(self, name: str) -> list[str]:
        support = self.plans[name].traits.get("stands_on") if name in self.plans else None
        return [support] if support in self.plans else []

    def report_tower(self, names: list[str]) -> None:
        message = f"these stand on each other: {loop_text(names)}"
        self.report.error(self.forms.ids[names[0]], "loop", message, "give one of them an 'elevation', or none")
        del self.plans[names[0]]

    def raise_up(self, name: str) -> None:
        """Gives the plan its height and its elevation, or drops it if those cannot be known."""
        if (plan := self.plans.get(name)) is None or (form := self.forms[name]) is None:
            return
        traits = ({"height": FLOOR_THICKNESS} if plan.traits["kind"] == "floor" else {}) | plan.traits
        ways = [key for key in FOOTING if key in traits]
        key = form.key(ways[-1]) if ways and ways[-1] in form.given() else self.forms.ids[name]
        if ways[1:]:
            self.report.error(
                key, "conflicting-keys", "'elevation' and 'stands_on' both say how high it is", "keep one"
            )
        elif ways and "height" not in traits:
            self.report.error(key, "missing-key", f"with '{ways[0]}', {quoted(name)} needs a 'height' too")
        elif (
            elevation := self.top_under(name, form, plan) if ways == ["stands_on"] else traits.get("elevation", 0.0)
        ) is not None:
            self.plans[name] = replace(plan, traits=traits | {"elevation": elevation})
            return
        del self.plans[name]

    def top_under(self, name: str, form: PieceForm, plan: _Plan) -> float | None:
        """A copy that has only inherited its `stands_on` is as high as its original, wherever it is."""
        support = plan.traits["stands_on"]
        node = form.node("stands_on") if form.stands_on else Unreadable(0, 0)
        if not self.report.knows(node, support, self.forms.ids, "piece") or (under := self.plans.get(support)) is None:
            return None
        if "height" not in under.traits:
            self.report.error(node, "not-underfoot", f"{quoted(support)} has no top to stand on", "give it a 'height'")
            return None
        if form.stands_on and not within(under.drawing.shape(), plan.drawing.shape(), LENGTH):
            message, advice = f"{quoted(support)} is not under {quoted(name)}", "move one, or give an 'elevation'"
            self.report.error(node, "not-underfoot", message, advice, spot=plan.drawing.middle)
        return float(under.traits["elevation"] + under.traits["height"])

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
        elif shapes == ["copy"] and form.hollow is not None:
            self.report.error(form.key("hollow"), "conflicting-keys", "a copy has its original's shape", "delete it")
        elif len(shapes) == 1:
            may_be_hollow = form.mentions("hollow") and form.hollow is not False
            for key, shape in (*_GOES_WITH.items(), ("rotation", "copy")):
                if form[key] is not None and shape not in shapes and not (shape == "line" and may_be_hollow):
                    advice = "put it inside the rect" if (key, *shapes) == ("rotation", "rect") else "delete it"
                    if shape == "line" and shapes != ["copy"]:
                        advice = "add 'hollow: true' to give it walls, or delete it"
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
        if drawing and form.hollow:
            drawing = self.hollowed(name, form, drawing)
        openings = self.openings(form) if form.openings and (form.mentions("line") or form.hollow) else {}
        if drawing is None or form.kind is None or openings is None:
            return None
        if openings:
            drawing = replace(drawing, marks=np.array([it.at for it in openings.values() if it.at]).reshape(-1, 2))
            check_places(name, drawing, openings, self.report)
        return _Plan(drawing, _traits(form), openings)

    def hollowed(self, name: str, form: PieceForm, drawing: Drawing) -> Drawing | None:
        walls = form.width or outlines.LINE_WIDTH
        if drawing.form == "line":
            self.report.error(form.key("hollow"), "conflicting-keys", "a line has no inside", "delete 'hollow'")
        elif not drawing.inside(walls).area:
            message = f"walls {inches(walls)} thick leave no room inside {quoted(name)}"
            self.report.error(form.node("hollow"), "no-area", message, "give it a smaller 'width'")
        else:
            return replace(drawing, walls=walls)
        return None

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

    def openings(self, form: PieceForm) -> dict[str, OpeningForm] | None:
        failures = self.report.failures
        written: Named[OpeningForm] = section(form, "openings")
        for _, opening in written.readable():
            check_opening(opening, self.report)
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
        own = _traits(form)
        inherited = {key: it for key, it in plan.traits.items() if key not in FOOTING or own.keys().isdisjoint(FOOTING)}
        return _Plan(drawing, inherited | own, openings)

    def add(self, name: str, plan: _Plan, own_openings: Container[str]) -> None:
        label, shape = self.forms.ids[name], plan.drawing.shape()
        if not shape.is_round and not (shape.area > 0 and shape.core.is_valid):
            self.report.error(
                label, "no-area", f"{quoted(name)} is too small or too thin to have an area", "enlarge it"
            )
            return
        sight, cover = KINDS[plan.traits["kind"]]
        traits: dict[str, Any] = {"sight": sight, "cover": cover} | plan.traits
        piece = Piece(name, shape=shape, **traits)
        # A hill that has a height hides just what is behind it.
        piece = replace(piece, sight="blocks") if piece.sight == "crests" and piece.height else piece
        self.terrain.pieces[name], self.terrain.drawings[name] = piece, plan.drawing
        if plan.openings:
            wall, openings = cut(piece, plan.drawing, plan.openings, self.report)
            for opening in openings:
                if opening.id not in own_openings:
                    self.claim(opening.id, label)
                self.keep(opening.id, opening)
            self.keep(name, wall)

    def keep(self, name: str, piece: Piece | None) -> None:
        """A wall that is all door leaves no piece of its own."""
        if piece and piece.shape.area:
            self.terrain.pieces[name] = piece
        else:
            self.terrain.pieces.pop(name, None)
            self.terrain.labels.pop(name, None)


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
