"""Heights in words and pictures, on a yard whose figures are worked by similar triangles."""

import json

import pytest
import shapely

import skirmish
from tests.support.gallery import in_inches, legend, painted, words_in
from tests.support.readouts import drawn, printed, told
from tests.support.sketches import model, piece, ruling_drawn, seeded, table_of

# The sniper's eye is 4" up at x = 0. The wall's far edge is 1" high at x = 9, so a line over it falls 1 in 3.
YARD = """\
conventions: {lean: false}
terrain:
  hotel: {kind: building, rect: {corner: [-4, -2], size: [4.5, 4]}, height: 3}
  garden-wall: {kind: wall, rect: {corner: [8.75, -3], size: [0.25, 6]}, height: 1}
  bridge: {kind: floor, rect: {corner: [-3, 2], size: [2, 8]}, elevation: 2.9}
  kerb: {kind: wall, rect: {corner: [20, -3], size: [0.5, 6]}, height: 0.125}
attacks:
  punch: {type: melee, strike: 8}
  grenade: {type: ranged, range: 12, strike: 8, template: blast3}
models:
  sniper: {at: [0, 0], base: 1", height: 1, defence: 8, attacks: [punch, grenade]}
"""


def yard(thug, dog=None):
    return f'{YARD}  thug: {{base: 1", defence: 8, {thug}}}\n' + (f"  dog: {{{dog}}}\n" if dog else "")


def said(thug, attack=None):
    line = f"shot sniper thug --attack {attack} --no-roll" if attack else "measure sniper thug"
    return " ".join(told(yard(thug), line).lines)


def said_of_the_dog(thug, dog):
    return " ".join(told(yard(thug, dog), "measure thug dog").lines)


def test_where_they_stand_and_the_slope():
    words = said("at: [5, 0]")
    assert 'sniper stands on hotel, 3" up, and is 1" tall.' in words
    assert '5" away' in words and '4" across, and 3" lower' in words


def test_how_much_shows_over_a_wall():
    # The base's sides are met at x = 9.5 - 0.25 / 9.5, where that line is 0.84" up.
    assert 'The top 0.41" of it shows over garden-wall.' in said("at: [9.5, 0]")


def test_how_much_taller_it_would_have_to_be():
    # Its back is at x = 10, where that line is 2/3" up.
    assert '0.17" taller, and it would show.' in said("at: [9.5, 0], height: 0.5")


def test_a_roofs_edge_hides_and_no_model_grows_through_a_floor():
    assert "hidden by the edge of hotel" in said_of_the_dog(
        "at: [-3, 0], height: 1", 'at: [1.5, 0], base: 1", height: 0.5'
    )
    words = said_of_the_dog("at: [-2, 6], stands_on: bridge", "at: [-2, 6]")
    assert "hidden by bridge" in words and "taller" not in words


def test_melee_kerbs_and_blasts_say_what_height_did():
    assert 'misses thug: 3" lower, out of reach' in said("at: [1, 0]", "punch")
    assert 'kerb rises only 0.12" above its feet' in said("at: [21, 0]")
    assert 'It passes under sniper, whose feet are 3" higher.' in said("at: [1.5, 0]", "grenade")


def test_the_two_views_are_drawn_only_when_heights_bear_on_the_ruling():
    views = {"From the side", "Through sniper's eye", 'sniper, 3" up'}
    assert views <= set(words_in(drawn(yard("at: [9.5, 0]"), "measure sniper thug")))
    level = drawn(yard("at: [30, 0]", "at: [30, 9]"), "measure thug dog")
    assert not any(words in level for words in ("Heights", "From the side", "Through thug"))


def test_the_eye_sees_the_share_that_shows_over_a_level_edge():
    text = "terrain:\n  wall: {kind: wall, rect: {corner: [98, -9], size: [1, 18]}, height: 1}\nmodels:\n"
    picture = drawn(text + "  a: {at: [0, 0], height: 1}\n  b: {at: [100, 0], height: 4}\n", "measure a b")
    (showing,), (body,) = (painted(picture, it, -1) for it in ("Part that the eye sees", "Hidden part of the target"))
    assert showing.area / body.area == pytest.approx(0.75, abs=0.01)
    _, top, _, feet = body.bounds
    assert 4 * (feet - showing.bounds[3]) / (feet - top) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("mode", "seed"), [("eye", 2), ("base", 12)])
def test_any_two_models_can_be_drawn_and_the_eye_agrees_with_the_verdict(mode, seed):
    table = seeded(seed, on_a_grid=True, models=5, raised=True, sight_from=mode)
    table["models"]["above"] = model("above", *table["models"]["m0"]["at"], elevation=9)[2]
    scenario, verdicts = skirmish.loads(table), set()
    pairs = [("m2", "m0"), ("m3", "m1"), ("m4", "above"), ("above", "m0")]
    for attacker, to in [*pairs, ("m1", "wall-1"), ("m2", (*scenario.model("m2").at, 12))]:
        picture = ruling_drawn(table, to, from_=attacker)
        assert "nan" not in picture
        if f"Through {attacker}" in picture or "From the part of" in picture:
            verdicts.add(visible := scenario.measure(attacker, to).visible)
            assert ("Part that the eye sees" in legend(picture)) == visible
    assert verdicts == {True, False}


def test_a_hull_hidden_from_the_base_by_a_tank_overhead_is_ruled_on_without_a_warning():
    tank = piece("tank", "wall", (4, 9.5, 1), height=2, elevation=1.5)
    models = model("hawk", 7.5, 8, elevation=3), model("van", 0, 11, hull=[2, 1], facing=0)
    table = table_of(tank, *models, board=None, sight_from="base")
    assert told(table, "measure hawk van").verdict == "hawk cannot see van: hidden by tank."


def test_a_sight_map_has_a_layer_for_each_storey():
    def shades(picture, x, y):
        meanings = [it for it in legend(picture) if it.startswith(("In plain", "Hidden", "Seen", "Out of", "No room"))]
        spot = shapely.Point(x, y)
        return [[it for it in meanings if any(spot.within(in_inches(picture, it, storey)))] for storey in (0, 1)]

    field = drawn(YARD, "draw --from sniper")
    assert shades(field, -2, 0) == [["In plain sight"], []]  # on the hotel
    assert shades(field, -2, 3) == [["Hidden"], ["In plain sight"]]  # under the bridge, and on it
    assert shades(drawn(YARD, "draw --heat"), -2, 3) == [["Seen by none"], ["Seen by 1"]]
    assert "1 floor up" in words_in(field)


def test_a_move_says_where_it_ends_up():
    moves = [{"stands_on": "bridge"}, {"at": [-2, 0]}, {"at": [1, 4]}, {"stands_on": "bridge"}]
    turns = [{"model": "thug", "actions": [{"move": it}]} for it in moves]
    text = f"{YARD}  thug: {{at: [-2, 6], move: 12}}\nactivations: {json.dumps(turns)}\n"
    made = [(it.reason, it.feet, it.distance) for it in skirmish.loads(text).play().actions]
    assert made == [(None, 3, 3), (None, 3, 6), (None, 0, pytest.approx(34**0.5)), ("illegal_position", 0, 0)]
    log = " ".join(printed(text, "play").split())
    for words in ('(-2, 6), on bridge, 3" up.', 'on hotel, 3" up.', "(1, 4), on the table.", "no top of 'bridge' is"):
        assert words in log


def test_a_kerb_behind_the_target_is_not_blamed():
    assert "rises only" not in said("at: [19.5, 0]")


def test_a_model_screens_a_point_that_it_hovers_over_but_not_one_that_it_stands_on():
    def sees_the_point(feet):
        models = {"it": {"at": [9, 9], "elevation": feet}, "hawk": {"at": [9, 9.2], "elevation": 5}}
        return skirmish.loads({"models": models}).measure("hawk", (9, 9)).visible

    assert (sees_the_point(0), sees_the_point(0.9)) == (True, False)


def test_a_giant_is_shown_why_a_dog_hides_his_target():
    text = "models: {giant: {at: [0, 0], height: 4}, dog: {at: [3, 0]}, thug: {at: [6, 0]}}"
    assert "A screen on one level has no top" in legend(drawn(text, "measure giant thug"))
