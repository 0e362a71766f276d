"""`skirmish play`."""

from pathlib import Path
from typing import Any

import click

from skirmish.cli import options, outputs
from skirmish.dice import AskedDice
from skirmish.errors import Problem
from skirmish.records import to_plain
from skirmish.text import terminal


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
    overrides: options.Overrides,
    svg: str | None,
    as_json: bool,
    **rolling: Any,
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

    source = options.choose_dice(**rolling)
    scenario = options.open_scenario(file, overrides)
    outputs.claim_position(out, svg, scenario.loaded, force)
    log = None
    if not as_json:
        from skirmish.text.activation import BattleLog

        log = BattleLog(scenario.table)
    live = isinstance(source, AskedDice)  # players who are asked for a die need to know what has happened so far
    game = play(scenario.table, scenario.activations, source, log.tell if log and live else None)
    footnotes, warnings = [], []
    for entry in game.log:
        if left := getattr(entry.result, "unused_dice", None):
            message = f"dice left over and not used: {', '.join(left)}"
            warnings.append(str(Problem(*entry.order.where, "warning", "unused-dice", message)))
    if source and source.seed is not None and any(entry.drew_on_shared_dice for entry in game.log):
        footnotes.append(f"To play the same game again, add --seed {source.seed}")
    try:
        if svg is not None:
            from skirmish.svg.table import draw_table

            footnotes.append(outputs.write_picture(svg, draw_table(game.table, Path(file).parent)))
        if out is not None:  # last, so that a run which fails has not replaced its own input
            unrolled = sum(entry.unrolled for entry in game.log)
            warnings += [f"warning: {it}" for it in outputs.save_position(scenario, game, out, unrolled)]
            footnotes.append(f"The position is in {out}")
    finally:  # dice that were rolled are not lost with a file that cannot be written
        if log:
            for entry in () if live else game.log:
                log.tell(entry)
            log.close(game)
            for line in ["", *footnotes] if footnotes else ():
                terminal.say(line)
        else:
            print(terminal.format_json_sections(to_plain(game)))
    for warning in warnings:
        terminal.say(warning, stderr=True)
    options.mention_unused_dice(source)
