"""The ids that a scenario declares, and the checks on whatever refers to them."""

from functools import cached_property
from itertools import combinations

from skirmish.errors import Check
from skirmish.files.diagnostics import SELF_REFERENCE, UNKNOWN_ID, Report, quoted
from skirmish.files.schema import DUPLICATE_ID, Form, get_known_ids
from skirmish.files.values import list_items
from skirmish.files.yaml_tree import Node, Scalar
from skirmish.loading.schema import TableForm, TapeForm
from skirmish.loading.terrain import Terrain
from skirmish.loading.values import COMPASS
from skirmish.tabletop.model import Spot

AMBIGUOUS_FACING = Check(
    "ambiguous-facing",
    "A `facing` is read first as degrees, then as a compass word, and only then as an id.",
    level="warning",
    example="models: {«007: {at: [4, 12]}, guard: {at: [9, 12], facing: 007→bond: {at: [4, 12]}, guard: {at: [9, 12]"
    ", facing: bond»}}",
)


class Names:
    """The scenario's ids. A set is None where its section could not be read, so nothing is blamed for naming one.

    Each `check_` method that takes a name returns whether that is such an id, and reports it if not.
    """

    def __init__(self, form: TableForm, terrain: Terrain) -> None:
        self.models, self.attacks = get_known_ids(form, "models"), get_known_ids(form, "attacks")
        self.profiles, self.objectives = get_known_ids(form, "profiles"), get_known_ids(form, "objectives")
        self.pieces, self._terrain = terrain.labels, terrain
        self.things = {**terrain.labels, **self.models} if terrain.whole and self.models is not None else None

    def check_distinct(self, report: Report) -> None:
        """Reports an id that is shared among objectives, models and pieces, as any may be where a route leads."""
        kinds = {"an objective": self.objectives, "a model": self.models, "a piece of terrain": self.pieces}
        for (one, ours), (other, theirs) in combinations(kinds.items(), 2):
            for name, label in (ours or {}).items():
                if theirs and name in theirs:
                    later = max(label, theirs[name], key=lambda node: node.start)
                    report.tell(later, DUPLICATE_ID, f"{one} and {other} cannot share an id", "rename one")

    def check_model(self, node: Node, name: str, report: Report) -> bool:
        if name in self.pieces and name not in (self.models or ()):
            report.tell(node, UNKNOWN_ID, f"{quoted(name)} is terrain", "name a model here")
            return False
        return not self._refuse_objective(node, name, report) and report.check_id(node, name, self.models, "model")

    def check_thing(self, node: Node, name: str, report: Report) -> bool:
        sure_of = self.pieces if name in self.pieces else self.models if name in (self.models or ()) else self.things
        what = "model or piece of terrain"
        return not self._refuse_objective(node, name, report) and report.check_id(node, name, sure_of, what)

    def check_destination(self, node: Node, name: str, report: Report) -> bool:
        """Returns whether the name is of a model, a piece or an objective, where a route may lead."""
        if self.objectives == {} or name in self.pieces or name in (self.models or ()):
            return self.check_thing(node, name, report)
        ids = None if self.things is None or self.objectives is None else {**self.things, **self.objectives}
        what = "model, piece of terrain or objective"
        return name in (self.objectives or ()) or report.check_id(node, name, ids, what)

    def _refuse_objective(self, node: Node, name: str, report: Report) -> bool:
        """Returns whether the name is an objective's, and reports it if so, since only a route may name one."""
        if name not in (self.objectives or ()) or name in self.pieces or name in (self.models or ()):
            return False
        report.tell(node, UNKNOWN_ID, f"{quoted(name)} is an objective", "only a case's 'route' can name one")
        return True

    def check_support(self, node: Node, name: str, report: Report) -> bool:
        if name in (self.models or ()):
            report.tell(node, UNKNOWN_ID, f"{quoted(name)} is a model", "name a piece, or give an 'elevation'")
            return False
        if name not in self.pieces and name.removesuffix(".storey-1") in self.pieces:
            message = "the first storey is the ground, and has no floor of its own"
            report.tell(node, UNKNOWN_ID, message, "delete 'stands_on'")
            return False
        is_sure = self.things is not None or name in self.pieces
        return report.check_id(node, name, self.pieces if is_sure else None, "piece")

    def check_door(self, node: Node, name: str, report: Report) -> bool:
        built, doors = self._terrain.pieces, self._doors
        if name not in doors and (name in built or name in (self.models or ())):
            report.tell(node, UNKNOWN_ID, f"{quoted(name)} is not a door", report.offer(name, doors))
            return False
        is_sure = name in doors or (self._terrain.whole and name not in self.pieces)
        return report.check_id(node, name, doors if is_sure else None, "door")

    @cached_property
    def _doors(self) -> dict[str, Node]:
        return {name: self.pieces[name] for name, piece in self._terrain.pieces.items() if piece.when_closed}

    def check_target(self, form: Form, attacker: str, to: str | Spot, report: Report, key: str = "to") -> bool:
        if to == attacker:
            message = f"{quoted(attacker)} cannot be its own target"
            report.tell(form.node(key), SELF_REFERENCE, message, "name another model, a piece or a point")
            return False
        known = self.check_destination if key == "route" else self.check_thing
        return not isinstance(to, str) or known(form.node(key), to, report)

    def check_keys(self, owner: str | None, form: Form, report: Report) -> None:
        """Reports those of a model's, a profile's or a move's keys that name what they cannot."""
        for key, value in form.given().items():
            if key in {"at", "facing", "touching", "profile", "attacks", "stands_on"}:
                self._check_key(owner, form, key, value, report)

    def _check_key(self, owner: str | None, form: Form, key: str, value: object, report: Report) -> None:
        node = form.node(key)
        if isinstance(value, TapeForm):
            node, value = value.node("from"), value.from_
        if key == "attacks" and isinstance(value, tuple):
            for at, name in zip(list_items(node), value, strict=True):
                report.check_id(at, name, self.attacks, "attack")
        elif not isinstance(value, str):
            if key == "facing" and isinstance(node, Scalar) and node.text in (self.models or ()) and node.text != owner:
                message = f"this is read as {value:g} degrees, and not as the model {quoted(node.text)}"
                report.tell(node, AMBIGUOUS_FACING, message, f"write {value:g}° or rename the model")
        elif key == "stands_on":
            self.check_support(node, value, report)
        elif key == "profile":
            report.check_id(node, value, self.profiles, "profile")
        elif value == owner:
            report.tell(node, SELF_REFERENCE, f"{quoted(value)} cannot name itself in '{key}'", "name another")
        elif key == "facing" and self.models is not None and value not in self.models and value not in self.pieces:
            near = report.nearest(value, [*self.models, *(word for word in COMPASS if len(word) > 2)])
            advice = f"did you mean {quoted(near)}?" if near else "give degrees, a word such as north, or a model's id"
            suspects = {near: self.models[near]} if near in self.models else {}
            report.tell_unknown(node, value, suspects, f"{quoted(value)} is neither a direction nor a model", advice)
        elif key == "touching":
            self.check_thing(node, value, report)
        else:
            self.check_model(node, value, report)
