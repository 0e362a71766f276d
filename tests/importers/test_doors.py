"""However a map draws a door, it is one door: shut it seals its room, and one word opens it."""

import cmath
from itertools import pairwise

import numpy as np
import pytest
import shapely

from tests.support.maps import ROOM, imported, lines_out_of, seen

SIDES = [(4, 7), (1, 7), (1, 1), (9, 1), (9, 7), (5, 7)]  # ROOM, less a doorway in the south
OUT_OF_THE_DOOR = [((4.5, 2), (4.5, 0.4))]
SLAB = [(4, 6.9), (5, 6.9), (5, 7.1), (4, 7.1), (4, 6.9)]
DRAWINGS = {
    "twice": [((4, 7), (5, 7)), ((5.0003, 7), (4.0003, 7))],
    "twice, askew": [((4, 7), (5, 7)), ((4, 7.03), (5, 6.98))],
    "on both faces": [((4, 6.92), (5, 6.92)), ((4, 7.08), (5, 7.08))],
    "in a frame": [((4, 7), (5, 7)), ((4.1, 7), (4.9, 7))],
    "two leaves in a frame": [((4, 7), (5, 7)), ((4, 7), (4.5, 7)), ((4.5, 7), (5, 7))],
    "overlapping": [((4, 7), (4.8, 7)), ((4.2, 7), (5, 7))],
    "outlined": list(pairwise(SLAB)),
    "outlined, less one end": list(pairwise(SLAB[:-1])),
    "outlined thinly": list(pairwise([(4, 6.98), (5, 6.98), (5, 7.02), (4, 7.02), (4, 6.98)])),
    "with a handle": list(pairwise([(4, 6.9), (5, 6.9), (5, 7.1), (4.7, 7.3), (4.5, 7.1), (4, 7.1)])),
    "as a lens": list(pairwise([(4, 7), (4.5, 6.8), (5, 7), (4.5, 7.2), (4, 7)])),
}


def shut(portals):
    return [(*ends, True) for ends in portals]


def opened(the_map):
    return the_map.text.replace("open: false", "open: true")


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize("room", [SIDES, ROOM], ids=["doorway", "wall under it"])
@pytest.mark.parametrize("among_objects", [False, True])
def test_it_is_one_door(drawing, room, among_objects):
    the_map = imported(*[room] * (not among_objects), objects=[room] * among_objects, doors=shut(DRAWINGS[drawing]))
    assert (len(the_map.doors), the_map.warnings) == (1, "")
    assert seen(the_map.text, OUT_OF_THE_DOOR) + seen(opened(the_map), OUT_OF_THE_DOOR) == [False, True]


def flip(points):
    return np.array(points) * (1, -1) + (0, 14)


def check_turned_room(drawing, seed):
    """Turned any way, with every end a little off."""
    chance = np.random.default_rng(seed)
    turn, slip = cmath.rect(1, chance.uniform(0, 7)), chance.choice([0, 0.001, 0.015])

    def moved(line, slip=slip):
        spots = [(complex(x - 5, y - 4) + complex(*chance.uniform(-slip, slip, 2))) * turn + 7 + 7j for x, y in line]
        return [(spot.real, spot.imag) for spot in spots]

    short = [(3.95, 7), *SIDES[1:-1], (5.05, 7)]
    portals = map(moved, DRAWINGS[drawing])
    the_map = imported(moved([SIDES, ROOM, short][seed % 3]), doors=shut(portals), size=(14, 14))
    assert len(the_map.doors) == 1
    room = shapely.Polygon(flip(moved(ROOM, 0)))
    lines = lines_out_of(room, the_map, flip(moved([(3.97, 7), (4, 7), (5, 7), (5.03, 7)], 0)), chance, 0.1)
    door = shapely.LineString(flip(moved([(4, 7), (5, 7)], 0)))
    lines = [line for line in lines if not door.dwithin(shapely.MultiPoint(line), 0.35)]  # nobody inside the door
    assert len(lines) > 10
    assert not any(seen(the_map.text, lines, 0.1))
    assert seen(opened(the_map), [flip(moved([(4.5, 6), (4.5, 8)], 0))]) == [True]


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize("seed", range(3))
def test_it_seals_its_room_at_any_angle(drawing, seed):
    check_turned_room(drawing, seed)


def test_an_outlined_door_is_joined_to_walls_that_it_stops_short_of():
    the_map = imported([(3.93, 2), (3.93, 7.8)], [(5.07, 2), (5.07, 7.8)], doors=shut(pairwise(SLAB)))
    assert seen(the_map.text, [((x, 2), (x, 0.5)) for x in (3.965, 5.035)], radius=0.005) == [False, False]


def test_an_outlined_door_on_the_edge_of_the_map_is_still_one():
    the_map = imported(doors=shut(pairwise(SLAB)), size=(10, 7))
    assert [len(imported(doors=shut(pairwise(SLAB)), origin=(0, 7)).doors), len(the_map.doors)] == [1, 1]


def test_it_is_closed_if_any_of_its_portals_is():
    doors = [imported(doors=[((4, 7), (5, 7), False), ((4.1, 7), (4.9, 7), it)]).doors for it in (False, True)]
    assert [door["open"] for (door,) in doors] == [True, False]


@pytest.mark.parametrize(
    "portals",
    [
        [((3, 4), (4.05, 4)), ((4, 4), (5, 4))],  # a double door
        [((3, 4), (3.2, 4.01)), ((3.2, 4.01), (3.4, 4))],  # a tiny one
        [((3, 4), (4, 4)), ((4, 4), (4, 5))],  # round a corner
        [((3, 4), (4, 4)), ((3, 5), (4, 5))],  # across a corridor
        list(pairwise([(3, 4), (4, 4), (4, 5), (3, 5), (3, 4)])),  # a cage
        list(pairwise([(3, 4), (3.3, 4.3), (4.3, 4.3), (4.6, 4)])),  # a bay window
    ],
)
def test_different_doors_stay_apart(portals):
    assert len(imported(doors=shut(portals)).doors) == len(portals)


def test_a_wall_that_just_misses_the_door_is_cut_and_joined_to_it():
    the_map = imported(ROOM, doors=[((4, 7.06), (5, 7.06), True)])
    along_the_gap = [((3, 0.97), (4.5, 0.97))]
    assert seen(the_map.text, along_the_gap, radius=0.005) + seen(opened(the_map), OUT_OF_THE_DOOR) == [
        False,
        True,
    ]


def test_a_crate_that_only_stands_near_a_door_stays_whole():
    crate = [(3.4, 6.94), (4.2, 6.94), (4.2, 6), (3.4, 6), (3.4, 6.94)]
    (outline,) = imported(objects=[crate], doors=[((4, 7), (5, 7), False)]).objects
    assert shapely.LineString(outline).length == pytest.approx(2 * (0.8 + 0.94))
