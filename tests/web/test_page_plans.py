"""Zones, objectives and the review on the page, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.web import saved

FIELD = """\
board: {width: 24, depth: 16}
terrain:
  south: {kind: wall, rect: {at: [12, 8], size: [4, 1]}}
  twin: {copy: south, shift: [0, 2]}
"""


@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_zones_and_objectives_are_drawn_mirrored_and_reviewed(visit, file, device):
    player = visit(device, FIELD)
    player.press("Table")
    player.unfold("Zones and objectives")
    player.press("Draw a zone")
    player.drag((2, 1), (6, 2), (10, 4))
    player.choose("Kind to draw", "objective")
    player.tap((4, 8))
    player.press("Done", "Review the table")
    expect(player.page.locator("#advice")).to_contain_text("two sides")
    player.tap((10, 2))
    player.press("Copy zone-1", "Mirror through the centre")
    expect(player.page.locator("#advice")).to_contain_text("Not fair")  # the objective is on one side's flank
    expect(player.page.locator(".route")).to_have_count(2)
    player.tap((4, 8))
    player.drag((4, 8), (5, 8), (6, 8))
    player.press("Copy objective-1", "Mirror through the centre")
    player.tap((12, 10)), player.press("Delete twin")
    expect(player.page.locator("#advice")).to_contain_text("Fair")
    expect(player.page.locator(".exposed")).to_have_count(2)
    table = saved(player, file)
    assert [(it.side, it.shape.bounds) for it in table.zones.values()] == [
        ("heroes", pytest.approx((2, 1, 10, 4), abs=0.05)),
        ("villains", pytest.approx((14, 12, 22, 15), abs=0.05)),
    ]
    assert [it.at for it in table.objectives.values()] == [pytest.approx(it, abs=0.05) for it in ((6, 8), (18, 8))]


def test_a_zone_with_a_pieces_name_is_renamed_and_deleted_alone(visit, file):
    zones = "  south: {side: red, edge: south, depth: 3}\n  north: {side: blue, copy: south, mirror: point}\n"
    player = visit("phone", f"{FIELD}zones:\n{zones}")
    player.tap((4, 3))
    player.press("Edit south")
    player.type("Name", "home")
    player.type("Depth", "9")
    player.sees("Illegal position: .*overlap")
    player.type("Depth", "4")
    player.press("Delete home")
    assert [(it.id, it.shape.bounds) for it in saved(player, file).zones.values()] == [("north", (0, 12, 24, 16))]
    assert file.read_text().startswith(FIELD)
