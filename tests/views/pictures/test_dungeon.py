import random
from itertools import combinations
from xml.etree import ElementTree

import pytest
import shapely

from skirmish.dungeon.grid import Grid
from skirmish.dungeon.measure import measure
from skirmish.dungeon.named_spaces import NamedSpaces
from skirmish.dungeon.turns import take_turns
from skirmish.views.pictures.dungeon import board_picture, measurement_picture, turns_picture
from skirmish.views.pictures.dungeon.rooms import MOST_SHOWN, RoomsMap
from skirmish.views.pictures.dungeon.scene import Scene, initials
from skirmish.views.pictures.dungeon.squares import SquaresMap
from tests.support.dungeons import hero, hostile, position


def words_in(picture):
    return {each.text for each in ElementTree.fromstring(picture).iter("{http://www.w3.org/2000/svg}text")}


def test_other_ends_are_drawn_only_where_the_leader_has_them():
    def legend(board):
        game = position(board, hero("ann", "d1"), hostile("it", "a1"))
        return words_in(turns_picture(game, take_turns(game, action="advance").turns))

    assert {"Route", "Where it starts", "Where it ends", "Target", "Other legal end"} <= legend(".... ....")
    assert "Other legal end" not in legend(".... ####")


def test_a_hostile_with_no_moves_is_drawn_under_the_action_that_holds_it():
    game = position("...", hero("ann", "c1"), hostile("it", "a1", actions={"hold": ""}))
    assert "hold: it does nothing." in words_in(turns_picture(game, take_turns(game, action="hold").turns))


def test_a_hero_who_is_out_is_not_drawn_and_is_mentioned():
    words = words_in(board_picture(position("..", hero("ann", "a1", out=True), hero("bob", "b1"))))
    assert "B" in words and "A" not in words and "Out of action, and off the board: ann." in words


def test_many_turns_share_a_drawing_and_each_has_its_verdict():
    game = position(" ".join(["." * 40] * 40), hero("ann", "t20"), *(hostile(f"r{n}", f"a{n}") for n in range(1, 11)))
    words = words_in(turns_picture(game, take_turns(game, action="advance").turns))
    assert sum(text.endswith("attacks nobody.") for text in words) == 10


def test_a_large_grid_is_cropped_to_what_matters():
    cropped = SquaresMap(Grid(["." * 100] * 100), ["ax50", "bb52"])
    assert cropped.shows("ax50") and cropped.shows("bb52") and not cropped.shows("a1")
    assert cropped.area("ax50").area > 30**2


@pytest.mark.parametrize("seed", range(8))
def test_no_box_overlaps_another_and_no_link_passes_under_one(seed):
    chance = random.Random(seed)
    names = [f"room-{number}" for number in range(chance.randint(2, 20))]
    links = {name: [it for it in names if it != name and chance.random() < 1.5 / len(names)] for name in names}
    drawn = RoomsMap(NamedSpaces(links, {}))
    boxes = {name: drawn.area(name) for name in names}
    assert not any(one.intersects(other) for one, other in combinations(boxes.values(), 2))
    for name, other in ((one, other) for one in names for other in links[one]):
        line = drawn.line(name, other)
        assert not any(line.intersects(box) for third, box in boxes.items() if third not in (name, other))
        assert (
            line.interpolate(0).distance(boxes[name]) < 3 and line.interpolate(line.length).distance(boxes[other]) < 3
        )


def test_of_too_many_spaces_those_round_the_turn_are_shown():
    drawn = RoomsMap(NamedSpaces({str(number): [str(number + 1)] for number in range(500)}, {}), ["250"])
    assert drawn.shows("240") and drawn.shows("260") and drawn.left_out == 501 - MOST_SHOWN


def test_initials_are_short_and_never_alike():
    assert list(initials(["zombie", "rat-1", "rat-2", "scribe", "smith"]).values()) == ["Z", "R1", "R2", "Sc", "Sm"]
    awkward = ["a", "A", "a1", "a-1", "aa", "?", "!", "1", "11"]
    assert len(set(initials(awkward).values())) == len(awkward)


@pytest.mark.parametrize(
    ("board", "spaces"), [("....", ["a1", "b1", "c1", "d1"]), ({"p": ["q"], "q": ["r"], "r": ["s"]}, "pqrs")]
)
def test_thin_walls_and_doors_are_drawn_and_the_doors_named(board, spaces):
    first, second, third, fourth = spaces
    doors = {"vault": (second, third, False), "<gate>": (third, fourth, True)}
    wanted = {"Thin wall", "Closed door", "Open door", "vault", "<gate>"}
    assert wanted <= words_in(board_picture(position(board, walls=[(first, second)], doors=doors)))
    assert wanted.isdisjoint(words_in(board_picture(position(board))))


@pytest.mark.parametrize("thin", [True, False])
def test_a_doors_name_leaves_no_gap_in_the_wall_that_it_is_in(thin):
    sides = [(f"j{row}", f"k{row}") for row in range(1, 21) if row != 10]
    rows = ["." * 26 if thin or row == 10 else "." * 10 + "#" + "." * 15 for row in range(1, 21)]
    game = position(" ".join(rows), walls=sides * thin, doors={"vault": ("j10", "k10", False)})
    scene = Scene(game, game, [], ())
    (backing,) = (rect for label in scene.painted().elements for rect in label.iter("rect"))
    x, y, width, height = (float(backing.get(key)) for key in ("x", "y", "width", "height"))
    assert not any(shapely.box(x, y, x + width, y + height).intersects(scene.map.across(*side)) for side in sides)


@pytest.mark.parametrize("pair", [("a1", "b1"), ("b2", "a2"), ("a1", "a2"), ("b2", "b1")])
def test_a_thin_wall_is_drawn_on_the_side_that_its_squares_share(pair):
    squares = SquaresMap(Grid(["..", ".."]))
    assert squares.across(*pair).equals(squares.area(pair[0]).intersection(squares.area(pair[1])))


def test_a_slain_hostile_is_not_drawn_and_a_hurt_one_has_its_health():
    game = position("..", hostile("rat", "a1", hurt=1), hostile("ogre", "b1", health=5, hurt=2))
    words = words_in(board_picture(game))
    assert "R" not in words and {"Slain, and off the board: rat.", "ogre has 3 of 5 health left"} <= words


def test_a_measurement_shows_its_route_and_whether_its_line_is_clear():
    game = position("... ...", doors={"vault": ("a1", "b1", False)})
    assert {"Route", "Blocked line"} <= words_in(measurement_picture(measure(game, "a1", "c1")))
    assert {"Route", "Line of sight"} <= words_in(measurement_picture(measure(game, "a2", "c2")))
