"""`skirmish measure`."""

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
    overrides: options.Overrides,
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

    loaded = options.load(file, overrides)
    outputs.claim(svg, outputs.PICTURE, loaded)
    present(file, measured(loaded.table, from_, to), svg, as_json)
