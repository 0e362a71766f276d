"""The machinery of forms: pydantic models that are read from a tree, and that also give the JSON Schema.

Reading never stops at a mistake. It goes into the report, and the rest is read. An entry with a mistake at any depth
is then set aside whole, as None, so whatever is given an entry's form can trust every key of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema, core_schema

from skirmish.document.parser import Mistake
from skirmish.document.tree import Mapping, Node, Scalar, Sequence, Unreadable
from skirmish.loading.keys import Keys, Origin
from skirmish.loading.report import Report, quoted
from skirmish.problems import Check

Json = dict[str, Any]
Handler = core_schema.ValidatorFunctionWrapHandler
Info = core_schema.ValidationInfo

_ABSENT = Unreadable(0, 0)


def optional(description: str) -> Any:
    return Field(None, description=description)


def required(description: str) -> Any:
    return Field(description=description)


WRONG_TYPE = Check(
    "wrong-type",
    "The value is not the sort that its key takes.",
    topic="keys",
    wrong="models: {spy: {at: [4, 12], health: three}}",
    mend=("three", "3"),
)


class Needs(Exception):
    """A value of the wrong sort. `what` completes "'health' needs ..."."""

    def __init__(self, node: Node, what: str) -> None:
        self.node, self.what = node, what

    def tell(self, report: Report, key: str | None) -> None:
        node = self.node
        key = report.owners.get(node) or (key and key.rstrip("_"))
        subject = quoted(key) if key else "this"
        report.tell(node, WRONG_TYPE, f"{subject} needs {self.what}, but has {_found(node)}")


def _found(node: Node) -> str:
    """A short list is quoted, since "a list" says nothing when a list of another shape is needed."""
    if isinstance(node, Scalar):
        return quoted(node.text) if node.text else "nothing"
    if not isinstance(node, Sequence):
        return "keys and values"
    texts = [item.text for item in node.items if isinstance(item, Scalar)]
    return quoted(f"[{', '.join(texts)}]") if len(texts) == len(node.items) else "a list"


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


class Form(BaseModel):
    """A mapping with fixed keys. A field that would clash with Python, such as `from_`, ends in an underscore."""

    model_config = ConfigDict(defer_build=True, extra="forbid", alias_generator=lambda name: name.rstrip("_"))

    called: ClassVar[str]  # as in "a model"
    example: ClassVar[str]
    mistaken: ClassVar[dict[str, str]] = {}  # words that people try, and the key that they want
    nullable: ClassVar[frozenset[str]] = frozenset()  # keys for which nothing is a value, and not the same as absent
    either: ClassVar[tuple[str, ...]] = ()  # keys of which it must have just one
    is_section: ClassVar[bool] = False  # each of its keys is set aside alone, as a scenario's are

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
        if report.failures == failures:
            return form
        origin.unread.update(name for name in given if form[name] is None)
        return form if cls.is_section else None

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


@cache
def _keys_of(form: type[Form]) -> Keys:
    return Keys(form, _has_keys)


def choices_of(key: FieldInfo) -> list[str] | None:
    """The words that an optional key may have, if it takes a keyword."""
    readers = (it for kind in get_args(key.annotation) for it in get_args(kind) if isinstance(it, Reads))
    return next((reader.schema.get("enum") for reader in readers), None)


def _has_keys(key: FieldInfo) -> bool:
    kinds = (get_origin(kind) or kind for kind in get_args(key.annotation))
    return any(isinstance(kind, type) and issubclass(kind, Form | dict) for kind in kinds)
