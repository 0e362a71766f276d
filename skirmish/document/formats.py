"""Saving a scenario as what the file's name asks for. Any JSON is YAML too, so only YAML ever needs converting."""

import json
import os
import re
from itertools import pairwise
from pathlib import Path

from skirmish.document.documents import read_documents
from skirmish.document.notation import inline
from skirmish.document.saving import write_whole
from skirmish.document.source import Source, decode
from skirmish.document.spelling import ID_SECTIONS, as_id, as_key, as_word
from skirmish.document.tree import Mapping, Node, Scalar, Sequence, walk
from skirmish.problems import ScenarioError, SkirmishError

_LITERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false|null").fullmatch
_WIDEST = 100  # characters in a value that stays on one line


def names_json(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".json"


def write_scenario(path: str | os.PathLike[str], data: str | bytes) -> None:
    """As it is, unless the name asks for JSON and it is not. JSON has no comments, so those are then left out."""
    if names_json(path):
        source = decode(str(path), data)
        try:
            json.loads(source.text)
        except ValueError:
            data = as_json(source)
    write_whole(path, data)


def as_json(source: Source) -> str:
    """With every alias and merge spelt out, and each value in its own spelling, so that it reads as it did."""
    documents = read_documents(source)
    if problems := [problem for document in documents for problem in document.problems]:
        raise ScenarioError(problems)
    if len(documents) != 1 or (root := documents[0].root) is None:
        raise SkirmishError(f"cannot write {source.name}: JSON holds just one scenario; give a name that ends in .yaml")
    keys = {key.text for node in walk(root) if isinstance(node, Mapping) for key, _ in node.pairs}
    return _written(root, "", keys).replace("\n", source.newline) + source.newline


def _written(node: Node, within: str, keys: set[str]) -> str:
    """`within` is the key that it stands under, unless that is an id."""
    if isinstance(node, Mapping):
        has_ids = within in ID_SECTIONS
        entries = [
            f"{inline(key.text, as_json=True)}: {_written(value, '' if has_ids else as_word(key.text), keys)}"
            for key, value in node.entries(as_id if has_ids else lambda text: as_key(text, within))
        ]
        return _laid_out("{", entries, "}")
    if isinstance(node, Sequence):
        items = [_written(item, "", keys) for item in node.items]
        if not all(isinstance(item, Scalar) for item in node.items):
            return _laid_out("[", items, "]")
        # A comma with no space after it may be a decimal one.
        commas = ["", *("," if after.start == before.end + 1 else ", " for before, after in pairwise(node.items))]
        return "[" + "".join(comma + item for comma, item in zip(commas, items, strict=False)) + "]"
    assert isinstance(node, Scalar), "its mistakes have been told"
    if not node.style and _LITERAL(node.text):
        return node.text
    return "null" if node.empty and node.text not in keys else inline(node.text, as_json=True)  # Null may be an id


def _laid_out(opening: str, parts: list[str], closing: str) -> str:
    if len(line := ", ".join(parts)) <= _WIDEST:
        return opening + line + closing
    return opening + ("\n" + ",\n".join(parts)).replace("\n", "\n  ") + "\n" + closing
