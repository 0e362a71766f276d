"""The key `move`, the action `recover`, and cases that ask for a route."""

import pytest

from tests.support.reading import codes, model, only_problem, passes, rulings

TABLE = """\
terrain:
  copse: {kind: woods, circle: {at: [5, 5], diameter: 2}}
attacks:
  gun: {type: ranged, range: 12, strike: 7}
models:
  spy: {at: [0, 0], attacks: [gun]}
  Null: {at: [9, 0]}
"""
HOLDERS = ["conventions: {%s}", "profiles: {p: {%s}}\nmodels: {a: {at: [0, 0], profile: p}}"]
HOLDERS += ["models: {a: {at: [0, 0], %s}}", TABLE + "cases: [{from: spy, route: copse, place: {spy: {%s}}}]"]


def with_case(keys):
    return f"{TABLE}cases: [{{from: spy, {keys}}}]"


@pytest.mark.parametrize(("typed", "inches"), [("6", 6), ('4½"', 4.5), ("127 mm", 5), ("36 in", 36)])
def test_a_move_is_a_length(typed, inches):
    assert model(f"at: [0, 0], move: {typed}").move == inches
    assert codes(f"conventions: {{move: {typed}}}") == []


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ("move: fast", "wrong-type", "'move' needs a length"),
        ("move: 0", "out-of-range", "a move must be more than 0"),
        ("move: -6", "out-of-range", "a move must be more than 0"),
        ("move: 6 paces", "unknown-unit", "no unit of length"),
        ("move: 150", "millimetres", "write 150mm if it is millimetres"),
        ("move: {at: [4, 4]}", "wrong-type", "among an activation's 'actions'"),
        ("move: [4, 4]", "wrong-type", "among an activation's 'actions'"),
        ("speed: 6", "unknown-key", "did you mean 'move'?"),
    ],
)
def test_a_mistake_in_a_move(holder, keys, code, words):
    problem = only_problem(holder % keys)
    assert problem.code == code and words in problem.message


@pytest.mark.parametrize(
    ("rest", "code", "words"),
    [
        ("move: 6", "unknown-key", "did you mean 'conventions'?"),
        ("activations: [{model: spy, move: {at: [1, 1]}}]", "unknown-key", "did you mean 'actions'?"),
        ("activations: [{model: spy, actions: [{move: 6}]}]", "wrong-type", "such as {at: [6, 12]"),
        ("activations: [{model: spy, actions: [recover]}]", "wrong-type", "{recover: stunned}"),
        ("activations: [{model: spy, actions: [{recover: }]}]", "missing-key", "{recover: stunned}"),
        ("activations: [{model: spy, actions: [{recover: [a, b]}]}]", "wrong-type", "needs a status"),
        ("activations: [{model: spy, actions: [{recover: stuned}]}]", "near-status", "did you mean 'stunned'?"),
        ("activations: [{model: spy, actions: [{recover: a, move: {facing: 0}}]}]", "conflicting-keys", "make it two"),
        ("activations: [{model: spy, actions: [{recover: a, attack: gun}]}]", "conflicting-keys", "make it two"),
    ],
)
def test_a_move_or_a_recovery_in_the_wrong_place_or_shape(rest, code, words):
    problem = only_problem(TABLE + rest)
    assert problem.code == code and words in problem.message


def test_a_route():
    assert passes(with_case("route: [3, 4], expect: {to: [3, 4], length: 127mm, route: [[0, 0], [3, 4, 0]]}")) == [True]


@pytest.mark.parametrize(
    ("keys", "to", "is_route"),
    [("to: Null", "Null", False), ("route: Null", "Null", True), ("to: null, route: copse", "copse", True)],
)
def test_null_is_an_id_only_where_one_is_needed(keys, to, is_route):
    (ruling,) = rulings(with_case(keys))
    assert (ruling["to"], "length" in ruling) == (to, is_route)


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ("to: copse, route: copse, expect: {length: 1}", "conflicting-keys", "'to' or 'route', and not both"),
        ("expect: {length: 1}", "missing-key", "needs 'to' or 'route'"),
        ("rout: copse, expect: {length: 1}", "unknown-key", "did you mean 'route'?"),
        ("move: copse", "unknown-key", "did you mean 'route'?"),
        ("route: cops", "unknown-id", "did you mean 'copse'?"),
        ("route: spy", "self-reference", "name another"),
        ("route: {at: [1, 1]}, expect: {length: 1}", "wrong-type", "an id, or a point"),
        ("route: copse, attack: gun", "conflicting-keys", "'attack' belongs to a shot"),
        ("route: copse, dice: [1]", "conflicting-keys", "'dice' belongs to a shot"),
        ("route: copse, expect: {distance: 1}", "conflicting-keys", "expect its 'length'"),
        ("route: copse, expect: {hits: []}", "conflicting-keys", "a route has no 'hits'"),
        ("route: copse, expect: {crosses: {cops: 1}}", "unknown-id", "did you mean 'copse'?"),
        ("route: copse, expect: {crosses: }", "empty-expect", "expects nothing"),
        ("route: copse, expect: {route: [1, 2]}", "wrong-type", "a list of points"),
        ("to: copse, expect: {length: 1}", "missing-key", "'length' belongs to a route"),
        ("to: copse, attack: gun, expect: {moves: null}", "missing-key", "'moves' belongs to a route"),
    ],
)
def test_a_mistake_in_a_route(keys, code, words):
    problem = only_problem(with_case(keys))
    assert problem.code == code and words in problem.message
