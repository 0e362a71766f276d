"""Standing models on the table, each after whatever it is measured from, and checking where they end up."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from skirmish.geometry.shapes import Disc, Footprint, Hull, Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.layers import Layer
from skirmish.loading.references import in_order, loop_text
from skirmish.loading.report import Report, quoted
from skirmish.loading.table.forms import TapeForm
from skirmish.problems import inches
from skirmish.table.moving import Tape, brought_to_touch, in_contact, set_down, too_far_to_touch, turned_towards
from skirmish.table.placement import Fault, each_fault
from skirmish.table.position import FARTHEST, Table
from skirmish.table.things import STANDARD_BASE, Model

_AS_GIVEN = frozenset({"arc", "side", "defence", "health"})

# A model is first set down where it is written to be, and then slid to what it touches.
Step = tuple[Literal["set down", "slide"], str]


@dataclass(slots=True)
class Draft:
    """A model's keys, and the entry to blame for them."""

    values: dict[str, Any]
    entry: Layer

    @property
    def origin(self) -> str | None:
        """The model that it is measured from."""
        at = self.values["at"]
        return at.from_ if isinstance(at, TapeForm) and isinstance(at.from_, str) else None

    @property
    def faces(self) -> str | None:
        facing = self.values.get("facing")
        return facing if isinstance(facing, str) else None


def position(at: Point | TapeForm) -> Point | Tape:
    return at if isinstance(at, tuple) else Tape(at.from_, at.distance, at.bearing)


def called(name: str) -> str:
    return quoted(name) if name else "this model"


def body_fits(name: str, draft: Draft, report: Report) -> bool:
    values = draft.values
    room = min(values["hull"]) if "hull" in values else values.get("base", STANDARD_BASE)
    if values.get("body", 0) <= room + LENGTH:
        return True
    footprint = "hull" if "hull" in values else "base"
    message = f"the body of {called(name)} is {inches(values['body'] - room)} wider than its {footprint}"
    report.error(draft.entry.where("body", footprint), "body-too-large", message, "make it smaller, or leave it out")
    return False


def _model(name: str, values: dict[str, Any], at: Point) -> Model:
    facing = None if isinstance(facing := values.get("facing"), str) else facing
    footprint: Footprint
    if "hull" in values:
        footprint = Hull(at, values["hull"][0], values["hull"][1], facing or 0.0)
    else:
        footprint = Disc(at, values.get("base", STANDARD_BASE) / 2)
    return Model(
        name,
        footprint,
        Disc(at, values["body"] / 2) if "body" in values else footprint,
        facing,
        statuses=tuple(dict.fromkeys(values["statuses"])) if "statuses" in values else (),
        attacks=tuple(dict.fromkeys(values["attacks"])) if "attacks" in values else (),
        **{key: values[key] for key in _AS_GIVEN.intersection(values)},
    )


class Arrangement:
    """The drafts as models, among those of `table` that they do not replace.

    A draft that depends on something broken is left out. `blamed` holds those whose position is already reported.
    """

    def __init__(self, table: Table, drafts: dict[str, Draft], report: Report) -> None:
        self.table, self.drafts, self.report = table, drafts, report
        self.models: dict[str, Model] = {}
        self.blamed: set[str] = set()
        for name, draft in drafts.items():
            if isinstance(at := draft.values["at"], tuple):
                self.models[name] = _model(name, draft.values, at)
        if any(draft.faces or "touching" in draft.values for draft in drafts.values()) or len(self.models) < len(
            drafts
        ):
            self._follow_references()

    def _follow_references(self) -> None:
        self._order = {name: index for index, name in enumerate(self.drafts)}
        self._written = dict(self.models)
        self.models = {}
        steps: list[Step] = [("slide", name) for name in self.drafts]
        for step, name in in_order(steps, self._needs, self._report_loop):
            (self._slide if step == "slide" else self._set_down)(name, self.drafts[name])
        self.models = {name: self._finished(name, self.models[name]) for name in self.drafts if name in self.models}

    def _needs(self, step: Step) -> Iterator[Step]:
        name, draft = step[1], self.drafts[step[1]]
        if step[0] == "slide":
            yield "set down", name
            if (touched := draft.values.get("touching")) in self.drafts:
                yield "slide" if self._order[touched] < self._order[name] else "set down", touched
            return
        if draft.origin in self.drafts:
            yield "slide", draft.origin
        if "hull" in draft.values and draft.faces in self.drafts and draft.faces not in self._written:
            yield "set down", draft.faces

    def _report_loop(self, steps: list[Step]) -> None:
        names = [name for _, name in steps]
        first = next(name for name in names if self.drafts[name].origin)
        message = f"these are placed by each other: {loop_text(names)}"
        self.report.error(self.drafts[first].entry.where("at"), "loop", message, "give one of them 'at: [x, y]'")

    def _find(self, name: str, among: dict[str, Model]) -> Model | None:
        return among.get(name) if name in self.drafts else self.table.models.get(name)

    def _set_down(self, name: str, draft: Draft) -> None:
        model = self._written.get(name) or _model(name, draft.values, (0, 0))
        faces = draft.faces if "hull" in draft.values else None
        faced = self._find(faces, self._written) if faces else None
        if (faces and faced is None) or (draft.origin and self._find(draft.origin, self.models) is None):
            self._written.pop(name, None)
        elif faced or name not in self._written:
            others = ChainMap(self.models, self.table.models)  # type: ignore[arg-type]
            self._written[name] = set_down(model, position(draft.values["at"]), faced.eye if faced else None, others)

    def _slide(self, name: str, draft: Draft) -> None:
        if (model := self._written.get(name)) is None:
            return
        if max(map(abs, model.eye)) > FARTHEST:
            self.report.error(draft.entry.where("at"), "too-far", f'{quoted(name)} ends up beyond {FARTHEST:,}"')
            return
        self.models[name] = model
        if (touched := draft.values.get("touching")) is None:
            return
        earlier = self._order.get(touched, 0) < self._order[name]
        thing = self.table.terrain.get(touched) or self._find(touched, self.models if earlier else self._written)
        if thing and (slid := brought_to_touch(self.table, model, thing)):
            self.models[name] = slid
            return
        self.blamed.add(name)
        if thing:
            message = too_far_to_touch(model, thing)
            advice = "put 'at' nearer to where they meet"
            self.report.error(draft.entry.where("touching", "at"), "too-far-to-touch", message, advice, spot=model.eye)

    def _finished(self, name: str, model: Model) -> Model:
        draft = self.drafts[name]
        if draft.faces and (faced := self._find(draft.faces, self.models)):
            model = turned_towards(model, faced.eye)
        if model.touching and (other := self.models.get(model.touching)) and not in_contact(self.table, model, other):
            message = f"{quoted(other.id)} slides away after {quoted(name)} has slid up to it"
            self.report.warning(
                draft.entry.where("touching"), "touching-undone", message, "list it first", spot=model.eye
            )
            return replace(model, touching=None)
        return model

    def first_faults(self, table: Table, names: Collection[str], moved: Collection[Model] = ()) -> Iterator[Fault]:
        """One fault for each of these models that has any. Of two that overlap, the later is at fault."""
        later = {*names, *self.blamed}
        for name in names:
            if name not in self.blamed:
                later.remove(name)
                for fault in each_fault(table, self.models[name], moved):
                    if fault.other not in later:
                        yield fault
                        break

    def report_fault(self, fault: Fault) -> None:
        node = self.drafts[fault.model].entry.where("at", "base", "hull", "facing")
        spot = self.models[fault.model].eye
        if fault.kind == "off_board":
            self.report.error(node, "off-board", str(fault), "move it in, remembering to give its centre", spot=spot)
            return
        may_slide = fault.kind != "wall_between" and "touching" not in self.drafts[fault.model].values
        slide = f"slide it into contact with 'touching: {fault.other}'" if may_slide and fault.depth <= 1 else ""
        if fault.kind == "on_model":
            self.report.error(node, "overlap", str(fault), "move it", spot=spot, or_in_a_file=slide)
        else:
            self.report.error(node, "in-terrain", str(fault), "move it", spot=spot, or_in_a_file=slide)
