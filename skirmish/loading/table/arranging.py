"""Standing models on the table, each after whatever it is measured from, and checking where they end up."""

from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from skirmish.document.tree import Node, Sequence
from skirmish.geometry.shapes import Disc, Footprint, Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.layers import Layer
from skirmish.loading.numbers import AMBIGUOUS_NUMBER
from skirmish.loading.references import LOOP, in_order, loop_text
from skirmish.loading.report import Report, quoted
from skirmish.loading.table.forms import FOOTING, MODEL_TRAITS, TapeForm
from skirmish.loading.table.terrain import NOT_UNDERFOOT
from skirmish.loading.table.values import TOO_FAR
from skirmish.problems import Check, inches
from skirmish.table.moving import (
    Tape,
    brought_to_touch,
    feet_of,
    in_contact,
    set_down,
    stood_at,
    too_far_to_touch,
    turned_towards,
)
from skirmish.table.placement import Fault, each_fault
from skirmish.table.position import FARTHEST, Table
from skirmish.table.things import STANDARD_BASE, Model, Piece, Spot

# A model is first set down where it is written to be, and then slid to what it touches.
Step = tuple[Literal["set down", "slide"], str]


@dataclass(slots=True)
class Listing:
    """A model's keys, and the entry to blame for them."""

    values: dict[str, Any]
    entry: Layer

    @property
    def origin(self) -> str | None:
        """The model that it is measured from."""
        at = self.values["at"]
        return at.from_ if isinstance(at, TapeForm) and isinstance(at.from_, str) else None

    def at_gives_feet(self, model: Model) -> bool:
        """By a third number, or by a tape from an upper floor."""
        by_tape = isinstance(self.values["at"], TapeForm) and model.stands_on and "stands_on" not in self.values
        return bool(by_tape) or feet_of(self.values["at"]) is not None

    @property
    def faces(self) -> str | None:
        facing = self.values.get("facing")
        return facing if isinstance(facing, str) else None


def position(at: Spot | TapeForm) -> Spot | Tape:
    if isinstance(at, tuple):
        return at
    return Tape(at.from_, at.distance, at.bearing)


def report_not_underfoot(node: Node, piece: Piece, model: Model, noun: str, report: Report) -> None:
    why, advice = f"is not under {called(model.id)}", f"move the {noun} onto it, or delete 'stands_on'"
    if piece.height is None:
        why, advice = "has no top to stand on", "give it a 'height'"
    report.tell(node, NOT_UNDERFOOT, f"{quoted(piece.id)} {why}", advice, spot=model.at)


def check_third_number(node: Node, stood: Model, report: Report) -> None:
    """With no spaces after its commas, a point that is up in the air may be two numbers and a decimal comma."""
    if (
        stood.elevation is not None
        and isinstance(node, Sequence)
        and node.items[1:]
        and node.items[1].start == node.items[0].end + 1
    ):
        message = f"this third number holds {called(stood.id)} {inches(stood.feet)} up in the air"
        report.tell(node, AMBIGUOUS_NUMBER.as_warning, message, "if it has a decimal comma, use a point")


def called(name: str) -> str:
    return quoted(name) if name else "this model"


BODY_TOO_LARGE = Check(
    "body-too-large",
    "A body must fit on its base or its hull.",
    topic="table",
    wrong='models: {spy: {at: [4, 12], base: 1", body: 1.5"}}',
    mend=("1.5", "0.75"),
)


def body_fits(name: str, listing: Listing, report: Report) -> bool:
    values = listing.values
    room = min(values["hull"]) if "hull" in values else values.get("base", STANDARD_BASE)
    if values.get("body", 0) <= room + LENGTH:
        return True
    footprint = "hull" if "hull" in values else "base"
    message = f"the body of {called(name)} is {inches(values['body'] - room)} wider than its {footprint}"
    report.tell(listing.entry.where("body", footprint), BODY_TOO_LARGE, message, "make it smaller, or leave it out")
    return False


def _model(name: str, values: dict[str, Any], at: Point) -> Model:
    facing, faces = (None, facing) if isinstance(facing := values.get("facing"), str) else (facing, None)
    if "hull" in values:
        footprint = Footprint.rectangle(at, values["hull"], facing or 0.0)
    else:
        footprint = Disc(at, values.get("base", STANDARD_BASE) / 2)
    body = Disc(at, values["body"] / 2) if "body" in values else footprint
    traits = {key: _each_once(value) for key, value in values.items() if key in MODEL_TRAITS}
    return Model(name, footprint, body, facing, faces=faces, is_vehicle="hull" in values, **traits)


def _each_once(value: Any) -> Any:
    return tuple(dict.fromkeys(value)) if isinstance(value, tuple) else value


TOO_FAR_TO_TOUCH = Check(
    "too-far-to-touch",
    "`touching` corrects a measurement, and does not make a move.",
    topic="table",
    wrong='models: {spy: {at: [4, 12], base: 1"}, guard: {at: [6.5, 12], base: 1", touching: spy}}',
    mend=("6.5", "5.1"),
)
TOUCHING_UNDONE = Check(
    "touching-undone",
    "Models slide in the file's order, so one that is touched should come before the one that touches it. It is also "
    "given when a model's centre is over the low wall that it is `touching`, which stands it on top.",
    topic="warnings",
    level="warning",
    wrong="models: {a: {at: [4, 5], touching: b}, b: {at: [5.2, 5], touching: c}, c: {at: [6.6, 5]}}",
    mend=(
        "a: {at: [4, 5], touching: b}, b: {at: [5.2, 5], touching: c}",
        "b: {at: [5.2, 5], touching: c}, a: {at: [4, 5], touching: b}",
    ),
)


class Arrangement:
    """The listings as models, among those of `table` that they do not replace.

    A listing that depends on something broken is left out. `blamed` holds those whose position is already reported.
    """

    def __init__(self, table: Table, listings: dict[str, Listing], report: Report) -> None:
        self.table, self.listings, self.report = table, listings, report
        self.models: dict[str, Model] = {}
        self.blamed: set[str] = set()
        for name, listing in listings.items():
            if isinstance(at := listing.values["at"], tuple):
                self.models[name] = _model(name, listing.values, at[:2])
        if any(listing.faces or "touching" in listing.values for listing in listings.values()) or len(
            self.models
        ) < len(listings):
            self._follow_references()
        else:
            self.models = {name: self._stood(model, listings[name]) for name, model in self.models.items()}

    @property
    def _all(self) -> ChainMap[str, Model]:
        return ChainMap(self.models, self.table.models)  # type: ignore[arg-type]

    def _stood(self, model: Model, listing: Listing) -> Model:
        """A `stands_on` that is not under the base is a mistake, unless only a new `at` has left it behind."""
        own = listing.entry.values
        at = position(listing.values["at"]) if "at" in own or own.keys().isdisjoint(FOOTING) else None
        feet, stood = feet_of(at), stood_at(self.table, model, at, self._all)
        if "stands_on" in own and stood.stands_on is None and (piece := self.table.terrain.get(own["stands_on"])):
            self.blamed.add(model.id)
            report_not_underfoot(listing.entry.where("stands_on"), piece, model, "model", self.report)
        elif feet is not None:
            check_third_number(listing.entry.where("at"), stood, self.report)
        return stood

    def _follow_references(self) -> None:
        self._order = {name: index for index, name in enumerate(self.listings)}
        self._written = dict(self.models)
        self.models = {}
        steps: list[Step] = [("slide", name) for name in self.listings]
        for step, name in in_order(steps, self._needs, self._report_loop):
            (self._slide if step == "slide" else self._set_down)(name, self.listings[name])
        self.models = {name: self._finished(name, self.models[name]) for name in self.listings if name in self.models}

    def _needs(self, step: Step) -> Iterator[Step]:
        name, listing = step[1], self.listings[step[1]]
        if step[0] == "slide":
            yield "set down", name
            if (touched := listing.values.get("touching")) in self.listings:
                yield "slide" if self._order[touched] < self._order[name] else "set down", touched
            return
        if listing.origin in self.listings:
            yield "slide", listing.origin
        if "hull" in listing.values and listing.faces in self.listings and listing.faces not in self._written:
            yield "set down", listing.faces

    def _report_loop(self, steps: list[Step]) -> None:
        names = [name for _, name in steps]
        first = next(name for name in names if self.listings[name].origin)
        message = f"these are placed by each other: {loop_text(names)}"
        self.report.tell(self.listings[first].entry.where("at"), LOOP, message, "give one of them 'at: [x, y]'")

    def _find(self, name: str, among: dict[str, Model]) -> Model | None:
        return among.get(name) if name in self.listings else self.table.models.get(name)

    def _set_down(self, name: str, listing: Listing) -> None:
        model = self._written.get(name) or _model(name, listing.values, (0, 0))
        faces = listing.faces if "hull" in listing.values else None
        faced = self._find(faces, self._written) if faces else None
        if (faces and faced is None) or (listing.origin and self._find(listing.origin, self.models) is None):
            self._written.pop(name, None)
        elif faced or name not in self._written:
            self._written[name] = set_down(
                model, position(listing.values["at"]), faced.at if faced else None, self._all
            )

    def _slide(self, name: str, listing: Listing) -> None:
        if (model := self._written.get(name)) is None:
            return
        if max(map(abs, model.at)) > FARTHEST:
            self.report.tell(listing.entry.where("at"), TOO_FAR, f'{quoted(name)} ends up beyond {FARTHEST:,}"')
            return
        self.models[name] = model = self._stood(model, listing)
        if (touched := listing.values.get("touching")) is None:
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
            self.report.tell(listing.entry.where("touching", "at"), TOO_FAR_TO_TOUCH, message, advice, spot=model.at)

    def _finished(self, name: str, model: Model) -> Model:
        listing = self.listings[name]
        if listing.faces and (faced := self._find(listing.faces, self.models)):
            model = turned_towards(model, faced.at)
        if model.touching and not model.stands_on and (piece := self.table.under(model)) and piece.id == model.touching:
            message = f"{quoted(name)} has its centre over {quoted(piece.id)}, so it stands on top of it"
            advice = "to stand it beside, put 'at' on that side; or else delete 'touching'"
            self.report.tell(listing.entry.where("touching"), TOUCHING_UNDONE, message, advice, spot=model.at)
        if model.touching and (other := self.models.get(model.touching)) and not in_contact(self.table, model, other):
            message = f"{quoted(other.id)} slides away after {quoted(name)} has slid up to it"
            self.report.tell(listing.entry.where("touching"), TOUCHING_UNDONE, message, "list it first", spot=model.at)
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
