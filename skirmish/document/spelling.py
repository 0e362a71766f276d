"""When two spellings are the same word."""

import re
import unicodedata
from functools import lru_cache

# Under these keys, a mapping's own keys are ids, in which every letter counts.
ID_SECTIONS = frozenset({
    "terrain", "openings", "zones", "objectives", "attacks", "profiles", "models", "place", "doors", "after",
    "chances", "chancesout", "chancesifallowed", "crosses",
    "spaces", "sees", "heroes", "hostiles", "actions",
})  # fmt: skip

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_CURLY_QUOTED = re.compile("[“”„«](.*)[”“»]|[‘’‚](.*)[’‘]", re.DOTALL)
_OTHER_SPELLINGS = {"defense": "defence", "center": "centre", "behavior": "behaviour"}


def as_id(text: str) -> str:
    """The text without what cannot be seen in it, or the curly quotes that a phone puts round it."""
    if text.isascii():
        return text.strip()
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).strip()
    quoted = _CURLY_QUOTED.fullmatch(text)
    return text[1:-1].strip() if quoted else text


def as_snake(text: str) -> str:
    """`Knocked down` as `knocked_down`."""
    return _SEPARATORS.sub("_", unicodedata.normalize("NFKC", as_id(text)).casefold())


@lru_cache(maxsize=4096)
def as_word(text: str) -> str:
    """A key or a keyword, whatever its letter case, spaces, hyphens and underscores, and in British spelling."""
    word = as_snake(text).replace("_", "")
    for other, ours in _OTHER_SPELLINGS.items():
        word = word.replace(other, ours)
    return word


def as_key(text: str, within: str = "") -> str:
    """As `as_word`, with the second names that keys have under the key `within`."""
    word = as_word(text)
    return _SECOND_NAMES.get((within, word), word)


_SECOND_NAMES = {("board", "height"): "depth", ("rect", "centre"): "at", ("circle", "centre"): "at"}
