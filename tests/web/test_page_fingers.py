"""The page under a finger, in real Chromium at a phone's size."""

import math
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from skirmish.cli import main
from skirmish.loading.read import load_scenario
from tests.support import photos
from tests.support.seats import DOG, YARD
from tests.support.web import saved

SCENARIOS = Path(__file__).parents[2] / "scenarios"
FULL_GAME, GRENADE = ((SCENARIOS / f"{name}.yaml").read_text(encoding="utf-8") for name in ("full-game", "grenade"))
MM = 1 / 25.4


def near(*point):
    return pytest.approx(point, abs=0.06)


def boxes(player, selector):
    return player.page.locator(selector).evaluate_all(
        "(all) => all.map((it) => ({ of: it.dataset.of, ...it.getBoundingClientRect().toJSON() }))"
    )


def meet(one, other):
    return all(one[a] < other[b] and other[a] < one[b] for a, b in (("left", "right"), ("top", "bottom")))


def test_from_an_empty_board_a_verdict_takes_at_most_ten_touches(visit):
    player = visit("phone")
    player.press("Models")
    player.tap((8, 12), (26, 12))
    player.press("Terrain")
    player.choose("Kind to draw", "wall")
    player.tap((17, 8), (17, 16))
    player.press("Finish")
    player.sees("hero-1 cannot attack villain-1: hidden by wall-1")
    assert player.touches <= 10


def test_from_a_photo_it_takes_at_most_twenty_and_the_tolerance_is_a_phones(visit, file):
    player, camera = visit("phone"), photos.Camera()
    player.upload("table.jpg", camera.photo(), "Photo")
    expect(player.page.locator("#photo-world image")).to_be_attached()
    expect(player.field("Width (inches)")).to_have_value("36")
    player.tap(*camera.corners(), on="photo-world")
    player.press("Straighten")
    expect(player.notice).to_contain_text("range and cover are only named as close calls")
    player.tap(*photos.BASES[:2])
    player.press("Terrain")
    player.choose("Kind to draw", "wall")
    player.tap((11, 4), (11, 14))
    player.press("Finish")
    player.sees("hidden by wall-1")
    assert player.touches <= 20
    assert saved(player, file).conventions.tolerance > 3 / player.scale()  # what three of the screen's pixels are


def test_on_a_crowded_table_a_drag_pans_unless_it_starts_on_a_base(visit, file):
    player, rng = visit("phone", FULL_GAME), random.Random(1)
    models, scale = load_scenario(file).table.models.values(), player.scale()
    spots = ((rng.uniform(2, 46), rng.uniform(2, 38)) for _ in range(1000))
    pixels_off = ((at, min(math.dist(at, it.at) - it.footprint.reach for it in models) * scale) for at in spots)
    for (x, y), _ in zip((at for at, off in pixels_off if 4 < off < 20), range(12), strict=False):
        there = player.pixel((x + 3, y))
        player.drag((x, y), (x + 3, y))
        assert player.pixel((x, y)) == pytest.approx(there, abs=1)
        player.press("Fit the board")
    expect(player.status).to_have_text("Saved: game.yaml")
    player.drag((41, 27), (43, 27), (45, 27))
    expect(player.model("thug-6", "45, 27")).to_be_attached()


def test_the_turning_handle_keeps_clear_of_other_bases_and_a_near_miss_turns_nobody(visit, file):
    player = visit("phone", FULL_GAME)
    player.tap((32, 42))
    handle = player.handle("Turn")
    assert math.dist(handle, (30, 35)) * player.scale() > 20
    player.drag((30, 35 - 9 / player.scale()), (26, 33))  # about 6 pixels off the robot's rim
    expect(player.status).to_have_text("Saved: game.yaml")
    player.press("Fit the board")
    player.drag(handle, (handle[0] + 4, handle[1]), (40, 42))
    turned = next(it for it in saved(player, file).models.values() if it.at == (32, 42))
    assert (turned.facing, load_scenario(file).table.models["robot"].at) == (0, (30, 35))


def test_a_short_slow_drag_moves_a_model_and_a_status_ends_in_one_tap(visit, file):
    player = visit("phone", YARD.replace("health: 2", "health: 2, statuses: [knocked_down]"))
    player.tap((18, 5)), player.press("Stand up")
    (
        player.hold((18, 5)),
        player.page.wait_for_timeout(300),
        player.slide((18 + 5 / player.scale(), 5)),
        player.release(),
    )
    guard = saved(player, file).models["guard"]
    assert guard.statuses == () and guard.at[0] > 18.2


def test_on_a_short_screen_roll_and_the_floor_chooser_are_in_view(visit):
    player = visit("phone", YARD.replace("size: [4, 4]}", "size: [4, 4]}, storeys: 2").replace("[18, 5]", "[12, 12]"))
    player.page.set_viewport_size({"width": 360, "height": 560}), player.settle()
    player.choose("Attacker", "spy"), player.choose("Target", "guard")
    player.tap((12, 12))
    if player.button("Select guard").count():
        player.press("Select guard")
    expect(player.field("Floor")).to_be_in_viewport(ratio=1)
    player.drag((12, 12), (15, 8), (18, 5))
    expect(player.button("Roll")).to_be_in_viewport(ratio=1)


def test_two_equal_dice_can_be_tapped_in_quick_succession(visit):
    player = visit("phone", YARD)
    player.tap((4, 5), (18, 5)), player.press("Enter our dice")
    box = player.button("4").bounding_box()
    player.button("4").tap()
    expect(player.page.get_by_text("After 4")).to_be_attached()
    player.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(player.page.get_by_text("The dice: 4, 4.")).to_be_attached()


def test_a_tap_on_terrain_is_never_taken_for_a_model_beside_it(visit):
    player = visit("phone", FULL_GAME)
    for name, at in (("farmhouse", (16, 15.3)), ("hedge", (34.5, 12.1)), ("sandbags", (26, 32)), ("knoll", (8, 7))):
        player.tap(at)
        if player.page.get_by_text("Which one?").count():
            player.press(f"Select {name}")
        expect(player.button(f"Delete {name}")).to_be_visible()
    player.sees("Tap the attacker")


def test_a_door_between_two_models_is_offered_at_the_opening_zoom(visit):
    pair = "  porter: {at: [17.25, 37.3], profile: thug}\n  usher: {at: [17.25, 38.7], profile: thug}\n"
    player = visit("phone", FULL_GAME.replace("  baroness:", f"{pair}  baroness:"))
    player.tap((17.25, 38))
    for name in ("porter", "usher"):
        expect(player.button(f"Select {name}")).to_be_visible()
    player.press("Select front-door", "Close front-door")
    expect(player.button("Open front-door")).to_be_visible()


def test_a_selected_model_moves_from_anywhere_on_it_and_resizes_by_its_handle_alone(visit, file):
    player = visit("phone", YARD)
    x, y = player.pixel((4, 5))
    player.fingers("Start", (x - 20, y + 30), (x + 20, y + 30))
    player.fingers("Move", (x - 44, y + 30), (x + 44, y + 30))
    player.release()
    player.tap((4, 5))
    towards = [
        (part - centre) / math.dist(player.handle("Resize"), (4, 5))
        for part, centre in zip(player.handle("Resize"), (4, 5), strict=True)
    ]
    for step, pixels in enumerate((6, 12, 18)):
        start = [4 + step + towards[0] * pixels / player.scale(), 5 + towards[1] * pixels / player.scale()]
        player.drag(start, (start[0] + 0.5, start[1]), (start[0] + 1, start[1]))
    spy = saved(player, file).models["spy"]
    assert (spy.at, spy.footprint.radius) == (near(7, 5), pytest.approx(12.5 * MM))
    handle = player.handle("Resize")
    player.drag(
        handle, *([at + way * far for at, way in zip(handle, towards, strict=True)] for far in (0.4, 12.5 * MM))
    )
    assert saved(player, file).models["spy"].footprint.radius == pytest.approx(25 * MM, abs=0.02)


def test_a_grenades_aim_mark_is_dragged(visit):
    player = visit("phone", GRENADE)
    player.tap((4, 9))
    player.choose("Target", "a spot…")
    player.tap((8, 5))
    player.sees("catches nobody")
    player.hold((8, 5)), player.slide((9, 7)), player.slide((11.5, 10))
    player.sees("catches sentry and sergeant")
    player.release()
    visit.join(player).sees("catches sentry and sergeant")


def tap_twice(player, name, then):
    """The second tap comes just as the first has had its effect."""
    player.button(name).tap(trial=True)
    box = player.button(name).bounding_box()
    at = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    player.page.clock.pause_at(player.page.evaluate("Date.now()") / 1000 + 1)
    player.page.touchscreen.tap(*at)
    while not then.count():
        player.page.clock.run_for(17)
    player.page.touchscreen.tap(*at)
    player.page.clock.resume()
    player.settle()


def test_a_second_tap_never_lands_on_a_different_action(visit):
    player = visit("phone", YARD.replace("strike: 8", "strike: 20").replace("health: 2", "health: 9"))
    player.page.clock.install()
    player.reload()
    player.tap((4, 5), (18, 5))
    tap_twice(player, "Roll", player.button("Apply the result"))
    tap_twice(player, "Apply the result", player.button("Roll"))
    player.press("Enter our dice")
    player.press("4")
    player.press("Terrain")
    player.drag((2, 8), (3, 9), (6, 11))
    tap_twice(player, "Done", player.button("Delete building-1"))
    tap_twice(player, "Delete building-1", player.page.locator("#options:empty"))
    log = player.download("Menu", "Download the log").decode()
    assert re.findall(r"Player 1 (\w+)", log) == ["set", "rolled", "applied", "took", "entered", "added", "deleted"]


def test_a_button_that_another_player_has_just_brought_up_takes_no_press(visit):
    player = visit("phone", YARD.replace("strike: 8", "strike: 20"))
    player.tap((4, 5), (18, 5))
    other = visit.join(player)
    player.page.evaluate("addEventListener('animationstart', ({target}) => target.getAnimations()[0].pause())")
    other.press("Roll")
    expect(player.button("Apply the result")).to_have_css("pointer-events", "none")


def test_a_wrong_last_die_is_taken_back_and_aiming_leaves_the_dice(visit):
    player = visit("phone", YARD.replace("health: 2", "health: 3"))
    player.tap((4, 5), (18, 5))
    player.press("Enter our dice", "1", "6", "Apply the result", "Enter our dice", "4", "1")
    player.press("Back a die", "2", "Undo")
    expect(player.notice).to_contain_text("Undid “entered 2 for spy's strike roll")
    player.press("3")
    player.sees("but misses")
    player.unfold("Aim, doubt")
    player.field("Aimed").tap()
    player.sees("and hits: once applied, guard will have 1 Health left")


@pytest.mark.parametrize("size", [(320, 568), (360, 740)])
def test_each_model_that_the_verdict_names_has_its_name_and_none_has_anothers(visit, file, size):
    player = visit("phone", GRENADE)
    player.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    player.choose("Attacker", "commando"), player.choose("Target", "sergeant")
    centres = {it.id: player.pixel(it.at) for it in load_scenario(file).table.models.values()}
    names, lines = boxes(player, "text.name[data-of]"), {it["of"] for it in boxes(player, ".leader")}
    assert {it["of"] for it in names} >= {"commando", "sentry", "sergeant", "hostage", "radioman"}
    for box in names:
        gaps = {
            name: math.hypot(max(box["left"] - x, x - box["right"], 0), max(box["top"] - y, y - box["bottom"], 0))
            for name, (x, y) in centres.items()
        }
        assert box["of"] in lines or box["of"] == min(gaps, key=gaps.get)
        assert min(gaps.values()) > 0.3 * player.scale()


def test_at_320_pixels_no_name_is_cut_and_nothing_covers_the_board_or_a_button(visit):
    player = visit("phone", FULL_GAME)
    player.page.set_viewport_size({"width": 320, "height": 568})
    player.settle()
    player.tap((38, 4))
    player.choose("Target", "jeep")
    cut = "(all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent)"
    assert player.page.locator("#options p, #options button, #tabs button").evaluate_all(cut) == []
    expect(player.page.locator("#options b")).to_have_text("mortar-team")
    assert len({round(it["top"]) for it in boxes(player, "#options button")}) == 1
    player.press("Sight")
    expect(player.page.locator(".legend")).to_contain_text("Hidden")
    assert not meet(*boxes(player, ".legend"), *boxes(player, "#board"))
    player.press("Keep as a case")
    [notice] = boxes(player, "#notice p")
    assert not any(meet(notice, it) for it in boxes(player, "#panel, #tools, #header, #zoom"))
    assert player.download("Download the picture").startswith(b"<")


def test_anything_is_copied_and_a_plain_building_gets_a_door_that_is_dragged_and_named(visit, file):
    player = visit("phone", YARD)
    player.tap((4, 5))
    player.press("Copy spy", "Mirror through the centre")
    player.tap((12, 12))
    player.press("Edit shed", "Add a door")
    player.drag(player.handle("Slide door-1"), (13.5, 11), (14.2, 12))
    player.page.get_by_role("group", name="door-1", exact=True).get_by_label("Name").fill("hatch")
    player.keys("Enter")
    player.press("Copy shed", "Mirror top to bottom")
    table = saved(player, file)
    assert table.models["spy-2"].at == (20, 11)
    assert table.terrain["hatch"].shape.bounds == near(13.75, 11.25, 14, 12.75)
    assert table.terrain["shed-2.hatch"].shape.bounds == near(13.75, 3.25, 14, 4.75)


def test_a_profile_is_made_given_renamed_and_deleted(visit, file):
    player = visit("phone", YARD)
    player.tap((18, 5))
    player.press("Edit guard", "Make a profile from guard", "Table")
    player.unfold("Profiles")
    player.page.get_by_role("group", name="profile-1").get_by_label("Name").fill("veteran")
    player.keys("Enter")
    player.tap((4, 5))
    player.press("Edit spy")
    player.choose("Profile", "veteran")
    player.press("Models")
    player.choose("Model to add", "veteran")
    player.tap((10, 5))
    assert [it.health for it in saved(player, file).models.values()] == [2, 2, 2]
    assert file.read_text().count("profile: veteran") == 3
    player.press("Table")
    player.unfold("Profiles")
    player.press("Delete the profile veteran")
    assert [it.health for it in saved(player, file).models.values()] == [2, 2, 2]


def test_sides_keep_their_colours_and_a_base_its_size(visit, file):
    text = YARD.replace("8, attacks", "8, side: red, attacks").replace("health: 2", "side: blue, base: 40")
    player = visit("phone", text + "  dog: {at: [20, 14], side: red}\n")
    paint = player.model("guard").locator("path[fill]").first
    colour = paint.get_attribute("fill")
    player.tap((4, 5))
    player.press("Delete spy")
    player.tap((18, 5))
    player.press("Edit guard")
    player.unfold("Arc, body")
    for _ in range(2):
        player.field("A vehicle, with a hull").tap()
        player.settle()
    guard = saved(player, file).models["guard"]
    assert (guard.footprint.radius, guard.facing, paint.get_attribute("fill")) == (pytest.approx(20 * MM), None, colour)


def test_with_a_keyboard_a_side_makes_one_corner_and_the_arrows_outlast_a_button(visit, file):
    player = visit("phone", YARD.replace("attacks:\n", "  fence: {kind: fence, line: [[2, 2], [22, 2]]}\nattacks:\n"))
    player.tap((8, 2))
    player.keys("h", "h", "h", *["ArrowUp"] * 4)
    player.tap((4, 5))
    player.press("Attacker")
    player.keys("ArrowUp")
    player.press("Log")
    player.keys("ArrowUp")
    assert saved(player, file).models["spy"].at == (4, 5.5)
    assert "line: [[2, 2], [12, 3], [22, 2]]" in file.read_text()
    player.keys("d", "Tab")
    expect(player.field("Kind to draw")).to_be_focused()


def test_kept_cases_have_names_of_their_own_and_outlast_the_game(visit, file):
    gate = "{gate: {kind: door, from: 3, width: 2, open: true}}"
    wall = f"  wall: {{kind: wall, line: [[10, 1], [10, 9]], openings: {gate}}}\n"
    player = visit("phone", YARD.replace("attacks:\n", f"{wall}attacks:\n") + DOG)
    player.tap((4, 5), (18, 5))
    player.press("Keep as a case", "Keep as a case")
    player.drag((18, 5), (19, 5), (20, 5))
    player.press("Keep as a case")
    player.drag((20, 14), (17, 9), (14, 5))
    player.tap((10, 5))
    player.press("Close gate", "Save")
    assert [case.name for case in load_scenario(file).cases] == ["spy to guard", "spy to guard (2)"]
    assert "2 passed" in CliRunner().invoke(main, ["check", str(file)]).output
