"""`skirmish hostiles`."""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs
from skirmish.cli.options import TypedDice
from skirmish.errors import SkirmishError
from skirmish.records import to_plain
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.dungeon.position import Position
    from skirmish.dungeon.turns import Tie


@click.command("hostiles")
@click.argument("file")
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--place", metavar="ID=SPACE", multiple=True, help="First put a hero, or a hostile, in this space.")
@options.door_options
@click.option("--hurt", metavar="ID=N", multiple=True, help="First deal a hostile N more damage.")
@click.option("--action", metavar="NAME", help="What they do, such as advance, instead of a behaviour roll.")
@click.option("--choose", metavar="ID=SPACE[:HERO]", multiple=True, help="The leader's choice for a hostile.")
@options.dice_options
@options.out_options
@click.option("--brief", is_flag=True, help="Print a line for each hostile, without the reasons.")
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
    force: bool,
    brief: bool,
    svg: str | None,
    as_json: bool,
    **changes: Sequence[str],
) -> None:
    """Run the turn of these hostiles or groups, by default all in the file's order, and explain each choice.

    FILE is a board of spaces. It is not changed, unless --out names it. Say what the heroes did with --place, --open,
    --close and --hurt, each as often as you need, and one command is a whole round.

    Your own dice go in this order: the behaviour D12 unless --action is given, and then for each weapon action the
    weapon's dice and, if they did damage, the defence die. Give those as fail, success or critical. With --dice ask,
    the leader's choices are asked for too.

    \b
    Examples:
      skirmish hostiles crypt.yaml bats --action advance --no-roll
      skirmish hostiles crypt.yaml zombie --dice 7,critical,fail
      skirmish hostiles crypt.yaml --choose zombie=e1:hunter
      skirmish hostiles crypt.yaml --place hunter=c2 --hurt bats=1 -o next.yaml
    """
    from skirmish.dungeon.scenario import apply_flags
    from skirmish.dungeon.turns import find_named_in_vain, take_turns
    from skirmish.loading.read import load_dungeon

    source = options.choose_dice(dice, seed, no_roll)
    loaded = load_dungeon(file)
    outputs.claim_position(out, svg, loaded, force)
    options.mention_warnings(loaded.warnings)
    start = apply_flags(loaded, **changes)
    choices = _read_choices(choose, start.hostiles)
    leader = partial(_ask_the_leader, source) if isinstance(source, TypedDice) else None
    log = None
    if not as_json:
        from skirmish.dungeon.text import BriefTurnLog, LiveTurnLog, TurnLog

        before, live = loaded.position, leader is not None
        log = BriefTurnLog(before, start, live) if brief else (LiveTurnLog if live else TurnLog)(before, start)
    result = take_turns(start, ids or None, action, choices, source, log.watch if log and leader else None, leader)
    saved: list[str] = []
    moved_on = False
    try:
        if svg is not None:
            from skirmish.dungeon.svg import draw_turns

            saved.append(outputs.write_picture(svg, draw_turns(start, result.turns)))
        if out is not None:  # last, so that a run which fails has not replaced its own input
            saved.append(_save_position(loaded, result.turns[-1].working.after if result.turns else start, out))
            moved_on = outputs.is_in_place(out, loaded)
    finally:  # dice that were rolled are not lost with a file that cannot be written
        if log:
            log.close(result, saved, moved_on)
        else:
            print(terminal.format_json_sections(to_plain(result)))
    if out is not None and any(turn.attacks and turn.damage is None for turn in result.turns):
        terminal.say(f"warning: {out} shows the moves, and no effect of the attacks that nobody rolled", stderr=True)
    passed_over = find_named_in_vain(start, ids) if result.turns else ()
    for name in loaded.position.slain:
        if name in passed_over:
            terminal.say(f"warning: {name} is slain, and took no turn", stderr=True)
    options.mention_unused_dice(source)


def _read_choices(texts: Sequence[str], hostiles: Collection[str]) -> dict[str, str]:
    from skirmish.dungeon.scenario import read_assignments

    choices: dict[str, str] = {}
    form = "ID=SPACE or ID=SPACE:HERO, as in zombie=e1:hunter"
    for flag, name, choice in read_assignments("--choose", texts, hostiles, form):
        if name in choices:
            raise SkirmishError(f"{flag}: there is already a choice for '{name}'; keep one")
        choices[name] = choice
    return choices


def _ask_the_leader(dice: TypedDice, tie: "Tie") -> tuple[str | None, str | None]:
    """Returns the chosen space and hero. A piped die, like no answer, leaves the choice to the default."""
    from skirmish.dungeon.model import RESULTS
    from skirmish.dungeon.text import describe_options, write_question
    from skirmish.dungeon.turns import read_choice

    asking = write_question(tie)
    while text := (dice.ask(asking) or "").strip():
        if not sys.stdin.isatty() and (text.lower() in RESULTS or text.isdecimal()):
            dice.held = text
            break
        # It is typed as it would follow `--choose`, with or without the hostile's id.
        for typed in (text, text.removeprefix("--choose").strip().removeprefix(f"{tie.hostile}=")):
            with suppress(SkirmishError):
                choice = read_choice(tie.position, typed)
                (space, *more), (hero, *others) = choice.spaces or [None], choice.heroes or [None]
                if not (more or others) and tie.allows(space, hero):
                    return space, hero
        asking = f"'{text}' is no legal choice. Type {describe_options(tie)}:"
    return None, None


def _save_position(loaded: "LoadedDungeon", after: "Position", out: str) -> str:
    """Writes the position, and returns the line that says so."""
    from skirmish.dungeon.scenario import rewrite_position

    written = rewrite_position(loaded, after)
    outputs.write_position(out, written.source.data, loaded)
    old, new = ([(case.overrides, case.doors) for case in it.cases] for it in (loaded, written))
    remark = "; its cases keep the one that they were written for" if old != new else ""
    return f"The position is in {out}{remark}"
