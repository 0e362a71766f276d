"""Zones and objectives, in every picture of the table."""

import pytest

from tests.support.gallery import drawings, labels_in, legend, painted, words_in
from tests.support.readouts import drawn
from tests.support.sketches import GUARD, SPY, model, table_of

ZONES = {
    "west": {"side": "heroes", "edge": "west", "depth": 6},
    "<east>": {"side": "police", "edge": "east", "depth": 12},
}
TABLE = table_of(SPY, GUARD) | {"zones": ZONES, "objectives": {"safe": {"at": [9, 11]}, "mast": {"at": [9, 7, 3]}}}


@pytest.mark.parametrize("line", ["draw", "validate", "measure spy guard", "draw --heat"])
def test_they_are_drawn_and_named_and_in_the_legend(line):
    picture = drawn(TABLE, line)
    assert {"west", "<east>", "safe", 'mast, 3" up'} <= {words for words, _ in labels_in(drawings(picture)[0])}
    assert {"Zone: heroes", "Zone: police", "Objective"} <= set(words_in(picture))
    assert len(painted(picture, "Objective")) == 2


def test_a_zone_has_its_sides_colour_and_a_side_with_no_models_has_one_of_its_own():
    looks, without_zones = legend(drawn(TABLE)), legend(drawn(table_of(SPY, GUARD)))
    west, east = looks["Zone: heroes"], looks["Zone: police"]
    assert west["fill"] == looks["Side: heroes"]["fill"]
    assert west["stroke-dasharray"] != east["stroke-dasharray"]
    assert without_zones.items() <= looks.items()
    policed = legend(drawn(table_of(SPY, GUARD, model("cop", 20, 3, side="police"))))
    assert east["fill"][1:] in policed["Side: police"]["fill"]  # a texture is named for its colour


def test_a_table_with_no_edge_is_drawn_as_far_as_its_objectives():
    assert "far" in words_in(drawn(table_of(SPY, board=None) | {"objectives": {"far": {"at": [60, 40]}}}))


def test_a_side_that_is_named_for_a_colour_has_no_other():
    sides = ["heroes", "villains", "red", "orange", "Blue"]
    looks = legend(drawn(table_of(*(model(side, 2 + 4 * n, 9, side=side) for n, side in enumerate(sides)))))
    fills = {side: looks[f"Side: {side}"]["fill"] for side in sides}
    assert (fills["red"], fills["Blue"]) == ("#f5b03c", "#005a96")  # the palette's orange and blue
    assert len(set(fills.values())) == len(sides)
