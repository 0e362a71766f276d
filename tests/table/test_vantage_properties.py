"""Spots on seeded random tables, against placing the model there, and against a finer lattice ruled one by one."""

import itertools
import math
import os
import random
from fractions import Fraction

import pytest

import skirmish
from skirmish.analysis.threats import ThreatSearch, threats_json
from skirmish.analysis.vantage import VantageSearch, vantage_json
from skirmish.problems import SkirmishError
from skirmish.table.journey import Journey
from skirmish.table.placement import is_legal
from skirmish.table.shots import ShotOptions
from skirmish.table.strike import shoot
from skirmish.table.things import COVERS
from skirmish.table.walking import way_to

SEEDS = range(int(os.environ.get("SEEDS", "6")))
SIZE, STEP, PATCH = 10, 0.125, 0.25
KINDS = ["building", "wall", "wall", "barricade", "woods", "hedge", "ruin"]
ATTACKS = {
    "gun": {"type": "ranged", "range": 5, "strike": 8},
    "knife": {"type": "melee", "strike": 9},
    "bomb": {"type": "ranged", "range": 3, "strike": 7, "template": "blast3"},
    "flame": {"type": "ranged", "strike": 7, "template": "flamer"},
}


def random_scenario(seed, move, **conventions):
    """Odd seeds have heights, and every third has a hull."""
    rng, heights = random.Random(seed), seed % 2

    def spot():
        return [round(rng.uniform(0, SIZE), 2) for _ in "xy"]

    def piece(kind):
        size = [rng.uniform(1.5, 3.5), rng.uniform(1, 3) if kind in ("building", "woods", "ruin") else 0.3]
        rect = {"at": spot(), "size": size, "rotation": rng.randrange(180)}
        return {"kind": kind, "rect": rect} | ({"height": rng.choice([0.5, 0.75, 1.5, 2])} if heights else {})

    conventions |= {"move": move, "sight_from": rng.choice(["eye", "eye", "base"])}
    file = {"board": {"width": SIZE, "depth": SIZE}, "conventions": conventions, "attacks": ATTACKS}
    file["terrain"], models = {f"{kind}-{number}": piece(kind) for number, kind in enumerate(KINDS)}, {}
    while len(models) < 4:
        model = {"at": spot(), "facing": rng.randrange(360), "arc": rng.choice([180, 90]), "defence": 8}
        model |= {"side": "ab"[len(models) % 2], "attacks": list(ATTACKS)}
        if seed % 3 == 2 and len(models) == 1:
            model |= {"hull": [2, 1], "cover": "hard"}
        elif rng.random() < 0.7:
            model["touching"] = rng.choice([*file["terrain"], *models])
        if models and rng.random() < 0.3:
            model["facing"] = rng.choice(list(models))
        try:
            scenario = skirmish.loads(file | {"models": models | {f"m{len(models)}": model}})
        except SkirmishError:
            continue
        models[f"m{len(models)}"] = model
    return scenario


def check_by_placing(scenario, mover, target, attack, spot, move):
    there = scenario.place(mover, at=[*spot["at"], spot["feet"]], facing=spot["facing"])
    shot = there.shot(mover, target, attack)
    assert (shot.outcome, shot.chances[target]) == ("strike", Fraction(spot["chance"]))
    assert spot.get("cover") in (None, there.measure(target, mover).cover)
    assert spot["length"] <= move + 0.005
    if scenario.model(mover).footprint.is_round:
        route = Journey(scenario._table, scenario.model(mover), [*spot["at"], spot["feet"]]).route
        assert route.length == pytest.approx(spot["length"], abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_spot_gives_its_ruling_when_the_model_is_placed_there(seed):
    scenario = random_scenario(seed, 3, tolerance=0.1 * (seed % 5 == 4), walls_stop_templates=seed % 4 == 3)
    table = scenario._table
    for attack in ("gun", list(ATTACKS)[1 + seed // 2 % 3]):
        found = vantage_json(VantageSearch(table, table.models["m1"], "m0", attack).vantage)
        for spot in filter(None, (found["nearest"], found["best"])):
            check_by_placing(scenario, "m1", "m0", attack, spot, 3)
    for moves in (0, 1):
        for threat in threats_json(ThreatSearch(table, table.models["m0"], moves).threats)["threats"]:
            check_by_placing(scenario, threat["from"], "m0", threat["attack"], threat, 3 * moves)


def one_by_one(table, mover, target, move):
    """Each spot of a fine lattice, on each level, with its length, its chance and the mover's cover."""
    steps, found = range(-int(move / STEP), int(move / STEP) + 1), {}
    tops = {0.0, *(it.top for it in table.ground.walls if it.height)}
    for east, north, feet in itertools.product(steps, steps, tops):
        at = mover.at[0] + east * STEP, mover.at[1] + north * STEP
        if math.dist(at, mover.at) + abs(feet - mover.feet) > move:
            continue
        facing = math.degrees(math.atan2(target.at[1] - at[1], target.at[0] - at[0]))
        there = table.stood(mover.moved_to(at, facing), feet)
        if there.elevation is not None or not is_legal(table, there):
            continue
        then = table.with_models(there)
        shot = shoot(then, there, then.target(there, target.id), ShotOptions("gun"), None)
        if shot.outcome == "strike" and (way := way_to(table, mover, there, move)):
            back = shoot(then, target, then.target(target, there.id), ShotOptions("gun"), None)
            found[east, north, feet] = way.length, shot.chances[target.id], COVERS.index(back.cover)
    return found


def patches(spots):
    """The spots within each patch. A little more ground must be good, as there is no ruling between spots."""
    offsets = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if math.hypot(x, y) * STEP <= PATCH + STEP / 2]
    for east, north, feet in spots:
        if all((east + x, north + y, feet) in spots for x, y in offsets):
            yield [spots[east + x, north + y, feet] for x, y in offsets if math.hypot(x, y) * STEP <= PATCH]


def hard_questions(seed, move):
    """Those with no clear shot from where the mover stands, and a target that is near enough."""
    for each in itertools.count(seed, 600):
        table = random_scenario(each, move)._table
        for mover, target in (("m1", "m0"), ("m3", "m2"), ("m1", "m2")):
            seen = shoot(table, it := table.models[mover], table.target(it, target), ShotOptions("gun"), None)
            if seen.distance < 5.5 and (not seen.visible or not seen.in_range or seen.cover != "none"):
                yield table, table.models[mover], table.models[target]


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_no_patch_is_missed_or_nearer_or_better(seed):
    asked = ((question, list(patches(one_by_one(*question, 1.25)))) for question in hard_questions(seed, 1.25))
    (table, mover, target), some = next(it for it in asked if it[1])
    found = VantageSearch(table, mover, target.id, "gun").vantage
    threats = {it.from_: it for it in ThreatSearch(table, target, 1).threats.threats}
    for patch in some:
        assert found.nearest.length <= min(length for length, *_ in patch) + 0.05
        worst, best = min(spot[1:] for spot in patch), (found.best.chance, COVERS.index(found.best.cover))
        assert best >= worst
        assert best > worst or found.best.length <= min(length for length, *_ in patch) + 0.05
        assert threats[mover.id].chance >= worst[0]
