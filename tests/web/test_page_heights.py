"""Heights on the page, in real Chromium."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from skirmish.cli import main
from tests.support.web import DEVICES, saved

STREET = (
    (Path(__file__).parents[2] / "scenarios" / "street.yaml").read_text(encoding="utf-8").partition("\n# The fig")[0]
)
on_both = pytest.mark.parametrize("device", DEVICES)


@on_both
def test_a_model_is_dragged_onto_a_roof_and_along_a_bridge(visit, file, device):
    player = visit(device, STREET)
    player.tap((8.5, 14), (16.7, 4))
    player.sees("sniper can attack runner: in hard cover")
    # Lines fall 3.25 in the 7.625 to the wall's far edge, and so are 0.63 up at the base's side, 8.49 east of the eye.
    expect(player.page.get_by_text('The top 0.62" of it shows over garden-wall.')).to_be_attached()
    expect(player.page.locator("img.heights")).not_to_have_js_property("naturalWidth", 0)

    player.drag((16.7, 4), (12, 4), (7.5, 3.5))
    assert saved(player, file).models["runner"].feet == 3
    player.drag((7.5, 3.5), (6, 5), (5.5, 9.5))  # from the depot's roof, it keeps to the bridge
    assert saved(player, file).models["runner"].stands_on == "bridge"
    player.choose("Floor", "0")
    runner = saved(player, file).models["runner"]
    assert (runner.feet, runner.stands_on) == (0, None)


@on_both
def test_a_floor_is_chosen_and_a_case_keeps_it(visit, file, device):
    player = visit(device, STREET)
    player.tap((8.5, 14), (22, 16.5))
    expect(player.field("Floor").locator("option")).to_have_text(
        ["on the table", '2.5" up, house.storey-2', '5" up, house.roof']
    )
    player.choose("Floor", "5")
    player.sees("sniper can attack landlady")
    player.press("Keep as a case")
    player.choose("Floor", "0")
    player.sees("hidden by")
    assert saved(player, file).models["landlady"].feet == 0
    assert "1 passed" in CliRunner().invoke(main, ["check", str(file)]).output
    player.press("Sight")
    player.choose("Floor to shade", "2")
    expect(player.page.locator("#sight .hidden")).to_have_attribute("d", "")  # nothing hides the top of the roof
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@on_both
def test_a_house_is_built_and_moved_with_its_windows(visit, file, device):
    player = visit(device)
    player.press("Terrain")
    player.choose("Height to draw", "4")
    player.drag((10, 10), (12, 12), (18, 16))
    player.choose("Kind to draw", "hedge")
    expect(player.field("Height to draw")).to_have_value("1")  # now that the table has heights
    player.press("Move")
    player.press("Edit building-1")
    player.field("Hollow: only its walls").check()
    player.settle()
    player.press("Add a window", "Add a door")
    before = saved(player, file).terrain
    assert (before["building-1"].top, before["window-1"].bottom, before["door-1"].top) == (4, 0.6, 1.75)
    assert before["window-1"].shape.bounds == pytest.approx((13.5, 10, 14.5, 10.25), abs=0.05)
    player.page.locator("#board").focus()
    player.keys(*["ArrowRight"] * 4)
    assert saved(player, file).terrain["window-1"].shape.bounds == pytest.approx((14.5, 10, 15.5, 10.25), abs=0.05)


@on_both
def test_a_house_is_drawn_in_one_drag_and_goes_whole(visit, file, device):
    player = visit(device)
    player.press("Terrain")
    player.choose("Kind to draw", "house")
    player.choose("Storeys to draw", "3")
    player.drag((10, 8), (12, 12), (20, 16))
    player.press("Models")
    player.choose("Model to add", "60x35mm")
    player.tap((12.5, 10.5))
    player.press("Move")
    player.choose("Floor", "5")
    player.press("Edit hero-1")
    player.field("prone").check()
    player.settle()
    expect(player.model("hero-1").locator(".lying")).to_be_attached()
    player.choose("Base", "square")
    player.choose("Model or piece", "house-1")
    before = saved(player, file).models["hero-1"]
    player.drag((17.5, 14), (20, 14), (25.5, 14))
    after = saved(player, file).models["hero-1"]
    assert (after.feet, after.footprint.sides, after.at[0] - before.at[0]) == (5, 4, pytest.approx(8, abs=0.15))
