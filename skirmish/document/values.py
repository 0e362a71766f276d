"""Python's values as a scenario's."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from skirmish.document.notation import entry, inline, section_lines
from skirmish.document.parser import DEEPEST
from skirmish.problems import SkirmishError


def typed(value: object, depth: int = 0) -> Any:
    """With only the types that a file can hold."""
    if depth > DEEPEST:
        raise SkirmishError(f"this is nested more than {DEEPEST} deep; look for a list or a dict that holds itself")
    if hasattr(value, "tolist"):
        return typed(value.tolist(), depth)
    if isinstance(value, Mapping):
        return {str(key): typed(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [typed(item, depth + 1) for item in value]
    if isinstance(value, str | Integral | None):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise SkirmishError(f"a scenario holds text, finite numbers, lists and dicts, and not {value!r}")


def keys_given(name: object, keys: Mapping[str, object]) -> dict[str, Any]:
    """For `place`. A key whose value is None counts as not given."""
    if not isinstance(name, str):
        raise SkirmishError(f"an id is text, such as '7', and not {name!r}")
    return {key: typed(value) for key, value in keys.items() if value is not None}


def text_of(scenario: object) -> str | bytes:
    """A dict as a person would have typed it."""
    if isinstance(scenario, str | bytes):
        return scenario
    if not isinstance(scenario, Mapping):
        raise SkirmishError(f"loads takes a scenario's text or a dict, and not {scenario!r}; for a file, use load")
    lines = []
    for key, value in typed(scenario).items():
        section = section_lines(value)
        lines += [f"{inline(key)}:", *(f"  {line}" for line in section)] if section else [entry(key, value)]
    return "".join(f"{line}\n" for line in lines)
