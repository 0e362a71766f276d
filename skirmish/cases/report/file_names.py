"""Names for the pictures in a folder, which are safe on any system."""

import re
import unicodedata

_ROOM = 50  # characters for all the parts; at 4 bytes each they still fit in a file's name


class PictureNames:
    """Gives no name twice."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, *parts: str | int) -> str:
        longest = _ROOM // sum(isinstance(part, str) for part in parts)
        name = stem = "-".join(filter(None, (_slug(str(part), longest) for part in parts))) or "table"
        copy = 1
        while name in self._taken:
            copy += 1
            name = f"{stem}-{copy}"
        self._taken.add(name)
        return f"{name}.svg"


def _slug(text: str, longest: int) -> str:
    """In lower case, as some systems take names that differ only in case for one."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
    return words if len(words) <= longest else words[: longest + 1].rsplit("-", 1)[0]
