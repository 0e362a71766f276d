"""A Universal VTT file as a scenario that is known to load."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath

from skirmish.document.source import MOST_BYTES
from skirmish.geometry.shapes import Point
from skirmish.importing import writing
from skirmish.importing.export import read_export
from skirmish.importing.lines import FloorPlan
from skirmish.importing.tidying import board_of, tidied
from skirmish.loading import read_text
from skirmish.problems import Problem, SkirmishError

SMALLEST_SQUARE, LARGEST_SQUARE = 0.25, 12.0
LOWEST_WALL, TALLEST_WALL = 0.1, 12.0
_LONGEST_NAME = 2_000  # bytes kept free for the background's name
_SIMPLIFY = "export a smaller part of the map, or one with simpler walls"


@dataclass(frozen=True)
class ImportedMap:
    """`notes` say what was done, and `warnings` are those that `validate` gives the scenario.

    `picture_suffix` starts with a dot, and is empty if there is no picture.
    """

    title: str
    board: Point
    plan: FloorPlan = field(repr=False)
    picture: bytes | None = field(repr=False)
    picture_suffix: str
    notes: list[str]
    wall_height: float | None
    warnings: tuple[Problem, ...] = ()

    def scenario_text(self, background: str | None) -> str:
        """`background` is the name under which the picture is saved beside the scenario, if it is."""
        return writing.scenario_text(self.title, self.board, background, self.plan, self.notes, self.wall_height)


def read_map(content: bytes, name: str, square: float = 1.0, wall_height: float | None = None) -> ImportedMap:
    """`name` is the file's, for messages and the title. `square` is the side of one of the map's squares, in inches."""
    if not SMALLEST_SQUARE <= square <= LARGEST_SQUARE:
        raise SkirmishError(
            f'a square is from {SMALLEST_SQUARE:g}" to {LARGEST_SQUARE:g}" on the table, and not {square:g}"; '
            "give its size under the models, in inches or with a unit, such as 1 or 25mm"
        )
    if wall_height is not None and not LOWEST_WALL <= wall_height <= TALLEST_WALL:
        raise SkirmishError(
            f'a wall is from {LOWEST_WALL:g}" to {TALLEST_WALL:g}" high on the table, and not {wall_height:g}"; '
            "give its height beside the models, in inches or with a unit, such as 2 or 50mm"
        )
    export = read_export(content, name)
    try:
        plan, notes = tidied(export, square)
    except SkirmishError as error:
        raise SkirmishError(f"{name} cannot be imported: {error}; {_SIMPLIFY}") from None
    title = PurePath(name).stem.encode(errors="replace").decode().strip() or "Imported map"
    imported = ImportedMap(
        title, board_of(export, square), plan, export.picture, export.picture_suffix, notes, wall_height
    )
    return replace(imported, warnings=_checked(imported.scenario_text(None).encode(), name))


def _checked(text: bytes, name: str) -> tuple[Problem, ...]:
    if len(text) + _LONGEST_NAME > MOST_BYTES:
        raise SkirmishError(f"{name} cannot be imported: its scenario would be over 10 MB; {_SIMPLIFY}")
    loaded = read_text(text, name)
    if loaded.errors:
        raise SkirmishError(f"{name} cannot be imported: {loaded.errors[0].what}; {_SIMPLIFY}")
    return tuple(loaded.warnings)
