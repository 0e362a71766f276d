"""Spots on seeded random tables, against placing the model there, and against a finer lattice ruled one by one."""

import itertools
import json
import math
import os
import random
from contextlib import suppress
from fractions import Fraction

import pytest

import skirmish
from tests.support.boards import ruled_together
from tests.support.sizes import choose_size

SEEDS = range(int(os.environ.get("SEEDS", "6")))
SIZE, STEP, PATCH = 10, 0.125, 0.25
COVERS = ["none", "soft", "hard"]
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
        except skirmish.SkirmishError:
            continue
        models[f"m{len(models)}"] = model
    return scenario, file | {"models": models}


def check_by_placing(scenario, file, mover, target, attack, spot, move):
    there = scenario.place(mover, at=[*spot.at, spot.feet], facing=spot.facing)
    shot = there.shot(mover, spot.aim or target, attack)
    assert (shot.outcome, shot.chances[target]) == ("strike", spot.chance)
    assert getattr(spot, "cover", None) in (None, there.measure(target, mover).cover)
    assert spot.length <= spot.cost + 1e-9 <= move + 0.05
    if "hull" not in file["models"][mover]:
        assert scenario.route(mover, [*spot.at, spot.feet]).cost == pytest.approx(spot.cost, abs=0.005)


@pytest.mark.parametrize("seed", [it for it in SEEDS if it != choose_size(2, None)])  # a hull is slow, and 5 has one
def test_every_spot_gives_its_ruling_when_the_model_is_placed_there(seed):
    scenario, file = random_scenario(seed, 3, tolerance=0.1 * (seed % 5 == 4), walls_stop_templates=seed % 4 == 3)
    for attack in ("gun", list(ATTACKS)[1 + seed // 2 % 3]):
        found = scenario.vantage("m1", "m0", attack)
        for spot in filter(None, (found.nearest, found.best)):
            check_by_placing(scenario, file, "m1", "m0", attack, spot, 3)
    for moves in (0, 1):
        for threat in scenario.threats("m0", moves=moves).threats:
            check_by_placing(scenario, file, threat.from_, "m0", threat.attack, threat, 3 * moves)


def one_by_one(scenario, file, mover, target, move):
    """Each spot of a fine lattice, on each level, with its length, its chance and the mover's cover."""
    start, (far_x, far_y), places = scenario.model(mover), scenario.model(target).at, {}
    tops = {0, *(it.get("height", 0) for it in file["terrain"].values() if it["kind"] in ("building", "wall"))}
    steps = range(-int(move / STEP), int(move / STEP) + 1)
    for east, north, feet in itertools.product(steps, steps, tops):
        x, y = start.at[0] + east * STEP, start.at[1] + north * STEP
        if math.dist((x, y), start.at) + abs(feet - start.feet) <= move:
            place = {"at": [x, y, feet], "facing": math.degrees(math.atan2(far_y - y, far_x - x))}
            with suppress(skirmish.SkirmishError):
                if scenario.place(mover, **place).model(mover).elevation is None:
                    places[east, north, feet] = place

    def ruled(spots, case):
        """Only a spot that could be part of a patch is worth a ruling."""
        spots = sorted({it for centre in spots if set(around(centre)) <= spots.keys() for it in around(centre)})
        cases = [case | {"place": {mover: places[it]}} for it in spots]
        return zip(spots, ruled_together(json.dumps(file), cases) if cases else [], strict=True)

    shots = ruled(places, {"from": mover, "to": target, "attack": "gun"})
    chances = {it: Fraction(shot["chances"][target]) for it, shot in shots if shot["outcome"] == "strike"}
    return {
        it: (length, chances[it], COVERS.index(back["cover"]))
        for it, back in ruled(chances, {"from": target, "to": mover})
        if (length := scenario.route(mover, places[it]["at"]).length) is not None and length <= move
    }


def around(spot, radius=PATCH + STEP / 2):
    east, north, feet = spot
    return [
        (east + x, north + y, feet) for x in range(-3, 4) for y in range(-3, 4) if math.hypot(x, y) * STEP <= radius
    ]


def patches(spots):
    """The spots within each patch. A little more ground must be good, as there is no ruling between spots."""
    return ([spots[it] for it in around(centre, PATCH)] for centre in spots if set(around(centre)) <= spots.keys())


def hard_questions(seed, move):
    """Those with no clear shot from where the mover stands, and a target that is near enough."""
    for each in itertools.count(seed, 600):
        scenario, file = random_scenario(each, move)
        for mover, target in (("m1", "m0"), ("m3", "m2"), ("m1", "m2")):
            seen = scenario.shot(mover, target, "gun")
            if seen.distance < 5.5 and (not seen.visible or not seen.in_range or seen.cover != "none"):
                yield scenario, file, mover, target


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_no_patch_is_missed_or_nearer_or_better(seed):
    asked = ((question, list(patches(one_by_one(*question, 1.25)))) for question in hard_questions(seed, 1.25))
    (scenario, _, mover, target), some = next(it for it in asked if it[1])
    found = scenario.vantage(mover, target, "gun")
    threats = {it.from_: it for it in scenario.threats(target, moves=1).threats}
    for patch in some:
        assert found.nearest.length <= min(length for length, *_ in patch) + 0.05
        worst, best = min(spot[1:] for spot in patch), (found.best.chance, COVERS.index(found.best.cover))
        assert best >= worst
        assert best > worst or found.best.length <= min(length for length, *_ in patch) + 0.05
        assert threats[mover].chance >= worst[0]


@pytest.mark.parametrize("seed", [it for it in SEEDS if it % 3 != 2])
def test_whatever_vantage_finds_threats_finds(seed):
    scenario, file = random_scenario(seed, 3)
    attack = list(ATTACKS)[seed % len(ATTACKS)]
    scenario = skirmish.loads(
        file | {"models": {name: it | {"attacks": [attack]} for name, it in file["models"].items()}}
    )
    for target, foes in (("m0", ["m1", "m3"]), ("m1", ["m0", "m2"])):
        spots = {foe: scenario.vantage(foe, target).best for foe in foes}
        threats = {it.from_: it.chance for it in scenario.threats(target, moves=1).threats}
        assert threats == {foe: it.chance for foe, it in spots.items() if it}
