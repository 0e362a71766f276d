"""The pictures of a board, of a measurement and of the hostiles' turns. Lengths are pixels, with y down."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, pairwise
from statistics import fmean

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.dungeon.board import WALL_RUN, Grid, NamedSpaces, name_column, parse_square
from skirmish.dungeon.model import Condition, Hero
from skirmish.dungeon.position import Model, Position, SpaceMeasurement, group_by_space
from skirmish.dungeon.text import describe_condition, describe_health, explain_measurement, explain_turn
from skirmish.dungeon.turns import Turn, WeaponAction
from skirmish.geometry.shapes import Point
from skirmish.svg import elements
from skirmish.svg.canvas import Canvas, Window, sights, square
from skirmish.svg.elements import Style, Texture, measure_text, text
from skirmish.svg.page import INNER, MARGIN, Label, Lettering, Page, place_labels
from skirmish.text.figures import counted, listed

FLOOR = Style(fill=elements.GROUND)
LINES = Style(stroke="#c9c5b8", weight=0.6)
WALL_SQUARE = Style("Wall", "#55565a")
ROOM = Style(fill=elements.GROUND, stroke=elements.GREY)
BEHIND_A_NAME = Style(fill=elements.GROUND)
LINK = Style("Linked", stroke="#8c8c8c", weight=2, sample="line")
SEES = Style("In sight, not adjacent", stroke=elements.PURPLE, weight=1.2, dashes=(1.5, 3), sample="line")
WOULD_SEE = Style("In sight with its doors open", stroke=elements.GREY, weight=1, dashes=(5, 3), sample="line")
THIN_WALL = Style("Thin wall", stroke=elements.INK, weight=4, sample="line")
CLOSED_DOOR = Style("Closed door", "#2b1c0e", Texture("rising", elements.AMBER, 4, 1), stroke=elements.INK)
OPEN_DOOR = Style("Open door", elements.PAPER, stroke=elements.GREY, weight=1.3, dashes=(2.5, 2))

_DOOR = 3.5  # half its thickness


class Map:
    """A drawing of the spaces in `focus` and those round them. `left_out` counts the spaces that are not shown.

    A label must not cover what is in `keep_clear`, and had better not cover what is in `rather_clear`.
    """

    left_out = 0

    def __init__(self, height: float) -> None:
        self.canvas = Canvas(Window((INNER / 2, -height / 2), INNER, height, scale=1))
        self.keep_clear: list[BaseGeometry] = []
        self.rather_clear: list[BaseGeometry] = []

    def paint(self, shape: BaseGeometry, style: Style, halo: float = 0) -> None:
        self.canvas.paint(flip_y(shape), style, halo)

    def write(self, words: str, at: Point, size: float, colour: str = elements.INK, bold: bool = False) -> None:
        weight = "bold" if bold else None
        self.canvas.elements.append(text(words, *at, size, text_anchor="middle", fill=colour, font_weight=weight))


def flip_y(shape: BaseGeometry) -> BaseGeometry:
    """Returns the shape as a canvas has it, with y up."""
    return shapely.transform(shape, lambda xy: xy * (1, -1))


# Laying out a graph in rows, so that most links join one row to the next and few of them cross.

Links = Mapping[str, Sequence[str]]
Rows = list[list[str]]

ACROSS = 4  # spaces in a row
_TRIED = 24  # spaces tried as the top one, in each part of the graph
_SWEEPS = 3


def lay_out_graph(links: Links) -> dict[str, tuple[float, int]]:
    """Returns each space's column, from 0 to ACROSS - 1 and not always whole, and its row."""
    rows: Rows = []
    placed: set[str] = set()
    for first in links:
        if first not in placed and links[first]:
            part = [space for row in _assign_layers(links, first) for space in row]
            layouts = (_sort_into_rows(links, top) for top in part[:_TRIED])
            rows += min(layouts, key=lambda rows: _score_clutter(links, rows))
            placed.update(part)
    rows += _wrap_rows([[space for space in links if space not in placed]])
    columns = _assign_columns(links, rows)
    return {space: (columns[space], number) for number, row in enumerate(rows) for space in row}


def _assign_layers(links: Links, top: str) -> Rows:
    layers, seen = [[top]], {top}
    while below := list(dict.fromkeys(other for space in layers[-1] for other in links[space] if other not in seen)):
        layers.append(below)
        seen.update(below)
    return layers


def _sort_into_rows(links: Links, top: str) -> Rows:
    """Returns rows by distance from the top, each sorted by where its neighbours are."""
    layers = _assign_layers(links, top)
    for sweep in [layers, layers[::-1], layers]:
        for fixed, row in pairwise(sweep):
            across = {space: (index + 0.5) / len(each) for each in (fixed, row) for index, space in enumerate(each)}
            row.sort(key=lambda space: fmean([across[it] for it in links[space] if it in fixed] or [across[space]]))
    return _wrap_rows(layers)


def _wrap_rows(layers: Rows) -> Rows:
    return [layer[start : start + ACROSS] for layer in layers for start in range(0, len(layer), ACROSS)]


def _score_clutter(links: Links, rows: Rows) -> float:
    """Returns a cost for links that cross, links that must bend round a space, and a little for height."""
    at = {space: (number, index) for number, row in enumerate(rows) for index, space in enumerate(row)}
    edges = [(at[space], at[other]) for space in at for other in links[space] if at[space] < at[other]]
    bent = sum(b[0] - a[0] > 1 or (a[0] == b[0] and b[1] - a[1] > 1) for a, b in edges)
    down = [[(a[1], b[1]) for a, b in edges if a[0] == row == b[0] - 1] for row in range(len(rows))]
    crossings = sum((p[0] - q[0]) * (p[1] - q[1]) < 0 for each in down for p, q in combinations(each, 2))
    return crossings + 2 * bent + len(rows) / 4


def _assign_columns(links: Links, rows: Rows) -> dict[str, float]:
    """Returns each space's column, as nearly in line with its neighbours as its row has room for."""
    columns = {space: (ACROSS - len(row)) / 2 + index for row in rows for index, space in enumerate(row)}
    for row in [*rows, *rows[::-1]] * _SWEEPS:
        wanted = [fmean([columns[it] for it in links[space] if it not in row] or [columns[space]]) for space in row]
        # The mean of pushing them apart to the right and pushing them apart to the left.
        for index, space in enumerate(row):
            right = max(wanted[before] + index - before for before in range(index + 1))
            left = min(wanted[after] + index - after for after in range(index, len(row)))
            columns[space] = min(max((left + right) / 2, index), ACROSS - len(row) + index)
    return columns


# Named spaces as boxes, joined by lines that keep clear of the other boxes.

MOST_SHOWN = 60

_WIDTH, _HEIGHT, _NAME = 76, 52, 18  # of a box, and of the part of it that its name takes
_ROOM_EDGE, _BETWEEN_ROWS = 14, 34
_BENDS = (0, 45, -45, 60, -60, 80, -80)  # how far a line's middle may swing out
_CLEARANCE = 5
_LARGEST_RADIUS = 13
_PARTITION = 22  # the length of a thin wall or a door across a link


class RoomsMap(Map):
    def __init__(self, board: NamedSpaces, focus: Collection[str]) -> None:
        shown = _pick_nearest(board, focus)
        self._board, self.left_out = board, len(board.spaces) - len(shown)
        self._links = {space: board.in_order(board.links[space] & shown) for space in board.in_order(shown)}
        places = lay_out_graph(self._links)
        columns, pitch = [column for column, _ in places.values()], (INNER - 2 * _ROOM_EDGE - _WIDTH) / (ACROSS - 1)
        left = (INNER - _WIDTH - pitch * (min(columns) + max(columns))) / 2
        corners = {it: (left + x * pitch, _ROOM_EDGE + y * (_HEIGHT + _BETWEEN_ROWS)) for it, (x, y) in places.items()}
        self._boxes = {space: shapely.box(x, y, x + _WIDTH, y + _HEIGHT) for space, (x, y) in corners.items()}
        self._tree = shapely.STRtree([box.buffer(_CLEARANCE) for box in self._boxes.values()])
        self._between, self._drawn = cache(self._route_link), 0
        super().__init__(max(box.bounds[3] for box in self._boxes.values()) + _ROOM_EDGE)
        self.keep_clear += self._boxes.values()

    def paint_ground(self) -> None:
        board = self._board
        for space, linked in self._links.items():
            for other in (*board.list_in_line_with(space), *linked):
                if self.shows(other) and board.spaces[space] < board.spaces[other]:
                    afar = SEES if board.sees(space, other) else WOULD_SEE
                    self.rather_clear.append(line := self.line(space, other))
                    self.paint(line, LINK if board.touch(space, other) else afar)
        for space in self._boxes:
            self.paint(self.area(space), ROOM)

    def write_names(self) -> None:
        """Writes the names of the spaces, over whatever has shaded them."""
        for space, box in self._boxes.items():
            size, name = 12 if measure_text(space, 12) < _WIDTH - 4 else 10, space[:40]
            while measure_text(name, size) > _WIDTH - 4:
                name = name[:-2] + "…"
            x, y, half = box.centroid.x, box.bounds[1] + _NAME / 2 + 2, measure_text(name, size) / 2 + 1
            self.paint(shapely.box(x - half, y - 6.5, x + half, y + 6.5), BEHIND_A_NAME)
            self.write(name, (x, y), size)

    def shows(self, space: str) -> bool:
        return space in self._boxes

    def area(self, space: str) -> shapely.Polygon:
        return self._boxes[space].buffer(-5).buffer(5, quad_segs=4)

    def find_seats(self, space: str, count: int) -> tuple[list[Point], float]:
        """Returns where so many models stand in the space, and the radius that each has."""
        box, each = self._boxes[space], min(2 * _LARGEST_RADIUS + 6, (_WIDTH - 4) / count)
        y = box.bounds[1] + (_NAME + _HEIGHT) / 2
        return [(box.centroid.x + each * (index - (count - 1) / 2), y) for index in range(count)], each * 0.4

    def line(self, one: str, other: str) -> shapely.LineString:
        """Returns a step, or a line of sight, from the one space to the other."""
        return self._between(one, other) if one < other else self._between(other, one).reverse()

    def find_divider(self, one: str, other: str) -> shapely.LineString:
        """Returns the line where a thin wall or a door between them lies."""
        link = self.line(one, other)
        before, after = (np.array(link.interpolate(link.length / 2 + gap).coords[0]) for gap in (-1, 1))
        middle, aside = (before + after) / 2, (after - before)[::-1] * (1, -1)
        aside *= _PARTITION / 2 / np.hypot(*aside)
        return shapely.LineString([middle - aside, middle + aside])

    def _route_link(self, one: str, other: str) -> shapely.LineString:
        """Returns a line from edge to edge, by the plainest way that misses every other box."""
        upper, lower = sorted((self._boxes[one], self._boxes[other]), key=lambda box: box.bounds[1])
        self._drawn += 1
        lane = self._drawn % 3 - 1
        for best in chain(_generate_bent_links(upper, lower), _route_between_the_rows(upper, lower, lane)):
            left, top, right, _ = best.bounds
            is_on_the_page = left >= 2 and top >= 2 and right <= INNER - 2
            if is_on_the_page and len(self._tree.query(best, "intersects")) == 2:
                break
        outside = max(shapely.get_parts(best.difference(upper).difference(lower)), key=lambda part: part.length)
        line = shapely.LineString(shapely.get_coordinates(outside))
        return line if upper is self._boxes[one] else line.reverse()


def _generate_bent_links(upper: shapely.Polygon, lower: shapely.Polygon) -> Iterator[shapely.LineString]:
    start, end = (shapely.get_coordinates(box.centroid)[0] for box in (upper, lower))
    along, t = end - start, np.linspace(0, 1, 41)[:, None]
    aside = np.array([-along[1], along[0]]) / np.hypot(*along)
    return (shapely.LineString(start + t * along + 4 * t * (1 - t) * bend * aside) for bend in _BENDS)


def _route_between_the_rows(upper: shapely.Polygon, lower: shapely.Polygon, lane: int) -> Iterator[shapely.LineString]:
    """Yields ways through the gaps, of which those down the page's edges are always open. Lanes keep them apart."""
    (x, bottom), (far_x, top) = (upper.centroid.x, upper.bounds[3]), (lower.centroid.x, lower.bounds[1])
    towards = np.sign(far_x - x) * _WIDTH / 3
    x, far_x, below, above = x + towards, far_x - towards, bottom + _BETWEEN_ROWS / 2, top - _BETWEEN_ROWS / 2
    if top < bottom:  # in the same row
        under = bottom + _CLEARANCE + 3 + 2 * lane
        return iter([shapely.LineString([(x, bottom), (x, under), (far_x, under), (far_x, bottom)])])
    sloping = [(x, bottom), (x, bottom + _CLEARANCE + 1), (far_x, top - _CLEARANCE - 1), (far_x, top)]
    edges = _ROOM_EDGE / 2 - 1 + 2 * lane, INNER - _ROOM_EDGE / 2 + 1 + 2 * lane
    channels = [*range(2 * _ROOM_EDGE, INNER - 2 * _ROOM_EDGE, 6), *edges]
    channels.sort(key=lambda at: abs(2 * at - x - far_x))
    below, above = below + 5 * lane, above + 5 * lane
    round_about = [[(x, bottom), (x, below), (at, below), (at, above), (far_x, above), (far_x, top)] for at in channels]
    return map(shapely.LineString, (sloping, *round_about))


def _pick_nearest(board: NamedSpaces, focus: Collection[str]) -> set[str]:
    """Returns all the spaces or, of too many to read, those that matter and the nearest to them."""
    if len(board.spaces) <= MOST_SHOWN:
        return set(board.spaces)
    queue = list(dict.fromkeys(focus or list(board.spaces)[:1]))[: 4 * MOST_SHOWN]
    shown = set(queue)
    for space in queue:
        for other in board.in_order(board.links[space]):
            if other not in shown and len(shown) < MOST_SHOWN:
                shown.add(other)
                queue.append(other)
    return shown


# A grid, or the part of it that matters, with its letters and numbers round the edge.

_GUTTER, _EDGE = 22, 6
_LARGEST, _TALLEST = 46, 640  # a square, and the whole
_WHOLE = 14  # squares across; a grid no larger than this is never cropped
_AROUND = 2  # squares shown beyond those that matter
_LINED = 6  # smaller squares have no lines between them
_LEAST_RADIUS = 3.0


class SquaresMap(Map):
    """Has the same methods as `RoomsMap`, so that a `Scene` can be drawn on either."""

    def __init__(self, grid: Grid, focus: Collection[str]) -> None:
        self._grid = grid
        squares = [grid.squares[space] for space in focus]
        self._columns = _crop_range([x for x, _ in squares], grid.width)
        self._rows = _crop_range([y for _, y in squares], grid.height)
        self._side = min(_LARGEST, (INNER - _GUTTER - _EDGE) / len(self._columns), _TALLEST / len(self._rows))
        self._left = max(_GUTTER, (INNER - self._side * len(self._columns)) / 2)
        self.left_out = sum(not self.shows(space) for space in grid.spaces)
        height = _GUTTER + self._side * len(self._rows) + _EDGE
        super().__init__(height)
        self.keep_clear += [shapely.box(0, 0, INNER, _GUTTER - 4), shapely.box(0, 0, self._left - 4, height)]

    def paint_ground(self) -> None:
        columns, rows = self._columns, self._rows
        self.paint(self._box(columns.start, rows.start, len(columns), len(rows)), FLOOR)
        if self._side >= _LINED:
            strips = [self._box(x, rows.start, 1, len(rows)) for x in columns]
            strips += [self._box(columns.start, y, len(columns), 1) for y in rows]
            self.paint(shapely.MultiLineString([strip.exterior for strip in strips]), LINES)
        runs = [(y, run) for y in rows for run in WALL_RUN.finditer(self._grid.rows[y], columns.start, columns.stop)]
        if runs:  # joined in whole numbers, which leaves no seams
            joined = shapely.union_all([shapely.box(run.start(), y, run.end(), y + 1) for y, run in runs])
            walls = shapely.transform(joined, lambda xy: xy * self._side + self._corner(0, 0))
            self.paint(walls, WALL_SQUARE)
            self.rather_clear += list(shapely.get_parts(walls))

    def write_names(self) -> None:
        across, down = math.ceil(17 / self._side), math.ceil(13 / self._side)
        for x in self._columns[::across]:
            self.write(name_column(x), (self._corner(x + 0.5, 0)[0], _GUTTER / 2 + 2), 11, elements.GREY)
        for y in self._rows[::down]:
            self.write(str(y + 1), (self._left - _GUTTER / 2, self._corner(0, y + 0.5)[1]), 11, elements.GREY)

    def shows(self, space: str) -> bool:
        x, y = self._locate(space)
        return x in self._columns and y in self._rows

    def area(self, space: str) -> shapely.Polygon:
        return self._box(*self._locate(space), 1, 1)

    def find_seats(self, space: str, count: int) -> tuple[list[Point], float]:
        (x, y), across = self._locate(space), math.ceil(math.sqrt(count))
        places = [(0, 0), (1, 1)] if count == 2 else [divmod(index, across) for index in range(count)]
        seats = [self._corner(x + (column + 0.5) / across, y + (row + 0.5) / across) for row, column in places]
        return seats, max(self._side * (0.4 if count == 1 else 0.5 / across), _LEAST_RADIUS)

    def line(self, one: str, other: str) -> shapely.LineString:
        return shapely.LineString([self.area(one).centroid, self.area(other).centroid])

    def find_divider(self, one: str, other: str) -> shapely.LineString:
        (x, y), (far_x, far_y) = sorted(map(self._locate, (one, other)))
        return shapely.LineString([self._corner(far_x, far_y), self._corner(x + 1, y + 1)])

    def _locate(self, space: str) -> tuple[int, int]:
        """Returns the column and row. A wall has a place too, for a mistake to be marked on."""
        return self._grid.squares.get(space) or parse_square(space) or (0, 0)

    def _corner(self, x: float, y: float) -> Point:
        return self._left + (x - self._columns.start) * self._side, _GUTTER + (y - self._rows.start) * self._side

    def _box(self, x: int, y: int, across: int, down: int) -> shapely.Polygon:
        return shapely.box(*self._corner(x, y), *self._corner(x + across, y + down))


def _crop_range(focus: list[int], count: int) -> range:
    if not focus or count <= _WHOLE:
        return range(count)
    around = max(_AROUND, (_WHOLE - 4 - max(focus) + min(focus)) // 2)
    return range(max(min(focus) - around, 0), min(max(focus) + around + 1, count))


# The models, and what they did or what was measured, on either map.

HERO = Style("Hero", elements.BLUE, stroke=elements.INK, sample="disc")
SMALL = Style("Small hostile", elements.AMBER, stroke=elements.INK, sample="square")
LARGE = Style("Large or huge hostile", elements.AMBER, stroke=elements.INK, weight=2.4)
FALLEN = Style("Put out of action", elements.PAPER, stroke=elements.BLUE, weight=1.5, dashes=(2, 2), sample="disc")

START = Style("Where it starts", elements.PAPER, stroke=elements.INK, weight=1.2, dashes=(2, 1.5), sample="square")
ROUTE = Style("Route", stroke=elements.INK, weight=2.2, sample="line")
ARROW = Style(fill=elements.INK, stroke=elements.INK)
PAUSE = Style("End of a Move", elements.PAPER, stroke=elements.INK, weight=1.8, sample="dot")
END = Style("Where it ends", elements.YELLOW, stroke=elements.INK, weight=1.6)
OTHER_END = Style("Other legal end", "#fff6b8", Texture("rising", "#8f7700", 5, 0.8), stroke="#8f7700")
ATTACK = Style("Attack", stroke=elements.RED, weight=2, dashes=(5, 2.5), sample="line")
TARGET = Style("Target", stroke=elements.RED, weight=2.2, sample="sights")
IN_SIGHT = Style("Line of sight", stroke=elements.GREEN, weight=2, dashes=(7, 2.5), sample="line")
HIDDEN = Style("Blocked line", stroke=elements.RED, weight=2, dashes=(2, 3), sample="line")
MEASURED = Style("From and to", elements.YELLOW, stroke=elements.INK, weight=1.6)
MISTAKE = Style("Mistake", stroke=elements.RED, weight=3)

LEGEND_ORDER = (HERO, FALLEN, SMALL, LARGE, START, ROUTE, PAUSE, END, OTHER_END, ATTACK, TARGET, MISTAKE)

_HALO = 4.5  # the width of the white line under a route, an attack or a line of sight
_LETTERED = 6.5  # the least radius that has room for initials


class Scene:
    """A map with the turns that led from `before` to `after` drawn on it. `lettered` are the ids in the key."""

    def __init__(self, before: Position, after: Position, turns: Sequence[Turn], focus: Collection[str]) -> None:
        board = before.board
        assert isinstance(board, Grid | NamedSpaces)
        self.map = SquaresMap(board, focus) if isinstance(board, Grid) else RoomsMap(board, focus)
        self.initials, self.lettered = choose_initials([*before.heroes, *before.hostiles]), set[str]()
        self._turns, self._after = turns, after
        # A hero who fell in these turns is still shown, or the attack would point at nothing.
        self._models = [after.models[it.id] for it in before.models.values() if not it.off_board]
        self._seats = self._assign_seats()
        self._labels: list[Label] = []

    def add_to(self, page: Page, mistakes: Iterable[str] = (), measured: SpaceMeasurement | None = None) -> None:
        page.y += 4
        page.show(self.map.canvas, MARGIN, lettering := self._paint(mistakes, measured))
        page.y += self.map.canvas.window.height + MARGIN
        if lettering.left_out:
            page.add_key(lettering)
        if rest := self.map.left_out:
            more = "1 more space is" if rest == 1 else f"{rest:,} more spaces are"
            page.add_note(f"This is part of the board: {more} not shown.")

    def _paint(self, mistakes: Iterable[str], measured: SpaceMeasurement | None) -> Lettering:
        self.map.paint_ground()
        movements = [run for turn in self._turns for run in turn.working.movements]
        for spaces, style in (
            ([end for run in movements for end in run.plan.ends if end != run.end], OTHER_END),
            ([turn.route[-1] for turn in self._turns], END),
            (measured.working.ends if measured else (), MEASURED),
            (mistakes, MISTAKE),
        ):
            for space in filter(self.map.shows, dict.fromkeys(spaces)):
                self.map.paint(self.map.area(space), style)
        doors = self._paint_partitions()
        self.map.write_names()
        if measured:
            self._paint_measurement(measured)
        for turn in self._turns:
            self._paint_route(turn)
            for deed in turn.working.deeds:
                if isinstance(deed, WeaponAction) and deed.attack:
                    self._paint_line(deed.at, self._after.heroes[deed.attack.target].at, ATTACK)
        tokens = [self._paint_token(model) for model in self._models if model.id in self._seats]
        for target in dict.fromkeys(attack.target for turn in self._turns for attack in turn.attacks):
            if target in self._seats:
                centre, radius = self._seats[target]
                self.map.paint(sights(centre, radius + 2, radius / 2 + 1), TARGET)
        in_view = [*map(flip_y, [*tokens, *self.map.keep_clear]), *(door.thing for door in doors)]
        rather_clear = map(flip_y, self.map.rather_clear)
        return place_labels(self.map.canvas.window, [*self._labels, *doors], in_view, rather_clear, keyed=False)

    def _assign_seats(self) -> dict[str | tuple[str], tuple[Point, float]]:
        """Returns each model's centre and radius, by id. An id in a tuple is the mark where that hostile started."""
        spaces: dict[str, list[str | tuple[str]]] = defaultdict(list)
        for model in self._models:
            spaces[model.at].append(model.id)
        for turn in self._turns:
            if turn.route[0] != turn.route[-1] and (len(self._turns) == 1 or turn.route[0] not in spaces):
                spaces[turn.route[0]].append((turn.hostile,))
        seats: dict[str | tuple[str], tuple[Point, float]] = {}
        for space in filter(self.map.shows, spaces):
            centres, radius = self.map.find_seats(space, len(spaces[space]))
            seats |= {name: (centre, radius) for name, centre in zip(spaces[space], centres, strict=True)}
        return seats

    def _paint_partitions(self) -> list[Label]:
        """Paints the thin walls and doors. Returns the doors' names, to be placed."""
        walls, labels = [], []
        for partition in self._after.board.partitions:
            if all(map(self.map.shows, partition.between)):
                line = self.map.find_divider(*partition.between)
                if partition.door is None:
                    walls.append(line)
                else:
                    leaf = line.buffer(min(_DOOR, max(line.length / 6, 1)), cap_style="flat")
                    self.map.paint(leaf, OPEN_DOOR if partition.open else CLOSED_DOOR)
                    labels.append(Label(partition.door, flip_y(leaf), italic=True))
        if walls:
            self.map.keep_clear += walls
            weight = min(THIN_WALL.weight, max(walls[0].length / 5, 1))
            self.map.paint(shapely.line_merge(shapely.MultiLineString(walls)), replace(THIN_WALL, weight=weight))
        return labels

    def _paint_measurement(self, found: SpaceMeasurement) -> None:
        self._paint_steps(found.working.route)
        start, goal = found.working.ends
        if start != goal and (found.visible or found.working.barriers):
            self._paint_line(start, goal, IN_SIGHT if found.visible else HIDDEN)

    def _paint_line(self, one: str, other: str, style: Style) -> None:
        if self.map.shows(one) and self.map.shows(other):
            self.map.rather_clear.append(line := self.map.line(one, other))
            self.map.paint(line, style, _HALO)

    def _paint_steps(self, route: Sequence[str]) -> None:
        steps = [self.map.line(*step) for step in pairwise(route) if all(map(self.map.shows, step))]
        self.map.rather_clear += steps
        if steps:
            self.map.paint(shapely.MultiLineString(steps), ROUTE, _HALO)
            for step in steps if isinstance(self.map, RoomsMap) else steps[-1:]:
                self._paint_arrow(step)

    def _paint_route(self, turn: Turn) -> None:
        self._paint_steps(turn.route)
        for pause in filter(self.map.shows, [leg[-1] for leg in turn.working.legs[:-1]]):
            (centre,), radius = self.map.find_seats(pause, 1)
            self.map.paint(shapely.Point(centre).buffer(min(4, radius / 2)), PAUSE)
        if seat := self._seats.get((turn.hostile,)):
            self.map.paint(square(seat[0], seat[1] * 0.7), START)
            self._write_initials(turn.hostile, seat[0], seat[1] * 0.8, elements.INK)

    def _paint_arrow(self, step: shapely.LineString) -> None:
        """Paints an arrowhead whose tip is at the edge of the space that the step enters."""
        if isinstance(self.map, SquaresMap):
            step = shapely.LineString([step.coords[0], step.interpolate(0.55, normalized=True).coords[0]])
        size = min(9, step.length * 0.7)
        tip, back = (np.array(step.interpolate(step.length - gap).coords[0]) for gap in (0, size))
        aside = (tip - back)[::-1] * (0.5, -0.5)
        self.map.paint(shapely.Polygon([tip, back + aside, back - aside]), ARROW)

    def _paint_token(self, model: Model) -> shapely.Polygon:
        centre, radius = self._seats[model.id]
        if isinstance(model, Hero):
            shape, style = shapely.Point(centre).buffer(radius), FALLEN if model.condition.out else HERO
        else:
            small = model.size == "small"
            shape, style = square(centre, radius * (0.85 if small else 1)), SMALL if small else LARGE
        self.map.paint(shape, style)
        if self._write_initials(model.id, centre, radius, elements.PAPER if style is HERO else elements.INK):
            self.lettered.add(model.id)
        elif isinstance(model, Hero) or len(self._turns) < 2:
            self._labels.append(Label(model.id, flip_y(shape), bold=isinstance(model, Hero)))
        return shape

    def _write_initials(self, name: str, centre: Point, radius: float, colour: str) -> bool:
        if radius >= _LETTERED:
            letters = self.initials[name]
            self.map.write(letters, centre, min(13, 1.6 * radius / measure_text(letters, 1, True)), colour, bold=True)
        return radius >= _LETTERED


def choose_initials(ids: Sequence[str]) -> dict[str, str]:
    """Returns a letter or two per id, no two alike: Z for zombie, Z2 for zombie-2, Sc and Sm for scribe and smith."""
    first = {name: (re.findall(r"[^\W_]", name) or ["?"])[0].upper() for name in ids}
    sharing, short = Counter(first.values()), dict[str, str]()
    taken = set[str]()
    for name in ids:
        letter, rest = first[name], "".join(re.findall(r"[^\W_]", name)[1:]).lower()
        ending = re.findall(r"(?:\d{1,3}|(?<=[-_ ])\w)$", name[1:])
        bare = [""] if sharing[letter] == 1 else []
        tails = [*ending, *bare, *rest[:8], *map(str, range(1, sharing[letter] + 2))]
        short[name] = next((letter + tail for tail in tails if letter + tail not in taken), f"{letter}.{len(short)}")
        taken.add(short[name])
    return short


MOST_PANELS = 8  # more turns than this share one drawing
MOST_LINES = 60  # of verdicts, or of mistakes
_NEAR = 12  # spaces; a hero who is farther than this and is not attacked may be off the drawing


def draw_board(position: Position, mistakes: Sequence[tuple[str, str]] = ()) -> str:
    """Returns the board as SVG. `mistakes` are spaces to mark, each with what is wrong there."""
    page, board = Page(position.name or "The board"), position.board
    if isinstance(board, Grid):
        size, focus = f"A grid of {board.width} × {board.height}", []
    else:
        size, focus = counted(len(board.spaces), "space"), [*dict(mistakes), *group_by_space(position.models.values())]
    heroes = counted(len(position.in_action), "hero", "heroes")
    hostiles = counted(len(position.hostiles) - len(position.slain), "hostile")
    page.say(f"{size}, with {heroes} and {hostiles}.")
    scene = Scene(position, position, [], focus)
    scene.add_to(page, [space for space, _ in mistakes])
    for message in list(dict.fromkeys(message for _, message in mistakes))[:MOST_LINES]:
        page.add_item(f"{message}.", MISTAKE)
    return _finish_page(page, position, [scene])


def draw_measurement(found: SpaceMeasurement) -> str:
    told, working = explain_measurement(found), found.working
    page, scene = Page(told.verdict), Scene(working.position, working.position, [], [*working.ends, *working.route])
    for step in told.steps:
        page.add_step(step.title, step.finding, [*step.details, *map(str, step.rules)])
    scene.add_to(page, measured=found)
    return _finish_page(page, working.position, [scene])


def draw_turns(position: Position, turns: Sequence[Turn]) -> str:
    """Returns a drawing for each turn, as the board then stood, under the reasons for it."""
    if not turns:
        return draw_board(position)
    after, explanations = turns[-1].working.after, list(map(explain_turn, turns[:MOST_LINES]))
    page = Page(explanations[0].verdict if len(turns) == 1 else position.name or "The hostiles' turn")
    if len(turns) > MOST_PANELS:
        scene = Scene(position, after, turns, [space for turn in turns for space in _list_spaces_to_show(turn)])
        scene.add_to(page)
        for told in explanations:
            page.add_note(told.verdict)
        if rest := len(turns) - len(explanations):
            page.add_note("There is 1 more turn." if rest == 1 else f"There are {rest:,} more turns.")
        return _finish_page(page, after, [scene])
    scenes = [Scene(turn.working.before, turn.working.after, [turn], _list_spaces_to_show(turn)) for turn in turns]
    for told, scene in zip(explanations, scenes, strict=True):
        if len(turns) > 1:
            page.add_divider()
            page.say(told.verdict)
        # With no Moves to explain, the action is the reason that it stays.
        for step in [step for step in told.steps if step.title in ("Hero", "Move")] or told.steps[:1]:
            page.add_step(step.title, step.finding, [*step.details, *map(str, step.rules if len(turns) == 1 else ())])
        scene.add_to(page)
    return _finish_page(page, after, scenes)


def _list_spaces_to_show(turn: Turn) -> list[str]:
    """Returns the route, the other ends, and the heroes that the choice was among."""
    spaces, heroes = list(turn.route), [*turn.targets, *(attack.target for attack in turn.attacks)]
    for plan in (run.plan for run in turn.working.movements):
        considered = [*plan.options, *plan.nearest, *(passed.hero for passed in plan.passed_over), *plan.barred]
        away = {**plan.distances, **{hero: way.steps for hero, way in plan.barred.items()}}
        heroes += [hero for hero in considered if away[hero] <= _NEAR + len(turn.route)]
        spaces += plan.ends
    return spaces + [turn.working.before.heroes[hero].at for hero in heroes]


def _finish_page(page: Page, position: Position, scenes: Sequence[Scene]) -> str:
    shown = {name for scene in scenes for name in scene.lettered}
    key = [(it, _describe_model(position.models[name])) for name, it in scenes[0].initials.items() if name in shown]
    page.add_key(Lettering(key=key))
    page.add_legend(LEGEND_ORDER)
    if gone := [name for name, hero in position.heroes.items() if hero.condition.out and name not in shown]:
        page.add_note(f"Out of action, and off the board: {listed(gone)}.")
    if position.slain:
        page.add_note(f"Slain, and off the board: {listed(position.slain, MOST_LINES)}.")
    return page.to_svg()


def _describe_model(model: Model) -> str:
    if isinstance(model, Hero):
        return f"{model.id} {describe_condition(model.condition)}" if model.condition != Condition() else model.id
    return f"{model.id} {describe_health(model)}" if model.hurt else model.id
