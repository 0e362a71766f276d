"""The standard model, which maps of sight and reviews try out from spot to spot."""

from collections.abc import Iterator

from skirmish.geometry.arrays import Floats, Ints, Points
from skirmish.geometry.shapes import Disc
from skirmish.table.position import Table
from skirmish.table.standing import stooped, surfaces
from skirmish.table.things import STANDARD_BASE, STANDARD_HEIGHT, Model

RADIUS = STANDARD_BASE / 2

# No model in a file has an empty id, so this displaces none. With no facing, everything is in its arc.
STANDARD_MODEL = Model("", Disc((0.0, 0.0), RADIUS), Disc((0.0, 0.0), RADIUS))


def standard_at(table: Table, spot: complex, feet: float) -> Model:
    base = Disc((spot.real, spot.imag), RADIUS)
    model, ground = Model(STANDARD_MODEL.id, base, base, feet=feet), table.ground
    if ground.has_heights and ground.has_ceiling_at(model.top, table.conventions.widest_contact):
        return stooped(ground, model, table.conventions.contact)
    return model


def standard_surfaces(table: Table, spots: Points) -> tuple[Ints, Floats]:
    """Each spot with the height of each surface there that has headroom for it, the lowest first."""
    return surfaces(table.ground, spots, STANDARD_HEIGHT - table.conventions.contact)


def round_spacings() -> Iterator[float]:
    """For spots, from the finest."""
    yield from (0.25, 0.5, 0.75)
    for power in range(7):
        yield from (10**power * digit for digit in (1, 1.5, 2, 3, 4, 6))
