"""From the `models` section to models that stand legally on the table."""

import math
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import LOOP, SELF_REFERENCE, Report, format_loop, quoted, sort_topologically
from skirmish.files.schema import CONFLICTING_KEYS, MISSING_KEY, Layer, Named, get_section, overlay_layers
from skirmish.files.values import AMBIGUOUS_NUMBER
from skirmish.files.yaml_tree import Node, Scalar, SequenceNode, walk
from skirmish.geometry.shapes import Disc, Footprint, Point
from skirmish.geometry.tolerances import LENGTH
from skirmish.loading.names import Names
from skirmish.loading.schema import FOOTING, MODEL_TRAITS, CaseForm, ChangeForm, ProfileForm, TableForm, TapeForm
from skirmish.loading.terrain import NOT_UNDERFOOT
from skirmish.loading.values import MILLIMETRES, NEEDS_UNIT, TOO_FAR, advise_millimetres
from skirmish.tabletop import changes
from skirmish.tabletop.model import STANDARD_BASE, Model, Piece, Spot, Thing
from skirmish.tabletop.placement import Fault, find_faults
from skirmish.tabletop.position import FARTHEST, Table, is_under

STANDARD_FOOTPRINT = Disc((0, 0), STANDARD_BASE / 2)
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
        """Returns whether `at` says how high it stands: by a third number, or by a tape from an upper floor."""
        by_tape = isinstance(self.values["at"], TapeForm) and model.stands_on and "stands_on" not in self.values
        return bool(by_tape) or changes.get_feet(self.values["at"]) is not None

    @property
    def footprint(self) -> Footprint:
        """Its hull or its base, at the origin and facing east."""
        if "hull" in self.values:
            return Footprint.rectangle((0, 0), self.values["hull"], 0.0)
        base: Footprint = self.values.get("base", STANDARD_FOOTPRINT)
        return base

    @property
    def faces(self) -> str | None:
        facing = self.values.get("facing")
        return facing if isinstance(facing, str) else None


def to_position(at: Spot | TapeForm) -> Spot | changes.Tape:
    return at if isinstance(at, tuple) else changes.Tape(at.from_, at.distance, at.bearing)


def report_not_underfoot(node: Node, piece: Piece, model: Model, noun: str, report: Report) -> None:
    why, advice = f"is not under {describe_model(model.id)}", f"move the {noun} onto it, or delete 'stands_on'"
    if piece.kind == "impassable":
        why, advice = "is impassable", "name another piece, or make this one a hill with a 'height'"
    elif piece.storeys:
        why, advice = "has no roof", f"name one of its floors, such as '{piece.id}.storey-2', or give it a roof"
    elif piece.height is None:
        why, advice = "has no top to stand on", "give it a 'height'"
    report.tell(node, NOT_UNDERFOOT, f"{quoted(piece.id)} {why}", advice, spot=model.at)


def check_third_number(node: Node, stood: Model, report: Report) -> None:
    """Warns of a point up in the air that has no spaces after its commas, as one of them may be a decimal comma."""
    items = node.items if isinstance(node, SequenceNode) else []
    if stood.elevation is not None and len(items) > 1 and items[1].start == items[0].end + 1:
        message = f"this third number holds {describe_model(stood.id)} {format_length(stood.feet)} up in the air"
        report.tell(node, AMBIGUOUS_NUMBER.as_warning, message, "if it has a decimal comma, use a point")


def describe_model(name: str) -> str:
    return quoted(name) if name else "this model"


BODY_TOO_LARGE = Check(
    "body-too-large",
    "A body must fit on its base or its hull.",
    topic="table",
    example='models: {spy: {at: [4, 12], base: 1", body: «1.5→0.75»"}}',
)


def _check_body_fits(name: str, listing: Listing, report: Report) -> None:
    """Reports a body that is wider than its base or its hull, and drops it."""
    values, room = listing.values, 2 * listing.footprint.inradius
    if values.get("body", 0) > room + LENGTH:
        over, footprint = format_length(values.pop("body") - room), "hull" if "hull" in values else "base"
        message = f"the body of {describe_model(name)} is {over} wider than its {footprint}"
        report.tell(listing.entry.where("body", footprint), BODY_TOO_LARGE, message, "make it smaller, or leave it out")


def _build_model(name: str, listing: Listing, at: Point) -> Model:
    values, faces = listing.values, listing.faces
    facing = None if faces else values.get("facing")
    footprint = listing.footprint.moved_to(at, facing)
    body = Disc(at, values["body"] / 2) if "body" in values else footprint
    traits = {key: it for key, it in values.items() if key in MODEL_TRAITS}
    traits |= {key: tuple(dict.fromkeys(it)) for key, it in traits.items() if isinstance(it, tuple)}
    return Model(name, footprint, body, facing, faces=faces, is_vehicle="hull" in values, **traits)


TOO_FAR_TO_TOUCH = Check(
    "too-far-to-touch",
    "`touching` corrects a measurement, and does not make a move.",
    topic="table",
    example='models: {spy: {at: [4, 12], base: 1"}, guard: {at: [«6.5→5.1», 12], base: 1", touching: spy}}',
)
TOUCHING_UNDONE = Check(
    "touching-undone",
    "Models slide in the file's order, so one that is touched should come before the one that touches it. It is also "
    "given when a model's centre is over the low wall that it is `touching`, which stands it on top.",
    level="warning",
    example="models: {«a: {at: [4, 5], touching: b}, b: {at: [5.2, 5], touching: c→b: {at: [5.2, 5], touching: c}, "
    "a: {at: [4, 5], touching: b»}, c: {at: [6.6, 5]}}",
)


STANDS_IN_SOLID = Check(
    "stands-in-solid",
    "A model stands in glass, in a ruined wall, or in another piece that is solid though its `sight` would let a line "
    "through. It keeps its feet there, and may move out.",
    level="warning",
    example="terrain: {gable: {kind: ruin, line: [[5, 0], [5, 9]], height: 3}}\n"
    "models: {spy: {at: [5.4, 4]«→, touching: gable»}}",
)


class Arrangement:
    """The listings as models, among those of `table` that they do not replace.

    A listing that depends on something broken is left out. `blamed` holds those whose position is already reported.
    Those that are `saved` in a file may stand in a lenient piece.
    """

    def __init__(self, table: Table, listings: dict[str, Listing], report: Report, *, saved: bool = True) -> None:
        self.table, self.listings, self.report = table, listings, report
        self._lenient = table.lenient if saved else table
        self.models: dict[str, Model] = {}
        self.blamed: set[str] = set()
        for name, listing in listings.items():
            if isinstance(at := listing.values["at"], tuple):
                self.models[name] = _build_model(name, listing, at[:2])
        refers = any(listing.faces or "touching" in listing.values for listing in listings.values())
        if refers or len(self.models) < len(listings):
            self._follow_references()
        else:
            self.models = {name: self._stand_on_surface(model, listings[name]) for name, model in self.models.items()}
        if self._lenient is not table:
            self.models = {name: self._let_stand_in(model) for name, model in self.models.items()}

    def _list_neighbours(self, model: Model) -> list[Model]:
        """Returns those that it could meet through a wall. With no solid piece near, there are none."""
        if not self.table.ground.standing_room.near(model.shape.bounds, model.shape.reach):
            return []
        return [it for it in self.models.values() if math.dist(it.at, model.at) <= it.shape.reach + model.shape.reach]

    def _let_stand_in(self, model: Model) -> Model:
        """Returns the model with leave to be in the lenient pieces that it is in, and warns of them."""
        pieces = self.table.terrain
        while inside := [
            piece.id
            for fault in find_faults(self.table, model, self._list_neighbours(model))
            if (piece := pieces.get(fault.wall or fault.other or "")) and piece.is_lenient
        ]:
            model = replace(model, stands_in=(*model.stands_in, *dict.fromkeys(inside)))
        for name in model.stands_in[:1]:
            node = self.listings[model.id].entry.where("at")
            message = f"{quoted(model.id)} stands in {quoted(name)}, which is solid"
            advice = f"move it out, or give {quoted(name)} 'movement: rough' if models may stand in it"
            self.report.tell(node, STANDS_IN_SOLID, message, advice, spot=model.at)
        return model

    @property
    def _all(self) -> ChainMap[str, Model]:
        return ChainMap(self.models, self.table.models)  # type: ignore[arg-type]

    def _stand_on_surface(self, model: Model, listing: Listing) -> Model:
        """Returns the model on its surface. Reports a `stands_on` that is not under it, unless a new `at` left that."""
        own = listing.entry.values
        at = to_position(listing.values["at"]) if "at" in own or own.keys().isdisjoint(FOOTING) else None
        feet, stood = changes.get_feet(at), changes.stand_at(self._lenient, model, at, self._all)
        piece = self.table.ground.find_support(own.get("stands_on"))
        if piece and stood.stands_on is None:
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
        for step, name in sort_topologically(steps, self._list_steps_before, self._report_loop):
            (self._slide if step == "slide" else self._set_down)(name, self.listings[name])
        placed = [name for name in self.listings if name in self.models]
        self.models = {name: self._turn_and_check_touching(name, self.models[name]) for name in placed}

    def _list_steps_before(self, step: Step) -> Iterator[Step]:
        name, listing = step[1], self.listings[step[1]]
        if step[0] == "slide":
            yield "set down", name
            if (touched := listing.values.get("touching")) in self.listings:
                yield "slide" if self._order[touched] < self._order[name] else "set down", touched
            return
        if listing.origin in self.listings:
            yield "slide", listing.origin
        if not listing.footprint.is_round and listing.faces in self.listings and listing.faces not in self._written:
            yield "set down", listing.faces

    def _report_loop(self, steps: list[Step]) -> None:
        names = [name for _, name in steps]
        first = next(name for name in names if self.listings[name].origin)
        message = f"these are placed by each other: {format_loop(names)}"
        self.report.tell(self.listings[first].entry.where("at"), LOOP, message, "give one of them 'at: [x, y]'")

    def _get_model(self, name: str, among: dict[str, Model]) -> Model | None:
        return among.get(name) if name in self.listings else self.table.models.get(name)

    def _set_down(self, name: str, listing: Listing) -> None:
        model = self._written.get(name) or _build_model(name, listing, (0, 0))
        faces = None if listing.footprint.is_round else listing.faces
        faced = self._get_model(faces, self._written) if faces else None
        if (faces and faced is None) or (listing.origin and self._get_model(listing.origin, self.models) is None):
            self._written.pop(name, None)
        elif faced or name not in self._written:
            at = to_position(listing.values["at"])
            self._written[name] = changes.set_down(model, at, faced.at if faced else None, self._all)

    def _slide(self, name: str, listing: Listing) -> None:
        if (model := self._written.get(name)) is None:
            return
        if max(map(abs, model.at)) > FARTHEST:
            self.report.tell(listing.entry.where("at"), TOO_FAR, f'{quoted(name)} ends up beyond {FARTHEST:,}"')
            return
        self.models[name] = model = self._stand_on_surface(model, listing)
        if (touched := listing.values.get("touching")) is None:
            return
        earlier = self._order.get(touched, 0) < self._order[name]
        thing: Thing | None = self._get_model(touched, self.models if earlier else self._written)
        # It slides out of a lenient piece that it touches if it can, and otherwise stays in it.
        is_lenient = touched in self.table.terrain and self.table.terrain[touched].is_lenient
        for table in (self.table, self._lenient) if is_lenient else (self._lenient,):
            thing = table.terrain.get(touched) or thing
            if thing and (slid := changes.bring_to_touch(table, model, thing)):
                self.models[name] = slid
                return
        self.blamed.add(name)
        if thing:
            message = changes.describe_too_far_to_touch(model, thing)
            advice = "put 'at' nearer to where they meet"
            self.report.tell(listing.entry.where("touching", "at"), TOO_FAR_TO_TOUCH, message, advice, spot=model.at)

    def _turn_and_check_touching(self, name: str, model: Model) -> Model:
        """Returns the model turned to what it faces, and warns of a `touching` that has come undone."""
        listing = self.listings[name]
        if listing.faces and (faced := self._get_model(listing.faces, self.models)):
            model = changes.turn_towards(model, faced.at)
        piece = self.table.find_piece_under(model) if model.touching and not model.stands_on else None
        if piece and piece.id == model.touching:
            message = f"{quoted(name)} has its centre over {quoted(piece.id)}, so it stands on top of it"
            advice = "to stand it beside, put 'at' on that side; or else delete 'touching'"
            self.report.tell(listing.entry.where("touching"), TOUCHING_UNDONE, message, advice, spot=model.at)
        other = self.models.get(model.touching) if model.touching else None
        if other and not changes.in_contact(self.table, model, other):
            message = f"{quoted(other.id)} slides away after {quoted(name)} has slid up to it"
            self.report.tell(listing.entry.where("touching"), TOUCHING_UNDONE, message, "list it first", spot=model.at)
            return replace(model, touching=None)
        return model

    def find_first_faults(self, table: Table, names: Collection[str], moved: Collection[Model] = ()) -> Iterator[Fault]:
        """Yields one fault for each of these models that has any. Of two that overlap, the later is at fault."""
        later = {*names, *self.blamed}
        for name in names:
            if name not in self.blamed:
                later.remove(name)
                for fault in find_faults(table, self.models[name], moved):
                    if fault.other not in later:
                        yield fault
                        break


# Telling of a model that has no room where it stands, with the key that would give it some.

OVERLAP = Check(
    "overlap",
    "Two footprints overlap by more than `contact`.",
    topic="table",
    example='models: {spy: {at: [4, 12], base: 1"}, guard: {at: [4.75, 12], base: 1"«→, touching: spy»}}',
)
IN_TERRAIN = Check(
    "in-terrain",
    "A footprint reaches more than `contact` into a piece that blocks. Or the piece, however thin, cuts a footprint "
    "in two or passes between the centres of two that meet. With heights, a model may also be too tall for a "
    "ceiling; where it could stand on top instead, the message says so. An objective is more than `contact` inside a "
    "piece that blocks.",
    topic="table",
    example="terrain: {hut: {kind: building, rect: {at: [5, 5], size: [4, 4]}}}\n"
    'models: {spy: {at: [7.2, 5], base: 1"«→, touching: hut»}}',
)
OFF_BOARD = Check(
    "off-board",
    "A footprint, a zone or an objective is more than `contact` over the edge of the board. Of a round zone, only "
    "the centre counts. Where one slip of units explains all the models or all the objectives, as a board in feet "
    "can, it is told once.",
    topic="table",
    example='board: {width: 36, depth: 24}\nmodels: {spy: {at: [«0→0.5», 12], base: 1"}}',
)


def report_fault(arrangement: Arrangement, fault: Fault) -> None:
    listing, model, report = arrangement.listings[fault.model], arrangement.models[fault.model], arrangement.report
    node = listing.entry.where("at", "base", "hull", "facing", "height", "elevation", "stands_on")
    if fault.kind == "off_board":
        report.tell(node, OFF_BOARD, str(fault), "move it in, remembering to give its centre", spot=model.at)
        return
    may_slide = fault.kind != "wall_between" and "touching" not in listing.values
    slide = f"slide it into contact with 'touching: {fault.other}'" if may_slide and fault.depth <= 1 else ""
    piece = arrangement.table.terrain.get(fault.other or "")
    if piece and fault.kind in ("in_ceiling", "sunk"):
        slide = "" if piece.remains else f"stand it on top with 'stands_on: {piece.id}'"
    elif piece and piece.top < model.top and is_under(piece, model):
        slide = ", or ".join(filter(None, [f"stand it on top with 'stands_on: {piece.id}'", slide]))
    check = OVERLAP if fault.kind == "on_model" else IN_TERRAIN
    report.tell(node, check, str(fault), "move it", spot=model.at, or_in_a_file=slide)


# The scenario's models: from their entries and profiles, and again with some keys overridden by a `place`.

LONGEST_HULL = 24  # inches; beyond it, millimetres are likelier
TALLEST_BARE_MODEL = 15

DISPLACES = {"base": "hull", "hull": "base", "at": "touching", "elevation": "stands_on", "stands_on": "elevation"}


class Roster:
    """The scenario's models. `table` is the position, less those that are set aside for a mistake in their keys."""

    def __init__(self, form: TableForm, bare_table: Table, names: Names, report: Report) -> None:
        self.names, self._board, self._pieces = names, bare_table.board, bare_table.terrain
        self._profiles = self._read_layers(get_section(form, "profiles"), report, own=False)
        for name, profile in self._profiles.items():
            if not profile.values.keys().isdisjoint(("base", "hull")):
                _check_body_fits(name, Listing(profile.values, profile), report)
        self._entries = self._read_layers(get_section(form, "models"), report)
        listings = {name: self._build_listing(name, [own], report) for name, own in self._entries.items()}
        self.listings = {name: listing for name, listing in listings.items() if listing}
        self.arrangement = Arrangement(bare_table, self.listings, report)
        self.table = replace(bare_table, models=self.arrangement.models)

    def _read_layers(
        self, forms: Named[ProfileForm] | Named[ChangeForm], report: Report, own: bool = True
    ) -> dict[str, Layer]:
        read = {it: self._read_layer(it if own else None, forms.ids[it], form, report) for it, form in forms.readable()}
        return {name: layer for name, layer in read.items() if layer}

    def _read_layer(
        self, owner: str | None, label: Node, form: ProfileForm, report: Report, in_a_case: bool = False
    ) -> Layer | None:
        """Returns the entry's values, or None if it is set aside."""
        failures, values = report.failures, form.given()
        self.names.check_keys(owner, form, report)
        if "base" in values and "hull" in values:
            report.tell(form.key("hull"), CONFLICTING_KEYS, "a model has a 'base' or a 'hull'", "keep one")
        elif "hull" in values:
            self._check_hull(form, values["hull"], report)
        self._check_heights(form, values, report, in_a_case)
        return Layer(label, form, values) if report.failures == failures else None

    def _check_heights(self, form: ProfileForm, values: dict[str, Any], report: Report, in_a_case: bool) -> None:
        """Reports two footings, or a height like millimetres: only as a warning in a case, which may try a giant."""
        ways = [key for key in values if key in FOOTING or (key == "at" and changes.get_feet(values[key]) is not None)]
        if ways[1:]:
            message = f"'{ways[0]}' and '{ways[1]}' both say how high its feet are"
            report.tell(form.key(ways[1]), CONFLICTING_KEYS, message, "keep one")
        height = values.get("height", 0)
        if height >= TALLEST_BARE_MODEL and isinstance(node := form.node("height"), Scalar) and node.text[-1].isdigit():
            check = MILLIMETRES if in_a_case else NEEDS_UNIT
            report.tell(node, check, f"a bare {height:g} is inches here", advise_millimetres(height))

    def _check_hull(self, form: ProfileForm, hull: Point, report: Report) -> None:
        """Reports a hull that seems to be in millimetres, as people take it to be because a bare `base` is."""
        if (length := max(hull)) <= LONGEST_HULL:
            return
        message = f"this hull is {format_length(length)} long"
        advice = f"a bare number is inches here, so if these are millimetres, write each as in {length:g}mm"
        if self._board and length > math.hypot(self._board.width, self._board.depth):
            report.tell(form.node("hull"), OFF_BOARD, f"{message}, which is more than the board", advice)
        elif all(it.text[-1:].isdigit() for it in walk(form.node("hull")) if isinstance(it, Scalar)):
            report.tell(form.node("hull"), MILLIMETRES, message, advice)

    def _build_listing(self, name: str, layers: list[Layer], report: Report) -> Listing | None:
        if (profile := layers[-1].values.get("profile") or layers[0].values.get("profile")) is not None:
            if profile not in self._profiles:
                return None
            layers = [self._profiles[profile], *layers]
        listing = Listing(overlay_layers(layers, DISPLACES), layers[-1])
        _check_body_fits(name, listing, report)
        if "stands_on" in listing.values and listing.values["stands_on"] not in self._pieces:
            return None  # that piece is set aside
        if not listing.footprint.is_round and "facing" not in listing.values:
            what = "a hull" if "hull" in listing.values else "a base that is not round"
            message = f"{describe_model(name)} has {what}, so it needs a 'facing' to say which way that lies"
            report.tell(listing.entry.label, MISSING_KEY, message, "add one, such as 'facing: north'")
            return None
        if listing.faces == name:
            message = f"{quoted(name)} cannot face itself, as its profile says"
            report.tell(listing.entry.where("profile"), SELF_REFERENCE, message, "give it a 'facing' of its own")
            return None
        return listing

    def may_have(self, name: str, attack: str, placed: Iterable[Model] = ()) -> bool:
        """Returns whether the model has the attack, or a mistake elsewhere leaves that unknown."""
        model = next((model for model in placed if model.id == name), self.table.models.get(name))
        return model is None or attack in model.attacks

    def place_models(self, place: Named[ChangeForm], report: Report, case: CaseForm | None = None) -> tuple[Model, ...]:
        """Returns the changed models, and then the others that now face another way or have lost contact.

        In a case they need room with its doors and among its models, and the only others are its two ends.
        """
        in_a_case = case is not None
        table = self.table.with_doors(case.open_doors) if case and case.doors else self.table
        listings = dict(self._build_changed_listings(place, report, in_a_case))
        if len(listings) < len(place):
            report.failures += 1
            return ()
        held = [name for name, listing in listings.items() if self._pin_if_unmoved(name, listing)]
        arrangement = Arrangement(table, listings, report, saved=in_a_case or len(held) == len(listings))
        models, standing = arrangement.models, self.table.models
        if len(models) < len(listings):
            return ()
        stirred = [name for name in models if name not in held or standing[name].out_of_action]
        among = changes.with_only(table, only) if case and (only := case.models_present) else table
        for fault in arrangement.find_first_faults(among, stirred, models.values()):
            report_fault(arrangement, fault)
        models.update((name, replace(models[name], touching=standing[name].touching)) for name in held)
        concerned = (case.from_, case[case.end_key]) if case else standing
        bystanders = [name for name in concerned if name in standing]
        return tuple(changes.find_changed_models(table, changes.Place(models.values()), bystanders).values())

    def _build_changed_listings(
        self, place: Named[ChangeForm], report: Report, in_a_case: bool
    ) -> Iterator[tuple[str, Listing]]:
        for name, form in place.items():
            if self.names.check_model(place.ids[name], name, report) and form:
                change = self._read_layer(name, place.ids[name], form, report, in_a_case)
                layers = [self._entries[name], change] if change and name in self.table.models else None
                if layers and (listing := self._build_listing(name, layers, report)):
                    yield name, listing

    def _pin_if_unmoved(self, name: str, listing: Listing) -> bool:
        """Returns whether the change gives no reason to move the model, and if so pins the listing where it stands."""
        given, standing = listing.entry.values, self.table.models[name]
        if "at" in given:
            return False
        before, is_round = self.listings[name].values, standing.turns_on_the_spot
        keys = ("base", "hull", "height", "elevation", "stands_on", *([] if is_round else ["facing"]))
        if "touching" in given or any(listing.values.get(key) != before.get(key) for key in keys):
            return False
        has_feet = self.listings[name].at_gives_feet(standing)
        listing.values["at"] = (*standing.at, standing.feet) if has_feet else standing.at
        listing.values.pop("touching", None)
        if not is_round:
            listing.values["facing"] = standing.facing
        return True
