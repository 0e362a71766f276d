import random
from itertools import combinations

import pytest
import shapely

from tests.support import gallery
from tests.support.dungeons import hero, hostile, position
from tests.support.gallery import SVG, drawings, labels_in, painted, shape_of
from tests.support.readouts import drawn

ADVANCE = "hostiles --action advance --no-roll"


def words_in(game, line="draw"):
    return set(gallery.words_in(drawn(game, line)))


def writing(picture):
    """The words on the map itself, and where each is."""
    found = drawings(picture)[0].findall(f"{SVG}text")
    return [(each.text, shapely.Point(float(each.get("x")), float(each.get("y")))) for each in found]


def test_other_ends_are_drawn_only_where_the_leader_has_them():
    def legend(board):
        return words_in(position(board, hero("ann", "d1"), hostile("it", "a1")), ADVANCE)

    assert {"Route", "Where it starts", "Where it ends", "Target", "Other legal end"} <= legend(".... ....")
    assert "Other legal end" not in legend(".... ####")


def test_a_hostile_with_no_moves_is_drawn_under_the_action_that_holds_it():
    game = position("...", hero("ann", "c1"), hostile("it", "a1", actions={"hold": ""}))
    assert "hold: it does nothing." in words_in(game, "hostiles --action hold --no-roll")


def test_a_hero_who_is_out_is_not_drawn_and_is_mentioned():
    words = words_in(position("..", hero("ann", "a1", out=True), hero("bob", "b1")))
    assert "B" in words and "A" not in words and "Out of action, and off the board: ann." in words


def test_many_turns_share_a_drawing_and_each_has_its_verdict():
    game = position(" ".join(["." * 40] * 40), hero("ann", "t20"), *(hostile(f"r{n}", f"a{n}") for n in range(1, 11)))
    assert sum(text.endswith("attacks nobody.") for text in words_in(game, ADVANCE)) == 10


def test_a_large_grid_is_cropped_to_what_matters():
    picture = drawn(position(" ".join(["." * 100] * 100)), "measure ax50 bb52")
    names = set(dict(writing(picture)))
    assert {"ax", "50", "bb", "52"} <= names and names.isdisjoint({"a", "1"})
    assert [square.area > 30**2 for square in painted(picture, "From and to")] == [True, True]


@pytest.mark.parametrize("seed", range(8))
def test_no_box_overlaps_another_and_no_link_passes_under_one(seed):
    chance = random.Random(seed)
    names = [f"room-{number}" for number in range(chance.randint(2, 20))]
    links = {name: [it for it in names if it != name and chance.random() < 1.5 / len(names)] for name in names}
    picture = drawn(position(links))
    outlined = [shape_of(it) for it in drawings(picture)[0] if it.get("stroke") and it.get("d", "").endswith("Z")]
    boxes = {name: box for name, at in writing(picture) for box in outlined if box.contains(at)}
    assert boxes.keys() == set(names)
    assert not any(one.intersects(other) for one, other in combinations(boxes.values(), 2))
    joined = set()
    for line in painted(picture, "Linked"):
        ends = frozenset(name for name, box in boxes.items() if line.boundary.distance(box) < 3)
        assert not any(line.intersects(box) for name, box in boxes.items() if name not in ends)
        joined.add(ends)
    assert joined == {frozenset((one, other)) for one in names for other in links[one]}


def test_of_too_many_spaces_those_round_the_turn_are_shown():
    picture = drawn(position({str(number): [str(number + 1)] for number in range(500)}), "measure 250 251")
    shown = dict(writing(picture))
    assert {"240", "260"} <= shown.keys() and len(shown) == 60
    assert any("441" in words for words in gallery.words_in(picture))


def test_initials_are_short_and_never_alike():
    def initials(*ids):
        models = (hostile(id, f"{'abcdefghi'[number]}1") for number, id in enumerate(ids))
        on_the_map = drawings(drawn(position("." * 9, *models)))[0].findall(f"{SVG}text")
        return [each.text for each in on_the_map if each.get("font-weight") == "bold"]

    assert initials("zombie", "rat-1", "rat-2", "scribe", "smith") == ["Z", "R1", "R2", "Sc", "Sm"]
    assert len(set(initials("a", "A", "a1", "a-1", "aa", "?", "!", "1", "11"))) == 9


@pytest.mark.parametrize(
    ("board", "spaces"), [("....", ["a1", "b1", "c1", "d1"]), ({"p": ["q"], "q": ["r"], "r": ["s"]}, "pqrs")]
)
def test_thin_walls_and_doors_are_drawn_and_the_doors_named(board, spaces):
    first, second, third, fourth = spaces
    doors = {"vault": (second, third, False), "<gate>": (third, fourth, True)}
    wanted = {"Thin wall", "Closed door", "Open door", "vault", "<gate>"}
    assert wanted <= words_in(position(board, walls=[(first, second)], doors=doors))
    assert wanted.isdisjoint(words_in(position(board)))


@pytest.mark.parametrize("thin", [True, False])
def test_a_doors_name_leaves_no_gap_in_the_wall_that_it_is_in(thin):
    sides = [(f"j{row}", f"k{row}") for row in range(1, 21) if row != 10]
    rows = ["." * 26 if thin or row == 10 else "." * 10 + "#" + "." * 15 for row in range(1, 21)]
    picture = drawn(position(" ".join(rows), walls=sides * thin, doors={"vault": ("j10", "k10", False)}))
    ((_, name),), (wall,) = labels_in(drawings(picture)[0]), painted(picture, "Thin wall" if thin else "Wall")
    assert not name.intersects(wall)


@pytest.mark.parametrize("pair", [("a1", "b1"), ("b2", "a2"), ("a1", "a2"), ("b2", "b1")])
def test_a_thin_wall_is_drawn_on_the_side_that_its_squares_share(pair):
    picture = drawn(position(".. ..", walls=[pair]), f"measure {' '.join(pair)}")
    (wall,), (one, other) = painted(picture, "Thin wall"), painted(picture, "From and to")
    assert wall.equals(one & other)


def test_a_slain_hostile_is_not_drawn_and_a_hurt_one_has_its_health():
    words = words_in(position("..", hostile("rat", "a1", hurt=1), hostile("ogre", "b1", health=5, hurt=2)))
    assert "R" not in words and {"Slain, and off the board: rat.", "ogre has 3 of 5 health left"} <= words


def test_a_measurement_shows_its_route_and_whether_its_line_is_clear():
    game = position("... ...", doors={"vault": ("a1", "b1", False)})
    assert {"Route", "Blocked line"} <= words_in(game, "measure a1 c1")
    assert {"Route", "Line of sight"} <= words_in(game, "measure a2 c2")
