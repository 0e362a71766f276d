"""From the `terrain` section to pieces: shapes checked, copies made, storeys built and openings cut."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from skirmish.errors import Check
from skirmish.files.diagnostics import LOOP, Report, format_loop, quoted, sort_topologically
from skirmish.files.schema import CONFLICTING_KEYS, DUPLICATE_ID, MISSING_KEY, Named, get_section, is_whole
from skirmish.files.yaml_tree import MappingNode, Node, Unreadable, get_values
from skirmish.geometry.shapes import Shape, within
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.openings import check_opening, check_opening_places, cut_openings
from skirmish.loading.schema import FOOTING, PIECE_TRAITS, STOREY_KEYS, OpeningForm, PieceForm, TableForm
from skirmish.loading.shapes import Drafter, Drawing, has_walls
from skirmish.loading.storeys import STOREY_HEIGHT, Building, Part, check_storeys
from skirmish.tabletop.model import FLOOR_THICKNESS, KINDS, Effects, Piece, get_usual_effects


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
    storeys: dict[str, Any]  # the keys of a building that has them

    def build_storeys(self, name: str) -> Building | None:
        """Returns the building, if it has storeys. Its stairs are the last of its drawing's marks."""
        if "storeys" not in self.storeys:
            return None
        height = self.traits.get("height", self.storeys["storeys"] * STOREY_HEIGHT)
        stairs: dict[str, Any] = {"stairs": tuple(self.drawing.marks[-1].tolist())} if "stairs" in self.storeys else {}
        return Building(name, self.drawing, self.openings, height, **self.storeys | stairs)


def build_terrain(form: TableForm, report: Report) -> Terrain:
    return _Builder(form, report).build()


NOT_UNDERFOOT = Check(
    "not-underfoot",
    "A `stands_on` names a piece that has no `height`, or that is not under the model, the piece or the objective.",
    topic="table",
    example="terrain: {bridge: {kind: floor, rect: {at: [5, 5], size: [6, 2]}, elevation: 3}}\n"
    "models: {spy: {at: [5, «8→5»], stands_on: bridge}}",
)


class _Builder:
    def __init__(self, form: TableForm, report: Report) -> None:
        self.report = report
        self.forms: Named[PieceForm] = get_section(form, "terrain")
        self.terrain = Terrain(labels=dict(self.forms.ids), whole=is_whole(form, "terrain"))
        self.plans: dict[str, _Plan] = {}
        self.parts: dict[str, dict[str, Part]] = {}  # of each building with storeys
        self.owners: dict[str, str] = {}  # of each of those parts
        self.drafter = Drafter(form, self.forms, "piece", report)

    def build(self) -> Terrain:
        for name, piece in self.drafter.sort_originals_first():
            if plan := self.plan_piece(name, piece):
                self.plans[name] = plan
            elif piece.kind and (likeness := self.drafter.likenesses.get(name)):
                self.terrain.misshapen[name] = Piece(name, piece.kind, likeness, *KINDS[piece.kind])
        for name in self.plans:
            self.raise_storeys(name)
        for name in sort_topologically(list(self.plans), self.list_supports, self.break_loop):
            self.settle_height(name)
        for name, form in self.forms.items():
            own = get_section(form, "openings").ids if form else {}
            for opening, label in own.items():
                self.claim_id(opening, label)
            if name in self.plans:
                self.add_piece(name, self.plans[name], own)
            elif (form.copy_ or form.storeys) if form else _may_have_openings(self.forms.nodes[name]):
                self.terrain.whole = False
        return self.terrain

    def raise_storeys(self, name: str) -> None:
        """Gives the plan of a building with storeys its height, its windows and its parts."""
        if building := (plan := self.plans[name]).build_storeys(name):
            drawing, openings = building.lay_out_openings()
            traits = plan.traits | {key: getattr(building, key) for key in ("height", "storeys", "stairs")}
            self.plans[name], self.parts[name] = _Plan(drawing, traits, openings, plan.storeys), building.list_parts()
            self.owners |= dict.fromkeys(self.parts[name], name)

    def list_supports(self, name: str) -> list[str]:
        support = self.plans[name].traits.get("stands_on", "") if name in self.plans else ""
        support = self.owners.get(support, support)
        return [support] if support in self.plans else []

    def plan_part(self, name: str) -> _Plan | None:
        """Returns the plan of a floor, a roof or a parapet, once its building's height is settled."""
        if (whole := self.plans.get(owner := self.owners[name])) is None or "elevation" not in whole.traits:
            return None
        kind, drawing, elevation, height = self.parts[owner][name]
        traits = {key: it for key, it in whole.traits.items() if key in Effects._fields} | {"kind": kind}
        traits |= {"elevation": whole.traits["elevation"] + elevation, "height": height, "building": owner}
        return _Plan(drawing, traits, {}, whole.storeys)

    def break_loop(self, names: list[str]) -> None:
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
        else:
            elevation = self.find_support_top(name, form, plan) if "stands_on" in ways else traits.get("elevation", 0.0)
            if elevation is not None:
                self.plans[name] = plan._replace(traits=traits | {"elevation": elevation})
                return
        del self.plans[name]

    def find_support_top(self, name: str, form: PieceForm, plan: _Plan) -> float | None:
        """Returns the height of its support's top. A copy that inherits `stands_on` has its original's, anywhere."""
        support = plan.traits["stands_on"]
        node = form.node("stands_on") if form.stands_on else Unreadable(0, 0)
        support = f"{support}.roof" if f"{support}.roof" in self.owners else support
        if support not in self.owners and support.rpartition(".")[0] in self.forms.keys() - self.plans.keys():
            return None  # it may be a part of a building that is set aside
        ids = self.forms.ids | {part: self.forms.ids[owner] for part, owner in self.owners.items()}
        if not self.report.check_id(node, support, ids, "piece"):
            return None
        if (under := self.plan_part(support) if support in self.owners else self.plans.get(support)) is None:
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

    def plan_piece(self, name: str, form: PieceForm) -> _Plan | None:
        failures = self.report.failures
        if not self.drafter.check_one_shape(name, form, "kind", f": {', '.join(KINDS)}"):
            return None
        plan = self.plan_copy(name, form, form.copy_) if form.copy_ else self.plan_original(name, form)
        if plan and self.report.failures == failures:
            self.check_plan(name, form, plan)
        if plan is None or self.report.failures > failures:
            return None
        return plan if self.drafter.check_within_limits(name, plan.drawing, 4 * len(plan.openings)) else None

    def check_plan(self, name: str, form: PieceForm, plan: _Plan) -> None:
        """Reports the storeys and the openings that do not fit. A copy's openings are as sound as its original's."""
        failures, building = self.report.failures, plan.build_storeys(name)
        check_storeys(form, self.forms.ids[name], plan.traits["kind"], building, self.report)
        if plan.openings and not form.copy_ and self.report.failures == failures:
            listed = replace(building, windows=False).lay_out_openings() if building else (plan.drawing, plan.openings)
            check_opening_places(name, *listed, self.report)

    def plan_original(self, name: str, form: PieceForm) -> _Plan | None:
        drawing = self.drafter.draw(name, form)
        openings = dict(form.openings.readable()) if form.openings and (form.line or has_walls(form)) else {}
        for opening in openings.values():
            check_opening(opening, self.report)
        if drawing is None or form.kind is None:
            return None
        marks = [at for at in (*(opening.at for opening in openings.values()), form.stairs) if at]
        drawing = replace(drawing, marks=np.array(marks).reshape(-1, 2))
        return _Plan(drawing, _pick_keys(form, PIECE_TRAITS), openings, _pick_keys(form, STOREY_KEYS))

    def plan_copy(self, name: str, form: PieceForm, original: str) -> _Plan | None:
        plan = self.plans.get(original)
        if (drawing := self.drafter.draw_copy(form, plan.drawing if plan else None)) is None or plan is None:
            return None
        openings = {f"{name}.{it.removeprefix(original + '.')}": opening for it, opening in plan.openings.items()}
        own = _pick_keys(form, PIECE_TRAITS)
        inherited = {key: it for key, it in plan.traits.items() if key not in FOOTING or own.keys().isdisjoint(FOOTING)}
        drawing = replace(drawing, marks=np.vstack([drawing.marks, form.stairs])) if form.stairs else drawing
        return _Plan(drawing, inherited | own, openings, plan.storeys | _pick_keys(form, STOREY_KEYS))

    def add_piece(self, name: str, plan: _Plan, own_openings: Container[str]) -> None:
        label = self.forms.ids[name]
        if (shape := self.drafter.build_shape(name, plan.drawing)) is None:
            return
        piece = _build_piece(name, shape, plan)
        self.terrain.pieces[name], self.terrain.drawings[name] = piece, plan.drawing
        if plan.openings:
            wall, openings = cut_openings(piece, plan.drawing, plan.openings, self.report)
            for opening in openings:
                if opening.id not in own_openings:
                    self.claim_id(opening.id, label)
                self.store_piece(opening.id, opening)
            self.store_piece(name, wall)
        for part in self.parts.get(name, ()):
            if its := self.plan_part(part):
                self.claim_id(part, label)
                self.store_piece(part, _build_piece(part, its.drawing.shape(), its))

    def store_piece(self, name: str, piece: Piece | None) -> None:
        """Stores the piece, or forgets its id if nothing is left of it, as of a wall that is all door."""
        if piece and piece.shape.area:
            self.terrain.pieces[name] = piece
        else:
            self.terrain.pieces.pop(name, None)
            self.terrain.labels.pop(name, None)


def _may_have_openings(node: Node) -> bool:
    """Returns whether a piece that is set aside may hold other ids than its own."""
    if not isinstance(node, MappingNode) or get_values(node, "openings", "copy", "storeys"):
        return True
    return any(isinstance(value, MappingNode) and not PieceForm.has_key(key.text) for key, value in node.entries())


def _pick_keys(form: PieceForm, wanted: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in form.given().items() if key in wanted}


def _build_piece(name: str, shape: Shape, plan: _Plan) -> Piece:
    """Returns the piece, with its kind's effects wherever it gives none of its own."""
    traits, kind = plan.traits, plan.traits["kind"]
    is_a_wall = (plan.drawing.form == "line" or plan.drawing.walls) and ("height" in traits or plan.openings)
    usual = get_usual_effects(kind, has_height="height" in traits, is_a_wall=bool(is_a_wall))
    sight, movement = traits.get("sight", usual.sight), usual.movement
    if sight == "crests" and kind == "hill":
        sight = usual.sight
    if sight == "blocks" and kind != "smoke":
        movement = "blocks"
    elif sight == "crests" and movement == "blocks" and kind != "impassable":
        movement = "rough" if kind == "ruin" else "clear"
    # Until movement was a property of its own, a piece was solid only if its kind or its key blocked sight.
    was_solid = traits.get("sight", KINDS[kind].sight) in ("blocks", "crests")
    is_meant = was_solid or "movement" in traits or plan.storeys or kind == "impassable"
    is_lenient = movement == "blocks" and not is_meant
    effects: dict[str, Any] = {"cover": usual.cover, "movement": movement} | traits | {"sight": sight}
    return Piece(name, shape=shape, is_lenient=is_lenient, **effects)
