"""The files that commands write: each is what its name says, and none takes the place of something else.

A command claims each name before it rules or rolls, so that a refusal costs nothing.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from skirmish.errors import SkirmishError
from skirmish.files.io import SCENARIO_SUFFIXES, check_name, decode, read_bytes, write_whole
from skirmish.files.yaml_tree import Scalar, as_id, get_values

if TYPE_CHECKING:
    from skirmish.files.diagnostics import Loaded
    from skirmish.scenario import Scenario
    from skirmish.tabletop.activation import Game
    from skirmish.tabletop.shot import Shot

_MOST_NAMED = 3  # cases, in a warning
_OPENING = 400  # bytes, in which a file shows its kind
_ROOM = 50  # characters for all the parts of a picture's name; at 4 bytes each they still fit in a file's name


class Kind(NamedTuple):
    """A kind of output file. Each that skirmish writes has one of the `signs` near its start."""

    called: str
    suffixes: tuple[str, ...]
    signs: tuple[bytes, ...] = ()


PICTURE = Kind("a picture", (".svg", ".png"), (b"'Liberation Sans', Roboto", b"Software\0skirmish"))
SCENARIO = Kind("a scenario", SCENARIO_SUFFIXES)
REPORT = Kind("a JUnit report", (".xml",), (b'name="skirmish ',))
SCHEMA = Kind("a schema", (".json",), (b"A skirmish scenario",))


def _is_of_kind(name: str, kind: Kind) -> bool:
    """Returns whether the file's content is such that one of this kind may replace it."""
    if kind is not SCENARIO:
        opening = read_bytes(name, _OPENING)
        return any(sign in opening for sign in kind.signs)
    from skirmish.loading.read import read_file

    # A game's position may replace any YAML file, since that takes --force.
    return Path(name).resolve().suffix.lower() in (".yaml", ".yml") or not read_file(name).errors


def claim(name: str | None, kind: Kind, *scenarios: "Loaded") -> None:
    """Refuses a name that does not suit the kind, or whose file is of another kind or part of these scenarios."""
    if name is None:
        return
    for scenario in scenarios:
        refuse_overwriting(name, scenario.source.name, "the scenario")
        for background in _list_backgrounds(scenario):
            refuse_overwriting(name, background, "the board's background")
    check_name(name, kind.called, kind.suffixes)
    if _has_content(name) and not _is_of_kind(name, kind):
        advice = "name another file, or delete that one"
        raise SkirmishError(f"{name} is there already, and does not read as {kind.called} of skirmish's; {advice}")


def claim_position(out: str | None, svg: str | None, scenario: "Loaded", force: bool) -> None:
    """Claims a game's `--out` and `--svg`. Unless forced, the position replaces only the scenario it came from."""
    if out is not None and svg is not None and _is_same_file(out, svg):
        raise SkirmishError(f"--out and --svg both name {out}; give each a file of its own")
    claim(svg, PICTURE, scenario)
    if out is not None and not is_in_place(out, scenario):
        claim(out, SCENARIO, scenario)
        if _has_content(out) and not force:
            raise SkirmishError(f"{out} already exists; give --out another name, or add --force to replace it")


def is_in_place(out: str, scenario: "Loaded") -> bool:
    return _is_same_file(out, scenario.source.name)


def claim_report(junit: str | None, files: Sequence[str], sheets: Sequence[str] = ()) -> None:
    """Claims `--junit`, which may be none of the files that are read."""
    for file in (*files, *sheets):
        refuse_overwriting(junit, file, "the sheet" if file in sheets else "the scenario")
    claim(junit, REPORT)


def claim_folder(folder: str | None, drawn: str) -> None:
    """Refuses a file's name for an `--svg` that takes several pictures."""
    if folder is not None and os.path.lexists(folder) and not Path(folder).is_dir():
        raise SkirmishError(f"--svg needs a folder to draw {drawn} in, and {folder} is a file")


def refuse_overwriting(name: str | None, read: str | Path, called: str) -> None:
    """Refuses the name of a file that the command reads, however it is spelt or linked."""
    if name is not None and _is_same_file(name, read):
        raise SkirmishError(f"{name} is {called} itself; name another file to write")


class PictureFolder:
    """The folder for an `--svg` that takes several pictures, none of which may replace a background of the `files`."""

    def __init__(self, folder: str, files: Iterable[str]) -> None:
        from skirmish.loading.read import read_file

        self._folder, self._owners = folder, dict[Path, str]()
        self._taken: set[str] = set()
        for file in files:
            with suppress(SkirmishError):  # told when its turn comes
                self._owners |= {path: file for it in read_file(file).scenarios for path in _list_backgrounds(it)}

    def make_path(self, *parts: str | int) -> str:
        """Returns a new path, having made the folder. Its name is made of these parts, and is safe on any system."""
        longest = _ROOM // sum(isinstance(part, str) for part in parts)
        stem = "-".join(filter(None, (_make_slug(str(part), longest) for part in parts))) or "table"
        name = next(it for it in chain([stem], (f"{stem}-{copy}" for copy in count(2))) if it not in self._taken)
        self._taken.add(name)
        try:
            Path(self._folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            why = (error.strerror or str(error)).lower()
            raise SkirmishError(f"cannot make the folder {self._folder}: {why}") from None
        path = str(Path(self._folder, f"{name}.svg"))
        for background, owner in self._owners.items():
            refuse_overwriting(path, background, f"{owner}'s background")
        return path


def _make_slug(text: str, longest: int) -> str:
    """Returns the text's words with hyphens between, in lower case, as some systems ignore case in names."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
    return words if len(words) <= longest else words[: longest + 1].rsplit("-", 1)[0]


def write_picture(name: str, svg: str) -> str:
    """Writes the picture, and returns the line that says so."""
    if Path(name).suffix.lower() == ".png":
        from skirmish.svg.bitmaps import as_png

        write_whole(name, as_png(svg))
    else:
        write_whole(name, svg)
    return f"The picture is in {name}"


def save_position(scenario: "Scenario", result: "Game | Shot", out: str, unrolled: int) -> list[str]:
    """Writes the position that results, and returns warnings of what in the file no longer suits it."""
    from skirmish.check.run import list_failing
    from skirmish.files.convert import has_json_suffix
    from skirmish.loading.rewriting import format_case, is_json
    from skirmish.text.figures import counted, listed

    after = scenario.after(result).written
    data, warnings = after.encode_for(Path(out))
    write_position(out, data, scenario.loaded)
    if unrolled:
        warnings.append(f"{out} shows no effect of the {counted(unrolled, 'attack')} that nobody rolled")
    for case in after.set_aside:
        fate = f"is now in the note of {out}" if is_json(after.loaded) else f"is now a comment at the end of {out}"
        if has_json_suffix(out) and not is_json(after.loaded):
            fate = f"is left out of {out}: {format_case(case)}"
        warnings.append(f"the case '{case.name}' places a model where it can no longer be, and {fate}")
    if stale := [f"'{name}'" for name in list_failing(after.loaded)]:
        cases = f"{counted(len(stale), 'case')} ({listed(stale, _MOST_NAMED)})"
        warnings.append(f"the new position goes against {cases}; to see how, run: skirmish check {out}")
    return warnings


def write_position(name: str, data: bytes, scenario: "Loaded") -> None:
    """Writes the position, unless it would replace edits made to the file during a long `--dice ask` game."""
    from skirmish.files.convert import write_scenario

    file = scenario.source.name
    in_place = Path(file).is_file() and _is_same_file(name, file)
    if in_place and decode(file, read_bytes(file)).text != scenario.source.text:
        raise SkirmishError(f"{name} was changed during the game, so it is left as it is; give --out another name")
    # Making true JSON of a .json file that has comments would lose the only copy of them.
    (write_whole if in_place and "#" in scenario.source.text else write_scenario)(name, data)


def _list_backgrounds(scenario: "Loaded") -> Iterator[Path]:
    """Yields the backgrounds' paths as typed, since a board with a mistake in it still names one."""
    for board in get_values(scenario.root, "board"):
        names = (as_id(it.text) for it in get_values(board, "background") if isinstance(it, Scalar) and not it.empty)
        yield from (Path(scenario.source.name).parent / name for name in names)


def _is_same_file(first: str | Path, second: str | Path) -> bool:
    with suppress(OSError, ValueError):  # whatever reads or writes the file says what is wrong with it
        return os.path.realpath(first) == os.path.realpath(second) or Path(first).samefile(second)
    return False


def _has_content(name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(name).is_file() and Path(name).stat().st_size > 0
    return False
