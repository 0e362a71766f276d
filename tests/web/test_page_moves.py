"""Moves on the page, in real Chromium at a phone's size."""

import pytest
from playwright.sync_api import expect

from tests.support.web import saved

LANE = """\
conventions: {contact: 0.001mm}
board: {width: 24, depth: 16}
terrain:
  wall: {kind: wall, rect: {corner: [10, 0], size: [1, 10]}}
attacks:
  pistol: {type: ranged, range: 18, strike: 8}
models:
  spy: {at: [9.5, 7], base: 25.4, side: red, defence: 8, attacks: [pistol]}
  guard: {at: [18, 7], base: 25.4, side: blue, defence: 8, attacks: [pistol]}
"""


def is_shaded(player, selector, at):
    inside = "(paths, [x, y]) => paths.some((path) => path.isPointInFill(new DOMPoint(x, y)))"
    return player.page.locator(selector).evaluate_all(inside, at)


def test_a_dragged_model_shows_its_route_its_length_and_how_far_it_can_go(visit):
    player = visit("phone", LANE)
    player.hold((9.5, 7)), player.slide((5.5, 4))
    expect(player.page.locator("#tape")).to_have_text('5" of 6"')
    player.slide((11.5, 7))
    expect(player.page.locator("#tape")).to_have_text('8.57": 2.57" too far')  # 3 up, 1 over, 3 down and half a circle
    expect(player.page.locator(".reach")).to_be_attached()
    assert [is_shaded(player, ".reach", at) for at in ((4, 7), (12, 10.5), (12, 7), (3, 7))] == [
        True,
        True,
        False,
        False,
    ]
    player.release()
    expect(player.page.locator(".reach")).to_have_count(0)
    for each in (player, other := visit.join(player)):
        expect(each.page.locator("#last-move")).to_have_text('spy moved 8.57": 2.57" too far')
        expect(each.page.locator(".route.no")).to_be_attached()
    player.press("Undo")
    expect(other.page.locator("#last-move p, .route")).to_have_count(0)


def test_a_refused_shot_says_where_it_can_be_had_and_moves_the_model_there(visit, file):
    player = visit("phone", LANE)
    player.tap((9.5, 7), (18, 7))
    player.press("Where can I get this shot?")
    assert [is_shaded(player, ".chance", at) for at in ((9, 12), (8, 6))] == [True, False]
    player.page.get_by_role("button", name="Move spy to the").first.tap()
    player.sees("spy can attack guard")
    expect(player.button("Where can I get this shot?")).to_have_count(0)
    expect(player.button("Who can hit spy?")).to_be_attached()
    assert saved(player, file).models["spy"].at[1] == pytest.approx(10.35, abs=0.25)  # just past the wall's end


def test_a_selected_model_says_who_can_hit_it_and_the_answer_follows_the_table(visit):
    ann = visit("phone", LANE)
    bob = visit.join(ann)
    ann.tap((9.5, 7))
    ann.press("Who can hit spy?")
    expect(ann.page.locator("#advice")).to_contain_text("Nobody")
    bob.drag((18, 7), (4, 7))
    expect(ann.page.locator("#advice")).to_contain_text("guard")
    bob.drag((4, 7), (12, 9))
    ann.press("2 moves")
    expect(ann.page.locator(".route:not(.made)")).to_have_count(1)
    ann.press("Close the answer")
    expect(ann.page.locator(".route:not(.made), #advice")).to_have_count(0)


def test_an_open_answer_follows_a_change_of_attacker(visit):
    ann = visit("phone", LANE + "  scout: {at: [8, 8], side: red, defence: 8, attacks: [pistol]}\n")
    bob = visit.join(ann)
    ann.tap((9.5, 7), (18, 7)), ann.press("Where can I get this shot?")
    bob.choose("Attacker", "scout")
    expect(ann.page.get_by_role("button", name="Move scout to the").first).to_be_attached()
    expect(ann.page.get_by_role("button", name="Move spy")).to_have_count(0)


def test_whoever_rolled_is_told_when_the_other_players_move_clears_the_dice(visit):
    ann = visit("phone", LANE.replace("[9.5, 7]", "[13, 7]"))
    bob = visit.join(ann)
    ann.tap((13, 7), (18, 7)), ann.press("Enter our dice", "1", "6")
    bob.drag((18, 7), (18, 9))
    expect(ann.notice).to_contain_text("That cleared the dice, and nothing was applied.")


def test_a_floor_that_is_chosen_just_after_a_drop_is_where_that_move_ended(visit):
    house = "  inn: {kind: building, rect: {corner: [2, 10], size: [6, 5]}, storeys: 1}\nattacks:"
    player = visit("phone", LANE.replace("attacks:", house, 1).replace("[9.5, 7]", "[5, 9]"))
    player.drag((5, 9), (5, 10), (5, 12))
    expect(player.page.locator("#last-move")).to_contain_text(
        "spy moved: no route, as it is shut off"
    )  # it has no door
    player.choose("Floor", "2.5")
    expect(player.page.locator("#last-move")).to_have_text('spy moved 5.5" of 6", climbing 2.5"')
