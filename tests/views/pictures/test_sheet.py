"""The setup sheet says enough to build the table again, and fits the paper."""

import cmath
import math
import random
import re
from itertools import combinations

import pytest
import shapely
from PIL import Image

from tests.support.commands import run
from tests.support.gallery import SVG, drawings, labels_in, paint_of, parsed, shape_of, to_inches, true_width, words_in
from tests.support.readouts import drawn, on_file
from tests.support.sizes import choose_size

BOARD = {"board": {"width": 48, "depth": 36}}


def sheet_of(file):
    return drawn(BOARD | file, "draw --setup")


def pair(point):
    return [round(point.real, 4), round(point.imag, 4)]


def varied(seed):
    """A dozen pieces of every sort, each in a square of its own."""
    chance = random.Random(seed)
    homes = [complex(7 + 11.3 * (n % 4), 8 + 10 * (n // 4)) for n in range(12)]
    chance.shuffle(homes)
    turns = [cmath.rect(1, chance.uniform(0, math.tau)) for _ in homes]

    def some(low, high):
        return round(chance.uniform(low, high), 3)

    def at(home, *offsets):
        return [pair(homes[home] + it * turns[home]) for it in offsets]

    def blob(home, corners, radius):
        return at(home, *(cmath.rect(some(0.7, 1) * radius, n * math.tau / corners) for n in range(corners)))

    def rect(home, width):
        return {"at": at(home, 0)[0], "size": [some(4.5, 6), width], "rotation": math.degrees(cmath.phase(turns[home]))}

    def circle(home, diameter):
        return {"at": at(home, 0)[0], "diameter": diameter}

    def opening(kind, home, offset, **more):
        return {"kind": kind, "at": at(home, offset)[0], "width": some(1, 1.6)} | more

    house = rect(1, some(3, 4))
    window = opening("window", 1, 1.5j, sill=some(2.3, 2.8), height=some(0.7, 1))
    terrain = {
        "barn": {"kind": "building", "rect": rect(0, some(3, 4)), "height": some(2, 4)},
        "tank": {"kind": "building", "circle": circle(0, some(1, 2)), "height": some(1, 2), "stands_on": "barn"},
        "house": {"kind": "building", "rect": house, "hollow": True, "height": some(4, 5)}
        | {"openings": {"porch": opening("door", 1, -1.5j, height=some(1.5, 1.9)), "attic": window}},
        "loft": {"kind": "floor", "rect": house, "elevation": some(2, 2.2)},
        "copse": {"kind": "woods", "polygon": blob(2, 7, 4.5), "holes": [blob(2, 3, 1.6)]},
        "pen": {"kind": "fence", "polygon": blob(3, 5, 4), "hollow": True, "width": some(0.1, 0.4)},
        "hedge": {"kind": "hedge", "line": at(4, *(complex(x, some(-1, 1)) for x in (-4, -1, 2, 4))), "width": 0.6},
        "yard": {"kind": "wall", "line": at(5, -4, 4)}
        | {"openings": {"gate": opening("door", 5, 1, open=True), "slit": opening("window", 5, -2, sill=1, height=1)}},
        "left": {"kind": "wall", "line": at(6, 2j, 0, some(3, 4)), "width": 0.5, "height": some(2, 5)}
        | {"openings": {"breach": opening("door", 6, 0.2)}},
        "right": {"kind": "wall", "line": at(7, -2j, 0, some(3, 4)), "height": some(2, 5)},
        "tower": {"kind": "building", "circle": circle(8, some(4, 6)), "hollow": True, "height": some(4, 6)}
        | {"openings": {"arch": opening("door", 8, 2)}},
        "bags": {"kind": "barricade", "rect": rect(9, some(0.4, 0.8)), "height": some(0.5, 1)},
    }
    zones = {
        "south": {"side": "red", "edge": "south", "depth": some(2, 3.5)},
        "north": {"side": "blue", "polygon": [[some(2, 9), 36], [some(10, 20), some(32, 33)], [48, 33], [48, 36]]},
        "drop": {"side": "blue", "circle": circle(11, some(3, 5))},
    }
    objectives = {"well": {"at": at(10, 1)[0]}, "map": {"at": at(1, 0)[0], "stands_on": "loft"}}
    return {"terrain": terrain, "zones": zones, "objectives": objectives}


def entries(sheet):
    """Each thing's heading, name and runs of points, from the list's words."""
    width, depth = map(float, re.findall(r'([\d.]+)"', " ".join(words_in(sheet)).split("The board is")[1])[:2])
    found, heading, last = [], "", None
    for each in parsed(sheet).iter(f"{SVG}text"):
        role = each.get("class")
        if role == "heading":
            heading = f"{heading} {each.text}" if last == role else each.text
        elif role == "name":
            found.append((heading, each.text, [[]]))
        elif role == "edge":
            found[-1][2].append([])
        elif role == "point":
            (side, x), (end, y) = ((it[0], float(it[1:])) for it in each.text.split())
            found[-1][2][-1].append(complex(x if side == "W" else width - x, y if end == "S" else depth - y))
        last = role
    return found


def figure(pattern, heading):
    found = re.search(pattern.replace("#", r"([\d.]+)"), heading)
    return found and float(found[1])


def shape_from(heading, runs):
    """As the sheet's notes say."""
    start, thick, points = runs[0][0], figure("# thick", heading), [list(map(pair, run)) for run in runs]
    walls = {"hollow": True, "width": thick} if "hollow" in heading else {}
    if "circle" in heading:
        return {"circle": {"at": pair(start), "diameter": figure("# across", heading)}} | walls
    if "outline" in heading:
        return {"polygon": points[0]} | ({"holes": points[1:]} if points[1:] else {}) | walls
    if "line" in heading:
        return {"line": points[0], "width": thick}
    long, short, angle = figure("# ×", heading), figure("× #", heading), cmath.phase(runs[0][1] - start)
    if " L " in heading:
        aside = 1j if "left L" in heading else -1j
        middle = ((long, thick / 2), (thick / 2, thick / 2), (thick / 2, short))
        return {"line": [pair(start + (x + y * aside) * cmath.rect(1, angle)) for x, y in middle], "width": thick}
    if heading.startswith("Wall"):  # only a line takes openings
        return {"line": [pair(start + (x + short / 2 * 1j) * cmath.rect(1, angle)) for x in (0, long)], "width": short}
    return {"rect": {"corner": pair(start), "size": [long, short], "rotation": math.degrees(angle)}} | walls


def rebuilt(sheet):
    terrain, zones, objectives = {}, {}, {}
    for heading, name, runs in entries(sheet):
        if heading.startswith("Objective"):
            objectives[name] = {"at": pair(runs[0][0])} | ({"stands_on": "loft"} if " up" in heading else {})
            assert "loft" not in objectives[name].values() or figure("# up", heading) == pytest.approx(
                terrain["loft"]["elevation"] + terrain["loft"]["height"], abs=0.02
            )
        elif found := re.match(r"Zone of (\w+)", heading):
            zones[name] = {"side": found[1]} | shape_from(heading, runs)
        elif found := re.match(r"(Window|Open door|Closed door) in (\w+)", heading):
            wall, points = terrain[found[2]], runs[0]
            sill, top = figure("from #", heading), figure("to # up", heading)
            opening = {"kind": found[1].split()[-1].lower(), "width": figure("# wide", heading)}
            opening["at"] = pair(points[1] if points[2:] else sum(points) / 2)
            opening |= {"sill": sill, "height": top - sill} if top else {}
            wall.setdefault("openings", {})[name] = opening | ({"open": True} if "Open" in found[1] else {})
        else:
            heights = {"height": figure("# high", heading), "elevation": figure("bottom # up", heading)}
            terrain[name] = {"kind": heading.split(":")[0].lower()} | shape_from(heading, runs)
            terrain[name] |= {key: it for key, it in heights.items() if it}
    return {"terrain": terrain, "zones": zones, "objectives": objectives}


def shapes_drawn(file):
    """Each shape on the table's picture, in inches, and its paint."""
    picture = drawn(BOARD | file)
    shapes = [it for it in drawings(picture)[0] if it.get("fill") and it.tag != f"{SVG}g" and not it.get("class")]
    inches = to_inches(picture)
    return [(paint_of(it), inches(shape_of(it))) for it in shapes]


def particulars(file):
    """By id, what a picture from above does not show."""
    found = {name: (zone["side"],) for name, zone in file["zones"].items()}
    for name, piece in file["terrain"].items():
        bottom = file["terrain"][piece["stands_on"]]["height"] if "stands_on" in piece else piece.get("elevation", 0)
        found[name] = piece["kind"], bottom, piece.get("height", 0.1 if piece["kind"] == "floor" else None)
        for id, it in piece.get("openings", {}).items():
            top = it.get("sill", 0) + it["height"] if "height" in it else piece.get("height")
            found[id] = it["kind"], name, it.get("open"), it.get("sill", 0), top
    return found | {name: tuple(it["at"]) for name, it in file["objectives"].items()}


@pytest.mark.parametrize("seed", range(choose_size(3, 6)))
def test_the_table_is_built_again_from_the_sheets_words_to_a_tenth_of_an_inch(seed):
    first = varied(seed)
    second = rebuilt(sheet_of(first))
    ours, theirs = shapes_drawn(first), shapes_drawn(second)
    assert len(ours) == len(theirs) > 20
    for paint, shape in ours:
        alike = (other for its, other in theirs if its == paint and math.dist(other.bounds, shape.bounds) <= 0.2)
        assert any(shape.hausdorff_distance(other) <= 0.1 for other in alike), shape.bounds
    near = {
        name: pytest.approx(it, abs=0.07 if name in first["objectives"] else 0.02)
        for name, it in particulars(first).items()
    }
    assert particulars(second) == near


def test_points_are_from_the_nearer_edges_and_pieces_that_are_alike_share_a_heading():
    hut = {"kind": "building", "rect": {"corner": [3, 4], "size": [6, 2]}, "height": 3}
    words = words_in(sheet_of({"terrain": {"<hut>": hut, "twin": {"copy": "<hut>", "mirror": "point"}}}))
    assert words[-9:] == ["Building: 6 × 2, 3 high", "1", "<hut>", "W3 S4", "W9 S4", "2", "twin", "E9 N6", "E3 N6"]


def test_a_piece_off_the_board_a_wall_that_is_all_door_and_a_pieces_own_cover_are_told():
    door = {"gate": {"kind": "door", "from": 0, "width": 4}}
    terrain = {
        "pond": {"kind": "ruin", "cover": "soft", "circle": {"at": [-1, 5], "diameter": 4}},
        "wall": {"kind": "wall", "line": [[10, 10], [14, 10]], "width": 0.5, "openings": door},
    }
    sheet = sheet_of({"terrain": terrain})
    assert entries(sheet) == [
        ("Ruin (soft cover): circle 4 across, any height", "pond", [[-1 + 5j]]),
        ("Closed door in wall: 4 × 0.5, from 0 to the top", "gate", [[10 + 9.75j, 14 + 9.75j]]),
    ]
    assert "A minus is beyond that edge." in " ".join(words_in(sheet))


def different(count):
    def ruin(n):
        at, size = [3 + 4.63 * (n % 10), 5 + 2.57 * (n // 10) * 100 / max(count, 50)], [2 + n / 100, 1.25]
        return {"kind": "ruin", "rect": {"at": at, "size": size, "rotation": 17 * n}, "height": 2}

    zones = {side: {"side": side, "edge": side, "depth": 3} for side in ("south", "north")}
    objectives = {f"flag-{n}": {"at": [8 * n + 5, 33]} for n in range(5)}
    return {"terrain": {f"ruined-chapel-{n}": ruin(n) for n in range(count)}, "zones": zones, "objectives": objectives}


@pytest.mark.parametrize("file", [{}, varied(0) | {"name": "Wide " * 30}, different(50)], ids=["bare", "varied", "50"])
def test_it_fits_both_papers_in_legible_type_with_everything_numbered(file):
    root = parsed(sheet_of(file))
    across, down = (float(root.get(name).removesuffix("mm")) for name in ("width", "height"))
    assert across <= 210 - 25.4
    assert down <= 279.4 - 25.4
    width, height = map(float, root.get("viewBox").split()[2:])
    assert across / width == pytest.approx(25.4 / 72, rel=1e-3)  # so a unit is a point
    assert min(float(it.get("font-size")) for it in root.iter(f"{SVG}text")) >= 7
    page, boxes = root.find(f"{SVG}g"), []
    plan, listed = page.find(f"{SVG}svg"), [it.text for it in page.iter(f"{SVG}text") if it.get("class") == "number"]
    openings = [piece.get("openings", ()) for piece in file.get("terrain", {}).values()]
    assert len(listed) == sum(map(len, [*openings, *(file.get(it, ()) for it in ("terrain", "zones", "objectives"))]))
    assert sorted(words for words, _ in labels_in(plan)) == sorted(listed)
    for each in page.findall(f"{SVG}text"):
        x, y, size = (float(each.get(name)) for name in ("x", "y", "font-size"))
        length = true_width(each.text, size, each.get("font-weight") == "bold")
        boxes.append(shapely.box(x, y - 0.8 * size, x + length, y + 0.2 * size))
    x, y, wide, high = (float(plan.get(name)) for name in ("x", "y", "width", "height"))
    boxes.append(shapely.box(x, y, x + wide, y + high))
    assert shapely.box(0, 0, width - 8, height - 8).covers(shapely.union_all(boxes))
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_a_table_that_is_too_much_for_a_page_is_refused_with_what_to_do():
    with on_file(BOARD | different(100)) as (file, sheet):
        result = run("draw", file, "--setup", "-o", sheet)
    assert result.exit_code == 2
    assert re.search(r"too much for one sheet.*share its pieces among files", result.stderr)


def test_numbers_that_have_no_room_on_the_plan_are_counted():
    heap = {f"coin-{n}": {"kind": "ruin", "circle": {"at": [0.1, 0.1 + n / 100], "diameter": 0.1}} for n in range(40)}
    sheet = sheet_of({"terrain": heap})
    missing = 40 - len(labels_in(parsed(sheet)))
    assert f"The plan has no room for {missing} of the numbers. The list has everything." in words_in(sheet)
    assert len(entries(sheet)) == 40


def test_it_can_be_a_png_of_the_same_shape(tmp_path):
    with on_file(BOARD) as (file, _):
        run("draw", file, "--setup", "-o", tmp_path / "it.png")
    with Image.open(tmp_path / "it.png") as sheet:
        width, height = sheet.size
    assert width / height == pytest.approx(184 / 253, abs=0.01)


@pytest.mark.parametrize(
    ("text", "flags", "told"),
    [
        ("models: {spy: {at: [1, 1]}}", "", "add 'board:"),
        ("spaces: {hall: [gate], gate: []}", "", "is a board of spaces, and --setup is for an open table"),
        *(
            ("board: {width: 9, depth: 9}", flags, f"{flags.split()[0]} does not go with --setup")
            for flags in ("--heat", "--from a", "--side a", "--attack a", "--place a=1,1", "--sight-from base")
        ),
    ],
)
def test_the_command_refuses_what_has_no_sheet(text, flags, told, tmp_path):
    (file := tmp_path / "it.yaml").write_text(text)
    result = run("draw", file, "-o", tmp_path / "it.svg", "--setup", *flags.split())
    assert (result.exit_code, told in result.output) == (2, True), result.output
    assert not (tmp_path / "it.svg").exists()


def test_a_triangle_is_measured_along_its_longest_side():
    sheet = sheet_of({"terrain": {"rock": {"kind": "building", "polygon": [[3, 17], [9, 17], [5, 20]]}}})
    assert re.search(r"outline 6 × 3(?![.\d])", " ".join(words_in(sheet)))
