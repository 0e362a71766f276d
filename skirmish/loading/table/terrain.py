"""From the `terrain` section to pieces: shapes checked, copies made, and openings cut."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from skirmish.document.tree import Mapping, Node, Unreadable, under
from skirmish.geometry.shapes import within
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.keys import CONFLICTING_KEYS, MISSING_KEY
from skirmish.loading.references import LOOP, in_order, loop_text
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import DUPLICATE_ID, Named, is_whole, section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.drafting import Drafter
from skirmish.loading.table.forms import FOOTING, PIECE_TRAITS, OpeningForm, PieceForm
from skirmish.loading.table.openings import check_opening, check_places, cut
from skirmish.loading.table.outlines import Drawing
from skirmish.problems import Check
from skirmish.table.things import FLOOR_THICKNESS, KINDS, Piece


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
        self.forms: Named[PieceForm] = section(form, "terrain")
        self.terrain = Terrain(labels=dict(self.forms.ids), whole=is_whole(form, "terrain"))
        self.plans: dict[str, _Plan] = {}
        self.drafter = Drafter(form, self.forms, "piece", report)

    def build(self) -> Terrain:
        for name, piece in self.drafter.originals_first():
            if plan := self.plan(name, piece):
                self.plans[name] = plan
            elif piece.kind and (likeness := self.drafter.likenesses.get(name)):
                self.terrain.misshapen[name] = Piece(name, piece.kind, likeness, *KINDS[piece.kind])
        for name in in_order(list(self.plans), self.support_of, self.report_tower):
            self.raise_up(name)
        for name, form in self.forms.items():
            own = section(form, "openings").ids if form else {}
            for opening, label in own.items():
                self.claim(opening, label)
            if name in self.plans:
                self.add(name, self.plans[name], own)
            elif form.copy_ if form else _may_have_openings(self.forms.nodes[name]):
                self.terrain.whole = False
        return self.terrain

    def support_of(self, name: str) -> list[str]:
        support = self.plans[name].traits.get("stands_on") if name in self.plans else None
        return [support] if support in self.plans else []

    def report_tower(self, names: list[str]) -> None:
        message = f"these stand on each other: {loop_text(names)}"
        self.report.tell(self.forms.ids[names[0]], LOOP, message, "give one of them an 'elevation', or none")
        del self.plans[names[0]]

    def raise_up(self, name: str) -> None:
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
            self.report.tell(node, NOT_UNDERFOOT, f"{quoted(support)} has no top to stand on", "give it a 'height'")
            return None
        if form.stands_on and not within(under.drawing.shape(), plan.drawing.shape(), LENGTH):
            message, advice = f"{quoted(support)} is not under {quoted(name)}", "move one, or give an 'elevation'"
            self.report.tell(node, NOT_UNDERFOOT, message, advice, spot=plan.drawing.middle)
        return float(under.traits["elevation"] + under.traits["height"])

    def claim(self, name: str, label: Node) -> None:
        if name in self.terrain.labels:
            self.report.tell(label, DUPLICATE_ID, f"another piece or opening is called {quoted(name)}", "rename one")
        self.terrain.labels.setdefault(name, label)

    def plan(self, name: str, form: PieceForm) -> _Plan | None:
        failures = self.report.failures
        if not self.has_one_shape(name, form):
            return None
        plan = self.copied(name, form, form.copy_) if form.copy_ else self.drawn(name, form)
        if plan is None or self.report.failures > failures:
            return None
        return plan if self.drafter.is_within_limits(name, plan.drawing, 4 * len(plan.openings)) else None

    def has_one_shape(self, name: str, form: PieceForm) -> bool:
        label, shapes = self.forms.ids[name], self.drafter.shapes_of(name, form)
        if shapes and form.kind is None and "copy" not in shapes:
            self.report.tell(label, MISSING_KEY, f"{quoted(name)} needs a 'kind': {', '.join(KINDS)}")
        return len(shapes) == 1

    def drawn(self, name: str, form: PieceForm) -> _Plan | None:
        drawing = self.drafter.drawn(name, form)
        openings = self.openings(form) if form.openings and (form.line is not None or form.hollow) else {}
        if drawing is None or form.kind is None or openings is None:
            return None
        if openings:
            drawing = replace(drawing, marks=np.array([it.at for it in openings.values() if it.at]).reshape(-1, 2))
            check_places(name, drawing, openings, self.report)
        return _Plan(drawing, _traits(form), openings)

    def openings(self, form: PieceForm) -> dict[str, OpeningForm] | None:
        failures = self.report.failures
        written: Named[OpeningForm] = section(form, "openings")
        for _, opening in written.readable():
            check_opening(opening, self.report)
        return dict(written.readable()) if self.report.failures == failures else None

    def copied(self, name: str, form: PieceForm, original: str) -> _Plan | None:
        plan = self.plans.get(original)
        if (drawing := self.drafter.copied(form, plan.drawing if plan else None)) is None or plan is None:
            return None
        openings = {f"{name}.{it.removeprefix(original + '.')}": opening for it, opening in plan.openings.items()}
        own = _traits(form)
        inherited = {key: it for key, it in plan.traits.items() if key not in FOOTING or own.keys().isdisjoint(FOOTING)}
        return _Plan(drawing, inherited | own, openings)

    def add(self, name: str, plan: _Plan, own_openings: Container[str]) -> None:
        label = self.forms.ids[name]
        if (shape := self.drafter.shape(name, plan.drawing)) is None:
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


def _may_have_openings(node: Node) -> bool:
    """Returns whether a piece that is set aside may hold other ids than its own."""
    if not isinstance(node, Mapping) or under(node, "openings", "copy"):
        return True
    return any(isinstance(value, Mapping) and not PieceForm.has_key(key.text) for key, value in node.entries())


def _traits(form: PieceForm) -> dict[str, Any]:
    return {key: value for key, value in form.given().items() if key in PIECE_TRAITS}
