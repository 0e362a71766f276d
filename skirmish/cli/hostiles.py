"""`skirmish hostiles`."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs
from skirmish.dice import AskedDice
from skirmish.problems import SkirmishError
from skirmish.views import terminal

if TYPE_CHECKING:
    from skirmish.dungeon.rulings import HostileTurns, Turn
    from skirmish.loading import LoadedDungeon


@click.command("hostiles")
@click.argument("file")
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--action", metavar="NAME", help="What they do, such as advance, instead of a behaviour roll.")
@click.option("--choose", metavar="ID=SPACE[:HERO]", multiple=True, help="The leader's choice for a hostile.")
@options.dice_options
@click.option("-o", "--out", metavar="FILE", help="Save the position that results, as a scenario.")
@options.svg_option
@options.json_option
def command(
    file: str,
    ids: Sequence[str],
    action: str | None,
    choose: Sequence[str],
    dice: Sequence[str],
    seed: int | None,
    no_roll: bool,
    out: str | None,
    svg: str | None,
    as_json: bool,
) -> None:
    """Run the turn of these hostiles or groups, by default all in the file's order, and explain each choice.

    FILE is a board of spaces. It is not changed, unless --out names it.

    Your own dice go in this order: the behaviour D12 unless --action is given, and then for each weapon action the
    weapon's dice and, if they did damage, the defence die. Give those as fail, success or critical.

    \b
    Examples:
      skirmish hostiles crypt.yaml bats --action advance --no-roll
      skirmish hostiles crypt.yaml zombie --dice 7,critical,fail
      skirmish hostiles crypt.yaml --choose zombie=e1:hunter --out next.yaml
    """
    from skirmish.dungeon.turns import take_turns
    from skirmish.loading import load_dungeon

    source = options.choose_dice(dice, seed, no_roll)
    loaded = load_dungeon(file)
    outputs.claim_position(out, svg, loaded)
    options.mention_warnings(loaded.warnings)
    watch, tell = _telling(as_json, live=isinstance(source, AskedDice))
    choices = _choices(choose, loaded.position.hostiles)
    result = take_turns(loaded.position, ids or None, action, choices, source, watch)
    saved: list[str] = []
    try:
        if svg is not None:
            from skirmish.views.pictures.dungeon import turns_picture

            outputs.write_picture(svg, turns_picture(loaded.position, result.turns))
            saved.append(f"The picture is in {svg}")
        if out is not None:  # last, so that a run which fails has not replaced its own input
            saved += _save_position(loaded, result, out)
    finally:  # dice that were rolled are not lost with a file that cannot be written
        tell(result, saved)
    if out is not None and any(turn.attacks and turn.damage is None for turn in result.turns):
        terminal.say(f"warning: {out} shows the moves, and no effect of the attacks that nobody rolled", stderr=True)
    options.mention_left_over(source)


def _choices(texts: Sequence[str], hostiles: Collection[str]) -> dict[str, str]:
    from skirmish.document.spelling import as_id
    from skirmish.dungeon.choices import divisions

    choices: dict[str, str] = {}
    for text in texts:
        ways = [(as_id(name), choice) for name, choice in divisions(text, "=")]
        if not ways:
            raise SkirmishError(f"--choose {text}: write ID=SPACE or ID=SPACE:HERO, as in zombie=e1:hunter")
        name, choice = next((way for way in ways if way[0] in hostiles), ways[0])
        if name in choices:
            raise SkirmishError(f"--choose {text}: there is already a choice for '{name}'; keep one")
        choices[name] = choice
    return choices


def _save_position(loaded: "LoadedDungeon", result: "HostileTurns", out: str) -> list[str]:
    from skirmish.loading.dungeon.rewriting import rewritten

    after = result.turns[-1].working.after if result.turns else loaded.position
    outputs.write_position(out, rewritten(loaded, after).source.data, loaded)
    pinned = ["Its cases now have a 'place' that keeps the position they were written for."]
    return [f"The position is in {out}", *(pinned if loaded.cases and after != loaded.position else [])]


def _telling(
    as_json: bool, live: bool
) -> tuple[Callable[["Turn", bool], None] | None, Callable[["HostileTurns", Sequence[str]], None]]:
    """What prints the turns as they go, if anything does, and what prints the result and where it is saved."""
    if as_json:
        from skirmish.dungeon.plain import turns_json
        from skirmish.views.as_json import sections_text

        return None, lambda result, saved: print(sections_text(turns_json(result)))

    from skirmish.views.turn_log import LiveTurns, print_turns

    if live:
        log = LiveTurns()
        return log.tell, log.close
    return None, print_turns
