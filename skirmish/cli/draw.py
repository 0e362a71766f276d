"""`skirmish draw`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs
from skirmish.errors import SkirmishError
from skirmish.files.yaml_tree import as_id
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.tabletop.position import Table


@click.command("draw")
@click.argument("file")
@click.option("-o", "--out", metavar="FILE", required=True, help="The .svg or .png file to write.")
@click.option("--from", "from_", metavar="ID", help="Shade where this model can see and shoot.")
@click.option("--attack", metavar="ID", help="With --from: whose range to show. By default the longest.")
@click.option("--heat", is_flag=True, help="Shade each spot by how many models see it.")
@click.option("--side", metavar="NAME", help="With --heat: count only the models of this side.")
@click.option("--setup", is_flag=True, help="Draw a page to print, with the measurements to build the table from.")
@options.table_options
@options.door_options
def command(
    file: str,
    out: str,
    heat: bool,
    setup: bool,
    overrides: options.Overrides,
    opened: Sequence[str],
    closed: Sequence[str],
    **ids: str | None,
) -> None:
    """Draw the table in FILE to scale, or its board of spaces, as an SVG or PNG picture.

    On a board of spaces, --place takes ID=SPACE.

    \b
    Examples:
      skirmish draw scenario.yaml -o table.svg
      skirmish draw scenario.yaml -o spy.svg --from spy
      skirmish draw scenario.yaml -o heat.svg --heat --side villains
      skirmish draw scenario.yaml -o sheet.svg --setup
    """
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.loading.read import pick_scenario, read_file, refuse_table_flags

    from_, attack, side = (it and as_id(it) for it in (ids["from_"], ids["attack"], ids["side"]))
    flags = {"from": from_, "attack": attack, "heat": heat or None, "side": side, **overrides}
    if setup and (used := [f"--{key.replace('_', '-')}" for key, it in flags.items() if it not in (None, ())]):
        raise SkirmishError(f"{used[0]} does not go with --setup, whose sheet has no models and no sight; leave it out")
    if from_ is not None and heat:
        raise SkirmishError("--from and --heat are different pictures; give only one of them")
    if attack is not None and from_ is None:
        raise SkirmishError("--attack needs --from, to say which model makes the attack")
    if side is not None and not heat:
        raise SkirmishError("--side says whose sight the heat map counts; give --heat as well")
    loaded = pick_scenario(read_file(file), **overrides)
    outputs.claim(out, outputs.PICTURE, loaded)
    options.mention_warnings(loaded.warnings)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.dungeon.scenario import swing_doors
        from skirmish.dungeon.svg import draw_board

        refuse_table_flags(loaded, {"--from": from_, "--heat": heat or None, "--setup": setup or None})
        picture = draw_board(swing_doors(loaded.position, opened, closed))
    elif opened or closed:
        raise options.make_door_error(file, opened)
    elif setup:
        from skirmish.analysis.setup_sheet import set_out
        from skirmish.svg.setup_sheet import draw_setup_sheet

        picture = draw_setup_sheet(loaded.table, set_out(loaded.table))
    else:
        table, folder = loaded.table, Path(file).parent
        if not any(warning.code == "no-background" for warning in loaded.warnings):
            options.mention_unusable_background(table.board.background if table.board else None, folder)
        picture = _draw_view(table, folder, from_, attack, heat, side)
    terminal.say(outputs.write_picture(out, picture), stderr=True)  # standard output may be the picture


def _draw_view(
    table: "Table", folder: Path, from_: str | None, attack: str | None, heat: bool, side: str | None
) -> str:
    from skirmish.analysis.sight_map import map_exposure, map_field_of_fire
    from skirmish.svg.sight_map import draw_exposure, draw_field_of_fire, get_surveyed_area
    from skirmish.svg.table import draw_table

    if from_ is not None:
        field = map_field_of_fire(table, table.model(from_), get_surveyed_area(table), attack)
        return draw_field_of_fire(table, field, folder)
    if heat:
        return draw_exposure(table, map_exposure(table, get_surveyed_area(table), side), folder)
    return draw_table(table, folder)
