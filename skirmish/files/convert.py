"""Converting a scenario: from YAML to JSON, and from Python's values to YAML."""

import json
import math
import os
import re
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files.io import Source, decode, write_whole
from skirmish.files.yaml_edit import format_entry, format_list, format_section, inline
from skirmish.files.yaml_parser import DEEPEST, read_documents
from skirmish.files.yaml_tree import ID_SECTIONS, MappingNode, Node, Scalar, SequenceNode, as_id, as_key, as_word, walk

_LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false|null").fullmatch
_WIDEST = 100  # characters in a value that stays on one line


def has_json_suffix(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".json"


def write_scenario(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Writes the text as it is, or converted if the name asks for JSON and it is not, which drops its comments."""
    if has_json_suffix(path):
        source = decode(str(path), data)
        try:
            json.loads(source.text)
        except ValueError:
            data = as_json(source)
    write_whole(path, data)


def as_json(source: Source) -> str:
    """Returns JSON that reads as the text did: aliases and merges spelt out, and each value in its own spelling."""
    documents = read_documents(source)
    if problems := [problem for document in documents for problem in document.problems]:
        raise ScenarioError(problems)
    if len(documents) != 1 or (root := documents[0].root) is None:
        raise SkirmishError(f"cannot write {source.name}: JSON holds just one scenario; give a name that ends in .yaml")
    keys = {key.text for node in walk(root) if isinstance(node, MappingNode) for key, _ in node.pairs}
    return _format_node(root, "", keys).replace("\n", source.newline) + source.newline


def _format_node(node: Node, within: str, keys: set[str]) -> str:
    """Returns the node as JSON. `within` is the key that it stands under, unless that is an id."""
    if isinstance(node, MappingNode):
        has_ids = within in ID_SECTIONS
        entries = [
            f"{inline(key.text, as_json=True)}: {_format_node(value, '' if has_ids else as_word(key.text), keys)}"
            for key, value in node.entries(as_id if has_ids else lambda text: as_key(text, within))
        ]
        return _lay_out_in_brackets("{", entries, "}")
    if isinstance(node, SequenceNode):
        items = [_format_node(item, "", keys) for item in node.items]
        if not all(isinstance(item, Scalar) for item in node.items):
            return _lay_out_in_brackets("[", items, "]")
        return format_list(node, items)
    assert isinstance(node, Scalar), "its mistakes have been told"
    if not node.style and _LITERAL(node.text):
        return node.text
    return "null" if node.empty and node.text not in keys else inline(node.text, as_json=True)  # Null may be an id


def _lay_out_in_brackets(opening: str, parts: list[str], closing: str) -> str:
    """Returns the parts in their brackets, on one line if they fit, and otherwise one to a line."""
    if len(line := ", ".join(parts)) <= _WIDEST:
        return opening + line + closing
    return opening + ("\n" + ",\n".join(parts)).replace("\n", "\n  ") + "\n" + closing


def to_file_types(value: object, depth: int = 0) -> Any:
    """Returns the value with only the types that a file can hold."""
    if depth > DEEPEST:
        raise SkirmishError(f"this is nested more than {DEEPEST} deep; look for a list or a dict that holds itself")
    if hasattr(value, "tolist"):
        return to_file_types(value.tolist(), depth)
    if isinstance(value, Mapping):
        return {str(key): to_file_types(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_file_types(item, depth + 1) for item in value]
    if isinstance(value, str | Integral | None):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise SkirmishError(f"a scenario holds text, finite numbers, lists and dicts, and not {value!r}")


def collect_given_keys(name: object, keys: Mapping[str, object]) -> dict[str, Any]:
    """Returns the keys given to `place`, as a file would hold them. One whose value is None counts as not given."""
    if not isinstance(name, str):
        raise SkirmishError(f"an id is text, such as '7', and not {name!r}")
    return {key: to_file_types(value) for key, value in keys.items() if value is not None}


def to_text(scenario: object) -> str | bytes:
    """Returns a dict as the YAML that a person would have typed, and text as it is."""
    if isinstance(scenario, str | bytes):
        return scenario
    if not isinstance(scenario, Mapping):
        raise SkirmishError(f"loads takes a scenario's text or a dict, and not {scenario!r}; for a file, use load")
    lines = []
    for key, value in to_file_types(scenario).items():
        section = format_section(value)
        lines += [f"{inline(key)}:", *(f"  {line}" for line in section)] if section else [format_entry(key, value)]
    return "".join(f"{line}\n" for line in lines)
