"""What lines and bases can run into: the terrain, which is prepared once, and the models of one position on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skirmish.geometry.arrays import Floats
from skirmish.geometry.shapes import Box, Index, Shapes
from skirmish.geometry.sight import Obstacles
from skirmish.geometry.tolerances import INTERIOR
from skirmish.table.things import Model, Piece, Thing


class Ground(dict[str, Piece]):
    """The pieces by id. Every position on it shares what is made of them, each part when it is first needed."""

    def __init__(self, pieces: Mapping[str, Piece]) -> None:
        super().__init__(pieces)
        self.parts = parts = [part for piece in pieces.values() for part in piece.parts]
        self.walls = [part for part in parts if part.sight == "blocks"]
        self.blockers = [part for part in parts if part.sight in ("blocks", "crests")]
        self.woods = [part for part in parts if part.sight == "obscures"]
        self.cover = [part for part in parts if part.cover != "none"]
        self.has_heights = any(part.height is not None for part in parts)
        self._swung: dict[frozenset[str], Ground] = {}

    @cached_property
    def doors(self) -> dict[str, Piece]:
        return {name: piece for name, piece in self.items() if piece.when_closed}

    def with_doors(self, doors: Mapping[str, bool]) -> "Ground":
        """With each of these open, if true, or else closed. All who ask for the same share one ground."""
        swung = frozenset(name for name, is_open in doors.items() if self[name].is_open != is_open)
        if swung and swung not in self._swung:
            self._swung[swung] = Ground(self | {name: self[name].swung(doors[name]) for name in swung})
        return self._swung[swung] if swung else self

    @cached_property
    def blockers_alone(self) -> "Ground":
        return Ground({part.id: self[part.id] for part in self.blockers})

    @cached_property
    def standing_room(self) -> "Solids":
        return Solids.of(self.walls)

    def has_ceiling_at(self, head: float, slack: float) -> bool:
        """Whether anything anywhere is just so low."""
        return any(0 < head - bottom <= slack for bottom in self._ceilings)

    @cached_property
    def _ceilings(self) -> set[float]:
        return {part.bottom for part in self.walls}

    @cached_property
    def blocking(self) -> Obstacles:
        return Obstacles.solid(self.blockers)

    @cached_property
    def merged_woods(self) -> Obstacles:
        return Obstacles.woods(self.woods)

    @cached_property
    def each_wood(self) -> Obstacles:
        return Obstacles.solid(self.woods)

    @cached_property
    def covering(self) -> Obstacles:
        return Obstacles.solid(self.cover, -INTERIOR)


@dataclass(frozen=True)
class Solids:
    """What a base cannot stand in."""

    things: Sequence[Thing]
    index: Index
    bottom: Floats
    top: Floats

    @classmethod
    def of(cls, things: Sequence[Thing]) -> "Solids":
        bottom, top = np.array([(it.bottom, it.top) for it in things]).reshape(-1, 2).T
        return cls(things, Index(Shapes.of([it.shape for it in things])), bottom, top)

    def near(self, box: Box, margin: float) -> list[Thing]:
        return [self.things[number] for number in self.index.near(box, margin)]


def whole_of(thing: Thing) -> str:
    return (isinstance(thing, Piece) and thing.part_of) or thing.id


class Scenery:
    """The ground with the models that are in play. Obstacles are numbered as the list that they are made from."""

    def __init__(self, ground: Ground, models: Sequence[Model]) -> None:
        self.ground, self.models = ground, models
        self.things: list[Thing] = [*ground.blockers, *models, *ground.woods]
        self.cover: list[Thing] = [*ground.cover, *(model for model in models if model.cover != "none")]
        # A wall and its openings are one piece to whoever aims at any of them.
        self.wholes = {whole_of(thing): number for number, thing in enumerate(self.things)}
        self.whole = np.array([self.wholes[whole_of(thing)] for thing in self.things], np.intp)
        self.screens = slice(len(ground.blockers), len(ground.blockers) + len(models))
        self.hills = [number for number, piece in enumerate(ground.blockers) if piece.sight == "crests"]
        self.feet = np.array([*(thing.bottom for thing in self.things), 0.0]).clip(0)
        self.size = np.full(len(self.things), np.inf)
        self.size[self.screens] = [model.footprint.area for model in models]

    @cached_property
    def _screens(self) -> Obstacles:
        return Obstacles.solid(self.models)

    @cached_property
    def for_sight(self) -> Obstacles:
        return Obstacles.joined(self.ground.blocking, self._screens, self.ground.merged_woods)

    @cached_property
    def one_by_one(self) -> Obstacles:
        return Obstacles.joined(self.ground.blocking, self._screens, self.ground.each_wood)

    @cached_property
    def for_cover(self) -> Obstacles:
        models = self.cover[len(self.ground.cover) :]
        return (
            Obstacles.joined(self.ground.covering, Obstacles.solid(models, -INTERIOR))
            if models
            else self.ground.covering
        )

    @cached_property
    def for_standing(self) -> "Solids":
        walls, models = self.ground.standing_room, Solids.of(self.models)
        shapes = Shapes.joined([walls.index.shapes, models.index.shapes])
        return Solids(
            [*walls.things, *models.things],
            Index(shapes),
            np.append(walls.bottom, models.bottom),
            np.append(walls.top, models.top),
        )
