"""The machinery of forms: pydantic models that are read from a tree, and that also give the JSON Schema.

Reading never stops at a mistake. The value becomes None, the mistake goes into the report, and the rest is read.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, PydanticOmit, core_schema

from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_key, as_word
from skirmish.document.tree import Mapping, Node, Pair, Scalar, Sequence, Unreadable
from skirmish.loading.report import Report, listed, quoted

Json = dict[str, Any]
Handler = core_schema.ValidatorFunctionWrapHandler
Info = core_schema.ValidationInfo

ANY_KEY = "?"  # in `broken`: a key that nothing resembles, which may have been meant for any that is missing
_REMARKS = ("note", "$schema")
_ABSENT = Unreadable(0, 0)


def optional(description: str) -> Any:
    return Field(None, description=description)


def required(description: str) -> Any:
    return Field(description=description)


class Needs(Exception):
    """A value of the wrong sort. `what` completes "'health' needs ..."."""

    def __init__(self, node: Node, what: str) -> None:
        self.node, self.what = node, what

    def tell(self, report: Report, key: str | None) -> None:
        node = self.node
        found = "a list" if isinstance(node, Sequence) else "keys and values"
        if isinstance(node, Scalar):
            found = quoted(node.text) if node.text else "nothing"
        key = report.owners.get(node) or (key and key.rstrip("_"))
        subject = quoted(key) if key else "this"
        report.error(node, "wrong-type", f"{subject} needs {self.what}, but has {found}")


def tell(mistake: Mistake | Needs, report: Report, key: str | None) -> None:
    if isinstance(mistake, Needs):
        mistake.tell(report, key)
    else:
        report.add(mistake)


@dataclass(frozen=True, eq=False)
class Reads:
    """Annotates a type with the function that reads it from a node, and with its JSON Schema."""

    read: Callable[[Node, Report], object]
    schema: Json

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_plain_validator_function(self.validate)

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        return dict(self.schema)

    def validate(self, node: Node, info: Info) -> object:
        report: Any = info.context
        try:
            return self.read(node, report)
        except (Mistake, Needs) as mistake:
            tell(mistake, report, info.field_name)
            return None


@dataclass(frozen=True, eq=False)
class Around:
    """Annotates a type with a function that is given the node, and pydantic's own reading of that type to call."""

    read: Callable[[Node, Handler, Info], object]
    schema: Callable[[Json], Json]
    inner: object = None  # the type for pydantic to read, if that is not the whole annotated type

    def __get_pydantic_core_schema__(self, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_wrap_validator_function(self.read, handler.generate_schema(self.inner or source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        return self.schema(handler(schema))


@dataclass(slots=True)
class Origin:
    """Where a form was read from. `broken` holds the keys whose values are unknown because of a mistake."""

    node: Mapping
    pairs: dict[str, Pair] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)
    sound: bool = True  # no mistake at any depth
    repeated: tuple[tuple[str, Node], ...] = ()  # keys that are given again, each with that value

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.any_schema()

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        raise PydanticOmit


class Form(BaseModel):
    """A mapping with fixed keys. A field that would clash with Python, such as `from_`, ends in an underscore."""

    model_config = ConfigDict(defer_build=True, extra="forbid", alias_generator=lambda name: name.rstrip("_"))

    called: ClassVar[str]  # as in "a model"
    example: ClassVar[str]
    mistaken: ClassVar[dict[str, str]] = {}  # words that people try, and the key that they want
    nullable: ClassVar[frozenset[str]] = frozenset()  # keys for which nothing is a value, and not the same as absent
    either: ClassVar[tuple[str, ...]] = ()  # keys of which it must have just one

    origin: Origin

    @classmethod
    def read(cls, node: Node, report: Report) -> Self | None:
        return cls.model_validate(node, context=report)

    @model_validator(mode="wrap")
    @classmethod
    def _from_node(cls, node: Node, handler: Handler, info: Info) -> Any:
        report: Any = info.context
        if not isinstance(node, Mapping):
            Needs(node, f"{cls.called}, such as {cls.example}").tell(report, info.field_name)
            return None
        failures, keys = report.failures, _keys_of(cls)
        origin = keys.sort(node, report)
        given: dict[str, object] = {"origin": origin}
        for name, (_, value) in origin.pairs.items():
            if not value.empty or (isinstance(value, Scalar) and value.text and keys.is_needed(name, origin)):
                given[name] = value
        if missing := [name for name in keys.required if name not in given]:
            keys.report_missing(origin, missing, report)
            given.update(dict.fromkeys(missing, _ABSENT))
        if cls.either:
            keys.check_either(origin, [name for name in given if name in cls.either], report)
        form = handler(given)
        for name, value in origin.repeated:  # read for its mistakes alone, as it may be the one that is kept
            handler({"origin": origin, **dict.fromkeys(keys.required, _ABSENT), name: value})
        if report.failures > failures:
            origin.sound = False
            origin.broken.update(name for name in given if form[name] is None)
        if origin.broken and not origin.broken.isdisjoint(keys.required):
            report.remnants.append(form)
            return None
        return form

    @classmethod
    def has_key(cls, text: str) -> bool:
        return _keys_of(cls).word(text) in _keys_of(cls).by_spelling

    def __getitem__(self, key: str) -> Any:
        return self.__dict__[key if key in self.__dict__ else key + "_"]

    def given(self) -> dict[str, Any]:
        """The keys that have a value, in the file's order."""
        return {key: value for key in self.origin.pairs if (value := self[key]) is not None or key in self.nullable}

    def node(self, key: str) -> Node:
        """The key's value as written."""
        return self.origin.pairs[key][1]

    def key(self, key: str) -> Node:
        return self.origin.pairs[key][0]

    def mentions(self, key: str) -> bool:
        """Whether the key was given a value, right or wrong."""
        return self[key] is not None or key in self.origin.broken


@cache
def _keys_of(form: type[Form]) -> "_Keys":
    return _Keys(form)


class _Keys:
    """Matches what was typed to a form's keys."""

    def __init__(self, form: type[Form]) -> None:
        fields = {name.rstrip("_"): about for name, about in form.model_fields.items() if name != "origin"}
        self.form, self.names = form, list(fields)
        self.required = [name for name, about in fields.items() if about.is_required()]
        self.nested = {name for name, about in fields.items() if any(map(_has_keys, get_args(about.annotation)))}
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
                report.error(pair[0], "duplicate-key", f"'{name}' is given twice", "keep one of them")
                origin.broken.add(name)
                if name not in _REMARKS and not pair[1].empty:
                    origin.repeated += ((name, pair[1]),)
            else:
                pairs[name] = pair
        for remark in _REMARKS:
            pairs.pop(remark, None)
        for key, _ in strays:
            self.report_stray(origin, key, report)
        return origin

    def report_stray(self, origin: Origin, key: Scalar, report: Report) -> None:
        known_slip = self.form.mistaken.get(self.word(key.text))
        meant = known_slip or report.nearest(key.text, [*self.names, "note"])
        if (parent := self.left_empty_above(origin, key)) and (not meant or parent in origin.broken):
            if parent not in origin.broken:
                report.error(key, "indentation", *indent_it(key.text, parent))
            origin.broken.add(parent)
        elif known_slip not in origin.broken:  # as `y` is after `x`, where both were meant for `at`
            advice = f"did you mean '{meant}'?" if meant else f"its keys are {listed(self.names)}"
            report.error(key, "unknown-key", f"{self.form.called} has no key {quoted(key.text)}", advice)
            if meant not in origin.pairs:
                origin.broken.add(meant or ANY_KEY)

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
            report.error(origin.pairs[given[1]][0], "conflicting-keys", message, "keep one")
        elif origin.broken.isdisjoint((ANY_KEY, *form.either)):
            report.error(origin.node, "missing-key", f"{form.called} needs {choice}, as in {form.example}")
        origin.broken.update(form.either)

    def report_missing(self, origin: Origin, missing: list[str], report: Report) -> None:
        if ANY_KEY not in origin.broken and (untold := [name for name in missing if name not in origin.broken]):
            needs = " and ".join(map(quoted, untold))
            report.error(origin.node, "missing-key", f"{self.form.called} needs {needs}, as in {self.form.example}")


def choices_of(key: FieldInfo) -> list[str] | None:
    """The words that an optional key may have, if it takes a keyword."""
    readers = (it for kind in get_args(key.annotation) for it in get_args(kind) if isinstance(it, Reads))
    return next((reader.schema.get("enum") for reader in readers), None)


def _has_keys(annotation: object) -> bool:
    kind = get_origin(annotation) or annotation
    return isinstance(kind, type) and issubclass(kind, Form | dict)


def indent_it(key: str, parent: str) -> tuple[str, str]:
    return f"{quoted(key)} seems to belong to {quoted(parent)}", "indent all that does two spaces further than that"
