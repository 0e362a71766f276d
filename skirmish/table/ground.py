"""What lines and bases can run into: the terrain, which is prepared once, and the models of one position on it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from skirmish.geometry.shapes import Index, Shapes
from skirmish.geometry.sight import Obstacles
from skirmish.geometry.tolerances import INTERIOR
from skirmish.table.things import Model, Piece, Thing


class Ground(dict[str, Piece]):
    """The pieces by id. Every position on it shares what is made of them, each part when it is first needed."""

    def __init__(self, pieces: Mapping[str, Piece]) -> None:
        super().__init__(pieces)
        self.walls = [piece for piece in pieces.values() if piece.sight == "blocks"]
        self.blockers = [piece for piece in pieces.values() if piece.sight in ("blocks", "crests")]
        self.woods = [piece for piece in pieces.values() if piece.sight == "obscures"]
        self.cover = [piece for piece in pieces.values() if piece.cover != "none"]

    @cached_property
    def blockers_alone(self) -> "Ground":
        return Ground({piece.id: piece for piece in self.blockers})

    @cached_property
    def wall_shapes(self) -> Shapes:
        return Shapes.of([piece.shape for piece in self.walls])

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


def whole_of(thing: Thing) -> str:
    return (isinstance(thing, Piece) and thing.part_of) or thing.id


class Scenery:
    """The ground with the models that are in play. Obstacles are numbered as the list that they are made from."""

    def __init__(self, ground: Ground, models: Sequence[Model]) -> None:
        self.ground, self.models = ground, models
        self.things: list[Thing] = [*ground.blockers, *models, *ground.woods]
        self.solid_things: list[Thing] = [*ground.walls, *models]  # what a base cannot stand in
        self.cover: list[Thing] = [*ground.cover, *(model for model in models if model.cover != "none")]
        self.number = {thing.id: number for number, thing in enumerate(self.things)}
        # A wall and its openings are one piece to whoever aims at any of them.
        self.wholes = {whole_of(thing): number for number, thing in enumerate(self.things)}
        self.whole = np.array([self.wholes[whole_of(thing)] for thing in self.things], np.intp)
        self.screens = slice(len(ground.blockers), len(ground.blockers) + len(models))
        self.hills = [number for number, piece in enumerate(ground.blockers) if piece.sight == "crests"]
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
    def for_standing(self) -> Index:
        return Index(Shapes.joined([self.ground.wall_shapes, Shapes.of([model.footprint for model in self.models])]))
