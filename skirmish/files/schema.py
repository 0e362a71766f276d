"""The machinery of forms, which read a tree, check its keys and give the JSON Schema."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler, model_validator
from pydantic.fields import FieldInfo
from pydantic.json_schema import SkipJsonSchema
from pydantic.types import GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from skirmish.errors import Check, SkirmishError, list_first
from skirmish.files import yaml_tree
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.yaml_parser import INDENTATION, Mistake
from skirmish.files.yaml_tree import MappingNode, Node, Pair, Scalar, SequenceNode, Unreadable, as_word

_REMARKS = ("note", "$schema")


@dataclass(slots=True)
class Origin:
    """Where a form was read from. `unread` holds the keys whose values a mistake leaves unknown."""

    node: MappingNode
    pairs: dict[str, Pair] = field(default_factory=dict)
    unread: set[str] = field(default_factory=set)
    repeated: tuple[tuple[str, Node], ...] = ()  # keys that are given again, each with that value


UNKNOWN_KEY = Check(
    "unknown-key",
    "The key is misspelt, or belongs elsewhere. Remarks go in a `note`, which any mapping may have.",
    topic="keys",
    example="models: {spy: {at: [4, 12], «helth→health»: 2}}",
)
MISSING_KEY = Check(
    "missing-key",
    "Something that has no default is not given.",
    topic="keys",
    example="models: {van: {at: [9, 12], «→facing: north, »hull: [4, 2]}}",
)
DUPLICATE_KEY = Check(
    "duplicate-key",
    "A key is given twice, perhaps in two spellings.",
    topic="keys",
    example="models: {spy: {at: [4, 12], defence: 8«, Defense: 9→»}}",
)
CONFLICTING_KEYS = Check(
    "conflicting-keys",
    "Two keys cannot both hold: a `base` and a `hull`, two shapes, `at` and `corner`, `dice` and a `seed`, or a "
    "case's `route` and its `to` or any key of a shot.",
    topic="keys",
    example="models: {van: {at: [9, 12], facing: 0, «base: 60, →»hull: [4, 2]}}",
)


class _Keys:
    """Matches what was typed to a form's keys."""

    def __init__(self, form: "type[Form]") -> None:
        fields = {name.rstrip("_"): about for name, about in form.get_fields().items()}
        self.form, self.names = form, list(fields)
        self.required = [name for name, about in fields.items() if about.is_required()]
        self.nested = {name for name, about in fields.items() if _has_nested_keys(about)}
        self.within = form.called.split()[-1]
        self.by_spelling = {spelling: name for name in [*fields, *_REMARKS] for spelling in (name, as_word(name))}

    def normalise(self, text: str) -> str:
        """Returns a typed key in the spelling by which keys are compared."""
        return yaml_tree.as_key(text, self.within)

    def match(self, node: MappingNode, report: Report) -> Origin:
        """Returns the mapping's pairs under the form's names, and reports the keys that are unknown or doubled."""
        origin, strays = Origin(node), []
        pairs = origin.pairs
        for pair in node.entries(self.normalise):
            name = self.by_spelling.get(pair[0].text) or self.by_spelling.get(self.normalise(pair[0].text))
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
        known_slip = self.form.mistaken.get(self.normalise(key.text))
        meant = known_slip or report.nearest(key.text, [*self.names, "note"])
        if (parent := self.find_empty_parent(origin, key)) and (not meant or parent in origin.unread):
            if parent not in origin.unread:
                report.tell(key, INDENTATION, *_advise_indenting(key.text, parent))
            origin.unread.add(parent)
            return parent
        if known_slip not in origin.unread:  # as `y` is after `x`, where both were meant for `at`
            advice = f"did you mean '{meant}'?" if meant else f"its keys are {list_first(self.names)}"
            report.tell(key, UNKNOWN_KEY, f"{self.form.called} has no key {quoted(key.text)}", advice)
        if meant and meant not in origin.pairs:
            origin.unread.add(meant)
        return meant

    def find_empty_parent(self, origin: Origin, key: Scalar) -> str | None:
        """Returns the nearest key above this one, if it should have keys under it and has none."""
        above = [name for name, (known, _) in origin.pairs.items() if known.start < key.start]
        is_hollow = above and above[-1] in self.nested and origin.pairs[above[-1]][1].empty
        return above[-1] if is_hollow and not origin.node.flow else None

    def is_needed(self, name: str, origin: Origin) -> bool:
        """Returns whether the form needs this key. If so it takes `null` for a word, as that may be an id."""
        either = self.form.either
        others = (value for key, (_, value) in origin.pairs.items() if key in either)
        return name in self.required or (name in either and all(value.empty for value in others))

    def check_either(self, origin: Origin, given: list[str], report: Report) -> None:
        """Reports a mapping that has both of the form's two alternative keys, or neither."""
        if len(given) == 1:
            return
        form, choice = self.form, " or ".join(map(quoted, self.form.either))
        if given:
            message = f"{form.called} has {choice}, and not both"
            report.tell(origin.pairs[given[1]][0], CONFLICTING_KEYS, message, "keep one")
        elif origin.unread.isdisjoint(form.either):
            report.tell(origin.node, MISSING_KEY, f"{form.called} needs {choice}, as in {form.example}")


_get_keys = cache(_Keys)


def _has_nested_keys(key: FieldInfo) -> bool:
    kinds = (get_origin(kind) or kind for kind in get_args(key.annotation))
    return any(isinstance(kind, type) and issubclass(kind, Form | dict) for kind in kinds)


def _advise_indenting(key: str, parent: str) -> tuple[str, str]:
    return f"{quoted(key)} seems to belong to {quoted(parent)}", "indent all that does two spaces further than that"


# Forms: pydantic models that are read from a tree, and that also give the JSON Schema.
#
# Reading never stops at a mistake. It goes into the report, and the rest is read. An entry with a mistake at any depth
# is then set aside whole, as None, so whatever is given an entry's form can trust every key of it.

Json = dict[str, Any]
Handler = core_schema.ValidatorFunctionWrapHandler
Info = core_schema.ValidationInfo[Report]

_ABSENT = Unreadable(0, 0)


def optional(description: str) -> Any:
    return Field(None, description=description)


def required(description: str) -> Any:
    return Field(description=description)


WRONG_TYPE = Check(
    "wrong-type",
    "The value is not the sort that its key takes.",
    topic="keys",
    example="models: {spy: {at: [4, 12], health: «three→3»}}",
)


class Needs(Exception):
    """A value of the wrong sort. `what` completes "'health' needs ..."."""

    def __init__(self, node: Node, what: str) -> None:
        self.node, self.what = node, what


def _describe_node(node: Node) -> str:
    """Returns what the node holds, in words. A short list is quoted, as "a list" says nothing of a wrong shape."""
    if isinstance(node, Scalar):
        return quoted(node.text) if node.text else "nothing"
    if not isinstance(node, SequenceNode):
        return "keys and values"
    texts = [item.text for item in node.items if isinstance(item, Scalar)]
    return quoted(f"[{', '.join(texts)}]") if len(texts) == len(node.items) else "a list"


def report_mistake(mistake: Mistake | Needs, report: Report, key: str | None = None) -> None:
    """Reports what a reader has raised. `key` is the one whose value it was reading."""
    node = mistake.node
    if isinstance(mistake, Needs):
        key = report.owners.get(node) or (key and key.rstrip("_"))
        subject = quoted(key) if key else "this"
        mistake = Mistake(node, WRONG_TYPE, f"{subject} needs {mistake.what}, but has {_describe_node(node)}")
    report.tell(node, mistake.check, mistake.what, mistake.advice, spot=mistake.spot)


@contextmanager
def refuse_mistakes(lead: str, wrong_type: str) -> Iterator[None]:
    """Raises SkirmishError for a bad value that is in no file: `lead` and its mistake, or else `wrong_type`."""
    try:
        yield
    except (Mistake, Needs) as mistake:
        raise SkirmishError(wrong_type if isinstance(mistake, Needs) else f"{lead}{mistake}") from None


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
        try:
            return self.read(node, info.context)
        except (Mistake, Needs) as mistake:
            report_mistake(mistake, info.context, info.field_name)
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

    origin: SkipJsonSchema[Annotated[Origin, GetPydanticSchema(lambda *_: core_schema.any_schema())]]

    @classmethod
    def read(cls, node: Node, report: Report) -> Self | None:
        """Returns the form that the node holds, or None if it is set aside for a mistake, which is reported."""
        return cls.model_validate(node, context=report)

    @model_validator(mode="wrap")
    @classmethod
    def _from_node(cls, node: Node, handler: Handler, info: core_schema.ValidationInfo) -> Any:
        report: Any = info.context
        if not isinstance(node, MappingNode):
            report_mistake(Needs(node, f"{cls.called}, such as {cls.example}"), report, info.field_name)
            return None
        failures, keys = report.failures, _get_keys(cls)
        origin = keys.match(node, report)
        given: dict[str, object] = {"origin": origin}
        for name, (_, value) in origin.pairs.items():
            if not value.empty or (isinstance(value, Scalar) and value.text and keys.is_needed(name, origin)):
                given[name] = value
        if missing := [name for name in keys.required if name not in given]:
            if needs := " and ".join(quoted(name) for name in missing if name not in origin.unread):
                report.tell(node, MISSING_KEY, f"{cls.called} needs {needs}, as in {cls.example}")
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
    def get_fields(cls, *left_out: str) -> dict[str, FieldInfo]:
        """Returns the fields that are keys of a file, but for those `left_out`."""
        return {name: about for name, about in cls.model_fields.items() if name not in ("origin", *left_out)}

    @classmethod
    def has_key(cls, text: str) -> bool:
        return _get_keys(cls).normalise(text) in _get_keys(cls).by_spelling

    def __getitem__(self, key: str) -> Any:
        return self.__dict__[key if key in self.__dict__ else key + "_"]

    def given(self) -> dict[str, Any]:
        """Returns the keys that have a value, in the file's order."""
        return {key: value for key in self.origin.pairs if (value := self[key]) is not None or key in self.nullable}

    def node(self, key: str) -> Node:
        """Returns the key's value as written."""
        return self.origin.pairs[key][1]

    def key(self, key: str) -> Node:
        return self.origin.pairs[key][0]


def list_keywords(key: FieldInfo) -> list[str] | None:
    """Returns the words that an optional key may have, if it takes a keyword."""
    readers = (it for kind in get_args(key.annotation) for it in get_args(kind) if isinstance(it, Reads))
    return next((reader.schema.get("enum") for reader in readers), None)


# The parts of a file that hold many things: a mapping of them by id, or a list.

T = TypeVar("T")


class Named(dict[str, T | None]):
    """Things by id, in the file's order. One with a mistake is set aside as None, and its id is still known."""

    def __init__(self, ids: dict[str, Scalar], nodes: list[Node], entries: list[T | None]) -> None:
        super().__init__(zip(ids, entries, strict=True))
        self.ids = ids
        self.nodes = dict(zip(ids, nodes, strict=True))  # each entry as written

    def readable(self) -> Iterator[tuple[str, T]]:
        """Yields each id with its entry, but for those that are set aside."""
        return ((name, entry) for name, entry in self.items() if entry is not None)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        (entry,) = get_args(source)
        shape = entry if isinstance(entry, type) and issubclass(entry, Form) else None
        entries = core_schema.list_schema(handler.generate_schema(entry))
        return core_schema.with_info_wrap_validator_function(partial(cls._from_node, shape), entries)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Json:
        return {"type": "object", "properties": {"note": {}}, "additionalProperties": handler(schema)["items"]}

    @classmethod
    def _from_node(cls, shape: type[Form] | None, node: Node, handler: Handler, info: Info) -> "Named[T] | None":
        report = info.context
        if not isinstance(node, MappingNode):
            needs = Needs(node, "entries by id, each as 'id: ...' with no dash before it")
            report_mistake(needs, report, info.field_name)
            return None
        pairs = _drop_unindented_keys(node.entries(), shape, report) if shape and not node.flow else node.entries()
        ids, values, refused = _collect_ids(pairs, report)
        named = cls(ids, values, handler(values))
        handler(refused)  # for their mistakes alone
        return named


def _drop_unindented_keys(pairs: list[Pair], shape: type[Form], report: Report) -> list[Pair]:
    """Returns the pairs without the keys that belong to the entry above and have lost their indentation."""
    kept: list[Pair] = []
    for key, value in pairs:
        stray = not isinstance(value, MappingNode) and as_word(key.text) != "note" and shape.has_key(key.text)
        if not (stray and kept):
            kept.append((key, value))
        elif not isinstance(kept[-1][1], Unreadable):
            report.tell(key, INDENTATION, *_advise_indenting(key.text, kept[-1][0].text))
            kept[-1] = kept[-1][0], Unreadable(value.start, value.end)
    return kept


DUPLICATE_ID = Check(
    "duplicate-id",
    "Terrain, openings, models and objectives share one set of ids. Attacks, profiles and zones each have their own.",
    topic="ids",
    example="models: {spy: {at: [4, 12]}, «spy→guard»: {at: [9, 12]}}",
)
BAD_ID = Check(
    "bad-id",
    "An id is any text but `note`, and cannot be empty.",
    topic="ids",
    example="models: {«note→letter»: {at: [4, 12]}}",
)
UNUSED = Check(
    "unused",
    "Nothing names this profile or attack. A profile with a `note`, such as an imported card, may wait unused.",
    level="warning",
    example="profiles: {minion: {base: 32}}\nmodels: {guard: {at: [9, 12]«→, profile: minion»}}",
)


def _collect_ids(pairs: list[Pair], report: Report) -> tuple[dict[str, Scalar], list[Node], list[Node]]:
    """Returns the ids, their values, and the entries whose ids are refused."""
    ids: dict[str, Scalar] = {}
    values = []
    for key, value in pairs:
        name = yaml_tree.as_id(key.text)
        if name.lower() == "note" and not isinstance(value, MappingNode):
            continue
        if name.lower() == "note" or not name:
            why = "'note' is kept for remarks, so it is no id" if name else "an id cannot be empty"
            report.tell(key, BAD_ID, why, "choose another")
        elif name in ids:
            report.tell(key, DUPLICATE_ID, f"{quoted(name)} is here twice", "rename one, or merge the two")
        else:
            ids[name] = key
            values.append(value)
            if not isinstance(value, MappingNode):
                report.owners[value] = name
    kept = set(values)
    return ids, values, [value for _, value in pairs if value not in kept and isinstance(value, MappingNode)]


def _read_list(node: Node, handler: Handler, info: Info) -> object:
    if isinstance(node, SequenceNode):
        return handler(node.items)
    report_mistake(Needs(node, "a list, in [brackets] or with '- ' before each entry"), info.context, info.field_name)
    return None


def _drop_null_choice(schema: Json) -> Json:
    choices = [choice for choice in schema["items"]["anyOf"] if choice != {"type": "null"}]
    return {**schema, "items": choices[0] if len(choices) == 1 else {"anyOf": choices}}


# A list in which an entry with a mistake is set aside as None.
Listed = Annotated[list[T | None], Around(_read_list, _drop_null_choice)]


def get_section(form: Form, key: str) -> Named[Any]:
    """Returns the form's entries under this key, which may be none."""
    found: Named[Any] | None = form[key]
    return Named({}, [], []) if found is None else found


def is_whole(form: Form, *keys: str) -> bool:
    """Returns whether every id under these keys is known, so that a name not among them is a mistake of its own."""
    return form.origin.unread.isdisjoint(keys)


def get_known_ids(form: Form, key: str) -> dict[str, Scalar] | None:
    """Returns the section's ids; None if it is unreadable, so that nothing is blamed for naming what it may hold."""
    return get_section(form, key).ids if is_whole(form, key) else None


def dump_form(value: object) -> Any:
    """Returns forms and sections as dicts and lists, as JSON would hold them."""
    if isinstance(value, str | float | int | None):
        return value
    if isinstance(value, list | tuple):
        return [dump_form(item) for item in value]
    entries = value.given() if isinstance(value, Form) else value
    return {key: dump_form(item) for key, item in entries.items()} if isinstance(entries, dict) else value


# A thing's keys as they stand once its profile, its own entry and a case's `place` are laid over each other.


@dataclass(slots=True)
class Layer:
    """One entry's values. `label` is its id as written."""

    label: Node
    form: Form
    values: dict[str, Any]

    def where(self, *keys: str) -> Node:
        """Returns the first of these keys' values that is written in this entry; otherwise its id."""
        origin = self.form.origin
        for key in keys:
            if key in origin.pairs and origin.node.start <= (node := origin.pairs[key][1]).start <= origin.node.end:
                return node
        return self.label


def overlay_layers(layers: list[Layer], displaces: dict[str, str]) -> dict[str, Any]:
    """Returns the layers' values, with later ones winning. A key of `displaces` drops the one it names from beneath."""
    values: dict[str, Any] = {}
    for layer in layers:
        for key, displaced in displaces.items():
            if key in layer.values:
                values.pop(displaced, None)
        values.update(layer.values)
    return values


F = TypeVar("F", bound=Form)


class PlaceError(SkirmishError):
    """`id` and `key` say which value is at fault, so that the caller can say where that came from."""

    def __init__(self, id: str | None, key: str | None, message: str) -> None:
        super().__init__(message)
        self.id, self.key = id, key


def read_place(changes: Mapping[str, Mapping[str, Any]], shape: type[F], apply: Callable[[F, Report], T]) -> T:
    """Returns what `apply` makes of the changes, or raises PlaceError. `shape` is a form with the one key `place`."""
    report = Report()
    entries = [(Scalar(0, 0, name), yaml_tree.build_tree(dict(keys))) for name, keys in changes.items()]
    form = shape.read(MappingNode(0, 0, [(Scalar(0, 0, "place"), MappingNode(0, 0, entries))]), report)
    assert form is not None, "a mapping with no required key is always read"
    result = apply(form, report)
    for finding in report.findings:
        if finding.check.level == "error":
            raise PlaceError(*_find_id_and_key(finding, entries), finding.message)
    return result


def _find_id_and_key(finding: Mistake, entries: list[Pair]) -> tuple[str | None, str | None]:
    """Returns the id and the key that the finding is about, as far as they can be told."""
    for label, entry in entries:
        for key, value in entry.pairs if isinstance(entry, MappingNode) else ():
            if finding.node is key or finding.node in yaml_tree.walk(value):
                return label.text, key.text
        if finding.node in (label, entry):
            return label.text, None
    return (entries[0][0].text if len(entries) == 1 else None), None
