"""Two players at one table, in real Chromium: nothing is lost, and the page never shows what is not so."""

import base64
import hashlib
import json
import re
import threading

import pytest
from playwright.sync_api import expect

from skirmish.web import shot as dispute
from skirmish.web.scenario_file import name_picture
from tests.support.photos import Camera
from tests.support.seats import DOG, YARD
from tests.support.web import Player, saved, served

CHANGE = "**/table/change"


def test_two_players_each_move_a_model_and_one_save_has_both(visit, file):
    ann = visit("phone", YARD)
    bob = visit.join(ann)
    ann.drag((4, 5), (4, 6), (4, 7))
    expect(bob.model("spy", "4, 7")).to_be_attached()
    expect(bob.status).to_have_text("Unsaved: game.yaml")
    expect(bob.notice).to_have_text('Player 1 moved spy 2" to (4, 7): within its move.')
    bob.drag((18, 5), (18, 4), (18, 3))
    saved(ann, file)
    assert file.read_text() == YARD.replace("[4, 5]", "[4, 7]").replace("[18, 5]", "[18, 3]")
    expect(bob.status).to_have_text("Saved: game.yaml")

    bob.drag((4, 7), (5, 7), (6, 7))
    expect(ann.notice).to_have_text(
        'Player 2 moved spy 2" to (6, 7): within its move. That came after your change to it.'
    )
    ann.press("Undo")
    expect(ann.notice).to_contain_text(
        'Cannot undo “moved spy 2" to (4, 7): within its move”: spy has been changed since'
    )
    bob.press("Undo")
    expect(bob.notice).to_have_text('Undid “moved spy 2" to (6, 7): within its move”.')
    expect(ann.model("spy", "4, 7")).to_be_attached()


def test_both_see_one_shot_and_the_log_says_who_rolled_what(visit):
    ann = visit("phone", YARD)
    bob = visit.join(ann, "desktop")
    bob.press("Log")
    bob.type("Your name", "<b>Bob</b>")
    bob.press("Shot")
    ann.tap((4, 5), (18, 5))
    bob.unfold("Aim, doubt")
    bob.field("Aimed").check()
    ann.sees("13/18")  # one ahead: 26 of the 36 pairs
    ann.press("Enter our dice", "5")
    bob.press("4")
    for player in (ann, bob):
        expect(player.page.locator("#dice")).to_contain_text("Strike 13 = 8 + 1 aiming + 4 on the die")
    ann.press("Log")
    expect(ann.page.locator(".log li").first).to_contain_text("<b>Bob</b> entered 4 for spy's strike roll")
    assert "Player 1 entered 5 for guard's defence roll." in ann.download("Download the log").decode()


def test_undoing_open_the_file_does_not_let_save_overwrite_it_unasked(visit, file):
    player = visit("desktop", YARD)
    player.drag((4, 5), (4, 6), (4, 7))
    file.write_text(YARD + DOG)
    expect(player.status).to_have_text("Changed on disk")
    player.press("Open the file", "Go back")
    expect(player.model("dog")).to_be_attached()
    player.press("Undo", "Save", "Cancel")
    assert file.read_text() == YARD + DOG
    player.press("Not now", "Save", "Keep both")
    expect(player.notice).to_contain_text("Saved")
    assert file.read_text() == YARD.replace("[4, 5]", "[4, 7]") + DOG

    file.write_text(YARD)
    expect(player.model("spy", "4, 5")).to_be_attached()
    player.drag((4, 5), (4, 6), (4, 8))
    file.write_text(YARD + DOG)
    player.press("Save", "Overwrite")
    assert file.read_text() == YARD.replace("[4, 5]", "[4, 8]")


def test_save_takes_in_typed_text_and_never_hides_a_refusal(visit, file):
    ann = visit("desktop", YARD)
    bob = visit.join(ann)
    ann.press("Text")
    ann.field("The scenario's text").fill(YARD + DOG)
    ann.reload()
    expect(ann.status).to_have_text("Unsaved: typed text")
    bob.drag((4, 5), (4, 6), (4, 7))
    saved(ann, file)
    assert file.read_text() == YARD.replace("[4, 5]", "[4, 7]") + DOG

    ann.press("Table")
    ann.field("Board width").fill("two yards")
    ann.press("Save")
    expect(ann.notice).to_contain_text(re.compile("Saved game.yaml. It is without your last change: .*two yards"))
    expect(ann.field("Board width")).to_have_value("24")


def test_closing_tabs_loses_nothing_not_even_undo(visit):
    first = visit("phone", YARD)
    idle = visit.join(first, in_its_browser=True)
    first.drag((4, 5), (4, 6), (4, 7))
    idle.page.close(), first.page.close()
    again = visit.join(first, in_its_browser=True)
    expect(again.model("spy", "4, 7")).to_be_attached()
    again.press("Undo")
    expect(again.status).to_have_text("Saved: game.yaml")


def test_a_page_left_open_never_writes_one_table_over_another(visit, server, file):
    player = visit.join(server)
    player.drag((4, 5), (4, 6), (4, 7))
    server.close()
    expect(player.status).to_have_text("Offline")
    player.button("Save").tap()
    expect(player.notice).to_contain_text("That was not done")
    (other := file.with_name("other.yaml")).write_text("name: Another\n")
    server.start(other)
    expect(player.notice).to_contain_text("The server now has another table, other.yaml")
    player.settle()
    assert (other.read_text(), file.read_text()) == ("name: Another\n", YARD)

    server.close(), server.start(file)
    assert "unsaved work" in server.said[1]
    expect(player.notice).to_contain_text("The server now has another table, game.yaml")
    player.ready()
    assert saved(player, file).models["spy"].at == (4, 7)


def test_a_deleted_file_is_not_called_saved_and_an_emptied_text_is_not_written(visit, file):
    player = visit("desktop", YARD)
    file.unlink()
    expect(player.status).to_have_text("Deleted from disk")
    saved(player, file)
    player.press("Text")
    player.field("The scenario's text").fill("")
    player.press("Save")
    expect(player.notice).to_contain_text("Nothing is saved")
    assert file.read_text() == YARD
    player.press("Drop what I typed")
    expect(player.field("The scenario's text")).to_have_value(YARD)


def test_a_killed_server_offers_its_work_at_the_next_start(visit, server, file):
    player = visit.join(server)
    player.drag((4, 5), (4, 6), (4, 7))
    server.close(), server.start(file)
    newcomer = visit.join(server)
    expect(newcomer.model("spy", "4, 7")).to_be_attached()
    expect(player.page.locator("#banner")).to_contain_text("unsaved work from")
    newcomer.press("Go back to game.yaml", "Go back")
    expect(player.model("spy", "4, 5")).to_be_attached()
    expect(player.page.locator("#banner")).to_be_empty()


def test_a_phone_is_told_when_it_needs_the_new_link(browser, file):
    with served(file, "old") as link:
        player = Player(browser, "phone", link)
    with served(file, "new", int(re.search(r":(\d+)/", link)[1])) as link, player.context:
        expect(player.page.locator("#banner")).to_contain_text("Scan its QR code")
        Player(browser, "phone", link, player.context)
        expect(player.status).to_have_text("game.yaml is new")


def test_work_that_a_browser_kept_for_the_first_release_is_offered_with_its_picture(visit, file):
    player, picture = visit("phone", YARD), Camera(size=(80, 60)).photo()
    name, key = name_picture(picture), hashlib.sha256(bytes(file)).hexdigest()
    text = YARD.replace("[18, 5]", "[19, 5]").replace("depth: 16", f"depth: 16, background: {name}")
    work = {"text": text, "savedText": YARD, "stamp": "old", "typed": text + DOG, "undo": [], "redo": [], "trace": []}
    player.page.evaluate(
        """async ([key, work, name, data]) => {
            localStorage.setItem(`skirmish ${key}`, work);
            const opening = indexedDB.open("skirmish");
            await new Promise((done) => opening.addEventListener("success", done));
            const bytes = Uint8Array.from(atob(data), (it) => it.charCodeAt(0)).buffer;
            const shelf = opening.result.transaction("pictures", "readwrite");
            shelf.objectStore("pictures").put({ bytes, name, file: key, time: 0 }, [key, name]);
            await new Promise((done) => shelf.addEventListener("complete", done));
        }""",
        [key, json.dumps(work), name, base64.b64encode(picture).decode()],
    )
    player.drag((4, 5), (4, 6), (4, 7))
    player.reload()
    player.press("Put it on the table")
    saved(player, file)
    assert file.read_text() == text.replace("[4, 5]", "[4, 7]") + DOG
    assert (file.parent / name).read_bytes() == picture
    player.reload()
    expect(player.page.locator("#banner")).to_be_empty()


def test_aim_doubt_and_modifiers_show_and_go_with_their_shot(visit):
    player = visit("desktop", YARD + "  sentry: {at: [4, 14], defence: 8}\n")
    player.tap((4, 5), (18, 5))
    player.unfold("Aim, doubt")
    player.field("Aimed").check(), player.choose("Strike modifier", "2"), player.field("We doubt it").check()
    player.press("Table")
    expect(player.page.locator("#remark")).to_have_text("With pistol, aimed, in doubt, strike +2.")
    player.drag((18, 5), (17, 9), (16.5, 15))
    player.sees("hidden by shed")  # the doubt was about where it stood before
    player.tap((4, 14))
    player.press("Target")
    player.sees("spy can attack sentry: no cover, 7/12")
    expect(player.page.locator("#remark")).to_have_text("With pistol.")


def test_health_and_statuses_are_on_the_board_and_change_only_when_applied(visit):
    player = visit("phone", YARD.replace("strike: 8", "strike: 8, status: stunned").replace("health: 2", "health: 3"))
    badge = player.page.locator(".badge[data-of=guard]")
    player.tap((4, 5), (18, 5))
    player.press("Enter our dice", "1", "6")
    expect(player.page.get_by_text("guard will have 2 Health left, and will be stunned.", exact=True)).to_be_attached()
    expect(badge).to_have_text("3")
    player.press("Apply the result")
    expect(badge).to_have_text("2S")
    expect(player.page.locator("text.name[data-of=guard]")).to_have_text("guard (stunned)")
    player.press("Undo")
    player.sees("once applied, guard will have 2 Health left, and will be stunned")
    expect(badge).to_have_text("3")


def test_offline_the_verdict_is_grey_no_change_is_taken_and_typed_text_stays(visit, file):
    player = visit("phone", YARD)
    player.tap((4, 5), (18, 5))
    player.context.set_offline(True)
    expect(player.status).to_have_text("Offline")
    expect(player.page.locator("#verdict.waiting")).to_contain_text("Offline: this may be out of date")
    player.drag((18, 5), (17, 9), (16.5, 15))
    player.press("Text")
    player.field("The scenario's text").fill(YARD + DOG)
    player.press("Use this text")
    expect(player.notice).to_have_text("That was not done, as the page was offline.")
    player.context.set_offline(False)
    expect(player.page.locator("#verdict.yes")).to_be_attached()
    expect(player.model("guard", "18, 5")).to_be_attached()
    expect(player.model("dog")).to_have_count(0)
    expect(player.field("The scenario's text")).to_have_value(YARD + DOG)
    assert set(saved(player, file).models) == {"spy", "guard", "dog"}


@pytest.mark.parametrize(("losses", "y", "status"), [(1, 7, "Unsaved: game.yaml"), (2, 5, "Last change refused")])
def test_a_change_that_was_on_its_way_is_sent_again_once(visit, losses, y, status):
    player = visit("phone", YARD)
    player.page.route("**/table/change", lambda route: route.abort(), times=losses)
    player.drag((4, 5), (4, 6), (4, 7))
    expect(player.status).to_have_text(status)
    expect(player.model("spy", f"4, {y}")).to_be_attached()
    assert sum(url.endswith("/table/change") for url in player.requests) == 2


def test_a_slow_change_shows_that_it_is_waiting_and_outlasts_a_reload(visit):
    player, held = visit("phone", YARD), []
    player.page.route(CHANGE, lambda route: held.append(route), times=1)
    player.hold((4, 5)), player.slide((4, 6)), player.slide((4, 7)), player.lift()
    expect(player.status).to_have_text("Waiting…")
    expect(player.model("spy", "4, 5")).to_be_attached()
    player.reload()
    expect(player.model("spy", "4, 7")).to_be_attached()


def test_a_slow_ruling_says_so_and_the_other_player_plays_on(visit, monkeypatch):
    may_end, real = threading.Event(), dispute.Ruling
    monkeypatch.setattr(dispute, "Ruling", lambda *it: (it[2].name == "dog" and may_end.wait(120), real(*it))[1])
    ann = visit("desktop", YARD + DOG)
    bob = visit.join(ann)
    ann.tap((4, 5), (18, 5))
    try:
        ann.field("Target").select_option("dog")
        bob.sees("Working out the ruling")
        expect(bob.button("Roll")).to_have_count(0)
        bob.field("Target").select_option("guard")
        ann.sees("7/12")
    finally:
        may_end.set()


def test_undo_takes_a_corner_off_an_outline_and_a_run_of_arrows_back_at_once(visit, file):
    player = visit("desktop", YARD)
    player.tap((4, 5))
    player.keys(*["ArrowUp"] * 8, "Control+z")
    expect(player.model("spy", "4, 5")).to_be_attached()
    player.press("Terrain")
    player.choose("Kind to draw", "fence")
    player.tap((2, 8), (6, 8))
    player.press("Finish")
    player.tap((16, 8), (20, 8), (20, 10), (22, 12))
    player.keys("Control+z", "Control+z", "Control+y")
    player.press("Finish")
    terrain = saved(player, file).terrain
    assert "fence-1" in terrain and terrain["fence-2"].shape.bounds[2:] == pytest.approx((20.125, 10), abs=0.03)


def test_renaming_keeps_the_focus_and_never_takes_the_selection_back(visit, file):
    player, held = visit("desktop", YARD), []
    player.tap((4, 5))
    player.press("Table")
    player.unfold("Attacks")
    player.field("Name").fill("revolver")
    player.keys("Tab")
    expect(player.field("Type")).to_be_focused()
    player.press("Delete the attack revolver")
    player.keys("Backspace", "Control+z")
    player.press("Selected")
    player.page.route(CHANGE, lambda route: held.append(route), times=1)
    player.field("Name").fill("agent")
    player.hold((18, 5)), player.lift()
    expect(player.status).to_have_text("Waiting…")
    held[0].continue_()
    player.settle()
    player.press("Delete guard")
    assert [(it.id, it.attacks) for it in saved(player, file).models.values()] == [("agent", ("revolver",))]


def test_what_i_am_typing_outlasts_their_change_to_the_same_model(visit, file):
    ann = visit("desktop", YARD)
    bob = visit.join(ann, "desktop")
    for player in (ann, bob):
        player.tap((18, 5)), player.press("Selected")
    ann.field("Health").fill("7")
    bob.type("Health", "4"), bob.type("Name", "sentry")
    expect(ann.field("Name")).to_have_value("sentry")
    ann.keys("Enter")
    assert saved(ann, file).models["sentry"].health == 7


def held_back(player):
    """Its next change waits until the test lets it go."""
    held = []
    player.page.route(CHANGE, lambda route: held.append(route), times=1)
    return held


def test_apply_never_applies_a_roll_that_its_player_has_not_seen(visit):
    ann = visit("phone", YARD + DOG + "  cat: {at: [8, 2], defence: 1}\n")
    bob = visit.join(ann)
    ann.tap((4, 5), (18, 5))
    ann.press("Enter our dice", "1", "6")
    held = held_back(ann)
    ann.hold((20, 14)), ann.slide((22, 14)), ann.lift()
    ann.button("Apply the result").tap()
    bob.choose("Target", "cat"), bob.press("Roll")
    held[0].continue_()
    expect(ann.notice).to_contain_text("The shot has just changed")
    expect(bob.model("cat")).to_be_attached()


def test_a_change_whose_answer_never_comes_is_sent_again(visit):
    player = visit("phone", YARD)
    player.page.clock.install(), player.reload(), held_back(player)
    player.hold((4, 5)), player.slide((4, 7)), player.lift()
    expect(player.status).to_have_text("Waiting…")
    player.page.clock.run_for(8000)
    expect(player.model("spy", "4, 7")).to_be_attached()


def test_typed_text_goes_in_once_though_the_page_is_reloaded(visit, file):
    ann = visit("desktop", YARD)
    bob = visit.join(ann)
    ann.press("Text"), held_back(ann)
    ann.field("The scenario's text").fill(YARD.replace("[4, 5]", "[6, 6]"))
    ann.button("Use this text").click()
    ann.reload()
    expect(bob.model("spy", "6, 6")).to_be_attached()
    ann.field("The scenario's text").focus()
    bob.drag((6, 6), (8, 8))
    expect(ann.page.get_by_text("The table has changed meanwhile")).to_be_attached()
    ann.keys("Control+End", "#", "Control+s")
    expect(ann.notice).to_contain_text("Saved")
    assert file.read_text() == YARD.replace("[4, 5]", "[8, 8]") + "#"
    expect(ann.field("The scenario's text")).to_have_value(file.read_text())


def test_changes_that_the_last_release_kept_in_a_tab_are_made(visit, file):
    player = visit("phone", YARD)
    changes = [{"do": "move", "id": "spy", "at": [4, 7], "snap": 0}, {"do": "delete", "id": "shed"}]
    kept = {"outbox": [{"id": f"kept-{number}", "seen": 0, "change": it} for number, it in enumerate(changes)]}
    player.page.goto(f"{player.link}icon.svg")
    key = next(it for it in player.page.evaluate("Object.keys(sessionStorage)") if it.startswith("skirmish tab"))
    player.page.evaluate("([key, kept]) => sessionStorage.setItem(key, JSON.stringify(kept))", [key, kept])
    player.page.goto(player.link), player.ready()
    table = saved(player, file)
    assert (table.models["spy"].at, dict(table.terrain)) == ((4, 7), {})


def test_my_drag_follows_what_they_do_to_the_table_meanwhile(visit, file):
    ann = visit("desktop", YARD + DOG)
    bob = visit.join(ann, "desktop")
    bob.tap((4, 5), (18, 5)), bob.press("Selected")
    ann.hold((18, 5)), ann.slide((18, 3))
    bob.drag((20, 14), (22, 14))
    expect(ann.model("dog", "22, 14")).to_be_attached()
    bob.tap((18, 5)), bob.type("Name", "sentry")
    expect(ann.model("sentry")).to_be_attached()
    ann.release()
    assert saved(ann, file).models["sentry"].at == (18, 3)
    ann.hold((18, 3)), ann.slide((16, 3))
    bob.press("Delete sentry")
    expect(ann.model("sentry")).to_have_count(0)
    ann.release()
    expect(ann.page.locator("#options")).to_be_empty()


def test_what_i_type_is_not_taken_for_dice_when_they_delete_its_model(visit):
    ann = visit("desktop", YARD + DOG)
    bob = visit.join(ann)
    ann.tap((4, 5), (18, 5)), ann.press("Enter our dice"), ann.tap((20, 14)), ann.press("Selected")
    ann.field("Facing").focus()
    bob.tap((20, 14)), bob.press("Delete dog")
    expect(ann.field("Facing")).to_have_count(0)
    ann.keys("3", "5")
    assert "entered" not in ann.download("Menu", "Download the log").decode()


def test_a_closed_line_turns_on_the_spot_stays_closed_and_keeps_its_door(visit, file):
    gate = "{gate: {kind: door, from: 7, width: 1}}"
    pen = f"  pen: {{kind: wall, line: [[6, 7], [10, 7], [10, 9], [6, 9], [6, 7]], openings: {gate}}}\n"
    player = visit("desktop", YARD.replace("attacks:\n", f"{pen}attacks:\n"))
    player.tap((7, 7))
    player.drag(player.handle("Corner 2"), (11, 7), (12, 7))
    assert saved(player, file).terrain["gate"].shape.bounds == pytest.approx((8, 8.875, 9, 9.125), abs=1e-4)
    player.keys("Control+z", *["["] * 6)
    assert saved(player, file).terrain["pen"].shape.bounds == pytest.approx((6.875, 5.875, 9.125, 10.125), abs=1e-4)
    player.keys("Control+z", "h", "h", "Delete")
    saved(player, file)
    assert "line: [[10, 7], [10, 9], [6, 9], [10, 7]]" in file.read_text()


def test_a_result_is_applied_though_a_model_stands_where_a_case_puts_another(visit, file):
    case = "cases:\n  - {from: spy, to: dog, place: {dog: {at: [18, 3]}}, expect: {visible: true}}\n"
    player = visit("phone", YARD + DOG + case)
    player.tap((4, 5), (18, 5))
    player.drag((18, 5), (18, 4), (18, 3))
    player.press("Enter our dice", "1", "6", "Apply the result")
    player.press("Save")
    assert file.read_text() == YARD.replace("[18, 5]", "[18, 3]").replace("health: 2", "health: 1") + DOG + case


def test_a_picture_picked_with_open_changes_nothing_unasked(visit):
    player, picture = visit("phone", YARD), Camera(size=(80, 60)).photo()
    opening, image = ("Menu", "Open a scenario, a map or a cast…"), player.page.locator("#ground image")
    player.upload(["two.yaml", "plan.jpg"], [b"name: a\n---\nname: b\n", picture], *opening)
    expect(player.notice).to_contain_text("2 scenarios")
    player.upload("plan.jpg", picture, *opening)
    player.press("Cancel")
    expect(player.status).to_have_text("Saved: game.yaml")
    player.upload("plan.jpg", picture, *opening)
    player.press("Stretch it over the board")
    expect(visit.join(player).page.locator("#ground image")).to_be_visible()
    player.upload("empty.png", b"", *opening)
    expect(player.notice).to_contain_text("empty.png is empty")
    expect(image).to_be_visible()


def test_a_guessed_encoding_is_shown_and_a_save_asks_before_it_changes_it(visit, file):
    file.write_bytes(before := f"# café\n{YARD}".encode("cp1252"))
    player = visit("phone")
    expect(player.page.locator("#banner")).to_contain_text("read as Windows-1252")
    player.press("Text")
    player.field("The scenario's text").fill(text := f"# café, шпион\n{YARD}")
    player.press("Save", "Cancel")
    assert file.read_bytes() == before
    player.press("Save", "Save as UTF-8")
    expect(player.page.locator("#banner")).to_be_empty()
    assert file.read_bytes() == text.encode()
