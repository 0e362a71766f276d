"""The page in real Chromium, by mouse at a desktop's size and by finger at a phone's."""

import math
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from skirmish.cli import main
from skirmish.loading.read import load_scenario
from tests.support import maps, photos
from tests.support.seats import YARD
from tests.support.web import DEVICES, saved

on_both = pytest.mark.parametrize("device", DEVICES)
MM = 1 / 25.4


def near(*point):
    return pytest.approx(point, abs=0.03)


@on_both
def test_a_table_from_nothing_is_dragged_rolled_saved_and_reloaded(visit, file, device):
    player = visit(device)
    player.press("Models")
    player.tap((8, 12), (24, 12))
    player.sees(r"hero-1 can attack villain-1: no cover, 7/12")  # equal values: 21 of the 36 pairs of dice
    player.press("Terrain")
    player.drag((14, 14), (16, 16), (19, 19))
    player.press("Move")

    player.hold((24, 12))
    player.slide((24, 15))
    player.slide((24, 21))
    player.sees("cannot attack villain-1: hidden by building-1")  # before it is let go
    player.slide((17, 17))
    player.sees("Illegal position: 'villain-1' is .* into 'building-1'")
    player.release()
    expect(player.page.locator(".model.illegal")).to_have_count(1)
    player.press("Undo")
    player.sees("7/12")

    player.press("Roll")
    player.sees("and hits|but misses")
    player.press("Clear the dice", "Enter our dice", "4")
    expect(player.page.get_by_text("hero-1's strike roll")).to_be_visible()
    player.press("4")
    player.sees("and hits: once applied, villain-1 will have 1 Health left")  # a tie hits
    player.press("Keep as a case", "Apply the result")
    table = saved(player, file)
    assert (table.models["villain-1"].health, table.models["villain-1"].at) == (1, near(24, 12))
    assert table.terrain["building-1"].shape.core.bounds == near(14, 14, 19, 19)
    assert "1 passed" in CliRunner().invoke(main, ["check", str(file)]).output

    player.drag((24, 12), (24, 15), (24, 21))
    player.reload()
    player.sees("hidden by building-1")
    expect(player.button("Delete villain-1")).to_be_visible()
    player.press("Undo", "Undo")
    player.sees("and hits")  # back to before the result was applied
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@on_both
def test_things_snap_turn_resize_and_go(visit, file, device):
    player = visit(device, YARD)
    player.tap((4, 5), (18, 5))
    player.drag((18, 5), (17, 8), (14.65, 11))
    player.sees("hidden by shed")
    player.drag((4, 5), (5, 5), (6, 5))
    player.drag(player.handle("Turn"), (4, 7), (2, 5))
    player.sees("outside")
    table = saved(player, file)
    assert table.models["guard"].at[0] == pytest.approx(14 + 12.5 * MM, abs=1e-7)
    assert (table.models["guard"].touching, table.models["spy"].facing) == ("shed", 180)

    player.tap((11, 11))
    player.drag((12, 12), (10, 12), (8, 12))
    player.drag(player.handle("Corner 1"), (5, 10), (4, 9))
    player.press("Terrain")
    player.choose("Kind to draw", "wall")
    player.tap((16, 3), (22, 3), (22, 8))
    player.press("Finish", "Move", "Edit wall-1", "Add a window")
    player.drag(player.handle("Corner 3"), (22, 9), (22, 10))
    player.choose("Model or piece", "spy")
    player.type("Base (mm)", "40")
    player.type("x", "10 cm")
    player.type("Health", "lots")
    expect(player.notice).to_contain_text("lots")
    table = saved(player, file)
    assert table.terrain["shed"].shape.core.bounds == near(4, 9, 10, 14)
    assert table.terrain["wall-1"].shape.core.bounds[3] == pytest.approx(10, abs=0.03)
    assert table.terrain["window-1"].part_of == "wall-1"
    assert (table.models["guard"].at, table.models["guard"].touching) == (near(14.49, 11), None)
    assert (table.models["spy"].at[0], table.models["spy"].footprint.radius) == pytest.approx((100 * MM, 20 * MM))

    player.press("Delete spy")
    assert list(saved(player, file).models) == ["guard"]
    assert "# Agreed on Tuesday." in file.read_text() and "# it has a tin roof" in file.read_text()


@on_both
def test_panning_and_zooming_keep_the_point_under_the_hand(visit, device):
    player = visit(device, YARD)
    (x, y), scale = player.pixel((10, 7)), player.scale()
    if player.touch:
        player.fingers("Start", (x - 20, y), (x + 20, y))
        player.fingers("Move", (x - 40, y), (x + 40, y))
        player.release()
        assert player.scale() == pytest.approx(2 * scale, rel=0.01)
    else:
        player.page.mouse.move(x, y)
        player.page.mouse.wheel(0, -200)
        expect(player.page.locator("#world")).not_to_have_attribute("transform", re.compile(f"scale.{int(scale)}"))
        assert player.scale() > 1.3 * scale
    assert player.pixel((10, 7)) == pytest.approx([x, y], abs=1.5)
    there = player.pixel((12, 8))
    player.drag((10, 7), (12, 8))
    assert player.pixel((10, 7)) == pytest.approx(there, abs=1.5)
    expect(player.button("Undo")).to_be_disabled()
    player.press("Fit the board")
    assert player.scale() == pytest.approx(scale)


def test_the_keyboard_alone_builds_and_settles_a_shot(visit, file):
    player = visit("desktop")
    player.keys("m", "ArrowUp")  # the cross starts in the middle of the view, at 18, 10
    player.keys("Enter", *["ArrowRight"] * 5, "Enter")
    player.sees("hero-1 can attack villain-1")
    player.keys("d", *["ArrowUp"] * 4, "Enter", "ArrowRight", "ArrowUp", "Enter", "Escape")
    player.keys("Tab", "ArrowLeft")
    player.keys("h", "h", "ArrowDown")
    player.keys("e", "Escape", "Tab", "Tab")
    expect(player.button("hero-1, at 18, 11")).to_be_focused()
    player.keys(*["["] * 6)
    player.sees("outside")
    player.keys("Tab", *["ArrowLeft"] * 16, "a")
    player.sees("villain-1 can attack hero-1")
    player.keys(">", "Control+z", "Control+s")
    expect(player.notice).to_contain_text("Saved")
    table = load_scenario(file).table
    assert table.terrain["building-1"].shape.core.bounds == (17.75, 13.75, 18.75, 15)
    assert table.models["hero-1"].facing == 180
    assert table.models["villain-1"].at == pytest.approx((18 + 25 * MM, 11), abs=1e-7)
    player.keys("r", "Enter")
    player.sees("and hits|but misses")
    for name in ("Clear the dice", "Enter our dice"):
        player.button(name).press("Enter")
        player.settle()
    player.keys("6", "1")
    player.sees("but misses")
    player.keys("Escape", "Delete")
    expect(player.page.locator(".model")).to_have_count(1)


@pytest.mark.parametrize(("device", "sideways"), [("desktop", False), ("phone", True)])
def test_bases_tapped_on_a_slanted_photo_are_where_they_stood(visit, file, device, sideways):
    player, camera = visit(device), photos.Camera()
    player.upload("table.jpg", camera.photo(sideways=sideways), "Photo")
    expect(player.page.locator("#photo-world image")).to_have_attribute("width", "1600")
    first, second, third, fourth = camera.corners()
    player.tap(third, first, second, on="photo-world")
    player.reload()
    expect(player.page.locator("#photo-world image")).to_be_attached()
    player.settle()
    player.hold(fourth, on="photo-world")
    expect(player.page.locator("#magnifier svg")).to_be_visible()
    player.release()
    player.press("Straighten")
    expect(player.notice).to_contain_text("so that is the tolerance")

    # The taps go where the screen shows a base, and so owe nothing to the true positions.
    player.reload()
    expect(player.page.locator("#ground image")).to_be_visible()
    player.page.locator("#ground image").evaluate("(image) => image.decode()")
    player.settle()
    (left, bottom), (right, top) = (map(round, player.pixel(corner)) for corner in ((0, 0), photos.BOARD))
    shown = player.page.screenshot(clip={"x": left, "y": top, "width": right - left, "height": bottom - top})
    (x, y), scale = player.pixel((0, 0)), player.scale()
    spots = photos.red_spots(shown, ((right - left) / scale, (bottom - top) / scale))
    player.tap(*[(across + (left - x) / scale, up + (y - bottom) / scale) for across, up in spots])
    picture = player.download("Download the picture")
    assert b"data:image/jpeg" in picture and not file.exists()

    table = saved(player, file)
    assert len(table.models) == len(photos.BASES)
    for base in photos.BASES:
        assert min(math.dist(base, model.at) for model in table.models.values()) < 0.1
    assert 0.1 <= table.conventions.tolerance <= (0.6 if player.touch else 0.3)
    assert sorted(path.name for path in file.parent.iterdir()) == [table.board.background, file.name]


def test_a_blast_on_a_spot_an_edited_attack_and_a_move_by_tape(visit, file):
    player = visit("desktop", YARD)
    player.tap((4, 5))
    player.choose("Target", "a spot…")
    player.tap((17, 5))
    player.sees("cannot attack")
    player.press("Table")
    player.unfold("Attacks")
    player.choose("Template", "blast3")
    player.sees("catches guard")
    player.type("Name", "mortar")
    player.sees("spy's mortar")
    player.tap((18, 5))
    player.press("Edit guard")
    player.unfold("Place by tape")
    player.type("Distance", "3")
    player.type("Bearing", "north")
    player.press("Place it")
    player.sees("catches nobody")
    player.field("stunned").click()
    guard = saved(player, file).models["guard"]
    assert (guard.at, guard.statuses) == (near(4, 8 + 25 * MM), ("stunned",))


def test_names_are_text_and_a_broken_file_is_mended_in_the_page(visit):
    name = "<img src=x onerror=alert(1)>&"
    text = YARD.replace("guard", f'"{name}"')
    player = visit("desktop", text.replace("at: [4, 5]", "at: [4, five]"), token="secret")
    player.sees("Mend line 8")
    player.field("The scenario's text").fill(text)
    player.press("Use this text", "Shot")
    player.tap((4, 5), (18, 5))
    player.sees(re.escape(f"spy can attack {name}"))
    player.press("Sight")
    expect(player.page.locator("#sight .hidden")).to_have_attribute("d", re.compile("M"))
    assert player.page.locator("main img").count() == 0
    assert name in "".join(ElementTree.fromstring(player.download("Download the picture")).itertext())
    assert player.download("Menu", "Download the scenario").decode() == text


def test_a_map_opens_with_its_picture_and_a_foreign_file_is_refused(visit):
    player = visit("phone", path=None)
    wall = maps.saved([(5, 0), (5, 8)], picture=photos.Camera().photo())
    player.upload("cellar.dd2vtt", wall, "Menu", "Open a scenario, a map or a cast…")
    expect(player.page.locator("#ground image")).to_be_visible()
    player.press("Models")
    player.tap((2, 4), (8, 4))
    player.sees("hidden by")
    player.upload("cut.dd2vtt", wall[:200], "Menu", "Open a scenario, a map or a cast…")
    expect(player.notice).to_contain_text("cut.dd2vtt")
    assert b"villain-1" in player.download("Download")


def test_a_file_that_is_over_the_cap_is_refused_with_advice(visit, monkeypatch):
    monkeypatch.setattr("skirmish.web.app.MOST_BYTES", 1000)
    player = visit("phone", path=None)
    player.upload("huge.dd2vtt", b" " * 1001, "Menu", "Open a scenario, a map or a cast…")
    expect(player.notice).to_contain_text("use a smaller file")


def test_a_maps_door_can_be_seen_and_opened_with_a_tap(visit, tmp_path):
    walls = [(5, 0), (5, 3)], [(5, 5), (5, 8)]
    (path := tmp_path / "cellar.dd2vtt").write_bytes(maps.saved(*walls, doors=[((5, 3), (5, 5), True)]))
    player = visit("phone", path=path)
    expect(player.page.locator(".door.closed.leaf")).to_have_count(1)
    player.press("Models")
    player.tap((2, 4), (8, 4))
    player.sees("hidden by door-1")
    player.press("Move")
    player.tap((5, 4))
    player.press("Open door-1")
    player.sees("hero-1 can attack villain-1")
    expect(player.page.locator(".door.open.leaf")).to_have_count(1)


def test_a_profile_is_edited_and_an_attack_deleted_without_the_text(visit, file):
    text = YARD.replace("models:", "profiles:\n  thug: {base: 32, defence: 8}\nmodels:")
    player = visit("desktop", text.replace("defence: 8, health: 2", "profile: thug"))
    player.tap((4, 5), (18, 5))
    player.press("Table")
    player.unfold("Profiles")
    expect(player.field("Base (mm)")).to_have_value("32")
    player.type("Defence", "9")
    player.sees("5/12")  # the attacker's die must be the higher: 15 of the 36 pairs
    player.field("pistol").click()
    assert saved(player, file).models["guard"].attacks == ("pistol",)
    player.unfold("Attacks")
    player.press("Delete the attack pistol")
    assert saved(player, file).attacks == {}


def test_on_a_small_phone_each_die_and_each_roll_says_whose_it_is(visit):
    player = visit(
        "phone", YARD.replace("strike: 8", "strike: 8, template: blast3") + "  dog: {at: [18, 6.5], defence: 6}\n"
    )
    player.page.set_viewport_size({"width": 320, "height": 568})
    player.choose("Attacker", "spy")
    player.choose("Target", "guard")
    player.button("Enter our dice").evaluate("(button) => button.scrollIntoView()")
    player.press("Enter our dice")
    expect(player.page.get_by_text("guard's defence roll")).to_be_in_viewport(ratio=1)
    player.press("6", "1", "1", "6")
    expect(player.page.locator("#dice .finding")).to_have_text([re.compile("guard"), re.compile("dog")])


def test_open_takes_a_cast_whose_profiles_are_then_offered(visit, file):
    cast = b"__card: model\nname: Night Porter\nhealth: 2\nstats: {defence: 7}\n"
    cast += b"weapons: [{type: Melee, attack: Torch, range: 0, strike: 6, effects: 0 Health + Stunned}]\n"
    player = visit("phone", "board: {width: 24, depth: 16}\n")
    player.upload("hotel.yaml", cast, "Menu", "Open a scenario, a map or a cast…")
    player.press("villains", "OK")
    player.tap((8, 8))
    porter = saved(player, file).models["night-porter-1"]
    assert (porter.side, porter.defence, porter.attacks) == ("villains", 7, ("torch",))


def test_the_forms_lose_nothing_and_name_the_right_thing(visit, file):
    text = "board: {width: 24, depth: 16}\nmodels: {spy: {at: [2, 2]}, dog: {at: [6, 2]}}\nterrain:\n"
    text += "  wall: {kind: wall, line: [[4, 8], [20, 8]], openings: {slit: {kind: window, from: 7, width: 2}}}\n"
    player = visit("desktop", text)
    player.press("Selected"), player.choose("Model or piece", "slit"), player.type("Name", "loophole")
    player.choose("Model or piece", "spy"), player.unfold("Place by tape"), player.press("Place it")
    expect(player.notice).to_have_text("Type a distance and a bearing first.")
    player.press("Table"), player.type("Board width", "")
    player.press("Text")
    expect(player.page.locator("#lines")).to_have_text("1 2 3 4 5")
    table = saved(player, file)
    assert (set(table.terrain), table.board.width, table.board.depth) == ({"wall", "loophole"}, 24, 16)
