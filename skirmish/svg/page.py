"""Laying a picture out: labels on its drawings, and the drawings on a page. Lengths are pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Bools, Floats, Ints
from skirmish.geometry.shapes import Disc
from skirmish.svg import elements as svg
from skirmish.svg.canvas import RULER_DEPTH, Canvas, Window, diamond, draw_rulers, sights, square, triangle, write_run
from skirmish.svg.elements import FAINT, FONTS, GREY, INK, PAPER, Style
from skirmish.text.explanation import Step
from skirmish.text.figures import number

# Putting names beside things, clear of each other.

Outlines = NDArray[np.object_]
Shapes = Iterable[BaseGeometry]

_CLEARLY = 2.0  # by so much a label is nearer its own thing than any other
_ALOOF = 4.0  # and another is at least so far from it
_INSET = 1.5  # a pointer ends so far inside a thing that others touch
_COMPACT = 0.06  # area over perimeter squared, which for a square is 1/16
_SMALL_AREA = 400  # square pixels


class Neighbours:
    """What is round a thing that is to be labelled, and could be taken for it.

    The thing is `itself`, of which `shown` is in the window. If `concentric`, it may be a frame round another.
    """

    def __init__(self, things: shapely.STRtree, itself: BaseGeometry, shown: BaseGeometry, concentric: bool) -> None:
        self._things, self.itself, self.shown = things, itself, shown
        every = things.geometries
        self._own, self._under = np.zeros(len(every), bool), np.zeros(len(every), bool)
        near = things.query(shown, "dwithin", _INSET)
        self._own[near] = shapely.equals_exact(every[near], itself)
        if concentric:
            centred = shapely.dwithin(shapely.centroid(every[near]), itself.centroid, 0.5)
            self._own[near] |= centred & shapely.covers(itself, every[near])
        near = near[~self._own[near]]
        larger = shapely.area(every[near]) > itself.area * 0.999
        self._under[near] = larger & shapely.intersects(every[near], shown.point_on_surface())
        if itself.area > _COMPACT * itself.length**2 and itself.area < _SMALL_AREA:
            near = near[~self._under[near]]  # a base or a mark stands out from whatever it is on
        self.aim = _find_pointer_target(shown, np.where(self._under[near], shapely.boundary(every[near]), every[near]))

    def find_mistakable(self, boxes: Outlines, gaps: Floats) -> Bools:
        """Returns which boxes, at these gaps from the thing, are about as near another, or the edge of one under it."""
        box, other = self._find_near(boxes, 2 * _ALOOF)
        under, things = self._under[other], self._things.geometries[other]
        apart = shapely.distance(boxes[box], np.where(under, shapely.boundary(things), things))
        close = apart <= np.where(under, gaps[box], np.maximum(gaps[box] + _CLEARLY, _ALOOF))
        return np.bincount(box[close], minlength=len(boxes)) > 0

    def count_within(self, boxes: Outlines, distance: float) -> Ints:
        """Returns how many other things are so near to each box."""
        return np.bincount(self._find_near(boxes, distance)[0], minlength=len(boxes))

    def measure_hidden(self, boxes: Outlines) -> Floats:
        """Returns, for each box, the largest share of another thing that it covers."""
        box, other = self._find_near(boxes, 0)
        things = self._things.geometries[other]
        sound = shapely.is_valid(things) & (shapely.area(things) > 0)
        shares, box, things = np.zeros(len(boxes)), box[sound], things[sound]
        np.maximum.at(shares, box, shapely.area(shapely.intersection(boxes[box], things)) / shapely.area(things))
        return shares

    def _find_near(self, boxes: Outlines, within: float) -> Ints:
        found: Ints = self._things.query(boxes, "dwithin", within)
        return found[:, ~self._own[found[1]]]


def _find_pointer_target(thing: BaseGeometry, others: Outlines) -> BaseGeometry:
    """Returns where a pointer may end: anywhere on the thing, or if others touch it, in a part plainly its own."""
    touching = others[shapely.dwithin(others, thing, _INSET)]
    if not len(touching) or not thing.area:
        return thing
    near = shapely.clip_by_rect(touching, *thing.buffer(2 * _INSET, quad_segs=1).bounds)
    own = thing.difference(shapely.union_all(shapely.buffer(shapely.make_valid(near), _INSET / 3, quad_segs=2)))
    insets = (part.buffer(-inset, quad_segs=2) for part in (own, thing) for inset in (_INSET, _INSET / 3))
    return next((inset for inset in insets if inset.area), thing)


MOST_LABELS = 120
_ROOMY = 24  # with more labels than this, the lettering is smaller
_BUSIEST = 0.2  # of the window, which labels may cover before names give way to letters
_WIDEST = 0.45  # of the window; a longer name gives way to a letter
_GAPS = (2.0, 8.0, 15.0, 24.0, 36.0, 52.0, 72.0)  # from a thing to its label; all but the first take a pointer
_BESIDE = 4.0  # a label this near to its thing needs no pointer
_MOST_HIDDEN = 0.25  # of another thing, by a label
_BURYING = 120.0  # a label goes this many pixels farther away rather than hide the whole of something
_OUTSIDE = 60.0  # and this many rather than be outside an underlay
_POINTING = 2.0  # and this many rather than need a pointer
_BEARINGS = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_TRIED_FIRST = (16, 48)  # spots
_CLUTTER = 11.0  # a label goes this many pixels farther away rather than cover something


@dataclass(frozen=True)
class Label:
    """A name for something on the board, in inches. It is written across the thing if there is room, or beside it."""

    words: str
    thing: BaseGeometry
    bold: bool = False
    italic: bool = False
    pointed: bool = False  # too small to be picked out without a pointer
    underlay: bool = False  # it lies under everything, so that other labels are not taken for its own
    badge: tuple[str, str] = (PAPER, INK)  # the colours behind the words, and of them


@dataclass
class Lettering:
    """Labels as placed. `key` explains the letters that stand in for names, and `left_out` counts the rest."""

    elements: list[Element] = field(default_factory=list)
    key: list[tuple[str, str]] = field(default_factory=list)
    left_out: int = 0


def draw_numeral(window: Window, at: BaseGeometry, count: int) -> Element:
    """Returns a number on a small disc, to go on a thing whose label may be some way off."""
    centre = window.on_page(at).centroid
    disc = svg.element("circle", cx=number(centre.x), cy=number(centre.y), r=5.5, fill=PAPER)
    return svg.element(
        "g", disc, svg.text(str(count), centre.x, centre.y, 9.5, text_anchor="middle", font_weight="bold")
    )


def place_labels(
    window: Window,
    labels: Sequence[Label],
    keep_clear: Shapes,
    rather_clear: Shapes,
    keyed: bool = True,
    unnamed: Shapes = (),
    size: float | None = None,
) -> Lettering:
    """Returns the window's labels as placed, the first with the best choice. If `keyed`, letters may stand in.

    No label may seem to name another's thing, or one of the `unnamed`.
    """
    shown = [label for label in labels if window.box.intersects(label.thing)]
    things = dict.fromkeys([*(label.thing for label in shown if not label.underlay), *unnamed])
    sheet = _Sheet(window, things, keep_clear, rather_clear, size or 12)
    if size is None and (len(shown) > _ROOMY or (keyed and sheet.find_too_long(shown))):
        sheet.size = 10
    labels = shown[:MOST_LABELS]
    lettering = Lettering(left_out=len(shown) - len(labels))
    names = {label.words for label in labels}
    every = ("".join(it) for length in count(1) for it in product(ascii_uppercase, repeat=length))
    letters = (it for it in every if it not in names)  # A to Z, then AA and so on
    letter = next(letters)
    too_long = sheet.find_too_long(labels) if keyed else set()
    for index, label in enumerate(labels):
        if index not in too_long and sheet.write(label, label.words):
            continue
        if keyed and sheet.write(label, letter):
            lettering.key.append((letter, label.words))
            letter = next(letters)
        else:
            lettering.left_out += 1
    lettering.elements = sheet.pointers + sheet.writing
    return lettering


class _Sheet:
    """The window as it fills with labels."""

    def __init__(self, window: Window, things: Shapes, keep_clear: Shapes, rather_clear: Shapes, size: float) -> None:
        self.window, self.size = window, size
        self.page = shapely.box(1, 1, window.width - 1, window.height - 1)
        self.things = shapely.STRtree([window.on_page(thing) for thing in things])
        self.keep_clear = shapely.STRtree([window.on_page(thing) for thing in keep_clear])
        self.rather_clear = shapely.STRtree([window.on_page(thing) for thing in rather_clear])
        self.taken: list[BaseGeometry] = []
        self.pointers: list[Element] = []
        self.writing: list[Element] = []

    def measure_half(self, words: str, bold: bool = False) -> Floats:
        """Returns half the width and height of the words' box."""
        return np.array([svg.measure_text(words, self.size, bold) / 2 + self.size / 6, self.size / 2 + self.size / 12])

    def find_too_long(self, labels: Sequence[Label]) -> set[int]:
        """Returns the indices of the names that must give way to letters, longest first, not to bury the drawing."""
        areas = [4 * self.measure_half(label.words, label.bold).prod() for label in labels]
        excess = sum(areas) - _BUSIEST * self.page.area
        lettered = 4 * self.measure_half("AA").prod()
        found = set()
        for index in sorted(range(len(labels)), key=lambda index: -areas[index]):
            if excess > 0 and areas[index] > lettered and not (labels[index].bold or labels[index].underlay):
                found.add(index)
                excess -= areas[index] - lettered
        return found

    def write(self, label: Label, words: str) -> bool:
        """Writes the words in the best place for this label, and returns whether there was one."""
        half = self.measure_half(words, label.bold)
        if half[0] > self.window.width * _WIDEST / 2:
            return False
        thing = self.window.on_page(label.thing.intersection(self.window.box))
        neighbours = Neighbours(self.things, self.window.on_page(label.thing), thing, concentric=label.bold)
        centres, costs = _list_spots_beside(thing, half)
        inner, inner_costs = _list_spots_across(thing, half, 21 if label.underlay else 11)
        costs = np.concatenate([inner_costs, costs + _OUTSIDE if label.underlay else costs])
        centres, order = np.vstack([inner, centres]), np.argsort(costs, kind="stable")
        # A spot costs at least its distance, so the farther ones need rating only while they could still win.
        least, best = np.inf, None
        for rows in np.split(order, _TRIED_FIRST):
            if len(rows := np.sort(rows[costs[rows] < least])):
                boxes = np.asarray(shapely.box(*(centres[rows] - half).T, *(centres[rows] + half).T))
                more, pointers = self._rate_boxes(label, boxes, neighbours)
                total = costs[rows] + more
                if total[row := int(np.argmin(total))] < least:
                    least, best = total[row], (boxes[row], pointers[row])
        if best is None:
            return False
        self._add_words(label, words, best[0])
        if best[1] is not None:
            self._add_pointer(best[1], dotted=neighbours.aim is not thing)
        return True

    def _rate_boxes(self, label: Label, boxes: Outlines, neighbours: Neighbours) -> tuple[Floats, Outlines]:
        """Returns what each box costs beside its distance, and its pointer if it needs one."""
        thing = neighbours.shown
        gaps = shapely.distance(boxes, thing)
        has_pointer = (gaps > _BESIDE) | neighbours.find_mistakable(boxes, gaps)
        if label.pointed:
            has_pointer |= ~shapely.contains(thing, boxes)
        pointers = shapely.shortest_line(boxes, np.where(has_pointer, np.array(neighbours.aim), np.array(thing)))
        costs = self._rate_overlaps(boxes, pointers, thing, neighbours.itself)
        costs[has_pointer] += _POINTING
        costs[has_pointer & (shapely.length(pointers) <= _BESIDE)] = np.inf  # too short to be seen
        if label.underlay:
            costs += _CLUTTER * neighbours.count_within(boxes, self.size)
        free = np.isfinite(costs)
        hidden = neighbours.measure_hidden(boxes[free])
        costs[free] += np.where(label.bold | (hidden <= _MOST_HIDDEN), _BURYING * hidden, np.inf)
        return costs, np.where(has_pointer, pointers, np.array(None))

    def _rate_overlaps(self, boxes: Outlines, pointers: Outlines, thing: BaseGeometry, itself: BaseGeometry) -> Floats:
        """Returns what each spot costs for what its box and its pointer would cover: infinite, where they may not."""
        taken = shapely.STRtree(self.taken)
        clashes = _count_overlaps(taken, boxes) + _count_overlaps(taken, pointers)
        clashes += _count_overlaps(self.keep_clear, boxes)
        costs, free = np.full(len(boxes), np.inf), (clashes == 0) & shapely.contains(self.page, boxes)
        boxes, pointers = boxes[free], pointers[free]
        crossings = _count_overlaps(self.keep_clear, shapely.difference(pointers, thing.buffer(1)))
        # A label that is as near to a neighbour as to its own thing would seem to name either.
        crowding = np.bincount(self.keep_clear.query(boxes, "dwithin", _BESIDE)[0], minlength=len(boxes))
        crowding[shapely.length(pointers) <= _BESIDE] -= 1  # for its own thing
        clutter = 2 * crossings + np.maximum(crowding, 0)
        box, covered = self.rather_clear.query(boxes, "dwithin", _BESIDE / 2)
        near = self.rather_clear.geometries[covered]
        others = ~(shapely.equals_exact(near, itself) | shapely.equals_exact(near, itself.boundary))
        costs[free] = _CLUTTER * (clutter + np.bincount(box[others], minlength=len(boxes)))
        return costs

    def _add_words(self, label: Label, words: str, box: shapely.Polygon) -> None:
        left, top, right, bottom = box.bounds
        self.taken.append(box.buffer(0.75, join_style="mitre"))
        backing = svg.rect(left, top, right - left, bottom - top, rx=2.5, fill=label.badge[0], fill_opacity=0.9)
        font = {"font_weight": "bold" if label.bold else None, "font_style": "italic" if label.italic else None}
        line = svg.text(words, box.centroid.x, box.centroid.y, self.size, text_anchor="middle", **font)
        self.writing.append(svg.element("g", backing, line, class_="label", fill=label.badge[1]))

    def _add_pointer(self, pointer: shapely.LineString, dotted: bool) -> None:
        self.taken.append(pointer)
        run = write_run(shapely.get_coordinates(pointer))
        self.pointers.append(svg.element("path", d=run, stroke=PAPER, stroke_width=self.size / 6, stroke_opacity=0.7))
        self.pointers.append(svg.element("path", d=run, stroke=INK, stroke_width=self.size / 15, class_="pointer"))
        if dotted:
            x, y = map(number, pointer.coords[-1])
            self.pointers.append(svg.element("circle", cx=x, cy=y, r=self.size / 10, fill=INK))


def _count_overlaps(tree: shapely.STRtree, shapes: Outlines) -> Ints:
    return np.bincount(tree.query(shapes, "intersects")[0], minlength=len(shapes))


def _list_spots_beside(thing: BaseGeometry, half: Floats) -> tuple[Floats, Floats]:
    """Returns centres for a box all round the thing, at each of the gaps, and what each costs."""
    ways = np.column_stack([np.cos(_BEARINGS), -np.sin(_BEARINGS)])
    west, south, east, north = thing.bounds
    afar = shapely.points(shapely.get_coordinates(thing.centroid) + ways * (2 + east - west + north - south) / 2)
    rim = shapely.get_coordinates(shapely.shortest_line(thing, afar))[::2]
    # The box's own edge or corner faces the thing, rather than its centre.
    reach = half * np.clip(ways * 1.6, -1, 1)
    centres = np.vstack([rim + ways * gap + reach for gap in _GAPS])
    return centres, np.add.outer(np.array(_GAPS) + 3, np.arange(len(ways)) * 0.2).ravel()


def _list_spots_across(thing: BaseGeometry, half: Floats, tries: int) -> tuple[Floats, Floats]:
    """Returns centres for a box that lies on the thing and leaves most of it in view, the most central cheapest."""
    west, south, east, north = thing.bounds
    xs, ys = np.meshgrid(np.linspace(west, east, tries), np.linspace(south, north, tries))
    centres = np.column_stack([xs.ravel(), ys.ravel()])
    boxes = shapely.box(*(centres - half).T, *(centres + half).T)
    fits = shapely.contains(thing, boxes) & (thing.area > 16 * half.prod())
    off_centre = shapely.distance(shapely.points(centres[fits]), thing.centroid)
    return centres[fits], 2 * off_centre / (1 + east - west + north - south)


# A page as wide as a phone, filled from the top: a caption, drawings, a legend and notes.

WIDTH = 420
MARGIN = 8
INNER = WIDTH - 2 * MARGIN
_ON_A_DESK = 1.6  # how much larger the page is shown where there is room
_SAMPLE = Window((0, 0), 24, 18, scale=1)
_INDENT = _SAMPLE.width + 5
_TITLES = 70
_SMALL = 12
_LEADING = 1.3


class Page:
    def __init__(self, title: str, shown: bool = True) -> None:
        """A title that is not `shown` is only for those who hear the picture."""
        self.y: float = MARGIN
        self._title = title
        self._said: list[str] = []
        self._elements: list[Element] = []
        self._styles: dict[Style, None] = {}
        if shown:
            self._add_lines(title, MARGIN, INNER, 16, bold=True)
            self.y += 2

    def add(self, *elements: Element) -> None:
        self._elements += elements

    def say(self, words: str) -> None:
        """Adds a paragraph of the caption."""
        self._said.append(words)
        self._add_lines(words, MARGIN, INNER, 13)
        self.y += 2

    def add_step(self, title: str, words: str, small_print: Iterable[str]) -> None:
        """Adds a paragraph with its title in the margin."""
        self._said.append(f"{title}: {words}")
        self.add_heading(title, MARGIN, _TITLES - 4)
        self._add_lines(words, MARGIN + _TITLES, INNER - _TITLES, 13)
        for line in small_print:
            self._add_lines(line, MARGIN + _TITLES, INNER - _TITLES, _SMALL, fill=GREY)
        self.y += 3

    def add_caption(self, steps: Iterable[Step], order: Sequence[Style]) -> None:
        """Adds the steps, citing the rules of those that fail, and then the legend in this order."""
        for step in steps:
            cited = map(str, step.rules if step.tone == "no" else [])
            self.add_step(step.title, " ".join([step.finding, *step.details]), cited)
        self.add_divider()
        self.add_legend(order)

    def add_divider(self) -> None:
        self.add(svg.rect(MARGIN, self.y + 3, INNER, 1, fill=FAINT))
        self.y += 10

    def add_heading(self, words: str, x: float, room: float = INNER / 2) -> None:
        """Adds a drawing's title without moving down the page. It is made smaller if it would not fit."""
        size = min(_SMALL, round(room / svg.measure_text(words or " ", 1, bold=True), 1))
        self.add(svg.text(words, x, self.y + 8.8, size, font_weight="bold", fill=INK))

    def add_item(self, words: str, style: Style) -> None:
        """Adds an entry in a list, beside a sample of its style."""
        self._said.append(words)
        self._add_entry(draw_sample(style), words, MARGIN)

    def add_note(self, words: str) -> None:
        """Adds a paragraph of small print."""
        self._said.append(words)
        self._add_lines(words, MARGIN, INNER, _SMALL, fill=GREY)
        self.y += 3

    def show(self, canvas: Canvas, x: float, lettering: Lettering, below: float = 0) -> None:
        """Puts a drawing at the present height, which stays as it is so that another can go beside it."""
        drawing, window = canvas.frame_at(x, self.y + below), canvas.window
        drawing.extend(lettering.elements)
        self.add(drawing, svg.rect(x, self.y + below, window.width, window.height, fill="none", stroke=GREY))
        self._styles |= canvas.styles

    def show_with_rulers(self, canvas: Canvas, lettering: Lettering, times: int = 1) -> None:
        """Puts a drawing against the right margin, and moves down past it. Its y is `times` enlarged."""
        left = MARGIN + INNER - canvas.window.width
        self.show(canvas, left, lettering)
        self.add(*draw_rulers(canvas.window, left, self.y, times))
        self.y += canvas.window.height + RULER_DEPTH + 4

    def add_legend(self, order: Sequence[Style] = ()) -> None:
        """Adds what each style on the page so far means. Those in `order` come first."""
        rank = {style.meaning: index for index, style in enumerate(order)}
        meanings = {style.meaning: style for style in self._styles if style.meaning}
        entries = sorted(meanings.items(), key=lambda entry: rank.get(entry[0], len(rank)))
        self._add_columns([(draw_sample(style), meaning) for meaning, style in entries])

    def add_key(self, lettering: Lettering) -> None:
        """Adds the names that letters stand for, and how many are missing."""
        self._add_columns([(_draw_letter(letter), words) for letter, words in lettering.key])
        if lettering.left_out:
            self.add_note(f"There is no room for {lettering.left_out:,} of the names.")

    def to_svg(self) -> str:
        height = round(self.y + MARGIN)
        about = [svg.element("title", words=self._title), svg.element("desc", words=" ".join(self._said))]
        size = {"width": number(WIDTH * _ON_A_DESK), "height": number(height * _ON_A_DESK)}
        shown = size | {"style": "max-width:100%;height:auto", "role": "img", "font-family": FONTS}
        return write_document((WIDTH, height), [*about, svg.define_patterns(self._styles)], self._elements, shown)

    def _add_columns(self, entries: Iterable[tuple[Canvas, str]]) -> None:
        """Adds the entries two to a row, or one if it is long."""
        column = INNER / 2
        top, beside = self.y, False
        for sample, words in entries:
            short = svg.measure_text(words, _SMALL) <= column - _INDENT - 2
            x = MARGIN + (column if beside and short else 0)
            top = self.y = top if beside and short else self.y
            self._add_entry(sample, words, x)
            beside = short and not beside
        self.y += 4

    def _add_entry(self, sample: Canvas, words: str, x: float) -> None:
        self.add(sample.frame_at(x, self.y))
        self._styles |= sample.styles
        self.y += 1
        self._add_lines(words, x + _INDENT, INNER - _INDENT, _SMALL)
        self.y += 2

    def _add_lines(self, words: str, x: float, room: float, size: float, bold: bool = False, fill: str = INK) -> None:
        for line in svg.wrap_text(words, room, size, bold):
            middle = self.y + size * _LEADING / 2
            self.add(svg.text(line, x, middle, size, fill=fill, font_weight="bold" if bold else None))
            self.y += size * _LEADING


def write_document(size: tuple[int, int], head: list[Element], body: list[Element], attributes: dict[str, str]) -> str:
    """Returns a whole SVG file, with white paper under its `body`."""
    root = svg.element("svg", *head, svg.rect(0, 0, *size, fill=PAPER), *body, xmlns="http://www.w3.org/2000/svg")
    root.attrib |= {"viewBox": f"0 0 {size[0]} {size[1]}", **attributes, "stroke-linejoin": "round"}
    return svg.markup(root)


def draw_sample(style: Style) -> Canvas:
    """Returns the small picture that stands for a style in a legend."""
    canvas, centre = Canvas(_SAMPLE), _SAMPLE.centre
    shapes = {
        "area": shapely.box(-10.5, -6.5, 10.5, 6.5),
        "line": shapely.LineString([(-11, 0), (11, 0)]),
        "bracket": shapely.LineString([(-10, 4), (-10, -3), (10, -3), (10, 4)]),
        "square": square(centre, 3.5),
        "triangle": triangle(centre, 6),
        "diamond": diamond(centre, 5),
        "sights": sights(centre, 7, 4.5),
    }
    canvas.paint(shapes.get(style.sample, Disc(centre, 3.5 if style.sample == "dot" else 7)), style)
    return canvas


def _draw_letter(letter: str) -> Canvas:
    canvas = Canvas(_SAMPLE)
    middle = (_SAMPLE.width / 2, _SAMPLE.height / 2)
    canvas.elements.append(svg.text(letter, *middle, _SMALL, text_anchor="middle", font_weight="bold", fill=INK))
    return canvas
