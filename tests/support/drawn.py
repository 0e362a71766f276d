"""What `validate --svg` draws of a table, even one with mistakes, in inches."""

import re
from types import SimpleNamespace
from xml.etree import ElementTree

import shapely

from tests.support.commands import run
from tests.support.reading import filed

SVG = "{http://www.w3.org/2000/svg}"
MARK_WEIGHTS = ("2.6", "1.8")  # of the outline round an error, and round a warning


def drawn(text, width):
    """The table's `words`, its filled `shapes`, its `zones`, and the centres of its `marks`. `width` is the board's."""
    picture = (file := filed(text)).with_suffix(".svg")
    assert run("validate", file, "--svg", picture).exit_code < 2
    table = ElementTree.parse(picture).find(f"{SVG}svg")
    parts = [it for it in table if it.get("r") or "Z" in it.get("d", "")]
    left, _, right, bottom = _shape_of(parts[1]).bounds  # the board, which lies on its surround
    scale = width / (right - left)

    def shapes(wanted):
        found = [_shape_of(it) for it in parts if wanted(it)]
        return list(shapely.transform(found, lambda xy: (xy - (left, bottom)) * (scale, -scale)))

    return SimpleNamespace(
        words={it.text for it in table.iter(f"{SVG}text")},
        shapes=shapes(lambda it: it.get("fill") != "none"),
        zones=shapes(lambda it: it.get("stroke-dasharray")),
        marks=[it.centroid.coords[0] for it in shapes(lambda it: it.get("stroke-width") in MARK_WEIGHTS)],
    )


def _shape_of(part):
    if part.get("r"):
        return shapely.Point(float(part.get("cx")), float(part.get("cy"))).buffer(float(part.get("r")), 64)
    shape = shapely.Polygon()
    for ring in re.findall("M([^MZ]+)Z", part.get("d")):
        numbers = list(map(float, ring.split()))
        shape ^= shapely.Polygon(zip(numbers[::2], numbers[1::2], strict=True)).buffer(0)
    return shape
