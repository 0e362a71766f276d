"""Random tables of boxes and drums, and plain twins of the router that share no code with it."""

import math
from itertools import pairwise, product

import numpy as np

import skirmish
from tests.support import boards

SIZE = 12


def random_layout(rng, heights, contact):
    """Each thing is a dict of x, y, and either a radius or two half sizes and a turn; with a bottom and a top."""
    things = []
    for _ in range(rng.randint(4, 8)):
        thing = {"x": rng.uniform(1, SIZE - 1), "y": rng.uniform(1, SIZE - 1), "bottom": -math.inf, "top": math.inf}
        if rng.random() < 0.25:
            thing["radius"] = rng.uniform(0.3, 1.5)
        else:
            thing |= {"half": (rng.uniform(0.5, 3), rng.choice([0.1, 0.3, 1, 1.5])), "turn": rng.uniform(0, 180)}
        if heights and rng.random() < 0.8:
            bottom = rng.choice([0, 0, 0, 0.9, 1.6])
            thing |= {"bottom": bottom, "top": bottom + (0.4 if bottom else rng.choice([0.5, 0.75, 1.3, 2]))}
        things.append(thing)
    return {"things": things, "radius": rng.choice([0.4, 0.5, 0.8]), "contact": contact, "has_board": True, "rough": []}


def with_rough_ground(layout, rng):
    """Each inch on the table in any of its `rough` things costs two."""
    return layout | {"rough": [it for it in random_layout(rng, False, 0)["things"] if it.get("half", (1, 1))[1] >= 1]}


def is_rough(layout, x, y, feet, leeway=0.0):
    return np.logical_or.reduce([0 * x == 1, *((distance(it, x, y) <= leeway) & (feet == 0) for it in layout["rough"])])


def cost_of(layout, points):
    cost = 0
    for (x, y, feet), (x2, y2, feet2) in pairwise(points):
        shares = (np.arange(count := 1 + int(math.dist((x, y), (x2, y2)) / 0.001)) + 0.5) / count
        slowed = is_rough(layout, x + shares * (x2 - x), y + shares * (y2 - y), feet) & (feet == feet2)
        if layout["rough"]:  # a chord that stands for the edge of round ground is not in it
            deep = is_rough(
                layout | {"rough": [shrunk(it) for it in layout["rough"]]},
                x + shares * (x2 - x),
                y + shares * (y2 - y),
                feet,
            )
            slowed &= deep.any()
        cost += math.dist((x, y, feet), (x2, y2, feet2)) * (1 + slowed.mean())
    return cost


def shrunk(thing):
    return thing | ({"radius": thing["radius"] - 0.0005} if "radius" in thing else {})


def turned(layout, degrees):
    """About the origin. A board cannot be turned, so it must have none."""
    things = [it | dict(zip("xy", turn((it["x"], it["y"]), degrees), strict=True)) for it in layout["things"]]
    return layout | {"things": [it | ({"turn": it["turn"] + degrees} if "turn" in it else {}) for it in things]}


def turn(at, degrees):
    there = complex(*at[:2]) * np.exp(1j * math.radians(degrees))
    return float(there.real), float(there.imag), *at[2:]


def table_of(layout):
    """With a `runner` who is out of action, and so in nothing's way."""
    pieces = []
    for number, it in enumerate(layout["things"] + layout["rough"]):
        if "radius" in it:
            shape = boards.Disc((it["x"], it["y"]), it["radius"])
        else:
            shape = boards.Patch(boards.Hull((it["x"], it["y"]), *(2 * half for half in it["half"]), it["turn"]).core)
        heights = (it["top"] - it["bottom"], it["bottom"]) if it["top"] < math.inf else ()
        pieces.append(boards.piece(f"p{number}", "rough" if it in layout["rough"] else "wall", shape, *heights))
    runner = boards.model("runner", 1, 1, layout["radius"], health=0)
    table = boards.table_of(*pieces, runner, contact=f"{layout['contact']}in")
    return table.plus(board={"width": SIZE, "depth": SIZE}) if layout["has_board"] else table


def with_runner(table, at):
    """The scenario with `runner` in play at this spot; None if it may not stand there."""
    try:
        return table.scenario.place("runner", at=at, health=1)
    except skirmish.SkirmishError:
        return None


def distance(thing, x, y):
    if "distances" in thing:  # worked out already, for these very points
        return thing["distances"]
    offset = x - thing["x"] + 1j * (y - thing["y"])
    if "radius" in thing:
        return np.abs(offset) - thing["radius"]
    offset = offset * np.exp(-1j * math.radians(thing["turn"]))
    return np.hypot(
        *(
            np.maximum(np.abs(part) - half, 0)
            for part, half in zip((offset.real, offset.imag), thing["half"], strict=True)
        )
    )


def is_clear(layout, x, y, low, high, ends=(), leeway=0.0):
    """For feet anywhere from `low` to `high`, at each of these points. The model is 1.25 high."""
    radius, contact = layout["radius"], min(layout["contact"], 1 / 25.4)
    margin = min([radius - contact / 2, *(min(*at[:2], SIZE - at[0], SIZE - at[1]) for at in ends)]) - leeway
    clear = (np.minimum(x, y) >= margin) & (np.maximum(x, y) <= SIZE - margin) | (not layout["has_board"])

    def is_level(thing, low, high):
        return thing["top"] > low + contact + 1e-6 and thing["bottom"] < high + 1.25 - contact - 1e-6

    for it in layout["things"]:
        if is_level(it, low, high):
            least = min([radius - contact / 2, *(distance(it, *at[:2]) for at in ends if is_level(it, at[2], at[2]))])
            clear &= distance(it, x, y) >= least - leeway
    return clear


def is_held(layout, x, y, feet, leeway=0.0):
    floors = (it for it in layout["things"] if abs(it["top"] - feet) < 1e-6)
    return np.logical_or.reduce(
        [0 * x + feet == 0, *(distance(it, x, y) <= layout["radius"] + leeway for it in floors)]
    )


def is_legal_route(layout, points, leeway=0.003):
    """The leeway is for the chords that stand for arcs."""
    for (x, y, feet), (x2, y2, feet2) in pairwise(points):
        xs, ys = (np.linspace(*ends, 2 + int(math.dist((x, y), (x2, y2)) / 0.01)) for ends in ((x, x2), (y, y2)))
        if feet != feet2 and (x, y) != (x2, y2):
            return False
        clear = is_clear(layout, xs, ys, min(feet, feet2), max(feet, feet2), (points[0], points[-1]), leeway)
        if not (clear.all() and (feet != feet2 or is_held(layout, xs, ys, feet, leeway).all())):
            return False
    return True


def lattice_lengths(layout, start, step):
    """From the start, which is on the lattice, to each (column, row, feet) that it can get to."""
    x, y = np.meshgrid(*[np.arange(0, SIZE + step / 2, step)] * 2, indexing="ij")
    levels = sorted({0, *(it["top"] for it in layout["things"] if it["top"] < math.inf)})
    steps = [(i, j) for i, j in product(range(-3, 4), repeat=2) if math.gcd(i, j) == 1]

    def survey(i, j, count):
        """Points along the step from each of the lattice's, and the layout with its distances to them."""
        shares = np.linspace(0, 1, count)[:, None, None]
        at = x + i * step * shares, y + j * step * shares
        return layout | {"things": [it | {"distances": distance(it, *at)} for it in layout["things"]]}, *at

    def price(i, j):
        """For each level, what the step costs from each point, which is endless where it cannot be made."""
        at = survey(i, j, 9)
        can = [(is_clear(*at, it, it, leeway=-0.002) & is_held(*at, it, -0.02)).all(0) for it in levels]
        rate = [1 + is_rough(*at, it, 0.025).mean(0) for it in levels]
        return np.where(can, step * math.hypot(i, j) * np.array(rate), np.inf)

    def price_climbs(i, j):
        """The same for each two levels, with a climb part of the way along."""
        at = survey(i, j, 11)
        stands = np.array([is_clear(*at, it, it) & is_held(*at, it) for it in levels])
        before, after = np.logical_and.accumulate(stands, 1), np.logical_and.accumulate(stands[:, ::-1], 1)[:, ::-1]
        length = step * (1 + is_rough(*at, 0, 0.025).any(0))

        def price_one(a, b):
            can = (before[a] & after[b] & is_clear(*at, *sorted((levels[a], levels[b])))).any(0)
            return np.where(can, length + abs(levels[a] - levels[b]), np.inf)

        return np.array([[price_one(a, b) for b in range(len(levels))] for a in range(len(levels))])

    def ends_of(i, j):
        return ((..., *(slice(max(-it * way, 0), len(x) - max(it * way, 0)) for it in (i, j))) for way in (1, -1))

    walks = {(i, j): price(i, j) for i, j in steps if (i, j) > (0, 0)}
    climbs = {it: price_climbs(*it) for it in ((0, 1), (1, 0)) if levels[1:]}
    found, before = np.full((len(levels), *x.shape), np.inf), None
    found[np.abs(np.array(levels) - start[2]).argmin(), round(start[0] / step), round(start[1] / step)] = 0
    while not np.array_equal(found, before):
        before = found.copy()
        for way, far in climbs.items():
            here, there = ends_of(*way)
            found[there] = np.minimum(found[there], (found[:, None][here] + far[here]).min(0))
            found[here] = np.minimum(found[here], (found[None][there] + far[here]).min(1))
        for way, far in walks.items():
            here, there = ends_of(*way)
            found[there] = np.minimum(found[there], found[here] + far[here])
            found[here] = np.minimum(found[here], found[there] + far[here])
    return {
        (column, row, levels[level]): found[level, column, row]
        for level, column, row in np.argwhere(found < np.inf).tolist()
    }
