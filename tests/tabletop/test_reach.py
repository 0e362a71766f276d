import pytest

from tests.support.duels import block, fire, guard, hero, table_of


@pytest.mark.parametrize(("x", "outcome"), [(13, "strike"), (13.0000009, "strike"), (13.00001, "out_of_range")])
def test_exactly_at_range_is_in_range(x, outcome):
    shot = fire(table_of(hero(), guard(x)))
    assert (shot.outcome, shot.action_spent) == (outcome, True)


@pytest.mark.parametrize(("millimetres", "in_range"), [(0, True), (1, True), (1.01, False)])
def test_range_0_reaches_a_target_in_contact(millimetres, in_range):
    assert fire(table_of(hero(), guard(1 + millimetres / 25.4)), "cosh").in_range is in_range


@pytest.mark.parametrize(
    ("kind", "in_range"),
    [("barricade", True), ("fence", True), ("hedge", True), ("ruin", False), ("woods", False)],
)
def test_range_0_reaches_across_low_terrain_only(kind, in_range):
    assert fire(table_of(hero(), guard(1.5), block("low", kind, 0.5, -2, 1, 2)), "cosh").in_range is in_range


@pytest.mark.parametrize(
    ("left", "right", "x", "in_range"),
    [(0.5, 1.5, 2, True), (0.5, 1.51, 2.01, False), (0.5, 1, 1.6, False), (0.6, 1.1, 1.6, False)],
    ids=["one inch", "too wide", "the target stands off", "the attacker stands off"],
)
def test_both_must_touch_it_and_be_within_an_inch(left, right, x, in_range):
    assert fire(table_of(hero(), guard(x), block("bags", "barricade", left, -2, right, 2)), "cosh").in_range is in_range


def test_range_0_reaches_through_a_window():
    window = {"kind": "window", "from": 1, "width": 4}
    wall = {"kind": "wall", "line": [[0.75, -3], [0.75, 3]], "width": 0.5, "openings": {"window": window}}
    assert fire(table_of(hero(), guard(1.5)).plus(terrain={"wall": wall}), "cosh").in_range


def test_a_barricade_beside_them_is_not_between_them():
    assert not fire(table_of(hero(), guard(1.5), block("bags", "barricade", -2, 0.5, 4, 1)), "cosh").in_range


def test_touching_different_pieces_is_not_enough():
    fences = block("near", "fence", 0.5, -2, 0.6, 2), block("far", "fence", 1.1, -2, 1.2, 2)
    assert not fire(table_of(hero(), guard(1.7), *fences), "cosh").in_range


def test_between_parallel_hulls_any_of_the_shortest_lines_will_do():
    vans = hero(hull=(2, 4)), guard(2.5, hull=(2, 4), facing=0)
    assert fire(table_of(*vans, block("crate", "barricade", 1, -0.2, 1.5, 0.2)), "cosh").in_range
    assert not fire(table_of(*vans, block("bags", "barricade", 0, 2.02, 3, 3)), "cosh").in_range


@pytest.mark.parametrize(
    ("attack", "x", "close"),
    [
        ("rifle", 12.9, False),
        ("rifle", 12.91, True),
        ("rifle", 13.1, True),
        ("rifle", 13.11, False),
        ("grenade", 9.05, True),
        ("flamer", 9.2, True),
        ("flamer", 9.1, False),
        ("cosh", 1.1, True),
        ("cosh", 1.2, False),
    ],
)
def test_range_is_a_close_call_and_no_doubt(attack, x, close):
    shot = fire(table_of(hero(), guard(x), tolerance=0.1), attack)
    assert (shot.close_calls, shot.doubtful) == (["range"] * close, False)


def test_a_move_that_would_be_illegal_makes_no_close_call():
    # Each has a wall's corner at its shoulder, and a step towards the other would put it 0.053" into the base.
    stops = [block("a", "wall", 0.3, 0.4, 1, 1), block("b", "wall", 12, 0.4, 12.75, 1)]
    assert fire(table_of(hero(), guard(13.05), tolerance=0.1)).close_calls == ["range"]
    assert "range" not in fire(table_of(hero(), guard(13.05), *stops, tolerance=0.1)).close_calls


def test_stated_contact_is_no_close_call():
    assert fire(table_of(hero(), guard(1), tolerance=0.1), "cosh").close_calls == ["range"]
    assert fire(table_of(hero(), guard(1, touching="hero"), tolerance=0.1), "cosh").close_calls == []
    assert fire(table_of(hero(touching="guard"), guard(1), tolerance=0.1), "cosh").close_calls == []


def test_nor_is_stated_contact_with_the_barricade_between_them():
    bags = block("bags", "barricade", 0.5, -2, 1, 2)
    assert "range" in fire(table_of(hero(), guard(1.5, touching="bags"), bags, tolerance=0.1), "cosh").close_calls
    both = hero(touching="bags"), guard(1.5, touching="bags")
    assert fire(table_of(*both, bags, tolerance=0.1), "cosh").close_calls == []
