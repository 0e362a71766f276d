"""No sight leaks out of a room, however sloppily its walls were drawn."""

import math
from itertools import pairwise

import numpy as np
import pytest
import shapely

from tests.support.maps import imported, lines_out_of, seen
from tests.support.sizes import choose_size

SIDE = 12


def sloppy_room(chance):
    """A spiky room with doors. Its walls are in runs whose ends miss, overshoot, repeat and double back."""
    count = chance.integers(5, 11)
    angles = (np.arange(count) + chance.uniform(0, 0.8, count)) * math.tau / count
    corners = SIDE / 2 + chance.uniform(1.5, 5, (count, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    corners = corners.round() if chance.random() < 0.3 else corners
    walls, doors = [[]], []

    def near(point):
        return tuple((point + chance.uniform(-0.033, 0.033, 2) * chance.choice([0, 0.01, 1])).round(6).tolist())

    for start, end in pairwise([*corners, corners[0]]):
        walls[-1] += [near(start)] * chance.integers(1, 3)
        first, last = start + (end - start) * 0.35, start + (end - start) * 0.65
        match chance.integers(5):
            case 0:
                walls[-1].append(near(first))
                doors.append((near(first), near(last), True))
                walls.append([near(last)])
            case 1:
                walls[-1].append(near(end))
                walls.append([])
            case 2:
                walls[-1] += [tuple(last), tuple(first)]
            case 3:
                walls[-1].append(tuple(end + (end - start) * 0.1))
                walls.append([])
    walls[-1].append(near(corners[0]))
    return corners, [wall[:: chance.choice([1, -1])] for wall in walls if len(set(wall)) > 1], doors


def check_room(seed):
    chance = np.random.default_rng(seed)
    corners, walls, doors = sloppy_room(chance)
    the_map = imported(*walls, doors=doors, size=(SIDE, SIDE))
    room = shapely.make_valid(shapely.Polygon(corners * (1, -1) + (0, SIDE)), method="structure")
    joints = np.array([point for line in walls + [door[:2] for door in doors] for point in line]) * (1, -1) + (0, SIDE)
    lines = lines_out_of(room, the_map, joints, chance, radius=0.1)
    assert len(lines) > 10
    assert not any(seen(the_map.text, lines, 0.1, "eye") + seen(the_map.text, lines, 0.1, "base"))


@pytest.mark.parametrize("seed", range(choose_size(12, 25)))
def test_no_sight_leaks_out(seed):
    check_room(seed)


def test_the_search_finds_a_gap_that_is_just_too_wide_to_close():
    the_map = imported([(5, 7), (1, 7), (1, 1), (9, 1), (9, 7), (5.11, 7)])
    lines = lines_out_of(shapely.box(1, 1, 9, 7), the_map, [(5, 1), (5.11, 1)], np.random.default_rng(0), radius=0.1)
    assert any(seen(the_map.text, lines, 0.1))
