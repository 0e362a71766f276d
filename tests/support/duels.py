"""Small tables for the strike action. Bases are 1" across, so that every figure can be worked by hand."""

from dataclasses import replace

from skirmish.dice import dice_from
from skirmish.geometry.shapes import Disc, Hull
from skirmish.table.strike import Limits, ShotOptions, shoot
from skirmish.table.things import Attack, Model
from tests.support import boards

ATTACKS = {
    attack.id: attack
    for attack in (
        Attack("rifle", "ranged", 7, range=12),
        Attack("pistol", "ranged", 7, range=12, strikes=2),
        Attack("cosh", "melee", 7, damage=0, status="stunned"),
        Attack("flurry", "melee", 7, strikes=3, damage=0, status="stunned"),
        Attack("grenade", "ranged", 8, range=8, template="blast3"),
        Attack("gas", "ranged", 8, range=8, damage=0, status="weakened", template="blast5"),
        Attack("flamer", "ranged", 7, template="flamer"),
    )
}


def soldier(name, x, y, *, across=1.0, hull=None, **keys):
    footprint = Hull((x, y), *hull, keys["facing"]) if hull else Disc((x, y), across / 2)
    return Model(name, footprint, footprint, **{"defence": 8, "health": 2, "attacks": tuple(ATTACKS), **keys})


def hero(x=0, y=0, **keys):
    return soldier("hero", x, y, **{"facing": 0, **keys})


def guard(x=7, y=0, **keys):
    return soldier("guard", x, y, **keys)


def block(name, kind, *corners):
    return replace(boards.piece(name, "barricade" if kind == "window" else kind, boards.box(*corners)), kind=kind)


def table_of(*things, **conventions):
    return replace(boards.table_of(*things, **conventions), attacks=ATTACKS)


def parties(table, to="guard"):
    return table.models["hero"], table.target(table.models["hero"], to)


def fire(table, attack="rifle", *, to="guard", dice=None, seed=None, limits=None, **options):
    choices = ShotOptions(attack, **options)
    return shoot(table, *parties(table, to), choices, dice_from(dice, seed), limits=limits or Limits())
