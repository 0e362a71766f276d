"""`skirmish measure`."""

from collections.abc import Sequence

import click

from skirmish.cli import options, outputs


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
    from skirmish.cli.ruling import measured, present

    loaded = options.load(file, sight_from, tolerance, place)
    outputs.claim(svg, outputs.PICTURE, loaded)
    present(file, measured(loaded.table, from_, to), svg, as_json)
