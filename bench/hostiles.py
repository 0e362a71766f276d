"""The hostiles' turn on a grid: at the usual size, with the longest Move, and with ten times the models."""

import random
from itertools import product
from typing import NamedTuple

from bench.timing import best_of, duration
from skirmish.dice import SeededDice
from skirmish.dungeon.board import name_square
from skirmish.dungeon.loaded import LoadedDungeon
from skirmish.dungeon.position import Position
from skirmish.dungeon.text import explain_turns
from skirmish.dungeon.turns import take_turns
from skirmish.loading.read import read_text


class Size(NamedTuple):
    side: int = 100
    hostiles: int = 50
    heroes: int = 6
    move: int = 4
    weapons: tuple[str, ...] = ("melee", "ranged", "dual")
    doors: bool = False

    def __str__(self) -> str:
        who = f"{self.hostiles} {'' if self.weapons[1:] else self.weapons[0] + ' '}hostiles with Move {self.move}"
        grid = f"{self.side} x {self.side} grid{' with doors' if self.doors else ''}"
        return f"{who} and {self.heroes} heroes on a {grid}"


ARCHERS = Size(side=200, hostiles=20, move=100, weapons=("ranged",))  # on the largest grid
# Each size, and how many runs it is the best of.
SIZES = {
    Size(): 3,
    Size(move=12): 3,
    Size(doors=True): 3,
    Size(side=200, hostiles=500, heroes=60): 1,
    Size(side=200, hostiles=500, heroes=60, doors=True): 1,
    ARCHERS: 1,
    ARCHERS._replace(hostiles=200): 1,
}


def dungeon_text(seed: int, size: Size) -> str:
    """Rooms with doorways and pillars. Half the hostiles start near a hero, and the rest anywhere."""
    chance = random.Random(seed)

    def is_wall(x: int, y: int) -> bool:
        return (
            ((x % 12 == 0) and y % 12 not in (5, 6)) or (y % 12 == 0 and x % 12 not in (5, 6)) or chance.random() < 0.04
        )

    rows = ["".join("#" if is_wall(x, y) else "." for x in range(size.side)) for y in range(size.side)]
    free = [(x, y) for y in range(size.side) for x in range(size.side) if rows[y][x] == "."]
    chance.shuffle(free)
    heroes = [free.pop() for _ in range(size.heroes)]
    near = [at for at in free if any(abs(at[0] - x) + abs(at[1] - y) < 9 for x, y in heroes)][: size.hostiles // 2]
    hostiles = near + [at for at in free if at not in near][: size.hostiles - len(near)]
    lines = ["grid: |", *(f"  {row}" for row in rows)]
    lines += ["heroes:", *(f"  hero-{n}: {{at: {name_square(*at)}, defence: d8}}" for n, at in enumerate(heroes, 1))]
    lines.append("hostiles:")
    for number, at in enumerate(hostiles, 1):
        bulk, weapon = chance.choice(["small", "small", "large"]), chance.choice(size.weapons)
        lines.append(
            f"  foe-{number}: {{at: {name_square(*at)}, size: {bulk}, move: {size.move}, "
            f"weapon: {{type: {weapon}, dice: [d8], damage: [1, 2]}}, behaviour: {{1-6: advance, 7-12: charge}}}}"
        )
    return "\n".join([*lines, *(_partitions(rows, chance) if size.doors else ())]) + "\n"


def _partitions(rows: list[str], chance: random.Random) -> list[str]:
    """Half of each doorway is a thin wall, and the other half a door. One door in four is closed."""
    walls, doors = ["walls:"], ["doors:"]
    for across, along in product(range(12, len(rows), 12), range(len(rows))):
        for pair in (((across - 1, along), (across, along)), ((along, across - 1), (along, across))):
            if along % 12 in (5, 6) and all(rows[y][x] == "." for x, y in pair):
                between = f"[{', '.join(name_square(*at) for at in pair)}]"
                if along % 12 == 5:
                    walls.append(f"  - {between}")
                else:
                    doors.append(f"  door-{len(doors)}: {{between: {between}, open: {chance.random() > 0.25}}}")
    return walls + doors


def _position(text: str) -> Position:
    loaded = read_text(text).only()
    assert isinstance(loaded, LoadedDungeon)
    return loaded.position


def _turn(text: str) -> None:
    """All that the command does but print: reading the file, every turn, and the words for it."""
    list(explain_turns(take_turns(_position(text), dice=SeededDice(1)).turns))


def measurements() -> list[tuple[str, str]]:
    return [(f"a turn of {size}, read, ruled and explained", _timed(size, runs)) for size, runs in SIZES.items()]


def _timed(size: Size, runs: int) -> str:
    return duration(best_of(runs, _turn, lambda: dungeon_text(1, size)))
