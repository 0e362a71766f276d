"""The setup sheet's list of measurements, in two columns, with things that are alike under one heading."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from skirmish.analysis.setting_out import Setting, Taped
from skirmish.table.things import KINDS, Objective, Piece, Zone
from skirmish.views.pictures.lettering import width_of, wrapped
from skirmish.views.pictures.styles import INK
from skirmish.views.pictures.svg import number, rect, text

LEADING = 1.2
_GUTTER = 10
_SIGHTS = {"blocks": "blocks sight", "obscures": "obscures", "clear": "hides nothing", "crests": "hides as a hill"}

Groups = dict[str, list[tuple[int, Setting]]]


def grouped(settings: Sequence[Setting]) -> Groups:
    """Under their headings, and numbered in that order."""
    alike: dict[str, list[Setting]] = {}
    for setting in settings:
        alike.setdefault(_heading(setting), []).append(setting)
    numbers = iter(range(1, len(settings) + 1))
    return {heading: [(next(numbers), setting) for setting in group] for heading, group in alike.items()}


def _heading(setting: Setting) -> str:
    thing = setting.thing
    if isinstance(thing, Objective):
        return f"Objective, {number(setting.bottom)} up" if setting.bottom else "Objective"
    if isinstance(thing, Zone):
        return f"Zone of {thing.side}: {_shape(setting)}"
    if thing.part_of:
        kind = "Window" if thing.kind == "window" else "Open door" if thing.is_open else "Closed door"
        top = f"{number(setting.top)} up" if math.isfinite(setting.top) else "the top"
        return f"{kind} in {thing.part_of}: {_shape(setting)}, from {number(setting.bottom)} to {top}"
    height = f"{number(setting.top - setting.bottom)} high" if math.isfinite(setting.top) else "any height"
    raised = f", its bottom {number(setting.bottom)} up" if setting.bottom else ""
    if thing.kind == "open" and not math.isfinite(setting.top):
        height = "flat"
    return f"{_kind(thing)}: {_shape(setting)}, {height}{raised}{f' on {thing.stands_on}' if thing.stands_on else ''}"


def _kind(piece: Piece) -> str:
    sight, cover = KINDS.get(piece.kind, (piece.sight, piece.cover))
    sight = "blocks" if sight == "crests" and piece.height else sight
    own = [_SIGHTS[piece.sight]] * (piece.sight != sight)
    own += [f"{piece.cover.replace('none', 'no')} cover"] * (piece.cover != cover)
    return ("Open ground" if piece.kind == "open" else piece.kind.capitalize()) + (f" ({', '.join(own)})" * bool(own))


def _shape(setting: Setting) -> str:
    build = setting.build
    size, thick = " × ".join(map(number, build.size)), f"{number(build.thick, 3)} thick"
    if build.form == "line":
        return f"line {size} long, {thick}" if build.thick else f"{size} wide"
    if build.form in ("left L", "right L"):
        return f"{build.form} {size}, {thick}"
    shape = {"circle": f"circle {size} across", "rectangle": size, "outline": f"outline {size}"}[build.form]
    return f"{shape}, hollow, {thick}" if build.thick else shape


def _point(point: Taped) -> str:
    return f"{point.side}{number(point.across)} {point.end}{number(point.along)}"


class _Cell(NamedTuple):
    x: float
    words: str
    role: str


_Row = list[_Cell]


@dataclass
class SheetList:
    """Set in type of this `size`. Lengths are points."""

    groups: Groups
    width: float
    size: float

    def __post_init__(self) -> None:
        entries = [entry for group in self.groups.values() for entry in group]
        points = (_point(point) for _, setting in entries for run in setting.runs for point in run)
        widest = max((width_of(point, self.size) for point in points), default=0)
        self._column = (self.width - _GUTTER) / 2
        self._indent = width_of(str(len(entries)), self.size, bold=True) + 4
        self._slots = max(1, min(4, int((self._column - self._indent) // (widest + self.size / 2))))
        self._slot = (self._column - self._indent) / self._slots
        self.columns = self._balanced()
        self.height = max(map(len, self.columns)) * self.size * LEADING

    def elements(self, top: float) -> Iterator[Element]:
        pitch = self.size * LEADING
        for left, rows in zip((0, self._column + _GUTTER), self.columns, strict=True):
            for index, row in enumerate(rows):
                y = top + index * pitch
                if row[0].role == "heading":
                    yield rect(left, y, self._column, pitch, fill="#e6e6e6")
                for x, words, role in row:
                    weight = "bold" if role == "number" else None
                    yield text(words, left + x, y + pitch / 2, self.size, fill=INK, font_weight=weight, class_=role)

    def _balanced(self) -> tuple[list[_Row], list[_Row]]:
        """A group that runs on into the second column has its heading again."""
        rows: list[_Row] = []
        breaks: list[tuple[int, list[_Row]]] = []
        for words, group in self.groups.items():
            heading = [[_Cell(2, line, "heading")] for line in wrapped(words, self._column - 4, self.size)]
            for index, (count, setting) in enumerate(group):
                breaks.append((len(rows), heading if index else []))
                rows += ([] if index else heading) + self._entry(count, setting)
        breaks.append((len(rows), []))
        at, again = min(reversed(breaks), key=lambda it: max(it[0], len(rows) - it[0] + len(it[1])) + 1.5 * bool(it[1]))
        return rows[:at], again + rows[at:]

    def _entry(self, count: int, setting: Setting) -> list[_Row]:
        lines = wrapped(setting.thing.id, self._column - self._indent, self.size)
        rows = [[_Cell(self._indent, line, "name")] for line in lines]
        rows[0].insert(0, _Cell(0, str(count), "number"))
        slot = max(self._slots - 2, math.ceil((width_of(lines[-1], self.size) + 3) / self._slot))
        if slot + min(2, len(setting.runs[0])) > self._slots:
            rows.append([])
            slot = max(0, self._slots - 2)
        cells = [
            cell
            for index, run in enumerate(setting.runs)
            for cell in [("and round", "edge")] * bool(index) + [(_point(point), "point") for point in run]
        ]
        for words, role in cells:
            if slot == self._slots:
                rows.append([])
                slot = 0
            rows[-1].append(_Cell(self._indent + slot * self._slot, words, role))
            slot += 1
        return rows
