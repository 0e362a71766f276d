"""`skirmish shot`."""

from collections.abc import Sequence
from typing import Any

import click

from skirmish.cli import options, outputs


@click.command("shot", cls=options.TakesPoints)
@options.dispute_arguments
@options.attack_option
@options.dice_options
@click.option("--doubt", is_flag=True, help="The players doubt the arc or the sight: roll for it.")
@click.option("--aim", is_flag=True, help="The attacker has aimed.")
@click.option("--strike-mod", metavar="N", default=0, help="Add this to each strike roll.")
@click.option("--defence-mod", metavar="N", default=0, help="Add this to each defence roll.")
@click.option("--strike-dice", metavar="N", default=1, help="Dice in each strike roll, in all.")
@click.option("--defence-dice", metavar="N", default=1, help="Dice in each defence roll, in all.")
@options.table_options
@options.svg_option
@options.json_option
def command(
    file: str,
    from_: str,
    to: str,
    attack: str | None,
    dice: Sequence[str],
    seed: int | None,
    no_roll: bool,
    overrides: options.Overrides,
    svg: str | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Rule on an attack by the model FROM on TO, step by step, and roll it. FILE is not changed.

    TO is a model or, for an attack with a template, a piece of terrain or a point such as 10,5.

    Your own dice go in this order: the doubt die if there is doubt, and then for each target and each strike the
    defender's and then the attacker's.

    \b
    Examples:
      skirmish shot scenario.yaml spy guard --attack pistol --no-roll
      skirmish shot scenario.yaml spy guard --attack pistol --dice 3,5
    """
    from skirmish.cli.ruling import measured, present
    from skirmish.document.spelling import as_id
    from skirmish.table.shots import ShotOptions

    chosen, source = ShotOptions(attack and as_id(attack), **choices), options.choose_dice(dice, seed, no_roll)
    scenario = options.load(file, overrides)
    outputs.claim(svg, outputs.PICTURE, scenario.loaded)
    present(file, measured(scenario.table, from_, to).with_shot(chosen, source), svg, as_json)
    options.mention_left_over(source)
