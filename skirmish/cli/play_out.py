"""`skirmish play --out`: saving the position, and saying what in the file no longer suits it."""

from collections.abc import Iterator
from pathlib import Path

from skirmish.cases.either_game import failing
from skirmish.cli.outputs import write_position
from skirmish.document.formats import names_json
from skirmish.document.splice import Edit, Remove, Set
from skirmish.loading import LoadedScenario
from skirmish.loading.table.rewriting import Rewritten, case_text, is_json, played_remarks, rewritten
from skirmish.table.played import Game
from skirmish.views.words.figures import counted, listed

MOST_NAMED = 3


def save_position(loaded: LoadedScenario, game: Game, out: str) -> list[str]:
    """Returns the warnings."""
    edits: list[Edit] = [Remove(("activations",), loaded.document)]
    warnings = []
    if (board := loaded.table.board) and board.background is not None:
        picture = Path(loaded.source.name).parent / board.background
        if (name := _name_from(Path(out).parent, picture, board.background)) is None:
            warnings.append(
                f"{out} needs its background beside it; copy {picture} to {Path(out).parent / picture.name}"
            )
        edits.append(Set(("board", "background"), name or picture.name, loaded.document))
    result = rewritten(loaded, game.table, edits, played_remarks(loaded))
    write_position(out, result.data, loaded)
    if unrolled := sum(entry.unrolled for entry in game.log):
        warnings.append(f"{out} shows no effect of the {counted(unrolled, 'attack')} that nobody rolled")
    return [*warnings, *_about_cases(loaded, result, out)]


def _name_from(folder: Path, picture: Path, name: str) -> str | None:
    """What a scenario in that folder calls the picture. None if it is outside, where no scenario may look."""
    try:
        home, path = folder.resolve(), picture.resolve()
        if (folder / name).resolve() == path or ((folder / name).is_file() and _alike(folder / name, path)):
            return name
    except (OSError, ValueError, RuntimeError):
        return None
    return path.relative_to(home).as_posix() if path.is_relative_to(home) else None


def _alike(first: Path, second: Path) -> bool:
    from filecmp import cmp

    return cmp(first, second, shallow=False)


def _about_cases(loaded: LoadedScenario, result: Rewritten, out: str) -> Iterator[str]:
    for case in result.set_aside:
        no_comments = is_json(loaded) or names_json(out)
        fate = f"is left out of {out}: {case_text(case)}" if no_comments else f"is now a comment at the end of {out}"
        yield f"the case '{case.name}' places a model where it can no longer be, and {fate}"
    if stale := [f"'{name}'" for name in failing(result.scenario)]:
        cases = f"{counted(len(stale), 'case')} ({listed(stale, MOST_NAMED)})"
        yield f"the new position goes against {cases}; to see how, run: skirmish check {out}"
