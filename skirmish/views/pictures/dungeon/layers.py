"""Laying out a graph in rows, so that most links join one row to the next and few of them cross."""

from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from statistics import fmean

Links = Mapping[str, Sequence[str]]
Rows = list[list[str]]

ACROSS = 4  # spaces in a row
_TRIED = 24  # spaces tried as the top one, in each part of the graph
_SWEEPS = 3


def laid_out(links: Links) -> dict[str, tuple[float, int]]:
    """Each space's column, from 0 to ACROSS - 1 and not always whole, and its row."""
    rows: Rows = []
    placed: set[str] = set()
    for first in links:
        if first not in placed and links[first]:
            part = [space for row in _layers(links, first) for space in row]
            rows += min((_rows_from(links, top) for top in part[:_TRIED]), key=lambda rows: _clutter(links, rows))
            placed.update(part)
    rows += _wrapped([[space for space in links if space not in placed]])
    columns = _columns(links, rows)
    return {space: (columns[space], number) for number, row in enumerate(rows) for space in row}


def _layers(links: Links, top: str) -> Rows:
    layers, seen = [[top]], {top}
    while below := list(dict.fromkeys(other for space in layers[-1] for other in links[space] if other not in seen)):
        layers.append(below)
        seen.update(below)
    return layers


def _rows_from(links: Links, top: str) -> Rows:
    """By distance from the top, each row sorted by where its neighbours are."""
    layers = _layers(links, top)
    for sweep in [layers, layers[::-1], layers]:
        for fixed, row in pairwise(sweep):
            across = {space: (index + 0.5) / len(each) for each in (fixed, row) for index, space in enumerate(each)}
            row.sort(key=lambda space: fmean([across[it] for it in links[space] if it in fixed] or [across[space]]))
    return _wrapped(layers)


def _wrapped(layers: Rows) -> Rows:
    return [layer[start : start + ACROSS] for layer in layers for start in range(0, len(layer), ACROSS)]


def _clutter(links: Links, rows: Rows) -> float:
    """Links that cross, links that must bend round a space, and a little for height."""
    at = {space: (number, index) for number, row in enumerate(rows) for index, space in enumerate(row)}
    edges = [(at[space], at[other]) for space in at for other in links[space] if at[space] < at[other]]
    bent = sum(b[0] - a[0] > 1 or (a[0] == b[0] and b[1] - a[1] > 1) for a, b in edges)
    down: dict[int, list[tuple[int, int]]] = {}
    for a, b in edges:
        if b[0] - a[0] == 1:
            down.setdefault(a[0], []).append((a[1], b[1]))
    crossings = sum((p[0] - q[0]) * (p[1] - q[1]) < 0 for each in down.values() for p, q in combinations(each, 2))
    return crossings + 2 * bent + len(rows) / 4


def _columns(links: Links, rows: Rows) -> dict[str, float]:
    """Each space as nearly in line with its neighbours as its row has room for."""
    columns = {space: (ACROSS - len(row)) / 2 + index for row in rows for index, space in enumerate(row)}
    for row in [*rows, *rows[::-1]] * _SWEEPS:
        wanted = [fmean([columns[it] for it in links[space] if it not in row] or [columns[space]]) for space in row]
        # The mean of pushing them apart to the right and pushing them apart to the left.
        for index, space in enumerate(row):
            right = max(wanted[before] + index - before for before in range(index + 1))
            left = min(wanted[after] + index - after for after in range(index, len(row)))
            columns[space] = min(max((left + right) / 2, index), ACROSS - len(row) + index)
    return columns
