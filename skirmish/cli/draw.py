"""`skirmish draw`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.cli import options, outputs
from skirmish.problems import SkirmishError
from skirmish.views import terminal

if TYPE_CHECKING:
    from skirmish.table.position import Table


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
    from_: str | None,
    attack: str | None,
    heat: bool,
    side: str | None,
    setup: bool,
    overrides: options.Overrides,
    opened: Sequence[str],
    closed: Sequence[str],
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
    from skirmish.loading import LoadedDungeon, either, read_file
    from skirmish.loading.files import refuse_table_flags

    if setup:
        _refuse_beside_setup({"--from": from_, "--attack": attack, "--heat": heat or None, "--side": side}, overrides)
    if from_ is not None and heat:
        raise SkirmishError("--from and --heat are different pictures; give only one of them")
    if attack is not None and from_ is None:
        raise SkirmishError("--attack needs --from, to say which model makes the attack")
    if side is not None and not heat:
        raise SkirmishError("--side says whose sight the heat map counts; give --heat as well")
    loaded = either(read_file(file), **overrides)
    outputs.claim(out, outputs.PICTURE, loaded)
    options.mention_warnings(loaded.warnings)
    if isinstance(loaded, LoadedDungeon):
        from skirmish.loading.dungeon.flags import swung
        from skirmish.views.pictures.dungeon import board_picture

        refuse_table_flags(loaded, {"--from": from_, "--heat": heat or None, "--setup": setup or None})
        outputs.write_picture(out, board_picture(swung(loaded.position, opened, closed)))
    elif opened or closed:
        raise options.no_door_options(file, opened)
    elif setup:
        from skirmish.analysis.setting_out import set_out
        from skirmish.views.pictures.table.sheet import setup_sheet

        outputs.write_picture(out, setup_sheet(loaded.table, set_out(loaded.table)))
    else:
        table, folder = loaded.table, Path(file).parent
        if not any(warning.code == "no-background" for warning in loaded.warnings):
            options.mention_unusable_background(table.board.background if table.board else None, folder)
        outputs.write_picture(out, _picture(table, folder, from_, attack, heat, side))
    terminal.say(f"The picture is in {out}", stderr=True)  # standard output may be the picture


def _refuse_beside_setup(flags: dict[str, object], overrides: options.Overrides) -> None:
    given = [flag for flag, value in flags.items() if value is not None]
    given += [f"--{name.replace('_', '-')}" for name, value in overrides.items() if value not in (None, ())]
    if given:
        raise SkirmishError(
            f"{given[0]} does not go with --setup, whose sheet has no models and no sight; leave it out"
        )


def _picture(table: "Table", folder: Path, from_: str | None, attack: str | None, heat: bool, side: str | None) -> str:
    from skirmish.analysis.survey import exposure, field_of_fire
    from skirmish.views.pictures import table_picture
    from skirmish.views.pictures.table.surveys import exposure_picture, field_of_fire_picture, surveyed_area

    if from_ is not None:
        return field_of_fire_picture(
            table, field_of_fire(table, table.model(from_), surveyed_area(table), attack), folder
        )
    if heat:
        return exposure_picture(table, exposure(table, surveyed_area(table), side), folder)
    return table_picture(table, folder)
