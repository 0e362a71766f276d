"""SVG elements, the room that text takes, and the palette."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, tostring

from skirmish.text.figures import number
from skirmish.text.terminal import safe

# How much room text takes. The reader's font is unknown, so widths are those of the widest: DejaVu Sans.

FONTS = "Helvetica, Arial, 'Liberation Sans', Roboto, 'DejaVu Sans', 'Noto Sans', sans-serif"
# In ems, rounded up, and Helvetica's for the few letters where that is wider.
_LETTERS = {
    0.28: "'ijl", 0.32: " ,.I", 0.36: "/:;\\f|", 0.4: "()-[]t", 0.44: "!r", 0.52: '"*_`°J', 0.56: "?Lcsz",
    0.62: "FTkvxy", 0.64: "$0123456789abdeghnopqu{}", 0.68: "EKPSY", 0.73: "ABCRVXZ", 0.76: "HNU",
    0.8: "&DGOQдмъцħπφψ", 0.84: "#+<=>^~×", 0.92: "MwΜωМФфыюњ", 1.0: "%mÆæЫжшљ", 1.1: "@WŒœЉЊЮщ", 1.3: "ЖШЩ",
}  # fmt: skip
_WIDTHS = {letter: ems for ems, letters in _LETTERS.items() for letter in letters}
_BOLDER = 0.1  # ems
_BREAK = re.compile(r" +(?!-?[\d.]+\))")  # spaces, but not the one inside a point such as (4, 9)


def _make_printable(words: str) -> str:
    """Returns the text as the terminal shows it, less two more characters that XML forbids."""
    return safe(words).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def measure_text(words: str, size: float, bold: bool = False) -> float:
    extra = _BOLDER if bold else 0.0
    return sum(_measure_ems(letter) + extra for letter in _make_printable(words)) * size


def wrap_text(words: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Returns lines that fit the width, broken at spaces, and inside a word only if it is too long for a line."""
    lines = [""]
    for word in _BREAK.split(_make_printable(words).strip()):
        joined = f"{lines[-1]} {word}".lstrip()
        if measure_text(joined, size, bold) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:
            if lines[-1] and measure_text(lines[-1] + letter, size, bold) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def _measure_ems(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.combining(letter):
        return 0.0
    if (plain := unicodedata.normalize("NFD", letter)[0]) in _WIDTHS:
        return _WIDTHS[plain] + 0.06  # some accents stand beside their letter
    if unicodedata.category(letter) == "So":
        return 1.25
    if letter.isupper():
        return 0.85
    return 0.68 if letter.islower() else 1.02


# SVG elements. ElementTree escapes whatever goes into them, so users' text stays text.


def element(tag: str, *children: Element, words: str | None = None, **attributes: str | float | None) -> Element:
    """Returns an element, with `stroke_width` written as `stroke-width`, `class_` as `class`, and None left out."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            made.set(name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else number(value, 5))
    made.extend(children)
    if words is not None:
        made.text = _make_printable(words)
    return made


def text(words: str, x: float, y: float, size: float, **attributes: str | float | None) -> Element:
    """Returns a line of text whose middle is at `y`: renderers disagree about baselines, but not about sums."""
    return element("text", words=words, x=number(x), y=number(y + 0.35 * size), font_size=size, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: str | float | None) -> Element:
    box = {"x": number(x), "y": number(y), "width": number(width), "height": number(height)}
    return element("rect", words=None, **box, **attributes)


def markup(root: Element) -> str:
    """Returns the element as text, a tag to a line."""
    return tostring(root, encoding="unicode").replace("><", ">\n<") + "\n"


# The palette and the textures. Styles differ in lightness, texture or dashes, and never in hue alone.

INK = "#1c1c1c"
GREY = "#5c5c5c"
FAINT = "#d9d6cc"
PAPER = "#ffffff"
GROUND = "#faf8f1"
# After Okabe and Ito, whose colours stay apart for colour-blind readers.
BLUE = "#005a96"
SKY = "#8fcdf0"
AMBER = "#f5b03c"
YELLOW = "#ffe94d"
RED = "#c23b00"
GREEN = "#1f7a57"
PURPLE = "#8a2d77"

Weave = Literal["rising", "falling", "crossed", "level", "upright", "dots", "rings", "peaks"]

# Each weave's strokes in a tile 8 across. Diagonals run past the corners so that tiles join.
_RISING, _FALLING = "M-2 2l4-4M0 8l8-8M6 10l4-4", "M-2 6l4 4M0 0l8 8M6-2l4 4"
_STROKES: dict[Weave, str] = {
    "rising": _RISING,
    "falling": _FALLING,
    "crossed": _RISING + _FALLING,
    "level": "M-1 4h10",
    "upright": "M4-1v10",
    "dots": "M2 2h.01M6 6h.01",
    "rings": "M1 2a1 1 0 1 0 2 0a1 1 0 1 0-2 0M5 6a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "peaks": "M1 2.5l1-1.2l1 1.2M5 6.5l1-1.2l1 1.2",
}


@dataclass(frozen=True)
class Texture:
    """A repeating pattern. Its `pitch` and `weight` are pixels, whatever the scale of the drawing."""

    weave: Weave
    colour: str
    pitch: float = 6
    weight: float = 0.8

    def make_id(self, pixel: float) -> str:
        """Returns an id that says all about it, so that pictures which share a web page cannot clash."""
        sizes = "-".join(number(size * pixel, 5).replace(".", "_") for size in (self.pitch, self.weight))
        return f"{self.weave}-{self.colour[1:]}-{sizes}"

    def make_pattern(self, pixel: float) -> Element:
        path, weight = _STROKES[self.weave], number(self.weight * 8 / self.pitch)
        strokes = element("path", d=path, fill="none", stroke=self.colour, stroke_linecap="round", stroke_width=weight)
        side, units = self.pitch * pixel, {"viewBox": "0 0 8 8", "patternUnits": "userSpaceOnUse"}
        return element("pattern", strokes, id=self.make_id(pixel), width=side, height=side, **units)


@dataclass(frozen=True)
class Style:
    """How something is painted, in pixels. With a `meaning` it gets a place in the legend, shown as its `sample`."""

    meaning: str | None = None
    fill: str | None = None
    texture: Texture | None = None
    opacity: float = 1.0  # of the fill
    stroke: str | None = None
    weight: float = 1.0
    dashes: tuple[float, ...] = ()
    sample: Literal["area", "line", "disc", "dot", "square", "triangle", "diamond", "sights", "bracket"] = "area"

    def list_coats(self, pixel: float) -> list[dict[str, str]]:
        """Returns the attributes of each coat of paint, first to last."""
        coats = [{"fill": self.fill or "none"}] if self.fill or not self.texture else []
        if self.fill and self.opacity < 1:
            coats[0]["fill-opacity"] = number(self.opacity)
        if self.texture:
            coats.append({"fill": f"url(#{self.texture.make_id(pixel)})"})
        if self.stroke:
            coats[-1] |= {"stroke": self.stroke, "stroke-width": number(self.weight * pixel, 5)}
        if self.stroke and self.dashes:
            coats[-1]["stroke-dasharray"] = " ".join(number(dash * pixel, 5) for dash in self.dashes)
        return coats


def define_patterns(styles: Iterable[Style], pixel: float = 1.0) -> Element:
    """Returns the definitions that these styles refer to."""
    textures = dict.fromkeys(style.texture for style in styles if style.texture)
    return element("defs", *(texture.make_pattern(pixel) for texture in textures))
