"""Putting names beside things, clear of each other. Lengths are pixels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, product
from string import ascii_uppercase
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.arrays import Bools, Floats, Ints
from skirmish.svg.canvas import Window, write_run
from skirmish.svg.elements import INK, PAPER, element, measure_text, number, rect, text

Outlines = NDArray[np.object_]

_CLEARLY = 2.0  # by so much a label is nearer its own thing than any other
_ALOOF = 4.0  # and another is at least so far from it
_INSET = 1.5  # a pointer ends so far inside a thing that others touch
_COMPACT = 0.06  # area over perimeter squared, which for a square is 1/16
_SMALL = 400  # square pixels


class Neighbours:
    """What is round a thing that is to be labelled, and could be taken for it.

    The thing is `itself`, of which `shown` is in the window. If `concentric`, it may be a frame round another.
    """

    def __init__(self, things: shapely.STRtree, itself: BaseGeometry, shown: BaseGeometry, concentric: bool) -> None:
        self._things = things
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
        if itself.area > _COMPACT * itself.length**2 and itself.area < _SMALL:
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
    disc = element("circle", cx=number(centre.x), cy=number(centre.y), r=5.5, fill=PAPER)
    return element("g", disc, text(str(count), centre.x, centre.y, 9.5, text_anchor="middle", font_weight="bold"))


def place_labels(
    window: Window,
    labels: Sequence[Label],
    keep_clear: Iterable[BaseGeometry],
    rather_clear: Iterable[BaseGeometry],
    keyed: bool = True,
    unnamed: Iterable[BaseGeometry] = (),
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
    letters = _generate_letters(taken={label.words for label in labels})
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


def _generate_letters(taken: set[str]) -> Iterator[str]:
    """Yields A to Z, then AA and so on, less those that are names already."""
    every = ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
    return (letters for letters in every if letters not in taken)


class _Sheet:
    """The window as it fills with labels."""

    def __init__(
        self,
        window: Window,
        things: Iterable[BaseGeometry],
        keep_clear: Iterable[BaseGeometry],
        rather_clear: Iterable[BaseGeometry],
        size: float,
    ) -> None:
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
        return np.array([measure_text(words, self.size, bold) / 2 + self.size / 6, self.size / 2 + self.size / 12])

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
        itself = self.window.on_page(label.thing)
        thing = self.window.on_page(label.thing.intersection(self.window.box))
        neighbours = Neighbours(self.things, itself, thing, concentric=label.bold)
        centres, costs = _list_spots_beside(thing, half)
        inner, inner_costs = _list_spots_across(thing, half, 21 if label.underlay else 11)
        costs = np.concatenate([inner_costs, costs + _OUTSIDE if label.underlay else costs])
        centres, order = np.vstack([inner, centres]), np.argsort(costs, kind="stable")
        # A spot costs at least its distance, so the farther ones need rating only while they could still win.
        least, best = np.inf, None
        for rows in np.split(order, _TRIED_FIRST):
            if len(rows := np.sort(rows[costs[rows] < least])):
                boxes = np.asarray(shapely.box(*(centres[rows] - half).T, *(centres[rows] + half).T))
                more, pointers = self._rate_boxes(label, boxes, neighbours, thing, itself)
                total = costs[rows] + more
                if total[row := int(np.argmin(total))] < least:
                    least, best = total[row], (boxes[row], pointers[row])
        if best is None:
            return False
        self._add_words(label, words, best[0])
        if best[1] is not None:
            self._add_pointer(best[1], dotted=neighbours.aim is not thing)
        return True

    def _rate_boxes(
        self, label: Label, boxes: Outlines, neighbours: Neighbours, thing: BaseGeometry, itself: BaseGeometry
    ) -> tuple[Floats, Outlines]:
        """Returns what each box costs beside its distance, and its pointer if it needs one."""
        gaps = shapely.distance(boxes, thing)
        has_pointer = (gaps > _BESIDE) | neighbours.find_mistakable(boxes, gaps)
        if label.pointed:
            has_pointer |= ~shapely.contains(thing, boxes)
        pointers = shapely.shortest_line(boxes, np.where(has_pointer, np.array(neighbours.aim), np.array(thing)))
        costs = self._rate_spots(boxes, pointers, thing, itself)
        costs[has_pointer] += _POINTING
        costs[has_pointer & (shapely.length(pointers) <= _BESIDE)] = np.inf  # too short to be seen
        if label.underlay:
            costs += _CLUTTER * neighbours.count_within(boxes, self.size)
        free = np.isfinite(costs)
        hidden = neighbours.measure_hidden(boxes[free])
        costs[free] += np.where(label.bold | (hidden <= _MOST_HIDDEN), _BURYING * hidden, np.inf)
        return costs, np.where(has_pointer, pointers, np.array(None))

    def _rate_spots(self, boxes: Outlines, pointers: Outlines, thing: BaseGeometry, itself: BaseGeometry) -> Floats:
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
        backing = rect(left, top, right - left, bottom - top, rx=2.5, fill=label.badge[0], fill_opacity=0.9)
        font = {"font_weight": "bold" if label.bold else None, "font_style": "italic" if label.italic else None}
        line = text(words, box.centroid.x, box.centroid.y, self.size, text_anchor="middle", **font)
        self.writing.append(element("g", backing, line, class_="label", fill=label.badge[1]))

    def _add_pointer(self, pointer: shapely.LineString, dotted: bool) -> None:
        self.taken.append(pointer)
        run = write_run(shapely.get_coordinates(pointer))
        self.pointers.append(element("path", d=run, stroke=PAPER, stroke_width=self.size / 6, stroke_opacity=0.7))
        self.pointers.append(element("path", d=run, stroke=INK, stroke_width=self.size / 15, class_="pointer"))
        if dotted:
            x, y = map(number, pointer.coords[-1])
            self.pointers.append(element("circle", cx=x, cy=y, r=self.size / 10, fill=INK))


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
