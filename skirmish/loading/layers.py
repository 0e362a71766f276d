"""A thing's keys as they stand once its profile, its own entry and a case's `place` are laid over each other."""

from dataclasses import dataclass
from typing import Any

from skirmish.document.tree import Node
from skirmish.loading.forms import Form


@dataclass(slots=True)
class Layer:
    """One entry's values. `label` is its id as written."""

    label: Node
    form: Form
    values: dict[str, Any]

    def where(self, *keys: str) -> Node:
        """The first of these keys' values that is written in this entry; otherwise its id."""
        origin = self.form.origin
        for key in keys:
            if key in origin.pairs and origin.node.start <= (node := origin.pairs[key][1]).start <= origin.node.end:
                return node
        return self.label


def overlaid(layers: list[Layer], displaces: dict[str, str]) -> dict[str, Any]:
    """Later layers win. Giving a key of `displaces` also drops the key that it names from those beneath."""
    values: dict[str, Any] = {}
    for layer in layers:
        for key, displaced in displaces.items():
            if key in layer.values:
                values.pop(displaced, None)
        values.update(layer.values)
    return values
