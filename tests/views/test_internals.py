"""The few promises of the views that no command shows: rounding, the room for letters, and the page's own parts."""

import json
import random
import string
from decimal import Decimal

import pytest

from skirmish.loading.read import read_text
from skirmish.svg.elements import measure_text, wrap_text
from skirmish.svg.ruling import draw_heights, draw_overlay
from skirmish.tabletop.ruling import Ruling
from skirmish.text.figures import Rounding
from tests.support.gallery import parsed, shape_of, true_width
from tests.support.sketches import DISPUTES

LETTERS = string.ascii_letters + string.digits + string.punctuation + " °×…—“’éÅßøłŻœ" + "абвгджзмфшщыюЖМШЩЮяαβμφωΜΩ"


@pytest.mark.parametrize("bold", [False, True])
def test_no_letter_is_wider_than_the_room_that_it_gets(bold):
    assert [letter for letter in LETTERS if true_width(letter, 1, bold) > measure_text(letter, 1, bold) + 0.001] == []


def test_lines_fit_their_width_and_lose_nothing():
    words = "Check the line from (4, 9) to " + "狙" * 30
    lines = wrap_text(words, 130, 13)
    assert all(measure_text(line, 13) <= 130 for line in lines)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert any("(4, 9)" in line for line in lines)


def test_rounded_figures_differ_as_the_exact_ones_do():
    rng = random.Random(13)
    for _ in range(2000):
        allowed, low = rng.choice([10, 12.5, 2, 0]), rng.uniform(0, 80)
        pair = (low + allowed + rng.choice([-1, 1]) * 10 ** rng.uniform(-4, 0), low)
        is_over = abs(pair[0] - low) > allowed
        rounding = Rounding.choose([pair], [pair] * is_over, allowed, 0)
        assert (abs(Decimal(rounding(pair[0])) - Decimal(rounding(low))) > Decimal(rounding.limit)) == is_over


def test_only_none_and_all_read_as_0_and_100():
    rounding = Rounding.choose([(99.8, 0.04)], [(99.8, 0.04)], 10, 0, (0, 100))
    assert (rounding(99.8), rounding(0.04)) == ("99.8", "0.04")


def test_the_overlay_is_in_board_inches_and_a_flat_table_has_no_side_view():
    table = read_text(json.dumps(DISPUTES["corner"][0])).only().table
    ruling = Ruling(table, table.model("spy"), table.target(table.model("spy"), "guard"))
    overlay = parsed(draw_overlay(ruling))
    assert overlay.tag == "g"
    assert (12, 9, 13.5, 13) in [shape_of(each).bounds for each in overlay if each.get("d")]  # the hut gives cover
    assert draw_heights(ruling) is None
