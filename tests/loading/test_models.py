import math

import pytest

import skirmish
from tests.support.drawn import drawn
from tests.support.reading import (
    codes,
    model,
    only_problem,
)

HUT = "terrain: {hut: {kind: building, rect: {corner: [10, 0], size: [4, 10]}}}"
OF_ONE_PROFILE = ["a: {at: [0, 0], profile: p}", "b: {at: [4, 0], profile: p}"]


def models(*entries, rest=""):
    return f"{rest}\nmodels:\n" + "".join(f"  {entry}\n" for entry in entries)


def standing(*entries, rest=""):
    table = skirmish.loads(models(*entries, rest=rest))
    return {name: table.model(name) for name in table.models}


def reach(text, name, point):
    """From the model's centre to its edge, towards the point."""
    table = skirmish.loads(text)
    return math.dist(table.model(name).at, point) - table.measure(name, point).distance


def test_defaults():
    it = model("at: [1, 2]")
    assert (it.at, reach(models("it: {at: [1, 2]}"), "it", (5, 5))) == ((1, 2), pytest.approx(12.5 / 25.4))
    assert (it.facing, it.arc, it.health, it.defence, it.statuses) == (None, 180, 1, None, ())


def test_a_models_own_keys_override_its_profile():
    # From the eye, the post hides a body of 1" and not one of 2".
    rest = "profiles: {big: {base: 50.8, defence: 9, health: 3, facing: north}}\n"
    rest += "terrain: {post: {kind: wall, rect: {corner: [2, -0.4], size: [0.1, 0.8]}}}"
    table = skirmish.loads(
        models("it: {at: [0, 0], profile: big, defence: 7, body: 25.4}", 'eye: {at: [5, 0], base: 1"}', rest=rest)
    )
    it, seen = table.model("it"), table.measure("eye", "it")
    assert (it.defence, it.health, it.facing, seen.distance, seen.visible) == (7, 3, 90, 3.5, False)
    assert table.place("it", body=50.8).measure("eye", "it").visible
    van = models("it: {at: [0, 0], profile: big, hull: [4, 2]}", rest=rest)
    assert [reach(van, "it", point) for point in ((0, 9), (9, 0))] == pytest.approx([2, 1])


def test_facing_a_model_is_settled_after_both_have_slid():
    found = standing(
        'a: {at: [9, 1], base: 1", facing: b, touching: hut}', 'b: {at: [8.8, 8], base: 1", touching: hut}', rest=HUT
    )
    assert (found["a"].at, found["a"].facing, found["a"].touching) == ((9.5, 1), pytest.approx(90), "hut")


def test_hulls_may_face_each_other():
    table = skirmish.loads(
        models("a: {at: [0, 0], hull: [4, 2], facing: b}", "b: {at: [9, 9], hull: [4, 2], facing: a}")
    )
    assert (table.model("a").facing, table.model("b").facing) == (45, 225)
    assert table.measure("a", "b").distance == pytest.approx(9 * math.sqrt(2) - 4)


def test_a_tape_runs_edge_to_edge_from_where_its_model_has_slid():
    found = standing(
        'far: {at: {from: spy, distance: 11, bearing: west}, base: 2"}',
        'spy: {at: [9, 5], base: 1", touching: hut}',
        'post: {at: {from: [0, 0], distance: 3, bearing: 90}, base: 1"}',
        rest=HUT,
    )
    assert list(found) == ["far", "spy", "post"]
    assert (found["far"].at, found["post"].at) == (pytest.approx((-3, 5)), pytest.approx((0, 3.5)))


@pytest.mark.parametrize("distance", [0, 0.3, 11])
@pytest.mark.parametrize("first", ["base: 40", "hull: [4, 2], facing: 20"])
@pytest.mark.parametrize("second", ["base: 25", "hull: [5, 2], facing: 70", "hull: [5, 2], facing: a"])
def test_measuring_gives_the_tapes_reading_back(first, second, distance):
    taped = f"b: {{at: {{from: a, distance: {distance}, bearing: 45}}, {second}}}"
    table = skirmish.loads(models(f"a: {{at: [0, 0], {first}}}", taped))
    b = table.model("b")
    assert table.measure("a", "b").distance == pytest.approx(distance, abs=1e-7)
    assert b.at[0] == pytest.approx(b.at[1])
    assert b.facing in (None, 70, pytest.approx(225))


def test_a_chain_of_tapes_longer_than_pythons_stack():
    chain = [f'm{n}: {{at: {{from: m{n + 1}, distance: 1, bearing: 0}}, base: 1"}}' for n in range(1200)]
    assert standing(*chain, 'm1200: {at: [0, 0], base: 1"}')["m0"].at == (2400, 0)


def test_two_models_may_touch_each_other():
    found = standing('a: {at: [0, 0], base: 1", touching: b}', 'b: {at: [1.5, 0], base: 1", touching: a}')
    assert [(it.at, it.touching) for it in found.values()] == [((0.5, 0), "b"), ((1.5, 0), "a")]


@pytest.mark.parametrize(
    ("entries", "rest", "code"),
    [
        (["a: {at: [0, 0]}", "b: {at: [0.5, 0]}"], "", "overlap"),
        (["a: {at: [0, 0], bsae: 10}", "b: {at: [0.8, 0]}"], "", "unknown-key"),
        (["a: {x: 1, y: 2}", "b: {at: {from: a, distance: 1, bearing: 0}, facing: a, touching: a}"], "", "unknown-key"),
        (["a: {at: [12, 5]}", "b: {at: [9, 5]}"], HUT, "in-terrain"),
        (["a: {at: [12, 5], touching: hut}"], HUT, "too-far-to-touch"),
        (["a: {at: [9, 5], touching: hut}"], HUT.replace("building", "house"), "unknown-word"),
        (["a: {at: [9, 5], touching: hut}"], HUT.replace("terrain", "terain"), "unknown-key"),
        (["a: {at: [0, 0], facing: hut}"], HUT, "unknown-id"),
        (["hut: {at: [0, 0]}"], HUT, "duplicate-id"),
        (OF_ONE_PROFILE, "profiles: {p: {base: 20, body: 30}}", "body-too-large"),
        (OF_ONE_PROFILE, "profiles: {p: {attacks: [gun]}}", "unknown-id"),
        (["a: {at: [0, 0], profile: minoin}"], "profiles: {minion: {}}", "unknown-id"),
        (["a: {at: [0, 0], profil: minion}"], "profiles: {minion: {}}", "unknown-key"),
        (["a: &a {at: [0, 0], helth: 1}", "b: {<<: *a, at: [4, 0]}"], "", "unknown-key"),
        (["a: {at: [300, 200]}", "b: {at: [600, 200]}"], "board: {width: 36, depth: 24}", "off-board"),
        (["a: {at: [300, 200]}", "b: {at: [600, 200]}"], "", "millimetres"),
        (["a: {at: [0, 0], statuses: [stunned weakened]}"], "", "near-status"),
        (["a: {at: [0, 0], statuses: [knocked dwon]}"], "", "near-status"),
    ],
)
def test_each_mistake_gives_one_message(entries, rest, code):
    assert codes(models(*entries, rest=rest)) == [code]


def test_a_model_with_a_slip_is_set_aside_and_the_others_still_stand():
    found = codes(models("a: {at: [0, 0]}", "b: {at: [0.5, 0], health: lots}", "c: {at: [0, 0.5], facing: b}"))
    assert found == ["wrong-type", "overlap"]


def test_an_overlap_through_an_alias_is_told_where_the_alias_is():
    assert only_problem(models("a: &a {at: [0, 0]}", "b: *a")).line == 4


def test_an_illegal_position_still_gives_a_table_to_show():
    rest = f"board: {{width: 20, depth: 20}}\n{HUT}"
    picture = drawn(models("a: {at: [12, 5]}", "b: {at: [1, 1]}", "c: {at: here}", rest=rest), 20)
    assert {"hut", "a", "b", "c"} & picture.words == {"hut", "a", "b"}
    assert picture.marks == [pytest.approx((12, 5), abs=0.01)]


@pytest.mark.parametrize(("x", "warned"), [(9.5, False), (9.47, False), (9.45, True), (9.26, True), (9.25, False)])
def test_nearly_touching(x, warned):
    assert codes(models(f'a: {{at: [{x}, 5], base: 1"}}', rest=HUT)) == ["nearly-touching"] * warned


def test_a_model_that_has_as_good_cover_already_is_not_nearly_touching():
    rest = HUT[:-1] + ", rubble: {kind: ruin, circle: {at: [9, 5], diameter: 1}}}"
    assert codes(models('a: {at: [9.4, 5], base: 1"}', rest=rest)) == []


def test_a_large_table_is_no_mistake_if_it_has_its_unit():
    assert codes("board: {width: 20 ft, depth: 200 in}") == []
