"""The fewest edits that bring a file's models to a new position, in the units and words that the file uses."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from skirmish.document.spelling import as_word
from skirmish.document.splice import Edit, Remove, Set
from skirmish.document.tree import Mapping, Node, Scalar, Sequence
from skirmish.geometry.tolerances import HAIR
from skirmish.loading.numbers import INCHES_IN
from skirmish.loading.table.forms import FOOTING, MODEL_TRAITS
from skirmish.loading.table.roster import Roster
from skirmish.loading.table.values import COMPASS
from skirmish.table.moving import turned_towards
from skirmish.table.position import Table
from skirmish.table.things import WINDS, Model

_UNIT = re.compile(r"[\d.¼-¾⅐-⅞]( ?(?:[^\W\d_x]+|[\"'°]))")
_PRIMES = str.maketrans(dict.fromkeys("“”„″", '"') | dict.fromkeys("‘’′´", "'"))
_MOST_PLACES = 17
_NEAT_PLACES = 3


class ModelEdits:
    """A model is `pinned` when its `at` is written afresh, and `turned` when its `facing` is.

    One that stood still needs that too, if what it was measured from, faced or touched has moved.
    Those in `by_angle` may not name a model to face, as rounding would turn them a little.
    `written` holds the id and the key of each value that the caller writes itself.
    """

    def __init__(
        self, roster: Roster, table: Table, document: int, written: Collection[tuple[object, ...]] = ()
    ) -> None:
        self.written, self.given = written, {name for name, *_ in written}
        self.listings, self.document = roster.listings, document
        self.old, self.new = roster.table.models, dict(table.models)
        moved = {name for name, model in self.new.items() if model.footprint != self.old[name].footprint}
        self.pinned, self.turned, self.by_angle = set[str](), set[str](), set[str]()
        for name, model in self.new.items():
            old, listing = self.old[name], self.listings[name]
            leans_on = {listing.origin, listing.values.get("touching")}
            if (
                (*model.at, model.feet) != (*old.at, old.feet)
                or model.touching != old.touching
                or not moved.isdisjoint(leans_on)
            ):
                self.pinned.add(name)
            holds = self._faces(model, listing.faces) if listing.faces else _same_facing(model, old)
            if not holds and (name, "facing") not in written:
                self.turned.add(name)

    def edits(self) -> Iterator[Edit]:
        for name, model in self.new.items():
            if name in self.pinned:
                yield from self._at(model)
                yield self._edit(model, "touching", value=model.touching)
            if name in self.turned:
                yield self._edit(model, "facing", value=self._facing(model))
            # What the old `at` said of the footing goes with it, and is then written under its own key.
            afresh = name in self.pinned and self.listings[name].at_gives_feet(self.old[name])
            for key in MODEL_TRAITS if afresh or model is not self.old[name] else ():
                if afresh and key in FOOTING:
                    yield self._edit(model, key, value=getattr(model, key))
                elif name not in self.given or (key in FOOTING and (name, key) not in self.written):
                    yield from self._trait(model, key)

    def correct(self, read: Table) -> bool:
        """Widen the edits to whatever was read back out of place. Returns whether there is anything new to try."""
        wrong = [(self.new[name], read.models.get(name)) for name in self.differing(read)]
        if any([self._widen(model, found) for model, found in wrong]):  # noqa: C419, as each must be widened
            return True
        # Only an `elevation` of its own can bring a model down from that of its profile.
        aloft = [it for it, found in wrong if found and found.elevation is not None and it.elevation is None]
        self.new.update((model.id, replace(model, elevation=model.feet, stands_on=None)) for model in aloft)
        loose = [model for model, _ in wrong if model.touching and not aloft]
        # Contact across a gap of under a millimetre cannot be stated, since `touching` would close the gap.
        self.new.update((model.id, replace(model, touching=None)) for model in loose)
        return bool(aloft or loose)

    def _widen(self, model: Model, found: Model | None) -> bool:
        """Take the first remedy that has not been tried. What it touches may be read before that has slid."""
        remedies = [(self.pinned, name) for name in (model.id, model.touching) if name is not None and name in self.new]
        if found and not _same_facing(model, found):
            remedies = [(self.turned, model.id), (self.by_angle, model.id), *remedies]
        for names, name in remedies:
            if name not in names:
                names.add(name)
                return True
        return False

    def differing(self, read: Table) -> list[str]:
        return [name for name, it in self.new.items() if name not in read.models or not _same(it, read.models[name])]

    def _edit(self, model: Model, *keys: str | int, value: object) -> Edit:
        path = ("models", model.id, *keys)
        return Remove(path, self.document) if value is None else Set(path, value, self.document)

    def _written(self, model: Model, key: str) -> Node | None:
        """The value in the model's own entry."""
        pair = self.listings[model.id].entry.form.origin.pairs.get(key)
        return pair[1] if pair else None

    def _at(self, model: Model) -> Iterator[Edit]:
        node, was = self._written(model, "at"), self.listings[model.id].values["at"]
        if isinstance(node, Mapping):
            node = was.node("distance")
        parts = [it for it in (node.items if isinstance(node, Sequence) else [node]) if isinstance(it, Scalar)]
        if len(parts) == 2 and not any(";" in part.text for part in parts):
            for axis, part in enumerate(parts):
                if abs(model.at[axis] - was[axis]) > HAIR / 10:
                    yield self._edit(model, "at", axis, value=_length(model.at[axis], part.text))
        else:
            typed = " ".join(part.text for part in parts)
            yield self._edit(model, "at", value=[_length(length, typed) for length in model.at])

    def _faces(self, model: Model, other: str) -> bool:
        if model.turns_on_the_spot:
            return _same_facing(model, turned_towards(model, self.new[other].at))
        return _same_facing(model, self.old[model.id]) and all(
            self.new[name].at == self.old[name].at for name in (model.id, other)
        )

    def _facing(self, model: Model) -> float | str | None:
        """Degrees if that is how it was written; otherwise a compass word or a model, if one says it exactly."""
        if model.facing is None:
            return None
        degrees, node = _rounded(model.facing), self._written(model, "facing")
        in_degrees = isinstance(node, Scalar) and not node.empty and not node.text[:1].isalpha()
        wind = None if degrees % 45 else WINDS[int(degrees % 360 // 45)]
        if wind and wind not in self.new and not in_degrees:
            return wind
        if degrees != round(degrees, _NEAT_PLACES) and model.turns_on_the_spot and model.id not in self.by_angle:
            for name in self.new:
                if name != model.id and self._faces(model, name) and _reads_as_an_id(name):
                    return name
        unit = _unit(node.text) if in_degrees and isinstance(node, Scalar) else ""
        return f"{_digits(degrees)}{unit}" if unit else degrees

    def _trait(self, model: Model, key: str) -> Iterator[Edit]:
        """A list that has only grown is added to, so that it keeps its own spellings."""
        old, new = getattr(self.old[model.id], key), getattr(model, key)
        if new == old:
            return
        if old and isinstance(node := self._written(model, key), Sequence) and new[: len(old)] == old:
            for index, item in enumerate(new[len(old) :], len(node.items)):
                yield self._edit(model, key, index, value=item)
        else:
            yield self._edit(model, key, value=new)


def _reads_as_an_id(name: str) -> bool:
    """As a facing, and so not as a direction or a number."""
    return name[:1].isalpha() and as_word(name) not in COMPASS


def _unit(typed: str) -> str:
    """What follows the last number, with any space before it."""
    units: list[str] = _UNIT.findall(typed.translate(_PRIMES).replace("''", '"'))
    return units[-1] if units else ""


def _length(inches: float, like: str) -> float | str:
    """The length, in the unit of the text that it replaces."""
    unit = _unit(like)
    if (scale := INCHES_IN.get(unit.strip().lower())) is None:
        return _rounded(inches)
    return f"{_digits(_rounded(inches / scale, scale))}{unit}"


def _rounded(value: float, scale: float = 1.0) -> float:
    """Without the last digits, which are only rounding."""
    tries = (round(value, places) for places in range(_MOST_PLACES))
    return next((it for it in tries if abs(it - value) * scale <= HAIR / 10), value) + 0.0


def _digits(value: float) -> str:
    return repr(value).removesuffix(".0")


def _same_facing(first: Model, second: Model) -> bool:
    if first.facing is None or second.facing is None:
        return first.facing is second.facing
    return abs(math.remainder(first.facing - second.facing, 360)) <= HAIR


def _same(wanted: Model, read: Model) -> bool:
    if math.dist(wanted.at, read.at) > HAIR or not _same_facing(wanted, read) or wanted.touching != read.touching:
        return False
    return read.moved_to(wanted.at, wanted.facing) == wanted.moved_to(wanted.at, wanted.facing)
