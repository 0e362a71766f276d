"""A question for the kernel: who looks at whom, and past what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Ints, Points, Rows
from skirmish.geometry.shapes import Footprint, Prism, Shapes
from skirmish.geometry.sight.footprints import Footprints
from skirmish.geometry.sight.obstacles import Obstacles
from skirmish.geometry.tolerances import HAIR, POINT


class Ends(Rows):
    """One end of the lines: they are judged from outside `footprint`, and must pass through `core`."""

    footprint: Footprints
    core: Footprints
    shape: Shapes  # the footprint again, to measure from

    feet: Floats
    top: Floats

    @classmethod
    def of(cls, wholes: Sequence[Prism], cores: Sequence[Footprint] | None = None) -> Self:
        footprints = [cast("Footprint", whole.shape) for whole in wholes]
        many, (feet, top) = Footprints.of(footprints), np.array([(it.bottom, it.top) for it in wholes]).reshape(-1, 2).T
        core = many if cores is None else Footprints.of(cores).grown(0, least=POINT)
        return cls(many, core, Shapes.of(footprints), feet, top)


@dataclass
class Pairs:
    """Each pair is a row of `sources` and a row of `targets`.

    `counts(source, target, solid)` says whether a solid is in play for a pair; the rules decide that. On a table with
    heights, `towers` says in the same way whether a thing has no top and no bottom for them.
    """

    obstacles: Obstacles
    counts: Callable[[Ints, Ints, Ints], Bools]
    sources: Ends
    targets: Ends
    source: Ints
    target: Ints
    towers: Callable[[Ints, Ints, Ints], Bools] | None = None

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, rows: Ints | slice) -> "Pairs":
        source, target = self.source[rows], self.target[rows]
        return Pairs(self.obstacles, self.counts, self.sources, self.targets, source, target, self.towers)

    def heights_of(self, pair: Ints, thing: Ints) -> tuple[Floats, Floats]:
        bottom, top = self.obstacles.bottom[thing], self.obstacles.top[thing]
        if self.towers is None:
            return bottom, top
        endless = self.towers(self.source[pair], self.target[pair], thing)
        return np.where(endless, -np.inf, bottom), np.where(endless, np.inf, top)

    @property
    def eye(self) -> Points:
        return self.sources.footprint.centre[self.source]

    @property
    def aim(self) -> Points:
        return self.targets.footprint.centre[self.target]

    @property
    def footprints(self) -> tuple[Footprints, Footprints]:
        return self.sources.footprint[self.source], self.targets.footprint[self.target]

    @property
    def cores(self) -> tuple[Footprints, Footprints]:
        return self.sources.core[self.source], self.targets.core[self.target]

    @property
    def hair(self) -> Floats:
        """The least angle between two lines that are not the same line."""
        return HAIR / (np.abs(self.aim - self.eye) + self.targets.core.reach[self.target] + 1)

    def view(self) -> tuple[Floats, Floats]:
        return self.targets.core[self.target].view(self.eye)

    def in_play(self, pair: Ints, thing: Ints) -> Bools:
        """Woods always are."""
        solid = self.obstacles.is_solid(thing)
        if not self.obstacles.solids:
            return ~solid
        return self.counts(self.source[pair], self.target[pair], thing * solid) | ~solid

    def between(self, origin: Points, direction: Points) -> tuple[Floats, Floats]:
        """Where each pair's line leaves the source's footprint and meets the target's."""
        source, target = self.footprints
        start, end = source.chord(origin, direction).leave, target.chord(origin, direction).enter
        return np.minimum(start, end), end
