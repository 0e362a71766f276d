"""`skirmish vantage`."""

from pathlib import Path

import click

from skirmish.cli import options, outputs


@click.command("vantage", cls=options.TakesPoints)
@options.dispute_arguments
@options.attack_option
@options.moves_option(default=1)
@options.table_options
@options.svg_option
@options.json_option
def command(
    file: str,
    from_: str,
    to: str,
    attack: str | None,
    moves: int,
    overrides: options.Overrides,
    svg: str | None,
    as_json: bool,
) -> None:
    """Where can the model FROM move to attack TO? The nearest spot, and the best.

    TO is a model or, for an attack with a template, a piece of terrain or a point such as 10,5.

    \b
    Example:
      skirmish vantage scenario.yaml spy guard --attack pistol --svg spots.svg
    """
    from skirmish.analysis.vantage import VantageSearch, vantage_json
    from skirmish.cli.presenting import present
    from skirmish.document.spelling import as_id
    from skirmish.loading import parse_target
    from skirmish.views.words.vantage import explain_vantage

    scenario = options.load(file, overrides)
    outputs.claim(svg, outputs.PICTURE, scenario.loaded)
    table = scenario.table
    search = VantageSearch(table, table.model(as_id(from_)), parse_target(table, to), attack and as_id(attack), moves)

    def picture() -> str:
        from skirmish.views.pictures import vantage_picture

        return vantage_picture(search, Path(file).parent)

    present(vantage_json(search.vantage) if as_json else explain_vantage(search), svg, picture)
