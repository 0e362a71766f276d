"""`skirmish route`."""

from pathlib import Path

import click

from skirmish.cli import options, outputs


@click.command("route", cls=options.TakesPoints)
@click.argument("file")
@click.argument("model")
@click.argument("to")
@options.table_options
@options.svg_option
@options.json_option
def command(file: str, model: str, to: str, overrides: options.Overrides, svg: str | None, as_json: bool) -> None:
    """Can MODEL get to TO? The shortest route for its base, round things and over them.

    TO is a model or a piece of terrain to touch, an objective to stand on, or a point such as 10,5 for its centre. A
    third number is the height of its feet.

    \b
    Example:
      skirmish route scenario.yaml spy guard --svg route.svg
    """
    from skirmish.cli.presenting import present
    from skirmish.document.spelling import as_id
    from skirmish.loading import parse_target
    from skirmish.table.journey import Journey, route_json
    from skirmish.views.words.route import explain_route

    scenario = options.load(file, overrides)
    outputs.claim(svg, outputs.PICTURE, scenario.loaded)
    journey = Journey(scenario.table, scenario.table.model(as_id(model)), parse_target(scenario.table, to))

    def picture() -> str:
        from skirmish.views.pictures import route_picture

        return route_picture(journey, Path(file).parent)

    present(route_json(journey.route) if as_json else explain_route(journey), svg, picture)
