"""`skirmish play`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs
from skirmish.dice import AskedDice, Dice
from skirmish.errors import Problem
from skirmish.text import terminal
from skirmish.text.terminal import format_json_sections

if TYPE_CHECKING:
    from skirmish.scenario import Scenario
    from skirmish.tabletop.activation import Game


@click.command("play")
@click.argument("file")
@options.out_options
@options.dice_options
@options.table_options
@click.option("--svg", metavar="FILE", help="Draw the position that results in this .svg or .png file.")
@options.json_option
def command(
    file: str,
    out: str | None,
    force: bool,
    dice: Sequence[str],
    seed: int | None,
    no_roll: bool,
    overrides: options.Overrides,
    svg: str | None,
    as_json: bool,
) -> None:
    """Play out the activations in FILE, in order. An action that is refused says why, and play goes on.

    An attack with 'dice' or a 'seed' of its own uses them. The flags say how the others are rolled.

    FILE is not changed, unless --out names it.

    \b
    Examples:
      skirmish play firefight.yaml
      skirmish play firefight.yaml --seed 7 --out turn-2.yaml
    """
    from skirmish.tabletop.activation import play

    source = options.choose_dice(dice, seed, no_roll)
    scenario = options.open_scenario(file, overrides)
    outputs.claim_position(out, svg, scenario.loaded, force)
    if as_json:
        from skirmish.records import to_plain

        game = play(scenario.table, scenario.activations, source)
        _save_and_tell(scenario, game, source, out, svg, lambda saved: print(format_json_sections(to_plain(game))))
        return

    from skirmish.text.activation import BattleLog

    # Players who are asked for a die need to know what has happened so far.
    log, live = BattleLog(scenario.table), isinstance(source, AskedDice)
    game = play(scenario.table, scenario.activations, source, log.tell if live else None)

    def tell(saved: list[str]) -> None:
        for entry in () if live else game.log:
            log.tell(entry)
        log.close(game)
        footnotes = [*_write_seed_note(game, source), *saved]
        for line in ["", *footnotes] if footnotes else ():
            terminal.say(line)

    _save_and_tell(scenario, game, source, out, svg, tell)


def _save_and_tell(
    scenario: "Scenario",
    game: "Game",
    source: Dice | None,
    out: str | None,
    svg: str | None,
    tell: Callable[[list[str]], None],
) -> None:
    saved: list[str] = []
    warnings = _warn_of_unused_dice(game)
    try:
        if svg is not None:
            from skirmish.svg.table import draw_table

            outputs.write_picture(svg, draw_table(game.table, Path(scenario.source.name).parent))
            saved.append(f"The picture is in {svg}")
        # Last, so that a run which fails has not replaced its own input.
        if out is not None:
            from skirmish.cli.play_out import save_position

            warnings += [f"warning: {warning}" for warning in save_position(scenario, game, out)]
            saved.append(f"The position is in {out}")
    finally:  # dice that were rolled are not lost with a file that cannot be written
        tell(saved)
    for warning in warnings:
        terminal.say(warning, stderr=True)
    options.mention_left_over(source)


def _write_seed_note(game: "Game", source: Dice | None) -> list[str]:
    if source is None or source.seed is None or not any(entry.drew_on_shared_dice for entry in game.log):
        return []
    return [f"To play the same game again, add --seed {source.seed}"]


def _warn_of_unused_dice(game: "Game") -> list[str]:
    return [
        str(Problem(*entry.order.where, "warning", "unused-dice", f"dice left over and not used: {', '.join(left)}"))
        for entry in game.log
        if (left := getattr(entry.result, "unused_dice", None))
    ]
