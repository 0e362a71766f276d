"""Ruling on cases together must give what ruling on each alone, on a table of its own, does."""

import json
import random

import pytest

import skirmish
from tests.support.reading import checked, errors
from tests.support.sizes import choose_size

KINDS = ["building", "wall", "woods", "woods", "hedge", "barricade", "ruin", "hill", "woods", "wall", "fence"]
ATTACKS = {
    "gun": {"type": "ranged", "strike": 7, "range": 12},
    "bomb": {"type": "ranged", "strike": 7, "range": 8, "template": "blast5"},
    "flame": {"type": "ranged", "strike": 7, "template": "flamer"},
}


def random_table(rng, on_a_grid):
    """On a grid of half inches, pieces share edges and corners, and many models touch something."""

    def spot():
        return (
            [rng.randint(0, 30) / 2, rng.randint(0, 24) / 2] if on_a_grid else [rng.uniform(0, 22), rng.uniform(0, 16)]
        )

    def turn():
        return rng.randrange(0, 360, 90 if on_a_grid else 1)

    def shape():
        if rng.random() < 0.25:
            return {"circle": {"at": spot(), "diameter": rng.randint(1, 4)}}
        return {"rect": {"corner": spot(), "size": [rng.choice([0.5, 1, 2]), rng.randint(1, 4)], "rotation": turn()}}

    def model():
        round_base = {"base": rng.choice([25.4, 25.4, 50.8]), "body": rng.choice([25.4, 25.4, 15])}
        footprint = {"hull": [2, 1]} if rng.random() < 0.15 else round_base
        return {"at": spot(), "facing": turn(), "defence": 8, "attacks": list(ATTACKS), **footprint}

    terrain = {f"{kind}-{number}": {"kind": kind, **shape()} for number, kind in enumerate(KINDS)}
    table = {"terrain": terrain, "attacks": ATTACKS, "models": {f"m{number}": model() for number in range(12)}}
    while wrong := errors(table):
        table["models"] |= {error.message.split("'")[1]: model() for error in wrong}
    table["models"]["m0"]["health"] = 0
    return table


def random_case(rng, table, index):
    models = table["models"]
    from_, to = rng.sample(list(models), 2)
    case = {"name": str(index), "from": from_, "place": {}}
    for name in rng.sample(list(models), rng.choice([0, 1, 1, 2, 2, 3])):
        along, ends = rng.random(), zip(models[from_]["at"], models[to]["at"], strict=True)
        in_the_lane = [round(2 * (start + along * (end - start) + rng.gauss(0, 1))) / 2 for start, end in ends]
        case["place"][name] = {"at": in_the_lane, "health": rng.choice([1, 1, 1, 0])}
    point = [rng.uniform(0, 15), rng.uniform(0, 12)]
    case["to"] = rng.choice([to, to, to, to, rng.choice(list(table["terrain"])), point])
    case |= rng.choice([{}, {"attack": rng.choice(list(ATTACKS)), "seed": index}])
    return case | rng.choice([{}, {}, {}, {"tolerance": 0.3}])


def alone(table, case, sight_from):
    models = {name: keys | case["place"].get(name, {}) for name, keys in table["models"].items()}
    own = skirmish.loads(json.dumps(table | {"models": models}), sight_from=sight_from, tolerance=case.get("tolerance"))
    if "attack" in case:
        return own.shot(case["from"], case["to"], case["attack"], seed=case["seed"])
    return own.measure(case["from"], case["to"])


SAME = ["in_arc", "visible", "doubtful", "blocked_by", "cover", "cover_from", "close_calls", "off_table"]
SAME_IN_A_SHOT = ["outcome", "reason", "in_range", "targets", "hits"]


@pytest.mark.parametrize(
    ("on_a_grid", "seed", "sight_from"), [(True, 1, "eye"), (True, 2, "base"), (False, 3, "eye"), (False, 4, "base")]
)
def test_together_is_as_alone(on_a_grid, seed, sight_from):
    rng = random.Random(seed)
    table = random_table(rng, on_a_grid)
    cases = [random_case(rng, table, index) for index in range(choose_size(40, 50))]
    found = checked(json.dumps(table | {"cases": cases}), "--sight-from", sight_from)
    assert {error["code"] for error in found["errors"]} <= {"overlap", "in-terrain"}
    legal = [(cases[int(it["name"])], it["ruling"]) for it in found["cases"]]
    assert (
        sum(bool(case["place"].keys() - {case["from"], str(case["to"])}) for case, _ in legal) >= 10
    )  # or it proves little
    for case, ruling in legal:
        own = alone(table, case, sight_from)
        expected = {key: getattr(own, key) for key in SAME + SAME_IN_A_SHOT * ("attack" in case)}
        expected |= {key: pytest.approx(getattr(own, key), abs=0.005) for key in ("distance", "woods", "showing")}
        expected["line"] = own.line and [pytest.approx(list(end), abs=1e-6) for end in own.line]
        if "attack" in case:
            expected["chances"] = {name: str(chance) for name, chance in own.chances.items()}
            expected["rolls"] = [vars(roll) for roll in own.rolls]
        assert {key: ruling[key] for key in expected} == expected, case
