"""Printing JSON, with lengths unrounded."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# Plain ASCII, so that it survives any terminal and holds no character that one would obey.
_encode = json.JSONEncoder(ensure_ascii=True, allow_nan=False, check_circular=False).encode


def json_text(data: Mapping[str, object] | Sequence[object]) -> str:
    """A line for each key of an object, or each item of a list: easy to read and compare, and quick to write."""
    if isinstance(data, Mapping):
        lines, (opening, closing) = [f"{_encode(key)}: {_encode(value)}" for key, value in data.items()], ("{", "}")
    else:
        lines, (opening, closing) = list(map(_encode, data)), ("[", "]")
    body = ",\n  ".join(lines)
    return f"{opening}\n  {body}\n{closing}" if lines else opening + closing


def sections_text(data: Mapping[str, Any]) -> str:
    """An object whose own lists and objects have a line for each entry."""
    texts = {key: json_text(it) if isinstance(it, list | dict) else _encode(it) for key, it in data.items()}
    return "{" + ",".join(f'\n"{key}": {text}' for key, text in texts.items()).replace("\n", "\n  ") + "\n}"


def print_json(data: Mapping[str, object] | Sequence[object]) -> None:
    print(json_text(data))


def print_json_list(items: Iterable[object]) -> None:
    """As `print_json` prints a list, without holding it all."""
    opening = "[\n  "
    for item in items:
        sys.stdout.write(opening + _encode(item))
        opening = ",\n  "
    print("\n]" if opening[0] == "," else "[]")
