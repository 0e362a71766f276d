"""Moves that obey `move`, and recovering. Bases are 1" across, and `contact` is too small to count."""

import math

import pytest

import skirmish
from tests.support.boards import on_file, said
from tests.support.commands import run_json

YARD = """\
conventions: {{contact: 0.001mm, {conventions}}}
board: {{width: 30, depth: 20}}
terrain:
  wall: {{kind: wall, polygon: [[10, 0], [11, 0], [11, 10], [10, 10]]}}
  cell: {{kind: wall, rect: {{corner: [2, 12], size: [4, 4]}}, hollow: true,
    openings: {{gate: {{kind: door, at: [4, 12], width: 2}}}}}}
  shed: {{kind: building, rect: {{corner: [20, 12], size: [4, 4]}}, height: 3}}
attacks:
  rifle: {{type: ranged, range: 12, strike: 7}}
profiles:
  slow: {{move: 4}}
  hurt: {{statuses: [stunned]}}
models:
  hero: {{base: 25.4, side: ours, attacks: [rifle], {hero}}}
  friend: {{at: [20, 3], base: 25.4, side: ours}}
  foe: {{at: [20, 8], base: 25.4, defence: 8}}
activations: [{{model: hero, actions: [{actions}]}}]
"""
ROUND_THE_WALL = 7 + math.pi / 2  # 3 up, a quarter circle, 1 across, a quarter circle and 3 down


def text(actions, hero="", at="9.5, 7", conventions=""):
    return YARD.format(actions=actions, hero=f"at: [{at}], {hero}", conventions=conventions)


def game(*arguments, **keys):
    return skirmish.loads(text(*arguments, **keys)).play()


def to(at):
    return f"{{move: {{at: [{at}]}}}}"


def reasons(*arguments, **keys):
    return [action.reason for action in game(*arguments, **keys).actions]


@pytest.mark.parametrize(
    ("start", "end", "length", "reason"),
    [
        ("9.5, 7", "3.5, 7", 6, None),
        ("9.5, 7", "3.496, 7", 6.004, None),
        ("9.5, 7", "3.49, 7", 6.01, "too_far"),
        ("9.5, 7", "11.5, 7", ROUND_THE_WALL, "too_far"),
        ("17, 3", "23, 3", 6, None),  # through a friend
        ("18, 8", "22, 8", 2 * 3**0.5 + math.pi / 3, None),  # round a foe
        ("18, 14", "21, 14", 6, None),  # 3 along and 3 up
        ("18, 14", "22, 14", 7, "too_far"),
        ("4, 10", "4, 14", None, "no_route"),
        ("9.5, 7", "10.5, 7", None, "illegal_position"),
    ],
)
def test_a_move_is_measured_along_its_route(start, end, length, reason):
    (move,) = game(to(end), "move: 6", start).actions
    assert (move.reason, move.action_spent, move.length) == (reason, not reason, pytest.approx(length, abs=0.002))
    assert list(move.at) == [float(it) for it in (start if reason else end).split(",")]
    assert (move.route is None) == (length is None)


@pytest.mark.parametrize(
    ("hero", "conventions", "reason"),
    [
        ("", "", None),
        ("", "move: 4", "too_far"),
        ("move: 5", "move: 4", None),
        ("profile: slow", "move: 6", "too_far"),
        ("profile: slow, move: 127mm", "", None),
    ],
)
def test_a_models_own_move_comes_before_its_profiles_and_the_conventions(hero, conventions, reason):
    assert reasons(to("4.5, 7"), hero, conventions=conventions) == [reason]


def test_the_distance_stays_the_straight_line():
    move = on_file(run_json, "play", text(to("11.5, 7"), "move: 9"))["actions"][0]
    assert (move["distance"], move["length"]) == (2, pytest.approx(ROUND_THE_WALL, abs=0.002))
    assert (move["route"][0], move["route"][-1]) == ([9.5, 7, 0], [11.5, 7, 0])


def test_a_move_is_measured_to_where_it_slides():
    assert reasons("{move: {at: [18.5, 8], touching: foe}}", "move: 6", "12.75, 8") == ["too_far"]


def test_a_move_that_is_too_far_spends_nothing_and_keeps_the_aim():
    result = game(f"aim, {to('11.5, 7')}, {{attack: rifle, to: foe, dice: [3, 3]}}", "move: 6", "18, 8")
    assert (result.actions[1].reason, result.actions[2].rolls[0].strike_roll) == ("too_far", 7 + 1 + 3)


@pytest.mark.parametrize("status", ["knocked_down", "stunned"])
def test_a_model_that_is_down_may_not_move_or_turn_until_it_recovers(status):
    actions = f"{to('9, 7')}, {{move: {{facing: 90}}}}, {{recover: {status}}}, {to('9, 7')}, aim"
    assert reasons(actions, f"move: 6, statuses: [{status}]") == [status, status, None, None, "no_actions_left"]


def test_a_model_with_an_unlimited_move_goes_where_the_file_says():
    result = game(f"{to('11.5, 7')}, {to('4, 14')}", "statuses: [stunned], move: unlimited")
    assert [(it.reason, it.at) for it in result.actions] == [(None, (11.5, 7)), (None, (4, 14))]
    assert [it.length for it in result.actions] == [pytest.approx(ROUND_THE_WALL, abs=0.002), None]


def test_recovering_is_rid_of_one_status():
    result = on_file(run_json, "play", text("{recover: Knocked down}", "statuses: [burning, knocked_down]"))
    done = {"outcome": "done", "reason": None, "action_spent": True}
    assert result["actions"] == [{"model": "hero", "type": "recover", **done, "status": "knocked_down"}]
    assert result["models"]["hero"]["statuses"] == ["burning"]


@pytest.mark.parametrize(
    ("actions", "hero", "expected"),
    [
        ("{recover: stunned}, aim, aim", "", ["no_such_status", None, None]),
        ("aim, aim, {recover: stunned}", "profile: hurt", [None, None, "no_actions_left"]),
        ("{recover: stunned}", "profile: hurt, health: 0", ["out_of_action"]),
        ("{recover: weakened}, aim, aim", "statuses: [weakened]", [None, None, "no_actions_left"]),
    ],
)
def test_recovering_takes_an_action(actions, hero, expected):
    assert reasons(actions, hero) == expected


@pytest.mark.parametrize("hero", ["profile: hurt", "statuses: [stunned]"])
def test_a_recovery_and_a_move_are_saved(hero, tmp_path):
    start = skirmish.loads(text(f"{{recover: stunned}}, {to('6, 7')}", f"{hero}, move: 10cm"))
    start.after(start.play()).save(tmp_path / "next.yaml")
    saved = skirmish.load(tmp_path / "next.yaml").model("hero")
    assert (saved.statuses, saved.at, saved.move) == ((), (6, 7), pytest.approx(10 / 2.54))


@pytest.mark.parametrize(
    ("actions", "hero", "at", "words"),
    [
        (to("11.5, 7"), "move: 9", "9.5, 7", 'Moves 8.57" to (11.5, 7). It is 2" in a straight line. At the end'),
        (to("11.5, 7"), "move: 6", "9.5, 7", '2.57" too far. It is 2" in a straight line. Common play: a move is'),
        (to("4.5, 7"), "move: 4", "9.5, 7", 'is 5", which is 1" too far. House rule: a move is up to 4".'),
        (to("22, 14"), "move: 6", "18, 14", 'the route is 7", climbing 3", which is 1" too far.'),
        (to("4, 14"), "move: 6", "4, 10", "there is no route. No way through: gate is closed. Our reading:"),
        (to("9, 7"), "move: 6, profile: hurt", "9.5, 7", "hero cannot move: hero is stunned. Our reading: a model"),
        (to("2.5, 7"), "move: unlimited", "9.5, 7", "too far. The move stands, as hero has 'move: unlimited'."),
        (to("2.5, 7"), "", "9.5, 7", "1\" too far. The file gives hero no 'move'. Give it one, or 'move: unlimited'"),
        (
            to("4, 14"),
            "profile: hurt, move: unlimited",
            "4, 10",
            "It should not have: hero is stunned; there is no route.",
        ),
        ("{recover: knocked_down}", "statuses: [knocked_down]", "9.5, 7", "Action 1 Stands up. Our reading: it takes"),
        ("aim, {recover: stunned}", "profile: hurt", "9.5, 7", "no longer stunned. The earlier aim is lost."),
        ("{recover: knocked_down}", "", "9.5, 7", "hero cannot recover: hero is not knocked down."),
    ],
)
def test_the_log_says_why_and_whose_rule_it_is(actions, hero, at, words):
    assert words in said("play", text(actions, hero, at))
