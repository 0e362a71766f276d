"""Tables for the views, as the dicts that their files would hold. The disputes are awkward to draw."""

import math
import random

import shapely
from shapely import affinity

from tests.support.readouts import drawn, place

ATTACKS = {
    "pistol": {"type": "ranged", "strike": 8, "range": 12},
    "grenade": {"type": "ranged", "strike": 8, "range": 8, "template": "blast3"},
    "flamer": {"type": "ranged", "strike": 8, "template": "flamer"},
    "punch": {"type": "melee", "strike": 7},
}


def model(name, x, y, across=1, **keys):
    """A thing is its section of a file, its id and its keys. A base is 1" across unless it is said to be wider."""
    footprint = {} if "hull" in keys else {"base": f"{across} in"}
    return "models", name, {"at": [x, y], "defence": 8, **footprint, **keys}


def piece(name, kind, shape, **keys):
    """A shape is the four bounds of a rectangle, the centre and radius of a circle, or a shapely polygon."""
    if isinstance(shape, tuple) and len(shape) == 3:
        return "terrain", name, {"kind": kind, "circle": {"at": shape[:2], "diameter": 2 * shape[2]}, **keys}
    polygon = shapely.box(*shape) if isinstance(shape, tuple) else shape
    outline, *holes = (ring.coords[:-1] for ring in shapely.get_rings(polygon))
    return "terrain", name, {"kind": kind, "polygon": outline, **({"holes": holes} if holes else {}), **keys}


def changed(thing, **keys):
    return *thing[:2], thing[2] | keys


def table_of(*things, board=(24, 18), attacks=ATTACKS, **conventions):
    """The dict that its file would hold. Every model has all the attacks."""
    file = {"attacks": attacks, "conventions": conventions}
    if board:
        file["board"] = dict(zip(("width", "depth", "background"), board, strict=False))
    for section, name, keys in things:
        file.setdefault(section, {})[name] = keys | ({"attacks": list(attacks)} if section == "models" else {})
    return file


def ruling_drawn(table, to="guard", attack=None, from_="spy"):
    ends = f"{from_} {place(to)}"
    return drawn(table, f"shot {ends} --attack {attack} --no-roll" if attack else f"measure {ends}")


MIX = ["building", "wall", "woods", "woods", "hedge", "barricade", "ruin", "hill", "woods", "wall", "fence"]


def seeded(seed, on_a_grid, models=12, raised=False, **conventions):
    """On a grid, things share edges and corners. Off it, there are ragged woods, slanted walls and small bodies."""
    rng, things, solid = random.Random(seed), [], []

    def some(low, high):
        return rng.randint(int(2 * low), int(2 * high)) / 2 if on_a_grid else rng.uniform(low, high)

    for number, kind in enumerate(MIX):
        x, y = some(0, 15), some(0, 12)
        shape = shapely.box(x, y, x + some(0.5, 2), y + some(1, 4))
        if rng.random() < 0.25:
            shape = (x, y, some(0.5, 2))
        elif not on_a_grid and kind in ("woods", "hill"):
            spokes = [(math.tau * (k + rng.random() / 2) / 8, some(1, 3.5)) for k in range(8)]
            shape = shapely.Polygon([(x + r * math.cos(a), y + r * math.sin(a)) for a, r in spokes])
        elif not on_a_grid:
            shape = affinity.rotate(shape, some(0, 180))
        heights = {"height": some(0.5, 3), "elevation": rng.choice([0, 0, 0, 1.5, 2])} if raised else {}
        things.append(piece(f"{kind}-{number}", "building" if raised and kind == "hill" else kind, shape, **heights))
        if things[-1][2]["kind"] in ("building", "wall"):
            solid.append((shapely.Point(x, y), shape[2]) if isinstance(shape, tuple) else (shape, 0))
    while (number := len(things) - len(MIX)) < models:
        x, y, radius = some(0, 15), some(0, 12), rng.choice([0.5, 0.5, 0.5, 1])
        core, keys = shapely.Point(x, y), {"facing": rng.choice([0, 90, 180, 270]), "arc": rng.choice([180, 90, 270])}
        if rng.random() < 0.15:
            core, radius, keys["hull"] = (
                affinity.rotate(shapely.box(x - 1, y - 0.5, x + 1, y + 0.5), keys["facing"]),
                0,
                [2, 1],
            )
        elif not on_a_grid:
            keys["body"] = f"{2 * radius * rng.choice([1, 1, 0.6])} in"
        if raised:
            keys |= {"height": rng.choice([0.5, 1.25, 1.25, 2]), "elevation": rng.choice([0, 0, 0, 0.5, 1.25, 3, 5])}
        gap = min(core.distance(other) - radius - its for other, its in solid)
        is_clear = gap >= 0 and not any(core.intersects(other) for other, _ in solid)
        if is_clear and (not on_a_grid or gap == 0 or rng.random() < 0.15):
            things.append(model(f"m{number}", x, y, 2 * radius, **keys))
            solid.append((core, radius))
    return table_of(*things, board=None, **conventions)


SPY = model("spy", 4, 9, facing=0, side="heroes")
GUARD = model("guard", 14, 9, facing=180, side="villains")
COURT = shapely.box(8, 4, 20, 14).difference(shapely.box(9.5, 6, 18, 12))

# The spy's highest line to the guard crosses x = 9 at y = 9.2503.
DISPUTES = {
    "open": (table_of(SPY, GUARD), "guard", "pistol"),
    "corner": (table_of(SPY, GUARD, piece("hut", "building", (12, 9, 13.5, 13))), "guard", "pistol"),
    "sliver": (table_of(SPY, GUARD, piece("wall", "wall", (9, 5, 9.25, 9.249))), "guard", None),
    "just hidden": (table_of(SPY, GUARD, piece("wall", "wall", (9, 5, 9.25, 9.252))), "guard", None),
    "slit": (
        table_of(SPY, GUARD, piece("left", "wall", (9, 9.0002, 9.25, 12)), piece("right", "wall", (9, 6, 9.25, 9))),
        "guard",
        None,
    ),
    "pole": (table_of(SPY, GUARD, piece("pole", "wall", (11, 9, 0.02))), "guard", None),
    "screened": (table_of(SPY, GUARD, model("thug", 9, 9.1)), "guard", "pistol"),
    "deep woods": (table_of(SPY, GUARD, piece("copse", "woods", (9, 9, 1.8))), "guard", None),
    "edge of woods": (table_of(SPY, GUARD, piece("copse", "woods", (9, 10, 1.8))), "guard", None),
    "clearing": (table_of(SPY, GUARD, piece("forest", "woods", COURT)), "guard", None),
    "hill": (table_of(SPY, GUARD, piece("knoll", "hill", (9, 9.5, 2))), "guard", None),
    "narrow arc": (table_of(changed(SPY, facing=60, arc=90), GUARD), "guard", "pistol"),
    "wide arc": (table_of(changed(SPY, facing=180, arc=270), GUARD), "guard", None),
    "out of range": (table_of(SPY, model("guard", 17.4, 9)), "guard", "pistol"),
    "a hair out of range": (table_of(SPY, model("guard", 17.004, 9)), "guard", "pistol"),
    "a hair out of arc": (table_of(SPY, model("guard", 3.49, 16)), "guard", "pistol"),
    "a hair from cover": (table_of(SPY, GUARD, piece("bags", "barricade", (13, 7, 13.455, 11))), "guard", "pistol"),
    "a hair under the blast": (table_of(SPY, model("guard", 11, 9), model("cook", 11, 10.99)), "guard", "grenade"),
    "point": (table_of(SPY, GUARD), (15, 10.5), "grenade"),
    "hidden point": (table_of(SPY, GUARD), (16, 9), None),
    "point underfoot": (table_of(SPY, GUARD), (4, 9), "grenade"),
    "terrain": (table_of(SPY, model("guard", 9, 12), piece("hut", "building", (10, 10, 14, 13))), "hut", "grenade"),
    "flamer": (table_of(SPY, model("guard", 9, 9), model("cook", 11, 10.2), model("dog", 11, 6.9)), "guard", "flamer"),
    "melee": (table_of(SPY, model("guard", 5, 9)), "guard", "punch"),
    "hulls": (
        table_of(
            model("spy", 4, 5, hull=[4, 2], facing=20, arc=360),
            model("guard", 18, 12, hull=[4, 2], facing=110),
            piece("silo", "wall", (13, 11, 1)),
        ),
        "guard",
        "pistol",
    ),
    "small body": (
        table_of(SPY, model("guard", 14, 9, 2, body="0.6 in"), piece("wall", "wall", (11, 5, 11.3, 9.4))),
        "guard",
        None,
    ),
    "from the base": (table_of(SPY, GUARD, piece("wall", "wall", (7, 5, 7.25, 9.3)), sight_from="base"), "guard", None),
    "hidden from the base": (
        table_of(SPY, GUARD, piece("hut", "wall", (8, 8, 10, 9.8)), sight_from="base"),
        "guard",
        None,
    ),
    "woods from the base": (
        table_of(SPY, GUARD, piece("copse", "woods", (9, 9, 2)), sight_from="base"),
        "guard",
        None,
    ),
    "no edge": (table_of(model("spy", -90_000, -500), model("guard", -89_990, -530), board=None), "guard", None),
    "far apart": (
        table_of(SPY, model("guard", 900, 9), piece("hut", "wall", (400, 9, 410, 20)), board=None),
        "guard",
        None,
    ),
    "doubt": (table_of(SPY, GUARD, piece("wall", "wall", (9, 5, 9.25, 9.23)), tolerance=0.1), "guard", "pistol"),
    "fallen": (table_of(SPY, changed(GUARD, health=0)), "guard", "pistol"),
}
