"""Rough ground, ladders, stairs and floors in routes and in play; and the threats that a search must not miss."""

import pytest

import skirmish
from tests.support.boards import said

YARD = """\
board: {width: 60, depth: 40}
conventions: {contact: 0.001mm, CONVENTIONS}
terrain:
  orchard: {kind: woods, rect: {corner: [4, 0], size: [2.2, 40]}}
  tower: {kind: building, rect: {corner: [20, 20], size: [4, 4]}, height: 3}
  rungs: {kind: ladder, rect: {at: [24.1, 22], size: [0.2, 1]}, LADDER}
  shed: {kind: building, rect: {corner: [30, 20], size: [4, 4]}, height: 3}
  knoll: {kind: hill, circle: {at: [50, 10], diameter: 6}, height: 2}
  deck: {kind: floor, rect: {corner: [34, 20], size: [6, 4]}, elevation: 2.9}
models:
  scout: {base: 25.4, SCOUT}
"""


def yard(scout="at: [2, 5]", conventions="", ladder=""):
    return YARD.replace("CONVENTIONS", conventions).replace("LADDER", ladder).replace("SCOUT", scout)


def cost(to, *arguments, **keys):
    return skirmish.loads(yard(*arguments, **keys)).route("scout", to).cost


def near(inches):
    return pytest.approx(inches, abs=0.005)


def test_both_figures_are_told_when_they_differ():
    words = said("route", yard(), "scout", "7.1,5")
    assert '1.3" too far. It is 5.1" by the tape, 7.3" of its move: 2.2" of it is through orchard.' in words
    assert "Common play: each inch" in words
    assert "House rule: each inch" in said("route", yard(conventions="rough: 3"), "scout", "7.1,5")


def test_rough_ground_forgives_a_twentieth_of_an_inch():
    scenario = skirmish.loads(yard())
    assert [scenario.route("scout", (x, 5)).moves for x in (6.02, 6.03)] == [1, 2]  # 6.04 and 6.06


@pytest.mark.parametrize(("ladder", "expected"), [("", 9), ("height: 2", 9), ("height: 1.9", None)])
def test_a_ladder_reaches_an_inch_above_its_top(ladder, expected):
    assert cost((22, 22, 3), "at: [28, 22]", ladder=ladder) == (expected and near(expected))


def test_with_no_ladder_it_says_so_and_hills_need_none():
    text = yard("at: [28, 22]", "climb: ladders")
    assert "no ladder or stairs that scout can get to lead up or down shed" in said("route", text, "scout", "32,22")
    assert "up rungs, to the top of tower" in said("route", text, "scout", "22,22")
    assert cost((50, 10), "at: [45, 10]", "climb: ladders") == near(7)


def test_a_vehicle_takes_no_ladder():
    assert (
        skirmish.loads(yard("at: [28, 22], facing: 0").replace("base: 25.4", "hull: [2, 1]"))
        .route("scout", (22, 22))
        .cost
        is None
    )


def test_a_point_means_the_nearest_surface_and_the_others_are_named():
    assert (cost((36, 22), "at: [32, 22]"), cost((36, 22), "at: [36, 18]")) == (near(4), near(4))
    words = said("route", yard("at: [32, 22]"), "scout", "36,22")
    assert "It could also stand there on the table. For that, add the height, as in 36,22,0." in words
    assert "scout keeps its elevation of 1" in said("route", yard("at: [36, 18], elevation: 1"), "scout", "36,22")


def test_play_charges_for_rough_ground_and_keeps_to_a_floor():
    def play(scout, at):
        return (
            skirmish.loads(f"{yard(scout)}activations: [{{model: scout, actions: [{{move: {{at: {at}}}}}]}}]")
            .play()
            .actions[0]
        )

    assert ((it := play("at: [2, 5]", [7.1, 5])).reason, it.length, it.cost) == ("too_far", near(5.1), near(7.3))
    assert ((it := play("at: [32, 22]", [36, 22])).reason, it.feet) == (None, 3)


def test_too_many_levels_are_refused():
    steps = {
        f"s{it}": {"kind": "hill", "height": 1 + it / 100, "circle": {"at": [9, 0], "diameter": 1}} for it in range(600)
    }
    with pytest.raises(skirmish.SkirmishError, match=r"601 heights.*round their heights"):
        skirmish.loads({"terrain": steps, "models": {"a": {"at": [0, 0]}}}).route("a", (18, 0))


def duel(terrain, attack, foe, hero, conventions=""):
    models = f"{{foe: {{at: {foe}, attacks: [it], facing: north}}, hero: {{at: {hero}, defence: 8}}}}"
    keys = f"conventions: {{{conventions}}}\nterrain: {{{terrain}}}\nmodels: {models}\n"
    return f"{keys}attacks: {{it: {{type: ranged, strike: 8, {attack}}}}}"


@pytest.mark.parametrize("attack", ["range: 12, template: blast3", "template: flamer"])
def test_a_template_that_is_aimed_beside_him_is_a_threat(attack):
    scenario = skirmish.loads(duel("wall: {kind: wall, line: [[-9, 5], [1, 5]]}", attack, [0, 0], [0, 6.5]))
    (threat,) = scenario.threats("hero").threats
    assert not scenario.measure("foe", "hero").visible
    assert scenario.shot("foe", threat.aim).chances == {"hero": threat.chance}
    assert scenario.vantage("foe", "hero", moves=0).best.aim == threat.aim


def test_a_shot_that_is_in_doubt_after_a_move_is_told():
    text = duel(
        "wood: {kind: woods, rect: {corner: [-30, 9], size: [60, 2.8]}}", "range: 10", [0, 0], [0, 15], "tolerance: 0.4"
    )
    assert [skirmish.loads(text).threats("hero", moves=it).in_doubt for it in (0, 1)] == [[], ["foe"]]
    assert "unless a doubt roll is won" in said("threats", text, "hero", "--moves", 1)


def test_a_spot_at_the_very_end_of_a_move_is_found():
    spot = skirmish.loads(duel("", "range: 10", [0.13, 0.11], [0.13, 17.07])).vantage("foe", "hero").nearest
    assert 16.96 - 10 - 25 / 25.4 <= spot.cost <= 6


def test_a_spot_has_half_of_the_base_on_a_surface():
    block = "block: {kind: building, rect: {corner: [-9, -9], size: [18, 10]}, height: 9}"
    spot = skirmish.loads(duel(block, "range: 20", [0, 0], [0, 1.6], "lean: false")).vantage("foe", "hero").nearest
    assert (spot.feet, spot.at[1] <= 1) == (9, True)


@pytest.mark.parametrize("depth", ["", ", height: 0.05"])
def test_a_base_with_only_its_rim_on_a_bridge_is_still_in_the_river(depth):
    river = f"river: {{kind: water, rect: {{corner: [4, -20], size: [3, 40]}}{depth}}}"
    terrain = f"terrain: {{{river}, bridge: {{kind: floor, rect: {{corner: [3, 0], size: [5, 2]}}}}}}"
    route = skirmish.loads(f"{terrain}\nmodels: {{a: {{at: [1, 2.4], base: 25.4}}}}").route("a", (10, 2.4))
    # It goes 0.4 aside to have its centre over the bridge, and steps up and down 0.1.
    assert route.cost == pytest.approx(2 * (3**2 + 0.4**2) ** 0.5 + 3 + 0.2, abs=0.01)


def test_nor_does_the_widest_base_wade_for_nothing_beside_a_bridge():
    river = "river: {kind: water, rect: {corner: [4, -20], size: [12, 40]}}"
    terrain = f"terrain: {{{river}, bridge: {{kind: floor, rect: {{corner: [3, 0], size: [14, 2]}}}}}}"
    route = skirmish.loads(f"{terrain}\nmodels: {{a: {{at: [0, 4], base: 130}}}}").route("a", (20, 4))
    assert route.cost == pytest.approx(2 * (4**2 + 2**2) ** 0.5 + 12 + 0.2, abs=0.1)


@pytest.mark.parametrize("climb", ["anywhere", "ladders"])
def test_a_ladder_leads_over_a_parapet_that_is_built_by_hand(climb):
    scenario = skirmish.loads(f"""
conventions: {{climb: {climb}}}
terrain:
  inn: {{kind: building, rect: &inn {{corner: [10, 10], size: [8, 6]}}, height: 3}}
  rim: {{kind: wall, rect: *inn, hollow: true, height: 1.2, stands_on: inn}}
  rungs: {{kind: ladder, rect: {{corner: [9.8, 12.5], size: [0.2, 1]}}, height: 4}}
models: {{a: {{at: [8, 13]}}}}
""")
    assert scenario.route("a", (14, 13)).cost == pytest.approx(6 + 4.2 + 1.2, abs=0.005)


def test_a_way_in_that_is_far_round_the_back_is_found():
    walls = "{kind: wall, line: [[40, 1.5], [-1.5, 1.5], [-1.5, -1.5], [40, -1.5]], width: 0.01}"
    scenario = skirmish.loads(f"terrain: {{lane: {walls}}}\nmodels: {{a: {{at: [0, 3], base: 1mm}}}}")
    assert scenario.route("a", (0, 0)).cost == pytest.approx(2 * (40**2 + 1.5**2) ** 0.5, abs=0.06)
