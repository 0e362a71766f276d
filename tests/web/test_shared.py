"""The shared table by itself: order, Undo, the shot and the file."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from skirmish import Scenario
from skirmish.errors import SkirmishError
from skirmish.tabletop.model import POSTURES
from skirmish.web import journal
from skirmish.web import session as shared_table
from skirmish.web import shot as dispute
from skirmish.web.records import write_log
from skirmish.web.scenario_file import ChangedOnDisk
from tests.support.seats import DOG, YARD

RADIUS = 12.5 / 25.4
MAP = '{"resolution": {"map_size": {"x": 8, "y": 6}}, "line_of_sight": [[{"x": 1, "y": 1}, {"x": 5, "y": 1}]]}'


def duel(sit, text=YARD + DOG):
    ann, bob = sit(text)
    ann("either", id="spy"), bob("either", id="guard")
    return ann, bob


def test_changes_to_different_things_both_stand_and_for_one_thing_both_players_are_told(sit):
    ann, bob = sit(YARD)
    ann("move", id="spy", at=[5, 5])
    assert bob("move", id="guard", at=[19, 5], envelope={"seen": 0}).notice is None
    late = bob("move", id="spy", at=[6, 6], envelope={"seen": 0})
    assert late.notice == 'Player 1 had just moved spy 1" to (5, 5): within its move. Yours came later.'
    assert [entry["over"] for entry in ann.facts["log"]] == [[1], [], []]
    assert ann.text == YARD.replace("[4, 5]", "[6, 6]").replace("[18, 5]", "[19, 5]")


def test_a_change_follows_a_renaming_that_it_had_not_seen_and_does_not_revive_what_is_deleted(sit):
    ann, bob = sit(YARD)
    ann("rename", section="things", id="spy", to="agent"), ann("delete", id="guard")
    bob("move", id="spy", at=[5, 5], envelope={"seen": 0}), bob.set("spy", "health", 3, envelope={"seen": 0})
    with pytest.raises(SkirmishError, match="no model 'guard'"):
        bob.set("guard", "at", [1, 1])
    assert [(it.id, it.at, it.health) for it in ann.models.values()] == [("agent", (5, 5), 3)]


def test_a_change_that_is_sent_again_is_made_once_even_after_a_restart(sit):
    ann, _ = sit(YARD)
    first = ann("add_model", at=[2, 2], side="heroes", envelope={"id": "once"})
    ann, _ = sit()
    assert ann("add_model", at=[2, 2], side="heroes", envelope={"id": "once"}) == first
    assert list(ann.models) == ["spy", "guard", "hero-1"]
    with pytest.raises(SkirmishError, match="another table"):
        ann("delete", id="spy", envelope={"table": "elsewhere"})


def test_undo_takes_back_my_change_and_leaves_theirs(sit):
    ann, bob = sit(YARD + DOG)
    (
        ann("delete", id="dog"),
        ann("move", id="spy", at=[7, 9]),
        bob.set("spy", "defence", 9),
        bob.set("guard", "health", 1),
    )
    assert ann("undo").notice == 'Undid “moved spy 5" to (7, 9): within its move”.'
    ann("undo")
    theirs = YARD.replace("8, attacks", "9, attacks").replace("health: 2", "health: 1")
    assert ann.text == theirs + DOG
    with pytest.raises(SkirmishError, match="nothing to undo"):
        ann("undo")
    bob.each("undo", "undo"), ann.each("redo", "redo")
    assert ann.text == YARD.replace("[4, 5]", "[7, 9]")


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ({"do": "move", "id": "spy", "at": [5, 5]}, {"do": "move", "id": "spy", "at": [6, 6]}),
        ({"do": "move", "id": "spy", "at": [5, 5]}, {"do": "delete", "id": "spy"}),
        ({"do": "copy", "id": "spy"}, {"do": "move", "id": "spy-2", "at": [6, 6]}),
        ({"do": "copy", "id": "shed"}, {"do": "add_door", "id": "shed-2"}),
        (
            {"do": "set", "path": ["terrain", "shed"], "values": [[["rect", "at"], [8, 12]]]},
            {"do": "add_window", "id": "shed"},
        ),
        (
            {"do": "copy", "section": "attacks", "id": "pistol"},
            {"do": "set", "path": ["models", "guard"], "values": [[["attacks"], ["pistol-2"]]]},
        ),
        ({"do": "rename", "section": "things", "id": "spy", "to": "agent"}, {"do": "delete", "id": "agent"}),
    ],
    ids=lambda change: change["do"],
)
def test_undo_is_refused_if_it_would_spoil_their_change_and_then_goes_on_to_the_one_before(sit, mine, theirs):
    ann, bob = sit(YARD + DOG)
    ann.set("dog", "defence", 7), ann(**mine), bob(**theirs)
    text = ann.text
    assert ann("undo").refusal.startswith("cannot undo") and ann.text == text
    ann("undo")
    assert ann.text == text.replace("defence: 7", "defence: 6")


def test_undoing_the_first_model_leaves_the_attacks_that_the_second_has(sit):
    ann, bob = sit()
    ann("add_model", at=[5, 5], side="heroes"), bob("add_model", at=[9, 5], side="villains"), ann("undo")
    assert list(ann.models) == ["villain-1"] and Scenario(ann.text).file.errors == []


def test_undo_drags_along_no_model_that_has_since_been_put_against_mine(sit):
    ann, bob = sit(YARD)
    ann("move", id="spy", at=[4.5, 5]), bob("move", id="guard", at=[5.6, 5], snap=0.3), ann("undo")
    assert (ann.models["spy"].at, ann.models["guard"].touching) == ((4, 5), None)
    assert ann.models["guard"].at == pytest.approx((4.5 + 2 * RADIUS, 5))


def test_undo_lets_go_of_a_model_that_would_be_left_too_far_off_to_touch_mine(sit):
    ann, bob = sit(YARD)
    ann("move", id="spy", at=[8, 5]), bob("move", id="guard", at=[9.1, 5], snap=0.3), ann("undo")
    assert ann.facts["problems"] == [] and ann.models["spy"].at == (4, 5)
    assert ann.models["guard"].at == pytest.approx((8 + 2 * RADIUS, 5))


def test_a_model_that_undo_holds_in_place_stays_on_its_floor(sit):
    ann, bob = sit(
        "terrain:\n  deck: {kind: floor, rect: {at: [12, 8], size: [16, 8]}, elevation: 2.9}\n"
        "models:\n  spy: {at: [8, 8, 3], base: 25.4}\n"
    )
    ann("move", id="spy", at=[8.5, 8], feet=3)
    bob("retype", base=bob.text, text=bob.text + "  guard: {at: [9.5, 8, 3], base: 25.4, touching: spy}\n")
    ann("undo")
    assert [(*it.at, it.feet) for it in ann.models.values()] == [(8, 8, 3), (9.5, 8, 3)]


def test_a_renaming_is_undone_wherever_the_name_has_got_to(sit):
    ann, bob = sit(YARD)
    ann("rename", section="things", id="spy", to="agent"), bob.set("guard", "facing", "agent"), ann("undo")
    assert ann.text == YARD.replace("health: 2", "health: 2, facing: spy")


@pytest.mark.parametrize("seed", range(4))
def test_two_players_who_undo_all_they_did_in_any_order_are_back_at_the_start(sit, seed):
    rng, text = random.Random(seed), (Path(__file__).parents[2] / "scenarios" / "full-game.yaml").read_text("utf-8")
    seats, turns = sit(text), [rng.randrange(2) for _ in range(12)]
    start = seats[0].models
    for turn in turns:
        model = rng.choice([it for it in seats[0].models.values() if it.side == ("army", "syndicate")[turn]])
        at = [round(part + rng.uniform(0.1, 0.4), 2) for part in model.at]
        changes = [
            {"do": "move", "id": model.id, "at": at},
            {"do": "set", "path": ["models", model.id], "values": [[["health"], model.health + 1]]},
            {"do": "rename", "section": "things", "id": model.id, "to": f"{model.id}-x"},
            {"do": "delete", "id": model.id},
        ]
        seats[turn](**rng.choice(changes))
    rng.shuffle(turns)
    assert [seats[turn]("undo").refusal for turn in turns] == [None] * len(turns)
    assert seats[0].models == start and len(Scenario(seats[0].text).loaded.cases) == 6


def test_a_refused_undo_can_be_made_once_they_have_undone_theirs(sit, file):
    ann, bob = sit(YARD)
    ann.set("guard", "health", 5), bob.set("guard", "health", 6)
    assert ann("undo").refusal
    bob("undo"), ann("undo")
    assert ann.text == YARD


def test_undo_never_mixes_two_tables_nor_does_a_change_that_was_meant_for_the_last(sit):
    ann, bob = sit(YARD + DOG)
    other = "name: Another\nmodels:\n  spy: {at: [1, 1]}\n"
    ann("delete", id="dog"), bob("begin", text=other, name="other.yaml")
    assert ann.facts["log"][0]["over"] == [1] and "another table has been opened" in ann("undo").refusal
    with pytest.raises(SkirmishError, match="before Player 2 opened other"):
        ann("delete", id="spy", envelope={"seen": 1})
    ann("move", id="spy", at=[2, 2])
    assert "must be undone first" in bob("undo").refusal
    ann("undo"), bob("undo"), ann("undo")
    assert (ann.text, ann.facts["file"]["state"]) == (YARD + DOG, "same")


def test_a_table_that_was_saved_over_by_mistake_comes_back_for_good(sit, file):
    ann, _ = sit(YARD)
    ann("begin"), ann("save", over=ann.facts["file"]["stamp"]), ann("undo")
    ann, _ = sit()
    assert ann.text == YARD and ann.facts["file"]["restored"]


def test_undo_does_not_claim_what_it_has_not_done_and_says_what_it_has_made_illegal(sit):
    ann, bob = sit(YARD + DOG)
    ann("delete", id="dog"), ann("copy", id="spy"), ann("rename", section="things", id="spy", to="x")
    bob("delete", id="x"), bob("rename", section="things", id="guard", to="x"), bob("move", id="x", at=[20, 14])
    bob("rename", section="things", id="spy-2", to="twin")
    assert [bool(ann("undo").refusal) for _ in range(2)] == [True, True]
    assert "overlaps" in ann("undo").notice and set(ann.models) == {"x", "twin", "dog"}


def test_a_run_of_small_moves_is_one_line_of_the_log_and_one_undo(sit):
    ann, _ = sit(YARD)
    for step in range(1, 9):
        ann("move", id="spy", at=[4 + step / 4, 5], envelope={"run": "move spy"})
    assert [entry.words for entry in sit()[0].shared.list_log()] == ['moved spy 2" to (6, 5): within its move']
    ann, _ = sit()
    ann("undo")
    assert ann.text == YARD


def test_the_log_and_undo_are_bounded_and_undo_says_when_it_has_run_out(sit, monkeypatch):
    monkeypatch.setattr(journal, "MOST_ENTRIES", 20), monkeypatch.setattr(shared_table, "MOST_ENTRIES", 20)
    ann, _ = sit(YARD)
    for health in range(3, 53):
        ann.set("guard", "health", health)
    ann, _ = sit()
    assert len(ann.shared.list_log()) == 20
    ann.each(*["undo"] * 20)
    assert ann.models["guard"].health == 32
    with pytest.raises(SkirmishError, match="too old to undo"):
        ann("undo")


def test_the_log_says_who_rolled_what_and_names_stay_text(sit):
    ann, bob = duel(sit)
    ann("call_me", name="Ann\x1b[2J"), ann.each("enter_dice"), bob.each(3), ann.each(4, "apply")
    with pytest.raises(SkirmishError, match="another player is called"):
        bob("call_me", name="Ann\x1b[2J")
    assert [line[21:].strip() for line in write_log(ann.shared.list_log()).splitlines()[3:]] == [
        "Player 2 entered 3 for guard's defence roll.",
        "Ann\\x1b[2J entered 4 for spy's strike roll against guard.",
        "spy can attack guard, and hits: once applied, guard will have 1 Health left.",
        "Hits guard: Health 2 to 1. Defence 11 = 8 + 3 on the die. Strike 12 = 8 + 4 on the die.",
        "Ann\\x1b[2J applied spy's hit on guard.",
        "guard has 1 Health left.",
    ]


@pytest.mark.parametrize(
    ("before", "pressed"), [((), "roll"), (("enter_dice",), "die"), (("enter_dice", 1, 6), "apply")]
)
def test_when_both_press_at_once_it_is_done_once(sit, before, pressed):
    ann, bob = duel(sit)
    ann.each(*before)
    seen = {"shot": ann.facts["shot"], "seen": ann.facts["revision"]}
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(seat, pressed, envelope=seen) for seat in (ann, bob)]
    [refusal] = [str(it.exception()) for it in tries if it.exception()]
    assert "the shot has just changed (Player" in refusal and ann.facts["revision"] == seen["seen"] + 1


def test_dice_outlast_a_move_elsewhere_but_not_one_into_the_line_and_come_back_with_undo(sit):
    ann, bob = duel(sit)
    ann.each("enter_dice", 2), bob("move", id="dog", at=[22, 14]), ann.each(5)
    assert ann.dispute.dice == (2, 5)
    assert (
        bob("move", id="dog", at=[10, 5]).notice == "That cleared the dice, and nothing was applied."
        and ann.dispute.dice is None
    )
    bob("undo")
    assert ann.dispute.dice == (2, 5)
    assert "dice are cleared" in ann("choose", doubt=True).notice  # the first die would be the doubt roll


def test_a_result_that_is_undone_and_redone_is_applied_and_the_log_does_not_deny_it(sit):
    ann, _ = duel(sit)
    ann.each("enter_dice", 1, 6, "apply", "undo", "redo")
    assert (ann.models["guard"].health, ann.dispute.dice) == (1, None)
    assert "nothing was applied" not in write_log(ann.shared.list_log())


def test_undo_after_the_wrong_target_brings_back_the_right_one_and_leaves_the_move(sit):
    ann, _ = duel(sit)
    ann("move", id="dog", at=[22, 14]), ann("target", id="dog"), ann("undo")
    assert (ann.dispute.target, ann.models["dog"].at) == ("guard", (22, 14))


def test_a_move_is_measured_from_where_it_began_though_the_target_is_changed_on_the_way(sit):
    ann, _ = duel(sit)
    (x, y), run = ann.models["spy"].at, {"run": "spy"}
    ann("move", id="spy", at=[x, y + 1], envelope=run), ann("target", id="dog")
    ann("move", id="spy", at=[x, y + 2], envelope=run)
    assert ann.shared.list_log()[-1].words.startswith('moved spy 2"')
    ann("undo")
    assert (ann.models["spy"].at, ann.dispute.target) == ((x, y), "dog")


def test_a_change_to_what_they_changed_a_turn_ago_is_no_clash(sit, monkeypatch):
    ann, bob = duel(sit)
    ann("move", id="dog", at=[22, 14])
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    bob("move", id="dog", at=[22, 13]), ann("move", id="dog", at=[22, 12])
    assert [list(it.over) for it in ann.shared.list_log()[-2:]] == [[], [2]]


def test_my_die_is_not_undone_from_under_theirs(sit):
    ann, bob = duel(sit)
    ann.set("dog", "health", 5), ann.each("enter_dice", 2), bob.each(5)
    assert "the shot has changed" in ann("undo").refusal and ann.dispute.dice == (2, 5)
    assert ann.shared.display.players["ann"]["undo"] == "set dog's health to 5"


def test_a_slow_ruling_holds_up_no_other_change(sit, monkeypatch):
    ann, bob = duel(sit)
    begun, may_end, real = threading.Event(), threading.Event(), dispute.Ruling
    monkeypatch.setattr(dispute, "Ruling", lambda *parties: (begun.set(), may_end.wait(60), real(*parties))[-1])
    with ThreadPoolExecutor() as pool:
        rolling = pool.submit(ann, "roll", envelope={"shot": ann.facts["shot"]})
        begun.wait(60)
        bob("move", id="dog", at=[22, 14])
        assert not rolling.done()
        may_end.set()
    assert rolling.result() and ann.dispute.seed is not None and ann.models["dog"].at == (22, 14)


def test_typed_text_joins_what_was_done_meanwhile_and_a_mistake_in_it_stops_nobody(sit):
    ann, bob = sit(YARD)
    bob("move", id="spy", at=[5, 5])
    ann("retype", base=YARD, text=YARD.replace("8, attacks", "9, attacks") + DOG)
    assert ann.text == YARD.replace("[4, 5], defence: 8", "[5, 5], defence: 9") + DOG
    for text, why in (("", "is empty"), ("# nothing\n", "is empty"), (YARD.replace("[18, 5]", "[18, x]"), "line 9")):
        with pytest.raises(SkirmishError, match=why):
            ann("retype", base=YARD, text=text)


def test_an_edit_on_disk_is_taken_up_unless_there_is_unsaved_work(sit, file):
    ann, _ = sit(YARD)
    file.write_text(YARD + DOG)
    ann.shared.look_at_the_file()
    assert ann.text == YARD + DOG
    ann("move", id="spy", at=[5, 5])
    file.write_text(theirs := YARD.replace("health: 2", "health: 3") + DOG)
    ann, _ = sit()
    assert ann.facts["file"]["state"] == "changed"
    with pytest.raises(ChangedOnDisk):
        ann("save")
    ann.each("keep_both", "save")
    assert file.read_text() == theirs.replace("[4, 5]", "[5, 5]")


def test_a_file_that_can_no_longer_be_shown_is_left_alone_and_another_table_asks_before_it_saves(sit, file):
    ann, _ = sit(YARD)
    ann("begin")
    ann, _ = sit()
    with pytest.raises(ChangedOnDisk):
        ann("save")
    ann("undo")
    file.write_text("grid: |\n  ...\n")
    ann.shared.look_at_the_file()
    with pytest.raises(SkirmishError, match="board of spaces"):
        ann("revert")
    assert (ann.text, ann.facts["file"]["state"]) == (YARD, "changed")


def test_the_page_is_told_which_change_cleared_the_dice_even_after_a_restart(sit):
    ann, bob = duel(sit)
    ann.each("enter_dice", 2), bob("move", id="dog", at=[10, 5]), bob("move", id="dog", at=[22, 14])
    assert [entry["cleared_dice"] for entry in ann.facts["log"][:3]] == [False, True, False]
    assert [entry["cleared_dice"] for entry in sit()[0].facts["log"][:3]] == [False, True, False]


def test_the_page_is_told_the_postures(sit):
    assert sit(YARD)[0].facts["table"]["postures"] == POSTURES


def test_a_map_that_can_no_longer_be_read_leaves_the_table_as_it_was(sit, file):
    ann, _ = sit(MAP, path := file.with_name("inn.uvtt"))
    text = ann.text
    path.unlink(), path.mkdir()
    ann.shared.look_at_the_file()
    assert (ann.text, ann.facts["file"]["state"]) == (text, "changed")
    with pytest.raises(SkirmishError, match="is a folder"):
        ann("revert")
