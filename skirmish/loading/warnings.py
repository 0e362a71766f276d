"""What is legal on a table, but probably not meant."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from skirmish.errors import Check, format_length
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.io import find_file_within
from skirmish.files.schema import UNUSED, get_section
from skirmish.files.values import read_quantity
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, get_values, walk
from skirmish.geometry.drawing import outline
from skirmish.geometry.shapes import Disc, Index, Patch, Point, Shapes, find_point_in, gap, shortest_line, within
from skirmish.geometry.tolerances import LENGTH, MILLIMETRE, TOUCH
from skirmish.loading.models import Roster
from skirmish.loading.schema import TableForm
from skirmish.loading.shapes import Drawing
from skirmish.loading.terrain import Terrain
from skirmish.loading.values import MILLIMETRES
from skirmish.tabletop.model import COVERS, NEARLY_TOUCHING, Piece
from skirmish.tabletop.position import Solids, is_a_kerb, measure_shared_height

# Hairline gaps between blocking pieces.

HAIRLINE = 0.05
SEAM = 2 * TOUCH  # a gap that the growth of both its sides closes
_EFFORT, _EFFORT_FOR_EACH = 100_000, 60  # allowed for a table, and for each piece on it
_COSTLY = 15  # the effort of comparing two outlines in full

Crossing = tuple[Point, Point]


class Slit(NamedTuple):
    between: tuple[str, str]
    width: float
    spot: Point


def find_slits(
    blockers: Sequence[Piece], lines: Mapping[str, Drawing], on_giving_up: Callable[[str], None] | None = None
) -> Iterator[Slit]:
    """Yields at most one slit for each pair of pieces, and one for each line whose end nearly meets the rest of it.

    In a heap of hundreds each piece is near every other, so the search stops, and says at which piece.
    """
    search = _Search(blockers)
    for index, piece in enumerate(search.pieces):
        if search.effort > _EFFORT + _EFFORT_FOR_EACH * len(blockers):
            if on_giving_up:
                on_giving_up(piece.id)
            return
        if piece.id in lines:
            yield from search.find_first_slit((piece.id, piece.id), _list_loose_ends(lines[piece.id]))
        yield from search.find_slits_to_larger(index)


class _Search:
    """`pieces` run from small to large. `effort` counts the work so far, in boxes found."""

    def __init__(self, blockers: Sequence[Piece]) -> None:
        self.pieces = sorted(blockers, key=lambda piece: math.dist(*np.reshape(piece.shape.bounds, (2, 2))))
        self.shapes = shapes = Shapes.of([piece.shape for piece in self.pieces])
        self.sides, self.is_patch = shapes.bounds, ~shapes.is_round
        self.convex = np.isclose(shapely.area(shapes.core), shapely.area(shapely.convex_hull(shapes.core)), atol=0)
        self.boxes = shapely.STRtree(np.asarray(shapely.box(*self.sides.T)))
        self.effort = 0

    def find_slits_to_larger(self, index: int) -> Iterator[Slit]:
        small = self.pieces[index]
        near = self.boxes.query(shapely.box(*self.sides[index] + np.array([-1, -1, 1, 1]) * HAIRLINE))
        self.effort += len(near)
        if not len(near := np.sort(near[near > index])):
            return
        near = near[within(self.shapes[near], small.shape, HAIRLINE)]
        near = near[np.array([measure_shared_height(small, self.pieces[it]) > 0 for it in near], bool)]
        meeting = within(self.shapes[near], small.shape, SEAM)
        for large in (self.pieces[it] for it in near[~meeting]):
            yield from self.find_first_slit((small.id, large.id), [shortest_line(small.shape, large.shape)])
        # Two that meet in one place may still leave a slit in another, unless both are convex.
        bent = near[meeting & self.is_patch[index] & self.is_patch[near] & ~(self.convex[index] & self.convex[near])]
        self.effort += _COSTLY * len(bent)
        halo = small.shape.core.buffer(HAIRLINE, quad_segs=2) if len(bent) else None
        for large in (self.pieces[it] for it in bent):
            parts = (Patch(part) for part in shapely.get_parts(large.shape.core.intersection(halo)) if part.area)
            yield from self.find_first_slit((small.id, large.id), (shortest_line(small.shape, part) for part in parts))

    def find_first_slit(self, between: tuple[str, str], crossings: Iterable[Crossing]) -> Iterator[Slit]:
        """Yields the first of these crossings that is a hairline and that no piece plugs, if any."""
        for start, end in crossings:
            width, middle = math.dist(start, end), Disc(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
            if SEAM < width < HAIRLINE - LENGTH:
                plugs = self.boxes.query(middle.core)
                self.effort += _COSTLY + len(plugs)
                if not within(self.shapes[plugs], middle, TOUCH).any():
                    yield Slit(between, width, middle.centre)
                    return


def _list_loose_ends(line: Drawing) -> Iterator[Crossing]:
    """Yields crossings from one end of a line to the other, and from each end's stretch to those it does not adjoin."""
    points = line.rings[0]
    if len(points) < 4 or math.dist(points[0], points[-1]) <= LENGTH:
        return
    yield tuple(points[0]), tuple(points[-1])
    for ordered in (points, points[::-1]):
        end, rest = (replace(line, rings=(part,)).shape() for part in (ordered[:2], ordered[2:]))
        if end.area and rest.area:
            yield shortest_line(end, rest)


# Each warning is found by a function that is listed in `INSPECTORS`.

LONGEST_TABLE = 150  # inches
SPARSE = 1000  # square inches for each model or piece; a crowded table has about 40
_NOWHERE = Disc((0, 0))
_NEIGHBOURS = 100  # pieces compared with each model, so that a heap of thousands stays quick


@dataclass
class Inspection:
    """A scenario as far as it could be read."""

    form: TableForm
    terrain: Terrain
    roster: Roster
    report: Report
    folder: Path | None

    def warn_of_piece(self, piece: Piece, check: Check, message: str, advice: str) -> None:
        self.report.tell(self.terrain.labels[piece.id], check, message, advice, spot=find_point_in(piece.shape))


HAIRLINE_GAP = Check(
    "hairline-gap",
    "Two blocking pieces, or a line's end and the rest of that line, are less than 0.05\" apart. Or a piece is so "
    "little above another, or above the table. Sight is exact, so it passes between. Where hundreds of pieces all "
    "lie on each other the search stops early, and this warning says so.",
    level="warning",
    example="terrain: {west: {kind: wall, line: [[0, 5], [6, 5]]}, east: {kind: wall, line: [[«6.02→6», 5], [12, 5]]}}",
)


def check_hairline_gaps(inspection: Inspection) -> None:
    terrain = inspection.terrain

    def give_up(name: str) -> None:
        message = "so many blocking pieces lie on each other that not all could be searched for gaps"
        inspection.report.tell(terrain.labels[name], HAIRLINE_GAP, message, "merge some")

    blockers = [it for it in terrain.pieces.values() if it.sight == "blocks" and it.is_solid and not it.building]
    for slit in find_slits(blockers, {name: it for name, it in terrain.drawings.items() if it.form == "line"}, give_up):
        first, last = sorted(slit.between, key=lambda name: terrain.labels[name].start)
        between = f"{quoted(first)} and {quoted(last)}" if first != last else f"the ends of {quoted(last)}"
        where = f"[{round(slit.spot[0], 2):g}, {round(slit.spot[1], 2):g}]"
        message = f"sight leaks through a gap of {format_length(slit.width)} between {between} at {where}"
        inspection.report.tell(terrain.labels[last], HAIRLINE_GAP, message, "make them meet or overlap", spot=slit.spot)


def check_hairline_gaps_in_height(inspection: Inspection) -> None:
    """Warns of a hairline gap between a piece and one that it was meant to stand on, or the table."""
    blockers = (it for it in inspection.terrain.pieces.values() if it.sight == "blocks" and it.is_solid)
    pieces = [it for it in blockers if it.height and not it.part_of]
    walls = Solids.of(pieces)
    upper, lower = walls.index.within(walls.index.shapes[raised := np.flatnonzero(walls.bottom > 0)], 0)
    supports: dict[int, list[Piece]] = {one: [] for one in raised.tolist()}
    for one, other in zip(raised[upper].tolist(), lower.tolist(), strict=True):
        if pieces[other].top <= pieces[one].bottom + LENGTH:
            supports[one].append(pieces[other])
    for piece, under in ((pieces[one], its) for one, its in supports.items()):
        if leak := _find_gap_under(piece, under):
            gap, name = format_length(leak[0]), leak[1] and quoted(leak[1])
            message = f"sight leaks through a gap of {gap} between {quoted(piece.id)} and {name or 'the table'}"
            advice = f"write 'stands_on: {leak[1]}' for its 'elevation'" if name else "delete its 'elevation'"
            if any(it.top >= piece.bottom - SEAM for it in under):
                advice = f"make {name} that much higher"
            inspection.warn_of_piece(piece, HAIRLINE_GAP, message, advice)


def _find_gap_under(piece: Piece, supports: list[Piece]) -> tuple[float, str] | None:
    """Returns a hairline's width and the support under it, if no higher one fills it. The table's name is empty."""
    bare = outline(piece.shape)
    for support in sorted(supports, key=lambda it: -it.top)[:_NEIGHBOURS]:
        if (gap := piece.bottom - support.top) >= HAIRLINE - LENGTH:
            return None
        before, bare = bare, bare - outline(support.shape)
        if gap > SEAM and before.area - bare.area > LENGTH:
            return gap, support.id
    return (piece.bottom, "") if not supports and SEAM < piece.bottom < HAIRLINE - LENGTH else None


SHORT_OF_COVER = Check(
    "nearly-touching",
    'A model is less than 0.25" from a piece that would give it better cover than any that it touches.',
    level="warning",
    example="terrain: {hut: {kind: building, rect: {at: [5, 5], size: [4, 4]}}}\n"
    'models: {spy: {at: [7.6, 5], base: 1"«→, touching: hut»}}',
)


def check_nearly_in_cover(inspection: Inspection) -> None:
    table = inspection.roster.table
    pieces = table.scenery.cover
    if table.conventions.cover_within is not None:  # then a gap is not a slip
        return
    listings, blamed = inspection.roster.listings, inspection.roster.arrangement.blamed
    models = [it for it in table.in_play if "touching" not in listings[it.id].values and it.id not in blamed]
    boxes = Index(Shapes.of([piece.shape for piece in pieces]))
    beside = [boxes.near(model.footprint.bounds, NEARLY_TOUCHING)[:_NEIGHBOURS] for model in models]
    whose, which = np.repeat(np.arange(len(models)), [*map(len, beside)]), np.fromiter(chain(*beside), np.intp)
    shapes, bases = boxes.shapes[which], Shapes.of([model.shape for model in models])[whose]
    close, meet = (within(shapes, bases, it) for it in (NEARLY_TOUCHING - LENGTH, table.conventions.widest_contact))
    for row in dict.fromkeys(whose[close & ~meet].tolist()):
        model, rows = models[row], np.arange(*whose.searchsorted([row, row + 1]))
        listing = listings[model.id]
        near = [(pieces[which[it]], meet[it]) for it in rows[close[rows]] if pieces[which[it]] is not model]
        near = [(it, meets) for it, meets in near if not is_a_kerb(it.top, model.feet) and it.bottom < model.top]
        has = max((COVERS.index(it.cover) for it, meets in near if meets), default=0)
        if missed := [(gap(model.footprint, it.shape), it.id) for it, _ in near if COVERS.index(it.cover) > has]:
            apart, name = min(missed)
            message = f"{quoted(model.id)} is {format_length(apart)} short of {quoted(name)}, so gets no cover from it"
            advice = f"if they touch, add 'touching: {name}'"
            inspection.report.tell(listing.entry.where("at"), SHORT_OF_COVER, message, advice, spot=model.at)


STRAY_TERRAIN = Check(
    "stray-terrain",
    "No part of the piece is on the board.",
    level="warning",
    example="board: {width: 36, depth: 24}\n"
    "terrain: {hut: {kind: building, rect: {at: [«5, 30→30, 5»], size: [4, 4]}}}",
)


def check_stray_terrain(inspection: Inspection) -> None:
    terrain, board = inspection.terrain, inspection.roster.table.board
    if board is None or not (pieces := [it for it in terrain.pieces.values() if it.entry == it.id]):
        return
    surface = Patch(shapely.box(0, 0, board.width, board.depth))
    on_board = within(Shapes.of([it.shape for it in pieces]), surface, LENGTH)
    for piece in compress(pieces, ~on_board):
        message = f"{quoted(piece.id)} is wholly off the board"
        inspection.warn_of_piece(piece, STRAY_TERRAIN, message, "check its position and its units, or delete it")


DOUBLED_TERRAIN = Check(
    "doubled-terrain",
    "Two pieces are alike in all but their ids, as when a copy has not been moved.",
    level="warning",
    example="terrain: {hut: {kind: building, rect: {at: [5, 5], size: [4, 4]}}, shed: {copy: hut«→, shift: [8, 0]»}}",
)


def check_doubled_terrain(inspection: Inspection) -> None:
    """Warns of two pieces that are alike in every key. Woods on a hill of the same shape are meant."""
    seen: dict[object, Piece] = {}
    told = set()
    for piece in (it for it in inspection.terrain.pieces.values() if it.entry == it.id):
        measures = [round(size, 4) for size in (*piece.shape.bounds, piece.shape.area)]
        first = seen.setdefault((*measures, replace(piece, id="", shape=_NOWHERE, remains=())), piece)
        is_alike = first is not piece and first.id not in told
        if is_alike and shapely.area(first.shape.core ^ piece.shape.core) <= 1e-4 * piece.shape.area:
            told.add(first.id)
            message = f"{quoted(piece.id)} lies exactly on {quoted(first.id)}"
            inspection.warn_of_piece(piece, DOUBLED_TERRAIN, message, "move one, or delete it")


def check_millimetres(inspection: Inspection) -> None:
    """Warns of a table that is both larger than any real one and nearly empty."""
    form, table = inspection.form, inspection.roster.table
    if table.board:
        reach = max(table.board.width, table.board.depth)
    else:
        shapes = [*(piece.shape for piece in table.terrain.values()), *(it.footprint for it in table.in_play)]
        reach = max((abs(side) for shape in shapes for side in shape.bounds), default=0)
    models = get_section(form, "models")
    if reach <= LONGEST_TABLE or reach**2 < SPARSE * (len(inspection.terrain.labels) + len(models)):
        return
    places = [form.board.origin.node] if form.board else [it.node("at") for _, it in models.readable()]
    for node in (node for place in places for node in _list_numbers(place)):
        if (found := _read_bare_number(node)) and abs(found) > LONGEST_TABLE:
            message = f"this is {abs(found):g} inches, which is {abs(found) / 12:.0f} feet"
            advice = f"write each with its unit, as in {found:g}mm, or as {found * MILLIMETRE:.1f}"
            inspection.report.tell(node, MILLIMETRES, message, f"if the file's lengths are millimetres, {advice}")
            return


def _list_numbers(node: Node) -> Iterator[Scalar]:
    if isinstance(node, MappingNode):
        return (value for key, value in node.entries() if isinstance(value, Scalar) and key.text != "bearing")
    return (inner for inner in walk(node) if isinstance(inner, Scalar))


def _read_bare_number(node: Scalar) -> float | None:
    found = read_quantity(node) if node.text.lstrip("-").replace(".", "").isdecimal() else None
    return found[0] if found else None


NO_RANGE = Check(
    "no-range",
    "A ranged attack that is no flamer has no `range`.",
    level="warning",
    example="attacks: {gun: {type: ranged, «→range: 12, »strike: 7}}\nmodels: {spy: {at: [4, 12], attacks: [gun]}}",
)


def check_rangeless_attacks(inspection: Inspection) -> None:
    attacks = get_section(inspection.form, "attacks")
    for name, attack in attacks.readable():
        built = inspection.roster.table.attacks[name]
        if built.counts_as == "ranged" and attack.range is None and built.template != "flamer":
            message = f"{quoted(name)} is {built.type} but has no 'range', so it reaches only what it touches"
            inspection.report.tell(attacks.ids[name], NO_RANGE, message, "add one")


def check_unused(inspection: Inspection) -> None:
    form, report = inspection.form, inspection.report
    if report.failures:  # what is set aside may name any of them
        return
    users = [user for key in ("models", "profiles") for _, user in get_section(form, key).readable()]
    merged = {id(it.original) for user in users for it in (user.origin.node, *user.origin.node.merged)}
    for key in ("profiles", "attacks"):
        entries = get_section(form, key)
        for name, entry in entries.readable():
            is_a_card = key == "profiles" and get_values(entry.origin.node, "note")  # one of a cast, to pick from
            if entries.ids[name] not in report.in_use and id(entry.origin.node) not in merged and not is_a_card:
                message = f"no model has the {key[:-1]} {quoted(name)}"
                report.tell(entries.ids[name], UNUSED, message, "give it to one, or delete it")


NO_BACKGROUND = Check(
    "no-background",
    "The board's `background` is not a file in the scenario's folder, or in a folder within that. Rulings do not "
    "need it.",
    level="warning",
    example="board: {width: 36, depth: 24«, background: ../mat.jpg→»}",
)


def check_lost_background(inspection: Inspection) -> None:
    board, folder = inspection.form.board, inspection.folder
    if board and board.background and folder and find_file_within(folder, board.background) is None:
        message = f"there is no picture {quoted(board.background)} in this file's folder, so the board is drawn bare"
        inspection.report.tell(board.node("background"), NO_BACKGROUND, message, "put it there, or mend the name")


INSPECTORS: tuple[Callable[[Inspection], None], ...] = (
    check_hairline_gaps,
    check_hairline_gaps_in_height,
    check_nearly_in_cover,
    check_stray_terrain,
    check_doubled_terrain,
    check_millimetres,
    check_rangeless_attacks,
    check_unused,
    check_lost_background,
)
