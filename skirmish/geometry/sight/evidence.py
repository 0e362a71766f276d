"""What the kernel has to show for a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from skirmish.geometry.arrays import Bools, Floats, Points
from skirmish.geometry.sight.beams import Beams
from skirmish.geometry.tolerances import HAIR, SHOWING


@dataclass(frozen=True)
class BestLines:
    """Each pair's best line and its woods, which is infinite when solids stop every line.

    `openings` and `showing` are about the passing lines from the eye.
    """

    woods: Floats
    start: Points
    end: Points
    start_height: Floats
    end_height: Floats
    openings: Beams
    showing: Floats

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.woods) for part in parts)])
        openings = [
            replace(part.openings, pair=part.openings.pair + at) for part, at in zip(parts, starts, strict=False)
        ]
        columns = {key: np.concatenate([vars(it)[key] for it in parts]) for key in vars(parts[0]) if key != "openings"}
        return cls(**columns, openings=Beams.joined(openings))


def as_showing(share: Floats, visible: Bools) -> Floats:
    """Rounded so that all of it is 1, and a sliver is not 0."""
    return np.where(visible, np.clip(np.where(share < SHOWING, share, share.round(4)), HAIR, 1), 0)
