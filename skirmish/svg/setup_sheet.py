"""The setup sheet: one printed page, with a numbered plan above a list of measurements. Lengths are points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

from skirmish.analysis.setup_sheet import Setting, Taped
from skirmish.errors import SkirmishError
from skirmish.geometry.drawing import outline
from skirmish.geometry.shapes import Disc
from skirmish.svg import elements as svg
from skirmish.svg import looks
from skirmish.svg.canvas import Canvas, Window
from skirmish.svg.elements import FONTS, INK, PAPER, Style
from skirmish.svg.page import Label, draw_sample, place_labels, write_document
from skirmish.svg.table import Scene, list_places
from skirmish.tabletop.model import Objective, Piece, Zone, get_usual_effects
from skirmish.tabletop.position import Table
from skirmish.text.figures import counted, number

LEADING = 1.2
_GUTTER = 10
_PARTING = 1.5  # the list is so many rows longer rather than part a group
_SIGHTS = {"blocks": "blocks sight", "obscures": "obscures", "clear": "hides nothing", "crests": "hides as a hill"}
_MOVEMENTS = {"clear": "walked through", "rough": "rough", "blocks": "solid"}

Groups = dict[str, list[tuple[int, Setting]]]


def group_settings(settings: Sequence[Setting]) -> Groups:
    """Returns the settings under their headings, and numbered in that order."""
    alike: dict[str, list[Setting]] = {}
    for setting in settings:
        alike.setdefault(_write_heading(setting), []).append(setting)
    numbers = iter(range(1, len(settings) + 1))
    return {heading: [(next(numbers), setting) for setting in group] for heading, group in alike.items()}


def _write_heading(setting: Setting) -> str:
    thing = setting.thing
    if isinstance(thing, Objective):
        return f"Objective, {number(setting.bottom)} up" if setting.bottom else "Objective"
    if isinstance(thing, Zone):
        return f"Zone of {thing.side}: {_describe_shape(setting)}"
    if thing.part_of:
        kind = "Window" if thing.kind == "window" else "Open door" if thing.is_open else "Closed door"
        top = f"{number(setting.top)} up" if math.isfinite(setting.top) else "the top"
        return f"{kind} in {thing.part_of}: {_describe_shape(setting)}, from {number(setting.bottom)} to {top}"
    height = f"{number(setting.top - setting.bottom)} high" if math.isfinite(setting.top) else "any height"
    raised = f", its bottom {number(setting.bottom)} up" if setting.bottom else ""
    if looks.is_open_ground(thing) and not math.isfinite(setting.top):
        height = "flat"
    support = f" on {thing.stands_on}" if thing.stands_on else ""
    return f"{_describe_kind(thing)}: {_describe_shape(setting)}, {height}{raised}{support}"


def _describe_kind(piece: Piece) -> str:
    usual = get_usual_effects(piece.kind, has_height=bool(piece.height), is_a_wall=piece.is_solid)
    own = [_SIGHTS[piece.sight]] if piece.sight != usual.sight else []
    own += [f"{piece.cover.replace('none', 'no')} cover"] if piece.cover != usual.cover else []
    own += [_MOVEMENTS[piece.movement]] if piece.movement != usual.movement and piece.sight != "blocks" else []
    kind = f"{piece.kind.capitalize()} ground" if piece.kind in ("open", "rough") else piece.kind.capitalize()
    kind += f" of {counted(piece.storeys, 'storey')}" if piece.storeys else ""
    return f"{kind} ({', '.join(own)})" if own else kind


def _describe_shape(setting: Setting) -> str:
    build = setting.build
    size, thick = " × ".join(map(number, build.size)), f"{number(build.thick, 3)} thick"
    if build.form == "line":
        return f"line {size} long, {thick}" if build.thick else f"{size} wide"
    if build.form in ("left L", "right L"):
        return f"{build.form} {size}, {thick}"
    shape = {"circle": f"circle {size} across", "rectangle": size}.get(build.form, f"{build.form} {size}")
    return f"{shape}, hollow, {thick}" if build.thick else shape


def _format_point(point: Taped) -> str:
    return f"{point.side}{number(point.across)} {point.end}{number(point.along)}"


class _Cell(NamedTuple):
    x: float
    words: str
    role: str


_Row = list[_Cell]


class SheetList:
    """The measurements in two columns of type of this `size`, like things under one heading. Lengths are points."""

    def __init__(self, groups: Groups, size: float) -> None:
        self.size = size
        entries = [entry for group in groups.values() for entry in group]
        points = (_format_point(point) for _, setting in entries for run in setting.runs for point in run)
        widest = max((svg.measure_text(point, self.size) for point in points), default=0)
        self._column = (WIDTH - _GUTTER) / 2
        self._indent = svg.measure_text(str(len(entries)), self.size, bold=True) + 4
        self._slots = max(1, min(4, int((self._column - self._indent) // (widest + self.size / 2))))
        self._slot = (self._column - self._indent) / self._slots
        self.columns = self._balance_columns(groups)
        self.height = max(map(len, self.columns)) * self.size * LEADING

    def draw(self, top: float) -> Iterator[Element]:
        pitch = self.size * LEADING
        for left, rows in zip((0, self._column + _GUTTER), self.columns, strict=True):
            for index, row in enumerate(rows):
                y = top + index * pitch
                if row[0].role == "heading":
                    yield svg.rect(left, y, self._column, pitch, fill="#e6e6e6")
                for x, words, role in row:
                    weight = "bold" if role == "number" else None
                    yield svg.text(words, left + x, y + pitch / 2, self.size, fill=INK, font_weight=weight, class_=role)

    def _balance_columns(self, groups: Groups) -> tuple[list[_Row], list[_Row]]:
        """Returns the rows of each column. A group that runs on into the second has its heading again."""
        rows: list[_Row] = []
        breaks: dict[int, list[_Row]] = {}  # the rows at which the second column may start, and any heading for it
        for words, group in groups.items():
            heading = [[_Cell(2, line, "heading")] for line in svg.wrap_text(words, self._column - 4, self.size)]
            for index, (count, setting) in enumerate(group):
                breaks[len(rows)] = heading if index else []
                rows += ([] if index else heading) + self._lay_out_entry(count, setting)
        breaks[len(rows)] = []

        def rate_break(at: int) -> float:
            longer = max(at, len(breaks[at]) + len(rows) - at)
            return longer + _PARTING if breaks[at] else longer

        at = min(reversed(breaks), key=rate_break)
        return rows[:at], breaks[at] + rows[at:]

    def _lay_out_entry(self, count: int, setting: Setting) -> list[_Row]:
        lines = svg.wrap_text(setting.thing.id, self._column - self._indent, self.size)
        rows = [[_Cell(self._indent, line, "name")] for line in lines]
        rows[0].insert(0, _Cell(0, str(count), "number"))
        slot = max(self._slots - 2, math.ceil((svg.measure_text(lines[-1], self.size) + 3) / self._slot))
        if slot + min(2, len(setting.runs[0])) > self._slots:
            rows.append([])
            slot = max(0, self._slots - 2)
        cells = []
        for index, run in enumerate(setting.runs):
            cells += [("and round", "edge")] if index else []
            cells += [(_format_point(point), "point") for point in run]
        for words, role in cells:
            if slot == self._slots:
                rows.append([])
                slot = 0
            rows[-1].append(_Cell(self._indent + slot * self._slot, words, role))
            slot += 1
        return rows


# A4 is the narrower paper and Letter the shorter. With the border, this leaves half an inch round both.
WIDTH, HEIGHT = 514, 710
_BORDER = 4
_SIZES = (9.0, 8.0, 7.0)  # the last is the smallest type that is printed
_TITLE = 12
_PLANS = range(380, 169, -10)  # heights of the plan
_ROOMY = 280  # the type is made smaller before the plan is lower than this
_NARROWEST_NOTES = 125
_EDGE = 11  # round the board, for the names of its edges
_SAMPLE = 0.6  # of its size in other legends

_FIRST = Style("First point", INK, stroke=PAPER, weight=0.4, sample="dot")
_SECOND = Style("Second point", PAPER, stroke=INK, weight=0.7, sample="dot")
_HOW = {
    "rectangle": "Rectangle: the ends of a long side. Going from the first to the second, it is on your left.",
    "L": "L: the outer corner, then the long arm's outer end. Going that way, the short arm is on the side named.",
    "circle": "Circle: its centre.",
    "oval": "Oval: the ends of its length.",
    "line": "Line: points along its middle.",
    "outline": "Outline: its corners in turn.",
    "holes": '"And round" starts a hole or another part.',
    "hollow": "Hollow: the walls are inside the outline.",
    "opening": "Window or door: each end, on the wall's middle line. If it bends, its middle is between them.",
    "up": '"Up" is from the table.',
    "beyond": "A minus is beyond that edge.",
}


def draw_setup_sheet(table: Table, settings: Sequence[Setting]) -> str:
    groups, title = group_settings(settings), f"Setting up {table.name or 'the table'}"
    lines = svg.wrap_text(title, WIDTH, _TITLE, bold=True)
    top = len(lines) * _TITLE * LEADING + 3
    layout = _choose_layout(table, settings, groups, HEIGHT - top)
    size = layout.listing.size
    canvas, unnumbered = _draw_plan(table, groups, layout.window, size)
    elements = [svg.text(it, 0, (n + 0.5) * _TITLE * LEADING, _TITLE, font_weight="bold") for n, it in enumerate(lines)]
    elements += [canvas.frame_at(0, top), *layout.draw_notes(top), *layout.listing.draw(top + layout.depth)]
    if unnumbered:
        words = f"The plan has no room for {unnumbered} of the numbers. The list has everything."
        elements.append(svg.text(words, 0, HEIGHT - size * LEADING / 2, size))
    width, height = WIDTH + 2 * _BORDER, HEIGHT + 2 * _BORDER
    head = [svg.element("title", words=title), svg.define_patterns(canvas.styles)]
    body = [svg.element("g", *elements, transform=f"translate({_BORDER} {_BORDER})")]
    printed = {"width": f"{number(width / 72 * 25.4)}mm", "height": f"{number(height / 72 * 25.4)}mm"}
    return write_document((width, height), head, body, printed | {"font-family": FONTS, "fill": INK})


class _Layout:
    """The plan with the notes and the legend beside it, and the list below."""

    def __init__(self, window: Window, notes: Sequence[str], legend: Sequence[Style], listing: SheetList) -> None:
        self.window, self.listing = window, listing
        size, self._left = listing.size, window.width + 6
        room, y = WIDTH - self._left, 0.0
        self._lines: list[tuple[float, float, str]] = []
        self._samples: list[tuple[float, Style]] = []
        for note in notes:
            for line in svg.wrap_text(note, room, size):
                self._lines.append((0, y, line))
                y += size * LEADING
            y += size / 4
        for style in legend:
            self._samples.append((y, style))
            for line in svg.wrap_text(style.meaning or "", room - 18, size):
                self._lines.append((18, y, line))
                y += size * LEADING
            y += 2
        self.depth = max(self.window.height, y) + 4
        self.height = self.depth + self.listing.height + size * LEADING  # with a line for the footnote

    def draw_notes(self, top: float) -> Iterator[Element]:
        size = self.listing.size
        for x, y, line in self._lines:
            yield svg.text(line, self._left + x, top + y + size * LEADING / 2, size, class_="note")
        for y, style in self._samples:
            sample = draw_sample(style)
            corner = f"{number(self._left)} {number(top + y + (size * LEADING - sample.window.height * _SAMPLE) / 2)}"
            yield svg.element("g", *sample.elements, transform=f"translate({corner}) scale({_SAMPLE})")


def _choose_layout(table: Table, settings: Sequence[Setting], groups: Groups, room: float) -> _Layout:
    """Returns the layout with the largest type, and then the largest plan, that fit."""
    area = table.extent([*list_places(table), *(piece.shape for piece in table.terrain.values())])
    zones = dict.fromkeys(looks.of_zone(table, zone) for zone in table.zones.values())
    legend = [_FIRST, _SECOND, *zones, *([looks.OBJECTIVE] if table.objectives else [])]
    notes = _write_notes(table, settings)
    for size in _SIZES:
        listing = SheetList(groups, size)
        for height in (it for it in _PLANS if it >= _ROOMY or size == _SIZES[-1]):
            window = Window.fit(area, WIDTH - _NARROWEST_NOTES * size / _SIZES[-1], (60, height), _EDGE)
            window = replace(window, width=max(90, round((area[2] - area[0]) * window.scale + 2 * _EDGE)))
            layout = _Layout(window, notes, legend, listing)
            if layout.height <= room:
                return layout
    needs = sum(map(len, listing.columns))
    holds = 2 * max(0, int((room - layout.height + listing.height) / (size * LEADING)))
    raise SkirmishError(
        f"this table is too much for one sheet: its measurements take {needs:,} lines, in two columns, and a page"
        f" holds {holds}; share its pieces among files with the same board and draw a sheet of each, or give"
        " its outlines fewer corners"
    )


def _write_notes(table: Table, settings: Sequence[Setting]) -> list[str]:
    """Returns notes on how to read the list, as far as this table needs."""
    assert table.board
    needed = set()
    for setting in settings:
        build = setting.build
        if not isinstance(setting.thing, Objective):
            needed.add("opening" if build.form == "line" and not build.thick else build.form.split()[-1])
        cases = {
            "holes": len(setting.runs) > 1,
            "hollow": build.thick and build.form in ("circle", "oval", "rectangle", "outline"),
            "up": setting.bottom or (isinstance(setting.thing, Piece) and setting.thing.part_of),
            "beyond": any(min(point.across, point.along) < 0 for run in setting.runs for point in run),
        }
        needed |= {case for case, holds in cases.items() if holds}
    return [
        f'The board is {table.board.width:g}" from west to east and {table.board.depth:g}" from south to north.',
        'Figures are inches. W3 N5 is the point 3" from the west edge and 5" from the north edge.',
        *(words for case, words in _HOW.items() if case in needed),
    ]


def _draw_plan(table: Table, groups: Groups, window: Window, size: float) -> tuple[Canvas, int]:
    """Returns the table without its models, and how many things have no number on it."""
    scene = Scene(table, window)
    canvas, scene.models = scene.canvas, []
    scene.paint_everything()
    canvas.elements.pop(0)  # the grey beyond the board, which would waste ink
    _name_edges(scene, size)
    numbers = []
    for count, setting in (entry for group in groups.values() for entry in group):
        thing = setting.thing
        if isinstance(thing, Objective):
            numbers.append(Label(str(count), scene.make_mark(thing), bold=True))
            continue
        is_opening = isinstance(thing, Piece) and thing.part_of is not None
        numbers.append(Label(str(count), setting.ground, True, pointed=is_opening, underlay=isinstance(thing, Zone)))
        for point, style in zip(() if is_opening else setting.runs[0], (_FIRST, _SECOND), strict=False):
            canvas.paint(dot := Disc((point.at.real, point.at.imag), canvas.inches(size / 5.5)), style)
            scene.keep_clear.append(outline(dot))
    numbers.sort(key=lambda label: label.thing.area)  # a small thing has the fewest places for its number
    lettering = place_labels(window, numbers, scene.keep_clear, scene.rather_clear, keyed=False, size=size)
    canvas.elements += lettering.elements
    return canvas, lettering.left_out


def _name_edges(scene: Scene, size: float) -> None:
    (_, _, east, north), out = scene.ground.bounds, scene.canvas.inches(_EDGE / 2)
    middles = (east / 2, north + out), (east / 2, -out), (-out, north / 2), (east + out, north / 2)
    for letter, at in zip("NSWE", middles, strict=True):
        x, y = scene.canvas.window.on_page(Disc(at).core).coords[0]
        scene.canvas.elements.append(svg.text(letter, x, y, size, text_anchor="middle", font_weight="bold"))
        scene.keep_clear.append(outline(Disc(at, out)))
