"""Sight at its edges, with answers worked by hand. Bases have a radius of half an inch unless stated."""

import math

import pytest
import shapely

from tests.support.boards import Disc, Patch, box, carried, model, piece, said, table_of, vehicle

A, B = model("a", 0, 0, facing=0), model("b", 10, 0, facing=180)
both_modes = pytest.mark.parametrize("mode", ["eye", "base"])


def ruling(table, to="b"):
    return table.scenario.measure("a", to)


def explanation(table):
    return said("measure", table.text, "a", "b")


def slit(half_width):
    return piece("top", "wall", box(5, half_width, 6, 4)), piece("bottom", "wall", box(5, -4, 6, -half_width))


@both_modes
@pytest.mark.parametrize(("half_width", "visible"), [(0, False), (5e-7, False), (5e-5, True)])
def test_the_narrowest_slit(mode, half_width, visible):
    assert ruling(table_of(A, B, *slit(half_width), sight_from=mode)).visible is visible


@both_modes
@pytest.mark.parametrize(("clearance", "visible"), [(5e-7, False), (5e-5, True)])
def test_between_two_needles(mode, clearance, visible):
    needles = [Patch(shapely.Polygon([(5, side * clearance), (4.99, side * 4), (5.01, side * 4)])) for side in (1, -1)]
    table = table_of(A, B, piece("top", "wall", needles[0]), piece("bottom", "wall", needles[1]), sight_from=mode)
    assert ruling(table).visible is visible


@pytest.mark.parametrize(("depth", "visible"), [(3, False), (3 - 9e-7, False), (3 - 2e-6, True)])
def test_three_inches_of_woods_to_a_millionth(depth, visible):
    assert ruling(table_of(A, B, piece("strip", "woods", box(4, -5, 4 + depth, 5)))).visible is visible


@both_modes
@pytest.mark.parametrize("degrees", [0, 17, 45, 123.4])
def test_a_seam_between_woods_along_the_line_does_not_leak(mode, degrees):
    halves = piece("left", "woods", box(4, 0, 7, 5)), piece("right", "woods", box(2, -5, 8, 0))
    assert not ruling(carried(table_of(A, B, *halves, sight_from=mode), degrees, (31.7, 5.3))).visible


def test_the_least_woods_may_be_inside_the_view():
    # A strip 2" thick is crossed squarely by the line 2° off the centre, which still meets the target.
    strip = shapely.affinity.rotate(shapely.box(4, -5, 6, 5), 2, origin=(0, 0))
    found = ruling(table_of(A, B, piece("strip", "woods", Patch(strip))))
    assert found.woods == pytest.approx(2, abs=1e-6)
    assert math.degrees(math.atan2(found.line[1][1], found.line[1][0])) == pytest.approx(2, abs=1e-4)


def test_from_the_base_the_least_woods_is_between_the_nearest_points():
    table = table_of(A, model("b", 3.9, 0.3), piece("forest", "woods", box(-9, -9, 9, 9)), sight_from="base")
    assert ruling(table).woods == pytest.approx(math.hypot(3.9, 0.3) - 1, abs=0.01)


def test_from_the_base_a_line_may_leave_the_rim_partway_round():
    # The wood ends at x = 3.2, and a wall makes lines pass above (2, 0.3). Level lines leave the rim at x = 0.4.
    things = piece("wood", "woods", box(-9, -9, 3.2, 9)), piece("wall", "wall", box(0.6, -3, 3.3, 0.3))
    found = ruling(table_of(A, B, *things, sight_from="base"))
    assert found.woods == pytest.approx(2.8, abs=0.01)


def test_the_line_runs_through_the_middle_of_the_widest_opening():
    # The post hides the angles from atan(0.05 / 5.1) to atan(0.1 / 5), and the body spans ±asin(0.05).
    found = ruling(table_of(A, B, piece("post", "wall", box(5, 0.05, 5.1, 0.1))))
    low, high, edge = math.atan(0.05 / 5.1), math.atan(0.1 / 5), math.asin(0.05)
    assert math.atan2(found.line[1][1], found.line[1][0]) == pytest.approx((low - edge) / 2, abs=1e-5)
    assert found.showing == pytest.approx(1 - (high - low) / (2 * edge), abs=1e-4)


def test_a_line_clear_of_woods_is_preferred_to_the_middle():
    found = ruling(table_of(A, B, piece("bush", "woods", box(4, -2, 5, 0.1))))
    middle = (math.atan(0.1 / 4) + math.asin(0.05)) / 2
    assert (found.woods, found.showing) == (0, 1)
    assert math.atan2(found.line[1][1], found.line[1][0]) == pytest.approx(middle, abs=1e-5)


def test_showing_ends_where_the_woods_reach_the_limit():
    # A 2.999" strip is 3" deep at acos(2.999 / 3) from the centre line.
    found = ruling(table_of(A, B, piece("strip", "woods", box(4, -5, 6.999, 5))))
    assert found.showing == pytest.approx(math.acos(2.999 / 3) / math.asin(0.05), abs=0.005)


def test_blocked_by_is_nearest_first_and_the_explanation_is_shorter():
    things = piece("far", "wall", box(7, -3, 8, 3)), piece("bush", "woods", box(2, -1, 3, 1)), model("c", 5, 0.6)
    table = table_of(A, B, *things, model("small", 4, -0.2, 0.2), piece("behind", "wall", box(10.5, -3, 11, 3)))
    assert ruling(table).blocked_by == ["bush", "c", "far"]
    assert "Hidden by far." in explanation(table)


@both_modes
class TestPoints:
    def test_every_model_screens_a_point_except_one_standing_on_it(self, mode):
        table = table_of(A, model("big", 5, 0, 1), sight_from=mode)
        assert ruling(table, (10, 0)).blocked_by == ["big"]
        assert (ruling(table, (5.5, 0)).visible, ruling(table, (5.5, 0)).showing) == (True, 1)
        assert ruling(table, (5.5, 0)).line[1] == (5.5, 0)

    def test_a_line_along_the_outside_of_a_wood_is_not_in_it(self, mode):
        assert ruling(table_of(A, piece("wood", "woods", box(2, 0, 8, 5)), sight_from=mode), (10, 0)).woods == 0

    def test_but_one_along_a_seam_is(self, mode):
        halves = piece("left", "woods", box(2, 0, 8, 5)), piece("right", "woods", box(2, -5, 8, 0))
        assert not ruling(table_of(A, *halves, sight_from=mode), (10, 0)).visible

    def test_under_its_own_base(self, mode):
        table = table_of(A, piece("wall", "wall", box(0.5, -3, 1, 3)), sight_from=mode)
        for spot in [(0, 0), (0.3, 0)]:
            found = ruling(table, spot)
            assert (found.visible, found.in_arc, found.distance, found.woods) == (True, True, 0, 0)

    def test_a_piece_does_not_hide_its_own_nearest_point(self, mode):
        table = table_of(A, piece("shed", "building", box(4, 3, 6, 5)), sight_from=mode)
        found = ruling(table, "shed")
        assert (found.visible, found.distance, found.cover) == (True, pytest.approx(4.5), "none")
        assert ruling(table, (5, 4)).blocked_by == ["shed"]

    def test_a_point_on_a_hill_is_seen_and_one_behind_it_is_not(self, mode):
        table = table_of(A, piece("knoll", "hill", Disc((6, 0), 2)), sight_from=mode)
        assert [ruling(table, (x, 0)).visible for x in (7, 8, 8.1)] == [True, True, False]


def test_a_hill_under_both_bases_but_neither_centre_still_blocks():
    table = table_of(A, model("b", 1.2, 0), piece("ridge", "hill", box(0.1, -3, 1.1, 3)))
    assert ruling(table).blocked_by == ["ridge"]


@both_modes
def test_hulls_flush_against_each_other_and_a_wall(mode):
    vans = vehicle("a", 0, 0, 4, 2, 0), vehicle("b", 4, 0, 4, 2, 0)
    found = ruling(table_of(*vans, piece("wall", "wall", box(-5, 1, 9, 2)), sight_from=mode))
    assert (found.visible, found.distance, found.cover) == (True, 0, "none")


def test_sight_from_the_eye_can_be_one_way():
    table = table_of(A, B, piece("wall", "wall", box(1, -0.2, 1.25, 3)))
    assert not ruling(table).visible
    assert "Sight is one-way: b can see a." in explanation(table)


def test_from_the_base_a_sliver_is_judged_from_where_the_line_starts():
    # The wall hides the eye, but the base's rim reaches 0.3" past its end and sees all of the target.
    leaning = table_of(A, B, piece("wall", "wall", box(1, -0.2, 1.25, 3)), sight_from="base")
    assert (ruling(leaning).showing, "sliver" in explanation(leaning)) == (0, False)
    assert "a sliver of b" in explanation(table_of(A, B, *slit(0.01), sight_from="base"))


def test_the_explanation_says_how_near_it_was():
    woods = piece("strip", "woods", box(4, -5, 7.2, 5))
    why = explanation(table_of(model("a", 0, 0, facing=105), B, woods, piece("bags", "barricade", box(9, -1, 9.4, 1))))
    assert "12° outside the arc" in why  # 15°, less asin(0.05)
    assert 'the best line crosses 3.2" of woods (strip)' in why
    assert 'b is 0.1" (2.5 mm) short of touching bags' in why


@pytest.mark.parametrize(
    ("arc", "at", "in_arc"),
    [(90, (5, 5), True), (90, (5, 6), False), (270, (-5, 5), True), (270, (-5, 4), False), (360, (-5, 0), True)],
)
def test_other_arcs(arc, at, in_arc):
    assert ruling(table_of(model("a", 0, 0, facing=0, arc=arc), model("b", *at))).in_arc is in_arc


def test_a_model_that_is_out_of_action_has_left_the_table():
    found = table_of(A, model("fallen", 5, 0, health=0), B).matrix
    assert (found.ids, found.visible.tolist()) == (["a", "b"], [[False, True], [True, False]])
    assert (found.distance.tolist(), found.cover.tolist()) == ([[0, 9], [9, 0]], [["none", "none"]] * 2)


@both_modes
@pytest.mark.parametrize("models", [[], [A]])
def test_a_table_with_no_pairs(mode, models):
    found = table_of(*models, sight_from=mode).matrix
    assert (found.visible.shape, found.measurements()) == ((len(models),) * 2, [])


@both_modes
def test_far_from_the_origin(mode):
    for half_width, visible in [(0, False), (5e-5, True)]:
        table = carried(table_of(A, B, *slit(half_width), sight_from=mode), 33, (99_000, -99_000))
        assert ruling(table).visible is visible


class TestDoubt:
    BAGS = piece("bags", "barricade", box(9, -2, 9.5, 2))

    def test_contact_by_tape_is_a_close_call(self):
        found = ruling(table_of(A, B, self.BAGS, tolerance=0.1))
        assert (found.cover, found.close_calls, found.doubtful) == ("hard", ["cover"], False)

    def test_contact_that_the_file_states_is_not(self):
        assert ruling(table_of(A, model("b", 10, 0, touching="bags"), self.BAGS, tolerance=0.1)).close_calls == []

    def test_a_sliver_is_doubtful(self):
        # At x = 5 the lowest line is at y = -0.25, and moving either model 0.1" raises it by 0.05".
        found = ruling(table_of(A, B, piece("wall", "wall", box(4.9, -0.23, 5, 3)), tolerance=0.1))
        assert (found.visible, found.doubtful, found.close_calls) == (True, True, ["sight"])

    def test_a_move_into_a_wall_is_skipped(self):
        # Only moving a forwards or b backwards would put b out of arc.
        pair = model("a", 0, 0, facing=0), model("b", -0.45, 8)
        walls = piece("ahead", "wall", box(0.5, -1, 1, 1)), piece("behind", "wall", box(-2, 7, -0.95, 9))
        assert ruling(table_of(*pair, tolerance=0.1)).close_calls == ["arc"]
        assert ruling(table_of(*pair, *walls, tolerance=0.1)).close_calls == []


def thinnest_from_the_base(target, *woods, attacker=A):
    pieces = [piece(f"wood-{number}", "woods", shape) for number, shape in enumerate(woods)]
    assert not ruling(table_of(attacker, target, *pieces)).visible
    return ruling(table_of(attacker, target, *pieces, sight_from="base")).woods


def test_from_the_base_two_round_woods_are_thinnest_where_they_meet():
    # Their common chord lies along y = 0.25, which passes through neither centre and touches neither rim.
    woods = Disc((10, 0.25 + 2.01), 2.5), Disc((10, 0.25 - 2.01), 2.5)
    chord = 2 * math.sqrt(2.5**2 - 2.01**2)
    assert thinnest_from_the_base(model("b", 20, 0), *woods) == pytest.approx(chord, abs=0.01)


def test_from_the_base_a_wood_is_thinnest_between_two_inward_corners():
    hourglass = [(3.51, 5.25), (8.51, 0.25), (3.51, -4.75), (16.49, -4.75), (11.49, 0.25), (16.49, 5.25)]
    waist = 11.49 - 8.51
    assert thinnest_from_the_base(model("b", 20, 0), Patch(shapely.Polygon(hourglass))) == pytest.approx(
        waist, abs=0.01
    )


def test_two_bases_in_woods_see_each_other_from_where_their_rims_are_nearest_the_edge():
    # Each edge is at 45°. Along y = 1/√2 it is 2.9 - 1/√2 from the base's centre, and the rim takes 1/√2 of that.
    west = Patch(shapely.Polygon([(-5, -5), (7.9, -5), (-5, 7.9)]))
    east = Patch(shapely.Polygon([(45, -5), (32.1, -5), (45, 7.9)]))
    found = thinnest_from_the_base(model("b", 40, 0, 1), west, east, attacker=model("a", 0, 0, 1))
    assert found == pytest.approx(2 * (2.9 - math.sqrt(2)), abs=0.01)
