"""What to measure with a tape to build a table: each thing's size and heights, and its points from the edges."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.analysis.builds import Build, build_of, strays
from skirmish.geometry.polygons import outline
from skirmish.geometry.shapes import Disc, Patch, Shape
from skirmish.problems import SkirmishError
from skirmish.table.position import Table
from skirmish.table.things import SKY, Board, Objective, Piece, Zone

_STEPS = (0.05, 0.01)  # a tape reads the first; the second is for a piece that rounding would put out
_CLOSE_ENOUGH = 0.07
_SEAM = 1e-4


class Taped(NamedTuple):
    """A point, so far from the west or east edge and from the south or north one. Beyond an edge is less than 0."""

    side: str
    across: float
    end: str
    along: float
    at: complex


@dataclass(frozen=True)
class Setting:
    """One thing, set out. Its `runs` are its build's, and `top` is infinite if it has none.

    An opening in a wall's middle is a line of no thickness: its two ends, and between them its middle if it bends.
    """

    thing: Piece | Zone | Objective
    ground: BaseGeometry
    build: Build
    runs: tuple[tuple[Taped, ...], ...]
    bottom: float = 0.0
    top: float = math.inf


def set_out(table: Table) -> list[Setting]:
    """The pieces, each followed by its openings, then the zones and the objectives."""
    if (board := table.board) is None:
        raise SkirmishError(
            "a setup sheet measures from the edges, and this table has none; add 'board: {width: 48, depth: 48}'"
        )
    walls: dict[str, list[Piece]] = defaultdict(list)
    for piece in table.terrain.values():
        walls[piece.part_of or piece.id].append(piece)
    found = [setting for pieces in walls.values() for setting in _with_openings(pieces, board)]
    found += [_setting(zone, zone.shape, build_of(zone.shape), board) for zone in table.zones.values()]
    for objective in table.objectives.values():
        point = Disc(objective.at)
        runs = ((_taped(point.hub, board, _STEPS[0]),),)
        found.append(Setting(objective, point.core, build_of(point), runs, objective.feet))
    return found


def _with_openings(pieces: Sequence[Piece], board: Board) -> Iterator[Setting]:
    """A wall is set out whole, as it was before they were cut. One that is all door leaves only the door."""
    wall = next((piece for piece in pieces if piece.part_of is None), None)
    middles: list[BaseGeometry] = []
    if wall:
        parts = [part for piece in pieces for part in piece.parts]
        whole = _joined(parts) if parts[1:] else wall.shape
        build = build_of(whole)
        middles = build.middles() if parts[1:] else []
        yield _raised(_setting(wall, whole, build, board), parts)
    for opening in pieces:
        if opening is not wall:
            if along := _along(opening, middles):
                runs = (tuple(_taped(point, board, _STEPS[0]) for point in along.runs[0]),)
                yield _raised(Setting(opening, opening.shape.core, along, runs), [opening])
            else:
                yield _raised(_setting(opening, opening.shape, build_of(opening.shape), board), [opening])


def _joined(parts: Sequence[Piece]) -> Shape:
    grown = shapely.union_all([part.shape.core.buffer(_SEAM, join_style="mitre") for part in parts])
    return Patch(grown.buffer(-_SEAM, join_style="mitre"))


def _along(opening: Piece, middles: Sequence[BaseGeometry]) -> Build | None:
    """The stretch of its wall's middle that it takes, if that says all about it."""
    ground = opening.shape.core
    for middle in middles:
        stretch = shapely.line_merge(middle.intersection(ground.buffer(_SEAM, join_style="mitre")))
        if isinstance(stretch, shapely.LineString) and stretch.length:
            band = stretch.buffer(ground.area / stretch.length / 2, cap_style="flat", join_style="mitre")
            if band.hausdorff_distance(ground) < _STEPS[1] * 2:
                start, half, end = (complex(*stretch.interpolate(it, normalized=True).coords[0]) for it in (0, 0.5, 1))
                is_straight = abs(half - (start + end) / 2) < _STEPS[1]
                return Build("line", (stretch.length,), ((start, end) if is_straight else (start, half, end),))
    return None


def _raised(setting: Setting, parts: Sequence[Piece]) -> Setting:
    top = max(part.top for part in parts)
    return replace(setting, bottom=max(0.0, min(part.bottom for part in parts)), top=top if top < SKY else math.inf)


def _setting(thing: Piece | Zone, shape: Shape, build: Build, board: Board) -> Setting:
    build = replace(build, size=tuple(round(it, 2) for it in build.size), thick=round(build.thick, 3))
    ground = outline(shape)
    for step in _STEPS:
        runs = tuple(tuple(_taped(point, board, step) for point in run) for run in build.runs)
        if strays(replace(build, runs=tuple(tuple(it.at for it in run) for run in runs)), ground) <= _CLOSE_ENOUGH:
            break
    return Setting(thing, ground, build, runs)


def _taped(point: complex, board: Board, step: float) -> Taped:
    def from_nearer(at: float, span: float, edges: str) -> tuple[str, float, float]:
        is_far = at > span / 2 + _SEAM
        distance = round(round((span - at if is_far else at) / step) * step, 2)
        return edges[is_far], distance, span - distance if is_far else distance

    side, across, x = from_nearer(point.real, board.width, "WE")
    end, along, y = from_nearer(point.imag, board.depth, "SN")
    return Taped(side, across, end, along, complex(x, y))
