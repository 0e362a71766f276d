"""A page as wide as a phone, filled from the top: a caption, drawings, a legend and notes. Lengths are pixels."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import shapely

from skirmish.geometry.shapes import Disc
from skirmish.svg.canvas import RULER_DEPTH, Canvas, Window, diamond, draw_rulers, sights, square, triangle
from skirmish.svg.elements import (
    FAINT,
    FONTS,
    GREY,
    INK,
    PAPER,
    Style,
    define_patterns,
    element,
    markup,
    measure_text,
    number,
    rect,
    text,
    wrap_text,
)
from skirmish.svg.labels import Lettering
from skirmish.text.explanation import Step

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
            self._add_lines(line, MARGIN + _TITLES, INNER - _TITLES, _SMALL, colour=GREY)
        self.y += 3

    def add_caption(self, steps: Iterable[Step], order: Sequence[Style]) -> None:
        """Adds the steps, citing the rules of those that fail, and then the legend in this order."""
        for step in steps:
            cited = map(str, step.rules if step.tone == "no" else [])
            self.add_step(step.title, " ".join([step.finding, *step.details]), cited)
        self.add_divider()
        self.add_legend(order)

    def add_divider(self) -> None:
        self.add(rect(MARGIN, self.y + 3, INNER, 1, fill=FAINT))
        self.y += 10

    def add_heading(self, words: str, x: float, room: float = INNER / 2) -> None:
        """Adds a drawing's title without moving down the page. It is made smaller if it would not fit."""
        size = min(_SMALL, round(room / measure_text(words or " ", 1, bold=True), 1))
        self.add(text(words, x, self.y + 8.8, size, font_weight="bold", fill=INK))

    def add_item(self, words: str, style: Style) -> None:
        """Adds an entry in a list, beside a sample of its style."""
        self._said.append(words)
        self._add_entry(draw_sample(style), words, MARGIN)

    def add_note(self, words: str) -> None:
        """Adds a paragraph of small print."""
        self._said.append(words)
        self._add_lines(words, MARGIN, INNER, _SMALL, colour=GREY)
        self.y += 3

    def show(self, canvas: Canvas, x: float, lettering: Lettering, below: float = 0) -> None:
        """Puts a drawing at the present height, which stays as it is so that another can go beside it."""
        drawing, window = canvas.frame_at(x, self.y + below), canvas.window
        drawing.extend(lettering.elements)
        self.add(drawing, rect(x, self.y + below, window.width, window.height, fill="none", stroke=GREY))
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
        root = element(
            "svg",
            element("title", words=self._title),
            element("desc", words=" ".join(self._said)),
            define_patterns(self._styles),
            rect(0, 0, WIDTH, height, fill=PAPER),
            *self._elements,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height}",
            width=number(WIDTH * _ON_A_DESK),
            height=number(height * _ON_A_DESK),
            style="max-width:100%;height:auto",
            role="img",
            font_family=FONTS,
            stroke_linejoin="round",
        )
        return markup(root)

    def _add_columns(self, entries: Iterable[tuple[Canvas, str]]) -> None:
        """Adds the entries two to a row, or one if it is long."""
        column = INNER / 2
        top, beside = self.y, False
        for sample, words in entries:
            short = measure_text(words, _SMALL) <= column - _INDENT - 2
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

    def _add_lines(
        self, words: str, x: float, width: float, size: float, bold: bool = False, colour: str = INK
    ) -> None:
        for line in wrap_text(words, width, size, bold):
            middle = self.y + size * _LEADING / 2
            self.add(text(line, x, middle, size, fill=colour, font_weight="bold" if bold else None))
            self.y += size * _LEADING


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
    canvas.elements.append(text(letter, *middle, _SMALL, text_anchor="middle", font_weight="bold", fill=INK))
    return canvas
