"""What the cases of any game share: an `expect` that could fail, and exact chances."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from skirmish.document.spelling import as_id
from skirmish.document.tree import Node
from skirmish.loading.forms import Form, Needs, Reads
from skirmish.loading.report import Report
from skirmish.loading.sections import Named
from skirmish.loading.values import scalar
from skirmish.problems import Check

EMPTY_EXPECT = Check(
    "empty-expect",
    "An `expect` with nothing in it could never fail.",
    topic="cases",
    wrong="models: {spy: {at: [4, 12]}}\ncases: [{from: spy, to: [9, 12], expect: {}}]",
    mend=("{}", "{visible: true}"),
)


def check_expects_something(case: Form, report: Report) -> None:
    if "expect" in case.origin.pairs:
        for label in _hollow(case.key("expect"), case["expect"]):
            report.tell(
                label, EMPTY_EXPECT, "this expects nothing", "give it what the ruling should have, or delete it"
            )


def _hollow(label: Node, value: object) -> Iterator[Node]:
    """The keys, at any depth, that hold nothing to compare and so could never fail."""
    if isinstance(value, Form):
        origin = value.origin
        if not origin.pairs:
            yield label
        for key, (inner, _) in origin.pairs.items():
            if not (key in value.nullable and value[key] is None):
                yield from _hollow(inner, value[key])
    elif isinstance(value, Named):
        yield from (inner for name, entry in value.readable() for inner in _hollow(value.ids[name], entry))
    elif isinstance(value, list):
        # A roll may be `{}`, which says that there was one.
        yield from (inner for roll in value if roll.origin.pairs for inner in _hollow(label, roll))
    elif value is None:
        yield label


def _read_chance(node: Node, report: Report) -> str:
    what = "an exact chance, such as 7/12"
    text = as_id(scalar(node, what).text).replace(" ", "")
    if not re.fullmatch(r"\d{1,4000}(/0*[1-9]\d{0,4000}|\.\d{1,99})?", text) or Fraction(text) > 1:
        raise Needs(node, what)
    return str(Fraction(text))


Chance = Annotated[str, Reads(_read_chance, {"type": ["number", "string"], "minimum": 0, "maximum": 1})]
