"""How much room text takes. The reader's font is unknown, so widths are those of the widest: DejaVu Sans."""

import re
import unicodedata

from skirmish.views.terminal import safe

FONTS = "Helvetica, Arial, 'Liberation Sans', Roboto, 'DejaVu Sans', 'Noto Sans', sans-serif"
# In ems, rounded up, and Helvetica's for the few letters where that is wider.
_LETTERS = {
    0.28: "'ijl", 0.32: " ,.I", 0.36: "/:;\\f|", 0.4: "()-[]t", 0.44: "!r", 0.52: '"*_`°J', 0.56: "?Lcsz",
    0.62: "FTkvxy", 0.64: "$0123456789abdeghnopqu{}", 0.68: "EKPSY", 0.73: "ABCRVXZ", 0.76: "HNU",
    0.8: "&DGOQдмъцħπφψ", 0.84: "#+<=>^~×", 0.92: "MwΜωМФфыюњ", 1.0: "%mÆæЫжшљ", 1.1: "@WŒœЉЊЮщ", 1.3: "ЖШЩ",
}  # fmt: skip
_WIDTHS = {letter: ems for ems, letters in _LETTERS.items() for letter in letters}
_BOLDER = 0.1  # ems
_BREAK = re.compile(r" +(?!-?[\d.]+\))")  # spaces, but not the one inside a point such as (4, 9)


def printable(words: str) -> str:
    """As the terminal shows it, less two more characters that XML forbids."""
    return safe(words).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def width_of(words: str, size: float, bold: bool = False) -> float:
    return sum(_ems(letter) + _BOLDER * bold for letter in printable(words)) * size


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
    if (plain := unicodedata.normalize("NFD", letter)[0]) in _WIDTHS:
        return _WIDTHS[plain] + 0.06  # some accents stand beside their letter
    if unicodedata.category(letter) == "So":
        return 1.25
    if letter.isupper():
        return 0.85
    return 0.68 if letter.islower() else 1.02
