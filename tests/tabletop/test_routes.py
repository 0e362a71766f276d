"""Routes that are worked by hand, and why there is none. The base's radius is half an inch."""

import math
import re

import pytest

import skirmish
from tests.support import maps
from tests.support.boards import said
from tests.support.commands import run

EXACT = "conventions: {contact: 0.001mm}\n"
HALF_CONTACT = 0.5 / 25.4


def text(terrain, at="[2, 5]", keys="base: 25.4", others="", head=EXACT):
    pieces = "".join(f"  {line}\n" for line in terrain)
    models = f"  m: {{at: {at}, side: a, {keys}}}\n{others}"
    return f"{head}board: {{width: 20, depth: 10}}\nterrain:\n{pieces}models:\n{models}"


def route(terrain, to, *arguments, **keys):
    return skirmish.loads(text(terrain, *arguments, **keys)).route("m", to)


def why_not(terrain, to=(14, 5), **keys):
    words = said("route", text(terrain, **keys), "m", to if isinstance(to, str) else f"{to[0]},{to[1]}")
    return re.search(r"None: (.*?)\.( |$)", words)[1]


def box(name, west, south, east, north, more=""):
    return f"{name}: {{kind: wall, rect: {{corner: [{west}, {south}], size: [{east - west}, {north - south}]}}{more}}}"


def near(length):
    return pytest.approx(length, abs=0.002)


@pytest.mark.parametrize(("spare", "passes"), [(0, True), (-0.001, False)])
def test_a_gap_that_is_contact_narrower_than_the_base_is_the_narrowest(spare, passes):
    half = 0.5 - HALF_CONTACT + spare / 2
    walls = [box("s", 8, 0, 9, 5 - half), box("n", 8, 5 + half, 9, 10)]
    assert bool(route(walls, (14, 7), head="").route) == passes
    assert passes or why_not(walls, (14, 7), head="").endswith(' is 0.001" too narrow')


def test_what_it_overlaps_at_either_end_it_may_overlap_all_the_way():
    wall, y = [box("wall", 1, 0, 19, 2)], 2.5 - 1.9 * HALF_CONTACT
    assert route(wall, (15, y), f"[3, {y}]", head="").length == near(12)
    assert route(wall, (15, y), "[3, 2.5]", head="").length == near(12)
    assert route([], (15, y - 2), f"[3, {y - 2}]", head="").length == near(12)


def test_the_gap_that_is_named_is_the_one_that_comes_nearest_to_letting_it_through():
    walls = [box("a", 8, 0.3, 9, 3), box("b", 8, 3.8, 9, 6), box("c", 8, 6.6, 9, 10)]
    assert why_not(walls) in [f'the gap between {two} is 0.2" too narrow' for two in ("a and b", "b and a")]
    assert (
        why_not([*walls, box("d", 12, 0.7, 12.2, 10)]) == "the gap between d and the board's edge is 0.3\" too narrow"
    )


def test_a_foe_in_a_doorway_or_a_closed_door_is_named_and_a_friend_is_passed():
    def wall(is_open):
        door = f"{{kind: door, from: 4.4, width: 1.2, open: {is_open}}}"
        return [f"wall: {{kind: wall, line: [[8, 0], [8, 10]], openings: {{gate: {door}}}}}"]

    guard = "  guard: {at: [8, 5], base: 30.48, side: SIDE}\n"
    assert route(wall("true"), (14, 5), others=guard.replace("SIDE", "a")).length == near(12)
    assert why_not(wall("true"), others=guard.replace("SIDE", "b")) == "guard is in the way"
    assert why_not(wall("false")) == "gate is closed"
    assert why_not([box("wall", 8, 0, 9, 10)], (14, 5)) == "it is shut off on every side"


@pytest.mark.parametrize(
    ("door", "foe", "why"),
    [
        ("width: 0.8, open: true", False, 'gate is 0.16" too narrow'),
        ("width: 0.8", False, 'the gap in wall is 0.16" too narrow'),  # to open it would not help
        ("width: 1.5, height: 1, open: true", False, "m is too tall to pass under wall"),
        ("width: 1.5, open: true", True, "guard is in the way"),
    ],
)
def test_under_a_roof_the_reason_is_still_what_stops_it_at_the_door(door, foe, why):
    gate = f"{{gate: {{kind: door, at: [8, 5], {door}}}}}"
    wall = f"wall: {{kind: wall, line: [[8, 0], [8, 10]], height: 3, openings: {gate}}}"
    roof = "roof: {kind: floor, rect: {corner: [0, 0], size: [20, 10]}, elevation: 3}"
    assert why_not([wall, roof], others="  guard: {at: [8, 5]}\n" * foe, head="") == why


def test_a_vehicle_climbs_steps_but_not_a_sheer_wall_with_seams_in_it():
    def pile(tread):
        return [box(f"s{it}", 8 + it * tread, 0, 20, 10, f", elevation: {0.9 * it}, height: 0.9") for it in range(3)]

    assert route(pile(0.5), (16, 5), keys="hull: [3, 1], facing: 0", head="").length == near(14 + 2.7)
    assert why_not(pile(0), (16, 5), keys="hull: [3, 1], facing: 0", head="").endswith("which a vehicle cannot make")


def test_it_ends_in_contact_beside_a_friend_who_has_the_nearest_place():
    others = "  foe: {at: [10, 5], base: 25.4}\n  friend: {at: [9, 5], base: 25.4, side: a}\n"
    # The three centres make an equal-sided triangle, and the line to its corner is clear of the foe.
    assert route([], "foe", others=others).length == near(math.hypot(7.5, math.sqrt(0.75)))
    alcove = [box("n", 8, 5.5, 12, 6), box("s", 8, 4, 12, 4.5), box("e", 10.5, 4.5, 12, 5.5)]
    assert why_not(alcove, "foe", others=others).endswith("has room to stand touching it")


def test_contact_is_reached_a_millimetre_short_and_on_one_level():
    foe = "  foe: {at: [10, 5], base: 25.4}\n"
    assert route([], "foe", others=foe, head="").length == near(7 - 2 * HALF_CONTACT)
    assert route([box("roof", 9, 3, 13, 7, ", height: 2")], "foe", others=foe).length == near(7 + 2)
    assert route([], "foe", "[9, 5]", others=foe).moves == 0


def test_a_vehicle_is_as_wide_as_its_hull_climbs_only_low_steps_and_must_fit_at_the_end():
    van = "hull: [3, 1], facing: 0"
    assert route([box("s", 8, 0, 9, 4.5), box("n", 8, 5.5, 9, 10)], (14, 5), keys=van).length == near(12)
    assert route([box("kerb", 8, 0, 9, 10, ", height: 0.9")], (14, 5), keys=van).length == near(13.8)
    assert why_not([box("wall", 8, 0, 9, 10, ", height: 1")], (14, 5), keys=van).endswith("which a vehicle cannot make")
    assert why_not([box("wall", 15, 0, 16, 10)], (14, 5), keys=van).endswith("into 'wall', which blocks")
    assert route([box("wall", 15, 0, 16, 10)], "wall", keys=van).length == near(11.5)


def test_a_base_bridges_a_gap_that_is_narrower_than_itself():
    def roofs(gap):
        return [box("west", 0, 0, 6, 10, ", height: 3"), box("east", 6 + gap, 0, 20, 10, ", height: 3")]

    assert route(roofs(0.99), (12, 5)).length == near(10)
    assert route(roofs(1.01), (12, 5)).length == near(10 + 6)


def test_a_model_in_the_air_keeps_its_height_and_ducks_under_what_hangs_there():
    flying = "base: 25.4, elevation: 2"
    assert route([box("wall", 8, 0, 9, 10, ", height: 1")], (14, 5), keys=flying).length == near(12)
    beam = box("beam", 8, 0, 9, 10, ", elevation: 1.5, height: 9")
    assert route([beam], (14, 5), keys=flying).length == near(12 + 2 + 2)
    assert route([], (5, 9, 1.5)).length == near(5 + 1.5)


def test_it_climbs_through_a_window_that_is_high_enough():
    def wall(height):
        window = f"{{kind: window, from: 4, width: 2, sill: 0.5, height: {height}}}"
        return [f"wall: {{kind: wall, line: [[8, 0], [8, 10]], height: 4, openings: {{window: {window}}}}}"]

    assert [route(wall(it), (14, 5)).length for it in (1.3, 1.2)] == [near(12 + 1), near(12 + 8)]


def test_it_glances_off_a_floors_rim_to_climb_onto_it():
    floor = "floor: {kind: floor, rect: {corner: [0, 0], size: [20, 6]}, elevation: 2.9}"
    # The rim is at 6.5. In its mirror, the end is at (10, 8).
    assert route([floor], (10, 5, 3), "[2, 2]").length == near(math.hypot(8, 6) + 3)


def test_it_crosses_what_is_at_its_own_height():
    woods = "wood: {kind: hedge, circle: {at: [8, 5], diameter: 4}, height: 2}"
    bridge = "bridge: {kind: floor, rect: {corner: [0, 4], size: [20, 2]}, elevation: 2.9}"
    assert route([woods, bridge], (14, 5)).crosses == {"wood": near(4)}
    assert route([woods, bridge], (14, 5, 3), "[2, 5, 3]").crosses == {}
    pond = "pond: {kind: open, circle: {at: [4, 5], diameter: 1}}"
    assert route([pond, bridge], (14, 5, 3), "[2, 5, 3]").crosses == {}
    assert list(route([woods, pond], (14, 5)).crosses) == ["pond", "wood"]


def test_a_model_on_a_floor_that_cannot_be_got_to_is_shut_off_and_not_crowded():
    room = "room: {kind: wall, hollow: true, rect: {corner: [10, 4], size: [2, 2]}, height: 4}"
    floors = [f"f{at}: {{kind: floor, rect: {{corner: [10, 4], size: [2, 2]}}, elevation: {at}}}" for at in (2, 4)]
    assert why_not([room, *floors], "foe", others="  foe: {at: [11, 5, 2.1]}\n") == "it is shut off on every side"


def test_on_a_map_it_goes_through_an_open_door_and_down_a_corridor_one_square_wide(tmp_path):
    walls = [(4, 3), (4, 1), (1, 1), (1, 6), (4, 6), (4, 4)], [(4, 3), (8, 3), (8, 7)], [(4, 4), (7, 4), (7, 7)]

    def imported(is_closed):
        (source := tmp_path / "cellar.dd2vtt").write_bytes(maps.saved(*walls, doors=[((4, 3), (4, 4), is_closed)]))
        out = tmp_path / "cellar.yaml"
        assert run("import", source, "-o", out, "--force").exit_code == 0
        return out.read_text(encoding="utf-8") + "models:\n  m: {at: [2.5, 4.5]}\n"  # the map is 8 deep

    assert "door-1 is closed" in said("route", imported(True), "m", "7.5,1.5")
    # 4.5 along, a quarter circle of about half an inch, and 2.5 down.
    assert skirmish.loads(imported(False)).route("m", (7.5, 1.5)).length == pytest.approx(7 + math.pi / 4, abs=0.05)
