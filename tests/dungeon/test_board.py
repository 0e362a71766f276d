import pytest

from skirmish.dungeon.board import NO_ROUTE, Partition
from skirmish.dungeon.grid import Grid, square_name, square_named
from skirmish.dungeon.named_spaces import NamedSpaces, SightLine


@pytest.mark.parametrize(("name", "square"), [("a1", (0, 0)), ("z9", (25, 8)), ("aa10", (26, 9)), ("cv100", (99, 99))])
def test_squares_are_named_as_in_a_spreadsheet(name, square):
    assert square_name(*square) == name
    assert square_named(name) == square_named(name.upper()) == square


def test_an_open_square_has_eight_neighbours():
    grid = Grid(["...", "...", "..."])
    assert grid.in_order(grid.neighbours["b2"]) == ["a1", "b1", "c1", "a2", "c2", "a3", "b3", "c3"]


def test_one_wall_beside_a_diagonal_closes_it():
    grid = Grid([".#", ".."])
    assert not grid.adjacent("a1", "b2") and not grid.adjacent("b2", "a1")
    assert grid.distance("a1", "b2") == 2


def test_a_line_that_touches_a_wall_at_its_corner_is_blocked():
    # From a1 to d2 the line crosses from row 1 to row 2 exactly at the corner of b1, c1, b2 and c2.
    assert not Grid(["..#.", "...."]).sees("a1", "d2")
    assert not Grid(["....", ".#.."]).sees("a1", "d2")
    assert Grid(["...#", "#..."]).sees("a1", "d2")


def test_distance_goes_round_walls():
    grid = Grid([".......", ".#####.", "......."])
    assert grid.distance("c1", "c3") == 6
    assert Grid([".#."]).distance("a1", "c1") == NO_ROUTE


def test_named_spaces_link_and_see_both_ways_in_the_order_of_first_mention():
    board = NamedSpaces({"hall": ["yard", "stair"], "cellar": [], "yard": ["gate"]}, [SightLine("hall", "gate")])
    assert list(board.spaces) == ["hall", "yard", "stair", "cellar", "gate"]
    assert board.adjacent("gate", "yard") and board.sees("gate", "yard") and board.sees("gate", "hall")
    assert not board.adjacent("gate", "hall") and not board.sees("stair", "yard")
    assert board.distance("stair", "gate") == 3


def test_no_step_touches_a_thin_wall_even_at_its_end():
    # The wall runs down between b2 and c2. Its ends are the corners that b1-c2, c1-b2, b2-c3 and c2-b3 cross.
    grid = Grid(["....", "....", "...."], [Partition(("b2", "c2"))])
    assert grid.in_order(grid.neighbours["b2"]) == ["a1", "b1", "a2", "a3", "b3"]
    assert grid.in_order(grid.neighbours["b1"]) == ["a1", "c1", "a2", "b2"]
    assert grid.distance("b2", "c2") == 3


def test_a_line_that_touches_the_end_of_a_thin_wall_is_blocked():
    # From a1 to d2 the line passes through the corner of b1, c1, b2 and c2.
    for pair in [("b1", "c1"), ("b2", "c2"), ("b1", "b2"), ("c1", "c2")]:
        assert not Grid(["....", "...."], [Partition(pair)]).sees("a1", "d2")
    assert Grid(["....", "...."], [Partition(("a1", "a2")), Partition(("c1", "d1"))]).sees("a1", "d2")


def test_an_open_door_is_as_if_it_were_not_there():
    closed = Grid(["..", ".."], [Partition(("a1", "b1"), "vault")])
    assert closed.distance("a1", "b1") == 3 and not closed.sees("a1", "b2")
    assert closed.with_doors({"vault": True}).neighbours == Grid(["..", ".."]).neighbours
    assert closed.with_doors({"vault": True}).sees("a1", "b2") and not closed.sees("a1", "b2")


def test_a_line_between_named_spaces_needs_all_its_doors_open():
    doors = [Partition(("hall", "nave"), "outer"), Partition(("nave", "crypt"), "inner")]
    lines = [SightLine("hall", "crypt", ("outer", "inner")), SightLine("hall", "nave")]
    board = NamedSpaces({"hall": ["nave"], "nave": ["crypt"]}, lines, doors)
    assert not board.sees("nave", "hall") and not board.adjacent("nave", "hall")
    assert not board.with_doors({"outer": True}).sees("crypt", "hall")
    assert board.with_doors({"outer": True, "inner": True}).sees("crypt", "hall")
