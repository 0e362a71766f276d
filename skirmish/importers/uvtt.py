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
    resolution = top.required("resolution")
    origin, image = resolution.optional("map_origin"), top.optional("image").unboxed()
    named = _find_file_name(image)
    return Export(
        origin.point() if origin.value is not None else (0.0, 0.0),
        _read_size(resolution.required("map_size")),
        _read_lines(top.required("line_of_sight")),
        _read_lines(top.optional("objects_line_of_sight")),
        [_read_portal(portal) for portal in top.optional("portals").items("a list of doors")],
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

    def wrong(self, what: str, advice: str = f"mend it, or {_AGAIN}") -> SkirmishError:
        return SkirmishError(f"{self.file}: {self.path} {what}; {advice}")

    def needs(self, what: str) -> SkirmishError:
        if isinstance(self.value, list | dict):
            found = f"a list of {len(self.value)}" if isinstance(self.value, list) else "a set of keys"
        else:
            found = json.dumps(self.value[:30] if isinstance(self.value, str) else self.value).removesuffix(".0")
        return self.wrong(f"should be {what}, and is {found}")

    def optional(self, key: str) -> "_Value":
        if not isinstance(self.value, dict):
            raise self.needs(f"a set of keys with '{key}' among them")
        return _Value(self.file, f"{self.path}.{key}".lstrip("."), self.value.get(as_word(key)))

    def required(self, key: str) -> "_Value":
        found = self.optional(key)
        if as_word(key) not in self.value:
            raise found.wrong("is missing")
        return found

    def items(self, what: str) -> list["_Value"]:
        """Null stands for an empty list."""
        if not isinstance(self.value, list | None):
            raise self.needs(what)
        return [_Value(self.file, f"{self.path}[{index}]", item) for index, item in enumerate(self.value or ())]

    def unboxed(self) -> "_Value":
        """Some converters write a single value as a list of one."""
        return self._replace(value=self.value[0]) if isinstance(self.value, list) and len(self.value) == 1 else self

    def truth(self) -> bool | None:
        if (value := self.unboxed().value) is None:
            return None
        if (
            isinstance(value, list | dict)
            or (word := value.lower() if isinstance(value, str) else value) not in _TRUTHS
        ):
            raise self.needs("true or false")
        return _TRUTHS[word]

    def number(self) -> float:
        value = self.unboxed().value
        value = float(value) if isinstance(value, str) and _NUMBER(value) else value
        if not (isinstance(value, float) and abs(value) <= FARTHEST_SQUARE):
            raise self.needs(f"a number of squares, up to {FARTHEST_SQUARE:,}")
        return value

    def point(self) -> Point:
        return self.required("x").number(), self.required("y").number()

    def points(self) -> list[Point]:
        return [point.point() for point in self.items("a list of points")]


def _read_size(size: _Value) -> Point:
    for side in map(size.required, "xy"):
        if not 1 <= side.number() <= MOST_SQUARES:
            raise side.needs(f"from 1 to {MOST_SQUARES:,} squares")
    return size.point()


def _read_lines(lines: _Value) -> list[list[Point]]:
    return [line.points() for line in lines.items("a list of lines")]


def _read_portal(portal: _Value) -> Portal:
    """Its `position` and `rotation` add nothing to its `bounds`, and some editors get them wrong."""
    bounds, closed = portal.required("bounds"), portal.optional("closed")
    if len(ends := bounds.points()) != 2:
        raise bounds.needs("the two ends of a door")
    return Portal(ends, closed.truth())


def _find_file_name(image: _Value) -> str | None:
    """The end of a path or a web address, fit to print. Base64 has neither a dot nor a colon."""
    if not (isinstance(image.value, str) and _PATH(path := image.value.strip())):
        return None
    name = PureWindowsPath(path.partition("?")[0]).name or path
    return _make_printable(name)


def _make_printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name[-100:])


def _read_picture(image: _Value) -> tuple[bytes | None, str]:
    if not isinstance(image.value, str | None):
        raise image.needs("a picture in base64")
    if not (text := "".join(re.sub(r"^\s*data:[^,]{0,100},", "", image.value or "").split()).rstrip("=")):
        return None, ""
    advice = f'{_AGAIN}, or make it "" to do without the picture'
    try:
        picture = base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    except ValueError:
        stray = re.search(r"[^\w+/-]", text, re.ASCII)
        why = f"its character {stray.start() + 1:,} is '{stray[0]}'" if stray else "it is cut short"
        raise image.wrong(f"is not a picture in base64, as {why}", advice) from None
    if not (suffix := _choose_suffix(picture)):
        raise image.wrong("is not a PNG, JPEG, WebP or GIF picture", advice)
    return picture, suffix


def _choose_suffix(picture: bytes) -> str:
    return next((suffix for suffix, signature in _PICTURES.items() if re.match(signature, picture)), "")
