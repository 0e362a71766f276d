from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmish.views.words.figures import against, degrees, inches, listed, odds, point


@pytest.mark.parametrize(
    ("length", "limit", "shown"),
    [
        (12.4, 12, ('12.4"', '12"', '0.4"')),
        (12.004, 12, ('12.004"', '12"', '0.004"')),
        (2.999, 3, ('2.999"', '3"', '0.001"')),
        (12.0000004, 12, ('12"', '12"', '0"')),
        (12.000002, 12, ('12.000002"', '12"', '0.000002"')),
        (11.812, 300 / 25.4, ('11.812"', '11.811"', '0.001"')),
        (100, 20, ('100"', '20"', '80"')),
    ],
)
def test_a_length_keeps_to_its_side_of_the_limit(length, limit, shown):
    assert against(length, limit) == shown


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(0.01, 48), st.floats(-5.9, 0), st.sampled_from([-1, 1]))
def test_no_length_is_rounded_onto_or_past_its_limit(limit, exponent, side):
    length = limit + side * min(10**exponent, limit)
    shown, shown_limit, difference = (Fraction(text.rstrip('"')) for text in against(length, limit))
    assert (shown - shown_limit) * side == difference > 0


def test_something_small_is_not_shown_as_nothing():
    assert [inches(0.0004), inches(1e-9), inches(0.0004, 12)] == ['0.0004"', '0"', '0.0004"']
    assert [degrees(12.3), degrees(2.34), degrees(0.004)] == ["12°", "2.3°", "0.004°"]


def test_only_never_and_always_are_0_and_100_per_cent():
    chances = [Fraction(0), Fraction(1, 1296), Fraction(7, 12), Fraction(1295, 1296), Fraction(1)]
    shown = ["0 (0%)", "1/1296 (under 1%)", "7/12 (58%)", "1295/1296 (over 99%)", "1 (100%)"]
    assert list(map(odds, chances)) == shown


def test_lists_and_points():
    assert [listed("abcde"[:n], 3) for n in range(5)] == ["", "a", "a and b", "a, b and c", "a, b and 2 more"]
    assert point((-0.001, 10.5)) == "(0, 10.5)"
