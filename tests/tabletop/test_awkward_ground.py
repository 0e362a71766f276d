"""Ground that is put together in ways which once gave a wrong cost, a false reason or no answer at all."""

import pytest
import shapely
from shapely.ops import substring

import skirmish
from skirmish import Scenario
from tests.support.commands import run

INN = "terrain:\n  inn: {kind: building, rect: {corner: [20, 22], size: [8, 6]}, storeys: 2, parapet: 1.2, %s}\n"


@pytest.mark.parametrize(
    "terrain",
    [
        "wood: {kind: woods, rect: %s}, hill: {kind: hill, rect: {corner: [0, -21], size: [12, 42]}, height: 1}",
        "wood: {kind: water, rect: %s, height: 0.02}",
    ],
)
def test_rough_ground_slows_and_is_named_on_a_hill_and_however_shallow(terrain):
    text = f"terrain: {{{terrain % '{corner: [3, -20], size: [5, 40]}'}}}\nmodels: {{a: {{at: [2.5, 0]}}}}"
    route = Scenario(text).route("a", (8.5, 0))
    assert (route.cost, route.crosses) == (pytest.approx(11, abs=0.05), {"wood": pytest.approx(5, abs=0.05)})


def test_a_base_that_does_not_fit_on_the_stairs_is_told_so(tmp_path):
    (file := tmp_path / "inn.yaml").write_text(INN % "stairs: [27, 27]" + "models: {ogre: {at: [23, 24], base: 50}}")
    assert "inn has no stairs with room for the base of ogre" in run("route", str(file), "ogre", "24,25,2.5").stdout


def test_a_ladder_leads_over_a_high_parapet_where_only_ladders_are_climbed():
    text = INN % "windows: false" + "  steps: {kind: ladder, line: [[28.125, 24], [28.125, 25]]}\n"
    text += "conventions: {climb: ladders}\nmodels: {a: {at: [30, 24.5]}}"
    assert Scenario(text).route("a", (26, 24.5, 5)).cost == pytest.approx(4 + 6.2 + 1.2, abs=0.01)


def test_a_search_ends_when_its_best_cover_is_just_out_of_reach():
    found = Scenario("""
terrain:
  wood: {kind: woods, rect: {corner: [-1.4, 3.9], size: [1.5, 3]}}
  bar: {kind: barricade, line: [[-0.5, 6.26], [1.2, 6.26]]}
attacks: {gun: {type: ranged, range: 4, strike: 8}}
models: {a: {at: [0, 0], side: x, attacks: [gun], facing: 90}, b: {at: [0, 6.96], side: y, defence: 8}}
""").vantage("a", "b")
    assert found.nearest.cost == pytest.approx(6.96 - 4 - 25 / 25.4, abs=0.03)
    assert found.best.cost <= 6.05


def test_the_least_woods_is_found_after_a_better_line_has_lowered_the_goal():
    wood = [[16.9343, 17.8571], [15.1334, 18.6203], [12.6745, 18.9408], [10.4354, 16.9045], [12.952, 15.2308]]
    wood += [[14.2401, 13.2564], [17.0387, 15.1428]]
    terrain = {
        "wood": {"kind": "woods", "polygon": wood, "height": 2.11},
        "hill": {"kind": "hill", "circle": {"at": [17, 16], "diameter": 5}, "height": 1.27},
    }
    models = {
        "a": {"at": [12.4984, 27.9024, 6.98], "height": 1.42},
        "screen": {"at": [15.0053, 16.1444], "base": 60, "height": 2.62},
        "b": {"at": [14.3833, 12.7752], "height": 1.14},
    }
    # The line to the top of b's western edge passes, and is below the treetops for its last 0.97 of 7.26 in height.
    low = substring(shapely.LineString([(13.9682, 12.5108), (12.4984, 27.9024)]), 0, 0.97 / 7.26, True)
    found = skirmish.loads({"terrain": terrain, "models": models}).measure("a", "b")
    assert found.woods <= (low & shapely.Polygon(wood)).length + 0.004
