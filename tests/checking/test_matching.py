import pytest

from skirmish.cases.matching import ABSENT, Matching
from skirmish.cases.table import TableAnswer

ROLLS = [{"target": "a", "hit": True, "strike_dice": [1, 2]}, {"target": "b", "hit": False, "strike_dice": [3]}]


@pytest.mark.parametrize(
    ("key", "expected", "actual", "matches"),
    [
        ("distance", 9, 9.005, True),
        ("distance", 9.005, 9, True),
        ("distance", 9, 9.0051, False),
        ("distance", 9, 8.9949, False),
        ("woods", 0, None, False),
        ("woods", None, 0.0, False),
        ("woods", None, None, True),
        ("visible", True, 1, False),
        ("showing", 1, True, False),
        ("showing", 0, False, False),
        ("seed", 2**63, 2**63 + 1, False),
        ("to", "a", [1.0, 2.0], False),
        ("to", [1, 2], [1.004, 2.0], True),
        ("to", [1, 2], [2.0, 1.0], False),
        ("line", [[0, 0], [1, 1]], [[0.0, 0.001], [1.0, 1.0]], True),
        ("line", [[0, 0], [1, 1]], [[1.0, 1.0], [0.0, 0.0]], False),
        ("line", [[0, 0], [1, 1]], None, False),
        ("blocked_by", ["b"], ["a", "b"], True),
        ("blocked_by", ["b", "c"], ["a", "b"], False),
        ("cover_from", ["b", "a"], ["a", "b"], True),
        ("cover_from", ["b"], ["a", "b"], False),
        ("hits", ["b", "a"], ["a", "b"], True),
        ("hits", ["a", "a"], ["a"], False),
        ("hits", [], ["a"], False),
        ("targets", ["a", "b"], ["a", "b"], True),
        ("targets", ["b", "a"], ["a", "b"], False),
        ("chances", {"a": "5/12"}, {"a": "5/12", "b": "1"}, True),
        ("chances", {"a": "417/1000"}, {"a": "5/12"}, False),
        ("chances", {"a": "1", "c": "1"}, {"a": "1"}, False),
        ("chances", {}, {}, True),
        ("chances", {}, {"a": "1"}, False),
        ("rolls", [{}, {}], ROLLS, True),
        ("after", {"a": {"statuses": ["y", "x"]}}, {"a": {"health": 1, "statuses": ["x", "y"]}}, True),
        ("rolls", [{"hit": True}, {"target": "b"}], ROLLS, True),
        ("rolls", [{"target": "b"}, {"target": "a"}], ROLLS, False),
        ("rolls", [{"hit": True}], ROLLS, False),
        ("rolls", [{"strike_dice": [2, 1]}, {}], ROLLS, False),
        ("template", {"kind": "blast3"}, None, False),
        ("template", None, {"kind": "blast3"}, False),
    ],
)
def test_how_each_kind_of_value_matches(key, expected, actual, matches):
    assert (TableAnswer.matching.mismatches({key: expected}, {key: actual, "other": 1}) == []) is matches


def test_a_mismatch_is_the_smallest_part_that_differs():
    expected = {"rolls": [{"hit": True}, {"target": "b", "hit": True}], "chances": {"a": "1", "c": "0"}}
    assert Matching().mismatches(expected, {"rolls": ROLLS, "chances": {"a": "1"}}) == [
        (("rolls", 1, "hit"), True, False),
        (("chances", "c"), "0", ABSENT),
    ]


def test_each_game_says_which_of_its_lists_have_no_order():
    matching = Matching(any_order=frozenset({"targets"}))
    expected, actual = {"targets": ["a", "b"], "route": ["a", "b"]}, {"targets": ["b", "a"], "route": ["b", "a"]}
    assert [mismatch.path for mismatch in matching.mismatches(expected, actual)] == [("route",)]
