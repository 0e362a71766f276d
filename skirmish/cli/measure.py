"""`skirmish measure`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs

if TYPE_CHECKING:
    from skirmish.dungeon.position import Position


@click.command("measure", cls=options.TakesPoints)
@options.dispute_arguments
@options.table_options
@options.door_options
@options.svg_option
@options.json_option
def command(
    file: str,
    from_: str,
    to: str,
    overrides: options.Overrides,
    opened: Sequence[str],
    closed: Sequence[str],
    svg: str | None,
    as_json: bool,
) -> None:
    """Distance, arc, sight and cover from the model FROM to TO, on the table that FILE describes.

    TO is a model, a piece of terrain, or a point such as 10,5.

    On a board of spaces, FROM and TO are models or spaces, the distance is in steps, and --place takes ID=SPACE.

    \b
    Examples:
      skirmish measure scenario.yaml spy guard --svg ruling.svg
      skirmish measure crypt.yaml hunter c2 --open vault
    """
    from skirmish.loading import LoadedDungeon, either, read_file

    loaded = either(read_file(file), **overrides)
    options.mention_warnings(loaded.warnings)
    outputs.claim(svg, outputs.PICTURE, loaded)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.loading.dungeon.flags import swung

        _on_spaces(swung(loaded.position, opened, closed), from_, to, svg, as_json)
    elif opened or closed:
        raise options.no_door_options(file, opened)
    else:
        from skirmish.cli.ruling import measured, present

        present(file, measured(loaded.table, from_, to), svg, as_json)


def _on_spaces(position: "Position", from_: str, to: str, svg: str | None, as_json: bool) -> None:
    from skirmish.cli.presenting import present
    from skirmish.dungeon.measure import measure
    from skirmish.dungeon.plain import measurement_json
    from skirmish.views.words.dungeon import explain_measurement

    def picture() -> str:
        from skirmish.views.pictures.dungeon import measurement_picture

        return measurement_picture(found)

    found = measure(position, from_, to)
    present(measurement_json(found) if as_json else explain_measurement(found), svg, picture)
