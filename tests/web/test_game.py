"""What the shared table says in the middle of a game: the shot in progress, moves that were made, and doors."""

import pytest

from skirmish.errors import SkirmishError
from skirmish.web.board import serialise_table
from skirmish.web.queries import Ask
from tests.support.seats import edit, preview

GAME = """\
board: {width: 30, depth: 20}
terrain:
  shed: {kind: building, rect: {corner: [10, 10], size: [4, 4]}, height: 3}
attacks:
  punch: {type: melee, strike: 7}
  pistol: {type: ranged, range: 6, strike: 8}
  rifle: {type: ranged, range: 24, strike: 8}
  grenade: {type: ranged, range: 8, strike: 8, template: blast3}
models:
  spy: {at: [4, 5], base: 1in, side: red, defence: 8, attacks: [pistol, grenade]}
  sniper: {at: [4, 2], base: 1in, side: red, defence: 8, attacks: [punch, pistol, rifle]}
  guard: {at: [9, 5], base: 1in, side: blue, defence: 8}
  boss: {at: [20, 3], base: 1in, side: blue, defence: 8, health: 3}
  scout: {at: [9, 12], base: 1in, side: red, defence: 8}
"""


@pytest.fixture
def ann(sit):
    return sit(GAME)[0]


def aim(seat, attacker, target):
    seat("attacker", id=attacker), seat("target", id=target)


def test_each_attacker_takes_its_own_first_weapon_that_reaches(ann):
    aim(ann, "spy", "guard")
    assert ann.dispute.attack == "pistol"
    ann("target", id="boss"), ann("attacker", id="sniper")
    assert ann.dispute.attack == "rifle"
    ann("target", id="guard")  # a weapon that still reaches is kept
    assert ann.dispute.attack == "rifle"
    ruling = preview(GAME, dispute=ann.dispute.model_dump())["ruling"]
    assert (ruling["attack"], ruling["is_a_friend"]) == ("rifle", False)


def test_an_aim_is_spent_by_a_miss_and_lost_by_a_move(ann):
    aim(ann, "spy", "guard")
    ann("choose", aim=True), ann.each("enter_dice", 6, "clear_dice")  # half rolled, so not yet spent
    assert ann.dispute.aim
    ann.each("enter_dice", 6, 1, "clear_dice")
    assert not ann.dispute.aim
    ann("choose", aim=True), ann("move", id="guard", at=[9, 6])
    assert ann.dispute.aim
    ann("move", id="spy", at=[5, 5])
    assert not ann.dispute.aim


def test_choosing_the_next_attacker_says_that_a_hit_was_not_applied(ann):
    aim(ann, "spy", "guard"), ann.each("enter_dice", 1, 6)
    assert "nothing was applied" in ann("attacker", id="sniper").notice
    ann.each("undo", "apply")
    assert ann.models["guard"].health == 0


def test_after_a_kill_a_friend_is_the_next_attacker_and_a_foe_the_next_target(ann):
    aim(ann, "spy", "guard"), ann.each("enter_dice", 1, 6, "apply")
    ann("either", id="sniper"), ann("either", id="boss")
    assert (ann.dispute.attacker, ann.dispute.target) == ("sniper", "boss")


def test_a_shot_at_a_friend_is_not_green():
    ruling = preview(GAME, dispute={"attacker": "spy", "target": "sniper"})["ruling"]
    assert (ruling["is_a_friend"], ruling["tone"]) == (True, "doubt")


def test_a_thrower_who_is_killed_is_no_longer_the_attacker(ann):
    aim(ann, "spy", [5, 5]), ann("choose", attack="grenade"), ann.each("enter_dice", 1, 6, "apply")
    assert (ann.models["spy"].health, ann.dispute.attacker, ann.dispute.target) == (0, None, None)


def test_a_move_is_logged_by_its_route_and_outlasts_the_server(sit):
    ann, _ = sit(GAME.replace(", height: 3", ""))
    # Round the shed, with the centre 0.48" from it: a tangent of 2.184, an arc of 0.636, 4 along, and the same again.
    ann("move", id="scout", at=[15, 12])
    facts = sit()[1].facts
    entry, tape = facts["log"][0], facts["last_move"]
    assert entry["words"] == 'moved scout 9.64" to (15, 12): 3.64" too far'
    assert (tape["tone"], tape["words"]) == ("no", '9.64": 3.64" too far')
    assert max(abs(y - 12) for _, y, _ in tape["route"]["points"]) == pytest.approx(2.48, abs=0.01)


def test_a_drop_from_a_roof_is_logged_with_its_height(ann):
    ann("move", id="scout", at=[9.6, 12], feet=3), ann("move", id="scout", at=[9.5, 12], feet=0)
    assert ann.facts["log"][0]["words"] == 'moved scout 3.1" to (9.5, 12), climbing 3" down: within its move'


@pytest.mark.parametrize("status", ["knocked_down", "stunned"])
def test_a_model_that_may_not_move_is_not_said_to_be_within_its_move(ann, status):
    ann("tick", id="spy", key="statuses", word=status, on=True), ann("move", id="spy", at=[5, 5])
    entry = ann.facts["log"][0]
    assert entry["words"].endswith(f"it may not move while {status.replace('_', ' ')}")
    assert ann.facts["last_move"]["tone"] == "no"


@pytest.mark.parametrize(("at", "stops"), [([9.9, 12], (9.5, 12)), ([0.1, 12], (0.5, 12)), ([8.4, 5], (8, 5))])
def test_a_drag_that_overshoots_a_little_stops_at_the_wall_the_edge_or_the_base(at, stops):
    moved = edit(GAME.replace(", height: 3", ""), "move", id="scout", at=at, snap=0.3, overshoot=0.8).scenario
    assert not moved.table_errors and moved.table.models["scout"].at == pytest.approx(stops, abs=1e-3)


@pytest.mark.parametrize("door", ["door", "twin.door"])
def test_a_door_opens_without_its_mirror_image(door):
    text = """\
board: {width: 30, depth: 20}
terrain:
  hut: {kind: building, hollow: true, rect: {corner: [2, 2], size: [4, 4]},
        openings: {door: {kind: door, at: [4, 2], width: 1.5}}}
  twin: {copy: hut, mirror: point}
"""
    doors = edit(text, "swing", id=door, open=True).scenario.table.terrain
    assert {it: doors[it].is_open for it in ("door", "twin.door")} == {"door": False, "twin.door": False, door: True}


def test_a_profile_that_is_filled_in_later_reaches_its_model_and_an_override_shows(sit):
    ann, _ = sit("board: {width: 30, depth: 20}\nprofiles: {thug: {defence: 6}}\n")
    ann("add_model", at=[5, 5], side="heroes"), ann("set_profile", id="hero-1", profile="thug")
    for key, value in (("health", 4), ("base", 40)):
        ann("set", path=["profiles", "thug"], values=[[[key], value]])
    ann("tick", section="profiles", id="thug", key="attacks", word="punch", on=True)
    hero = ann.models["hero-1"]
    assert (hero.defence, hero.health, hero.attacks) == (6, 4, ("punch",))
    assert hero.footprint.width == pytest.approx(40 / 25.4)
    ann.set("hero-1", "defence", 9)
    assert ann.facts["table"]["models"][0]["overrides"] == ["defence"]


def test_a_zone_is_trimmed_to_the_board_and_its_copy_lies_beside_it():
    keys = {"side": "red", "rect": {"at": [15, 1.9], "size": [30.2, 4.2]}}
    drawn = edit(GAME, "add", path=["zones"], stem="zone", keys=keys).scenario
    assert not drawn.table_errors and drawn.table.zones["zone-1"].shape.bounds == (0, 0, 30, 4)
    copied = edit(drawn.text, "copy", section="zones", id="zone-1").scenario
    assert copied.table.zones["zone-2"].shape.bounds == (0, 4.5, 30, 8.5)
    assert len(serialise_table(copied)["plans"]) == 2
    with pytest.raises(SkirmishError, match="a zone for each of two sides; draw one"):
        Ask(revision=0, name="review", options={}).answer(copied)


def test_nobody_takes_the_name_of_a_player_who_is_yet_to_come(ann):
    with pytest.raises(SkirmishError, match="newcomer"):
        ann("call_me", name="Player 3")


def test_a_move_is_ruled_on_whatever_is_amiss_elsewhere_and_whatever_is_picked_meanwhile(sit):
    ann, bob = sit(GAME)
    bob("move", id="boss", at=[9.2, 5])
    assert bob.facts["log"][0]["words"].endswith("in a straight line to (9.2, 5): not ruled on")
    ann("move", id="sniper", at=[9, 2], envelope={"run": "one"}), bob("attacker", id="guard")
    ann("move", id="sniper", at=[12, 2], envelope={"run": "one"})
    assert [it["words"] for it in ann.facts["log"]][:-1] == ['moved sniper 8" to (12, 2): 2" too far']
    ann("undo")
    assert (ann.models["sniper"].at, ann.dispute.attacker) == ((4, 2), "guard")


def test_a_spot_is_aimed_at_with_a_template_and_the_dice_of_a_miss_go_without_a_warning(ann):
    aim(ann, "spy", [9, 5])
    assert ann.dispute.attack == "grenade"
    ann.each("enter_dice", 6, 1)
    assert ann("attacker", id="sniper").notice is None


def test_a_wound_is_no_override_and_a_models_own_attacks_stay(sit):
    ann, _ = sit(
        GAME + "  thug: {at: [2, 9], profile: big, health: 2, attacks: [punch]}\nprofiles: {big: {health: 3}}\n"
    )
    ann("tick", section="profiles", id="big", key="attacks", word="rifle", on=True)
    assert (ann.models["thug"].attacks, ann.facts["table"]["models"][-1]["overrides"]) == (("punch",), ["attacks"])
