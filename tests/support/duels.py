"""Small tables for the strike action. Bases are 1" across, so that every figure can be worked by hand."""

from tests.support import boards

ATTACKS = {
    "rifle": {"type": "ranged", "strike": 7, "range": 12},
    "pistol": {"type": "ranged", "strike": 7, "range": 12, "strikes": 2},
    "cosh": {"type": "melee", "strike": 7, "damage": 0, "status": "stunned"},
    "flurry": {"type": "melee", "strike": 7, "strikes": 3, "damage": 0, "status": "stunned"},
    "grenade": {"type": "ranged", "strike": 8, "range": 8, "template": "blast3"},
    "gas": {"type": "ranged", "strike": 8, "range": 8, "damage": 0, "status": "weakened", "template": "blast5"},
    "flamer": {"type": "ranged", "strike": 7, "template": "flamer"},
}
ARMED = {"defence": 8, "health": 2, "attacks": list(ATTACKS)}


def soldier(name, x, y, *, hull=None, **keys):
    return boards.vehicle(name, x, y, *hull, **ARMED | keys) if hull else boards.model(name, x, y, **ARMED | keys)


def hero(x=0, y=0, **keys):
    return soldier("hero", x, y, **{"facing": 0, **keys})


def guard(x=7, y=0, **keys):
    return soldier("guard", x, y, **keys)


def block(name, kind, *corners, **heights):
    return boards.piece(name, kind, boards.box(*corners), **heights)


def table_of(*things, **conventions):
    return boards.table_of(*things, **conventions).plus(attacks=ATTACKS)


def fire(table, attack="rifle", *, to="guard", **options):
    return table.scenario.shot("hero", to, attack, **options)
