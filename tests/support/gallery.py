"""Small tables that are awkward to draw, and ways to read a picture back."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import shapely

from skirmish.dice import dice_from
from skirmish.geometry.shapes import Disc, Patch
from skirmish.table.ruling import Ruling
from skirmish.table.strike import ShotOptions
from skirmish.table.things import Attack, Board
from tests.support import boards

SVG = "{http://www.w3.org/2000/svg}"
BOARD = Board(24, 18)
ATTACKS = {
    "pistol": Attack("pistol", "ranged", 8, range=12),
    "grenade": Attack("grenade", "ranged", 8, range=8, template="blast3"),
    "flamer": Attack("flamer", "ranged", 8, template="flamer"),
    "punch": Attack("punch", "melee", 7),
}


def model(name, x, y, radius=0.5, body=None, **keys):
    keys = {"defence": 8, "attacks": tuple(ATTACKS)} | keys
    return boards.model(name, x, y, radius, body=Disc((x, y), body or radius), **keys)


def vehicle(name, x, y, facing, **keys):
    return replace(boards.vehicle(name, x, y, 4, 2, facing), defence=8, attacks=tuple(ATTACKS), **keys)


def piece(name, kind, shape):
    """A shape may be given as the four bounds of a rectangle."""
    return boards.piece(name, kind, boards.box(*shape) if isinstance(shape, tuple) else shape)


def table_of(*things, board=BOARD, name=None, **conventions):
    return replace(boards.table_of(*things, **conventions), name=name, board=board, attacks=ATTACKS)


def ruled(table, to="guard", attack=None, from_="spy", seed=None):
    attacker = table.model(from_)
    ruling = Ruling(table, attacker, table.target(attacker, to))
    return ruling.with_shot(ShotOptions(attack), dice_from(seed=seed)) if attack else ruling


SPY = model("spy", 4, 9, facing=0, side="heroes")
GUARD = model("guard", 14, 9, facing=180, side="villains")
COURT = Patch(shapely.box(8, 4, 20, 14).difference(shapely.box(9.5, 6, 18, 12)))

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
    "pole": (table_of(SPY, GUARD, piece("pole", "wall", Disc((11, 9), 0.02))), "guard", None),
    "screened": (table_of(SPY, GUARD, model("thug", 9, 9.1)), "guard", "pistol"),
    "deep woods": (table_of(SPY, GUARD, piece("copse", "woods", Disc((9, 9), 1.8))), "guard", None),
    "edge of woods": (table_of(SPY, GUARD, piece("copse", "woods", Disc((9, 10), 1.8))), "guard", None),
    "clearing": (table_of(SPY, GUARD, piece("forest", "woods", COURT)), "guard", None),
    "hill": (table_of(SPY, GUARD, piece("knoll", "hill", Disc((9, 9.5), 2))), "guard", None),
    "narrow arc": (table_of(replace(SPY, facing=60, arc=90), GUARD), "guard", "pistol"),
    "wide arc": (table_of(replace(SPY, facing=180, arc=270), GUARD), "guard", None),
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
            vehicle("spy", 4, 5, 20, arc=360), vehicle("guard", 18, 12, 110), piece("silo", "wall", Disc((13, 11), 1))
        ),
        "guard",
        "pistol",
    ),
    "small body": (
        table_of(SPY, model("guard", 14, 9, 1, body=0.3), piece("wall", "wall", (11, 5, 11.3, 9.4))),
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
        table_of(SPY, GUARD, piece("copse", "woods", Disc((9, 9), 2)), sight_from="base"),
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
    "fallen": (table_of(SPY, replace(GUARD, health=0)), "guard", "pistol"),
}


def parsed(picture):
    return ElementTree.fromstring(picture)


def words_in(picture):
    return [each.text for each in parsed(picture).iter(f"{SVG}text")]


def drawings(picture):
    """The main drawing and then any close-ups, without the legend's samples."""
    return [each for each in parsed(picture).findall(f"{SVG}svg") if float(each.get("width")) > 100]


def labels_in(drawing):
    """Each label's words, and its box in pixels."""
    found = []
    for backing, words in (each for each in drawing.iter(f"{SVG}g") if each.get("class") == "label"):
        x, y, width, height = (float(backing.get(name)) for name in ("x", "y", "width", "height"))
        found.append((words.text, shapely.box(x, y, x + width, y + height)))
    return found


def painted(group, style):
    """The shapes that are painted in this style's last coat."""
    coat = style.coats(1)[-1]
    wanted = {name: coat[name] for name in ("stroke",) if name in coat}
    fill = coat["fill"].split("-")[:2]
    return [
        shape_of(each)
        for each in group
        if each.tag.split("}")[-1] in ("path", "circle")
        and each.get("fill", "").split("-")[:2] == fill
        and wanted.items() <= each.attrib.items()
        and ("stroke-dasharray" in coat) == ("stroke-dasharray" in each.attrib)
    ]


def shape_of(drawn):
    if drawn.get("r"):
        return shapely.Point(float(drawn.get("cx")), float(drawn.get("cy"))).buffer(float(drawn.get("r")), 64)
    shape = shapely.GeometryCollection()
    for run, closed in re.findall("M([^MZ]+)(Z?)", drawn.get("d")):
        numbers = list(map(float, run.split()))
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        shape = (
            shape.symmetric_difference(shapely.make_valid(shapely.Polygon(points)).buffer(0))
            if closed
            else shape.union(shapely.LineString(points))
        )
    return shape
