"""`skirmish import`."""

import os
from dataclasses import replace
from pathlib import Path

import click

from skirmish.cli import options, outputs
from skirmish.errors import SkirmishError
from skirmish.files.io import read_bytes, write_whole
from skirmish.text import terminal


@click.command("import")
@click.argument("map_file", metavar="MAP")
@click.option("-o", "--out", metavar="FILE", required=True, help="The scenario to write. The picture goes beside it.")
@click.option(
    "--square", metavar="LENGTH", default="1", help="The side of a square, such as 1.5 or 25mm. By default 1."
)
@click.option("--wall-height", metavar="LENGTH", help="How high the walls and doors are. By default they have no top.")
@click.option("--force", is_flag=True, help="Replace the scenario and its picture if they exist.")
def command(map_file: str, out: str, square: str, wall_height: str | None, force: bool) -> None:
    """Make a scenario of a Universal VTT map (.dd2vtt, .uvtt or .df2vtt), with its walls, doors and picture.

    \b
    Examples:
      skirmish import crypt.dd2vtt -o crypt.yaml
      skirmish import crypt.dd2vtt -o crypt.yaml --square 30mm --wall-height 2
    """
    from skirmish.importers.maps import read_map
    from skirmish.importers.uvtt import MOST_MAP_BYTES
    from skirmish.loading.table import parse_length

    outputs.refuse_overwriting(out, map_file, "the map")
    if Path(out).suffix.lower() not in (".yaml", ".yml"):
        raise SkirmishError(f"-o {out}: the scenario is YAML; give a name that ends in .yaml")
    scenario, inches = Path(out), parse_length("--square", square)
    height = None if wall_height is None else parse_length("--wall-height", wall_height)
    imported = read_map(read_bytes(map_file, MOST_MAP_BYTES, "map"), map_file, inches, height)
    files, picture = {}, None
    if imported.picture:
        picture = scenario.with_name(_make_printable(scenario.stem) + imported.picture_suffix)
        files[picture] = imported.picture
    files[scenario] = imported.write_scenario(picture.name if picture else None).encode()
    _write_all({path: data for path, data in files.items() if _must_write(path, data, map_file, force)})

    width, depth = imported.board
    beside = f"its picture in {picture}" if picture else "no picture"
    terminal.say(f'Wrote {out}: a board of {width:g}" × {depth:g}", with {beside}.')
    for note in imported.notes:
        terminal.say(note)
    options.mention_warnings([replace(warning, file=out) for warning in imported.warnings])
    options.mention_unusable_background(picture.name if picture else None, scenario.parent)


def _make_printable(stem: str) -> str:
    """Returns a name that the scenario can spell exactly."""
    return "".join(character if character.isprintable() else "_" for character in stem).strip() or "map"


def _must_write(path: Path, data: bytes, map_file: str, force: bool) -> bool:
    """Returns whether the file lacks just this data. Raises SkirmishError if it may not be replaced."""
    outputs.refuse_overwriting(str(path), map_file, "the map")
    if not os.path.lexists(path):
        return True
    if path.is_dir():
        raise SkirmishError(f"cannot write {path}: it is a folder; give -o another name")
    if path.is_file() and read_bytes(path, len(data)) == data:
        return False
    if not force:
        raise SkirmishError(f"{path} already exists, and differs; give -o another name, or add --force to replace it")
    return True


def _write_all(files: dict[Path, bytes]) -> None:
    """Writes every file. If one cannot be written, those before it are put back as they were."""
    before: dict[Path, bytes | None] = {}
    try:
        for path, data in files.items():
            old = path.read_bytes() if os.path.isfile(path) else None  # noqa: PTH113, as Path raises on odd names
            write_whole(path, data)
            before[path] = old
    except BaseException:
        for path, old in before.items():
            if old is None:
                path.unlink()
            else:
                write_whole(path, old)
        raise
