"""When a ruling is what a case expects. Both are given as JSON's types."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skirmish.geometry.tolerances import LENGTH

WITHIN = 0.005  # how near a number must be to the one expected

# Stands for a key that one side does not have. It is not None, which a ruling may hold and a case may expect.
ABSENT: Any = object()

Path = tuple[str | int, ...]


class Mismatch(NamedTuple):
    """`path` leads from the top of `expect` to the smallest part that differs."""

    path: Path
    expected: Any
    actual: Any


@dataclass(frozen=True)
class Matching:
    """A game's lists that are compared otherwise than in order, by their keys.

    `leeway` is how far out the ruling itself may be, for any key whose number is not exact.
    """

    any_order: frozenset[str] = frozenset()
    must_include: frozenset[str] = frozenset()
    leeway: Mapping[str, float] = field(default_factory=dict)

    def mismatches(self, expected: Mapping[str, Any], actual: Mapping[str, Any]) -> list[Mismatch]:
        return list(self._in_mapping((), expected, actual))

    def _in_mapping(self, path: Path, expected: Mapping[str, Any], actual: Mapping[str, Any]) -> Iterator[Mismatch]:
        for key, value in expected.items():
            if not _same_scalar(value, found := actual.get(key, ABSENT), 0 if path else self.leeway.get(key, 0)):
                yield from self._in((*path, key), value, found)

    def _in(self, path: Path, expected: Any, actual: Any) -> Iterator[Mismatch]:
        if isinstance(expected, dict) and isinstance(actual, dict):
            # An empty mapping expects an empty one, or it could never fail. In a list it only holds a record's place.
            if expected.keys().isdisjoint(actual) and (expected or (actual and isinstance(path[-1], str))):
                yield Mismatch(path, expected, actual)
            else:
                yield from self._in_mapping(path, expected, actual)
        elif isinstance(expected, list) and isinstance(actual, list):
            yield from self._in_list(path, expected, actual)
        elif not _same_scalar(expected, actual):
            yield Mismatch(path, expected, actual)

    def _in_list(self, path: Path, expected: list[Any], actual: list[Any]) -> Iterator[Mismatch]:
        if path[-1] in self.must_include:
            same = set(expected) <= set(actual)
        elif path[-1] in self.any_order:
            same = sorted(expected) == sorted(actual)
        elif len(expected) != len(actual):
            same = False
        elif any(isinstance(item, dict | list) for item in expected):
            for index, pair in enumerate(zip(expected, actual, strict=True)):
                yield from self._in((*path, index), *pair)
            return
        else:
            same = all(map(_same_scalar, expected, actual))
        if not same:
            yield Mismatch(path, expected, actual)


def _same_scalar(expected: object, actual: object, leeway: float = 0) -> bool:
    """To Python, True is 1. Here it is not."""
    if isinstance(expected, bool) or isinstance(actual, bool):
        return expected is actual
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        return abs(expected - actual) <= WITHIN + leeway + LENGTH
    return not isinstance(expected, dict | list) and expected == actual


def rounded(value: Any, like: Any = ABSENT) -> Any:
    """A ruling's value as a case would expect it. Records in a list keep to the keys that `like` gives its own."""
    if isinstance(value, float):
        return round(value, 3) + 0.0  # adding drops the sign of -0.0
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if isinstance(like, list) and (keys := {key for item in like if isinstance(item, dict) for key in item}):
        value = [{key: part for key, part in item.items() if key in keys} for item in value]
    return [rounded(item) for item in value]
