"""Small Universal VTT maps, and a search for sight that leaks out of their rooms."""

import base64
import io
import json
import math
from types import SimpleNamespace

import numpy as np
import shapely
import yaml
from PIL import Image

import skirmish
from tests.support.commands import run
from tests.support.reading import checked, filed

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


def importing(content, *flags, name="crypt.dd2vtt"):
    """Returns click's result, and the name that the scenario was to have."""
    file = filed(content, name)
    for old in file.parent.glob("imported.*"):
        old.unlink()
    return run("import", file, "-o", out := file.with_name("imported.yaml"), *flags), out


def read_map(content, *flags, **name):
    """What `import` makes of it: the scenario's `text`, and its `keys`, `walls`, `objects` and `doors` as data."""
    result, out = importing(content, *flags, **name)
    assert result.exit_code == 0, result.stderr
    keys = yaml.load(text := out.read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    pieces, background = keys.get("terrain", {}), keys["board"].get("background")

    def lines(word):
        return [tuple(map(tuple, it["line"])) for name, it in pieces.items() if name.startswith(word)]

    return SimpleNamespace(
        text=text,
        keys=keys,
        walls=lines("wall-"),
        objects=lines("object-"),
        doors=[door for piece in pieces.values() for door in piece.get("openings", {}).values()],
        picture=background and out.with_name(background).read_bytes(),
        notes=result.stdout.splitlines()[1:],
        warnings=result.stderr,
    )


def imported(*walls, square=1, **rest):
    return read_map(saved(*walls, **rest), "--square", square)


def board_of(the_map):
    return the_map.keys["board"]["width"], the_map.keys["board"]["depth"]


def blockers(the_map):
    """The ground under its walls and closed doors."""
    pieces = the_map.keys.get("terrain", {}).values()
    shut = [it for it in pieces if not any(door["open"] for door in it.get("openings", {}).values())]
    square = {"cap_style": "flat", "join_style": "mitre"}
    return shapely.union_all([shapely.LineString(it["line"]).buffer(it["width"] / 2, **square) for it in shut])


def seen(text, lines, radius=0.2, sight_from="eye"):
    """For each (start, end), whether a model at the start sees one at the end."""
    # One that is out of action may be anywhere, and is measured as if it were there.
    model = f"{{at: [0, 0], base: {2 * radius}in, health: 0}}"
    if len(lines) == 1:  # which is quicker without a sheet
        a, b = (model.replace("0, 0", "{:.9f}, {:.9f}".format(*at)) for at in lines[0])
        return [skirmish.loads(f"{text}models: {{a: {a}, b: {b}}}", sight_from=sight_from).measure("a", "b").visible]
    rows = "".join("a,b,{:.9f},{:.9f},{:.9f},{:.9f},yes\n".format(*start, *end) for start, end in lines)
    sheet = filed(f"from,to,from_x,from_y,to_x,to_y,visible\n{rows}", "lines.csv")
    found = checked(f"{text}models: {{a: {model}, b: {model}}}", "--cases", sheet, "--sight-from", sight_from)
    assert found["errors"] == []
    return [case["passed"] for case in found["cases"]]


def lines_out_of(room, the_map, corners, chance, radius, tries=12):
    """From inside to outside: straight through each corner, and at random. No base is on a wall or off the board."""
    board = shapely.box(0, 0, *board_of(the_map)).buffer(-radius)
    through = np.repeat(np.reshape(corners, (-1, 2)), tries, axis=0)
    angles = chance.uniform(0, math.tau, len(through))
    angles[::3] = chance.integers(0, 8, len(angles[::3])) * math.tau / 8
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    starts, ends = (through + sign * ways * chance.uniform(radius, 1.5, (len(ways), 1)) for sign in (-1, 1))
    starts = np.vstack([starts, chance.uniform(room.bounds[:2], room.bounds[2:], (4 * tries, 2))])
    ends = np.vstack([ends, chance.uniform(board.bounds[:2], board.bounds[2:], (4 * tries, 2))])
    walls = blockers(the_map) | room.boundary
    shapely.prepare(walls)
    fit = shapely.contains_xy(room, starts) & ~shapely.contains_xy(room, ends)
    for spots in (starts, ends):
        fit &= shapely.contains_xy(board, spots) & ~shapely.dwithin(walls, shapely.points(spots), radius)
    return list(zip(starts[fit].tolist(), ends[fit].tolist(), strict=True))
