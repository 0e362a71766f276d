"""The keys of a mapping, held against those of its form: which are misspelt, doubled, missing or at odds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, PydanticOmit, core_schema

from skirmish.document.spelling import as_key, as_word
from skirmish.document.syntax import INDENTATION
from skirmish.document.tree import Mapping, Node, Pair, Scalar
from skirmish.loading.report import Report, quoted
from skirmish.problems import Check, list_first

if TYPE_CHECKING:
    from skirmish.loading.forms import Form

_REMARKS = ("note", "$schema")


@dataclass(slots=True)
class Origin:
    """Where a form was read from. `unread` holds the keys whose values a mistake leaves unknown."""

    node: Mapping
    pairs: dict[str, Pair] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    repeated: tuple[tuple[str, Node], ...] = ()  # keys that are given again, each with that value

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.any_schema()

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        raise PydanticOmit


UNKNOWN_KEY = Check(
    "unknown-key",
    "The key is misspelt, or belongs elsewhere. Remarks go in a `note`, which any mapping may have.",
    topic="keys",
    wrong="models: {spy: {at: [4, 12], helth: 2}}",
    mend=("helth", "health"),
)
MISSING_KEY = Check(
    "missing-key",
    "Something that has no default is not given.",
    topic="keys",
    wrong="models: {van: {at: [9, 12], hull: [4, 2]}}",
    mend=("hull", "facing: north, hull"),
)
DUPLICATE_KEY = Check(
    "duplicate-key",
    "A key is given twice, perhaps in two spellings.",
    topic="keys",
    wrong="models: {spy: {at: [4, 12], defence: 8, Defense: 9}}",
    mend=(", Defense: 9", ""),
)
CONFLICTING_KEYS = Check(
    "conflicting-keys",
    "Two keys cannot both hold: a `base` and a `hull`, two shapes, `at` and `corner`, `dice` and a `seed`, or a "
    "case's `route` and its `to` or any key of a shot.",
    topic="keys",
    wrong="models: {van: {at: [9, 12], facing: 0, base: 60, hull: [4, 2]}}",
    mend=("base: 60, ", ""),
)


class Keys:
    """Matches what was typed to a form's keys. `has_keys` says whether a field has keys of its own under it."""

    def __init__(self, form: "type[Form]", has_keys: Callable[[FieldInfo], bool]) -> None:
        fields = {name.rstrip("_"): about for name, about in form.model_fields.items() if name != "origin"}
        self.form, self.names = form, list(fields)
        self.required = [name for name, about in fields.items() if about.is_required()]
        self.nested = {name for name, about in fields.items() if has_keys(about)}
        self.within = form.called.split()[-1]
        self.by_spelling = {spelling: name for name in [*fields, *_REMARKS] for spelling in (name, as_word(name))}

    def word(self, text: str) -> str:
        return as_key(text, self.within)

    def sort(self, node: Mapping, report: Report) -> Origin:
        origin, strays = Origin(node), []
        pairs = origin.pairs
        for pair in node.entries(self.word):
            name = self.by_spelling.get(pair[0].text) or self.by_spelling.get(self.word(pair[0].text))
            if name is None:
                strays.append(pair)
            elif name in pairs:
                report.tell(pair[0], DUPLICATE_KEY, f"'{name}' is given twice", "keep one of them")
                origin.unread.add(name)
                if name not in _REMARKS and not pair[1].empty:
                    origin.repeated += ((name, pair[1]),)
            else:
                pairs[name] = pair
        for remark in _REMARKS:
            pairs.pop(remark, None)
        meanings = [self.report_stray(origin, key, report) for key, _ in strays]
        if None in meanings:  # a key that nothing resembles may have been meant for any that is missing
            origin.unread.update(name for name in self.names if name not in pairs or pairs[name][1].empty)
        return origin

    def report_stray(self, origin: Origin, key: Scalar, report: Report) -> str | None:
        """Returns the key that this unknown one was meant for, or to be under, if that can be guessed."""
        known_slip = self.form.mistaken.get(self.word(key.text))
        meant = known_slip or report.nearest(key.text, [*self.names, "note"])
        if (parent := self.left_empty_above(origin, key)) and (not meant or parent in origin.unread):
            if parent not in origin.unread:
                report.tell(key, INDENTATION, *indent_it(key.text, parent))
            origin.unread.add(parent)
            return parent
        if known_slip not in origin.unread:  # as `y` is after `x`, where both were meant for `at`
            advice = f"did you mean '{meant}'?" if meant else f"its keys are {list_first(self.names)}"
            report.tell(key, UNKNOWN_KEY, f"{self.form.called} has no key {quoted(key.text)}", advice)
        if meant and meant not in origin.pairs:
            origin.unread.add(meant)
        return meant

    def left_empty_above(self, origin: Origin, key: Scalar) -> str | None:
        """The nearest key above this one, if it should have keys under it and has none."""
        above = [name for name, (known, _) in origin.pairs.items() if known.start < key.start]
        is_hollow = above and above[-1] in self.nested and origin.pairs[above[-1]][1].empty
        return above[-1] if is_hollow and not origin.node.flow else None

    def is_needed(self, name: str, origin: Origin) -> bool:
        """A key that is needed takes `null` for a word, as that may be an id."""
        either = self.form.either
        others = (value for key, (_, value) in origin.pairs.items() if key in either)
        return name in self.required or (name in either and all(value.empty for value in others))

    def check_either(self, origin: Origin, given: list[str], report: Report) -> None:
        if len(given) == 1:
            return
        form, choice = self.form, " or ".join(map(quoted, self.form.either))
        if given:
            message = f"{form.called} has {choice}, and not both"
            report.tell(origin.pairs[given[1]][0], CONFLICTING_KEYS, message, "keep one")
        elif origin.unread.isdisjoint(form.either):
            report.tell(origin.node, MISSING_KEY, f"{form.called} needs {choice}, as in {form.example}")

    def report_missing(self, origin: Origin, missing: list[str], report: Report) -> None:
        if untold := [name for name in missing if name not in origin.unread]:
            needs = " and ".join(map(quoted, untold))
            report.tell(origin.node, MISSING_KEY, f"{self.form.called} needs {needs}, as in {self.form.example}")


def indent_it(key: str, parent: str) -> tuple[str, str]:
    return f"{quoted(key)} seems to belong to {quoted(parent)}", "indent all that does two spaces further than that"
