"""`skirmish threats`."""

from pathlib import Path

import click

from skirmish.cli import options, outputs


@click.command("threats")
@click.argument("file")
@click.argument("model")
@options.moves_option(default=0)
@options.table_options
@options.svg_option
@options.json_option
def command(file: str, model: str, moves: int, overrides: options.Overrides, svg: str | None, as_json: bool) -> None:
    """Who can attack MODEL, from where they stand or after moving, and at what odds?

    \b
    Examples:
      skirmish threats scenario.yaml spy
      skirmish threats scenario.yaml spy --moves 1 --place spy=10,5 --svg threats.svg
    """
    from skirmish.analysis.threats import ThreatSearch, threats_json
    from skirmish.cli.presenting import present
    from skirmish.document.spelling import as_id
    from skirmish.views.words.threats import explain_threats

    scenario = options.load(file, overrides)
    outputs.claim(svg, outputs.PICTURE, scenario.loaded)
    search = ThreatSearch(scenario.table, scenario.table.model(as_id(model)), moves)

    def picture() -> str:
        from skirmish.views.pictures import threats_picture

        return threats_picture(search, Path(file).parent)

    present(threats_json(search.threats) if as_json else explain_threats(search), svg, picture)
