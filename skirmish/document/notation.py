"""Writing values as they would be typed, in YAML or in JSON."""

import json
import re
from itertools import pairwise

from skirmish.document.tree import Mapping, Node, Scalar, Sequence

_BARE = re.compile(r"\w[\w./\"'°-]*( [\w./\"'°-]+)*").fullmatch
# What some reader of YAML would take for a number, a date, a truth value or nothing.
_NOT_TEXT = re.compile(r"[\d_.-]+(e-?\d+)?|0[xob]\w+|true|false|yes|no|on|off|y|n|null", re.IGNORECASE).fullmatch
_UNSAFE = re.compile("[\x7f-\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff\ufffe\uffff]")


def inline(value: object, as_json: bool = False) -> str:
    """Plain values on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(entry(str(key), item, as_json) for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(inline(item, as_json) for item in value) + "]"
    if isinstance(value, Node):
        return _as_written(value)
    if isinstance(value, str):
        return value if _BARE(value) and not _NOT_TEXT(value) and not as_json else _quoted(value)
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, allow_nan=False)


def entry(key: str, value: object, as_json: bool = False) -> str:
    return f"{inline(key, as_json)}: {inline(value, as_json)}"


def section_lines(value: object) -> list[str] | None:
    """A line for each thing, if the value is a mapping or a list of things that have keys of their own."""
    if isinstance(value, dict) and value and all(isinstance(item, dict) for item in value.values()):
        return [entry(str(key), item) for key, item in value.items()]
    if isinstance(value, list | tuple) and value and all(isinstance(item, dict) for item in value):
        return [f"- {inline(item)}" for item in value]
    return None


def _quoted(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def _as_written(node: Node) -> str:
    """A node's own spellings, with every alias and merge spelt out."""
    if isinstance(node, Mapping):
        return "{" + ", ".join(f"{_as_written(key)}: {_as_written(value)}" for key, value in node.entries()) + "}"
    if isinstance(node, Sequence):
        # A comma with no space after it may be a decimal one.
        commas = ["", *("," if after.start == before.end + 1 else ", " for before, after in pairwise(node.items))]
        return "[" + "".join(comma + _as_written(item) for comma, item in zip(commas, node.items, strict=False)) + "]"
    assert isinstance(node, Scalar), "text with mistakes in it is never rewritten"
    if node.style or re.search(r"[\[\]{},:?\n]", node.text):
        return _quoted(node.text)
    return node.text or "null"
