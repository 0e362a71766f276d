"""A `place` given as plain values, read by the same forms as one in a file."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from skirmish.document import tree
from skirmish.loading.forms import Form
from skirmish.loading.repeats import Finding
from skirmish.loading.report import Report
from skirmish.problems import SkirmishError

F = TypeVar("F", bound=Form)
T = TypeVar("T")


class PlaceError(SkirmishError):
    """`id` and `key` say which value is at fault, so that the caller can say where that came from."""

    def __init__(self, id: str | None, key: str | None, code: str, message: str) -> None:
        super().__init__(message)
        self.id, self.key, self.code = id, key, code


def read_place(changes: Mapping[str, Mapping[str, Any]], shape: type[F], apply: Callable[[F, Report], T]) -> T:
    """`shape` is a form with the one key `place`."""
    report = Report()
    entries = [(tree.Scalar(0, 0, name), tree.tree_of(dict(keys))) for name, keys in changes.items()]
    form = shape.read(tree.Mapping(0, 0, [(tree.Scalar(0, 0, "place"), tree.Mapping(0, 0, entries))]), report)
    assert form is not None, "a mapping with no required key is always read"
    result = apply(form, report)
    for finding in report.findings:
        if finding.check.level == "error":
            raise PlaceError(*_blame(finding, entries), finding.check.code, finding.message)
    return result


def _blame(finding: Finding, entries: list[tree.Pair]) -> tuple[str | None, str | None]:
    for label, entry in entries:
        for key, value in entry.pairs if isinstance(entry, tree.Mapping) else ():
            if finding.node is key or finding.node in tree.walk(value):
                return label.text, key.text
        if finding.node in (label, entry):
            return label.text, None
    return (entries[0][0].text if len(entries) == 1 else None), None
