"""A scenario file or a Universal VTT map, as text for the page; or a picture, as a background."""

import hashlib
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from skirmish.document.documents import encoding_warnings
from skirmish.document.source import MOST_BYTES, decode
from skirmish.importing import is_map, read_map
from skirmish.problems import SkirmishError
from skirmish.scenario import Scenario
from skirmish.views.pictures.table.background import copy_pixels, read_background
from skirmish.web.photo import from_heic, reading

BLANK = "name: New table\n\nboard: {width: 36, depth: 24}\n"
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png", "WEBP": ".webp", "GIF": ".gif"}


@dataclass(frozen=True)
class Opened:
    """`picture` is a background: a map's, or with no `text`, the file itself."""

    scenario: Scenario
    picture: bytes | None = None
    notes: Sequence[str] = ()
    warning: str | None = None

    @property
    def text(self) -> str:
        return self.scenario.text


def opened(data: bytes, name: str) -> Opened:
    """Mistakes in a scenario are for the page to show. What it could never show raises SkirmishError."""
    if is_map(name):
        imported = read_map(data, name, 1.0)
        picture = read_background(name, imported.picture) if imported.picture else None
        text = imported.scenario_text(picture_name(picture) if picture else None)
        return Opened(Scenario(text), picture, imported.notes)
    if name.lower().endswith((".jpeg", ".heic", ".heif", *_SUFFIXES.values())):
        return Opened(Scenario(""), from_heic(data, name) or _as_background(data, name))
    if len(data) > MOST_BYTES:
        raise SkirmishError(f"{name} is over 10 MB; split it, or simplify its terrain")
    scenario = Scenario((source := decode(name, data)).text)
    codes = {error.code: error.message for error in scenario.file.errors}
    if "not-text" in codes:
        raise SkirmishError(f"{name} is not a scenario or a map: {codes['not-text']}")
    if "empty-file" in codes:
        scenario = Scenario(f"{source.text.rstrip()}\n{BLANK}".lstrip())
    guesses = (f"{name}, line {it.line}: {it.message}." for it in encoding_warnings(source))
    return Opened(scenario, warning=next(guesses, None))


def _as_background(data: bytes, name: str) -> bytes:
    with reading(data, name):
        return copy_pixels(data)


def picture_name(picture: bytes) -> str:
    """Made from its content, so that it is never the name of some other file."""
    return f"background-{hashlib.sha256(picture).hexdigest()[:10]}{picture_suffix(picture)}"


def picture_suffix(picture: bytes) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _SUFFIXES.get(Image.open(io.BytesIO(picture), formats=list(_SUFFIXES)).format or "", ".jpg")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise SkirmishError("the background is not a PNG, JPEG, GIF or WebP picture; save it as one") from None
