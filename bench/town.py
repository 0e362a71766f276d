"""A town of ten houses, each written in one line, with 60 models in them, on them and between them."""

import random
from collections.abc import Iterator
from typing import Any

import skirmish
from bench.timing import best_of, duration
from skirmish.questions import ShotQuestion

PAIRS = 30


def build_town() -> dict[str, Any]:
    """Returns its keys. Each house has a man at a window on both storeys, one at its parapet and three outside."""
    rng, terrain, models = random.Random(1), {}, {}
    for number in range(10):
        name, x, y = f"house-{number}", 4 + 14 * (number % 5), 10 + 20 * (number // 5) + rng.randint(-3, 3)
        door = {f"door-{number}": {"kind": "door", "at": [x + 4, y], "width": 1.5, "open": True}}
        keys = {"storeys": 2, "windows": True, "parapet": 0.6, "stairs": [x + 7, y + 5], "openings": door}
        terrain[name] = {"kind": "building", "rect": {"corner": [x, y], "size": [8, 6]}, **keys}
        places = [
            {"at": [x + 2, y + 0.8], "touching": f"{name}.window-1"},
            {"at": [x + 2, y + 5.2], "touching": f"{name}.window-14", "stands_on": f"{name}.storey-2"},
            {"at": [x + 7.2, y + 2], "touching": f"{name}.parapet", "stands_on": name},
            *({"at": [x + 3 * it + rng.random(), y + rng.choice([-3, 9]) + rng.random()]} for it in range(3)),
        ]
        for place in places:
            side = ("red", "blue")[len(models) % 2]
            models[f"m{len(models)}"] = {**place, "side": side, "defence": 8, "attacks": ["rifle"]}
    rifle = {"type": "ranged", "range": 36, "strike": 8}
    return {"board": {"width": 72, "depth": 48}, "terrain": terrain, "attacks": {"rifle": rifle}, "models": models}


def measurements() -> Iterator[tuple[str, str]]:
    town, rng = build_town(), random.Random(1)
    yield "a town of ten houses: loading it", duration(best_of(3, lambda _: skirmish.loads(town)))
    yield "that town: `matrix()`", duration(best_of(5, lambda it: it.matrix(), lambda: skirmish.loads(town)))
    questions = [ShotQuestion(*rng.sample(list(town["models"]), 2)) for _ in range(PAIRS)]
    times = sorted(
        best_of(1, lambda it, asked=asked: asked.ask(it.table).draw(), lambda: skirmish.loads(town))  # type: ignore[misc]
        for asked in questions
    )
    yield "that town: a shot with its picture", f"{duration(times[PAIRS // 2])}, and at worst {duration(times[-1])}"
