"""Whole turns, worked by hand."""

import pytest

from skirmish import SkirmishError
from tests.support.dungeons import dungeon, hero, hostile, position
from tests.support.readouts import told

TABLE = {"1-3": "hold", "4-9": "advance", "10-12": "charge"}
OWN = {"hold": "", "frenzy": "move weapon weapon", "raid": "move weapon move weapon", "lash": "weapon", "creep": "move"}


def turn(game, action, choose=None, dice=None):
    rolls = None if dice is None else dice.split()
    result = game.hostiles("it", action=action, choose=choose and {"it": choose}, dice=rolls)
    assert not result.unused_dice
    return result.turns[0]


def it(at, **keys):
    return hostile("it", at, actions=OWN, **keys)


def test_of_equal_routes_it_takes_the_straight_one():
    game = dungeon("..... ..... .....", hero("hunter", "e2"), it("a2", move=3))
    assert turn(game, "advance", "d2").route == ["a2", "b2", "c2", "d2"]


def test_it_passes_through_a_hostile_but_not_a_hero():
    ahead = dungeon(".....", hero("hunter", "e1"), it("a1", move=3), hostile("brute", "b1"))
    assert turn(ahead, "advance").route == ["a1", "b1", "c1", "d1"]
    behind = dungeon(".....", hero("hunter", "c1"), it("a1", move=3), hostile("brute", "b1"))
    assert (turn(behind, "advance").route, turn(behind, "advance").targets) == (["a1"], [])


def test_entering_a_space_beside_a_hero_ends_a_move_but_starting_there_does_not():
    # The only way to the free side of the hunter is through the full one, where a Move would have to end.
    links = {"gate": ["near"], "near": ["spot", "far"], "far": ["spot"]}
    models = hero("hunter", "spot"), it("gate", move=2), hostile("brute", "near")
    assert turn(dungeon(links, *models), "advance").ends == ["far"]
    assert turn(dungeon(links, *models, stop_beside_heroes=True), "charge").ends == ["gate"]
    archer = dungeon("....", hero("hunter", "a1"), it("b1", type="ranged"), stop_beside_heroes=True)
    assert turn(archer, "advance").ends == ["c1"]


def test_a_second_move_takes_a_short_cut_that_would_halt_the_first():
    links = {"gate": ["near", "lane"], "near": ["spot", "loft"], "lane": ["stair"], "stair": ["loft"]}
    archer = it("gate", move=3, type="ranged")
    game = dungeon(links, hero("hunter", "spot"), archer, sees={"loft": ["spot"]}, stop_beside_heroes=True)
    assert turn(game, "advance").route == ["gate", "lane", "stair", "loft"]
    assert turn(game, "charge").route == ["gate", "near", "loft"]


def test_a_small_hostile_with_a_dual_weapon_closes_and_a_ranged_one_neither_closes_nor_joins():
    def ends(type):
        others = hostile("rat", "c1", "small"), hostile("bat", "b1", "small")
        return turn(dungeon("....", hero("hunter", "d1"), it("a1", size="small", type=type), *others), "advance").ends

    assert (ends("dual"), ends("ranged")) == (["c1"], ["a1"])


def test_a_hero_with_no_route_is_farthest_but_can_be_shot():
    links, sees = {"hall": ["stair"], "stair": ["loft"], "tower": []}, {"hall": ["tower", "loft"]}
    archer = it("hall", type="ranged", move=0)
    assert (
        turn(dungeon(links, hero("far", "tower"), hero("near", "loft"), archer, sees=sees), "advance").target == "near"
    )
    assert turn(dungeon(links, hero("far", "tower"), archer, sees=sees), "advance").target == "far"
    assert turn(dungeon(links, hero("far", "tower"), it("hall")), "charge").route == ["hall"]


def test_moves_follow_the_rules_though_no_weapon_action_follows():
    found = turn(dungeon(".....", hero("hunter", "e1"), it("d1", type="ranged")), "creep")
    assert (found.ends, found.targets, found.target) == (["c1"], [], None)


def test_a_weapon_action_with_no_move_takes_the_nearest():
    found = turn(dungeon("......", hero("far", "f1"), hero("near", "a1"), it("c1", type="dual")), "lash")
    assert (found.ends, found.targets, found.target) == (["c1"], ["far", "near"], "near")


def test_a_hero_who_goes_out_frees_the_way_for_the_next_run_of_moves():
    game = dungeon("......", hero("first", "c1", grievous=4), hero("second", "e1"), it("a1"))
    found = turn(game, "raid", dice="success fail critical success")
    assert (found.route, found.ends, found.targets) == (["a1", "b1", "c1", "d1"], ["d1"], ["first"])
    assert [(attack.target, attack.damage) for attack in found.attacks] == [("first", 1), ("second", 1)]
    assert found.damage == 2


def test_a_hero_who_goes_out_frees_the_space_for_the_next_hostile():
    game = dungeon("....", hero("first", "c1", grievous=4), hero("second", "d1"), it("b1"), hostile("next", "a1"))
    result = game.hostiles(action="advance", dice=["success", "fail", "fail"])
    assert result.turns[1].route == ["a1", "b1", "c1"]
    assert [(it.wounds, it.grievous, it.out) for it in result.heroes.values()] == [(0, 4, True), (0, 0, False)]


def test_damage_stopped_altogether_ends_only_that_weapon_action():
    found = turn(dungeon("..", hero("hunter", "b1"), it("a1")), "frenzy", dice="success success critical fail")
    assert [attack.damage for attack in found.attacks] == [0, 2]


def test_no_defence_die_without_damage_and_no_dice_without_a_target():
    assert turn(dungeon("..", hero("hunter", "b1"), it("a1", damage=(0, 2))), "lash", dice="success").damage == 0
    assert turn(dungeon("...", hero("hunter", "c1"), it("a1")), "lash", dice="").damage == 0


def test_a_group_rolls_once_and_each_reads_its_own_table():
    keys = {"actions": OWN, "group": "dead"}
    models = (
        hostile("a", "a1", behaviour=TABLE, **keys),
        hostile("loner", "b1", behaviour=TABLE, actions=OWN),
        hostile("b", "c1", behaviour={"1-3": "charge", "4-9": "advance", "10-12": "hold"}, **keys),
    )
    turns = dungeon("...", *models).hostiles(dice=[3, 4]).turns
    assert [(each.behaviour_roll, each.action) for each in turns] == [(3, "hold"), (4, "advance"), (3, "charge")]
    assert [each.hostile for each in dungeon("...", *models).hostiles("dead", action="Hold").turns] == ["a", "b"]


def test_the_same_seed_gives_the_same_turns():
    game = dungeon("....", hero("hunter", "d1"), it("a1", behaviour=TABLE))
    results = [game.hostiles(seed=seed) for seed in range(20)]
    assert results == [game.hostiles(seed=seed) for seed in range(20)]
    assert {result.turns[0].action for result in results} == {"hold", "advance", "charge"}


CROSS = dungeon("... ... ...", hero("west", "a1", grievous=4), hero("east", "c1"), it("b3", move=1))


@pytest.mark.parametrize(
    ("choice", "end", "attacked"),
    [
        (None, "a2", ["west", "west"]),
        ("c2", "c2", ["east", "east"]),
        ("B2", "b2", ["west", "west"]),
        ("b2:east", "b2", ["east", "east"]),
        (":east", "b2", ["east", "east"]),
        ("east", "b2", ["east", "east"]),
        ("b2:west,east", "b2", ["west", "east"]),
        ("b2:,east", "b2", ["west", "east"]),
    ],
)
def test_the_leader_chooses(choice, end, attacked):
    found = turn(CROSS, "frenzy", choice)
    assert (found.route[-1], [attack.target for attack in found.attacks]) == (end, attacked)


def test_a_choice_of_a_hero_lapses_when_the_dice_put_that_hero_out():
    found = turn(CROSS, "frenzy", "b2:west,west", dice="success fail fail")
    assert [attack.target for attack in found.attacks] == ["west", "east"]


def test_one_space_is_for_the_last_run_of_moves_as_ends_is():
    layout = "..... .....", hero("hunter", "e1"), it("a1", move=1)
    game = dungeon(*layout)
    assert turn(game, "raid").ends == ["c1", "c2"]
    assert turn(game, "raid", "c2").route == ["a1", "b1", "c2"]
    assert turn(game, "raid", "b2,c1").route == ["a1", "b2", "c1"]
    steps = told(position(*layout), "hostiles --action raid --no-roll").steps
    assert next(step for step in steps if step.title == "Choice").details == ["--choose it=b1,", "--choose it=b2,"]
    assert turn(game, "raid", "b2,").route == ["a1", "b2", "c1"]


def test_names_may_hold_colons_and_commas():
    game = dungeon({"a:b": ["c,d", "e"], "f": ["c,d", "e"]}, hero("1:30", "f"), it("a:b"))
    assert turn(game, "advance", "c,d:1:30").route == ["a:b", "c,d"]


@pytest.mark.parametrize(
    ("action", "choice", "message"),
    [
        ("advance", "a3", "choose from it=a2:west, it=b2:west, it=b2:east, it=c2:east"),
        ("advance", "a2:east", "it=a2:east is no legal choice"),
        ("advance", "z99", "choose from it=a2:west"),
        ("advance", "b2:eats", "did you mean 'east'"),
        ("advance", "a2,b2", "it has only 1 run of Moves"),
        ("advance", ":", "cannot be empty"),
        ("hold", "b2", "it does not move"),
        ("creep", ":east", "it has no weapon action"),
        ("lash", ":east", "it can attack nobody from b3"),
        ("frenzy", "a2:west,east", "the only one is it=a2:west,west"),
    ],
)
def test_an_illegal_choice_says_what_is_legal(action, choice, message):
    with pytest.raises(SkirmishError, match=message):
        turn(CROSS, action, choice)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ids": ["its"]}, "did you mean 'it'"),
        ({"ids": ["west"]}, "is a hero"),
        ({"ids": ["it", "it"]}, "named twice"),
        ({"action": "chrage"}, "did you mean 'charge'"),
        ({}, "no behaviour table"),
        ({"ids": [], "choose": {"it": "b2"}}, "not taking a turn"),
        ({"action": "advance", "dice": ["critical"]}, "the next is for west's defence d8"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, message):
    with pytest.raises(SkirmishError, match=message):
        CROSS.hostiles(**arguments)


def test_with_no_dice_the_action_must_be_given_or_certain():
    with pytest.raises(SkirmishError, match="depends on its behaviour roll"):
        dungeon(".", it("a1", behaviour=TABLE)).hostiles()
    assert dungeon(".", it("a1", behaviour={"1-12": "charge"})).hostiles().turns[0].action == "charge"
