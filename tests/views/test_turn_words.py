"""Each reason that a hostile can have, on a board made to give it."""

import pytest

from tests.support.dungeons import hero, hostile, position
from tests.support.readouts import all_told, told

ROUND = {"gate": ["near"], "near": ["spot", "far"], "far": ["spot"]}


def said(game, action="advance", dice=None):
    return told(game, f"hostiles it --action {action} {f'--dice {dice}' if dice else '--no-roll'}").lines


@pytest.mark.parametrize(
    ("game", "action", "sentence", "rule"),
    [
        (
            position(".#.", hero("ann", "c1"), hostile("it", "a1")),
            "advance",
            "ann has no route, so it cannot get beside that hero.",
            "Our reading: if no hero has a route, it stays.",
        ),
        (
            position(".....", hero("ann", "e1"), hostile("it", "a1")),
            "advance",
            "ann is nearest, 4 spaces away, too far to get beside in 2 steps.",
            "Rulebook: if it can attack nobody, it ends as near to a hero as it can.",
        ),
        (
            position("... ##. ...", hero("ann", "a3"), hostile("it", "a1", type="ranged")),
            "advance",
            "ann is nearest, 6 spaces away, but no space within 2 steps sees ann.",
            "Our reading: a wall blocks sight even at its corner; models do not.",
        ),
        (
            position("..", hero("ann", "b1"), hostile("it", "a1", type="ranged")),
            "advance",
            "ann is nearest, 1 space away, but within 2 steps it sees ann only from too close for a ranged weapon.",
            "Common play: a ranged weapon attacks a visible hero that is not adjacent.",
        ),
        (
            position("....", hero("ann", "c1"), hostile("it", "a1", move=1), hostile("ox", "b1"), space_holds=3),
            "advance",
            "ann is nearest, 2 spaces away, but there is no room to attack from within 1 step: ox fills b1.",
            "House rule: a space holds 3, and a large or huge hostile takes all of it.",
        ),
        (
            position("....", hero("ann", "c1"), hostile("it", "a1", move=3), hostile("ox", "b1")),
            "advance",
            "ann is nearest, 2 spaces away, but the way to d1, where it could attack, is barred by a hero, and 3 steps "
            "will not go round.",
            "Common play: a hostile cannot enter a hero's space.",
        ),
        (
            position("....", hero("ann", "d1"), hostile("it", "a1", move=1), hostile("ox", "b1")),
            "charge",
            "ann is nearest, 3 spaces away, but the way to c1, where it could attack, has no room for it to end an "
            "earlier Move.",
            "Our reading: each of several Moves must end where there is room.",
        ),
        (
            position(ROUND, hero("ann", "spot"), hostile("it", "gate"), hostile("ox", "near"), stop_beside_heroes=True),
            "advance",
            "ann is nearest, 2 spaces away, but the way to far, where it could attack, first enters a space beside a "
            "hero, which ends a Move.",
            "House rule: a Move ends on entering a space beside a hero.",
        ),
        (
            position("....", hero("ann", "d1"), hostile("it", "a1", "small", type="dual")),
            "advance",
            "ann is nearest, 3 spaces away; it is small, so it must end adjacent.",
            "Rulebook: a small hostile ends beside the hero if it can.",
        ),
        (
            position(
                ".....",
                hero("ann", "a1"),
                hero("bob", "e1"),
                hostile("it", "c1", "small", type="dual"),
                hostile("ox", "b1"),
            ),
            "advance",
            "ann and bob are both 2 spaces away; it is small, and can end beside only bob.",
            "Our reading: that decides among equally near heroes.",
        ),
    ],
)
def test_a_reason_comes_with_its_rule(game, action, sentence, rule):
    assert {sentence, rule} <= set(said(game, action))


def test_a_roll_shows_its_arithmetic():
    game = position("..", hero("ann", "b1", grievous=3), hostile("it", "a1", dice=("d6", "d8"), damage=(2, 5)))
    lines = said(game, dice="fail,critical,success")
    assert lines[0] == "it stays in a1 and attacks ann: 4 damage, and ann is out of action."
    assert "Weapon: critical, the best of fail and critical, for 5 damage." in lines
    assert "Defence: success, which stops 1." in lines


def test_a_rule_is_quoted_once_in_a_run():
    game = position(".....", hero("ann", "c1"), hostile("it", "a1"), hostile("ox", "e1"))
    first, second = all_told(game, "hostiles --action advance --no-roll")
    assert any(step.rules for step in first.steps) and not any(step.rules for step in second.steps)


@pytest.mark.parametrize(
    ("game", "action", "sentence"),
    [
        (
            position("...", hero("ann", "c1"), hostile("it", "a1"), doors={"vault": ("b1", "c1", False)}),
            "advance",
            "But for the closed door vault, ann would be 2 spaces away.",
        ),
        (
            position("... ...", hero("ann", "b1"), hero("bob", "c2"), hostile("it", "a1"), walls=[("a1", "b1")]),
            "advance",
            "But for the thin wall between a1 and b1, ann would be 1 space away and bob would be 2 spaces away.",
        ),
        (
            position(
                "....", hero("ann", "d1"), hostile("it", "a1", type="ranged"), doors={"bars": ("a1", "b1", False)}
            ),
            "advance",
            "But for the closed door bars, it could attack ann from a1.",
        ),
        (
            position("..", hero("ann", "b1"), hostile("it", "a1", actions={"bite": "weapon"}), walls=[("b1", "a1")]),
            "bite",
            "But for the thin wall between b1 and a1, it could attack ann from a1.",
        ),
    ],
)
def test_a_door_or_a_thin_wall_that_matters_is_named_with_its_rule(game, action, sentence):
    lines = said(game, action)
    assert sentence in lines
    assert "Our reading: no step or sight line may touch a thin wall or a closed door, even at its end." in lines
    assert ("Our reading: hostiles open no doors." in lines) == ("door" in sentence)


def test_a_door_that_would_change_nothing_is_not_mentioned():
    models = hero("ann", "a1"), hero("bob", "g1"), hostile("it", "c1")
    assert not any("door" in line for line in said(position(".......", *models, doors={"vault": ("e1", "f1", False)})))
