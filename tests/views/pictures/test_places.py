"""Zones and objectives, in every picture of the table."""

from dataclasses import replace

import pytest

from skirmish.analysis.survey import exposure
from skirmish.table.things import Objective, Zone
from skirmish.views.pictures import mistakes_picture, ruling_picture, table_picture
from skirmish.views.pictures.styles import AMBER, BLUE
from skirmish.views.pictures.table import looks
from skirmish.views.pictures.table.surveys import exposure_picture, surveyed_area
from tests.support.boards import box
from tests.support.gallery import GUARD, SPY, drawings, labels_in, painted, ruled, table_of, words_in

ZONES = {"west": Zone("west", "heroes", box(0, 0, 6, 18)), "<east>": Zone("<east>", "police", box(12, 0, 24, 18))}
OBJECTIVES = {"safe": Objective("safe", (9, 11)), "mast": Objective("mast", (9, 7), 3)}
TABLE = replace(table_of(SPY, GUARD), zones=ZONES, objectives=OBJECTIVES)


@pytest.mark.parametrize(
    "draw",
    [
        table_picture,
        lambda table: mistakes_picture(table, []),
        lambda table: ruling_picture(ruled(table)),
        lambda table: exposure_picture(table, exposure(table, surveyed_area(table), None)),
    ],
    ids=["table", "mistakes", "ruling", "heat"],
)
def test_they_are_drawn_and_named_and_in_the_legend(draw):
    picture = draw(TABLE)
    drawing = drawings(picture)[0]
    assert {"west", "<east>", "safe", 'mast, 3" up'} <= {words for words, _ in labels_in(drawing)}
    assert {"Zone: heroes", "Zone: police", "Objective"} <= set(words_in(picture))
    assert len(painted(drawing, looks.OBJECTIVE)) == 2


def test_a_zone_has_its_sides_colour_and_a_side_with_no_models_has_one_of_its_own():
    sides = looks.of_sides(TABLE)
    west, east = (looks.of_zone(TABLE, zone) for zone in ZONES.values())
    assert west.fill == sides["heroes"].fill
    assert east.fill == sides["police"].texture.colour
    assert west.dashes != east.dashes
    assert looks.of_sides(table_of(SPY, GUARD)).items() <= sides.items()


def test_a_table_with_no_edge_is_drawn_as_far_as_its_objectives():
    table = replace(table_of(SPY, board=None), objectives={"far": Objective("far", (60, 40))})
    assert "far" in words_in(table_picture(table))


def test_a_side_that_is_named_for_a_colour_has_no_other():
    sides = looks.of_sides(TABLE, ["red", "orange", "Blue"])
    assert (sides["red"].fill, sides["Blue"].fill) == (AMBER, BLUE)
    assert len({(it.fill, it.texture) for it in sides.values()}) == len(sides)
