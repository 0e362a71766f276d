"""The parts of a file that hold many things: a mapping of them by id, or a list."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, TypeVar, get_args

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from skirmish.document.spelling import as_id, as_word
from skirmish.document.syntax import INDENTATION
from skirmish.document.tree import Mapping, Node, Pair, Scalar, Sequence, Unreadable
from skirmish.loading.forms import Around, Form, Handler, Info, Json, Needs
from skirmish.loading.keys import indent_it
from skirmish.loading.report import Report, quoted
from skirmish.problems import Check

T = TypeVar("T")


class Named(dict[str, T | None]):
    """Things by id, in the file's order. One with a mistake is set aside as None, and its id is still known."""

    ids: dict[str, Scalar]
    nodes: dict[str, Node]  # each entry as written

    def readable(self) -> Iterator[tuple[str, T]]:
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
        report: Any = info.context
        if not isinstance(node, Mapping):
            Needs(node, "entries by id, each as 'id: ...' with no dash before it").tell(report, info.field_name)
            return None
        pairs = _regrouped(node.entries(), shape, report) if shape and not node.flow else node.entries()
        ids, values, refused = _by_id(pairs, report)
        named = cls(zip(ids, handler(values), strict=True))
        named.ids, named.nodes = ids, dict(zip(ids, values, strict=True))
        handler(refused)  # for their mistakes alone
        return named


def _regrouped(pairs: list[Pair], shape: type[Form], report: Report) -> list[Pair]:
    """Without the keys that belong to the entry above them and have lost their indentation."""
    kept: list[Pair] = []
    for key, value in pairs:
        stray = not isinstance(value, Mapping) and as_word(key.text) != "note" and shape.has_key(key.text)
        if not (stray and kept):
            kept.append((key, value))
        elif not isinstance(kept[-1][1], Unreadable):
            report.tell(key, INDENTATION, *indent_it(key.text, kept[-1][0].text))
            kept[-1] = kept[-1][0], Unreadable(value.start, value.end)
    return kept


DUPLICATE_ID = Check(
    "duplicate-id",
    "Terrain, openings, models and objectives share one set of ids. Attacks, profiles and zones each have their own.",
    topic="ids",
    wrong="models: {spy: {at: [4, 12]}, spy: {at: [9, 12]}}",
    mend=(", spy", ", guard"),
)
BAD_ID = Check(
    "bad-id",
    "An id is any text but `note`, and cannot be empty.",
    topic="ids",
    wrong="models: {note: {at: [4, 12]}}",
    mend=("note", "letter"),
)
UNUSED = Check(
    "unused",
    "Nothing names this profile or attack.",
    topic="warnings",
    level="warning",
    wrong="profiles: {minion: {base: 32}}\nmodels: {guard: {at: [9, 12]}}",
    mend=("12]", "12], profile: minion"),
)


def _by_id(pairs: list[Pair], report: Report) -> tuple[dict[str, Scalar], list[Node], list[Node]]:
    """The ids, their values, and the entries whose ids are refused."""
    ids: dict[str, Scalar] = {}
    values = []
    for key, value in pairs:
        name = as_id(key.text)
        if name.lower() == "note" and not isinstance(value, Mapping):
            continue
        if name.lower() == "note" or not name:
            why = "'note' is kept for remarks, so it is no id" if name else "an id cannot be empty"
            report.tell(key, BAD_ID, why, "choose another")
        elif name in ids:
            report.tell(key, DUPLICATE_ID, f"{quoted(name)} is here twice", "rename one, or merge the two")
        else:
            ids[name] = key
            values.append(value)
            if not isinstance(value, Mapping):
                report.owners[value] = name
    kept = set(values)
    return ids, values, [value for _, value in pairs if value not in kept and isinstance(value, Mapping)]


def _items(node: Node, handler: Handler, info: Info) -> object:
    if isinstance(node, Sequence):
        return handler(node.items)
    report: Any = info.context
    Needs(node, "a list, in [brackets] or with '- ' before each entry").tell(report, info.field_name)
    return None


def _without_null(schema: Json) -> Json:
    choices = [choice for choice in schema["items"]["anyOf"] if choice != {"type": "null"}]
    return {**schema, "items": choices[0] if len(choices) == 1 else {"anyOf": choices}}


# A list in which an entry with a mistake is set aside as None.
Listed = Annotated[list[T | None], Around(_items, _without_null)]


def section(form: Form, key: str) -> Named[Any]:
    """The form's entries under this key, which may be none."""
    found: Named[Any] | None = form[key]
    if found is None:
        found = Named()
        found.ids, found.nodes = {}, {}
    return found


def is_whole(form: Form, *keys: str) -> bool:
    """Whether every id under these keys is known, so that a name that is not among them is a mistake of its own."""
    return form.origin.unread.isdisjoint(keys)


def known_ids(form: Form, key: str) -> dict[str, Scalar] | None:
    """None if the section could not be read, so that nothing is blamed for naming what it may hold."""
    return section(form, key).ids if is_whole(form, key) else None


def plain(value: object) -> Any:
    """Forms and sections as dicts and lists, as JSON would hold them."""
    if isinstance(value, str | float | int | None):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    entries = value.given() if isinstance(value, Form) else value
    return {key: plain(item) for key, item in entries.items()} if isinstance(entries, dict) else value
