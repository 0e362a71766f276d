"""A ruling's record as plain data, under the keys that the JSON prints and that a case's `expect` names."""

from dataclasses import fields
from fractions import Fraction
from functools import cache
from typing import Any

_ATOMS = frozenset({str, float, int, bool, type(None)})


def to_plain(value: Any) -> Any:
    """Returns only dicts, lists, text and numbers, exactly as a script would read them back. A chance is text."""
    if isinstance(value, list | tuple):
        return [it if type(it) in _ATOMS else to_plain(it) for it in value]
    if isinstance(value, dict):
        return {str(key): to_plain(it) for key, it in value.items()}
    if hasattr(value, "__dataclass_fields__"):
        values, record = vars(value), value.__class__
        return {key: it if type(it := values[name]) in _ATOMS else to_plain(it) for name, key in _list_keys(record)}
    return str(value) if isinstance(value, Fraction) else value


@cache
def _list_keys(record: Any) -> list[tuple[str, str]]:
    """Returns each field that is printed, with its key. Those in the record's `first_json_keys` come first."""
    names = [it.name for it in fields(record) if it.repr and it.name != "unused_dice"]
    return [(name, name.rstrip("_")) for name in dict.fromkeys([*getattr(record, "first_json_keys", ()), *names])]
