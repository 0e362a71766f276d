import pytest

from tests.support.dungeons import dungeon, hero, hostile
from tests.support.every_route import squares


def beside(square, rows, **keys):
    game = dungeon(rows, **keys)
    return [other for other in squares(rows.split()) if game.measure(square, other).adjacent]


def sees_d2(rows, *walls):
    return dungeon(rows, walls=walls).measure("a1", "d2").visible


@pytest.mark.parametrize(("name", "x", "y"), [("a1", 0, 0), ("z9", 25, 8), ("aa10", 26, 9), ("cv100", 99, 99)])
def test_squares_are_named_as_in_a_spreadsheet(name, x, y):
    only_floor = dungeon(" ".join(["#" * (x + 1)] * y + ["#" * x + "."]))
    found = only_floor.measure(name, name.upper())
    assert (found.from_, found.to, found.distance) == (name, name, 0)


def test_an_open_square_has_eight_neighbours():
    assert beside("b2", "... ... ...") == ["a1", "b1", "c1", "a2", "c2", "a3", "b3", "c3"]


def test_one_wall_beside_a_diagonal_closes_it():
    game = dungeon(".# ..")
    assert not game.measure("a1", "b2").adjacent and not game.measure("b2", "a1").adjacent
    assert game.measure("a1", "b2").distance == 2


def test_a_line_that_touches_a_wall_at_its_corner_is_blocked():
    # From a1 to d2 the line crosses from row 1 to row 2 exactly at the corner of b1, c1, b2 and c2.
    assert not sees_d2("..#. ....")
    assert not sees_d2(".... .#..")
    assert sees_d2("...# #...")


def test_distance_goes_round_walls():
    assert dungeon("....... .#####. .......").measure("c1", "c3").distance == 6
    assert dungeon(".#.").measure("a1", "c1").distance is None


def test_named_spaces_link_and_see_both_ways():
    measure = dungeon({"hall": ["yard", "stair"], "cellar": [], "yard": ["gate"]}, sees={"hall": ["gate"]}).measure
    assert measure("gate", "yard").adjacent and measure("gate", "yard").visible and measure("gate", "hall").visible
    assert not measure("gate", "hall").adjacent and not measure("stair", "yard").visible
    assert measure("stair", "gate").distance == 3


def test_named_spaces_are_in_the_order_of_first_mention():
    links = {"hall": ["yard", "stair"], "cellar": ["hall", "gate"], "gate": ["stair", "yard"]}
    (turn,) = dungeon(links, hero("ann", "gate"), hostile("it", "hall")).hostiles(action="advance").turns
    assert turn.ends == ["yard", "stair", "cellar"]


def test_no_step_touches_a_thin_wall_even_at_its_end():
    # The wall runs down between b2 and c2. Its ends are the corners that b1-c2, c1-b2, b2-c3 and c2-b3 cross.
    rows, walls = ".... .... ....", [("b2", "c2")]
    assert beside("b2", rows, walls=walls) == ["a1", "b1", "a2", "a3", "b3"]
    assert beside("b1", rows, walls=walls) == ["a1", "c1", "a2", "b2"]
    assert dungeon(rows, walls=walls).measure("b2", "c2").distance == 3


def test_a_line_that_touches_the_end_of_a_thin_wall_is_blocked():
    # From a1 to d2 the line passes through the corner of b1, c1, b2 and c2.
    for pair in [("b1", "c1"), ("b2", "c2"), ("b1", "b2"), ("c1", "c2")]:
        assert not sees_d2(".... ....", pair)
    assert sees_d2(".... ....", ("a1", "a2"), ("c1", "d1"))


def test_an_open_door_is_as_if_it_were_not_there():
    closed = dungeon(".. ..", doors={"vault": ("a1", "b1", False)})
    opened, names = closed.open("vault"), ("a1", "b1", "a2", "b2")
    assert all(opened.measure(one, other).adjacent for one in names for other in names if one != other)
    assert opened.measure("a1", "b2").visible
    assert closed.measure("a1", "b1").distance == 3 and not closed.measure("a1", "b2").visible


def test_a_line_between_named_spaces_needs_all_its_doors_open():
    doors = {"outer": ("hall", "nave", False), "inner": ("nave", "crypt", False)}
    sees = {"hall": [("crypt", "outer", "inner"), "nave"]}
    game = dungeon({"hall": ["nave"], "nave": ["crypt"]}, sees=sees, doors=doors)
    assert not game.measure("nave", "hall").visible and not game.measure("nave", "hall").adjacent
    assert not game.open("outer").measure("crypt", "hall").visible
    assert game.open("outer", "inner").measure("crypt", "hall").visible
