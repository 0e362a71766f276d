"""A turn of 50 hostiles on a 100 x 100 grid."""

import random
from functools import partial

from bench.timing import best_of, duration
from skirmish.dice import SeededDice
from skirmish.dungeon.board import square_name
from skirmish.dungeon.position import Position
from skirmish.dungeon.turns import take_turns
from skirmish.loading import LoadedDungeon, read_text
from skirmish.views.words.dungeon import explain_turns

SIDE, HOSTILES, HEROES = 100, 50, 6
RUNS = 3


def dungeon_text(seed: int, move: int = 4) -> str:
    """Rooms with doorways and pillars. Half the hostiles start near a hero, and the rest anywhere."""
    chance = random.Random(seed)

    def is_wall(x: int, y: int) -> bool:
        return (
            ((x % 12 == 0) and y % 12 not in (5, 6)) or (y % 12 == 0 and x % 12 not in (5, 6)) or chance.random() < 0.04
        )

    rows = ["".join("#" if is_wall(x, y) else "." for x in range(SIDE)) for y in range(SIDE)]
    free = [(x, y) for y in range(SIDE) for x in range(SIDE) if rows[y][x] == "."]
    chance.shuffle(free)
    heroes = [free.pop() for _ in range(HEROES)]
    near = [at for at in free if any(abs(at[0] - x) + abs(at[1] - y) < 9 for x, y in heroes)][: HOSTILES // 2]
    hostiles = near + [at for at in free if at not in near][: HOSTILES - len(near)]
    lines = ["grid: |", *(f"  {row}" for row in rows)]
    lines += ["heroes:", *(f"  hero-{n}: {{at: {square_name(*at)}, defence: d8}}" for n, at in enumerate(heroes, 1))]
    lines.append("hostiles:")
    for number, at in enumerate(hostiles, 1):
        size, weapon = chance.choice(["small", "small", "large"]), chance.choice(["melee", "ranged", "dual"])
        lines.append(
            f"  foe-{number}: {{at: {square_name(*at)}, size: {size}, move: {move}, "
            f"weapon: {{type: {weapon}, dice: [d8], damage: [1, 2]}}, behaviour: {{1-6: advance, 7-12: charge}}}}"
        )
    return "\n".join(lines) + "\n"


def _position(text: str) -> Position:
    loaded = read_text(text).only()
    assert isinstance(loaded, LoadedDungeon)
    return loaded.position


def _turn(text: str) -> None:
    """All that the command does but print: reading the file, every turn, and the words for it."""
    list(explain_turns(take_turns(_position(text), dice=SeededDice(1)).turns))


def measurements() -> list[tuple[str, str]]:
    what = f"a turn of {HOSTILES} hostiles on a {SIDE} x {SIDE} grid, read, ruled and explained"
    return [
        (f"{what}: Move {move}", duration(best_of(RUNS, _turn, partial(dungeon_text, 1, move)))) for move in (4, 12)
    ]
