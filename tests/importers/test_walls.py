from itertools import pairwise

import pytest
import shapely

import skirmish
from tests.support.maps import ROOM, blockers, board_of, imported, seen
from tests.support.reading import errors, problems

SIDES = [(4, 7), (1, 7), (1, 1), (9, 1), (9, 7), (5, 7)]  # ROOM, less a doorway in the south
OUT_OF_THE_DOOR = [((4.5, 2), (4.5, 0.4))]


def joints(the_map):
    return 0 if the_map.notes[1].startswith("No") else int(the_map.notes[1].split()[1])


def test_the_origin_is_taken_away_and_y_is_flipped():
    the_map = imported([(3, 13), (6, 13), (6, 15)], origin=(2, 12))
    assert the_map.walls == [((1, 7), (4, 7), (4, 5))]
    assert blockers(the_map).bounds == pytest.approx((1, 5, 4.01, 7.01))


def test_a_cropped_export_gives_the_same_scenario():
    wall, door = [(5, 2.50005), (5.123455, 7.619141)], [(5.123455, 7.619141), (5, 8.380859)]

    def moved(line):
        return [(round(x + 21, 6), round(y + 13, 6)) for x, y in line]

    plain = imported(wall, doors=[(*door, True)], size=(10, 10))
    crop = imported(moved(wall), doors=[(*moved(door), True)], size=(10, 10), origin=(21, 13))
    assert plain.text == crop.text


def test_a_square_scales_the_board_and_not_the_thickness():
    the_map = imported([(1, 1), (3, 1)], square=1.5)
    assert board_of(the_map) == (15, 12)
    assert blockers(the_map).bounds == pytest.approx((1.5, 10.49, 4.5, 10.51))


def test_a_large_empty_map_is_not_taken_for_millimetres():
    assert imported(size=(300, 200)).warnings == ""


def test_a_base_walks_a_corridor_one_square_wide_and_turns_its_corner():
    text = imported([(1, 1), (6, 1), (6, 6)], [(1, 2), (5, 2), (5, 6)]).text
    for at in ([1.5, 6.5], [5, 6.5], [5.5, 6.5], [5.5, 6], [5.5, 3]):
        assert problems(f"{text}models: {{hero: {{at: {at}}}}}") == []
    assert errors(f"{text}models: {{hero: {{at: [3, 6.7]}}}}")


def test_the_commented_models_are_ready_to_use():
    text = imported(ROOM).text.replace("# models", "models").replace("#   ", "  ")
    assert skirmish.loads(text).models == ["hero", "guard"]


def test_one_word_opens_a_door():
    text = imported(SIDES, doors=[((4, 7), (5, 7), True)]).text
    opened = text.replace("open: false", "open: true")
    assert seen(text, OUT_OF_THE_DOOR) + seen(opened, OUT_OF_THE_DOOR) == [False, True]


def test_a_slanting_door_leaves_no_sliver_of_wall():
    assert skirmish.loads(imported(doors=[((1, 1), (2.1234, 3.777), False)]).text).terrain == ["door-1"]


def test_an_open_door_does_not_block_even_with_a_wall_under_it():
    the_map = imported(ROOM, doors=[((4, 7), (5, 7), False)])
    assert seen(the_map.text, [*OUT_OF_THE_DOOR, ((3, 2), (3, 0.4))]) == [True, False]
    assert "Took out the wall that ran under 1 door." in the_map.notes


def test_a_wall_that_meets_the_middle_of_a_door_is_not_cut():
    the_map = imported([(4.5, 3), (4.5, 7)], doors=[((4, 7), (5, 7), False)])
    assert the_map.walls == [((4.5, 1), (4.5, 5))]


def test_what_is_outside_is_dropped_and_what_crosses_is_cut():
    the_map = imported([(-2, 2), (2, 4), (2, 20), (30, 20)], [(11, 1), (12, 1)], doors=[((20, 1), (21, 1), True)])
    assert (the_map.walls, the_map.doors) == ([((0, 5), (2, 4), (2, 0))], [])
    assert the_map.notes[2:] == [
        "Dropped 2 wall segments and 1 door outside the map.",
        "Cut 2 wall segments short at the map's edge.",
    ]


def test_a_wall_along_the_edge_is_kept():
    assert imported([(0, -3), (0, 4)]).walls == [((0, 4), (0, 8))]


def test_repeats_and_things_of_no_length_are_dropped():
    doors = [((5, 5), (5, 5), True), ((6, 5), (7, 5), False), ((7, 5), (6, 5), True)]
    the_map = imported([(1, 1), (1, 1), (2, 1)], [(2, 1), (1, 1)], [(3, 3), (3, 3)], [], doors=doors)
    assert the_map.notes == [
        "Made 1 wall and 1 closed door.",
        "No joint needed closing.",
        "Dropped 2 repeated points.",
        "Dropped 2 lines with no length.",
        "Dropped 2 doors that had no width or repeated another.",
    ]


def test_separate_segments_become_one_wall():
    assert len(imported(*pairwise(ROOM)).walls) == 1


@pytest.mark.parametrize(
    ("walls", "doors", "through"),
    [
        ([[(1, 4), (5, 4)], [(5.09, 4), (9, 4)]], [], (5.045, 4)),  # end to end
        ([[(1, 4), (5, 4)], [(5.0001, 4), (9, 4)]], [], (5.00005, 4)),
        ([[(1, 4), (5, 4)], [(5.08, 1), (5.08, 7)]], [], (5.01, 4)),  # end to middle
        ([[(1, 4), (5, 4)]], [((5.06, 4), (7, 4), True)], (5.03, 4)),  # wall to door
        ([], [((3, 4), (5, 4), True), ((5.06, 4), (7, 4), True)], (5.03, 4)),
        ([[(5, 4), (1, 4), (1, 1), (9, 1), (9, 4), (5.004, 4)]], [], (5.002, 4)),  # nearly a ring
        ([[(1, 3), (5, 4), (1, 5)], [(9, 3), (5.05, 4), (9, 5)]], [], (5.025, 4)),  # corner to corner
        ([[(1, 4), (9.95, 4)]], [], (9.98, 4)),  # the board's edge
        ([[(1, 4), (9.97, 4)], [(10.02, 1), (10.02, 7)]], [], (9.98, 4)),  # a wall beyond it
    ],
)
def test_a_near_miss_is_closed_and_counted(walls, doors, through):
    the_map, (x, y) = imported(*walls, doors=doors), through
    assert (joints(the_map), the_map.warnings) == (1, "")
    assert seen(the_map.text, [((x, y - 1), (x, y + 1))], radius=0.005) == [False]


@pytest.mark.parametrize(("gap", "square", "closed"), [(0.1, 1, 0), (0.12, 0.5, 0), (0.09, 3, 1), (1, 1, 0)])
def test_the_limit_is_a_tenth_of_a_square_at_any_scale(gap, square, closed):
    the_map = imported([(1, 4), (5, 4)], [(5 + gap, 4), (9, 4)], square=square)
    x = (5 + gap / 2) * square
    assert joints(the_map) == closed
    assert seen(the_map.text, [((x, 3 * square), (x, 5 * square))]) == [not closed]


def test_an_end_that_overshoots_or_meets_a_slanting_wall_is_no_miss():
    assert joints(imported([(1, 1), (8, 4)], [(2, 6), (2, 1.428571)], [(5, 6), (5, 2.66)])) == 0


def test_even_a_very_narrow_open_door_stays_open():
    the_map = imported([(1, 4), (4.99, 4)], [(5.07, 4), (9, 4)], doors=[((5, 4), (5.06, 4), False)])
    assert joints(the_map) == 2
    assert seen(the_map.text, [((5.03, 3), (5.03, 5))], radius=0.005) == [True]


def test_open_double_doors_have_no_post_between_them():
    the_map = imported(doors=[((3, 4), (5, 4), False), ((5.06, 4), (7, 4), False)])
    assert skirmish.loads(the_map.text).terrain == ["door-1", "door-2"]
    assert [door["open"] for door in the_map.doors] == [True, True]


@pytest.mark.parametrize(
    "line",
    [
        [(1, 4), (8, 4), (1, 4.5)],  # a needle
        [(1, 4), (8, 4), (1, 7)],
        [(1, 4), (8, 4), (3, 4)],  # doubles back
        [(1, 4), (8, 4), (1, 4)],
        [(8, 4), (1, 3), (1, 5), (8, 4)],  # a ring that starts at its sharpest corner
        [(1, 1), (7, 7), (7, 1), (1, 7), (1, 1)],  # crosses itself
        [(1, 4), (1.004, 4), (1.004, 4.004), (1, 4.004), (1, 4)],  # smaller than its own thickness
        [(1, 4), (1.002, 4.003), (5, 4), (5, 4.004), (4.997, 4.004)],
    ],
)
def test_an_awkward_line_is_covered_and_has_no_spike(line):
    walls = blockers(imported(objects=[line]))
    middle = shapely.LineString([(x, 8 - y) for x, y in line])
    assert walls.buffer(1e-6).covers(middle)
    assert middle.buffer(0.025).covers(walls)
