"""How much room text takes. The reader's font is unknown, so widths are those of Helvetica, rounded up."""

import re
import unicodedata

from skirmish.views.terminal import safe

FONTS = "Helvetica, Arial, 'Liberation Sans', Roboto, sans-serif"
_NARROW = dict.fromkeys("ijl'|", 0.24) | dict.fromkeys(" .,:;!/[]ftI", 0.29) | dict.fromkeys('r-()"°', 0.36)
_WIDE = dict.fromkeys("mwM%", 0.86) | dict.fromkeys("W@…—", 1.02) | dict.fromkeys("cksvxyz", 0.51)
_WIDTHS = _NARROW | _WIDE
_BREAK = re.compile(r" +(?!-?[\d.]+\))")  # spaces, but not the one inside a point such as (4, 9)


def printable(words: str) -> str:
    """As the terminal shows it, less two more characters that XML forbids."""
    return safe(words).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def width_of(words: str, size: float, bold: bool = False) -> float:
    return sum(map(_ems, printable(words))) * size * (1.1 if bold else 1)


def wrapped(words: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Lines that fit the width, broken at spaces, and inside a word only if it is too long for a line."""
    lines = [""]
    for word in _BREAK.split(printable(words).strip()):
        joined = f"{lines[-1]} {word}".lstrip()
        if width_of(joined, size, bold) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for letter in word:
            if lines[-1] and width_of(lines[-1] + letter, size, bold) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def _ems(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if unicodedata.combining(letter):
        return 0.0
    if unicodedata.category(letter) == "So":
        return 1.25
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.02
    if letter.isascii():
        return 0.74 if letter.isupper() else 0.58
    return 0.85 if letter.isupper() else 0.66
