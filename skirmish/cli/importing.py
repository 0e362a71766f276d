"""`skirmish import`."""

import os
from dataclasses import replace
from pathlib import Path

import click

from skirmish.cli import options, outputs
from skirmish.errors import SkirmishError
from skirmish.files.io import decode, read_bytes, write_whole
from skirmish.text import terminal

_YAML = (".yaml", ".yml")


@click.command("import")
@click.argument("file", metavar="MAP|CAST")
@click.option("-o", "--out", metavar="FILE", help="The scenario to write. A map's picture goes beside it.")
@click.option("--into", metavar="FILE", help="Add a cast's profiles to this scenario.")
@click.option("--side", metavar="NAME", help="The side of a cast's models.")
@click.option("--square", metavar="LENGTH", help="The side of a map's square, such as 1.5 or 25mm. By default 1.")
@click.option("--wall-height", metavar="LENGTH", help="How high a map's walls and doors are. By default, with no top.")
@click.option("--force", is_flag=True, help="Replace the scenario and its picture if they exist.")
def command(file: str, out: str | None, into: str | None, side: str | None, force: bool, **lengths: str | None) -> None:
    """Make a scenario of a Universal VTT map (.dd2vtt, .uvtt or .df2vtt), or profiles of a card editor's cast (.yaml).

    \b
    Examples:
      skirmish import crypt.dd2vtt -o crypt.yaml --square 30mm --wall-height 2
      skirmish import heroes.yaml --into game.yaml --side heroes
    """
    from skirmish.importers.casts import is_a_cast
    from skirmish.importers.maps import MOST_MAP_BYTES

    square, wall_height = lengths["square"], lengths["wall_height"]
    data = read_bytes(file, MOST_MAP_BYTES, "map or a cast")
    as_cast = is_a_cast(data) or Path(file).suffix.lower() in _YAML  # any other YAML is told why it is no cast
    others = {"--square": square, "--wall-height": wall_height} if as_cast else {"--into": into, "--side": side}
    if flag := next((key for key, value in others.items() if value is not None), None):
        raise SkirmishError(f"{flag} is only for a {'map' if as_cast else 'cast'}, and {file} is not one; leave it out")
    if None not in (out, into):
        raise SkirmishError("-o writes a new file and --into adds to one; give only one of them")
    if (written := into if out is None else out) is None:
        raise SkirmishError(f"say where it goes: add -o FILE{', or --into FILE' if as_cast else ''}")
    outputs.refuse_overwriting(written, file, "the cast" if is_a_cast(data) else "the map")
    if out is not None and Path(out).suffix.lower() not in _YAML:
        raise SkirmishError(f"-o {out}: the scenario is YAML; give a name that ends in .yaml")
    if as_cast:
        _import_cast(data, file, written, into, side, force)
    else:
        _import_map(data, file, written, square or "1", wall_height, force)


def _import_cast(data: bytes, file: str, out: str, into: str | None, side: str | None, force: bool) -> None:
    from skirmish.importers.casts import Cast
    from skirmish.loading.read import load_scenario
    from skirmish.scenario import Scenario

    scenario = None if into is None else Scenario(load_scenario(into))
    cast = Cast(decode(file, data), side, scenario.loaded if scenario else None)
    if scenario is None:
        if _must_write(Path(out), written := cast.write_scenario().encode(), file, force):
            write_whole(out, written)
    else:
        outputs.claim_position(out, None, scenario.loaded, force)
        added = scenario.edit(cast.plan_edits())
        if errors := added.file.errors:
            raise SkirmishError(f"the cast does not fit {into}, so nothing is written: {errors[0].message}")
        outputs.write_position(out, scenario.source.encode(added.text), scenario.loaded)
    terminal.say(f"Wrote {out}: {cast.sum_up()}.")
    for remark in cast.remarks:
        terminal.say(remark)


def _import_map(data: bytes, map_file: str, out: str, square: str, wall_height: str | None, force: bool) -> None:
    from skirmish.importers.maps import choose_suffix, read_map
    from skirmish.loading.table import parse_length

    scenario, inches = Path(out), parse_length("--square", square)
    height = None if wall_height is None else parse_length("--wall-height", wall_height)
    imported = read_map(data, map_file, inches, height)
    files, picture = {}, None
    if imported.picture:
        picture = scenario.with_name(_make_printable(scenario.stem) + choose_suffix(imported.picture))
        files[picture] = imported.picture
    files[scenario] = imported.write_scenario(picture.name if picture else None).encode()
    _write_all_or_none({path: data for path, data in files.items() if _must_write(path, data, map_file, force)})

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
    """Returns whether the file is missing or differs. Raises SkirmishError if it may not be replaced."""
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


def _write_all_or_none(files: dict[Path, bytes]) -> None:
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
