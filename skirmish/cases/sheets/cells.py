"""CSV as cells that know where they are in the text, which the standard library's reader does not tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SEPARATORS = ",;\t|"


class Cell(NamedTuple):
    """`text` is without its quotes or the spaces round it. `start` and `end` take in the quotes."""

    start: int
    end: int
    text: str


Row = list[Cell]


def rows_of(text: str, separator: str, start: int = 0) -> Iterator[Row]:
    """A quote that does not wrap a whole cell is a character like any other, as in 6"."""
    mark, space = re.escape(separator), "[ ]*+"
    cell = re.compile(rf'{space}(?:("(?:[^"]++|"")*+"){space}|([^{mark}\r\n]*+))({mark}|\r\n?|\n|\Z)')
    row: Row = []
    for found in cell.finditer(text, start):
        wrapped, bare, ending = found.groups()
        if wrapped:
            row.append(Cell(*found.span(1), wrapped[1:-1].replace('""', '"').strip()))
        else:
            at = found.start(2)
            row.append(Cell(at, at + len(bare.rstrip()), bare.strip()))
        if ending != separator:
            yield row
            row = []


def written(text: str, separator: str, quoted: bool = False) -> str:
    """The text as a cell."""
    if quoted or any(sign in text for sign in f'{separator}"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
