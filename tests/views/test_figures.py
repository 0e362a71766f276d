import random
import re
from fractions import Fraction

import pytest

from tests.support.readouts import told
from tests.support.sketches import model, table_of


def shot(distance, limit=12, flags=""):
    attacks = {"gun": {"type": "ranged", "strike": 8, "range": limit}}
    table = table_of(model("a", 0, 0), model("b", distance + 1, 0), board=None, attacks=attacks)
    return told(table, f"shot a b --no-roll {flags}")


def figures(distance, limit):
    """The distance, the range, and by how much it is out of range if it is."""
    report = shot(distance, limit)
    (away,), (reach,) = (re.findall(it, report["Range"].finding) for it in (r'([\d.]+)" away', r'range is ([\d.]+)"'))
    return away, reach, *re.findall(r'([\d.]+)" out of range', report.verdict)


@pytest.mark.parametrize(
    ("length", "limit", "shown"),
    [
        (12.4, 12, ("12.4", "12", "0.4")),
        (12.004, 12, ("12.004", "12", "0.004")),
        (2.999, 3, ("2.999", "3")),
        (12.0000004, 12, ("12", "12")),
        (12.000002, 12, ("12.000002", "12", "0.000002")),
        (11.812, "300mm", ("11.812", "11.811", "0.001")),
        (100, 20, ("100", "20", "80")),
    ],
)
def test_a_length_keeps_to_its_side_of_the_limit(length, limit, shown):
    assert figures(length, limit) == shown


def test_no_length_is_rounded_onto_or_past_its_limit():
    chance = random.Random(1)
    for side in [-1, 1] * 15:
        limit = chance.uniform(1, 48)
        shown, shown_limit, *over = map(Fraction, figures(limit + side * 10 ** chance.uniform(-5.9, 0), limit))
        assert (shown - shown_limit) * side > 0
        assert over == [shown - shown_limit] * (side > 0)


def measured(to, facing=0, *others):
    return told(table_of(model("a", 0, 0, facing=facing), *others, board=None), f"measure a -- {to}").verdict


def test_something_small_is_not_shown_as_nothing():
    assert '0.0004" away' in measured("0.5004,0") and ' 0" away' in measured("0.500000001,0")
    assert figures(0.0004, 12) == ("0.0004", "12")
    for angle, shown in [(12.3, "12°"), (2.34, "2.3°"), (0.004, "0.004°")]:
        assert f" {shown} outside the arc" in measured("9,0", 90 + angle)


# Five dice score their most, 10, in 3**5 - 2**5 = 211 of their 7776 ways.
@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("--strike-mod -6", "0 (0%)"),
        ("--strike-mod -9 --strike-dice 5", "under 1%"),
        ("", "7/12 (58%)"),
        ("--strike-mod 8 --defence-dice 5", "over 99%"),
        ("--strike-mod 5", "1 (100%)"),
    ],
)
def test_only_never_and_always_are_0_and_100_per_cent(flags, shown):
    assert shot(5, flags=flags).verdict.endswith(f", {shown} to hit.")


@pytest.mark.parametrize(
    ("names", "shown"),
    [("b", "b has"), ("bc", "b and c have"), ("bcd", "b, c and d have"), ("bcdefghijklmn", "k, l and 2 more have")],
)
def test_a_list_of_more_than_a_dozen_is_cut_short(names, shown):
    models = {name: {"at": [2 * number, 0], "defence": 8} for number, name in enumerate(f"a{names}")}
    assert told({"models": models}, "threats a")["Left out"].finding.endswith(f"{shown} no attacks.")


def test_a_point_has_no_minus_zero():
    assert "the point (0, 10.5)" in measured("-0.001,10.5")
