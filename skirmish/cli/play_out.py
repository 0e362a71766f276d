"""`skirmish play --out`: saving the position, and saying what in the file no longer suits it."""

from collections.abc import Iterator
from pathlib import Path

from skirmish.check.run import list_failing
from skirmish.cli.outputs import write_position
from skirmish.files.convert import has_json_suffix
from skirmish.loading.rewriting import format_case, is_json
from skirmish.scenario import Scenario
from skirmish.tabletop.activation import Game
from skirmish.text.figures import counted, listed

MOST_NAMED = 3


def save_position(scenario: Scenario, game: Game, out: str) -> list[str]:
    """Writes the position after the game, and returns the warnings."""
    after = scenario.after(game).written
    data, warnings = after.encode_for(Path(out))
    write_position(out, data, scenario.loaded)
    if unrolled := sum(entry.unrolled for entry in game.log):
        warnings.append(f"{out} shows no effect of the {counted(unrolled, 'attack')} that nobody rolled")
    return [*warnings, *_warn_about_cases(after, out)]


def _warn_about_cases(after: Scenario, out: str) -> Iterator[str]:
    for case in after.set_aside:
        fate = f"is now in the note of {out}" if is_json(after.loaded) else f"is now a comment at the end of {out}"
        if has_json_suffix(out) and not is_json(after.loaded):
            fate = f"is left out of {out}: {format_case(case)}"
        yield f"the case '{case.name}' places a model where it can no longer be, and {fate}"
    if stale := [f"'{name}'" for name in list_failing(after.loaded)]:
        cases = f"{counted(len(stale), 'case')} ({listed(stale, MOST_NAMED)})"
        yield f"the new position goes against {cases}; to see how, run: skirmish check {out}"
