"""The files that commands write: each is what its name says, and none takes the place of something else.

A command claims each name before it rules or rolls, so that a refusal costs nothing.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from skirmish.errors import SkirmishError
from skirmish.files.io import SCENARIO_SUFFIXES, check_name, read_bytes, write_whole

if TYPE_CHECKING:
    from skirmish.files.diagnostics import Loaded

_OPENING = 400  # bytes, in which a file shows its kind


@dataclass(frozen=True)
class Kind:
    """A kind of output file. `holds` tells one that may be replaced, by its content."""

    called: str
    suffixes: tuple[str, ...]
    holds: Callable[[str], bool]


def _opens_with(*signs: bytes) -> Callable[[str], bool]:
    def has_a_sign(name: str) -> bool:
        opening = read_bytes(name, _OPENING)
        return any(sign in opening for sign in signs)

    return has_a_sign


def _is_scenario(name: str) -> bool:
    from skirmish.loading.read import read_file

    return not read_file(name).errors


PICTURE = Kind("a picture", (".svg", ".png"), _opens_with(b"'Liberation Sans', Roboto", b"Software\0skirmish"))
SCENARIO = Kind("a scenario", SCENARIO_SUFFIXES, _is_scenario)
REPORT = Kind("a JUnit report", (".xml",), _opens_with(b'name="skirmish '))
SCHEMA = Kind("a schema", (".json",), _opens_with(b"A skirmish scenario"))


def claim(name: str | None, kind: Kind, *scenarios: "Loaded") -> None:
    """Refuses a name that does not suit the kind, or whose file is of another kind or part of these scenarios."""
    if name is None:
        return
    for scenario in scenarios:
        _guard_scenario(name, scenario)
    check_name(name, kind.called, kind.suffixes)
    # A game's position may replace any YAML file, since that takes --force.
    is_yaml = kind is SCENARIO and _get_suffix(os.path.realpath(name)) in (".yaml", ".yml")
    if _has_content(name) and not is_yaml and not kind.holds(name):
        raise SkirmishError(
            f"{name} is there already, and does not read as {kind.called} of skirmish's; "
            "name another file, or delete that one"
        )


def claim_position(out: str | None, svg: str | None, scenario: "Loaded", force: bool) -> None:
    """Claims a game's `--out` and `--svg`. Unless forced, the position replaces only the scenario it came from."""
    if out is not None and svg is not None and _is_same_file(out, svg):
        raise SkirmishError(f"--out and --svg both name {out}; give each a file of its own")
    claim(svg, PICTURE, scenario)
    if out is not None and not is_in_place(out, scenario):
        claim(out, SCENARIO, scenario)
        if _has_content(out) and not force:
            raise SkirmishError(f"{out} already exists; give --out another name, or add --force to replace it")


def is_in_place(out: str | None, scenario: "Loaded") -> bool:
    return out is not None and _is_same_file(out, scenario.source.name)


def claim_folder(folder: str | None, drawn: str) -> None:
    """Refuses a file's name for an `--svg` that takes several pictures."""
    if folder is not None and os.path.lexists(folder) and not Path(folder).is_dir():
        raise SkirmishError(f"--svg needs a folder to draw {drawn} in, and {folder} is a file")


def make_folder(folder: str) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkirmishError(f"cannot make the folder {folder}: {(error.strerror or str(error)).lower()}") from None


def refuse_overwriting(name: str | None, read: str | Path, called: str) -> None:
    """Refuses the name of a file that the command reads, however it is spelt or linked."""
    if name is not None and _is_same_file(name, read):
        raise SkirmishError(f"{name} is {called} itself; name another file to write")


def _guard_scenario(name: str | None, scenario: "Loaded") -> None:
    refuse_overwriting(name, scenario.source.name, "the scenario")
    for background in _list_backgrounds(scenario):
        refuse_overwriting(name, background, "the board's background")


def make_background_guard(files: Iterable[str]) -> Callable[[str], None]:
    """Returns a function that refuses a picture's name if it is the background of any of these files."""
    from skirmish.loading.read import read_file

    owners: dict[Path, str] = {}
    for file in files:
        with suppress(SkirmishError):  # told when its turn comes
            owners |= {path: file for it in read_file(file).scenarios for path in _list_backgrounds(it)}

    def guard_backgrounds(name: str) -> None:
        for background, owner in owners.items():
            refuse_overwriting(name, background, f"{owner}'s background")

    return guard_backgrounds


def write_picture(name: str | Path, svg: str) -> None:
    if _get_suffix(name) == ".png":
        from skirmish.svg.png import as_png

        write_whole(name, as_png(svg))
    else:
        write_whole(name, svg)


def write_position(name: str, data: bytes, scenario: "Loaded") -> None:
    """Writes the position, unless it would replace edits made to the file during a long `--dice ask` game."""
    from skirmish.files.convert import write_scenario
    from skirmish.files.io import decode

    file = scenario.source.name
    in_place = Path(file).is_file() and _is_same_file(name, file)
    if in_place and decode(file, read_bytes(file)).text != scenario.source.text:
        raise SkirmishError(f"{name} was changed during the game, so it is left as it is; give --out another name")
    # Making true JSON of a .json file that has comments would lose the only copy of them.
    (write_whole if in_place and "#" in scenario.source.text else write_scenario)(name, data)


def _list_backgrounds(scenario: "Loaded") -> Iterator[Path]:
    """Yields the backgrounds' paths as typed, since a board with a mistake in it still names one."""
    from skirmish.files.yaml_tree import Scalar, as_id, get_values

    for board in get_values(scenario.root, "board"):
        names = (as_id(it.text) for it in get_values(board, "background") if isinstance(it, Scalar) and not it.empty)
        yield from (Path(scenario.source.name).parent / name for name in names)


def _get_suffix(name: str | Path) -> str:
    return Path(name).suffix.lower()


def _is_same_file(first: str | Path, second: str | Path) -> bool:
    with suppress(OSError, ValueError):  # whatever reads or writes the file says what is wrong with it
        return os.path.realpath(first) == os.path.realpath(second) or Path(first).samefile(second)
    return False


def _has_content(name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(name).is_file() and Path(name).stat().st_size > 0
    return False
