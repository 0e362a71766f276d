"""Ways to read a picture back."""

import re
from functools import cache
from itertools import pairwise, takewhile
from xml.etree import ElementTree

import pytest
import shapely
from PIL import ImageFont

SVG = "{http://www.w3.org/2000/svg}"


@cache
def parsed(picture):
    return ElementTree.fromstring(picture)


def words_in(picture):
    return [each.text for each in parsed(picture).iter(f"{SVG}text")]


def drawings(picture):
    """The main drawing and then any close-ups, without the legend's samples."""
    return [each for each in parsed(picture).findall(f"{SVG}svg") if float(each.get("width")) > 100]


def labels_in(drawing):
    """Each label's words, and its box in pixels."""
    found = []
    for backing, words in (each for each in drawing.iter(f"{SVG}g") if each.get("class") == "label"):
        x, y, width, height = (float(backing.get(name)) for name in ("x", "y", "width", "height"))
        found.append((words.text, shapely.box(x, y, x + width, y + height)))
    return found


def legend(picture):
    """For each entry, the attributes of the last coat of paint on its sample."""
    page = list(parsed(picture))
    samples = (it for it in pairwise(page) if it[0].tag == f"{SVG}svg" and it[0].get("width") == "24")
    return {words.text: paint_of(sample[-1]) for sample, words in samples}


def paint_of(element):
    return {name: it for name, it in element.attrib.items() if name not in ("d", "fill-rule", "cx", "cy", "r")}


def painted(picture, meaning, drawing=0):
    """The shapes, in pixels, that look like the legend's entry. Its words after a comma may be left off."""
    looks = [paint for words, paint in legend(picture).items() if f"{words},".startswith(f"{meaning},")]
    return [shape_of(each) for each in drawings(picture)[drawing] if paint_of(each) in looks]


def to_inches(picture, drawing=0):
    """Turns a drawing's pixels into the board's inches, by the rulers along its edges."""
    page, frame = list(parsed(picture)), drawings(picture)[drawing]
    after = page[page.index(frame) + 2 :]  # past its border
    figures = list(takewhile(lambda it: it.tag == f"{SVG}text", after))
    ticks = after[len(figures)]
    across = [(float(it.get("x")), float(it.text[:-1])) for it in figures if it.get("text-anchor") == "middle"]
    (left, x), (right, far_x) = across[0], across[-1]
    down, y = float(re.findall(r"([\d.]+)h", ticks.get("d"))[-1]), float(figures[-1].text[:-1])
    scale, origin = (right - left) / (far_x - x), (left - float(frame.get("x")), down - float(frame.get("y")))
    return lambda shape: shapely.transform(shape, lambda xy: (xy - origin) / (scale, -scale) + (x, y))


def in_inches(picture, meaning, drawing=0):
    return list(map(to_inches(picture, drawing), painted(picture, meaning, drawing)))


@cache
def fonts():
    try:
        return [ImageFont.truetype(f"DejaVuSans{weight}.ttf", 1000) for weight in ("", "-Bold")]
    except OSError:
        pytest.skip("needs the font DejaVu Sans")


def true_width(words, size, bold):
    """In DejaVu Sans, the widest font that a reader is likely to have."""
    return fonts()[bold].getlength(words) * size / 1000


def shape_of(drawn):
    if drawn.get("r"):
        return shapely.Point(float(drawn.get("cx")), float(drawn.get("cy"))).buffer(float(drawn.get("r")), 64)
    area, lines = shapely.Polygon(), []
    for run, closed in re.findall("M([^MZ]+)(Z?)", drawn.get("d")):
        numbers = list(map(float, run.split()))
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        if closed:
            area ^= shapely.make_valid(shapely.Polygon(points)).buffer(0)
        else:
            lines.append(shapely.LineString(points))
    return shapely.union_all([area, *lines]) if lines else area
