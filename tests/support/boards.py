"""Tables in plain geometry of their own: seeded ones, and ways to rearrange them that must change no ruling."""

import json
import math
import random
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely
from shapely import affinity

import skirmish
from tests.support.commands import run, run_json

CONTACT = 1 / 25.4
MIX = ["building", "wall", "woods", "woods", "hedge", "barricade", "ruin", "hill", "woods", "wall", "fence"]
KINDS = {
    **dict.fromkeys(["building", "wall", "floor"], ("blocks", "hard")),
    **dict.fromkeys(["woods", "hedge"], ("obscures", "soft")),
    **dict.fromkeys(["barricade", "ruin"], ("clear", "hard")),
    "fence": ("clear", "soft"),
    "hill": ("crests", "none"),
}


@dataclass(frozen=True)
class Disc:
    """Every shape is a `core` grown by a `radius`."""

    centre: tuple
    radius: float = 0

    @cached_property
    def core(self):
        return shapely.Point(self.centre)

    @property
    def area(self):
        return math.pi * self.radius**2

    def rim_distance(self, angle):
        return self.radius

    def written(self):
        return {"circle": {"at": self.centre, "diameter": 2 * self.radius}}


@dataclass(frozen=True)
class Hull:
    centre: tuple
    length: float
    width: float
    facing: float
    radius = 0

    @cached_property
    def core(self):
        return shapely.Polygon(self.corners)

    @property
    def corners(self):
        ahead = complex(math.cos(math.radians(self.facing)), math.sin(math.radians(self.facing)))
        offsets = (complex(a * self.length, b * self.width) / 2 for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1)))
        return [(it.real, it.imag) for it in (complex(*self.centre) + ahead * offset for offset in offsets)]

    @property
    def area(self):
        return self.length * self.width

    def rim_distance(self, angle):
        turn = angle - math.radians(self.facing)
        return 0.5 / max(abs(math.cos(turn)) / self.length, abs(math.sin(turn)) / self.width)


@dataclass(frozen=True)
class Patch:
    core: shapely.Polygon
    radius = 0

    def written(self):
        return {"polygon": shapely.get_coordinates(self.core)[:-1].tolist()}


def gap(one, other):
    return max(one.core.distance(other.core) - one.radius - other.radius, 0)


def overlap(one, other):
    """Whether they overlap by more than `contact`. Between straight edges, any overlap counts."""
    if radii := one.radius + other.radius:
        return one.core.distance(other.core) < radii - CONTACT
    return one.core.intersects(other.core) and one.core.intersection(other.core).area > 1e-9


@dataclass(frozen=True)
class Piece:
    id: str
    kind: str
    shape: Disc | Patch
    height: float | None = None
    elevation: float = 0

    @property
    def sight(self):
        return "blocks" if self.kind == "hill" and self.height else KINDS[self.kind][0]

    @property
    def cover(self):
        return KINDS[self.kind][1]

    @property
    def bottom(self):
        return self.elevation if self.height else -math.inf

    @property
    def top(self):
        return self.elevation + self.height if self.height else math.inf

    def written(self):
        heights = {"height": self.height, "elevation": self.elevation} if self.height else {}
        return {"kind": self.kind, **self.shape.written(), **heights}


@dataclass(frozen=True)
class Model:
    """`keys` are any more of a file's."""

    id: str
    shape: Disc | Hull
    body: Disc | Hull
    facing: float | None = None
    height: float = 1.25
    elevation: float | None = None
    keys: dict = field(default_factory=dict)

    @property
    def at(self):
        return self.shape.centre

    @property
    def bottom(self):
        return self.elevation or 0

    @property
    def top(self):
        return self.bottom + self.height

    def moved_to(self, at):
        return replace(self, shape=replace(self.shape, centre=at), body=replace(self.body, centre=at))

    def written(self):
        keys = {"at": self.at, "facing": self.facing, "elevation": self.elevation, **self.keys}
        if isinstance(self.shape, Hull):
            keys["hull"] = self.shape.length, self.shape.width
        else:
            keys["base"] = f"{2 * self.shape.radius}in"
        keys["body"] = None if self.body == self.shape else f"{2 * self.body.radius}in"
        keys["height"] = None if self.height == 1.25 else self.height
        return {key: value for key, value in keys.items() if value is not None}


@dataclass(frozen=True, eq=False)
class Table:
    """`rest` is any more sections of a file."""

    terrain: dict
    models: dict
    conventions: dict
    rest: dict = field(default_factory=dict)

    def plus(self, *things, **sections):
        """A thing replaces its namesake."""
        all_of_them = *self.terrain.values(), *self.models.values(), *things
        return replace(table_of(*all_of_them, **self.conventions), rest=self.rest | sections)

    @property
    def text(self):
        things = {key: {it.id: it.written() for it in getattr(self, key).values()} for key in ("terrain", "models")}
        return json.dumps({"conventions": self.conventions, **things, **self.rest})

    @cached_property
    def scenario(self):
        return skirmish.loads(self.text)

    @cached_property
    def matrix(self):
        return self.scenario.matrix()

    @cached_property
    def rulings(self):
        return {(it.from_, it.to): it for it in self.matrix.measurements()}


def on_file(runner, command, text, *arguments):
    """Gives `run` or `run_json` a file with this text."""
    with TemporaryDirectory() as folder:
        (file := Path(folder, "table.yaml")).write_text(text, encoding="utf-8")
        return runner(command, file, *arguments)


def said(command, text, *arguments):
    """The command's answer, on one line."""
    result = on_file(run, command, text, *arguments)
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def ruled_together(text, cases):
    """Each case's ruling, from one `check` of a scenario in JSON. It is far quicker than asking one by one."""
    report = on_file(run_json, "check", json.dumps(json.loads(text) | {"cases": cases}))
    assert (report["errors"], report["unchecked"]) == ([], len(cases))
    return [case["ruling"] for case in report["cases"]]


def stands_at(scenario, name, x, y, pieces):
    """The scenario with the model on each surface at this point that has room for it, the lowest first."""
    under = (it for it in pieces if it.height and it.sight == "blocks" and gap(it.shape, Disc((x, y))) == 0)
    for feet in sorted({0, *(it.top for it in under)}):
        try:
            yield scenario.place(name, at=[x, y, feet], health=1)
        except skirmish.SkirmishError:
            continue


piece = Piece


def box(left, bottom, right, top):
    return Patch(shapely.box(left, bottom, right, top))


def model(name, x, y, radius=0.5, *, body=None, facing=None, height=1.25, elevation=None, **keys):
    return Model(name, Disc((x, y), radius), Disc((x, y), body or radius), facing, height, elevation, keys)


def vehicle(name, x, y, length, width, facing, **keys):
    hull = Hull((x, y), length, width, facing)
    return Model(name, hull, hull, facing, keys=keys)


def table_of(*things, **conventions):
    terrain = {thing.id: thing for thing in things if isinstance(thing, Piece)}
    return Table(terrain, {thing.id: thing for thing in things if isinstance(thing, Model)}, conventions)


def collide(one, other):
    return min(one.top - other.bottom, other.top - one.bottom) > 0 and overlap(one.shape, other.shape)


def has_room(things, new):
    return not any(collide(new, it) for it in things if isinstance(it, Model) or it.sight == "blocks")


@cache
def on_a_grid(seed, models=12, **conventions):
    """Whole and half inches, so that pieces share edges and corners and most models touch something."""
    if conventions:
        return replace(on_a_grid(seed, models), conventions=conventions)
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

    def wanted(things, new):
        return rng.random() < 0.15 or any(gap(new.shape, other.shape) < 1e-9 for other in things)

    return _peopled(pieces, models, candidate, wanted)


@cache
def scattered(seed, models=12, **conventions):
    """Ragged woods, slanted walls, small bodies and narrow arcs."""
    if conventions:
        return replace(scattered(seed, models), conventions=conventions)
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
        body = radius * rng.choice([1, 1, 0.6])
        return model(name, x, y, radius, body=body, facing=facing, arc=rng.choice([180, 180, 90, 270]))

    return _peopled(pieces, models, candidate, lambda things, new: True)


def _peopled(pieces, count, candidate, wanted):
    things = list(pieces)
    while (number := len(things) - len(pieces)) < count:
        new = candidate(f"m{number}")
        if wanted(things, new) and has_room(things, new):
            things.append(new)
    return table_of(*things)


def raised(table, seed, step=0.25):
    """With a height for each piece and each model, some pieces overhead, and some models in the air."""
    rng = random.Random(seed)
    pieces = [
        replace(old, elevation=rng.choice([0, 0, 0, 1.5, 2]), height=step * rng.randint(1, int(3 / step)))
        for old in table.terrain.values()
    ]

    def held(old):
        new = replace(old, elevation=rng.choice([0, 0, 0, 0.5, 1.25, 3, 5]), height=rng.choice([0.5, 1.25, 1.25, 2]))
        hills = [it.top for it in pieces if it.kind == "hill" and collide(it, new)]  # which now block
        return replace(new, elevation=max(hills, default=new.elevation))

    return table.plus(*pieces, *map(held, table.models.values()))


def carried(table, degrees=0.0, shift=(0.0, 0.0), mirrored=False):
    """The whole table mirrored in the x axis, then turned, then shifted."""
    cos, sin, flip = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), -1 if mirrored else 1

    def point(x, y):
        return x * cos - flip * y * sin + shift[0], x * sin + flip * y * cos + shift[1]

    def facing(old):
        return None if old.facing is None else (flip * old.facing + degrees) % 360

    def shape(old):
        if isinstance(old, Patch):
            return Patch(affinity.affine_transform(old.core, [cos, -flip * sin, sin, flip * cos, *shift]))
        moved = replace(old, centre=point(*old.centre))
        return replace(moved, facing=facing(old)) if isinstance(old, Hull) else moved

    return table.plus(
        *(replace(it, shape=shape(it.shape)) for it in table.terrain.values()),
        *(replace(it, shape=shape(it.shape), body=shape(it.body), facing=facing(it)) for it in table.models.values()),
    )


def shuffled(table, seed):
    rng = random.Random(seed)
    terrain, models = (dict(rng.sample(list(each.items()), len(each))) for each in (table.terrain, table.models))
    return replace(table, terrain=terrain, models=models)
