"""Whether two pictures are the same, but for what differs from one machine or library version to the next."""

import io
import re
from itertools import zip_longest
from xml.etree.ElementTree import Element, fromstring, tostring

import numpy as np
import resvg_py
from PIL import Image

SLACK = 0.11  # coordinates are written to a tenth of a pixel or finer, and the last digit may round either way
_SHADES = 64  # of 255: more than an edge changes a pixel by moving that far, both across and down
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_PLACES = {"x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "rx", "ry", "width", "height", "transform", "viewBox"}
_OUTLINES = {"d", "points"}


def difference(kept: str, fresh: str) -> str | None:
    """The first thing that a reader could tell apart in two SVG pictures, if there is one."""
    if kept == fresh:
        return None
    for old, new in zip_longest(fromstring(kept).iter(), fromstring(fresh).iter(), fillvalue=Element("nothing")):
        if (was := (old.text or "").strip()) != (now := (new.text or "").strip()):
            return f"it says {was!r}, and should say {now!r}"
        if old.tag != new.tag or old.attrib.keys() != new.attrib.keys():
            return f"it has {_name(old)} where there should be {_name(new)}"
        for key in old.attrib.keys() - _OUTLINES:
            was, now = old.attrib[key], new.attrib[key]
            if was != now and not (key in _PLACES and _close(was, now)):
                return f"{_name(old)} should have {key}={now!r}"
    # Another version of shapely may start an outline at another corner, so outlines are compared as they are drawn.
    old_pixels, new_pixels = _drawn(kept), _drawn(fresh)
    if old_pixels.shape != new_pixels.shape or np.abs(old_pixels - new_pixels).max() > _SHADES:
        return "an outline has moved"
    return None


def _close(was: str, now: str) -> bool:
    if _NUMBER.sub("0", was) != _NUMBER.sub("0", now):
        return False
    pairs = zip(_NUMBER.findall(was), _NUMBER.findall(now), strict=True)
    return all(abs(float(a) - float(b)) <= SLACK for a, b in pairs)


def _name(element: Element) -> str:
    attributes = (f"{key}={value!r}" for key, value in element.attrib.items() if key not in _OUTLINES)
    return f"<{' '.join([element.tag.rpartition('}')[2], *attributes])}>"


def _drawn(svg: str) -> np.ndarray:
    """Every path as a black line and a grey inside, so that a pale one counts as much as any. There are no words."""
    root = fromstring(svg)
    for key in ("width", "height"):
        root.attrib.pop(key, None)
    for element in root.iter():
        if element.attrib.keys() & _OUTLINES:
            element.attrib |= {"fill": "black", "fill-opacity": "0.1", "stroke": "black", "stroke-width": "1"}
            element.attrib |= {"stroke-dasharray": "none", "stroke-opacity": "1", "opacity": "1"}
    png = resvg_py.svg_to_bytes(tostring(root, encoding="unicode"), background="white", skip_system_fonts=True)
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"), dtype=int)
