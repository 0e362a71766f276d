"""SVG elements. ElementTree escapes whatever goes into them, so users' text stays text."""

from xml.etree.ElementTree import Element, tostring

from skirmish.views.pictures.lettering import printable


def number(value: float, places: int = 2) -> str:
    text = f"{value:.{places}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def element(tag: str, *children: Element, words: str | None = None, **attributes: str | float | None) -> Element:
    """An element, with `stroke_width` written as `stroke-width`, `class_` as `class`, and None left out."""
    made = Element(tag)
    for name, value in attributes.items():
        if value is not None:
            made.set(name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else number(value, 5))
    made.extend(children)
    if words is not None:
        made.text = printable(words)
    return made


def text(words: str, x: float, y: float, size: float, **attributes: str | float | None) -> Element:
    """One line of text, where `y` is its middle: renderers disagree about baselines, but not about sums."""
    return element("text", words=words, x=number(x), y=number(y + 0.35 * size), font_size=size, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: str | float | None) -> Element:
    made = element("rect", x=number(x), y=number(y), width=number(width), height=number(height))
    made.attrib |= element("rect", words=None, **attributes).attrib
    return made


def markup(root: Element) -> str:
    """The element as text, a tag to a line."""
    return tostring(root, encoding="unicode").replace("><", ">\n<") + "\n"
