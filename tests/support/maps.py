"""Small Universal VTT maps, and a search for sight that leaks out of their rooms."""

import base64
import io
import json
import math
from dataclasses import replace

import numpy as np
import shapely
from PIL import Image

from skirmish.geometry.shapes import Disc
from skirmish.importing import read_map
from skirmish.loading import read_text
from skirmish.table.measure import measure_all
from skirmish.table.position import Target
from skirmish.table.things import Model

Image.new("RGB", (8, 8), "blue").save(_file := io.BytesIO(), "PNG")
PNG = _file.getvalue()
ROOM = [(1, 1), (9, 1), (9, 7), (1, 7), (1, 1)]


def export(walls=(), doors=(), objects=(), origin=(0, 0), size=(10, 8), picture=b""):
    """As an editor writes it. A door is (one end, the other, closed)."""

    def points(line):
        return [{"x": x, "y": y} for x, y in line]

    return {
        "format": 0.3,
        "resolution": {"map_origin": points([origin])[0], "map_size": points([size])[0], "pixels_per_grid": 64},
        "line_of_sight": [points(line) for line in walls],
        "objects_line_of_sight": [points(line) for line in objects],
        "portals": [{"position": {"x": 0, "y": 0}, "bounds": points(ends), "closed": shut} for *ends, shut in doors],
        "image": base64.b64encode(picture).decode(),
    }


def saved(*walls, **rest):
    return json.dumps(export(walls, **rest), indent=1).encode()


def imported(*walls, square=1.0, **rest):
    return read_map(saved(*walls, **rest), "crypt.dd2vtt", square)


def table_of(the_map):
    return read_text(the_map.scenario_text(None)).only().table


def blockers(table):
    return shapely.union_all([piece.shape.core for piece in table.terrain.values() if piece.sight == "blocks"])


def seen(table, lines, radius=0.2, sight_from="eye"):
    """For each (start, end), whether a model at the start sees one at the end."""

    def model(name, at):
        return Model(name, Disc(tuple(at), radius), Disc(tuple(at), radius))

    table = replace(table, conventions=replace(table.conventions, sight_from=sight_from))
    pairs = [(model("a", start), Target.of(model("b", end))) for start, end in lines]
    return [ruling.visible for ruling in measure_all(table, pairs)]


def lines_out_of(room, table, corners, chance, radius, tries=12):
    """From inside to outside: straight through each corner, and at random. No base is on a wall or off the board."""
    board = shapely.box(0, 0, table.board.width, table.board.depth).buffer(-radius)
    through = np.repeat(np.reshape(corners, (-1, 2)), tries, axis=0)
    angles = chance.uniform(0, math.tau, len(through))
    angles[::3] = chance.integers(0, 8, len(angles[::3])) * math.tau / 8
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    starts, ends = (through + sign * ways * chance.uniform(radius, 1.5, (len(ways), 1)) for sign in (-1, 1))
    starts = np.vstack([starts, chance.uniform(room.bounds[:2], room.bounds[2:], (4 * tries, 2))])
    ends = np.vstack([ends, chance.uniform(board.bounds[:2], board.bounds[2:], (4 * tries, 2))])
    walls = blockers(table) | room.boundary
    shapely.prepare(walls)
    fit = shapely.contains_xy(room, starts) & ~shapely.contains_xy(room, ends)
    for spots in (starts, ends):
        fit &= shapely.contains_xy(board, spots) & ~shapely.dwithin(walls, shapely.points(spots), radius)
    return list(zip(starts[fit].tolist(), ends[fit].tolist(), strict=True))
