import pytest

import skirmish
from tests.support.boards import said
from tests.support.games import skirmish_text

SHOOT = "{attack: rifle, to: guard}"
PUNCH = "{attack: cosh, to: thug}"
STEP = "{move: {at: [0, -2]}}"
HIT = "dice: [1, 6]"
ON_TRUST = "conventions: {move: unlimited}\n"
SHED = "terrain: {shed: {kind: building, rect: {at: [0, -5], size: [2, 2]}}}\n"


def game(*activations, dice=None, seed=None, **keys):
    return skirmish.loads(skirmish_text(*activations, **keys)).play(dice=dice, seed=seed)


def after(*activations, **keys):
    scenario = skirmish.loads(skirmish_text(*activations, **keys))
    return scenario.after(scenario.play())


def reasons(*activations, **keys):
    return [action.reason for action in game(*activations, **keys).actions]


def plus(action, keys):
    return f"{action[:-1]}, {keys}}}"


@pytest.mark.parametrize("third", ["aim", STEP, PUNCH, SHOOT, plus(SHOOT, "card: true")])
def test_a_model_has_two_actions_and_a_card_gives_no_more(third):
    assert reasons(f"aim, aim, {third}") == [None, None, "no_actions_left"]


def test_the_convention_sets_the_number_of_actions():
    assert reasons("aim, aim, aim, aim", rest="conventions: {actions: 3}") == [None, None, None, "no_actions_left"]


def test_a_weakened_model_has_one_action_whatever_the_convention():
    hero = "at: [0, 0], statuses: [weakened]"
    assert reasons("aim, aim", hero=hero, rest="conventions: {actions: 3}") == [None, "no_actions_left"]


@pytest.mark.parametrize(("own_roll", "second"), [("1, 6", "no_actions_left"), ("6, 1", None)])
def test_a_model_weakened_by_its_own_blast_loses_its_second_action(own_roll, second):
    assert reasons(f"{{attack: gas, to: thug, dice: [{own_roll}, 6, 1]}}, {STEP}") == [None, second]


def test_each_activation_starts_afresh():
    assert reasons(f"{PUNCH}, aim", f"{SHOOT}, aim", SHOOT) == [None] * 5


@pytest.mark.parametrize(
    ("actions", "second"),
    [
        (f"{PUNCH}, {SHOOT}", "mixed_attacks"),
        (f"{SHOOT}, {PUNCH}", "mixed_attacks"),
        (f"{SHOOT}, {SHOOT}", "second_ranged_action"),
        (f"{SHOOT}, {{attack: gas, to: guard}}", "second_ranged_action"),
        (f"{PUNCH}, {PUNCH}", None),
        (f"{PUNCH}, {plus(SHOOT, 'card: true')}", None),
        (f"{SHOOT}, {plus(PUNCH, 'card: true')}", None),
        (f"{SHOOT}, {plus(SHOOT, 'card: true')}", None),
        (f"{plus(SHOOT, 'card: true')}, {SHOOT}", "second_ranged_action"),
    ],
)
def test_the_limits_on_attacks_and_the_card_that_waives_them(actions, second):
    assert reasons(actions) == [None, second]


def test_a_refused_attack_spends_nothing_and_is_no_attack():
    assert reasons(f"{SHOOT}, {PUNCH}, {PUNCH}", guard="at: [-7, 0]") == ["out_of_arc", None, None]


def test_an_attack_out_of_range_is_spent_and_counts():
    first, second, *rest = game(f"{SHOOT}, {SHOOT}, aim, aim", guard="at: [20, 0]").actions
    assert (first.outcome, first.action_spent, second.reason) == ("out_of_range", True, "second_ranged_action")
    assert [action.reason for action in rest] == [None, "no_actions_left"]


@pytest.mark.parametrize(
    ("before", "keys", "bonus"),
    [
        ("", "", 0),
        ("aim,", "", 1),
        ("aim, aim,", "", 1),
        (f"aim, {STEP},", "", 0),
        (f"{STEP}, aim,", "", 1),
        ("aim, {attack: rifle, to: shed},", "", 1),
        ("aim, {move: {at: [0, -5]}},", "", 1),
        ("aim, {attack: rifle, to: thug, doubt: true, dice: [1]},", "", 1),
        (f"aim, {SHOOT},", ", card: true", 0),
        (f"aim, {PUNCH},", ", card: true", 0),
        ("", ", aim: true", 1),
        ("aim,", ", aim: true", 1),
    ],
)
def test_aiming_helps_only_the_ranged_attack_that_directly_follows(before, keys, bonus):
    shot = game(f"{before} {plus(SHOOT, 'dice: [3, 3]' + keys)}", rest=SHED + "conventions: {actions: 3}").actions[-1]
    assert shot.rolls[0].strike_roll == 7 + 3 + bonus


def test_aiming_helps_no_melee_attack_and_ends_with_the_activation():
    assert game(f"aim, {plus(PUNCH, 'dice: [3, 3]')}").actions[-1].rolls[0].strike_roll == 10
    assert game("aim", plus(SHOOT, "dice: [3, 3]")).actions[-1].rolls[0].strike_roll == 10


def test_saying_that_an_attack_is_aimed_spends_no_action_on_it():
    assert reasons(f"{STEP}, {plus(SHOOT, 'aim: true')}") == [None, None]


def test_a_lost_doubt_roll_stands_for_that_target_until_the_activation_ends():
    lost = plus(SHOOT, "doubt: true, dice: [3]")
    again = plus(SHOOT, "doubt: true, card: true, dice: [6]")
    result = game(f"{lost}, {again}, {STEP}, {SHOOT}, {{attack: rifle, to: thug}}", SHOOT)
    lost_roll = "lost_doubt_roll"
    assert [action.reason for action in result.actions] == [lost_roll, lost_roll, None, lost_roll, None, None]
    assert result.actions[1].unused_dice == ["6"]


def test_a_lost_doubt_roll_stands_for_a_point():
    throws = "{attack: gas, to: [5, 0], doubt: true, dice: [1]}, {attack: gas, to: [5, 0]}, {attack: gas, to: [5, 1]}"
    assert reasons(throws) == ["lost_doubt_roll", "lost_doubt_roll", None]


def test_a_doubt_die_that_is_not_rolled_decides_and_spends_nothing():
    actions = f"{plus(SHOOT, 'doubt: true')}, aim, {SHOOT}"
    assert [action.outcome for action in game(actions).actions] == ["in_doubt", "done", "strike"]
    assert said("play", skirmish_text(actions), "--no-roll").count("Not rolled, so play goes on") == 2


def test_a_model_out_of_action_stops_screening_and_frees_its_place():
    into_its_place = "{move: {at: [3, 0]}}"
    result = game(
        f"{SHOOT}, {into_its_place}, {{attack: rifle, to: thug, {HIT}}}",
        f"{SHOOT}, {into_its_place}",
        thug="at: [3, 0], health: 1",
    )
    assert [action.reason for action in result.actions] == ["no_sight", "illegal_position", None, None, None]
    assert result.models["thug"].health == 0


def test_a_model_out_of_action_can_do_nothing_and_is_no_target():
    result = reasons(
        f"{plus(SHOOT, HIT)}, {{move: {{at: [7, 0]}}}}",
        ("guard", f"aim, {STEP}, {{attack: rifle, to: hero}}"),
        SHOOT,
        guard="at: [7, 0], health: 1",
        rest=ON_TRUST,
    )
    assert result == [None, None, *["out_of_action"] * 4]


def test_a_stunned_model_cannot_strike_or_move_but_may_aim():
    thug = ("thug", "{attack: cosh, to: hero}, {move: {at: [5, 5]}}, aim")
    assert reasons(plus(PUNCH, HIT), thug) == [None, "stunned", "stunned", None]


def test_effects_add_up_from_one_attack_to_the_next():
    result = game(f"{plus(PUNCH, HIT)}, {plus(PUNCH, 'dice: [1]')}")
    assert (result.actions[1].rolls[0].defence_dice, result.actions[1].rolls[0].defence_roll) == ([], 7)
    assert vars(result.models["thug"]) == {"health": 1, "statuses": ["stunned"]}


def test_an_unlimited_move_is_of_any_length_and_may_cross_anything():
    move, shot = game(f"{{move: {{at: [-30, -40]}}}}, {SHOOT}", rest=SHED + ON_TRUST).actions
    assert (move.outcome, move.at, move.facing, move.distance) == ("done", (-30, -40), 0, 50)
    assert shot.distance == pytest.approx((37**2 + 40**2) ** 0.5 - 1)
    assert reasons("{move: {at: [0, -10]}}", rest=SHED + ON_TRUST) == [None]
    assert reasons("{move: {at: [0, -10]}}", rest=SHED) == ["too_far"]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("at: [0, -5]", "illegal_position"),
        ("at: [6.5, 0]", "illegal_position"),
        ("at: {from: guard, distance: 100000, bearing: 0}", "illegal_position"),
        ("at: [4, 0], touching: guard", "too_far_to_touch"),
    ],
)
def test_a_move_that_is_refused_leaves_the_model_where_it_was(move, reason):
    actions = f"{{move: {{{move}, facing: 90}}}}, aim, aim"
    result = game(actions, rest=SHED)
    refused = result.actions[0]
    assert [action.reason for action in result.actions] == [reason, None, None]
    assert (refused.at, refused.facing, refused.distance, refused.action_spent) == ((0, 0), 0, 0, False)
    assert after(actions, rest=SHED).model("hero").at == (0, 0)


def test_a_move_must_end_on_the_board():
    moves = "{move: {at: [9.8, 5]}}, {move: {at: [9.5, 5]}}"
    keys = {"hero": "at: [5, 5]", "guard": "at: [7, 1]", "rest": "board: {width: 10, depth: 10}"}
    assert reasons(moves, **keys) == ["illegal_position", None]


def test_a_move_is_measured_from_models_as_they_then_stand():
    move = "{move: {at: {from: guard, distance: 2, bearing: south}, facing: guard}}"
    hero = after(("guard", "{move: {at: [10, 10]}}"), move, ("guard", "{move: {at: [20, 7]}}"), rest=ON_TRUST).model(
        "hero"
    )
    assert (*hero.at, hero.facing) == pytest.approx((10, 7, 90))


def test_a_move_ends_contact_both_ways_and_a_turn_on_the_spot_does_not():
    keys = {"thug": "at: [0.6, 0.9], touching: hero"}
    assert after(STEP, **keys).model("thug").touching is None
    assert after(("thug", STEP), **keys).model("thug").touching is None
    turns = after("{move: {facing: 90}}", ("thug", "{move: {facing: 90}}"), **keys)
    assert turns.model("thug").touching == "hero"


@pytest.mark.parametrize("at", ["at: [5.5, 0], ", ""])
def test_a_move_can_end_in_contact(at):
    move, blow = game(f"{{move: {{{at}touching: guard}}}}, {{attack: cosh, to: guard}}", thug="at: [0, 5]").actions
    assert (*move.at, move.distance, blow.outcome) == pytest.approx((6, 0, 6, "strike"), abs=1e-3)


def test_a_hull_turns_with_its_facing_and_needs_the_room():
    van = {"van": "at: [7, 2], facing: 0, hull: [4, 2]"}
    turn = ("van", "{move: {facing: north}}")
    assert reasons(turn, **van) == ["illegal_position"]
    result = game(("guard", "{move: {at: [7, -5]}}"), turn, ("guard", "{attack: rifle, to: van}"), **van)
    assert result.actions[-1].distance == pytest.approx(7 - 2 - 0.5)


def test_an_action_uses_its_own_dice_and_the_others_share_one_source():
    result = game(SHOOT, plus(SHOOT, "dice: [6, 1, 2]"), SHOOT, dice=[5, 4, 3, 2, 1])
    faces = [(*shot.rolls[0].defence_dice, *shot.rolls[0].strike_dice) for shot in result.actions]
    assert faces == [(5, 4), (6, 1), (3, 2)]
    assert ([shot.unused_dice for shot in result.actions], result.unused_dice) == ([[], ["2"], []], ["1"])


def test_the_same_seed_gives_the_same_game():
    orders, guard = [SHOOT] * 8, "at: [7, 0], health: 9"
    first, again, other = (game(*orders, seed=seed, guard=guard) for seed in (1, 1, 2))
    assert first == again
    assert [shot.rolls for shot in first.actions] != [shot.rolls for shot in other.actions]
    assert len({str(shot.rolls) for shot in first.actions}) > 1


def test_an_action_with_a_seed_rolls_the_same_in_every_game():
    first, second = (game(plus(SHOOT, "seed: 5"), seed=seed).actions[0] for seed in (1, None))
    assert first == second
    assert (first.seed, len(first.rolls)) == (5, 1)


@pytest.mark.parametrize(("keys", "dice"), [("dice: [3]", [1, 1]), ("card: false", [3]), ("dice: []", [1, 1])])
def test_too_few_dice_is_an_error_at_the_action(keys, dice, tmp_path):
    (file := tmp_path / "game.yaml").write_text(skirmish_text(f"aim, {plus(SHOOT, keys)}"), encoding="utf-8")
    with pytest.raises(skirmish.ScenarioError, match=r"game.yaml:12:34: error: too few dice.* \[cannot-rule\]"):
        skirmish.load(file).play(dice=dice)
