"""Named spaces as boxes, joined by lines that keep clear of the other boxes."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain

import numpy as np
import shapely

from skirmish.dungeon.named_spaces import NamedSpaces
from skirmish.geometry.shapes import Point
from skirmish.views.pictures.dungeon import looks
from skirmish.views.pictures.dungeon.layers import ACROSS, laid_out
from skirmish.views.pictures.dungeon.maps import Map
from skirmish.views.pictures.lettering import width_of
from skirmish.views.pictures.page import INNER

MOST_SHOWN = 60

_WIDTH, _HEIGHT, _NAME = 76, 52, 18  # of a box, and of the part of it that its name takes
_EDGE, _BETWEEN_ROWS = 14, 34
_BENDS = (0, 45, -45, 60, -60, 80, -80)  # how far a line's middle may swing out
_CLEARANCE = 5
_LARGEST_RADIUS = 13
_PARTITION = 22  # the length of a thin wall or a door across a link


class RoomsMap(Map):
    def __init__(self, board: NamedSpaces, matter: Collection[str] = ()) -> None:
        shown = _nearest(board, matter)
        self._board, self.left_out = board, len(board.spaces) - len(shown)
        self._links = {space: board.in_order(board.links[space] & shown) for space in board.in_order(shown)}
        places = laid_out(self._links)
        columns, pitch = [column for column, _ in places.values()], (INNER - 2 * _EDGE - _WIDTH) / (ACROSS - 1)
        left = (INNER - _WIDTH - pitch * (min(columns) + max(columns))) / 2
        corners = {it: (left + x * pitch, _EDGE + y * (_HEIGHT + _BETWEEN_ROWS)) for it, (x, y) in places.items()}
        self._boxes = {space: shapely.box(x, y, x + _WIDTH, y + _HEIGHT) for space, (x, y) in corners.items()}
        self._tree = shapely.STRtree([box.buffer(_CLEARANCE) for box in self._boxes.values()])
        self._between, self._drawn = cache(self._curve), 0
        super().__init__(max(box.bounds[3] for box in self._boxes.values()) + _EDGE)
        self.keep_clear += self._boxes.values()

    def paint_ground(self) -> None:
        board = self._board
        for space, linked in self._links.items():
            for other in (*board.in_line_with(space), *linked):
                if self.shows(other) and board.spaces[space] < board.spaces[other]:
                    afar = looks.SEES if board.sees(space, other) else looks.WOULD_SEE
                    self.rather_clear.append(line := self.line(space, other))
                    self.paint(line, looks.LINK if board.touch(space, other) else afar)
        for space in self._boxes:
            self.paint(self.area(space), looks.ROOM)

    def write_names(self) -> None:
        for space, box in self._boxes.items():
            size, name = 12 if width_of(space, 12) < _WIDTH - 4 else 10, space[:40]
            while width_of(name, size) > _WIDTH - 4:
                name = name[:-2] + "…"
            x, y, half = box.centroid.x, box.bounds[1] + _NAME / 2 + 2, width_of(name, size) / 2 + 1
            self.paint(shapely.box(x - half, y - 6.5, x + half, y + 6.5), looks.BEHIND_A_NAME)
            self.write(name, (x, y), size)

    def shows(self, space: str) -> bool:
        return space in self._boxes

    def area(self, space: str) -> shapely.Polygon:
        return self._boxes[space].buffer(-5).buffer(5, quad_segs=4)

    def seats(self, space: str, count: int) -> tuple[list[Point], float]:
        box, each = self._boxes[space], min(2 * _LARGEST_RADIUS + 6, (_WIDTH - 4) / count)
        y = box.bounds[1] + (_NAME + _HEIGHT) / 2
        return [(box.centroid.x + each * (index - (count - 1) / 2), y) for index in range(count)], each * 0.4

    def line(self, one: str, other: str) -> shapely.LineString:
        return self._between(one, other) if one < other else self._between(other, one).reverse()

    def across(self, one: str, other: str) -> shapely.LineString:
        link = self.line(one, other)
        before, after = (np.array(link.interpolate(link.length / 2 + gap).coords[0]) for gap in (-1, 1))
        middle, aside = (before + after) / 2, (after - before)[::-1] * (1, -1)
        aside *= _PARTITION / 2 / np.hypot(*aside)
        return shapely.LineString([middle - aside, middle + aside])

    def _curve(self, one: str, other: str) -> shapely.LineString:
        """From edge to edge, by the plainest way that misses every other box."""
        upper, lower = sorted((self._boxes[one], self._boxes[other]), key=lambda box: box.bounds[1])
        self._drawn += 1
        for best in chain(_bent(upper, lower), _between_the_rows(upper, lower, lane=self._drawn % 3 - 1)):
            if len(self._tree.query(best, "intersects")) == 2 and not _is_off_the_page(best):
                break
        outside = max(shapely.get_parts(best.difference(upper).difference(lower)), key=lambda part: part.length)
        line = shapely.LineString(shapely.get_coordinates(outside))
        return line if upper is self._boxes[one] else line.reverse()


def _bent(upper: shapely.Polygon, lower: shapely.Polygon) -> Iterator[shapely.LineString]:
    start, end = (shapely.get_coordinates(box.centroid)[0] for box in (upper, lower))
    along, t = end - start, np.linspace(0, 1, 41)[:, None]
    aside = np.array([-along[1], along[0]]) / np.hypot(*along)
    return (shapely.LineString(start + t * along + 4 * t * (1 - t) * bend * aside) for bend in _BENDS)


def _between_the_rows(upper: shapely.Polygon, lower: shapely.Polygon, lane: int) -> Iterator[shapely.LineString]:
    """Ways through the gaps, of which those down the page's edges are always open. Lanes keep them apart."""
    (x, bottom), (far_x, top) = (upper.centroid.x, upper.bounds[3]), (lower.centroid.x, lower.bounds[1])
    towards = np.sign(far_x - x) * _WIDTH / 3
    x, far_x, below, above = x + towards, far_x - towards, bottom + _BETWEEN_ROWS / 2, top - _BETWEEN_ROWS / 2
    if top < bottom:  # in the same row
        under = bottom + _CLEARANCE + 3 + 2 * lane
        return iter([shapely.LineString([(x, bottom), (x, under), (far_x, under), (far_x, bottom)])])
    sloping = [(x, bottom), (x, bottom + _CLEARANCE + 1), (far_x, top - _CLEARANCE - 1), (far_x, top)]
    edges = _EDGE / 2 - 1 + 2 * lane, INNER - _EDGE / 2 + 1 + 2 * lane
    channels = sorted([*range(2 * _EDGE, INNER - 2 * _EDGE, 6), *edges], key=lambda at: abs(2 * at - x - far_x))
    below, above = below + 5 * lane, above + 5 * lane
    round_about = [[(x, bottom), (x, below), (at, below), (at, above), (far_x, above), (far_x, top)] for at in channels]
    return map(shapely.LineString, (sloping, *round_about))


def _is_off_the_page(curve: shapely.LineString) -> bool:
    left, top, right, _ = curve.bounds
    return left < 2 or top < 2 or right > INNER - 2


def _nearest(board: NamedSpaces, matter: Collection[str]) -> set[str]:
    """All the spaces or, of too many to read, those that matter and the nearest to them."""
    if len(board.spaces) <= MOST_SHOWN:
        return set(board.spaces)
    queue = list(dict.fromkeys(matter or list(board.spaces)[:1]))[: 4 * MOST_SHOWN]
    shown = set(queue)
    for space in queue:
        for other in board.in_order(board.links[space]):
            if other not in shown and len(shown) < MOST_SHOWN:
                shown.add(other)
                queue.append(other)
    return shown
