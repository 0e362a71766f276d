"""Flat arrays, which let one line of code serve one pair of models or a million.

A point is a complex number. Multiplying by the conjugate of a direction turns it so that
the real part is the distance along that direction and the imaginary part the distance to its left.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from skirmish.geometry.tolerances import NOTHING

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

BATCH = 60_000  # rows handled at once: enough to keep numpy busy, and few enough to stay in cache


@dataclass_transform(eq_default=False, frozen_default=True)
class Rows:
    """A table held as one array for each field. Indexing it picks rows."""

    def __init_subclass__(cls) -> None:
        """Only the type checker holds them frozen, which makes them much quicker to define and to make."""
        dataclass(cls, eq=False, repr=False)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        if not isinstance(rows, slice) and rows.dtype == bool:
            rows = rows.nonzero()[0]
        return type(self)(*[column[rows] for column in vars(self).values()])

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*[it[0].joined(it) if isinstance(it[0], Rows) else np.concatenate(it) for it in columns])


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Returns every number of every range, after the number of its range."""
    counts = stops - starts
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (stops - counts.cumsum())[which]


def list_members(group: Ints, wanted: Ints, groups: int) -> tuple[Ints, Ints]:
    """Returns, for each wanted group in turn, its place in `wanted` and its rows. `group` is sorted."""
    counts = np.bincount(group, minlength=groups)
    stops = counts.cumsum()[wanted]
    return expand_ranges(stops - counts[wanted], stops)


def mark_rows(rows: Ints, count: int) -> Bools:
    mask = np.zeros(count, bool)
    mask[rows] = True
    return mask


def renumber_rows(rows: Ints, count: int) -> tuple[Ints, Ints]:
    """Returns the rows that are used, and the place of each row among those."""
    used = mark_rows(rows, count)
    return used.nonzero()[0], (used.cumsum() - 1)[rows]


def list_distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Returns each couple once, in order."""
    base = int(second.max(initial=0)) + 1
    keys = np.sort(first * base + second)
    return np.divmod(keys[np.diff(keys, prepend=-1) != 0], base)


class Couples:
    """A set of couples of numbers, which takes no room for those that are not in it."""

    def __init__(self, first: Ints, second: Ints) -> None:
        self._keys = np.sort(first << 32 | second)

    def contains(self, first: Ints, second: Ints) -> Bools:
        if not len(self._keys):
            return np.zeros(len(first), bool)
        keys = first << 32 | second
        found: Bools = self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys
        return found


def split_into_batches(weights: Ints, budget: int) -> Iterator[slice]:
    """Yields slices of about `budget` weight each, to bound memory. There is always at least one."""
    starts = np.flatnonzero(np.diff((weights.cumsum() - weights) // budget)) + 1
    bounds = [0, *starts.tolist(), len(weights)]
    yield from map(slice, bounds, bounds[1:])


def squash_lengths(lengths: Floats) -> Floats:
    """Returns numbers in the same order, between -½ and ½. Added to their groups' numbers, they need only one sort."""
    shares: Floats = lengths / (2 * np.abs(lengths) + 200)
    return shares


def unit(vectors: Points) -> Points:
    """Returns the directions of the vectors; zero stays zero."""
    return vectors * (1 / np.maximum(np.abs(vectors), NOTHING))


def towards(angles: Floats) -> Points:
    directions = np.empty(angles.shape, complex)
    directions.real, directions.imag = np.cos(angles), np.sin(angles)
    return directions


def wrap_angles(angles: Floats) -> Floats:
    """Returns the same angles, between -π and π."""
    return angles - 2 * np.pi * np.rint(angles / (2 * np.pi))


def half_angle(radius: Floats, distance: Floats) -> Floats:
    """Returns half the angle that a circle spans from this far from its centre: π from inside it."""
    outside = distance > radius
    return np.where(outside, np.arcsin(radius / np.where(outside, distance, np.inf)), np.pi)


def find_chain_ends(breaks: Bools, count: int) -> tuple[Ints, Ints]:
    """Returns the first and last row of each chain of `count` rows, where `breaks` parts each row from the next."""
    edges = np.ones(count + 1, bool)
    edges[1:-1] = breaks
    return edges[:-1].nonzero()[0], edges[1:].nonzero()[0]


def split_into_whole_groups(group: Ints, weights: Ints, budget: int) -> Iterator[slice]:
    """Yields slices as `split_into_batches` does, but never dividing the rows of one group. `group` is sorted."""
    for some in split_into_batches(np.bincount(group, weights).astype(np.intp), budget):
        yield slice(*group.searchsorted([some.start, some.stop]).tolist())


def as_pairs(points: Points) -> Floats:
    """Returns each point as its x and y."""
    return np.stack([points.real, points.imag], axis=-1)
