"""The palette and the textures. Styles differ in lightness, texture or dashes, and never in hue alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from skirmish.views.pictures.svg import element, number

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

    def name(self, pixel: float) -> str:
        """An id that says all about it, so that pictures which share a web page cannot clash."""
        sizes = "-".join(number(size * pixel, 5).replace(".", "_") for size in (self.pitch, self.weight))
        return f"{self.weave}-{self.colour[1:]}-{sizes}"

    def pattern(self, pixel: float) -> Element:
        strokes = element("path", d=_STROKES[self.weave], fill="none", stroke=self.colour, stroke_linecap="round")
        strokes.set("stroke-width", number(self.weight * 8 / self.pitch))
        side = self.pitch * pixel
        name = self.name(pixel)
        return element(
            "pattern", strokes, id=name, width=side, height=side, viewBox="0 0 8 8", patternUnits="userSpaceOnUse"
        )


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

    def coats(self, pixel: float) -> list[dict[str, str]]:
        """The attributes of each coat of paint, first to last."""
        coats = [{"fill": self.fill or "none"}] if self.fill or not self.texture else []
        if self.fill and self.opacity < 1:
            coats[0]["fill-opacity"] = number(self.opacity)
        if self.texture:
            coats.append({"fill": f"url(#{self.texture.name(pixel)})"})
        if self.stroke:
            coats[-1] |= {"stroke": self.stroke, "stroke-width": number(self.weight * pixel, 5)}
        if self.stroke and self.dashes:
            coats[-1]["stroke-dasharray"] = " ".join(number(dash * pixel, 5) for dash in self.dashes)
        return coats


def patterns(styles: Iterable[Style], pixel: float = 1.0) -> Element:
    """The definitions that these styles refer to."""
    textures = dict.fromkeys(style.texture for style in styles if style.texture)
    return element("defs", *(texture.pattern(pixel) for texture in textures))
