"""What a Universal VTT file holds, checked, in the map's own terms: squares, with y down."""

import base64
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from skirmish.errors import SkirmishError
from skirmish.files.io import decode
from skirmish.files.yaml_tree import as_word
from skirmish.geometry.shapes import Point

SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt")
MOST_MAP_BYTES = 250 * 2**20
MOST_SQUARES = 5_000  # along a side
FARTHEST_SQUARE = 1_000_000

_AGAIN = "export the map again as Universal VTT"
_WANTED = f"export the map from its editor as Universal VTT ({', '.join(SUFFIXES)})"
_PICTURES = {".png": rb"\x89PNG\r\n", ".jpg": rb"\xff\xd8\xff", ".webp": rb"(?s)RIFF....WEBP", ".gif": rb"GIF8"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?").fullmatch
_PATH = re.compile(r"(?!data:)(?:.{0,1000}\.[a-z]\w{1,4}(?:\?.*)?|\w+://.{1,1000})", re.IGNORECASE).fullmatch
_TRUTHS = {True: True, False: False, "true": True, "false": False}  # and so 1 and 0
_UNFINISHED = re.compile(r"[\w.+-]{0,30}\s*").fullmatch  # what is left of a number or a word at the file's end


class Portal(NamedTuple):
    """`closed` is None if the file does not say."""

    ends: list[Point]
    closed: bool | None


@dataclass(frozen=True)
class Export:
    """`picture_name` is that of a file which the map names in place of a picture. It is never opened.

    `other_walls` counts the entries under each key that some converter has added for walls of its own kinds.
    """

    origin: Point
    size: Point
    walls: list[list[Point]]
    objects: list[list[Point]]
    portals: list[Portal]
    picture: bytes | None
    picture_suffix: str
    picture_name: str | None
    other_walls: dict[str, int]


def is_map(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def read_export(content: bytes, name: str) -> Export:
    spellings: dict[str, str] = {}
    top = _Value(name, "", _parse_json(content, name, spellings))
    if not (isinstance(top.value, dict) and "resolution" in top.value):
        raise SkirmishError(f"{name} is not a Universal VTT map, as it has no 'resolution'; {_WANTED}")
    resolution = top.require("resolution")
    origin, image = resolution.get("map_origin"), top.get("image").unbox()
    named = _find_file_name(image)
    return Export(
        origin.read_point() if origin.value is not None else (0.0, 0.0),
        _read_size(resolution.require("map_size")),
        _read_lines(top.require("line_of_sight")),
        _read_lines(top.get("objects_line_of_sight")),
        [_read_portal(portal) for portal in top.get("portals").items("a list of doors")],
        *((None, "") if named else _read_picture(image)),
        named,
        {spellings[key]: len(it) for key, it in top.value.items() if "wall" in key and isinstance(it, list) and it},
    )


def _parse_json(content: bytes, name: str, spellings: dict[str, str]) -> object:
    """Returns the JSON with each key as a bare word, and notes in `spellings` how those were written."""

    def keys_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found = {as_word(key): value for key, value in pairs}
        if "resolution" in found:
            spellings.update((as_word(key), _make_printable(key)) for key, _ in pairs)
        if len(found) < len(pairs):
            [(twice, _)] = Counter(as_word(key) for key, _ in pairs).most_common(1)
            written = next(key for key, _ in pairs if as_word(key) == twice)
            raise SkirmishError(f"{name} has the key '{written[:60]}' twice in one place; delete one, or {_AGAIN}")
        return found

    if len(content) > MOST_MAP_BYTES:
        raise SkirmishError(f"{name} is over {MOST_MAP_BYTES // 2**20} MB; export it with fewer pixels to a square")
    if _choose_suffix(content):
        raise SkirmishError(f"{name} is only a picture, with no walls in it; {_WANTED}")
    if name.lower().endswith((".ros", ".rosz")) or re.search(rb'<roster\b|"roster"|^PK.*\.ros', content[:400], re.S):
        raise SkirmishError(f"{name} is an army roster, and rosters are not read; list its models in a scenario file")
    if content.startswith(b"PK\x03\x04"):
        raise SkirmishError(f"{name} is a zip archive; unpack it, and import the map that is inside")
    source = decode(name, content)
    if not (text := source.text.rstrip("\0\x1a \t\r\n")):
        raise SkirmishError(f"{name} is empty; download or {_AGAIN}")
    if not re.match(r"\s*\{", text):
        found = _cut_excerpt(text.lstrip(), 0)
        raise SkirmishError(f"{name} is not a Universal VTT map, as it starts with '{found}' and not '{{'; {_WANTED}")
    try:
        return json.loads(text, parse_int=float, object_pairs_hook=keys_once, strict=False)
    except RecursionError:
        raise SkirmishError(f"{name} is nested too deeply to be a Universal VTT map; {_WANTED}") from None
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or (error.msg != "Extra data" and _UNFINISHED(text, error.pos)):
            line = source.where(len(text)).line
            raise SkirmishError(f"{name} is cut short: it stops in line {line}; download or {_AGAIN}") from None
        _, line, column = source.where(error.pos)
        found = _cut_excerpt(text, error.pos)
        spare_comma = found.startswith(("]", "}")) and text[: error.pos].rstrip().endswith(",")
        advice = "delete the comma before it" if spare_comma else _AGAIN
        raise SkirmishError(f"{name}:{line}:{column}: the map's JSON is broken at '{found}'; {advice}") from None


def _cut_excerpt(text: str, start: int) -> str:
    return text[start : start + 20].partition("\n")[0].rstrip()


class _Value(NamedTuple):
    """A value, with the way to it from the top of the file."""

    file: str
    path: str
    value: Any

    def make_error(self, what: str, advice: str = f"mend it, or {_AGAIN}") -> SkirmishError:
        return SkirmishError(f"{self.file}: {self.path} {what}; {advice}")

    def make_type_error(self, what: str) -> SkirmishError:
        if isinstance(self.value, list | dict):
            found = f"a list of {len(self.value)}" if isinstance(self.value, list) else "a set of keys"
        else:
            found = json.dumps(self.value[:30] if isinstance(self.value, str) else self.value).removesuffix(".0")
        return self.make_error(f"should be {what}, and is {found}")

    def get(self, key: str) -> "_Value":
        if not isinstance(self.value, dict):
            raise self.make_type_error(f"a set of keys with '{key}' among them")
        return _Value(self.file, f"{self.path}.{key}".lstrip("."), self.value.get(as_word(key)))

    def require(self, key: str) -> "_Value":
        found = self.get(key)
        if as_word(key) not in self.value:
            raise found.make_error("is missing")
        return found

    def items(self, what: str) -> list["_Value"]:
        """Returns the items of a list. Null stands for an empty one."""
        if not isinstance(self.value, list | None):
            raise self.make_type_error(what)
        return [_Value(self.file, f"{self.path}[{index}]", item) for index, item in enumerate(self.value or ())]

    def unbox(self) -> "_Value":
        """Returns the value itself, since some converters write a single one as a list of one."""
        return self._replace(value=self.value[0]) if isinstance(self.value, list) and len(self.value) == 1 else self

    def read_truth(self) -> bool | None:
        if (value := self.unbox().value) is None:
            return None
        word = value.lower() if isinstance(value, str) else value
        if isinstance(word, list | dict) or word not in _TRUTHS:
            raise self.make_type_error("true or false")
        return _TRUTHS[word]

    def read_number(self) -> float:
        value = self.unbox().value
        value = float(value) if isinstance(value, str) and _NUMBER(value) else value
        if not (isinstance(value, float) and abs(value) <= FARTHEST_SQUARE):
            raise self.make_type_error(f"a number of squares, up to {FARTHEST_SQUARE:,}")
        return value

    def read_point(self) -> Point:
        return self.require("x").read_number(), self.require("y").read_number()

    def read_points(self) -> list[Point]:
        return [point.read_point() for point in self.items("a list of points")]


def _read_size(size: _Value) -> Point:
    for side in map(size.require, "xy"):
        if not 1 <= side.read_number() <= MOST_SQUARES:
            raise side.make_type_error(f"from 1 to {MOST_SQUARES:,} squares")
    return size.read_point()


def _read_lines(lines: _Value) -> list[list[Point]]:
    return [line.read_points() for line in lines.items("a list of lines")]


def _read_portal(portal: _Value) -> Portal:
    """Returns the portal. Its `position` and `rotation` add nothing to `bounds`, and some editors get them wrong."""
    bounds, closed = portal.require("bounds"), portal.get("closed")
    if len(ends := bounds.read_points()) != 2:
        raise bounds.make_type_error("the two ends of a door")
    return Portal(ends, closed.read_truth())


def _find_file_name(image: _Value) -> str | None:
    """Returns the end of a path or a web address, fit to print. Base64 has neither a dot nor a colon."""
    if not (isinstance(image.value, str) and _PATH(path := image.value.strip())):
        return None
    return _make_printable(PureWindowsPath(path.partition("?")[0]).name or path)


def _make_printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name[-100:])


def _read_picture(image: _Value) -> tuple[bytes | None, str]:
    if not isinstance(image.value, str | None):
        raise image.make_type_error("a picture in base64")
    if not (text := "".join(re.sub(r"^\s*data:[^,]{0,100},", "", image.value or "").split()).rstrip("=")):
        return None, ""
    advice = f'{_AGAIN}, or make it "" to do without the picture'
    try:
        picture = base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    except ValueError:
        stray = re.search(r"[^\w+/-]", text, re.ASCII)
        why = f"its character {stray.start() + 1:,} is '{stray[0]}'" if stray else "it is cut short"
        raise image.make_error(f"is not a picture in base64, as {why}", advice) from None
    if not (suffix := _choose_suffix(picture)):
        raise image.make_error("is not a PNG, JPEG, WebP or GIF picture", advice)
    return picture, suffix


def _choose_suffix(picture: bytes) -> str:
    return next((suffix for suffix, signature in _PICTURES.items() if re.match(signature, picture)), "")
