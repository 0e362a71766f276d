"""A player who sends changes straight to the shared table, with no page."""

from uuid import uuid4

from pydantic import TypeAdapter

from skirmish import Scenario
from skirmish.web.commands import Submission
from skirmish.web.editing import AnyChange, apply_change
from skirmish.web.queries import Preview

YARD = """\
# Agreed on Tuesday.
board: {width: 24, depth: 16}
terrain:
  shed: {kind: building, rect: {at: [12, 12], size: [4, 4]}}   # it has a tin roof
attacks:
  pistol: {type: ranged, range: 18, strike: 8}
models:
  spy: {at: [4, 5], defence: 8, attacks: [pistol]}
  guard: {at: [18, 5], defence: 8, health: 2}
"""
DOG = "  dog: {at: [20, 14], defence: 6}   # it bites\n"
CHANGES = TypeAdapter(AnyChange)


class Seat:
    def __init__(self, shared, token):
        self.shared, self.token = shared, token

    def __call__(self, do, *, envelope=(), **keys):
        sent = {
            "table": self.facts["file"]["key"],
            "player": self.token,
            "id": uuid4().hex,
            "seen": self.facts["revision"],
        }
        return self.shared.submit(Submission.model_validate(sent | dict(envelope) | {"change": {"do": do, **keys}}))

    def set(self, name, key, value, **more):
        return self("set", path=["models", name], values=[[[key], value]], **more)

    def each(self, *changes):
        for change in changes:
            self("die", face=change) if isinstance(change, int) else self(change)

    @property
    def facts(self):
        return self.shared.display.facts

    @property
    def text(self):
        return self.facts["text"]

    @property
    def dispute(self):
        return self.shared.display.snapshot.dispute

    @property
    def models(self):
        return Scenario(self.text).table.models


def edit(text, do, **keys):
    """Returns what the page's change makes of this text: its `scenario`, and any `notice`."""
    return apply_change(Scenario(text), CHANGES.validate_python({"do": do, **keys}))


def preview(text, change=None, **keys):
    """Returns what the page is sent for a step of a drag."""
    return Preview.model_validate({"revision": 0, "change": change, **keys}).answer(Scenario(text))
