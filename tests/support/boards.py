"""Seeded tables for property tests, and ways to rearrange them that must change no ruling."""

import math
import random
from dataclasses import replace

import shapely
from shapely import affinity

from skirmish.geometry.shapes import Disc, Hull, Patch, gap
from skirmish.table.placement import is_legal
from skirmish.table.position import Table
from skirmish.table.things import KINDS, Conventions, Model, Piece

MIX = ["building", "wall", "woods", "woods", "hedge", "barricade", "ruin", "hill", "woods", "wall", "fence"]


def piece(name, kind, shape):
    return Piece(name, kind, shape, *KINDS[kind])


def box(left, bottom, right, top):
    return Patch(shapely.box(left, bottom, right, top))


def model(name, x, y, radius=0.5, **keys):
    base = Disc((x, y), radius)
    return Model(name, base, keys.pop("body", base), **keys)


def vehicle(name, x, y, length, width, facing):
    hull = Hull((x, y), length, width, facing)
    return Model(name, hull, hull, facing)


def table_of(*things, **conventions):
    terrain = {thing.id: thing for thing in things if isinstance(thing, Piece)}
    models = {thing.id: thing for thing in things if isinstance(thing, Model)}
    return Table(conventions=Conventions(**conventions), terrain=terrain, models=models)


def on_a_grid(seed, models=12, **conventions):
    """Whole and half inches, so that pieces share edges and corners and most models touch something."""
    rng = random.Random(seed)
    pieces = []
    for number, kind in enumerate(MIX):
        x, y = rng.randint(0, 13), rng.randint(0, 10)
        if rng.random() < 0.25:
            shape = Disc((x, y), rng.choice([0.5, 1, 1.5, 2]))
        else:
            shape = box(x, y, x + rng.choice([0.5, 1, 2, 3]), y + rng.choice([0.5, 1, 3, 4]))
        pieces.append(piece(f"{kind}-{number}", kind, shape))

    def candidate(name):
        x, y, facing = rng.randint(0, 30) / 2, rng.randint(0, 24) / 2, rng.choice([0, 90, 180, 270])
        if rng.random() < 0.15:
            return vehicle(name, x, y, 2, 1, facing)
        return model(name, x, y, rng.choice([0.5, 0.5, 0.5, 1]), facing=facing)

    def wanted(table, new):
        others = [*(each.shape for each in pieces), *(each.footprint for each in table.in_play)]
        return rng.random() < 0.15 or any(gap(new.footprint, other) < 1e-9 for other in others)

    return _peopled(table_of(*pieces, **conventions), models, candidate, wanted)


def scattered(seed, models=12, **conventions):
    """Ragged woods, slanted walls, small bodies and narrow arcs."""
    rng = random.Random(seed)
    pieces = []
    for number, kind in enumerate(MIX):
        x, y = rng.uniform(0, 22), rng.uniform(0, 16)
        if rng.random() < 0.25:
            shape = Disc((x, y), rng.uniform(0.5, 2.5))
        elif kind in ("woods", "hill"):
            spokes = [(math.tau * (k + rng.random() / 2) / 8, rng.uniform(1, 3.5)) for k in range(8)]
            shape = Patch(shapely.Polygon([(x + r * math.cos(a), y + r * math.sin(a)) for a, r in spokes]))
        else:
            upright = shapely.box(x, y, x + rng.uniform(0.1, 2), y + rng.uniform(1, 4))
            shape = Patch(affinity.rotate(upright, rng.uniform(0, 180)))
        pieces.append(piece(f"{kind}-{number}", kind, shape))

    def candidate(name):
        x, y, facing = rng.uniform(0, 22), rng.uniform(0, 16), rng.uniform(0, 360)
        if rng.random() < 0.15:
            return vehicle(name, x, y, 3, 1.5, facing)
        radius = rng.choice([0.5, 0.5, 0.63, 1])
        body = Disc((x, y), radius * rng.choice([1, 1, 0.6]))
        return model(name, x, y, radius, body=body, facing=facing, arc=rng.choice([180, 180, 90, 270]))

    return _peopled(table_of(*pieces, **conventions), models, candidate, lambda table, new: True)


def raised(table, seed, step=0.25):
    """With a height for each piece and each model, some pieces overhead, and some models in the air."""
    rng = random.Random(seed)

    def lifted(old):
        elevation = rng.choice([0, 0, 0, 1.5, 2])
        sight = "blocks" if old.sight == "crests" else old.sight
        return replace(old, sight=sight, height=step * rng.randint(1, int(3 / step)), elevation=elevation)

    def held(old):
        feet = rng.choice([0, 0, 0, 0.5, 1.25, 3, 5])
        return replace(old, height=rng.choice([0.5, 1.25, 1.25, 2]), elevation=feet, feet=feet)

    terrain = {name: lifted(old) for name, old in table.terrain.items()}
    return replace(table, terrain=terrain, models={name: held(old) for name, old in table.models.items()})


def _peopled(table, count, candidate, wanted):
    while len(table.models) < count:
        new = candidate(f"m{len(table.models)}")
        if wanted(table, new) and is_legal(table, new):
            table = table.with_models(new)
    return table


def carried(table, degrees=0.0, shift=(0.0, 0.0), mirrored=False):
    """The whole table mirrored in the x axis, then turned, then shifted."""
    cos, sin, flip = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), -1 if mirrored else 1

    def point(x, y):
        return x * cos - flip * y * sin + shift[0], x * sin + flip * y * cos + shift[1]

    def shape(old):
        if isinstance(old, Patch):
            return Patch(affinity.affine_transform(old.core, [cos, -flip * sin, sin, flip * cos, *shift]))
        moved = old.moved_to(point(*old.centre))
        return replace(moved, facing=flip * old.facing + degrees) if isinstance(old, Hull) else moved

    terrain = {name: replace(old, shape=shape(old.shape)) for name, old in table.terrain.items()}
    models = {
        name: replace(old, footprint=shape(old.footprint), body=shape(old.body), facing=flip * old.facing + degrees)
        for name, old in table.models.items()
    }
    return replace(table, terrain=terrain, models=models)


def shuffled(table, seed):
    rng = random.Random(seed)
    terrain, models = (dict(rng.sample(list(each.items()), len(each))) for each in (table.terrain, table.models))
    return replace(table, terrain=terrain, models=models)
