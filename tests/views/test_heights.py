"""Heights in words and pictures, on a yard whose figures are worked by similar triangles."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import skirmish
from skirmish.analysis.survey import Prospect, exposure, field_of_fire
from skirmish.cli import main
from skirmish.table.ruling import Ruling
from skirmish.table.shots import ShotOptions
from skirmish.views.pictures import heights_picture, ruling_picture
from skirmish.views.pictures.table.surveys import field_of_fire_picture
from skirmish.views.words import explain
from tests.support import boards
from tests.support.gallery import words_in
from tests.support.reading import scenario

# The sniper's eye is 4" up at x = 0. The wall's far edge is 1" high at x = 9, so a line over it falls 1 in 3.
YARD = """\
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


def ruled(keys, attack=None, reverse=False, more="", conventions=""):
    table = scenario(f'{YARD}  thug: {{base: 1", defence: 8, {keys}}}\n{more}{conventions}').table
    names = ["sniper", "thug"][:: -1 if reverse else 1]
    attacker = table.model(names[0])
    ruling = Ruling(table, attacker, table.target(attacker, names[1]))
    return ruling.with_shot(ShotOptions(attack), None) if attack else ruling


def said(ruling):
    told = explain(ruling)
    return " ".join([told.verdict, *(line for step in told.steps for line in (step.finding, *step.details))])


def test_where_they_stand_and_the_slope():
    words = said(ruled("at: [5, 0]"))
    assert 'sniper stands on hotel, 3" up, and is 1" tall. thug is on the table.' in words
    assert '5" away' in words and '4" across, and 3" lower' in words


def test_how_much_shows_over_a_wall():
    # The base's sides are met at x = 9.5 - 0.25 / 9.5, where that line is 0.84" up.
    assert 'The top 0.41" of it shows over garden-wall.' in said(ruled("at: [9.5, 0]"))


def test_how_much_taller_it_would_have_to_be():
    # Its back is at x = 10, where that line is 2/3" up.
    assert '0.17" taller, and it would show.' in said(ruled("at: [9.5, 0], height: 0.5"))


def test_a_roofs_edge_hides_and_no_model_grows_through_a_floor():
    back_from_the_edge = ruled("at: [-3, 0], height: 1", more='  dog: {at: [1.5, 0], base: 1", height: 0.5}\n').table
    thug = back_from_the_edge.model("thug")
    assert "hidden by the edge of hotel" in said(
        Ruling(back_from_the_edge, thug, back_from_the_edge.target(thug, "dog"))
    )
    table = ruled("at: [-2, 6], stands_on: bridge", more="  dog: {at: [-2, 6]}\n").table
    words = said(Ruling(table, table.model("thug"), table.target(table.model("thug"), "dog")))
    assert "hidden by bridge" in words and "taller" not in words


def test_melee_kerbs_and_blasts_say_what_height_did():
    assert 'misses thug: 3" lower, out of reach' in said(ruled("at: [1, 0]", "punch"))
    assert 'kerb rises only 0.12" above its feet' in said(ruled("at: [21, 0]"))
    assert 'It passes under sniper, whose feet are 3" higher.' in said(ruled("at: [1.5, 0]", "grenade"))


def test_the_two_views_are_drawn_only_when_heights_bear_on_the_ruling():
    assert {"From the side", "Through sniper's eye", 'sniper, 3" up'} <= set(
        words_in(ruling_picture(ruled("at: [9.5, 0]")))
    )
    table = ruled("at: [30, 0]", more="  dog: {at: [30, 9]}\n").table
    level = Ruling(table, table.model("thug"), table.target(table.model("thug"), "dog"))
    assert heights_picture(level) is None and "Heights" not in ruling_picture(level)


def test_the_eye_sees_the_share_that_shows_over_a_level_edge():
    text = "terrain:\n  wall: {kind: wall, rect: {corner: [98, -9], size: [1, 18]}, height: 1}\nmodels:\n"
    table = scenario(text + "  a: {at: [0, 0], height: 1}\n  b: {at: [100, 0], height: 4}\n").table
    view = Ruling(table, table.model("a"), table.target(table.model("a"), "b")).eye_view
    assert view.showing.area / view.body.area == pytest.approx(0.75, abs=0.01)
    assert view.showing.bounds[1] == pytest.approx(-1, abs=0.02)


@pytest.mark.parametrize("mode", ["eye", "base"])
def test_any_two_models_can_be_drawn_and_the_eye_agrees_with_the_verdict(mode):
    table = boards.raised(boards.on_a_grid(2, 5, sight_from=mode), 2)
    table = table.with_models(boards.model("above", *table.models["m0"].at, feet=9, elevation=9))
    for attacker in table.in_play:
        for to in [*(name for name in table.models if name != attacker.id), "wall-1", (*attacker.at, 12)][::2]:
            ruling = Ruling(table, attacker, table.target(attacker, to))
            assert "nan" not in ruling_picture(ruling)
            if ruling.eye_view:
                assert (ruling.eye_view.showing.area > 0) == ruling.verdict.visible


def test_a_sight_map_has_a_layer_for_each_storey():
    table = scenario(YARD).table
    field = field_of_fire(table, table.model("sniper"), (-4, -2, 12, 10))

    def at(values, x, y):
        return values[:, int((y + 2) / field.grid.spacing), int((x + 4) / field.grid.spacing)].tolist()

    assert at(field.prospects, -2, 0) == [Prospect.PLAIN_SIGHT, Prospect.NO_FLOOR]  # on the hotel
    assert at(field.prospects, -2, 3) == [Prospect.HIDDEN, Prospect.PLAIN_SIGHT]  # under the bridge, and on it
    assert np.array_equal(at(exposure(table, (-4, -2, 12, 10)).seen_by, -2, 3), [0, 1])
    assert "1 floor up" in words_in(field_of_fire_picture(table, field))


def test_a_move_says_where_it_ends_up(tmp_path):
    moves = [{"stands_on": "bridge"}, {"at": [-2, 0]}, {"at": [1, 4]}, {"stands_on": "bridge"}]
    turns = [{"model": "thug", "actions": [{"move": it}]} for it in moves]
    (path := tmp_path / "yard.yaml").write_text(f"{YARD}  thug: {{at: [-2, 6]}}\nactivations: {json.dumps(turns)}\n")
    made = [(it.reason, it.feet, it.distance) for it in skirmish.load(path).play().actions]
    assert made == [(None, 3, 3), (None, 3, 6), (None, 0, pytest.approx(34**0.5)), ("illegal_position", 0, 0)]
    told = " ".join(CliRunner().invoke(main, ["play", str(path)]).output.split())
    for words in ('(-2, 6), on bridge, 3" up.', 'on hotel, 3" up.', "(1, 4), on the table.", "no top of 'bridge' is"):
        assert words in told


def test_a_kerb_behind_the_target_is_not_blamed():
    assert "rises only" not in said(ruled("at: [19.5, 0]"))


def test_a_model_screens_a_point_that_it_hovers_over_but_not_one_that_it_stands_on():
    def sees_the_point(feet):
        models = {"it": {"at": [9, 9], "elevation": feet}, "hawk": {"at": [9, 9.2], "elevation": 5}}
        return skirmish.loads({"models": models}).measure("hawk", (9, 9)).visible

    assert (sees_the_point(0), sees_the_point(0.9)) == (True, False)


def test_a_giant_is_shown_why_a_dog_hides_his_target():
    table = scenario("models: {giant: {at: [0, 0], height: 4}, dog: {at: [3, 0]}, thug: {at: [6, 0]}}").table
    giant = table.model("giant")
    assert "has no top" in " ".join(words_in(heights_picture(Ruling(table, giant, table.target(giant, "thug")))))
