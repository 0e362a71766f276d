"""`skirmish measure`."""

from collections.abc import Sequence

import click

from skirmish.cli import options


@click.command("measure", cls=options.TakesPoints)
@options.dispute_arguments
@options.table_options
@options.svg_option
@options.json_option
def command(
    file: str,
    from_: str,
    to: str,
    sight_from: str | None,
    tolerance: str | None,
    place: Sequence[str],
    svg: str | None,
    as_json: bool,
) -> None:
    """Distance, arc, sight and cover from the model FROM to TO, on the table that FILE describes.

    TO is a model, a piece of terrain, or a point such as 10,5.

    \b
    Example:
      skirmish measure scenario.yaml spy guard --svg ruling.svg
    """
    from skirmish.cli.ruling import find, present
    from skirmish.table.measure import measure

    options.refuse_to_overwrite(file, svg)
    table = options.load(file, sight_from, tolerance, place).table
    attacker, target = find(table, from_, to)
    present(file, table, attacker, target, measure(table, attacker, target), svg, as_json)
