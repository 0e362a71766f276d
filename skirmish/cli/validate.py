"""`skirmish validate`: every mistake in some files."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.errors import Problem, SkirmishError
from skirmish.text import terminal
from skirmish.text.terminal import say_problems, serialise_problem, summarise_problems

if TYPE_CHECKING:
    from skirmish.loading.read import AnyScenario

FOUND_ERRORS = 1


@click.command("validate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--svg", metavar="FILE", help="Draw the table with its mistakes marked, as .svg or .png.")
@options.json_option
@click.pass_context
def command(ctx: click.Context, paths: Sequence[str], strict: bool, svg: str | None, as_json: bool) -> None:
    """Find every mistake in scenario files, and say how to mend it.

    A PATH is a file, or a folder to search for .yaml, .yml and .json files.
    """
    from skirmish.loading.read import find_files, read_file

    files = find_files(paths)
    for file in files:
        outputs.refuse_overwriting(svg, file, "the scenario")
    problems: list[Problem] = []
    to_draw, unread = None, 0
    for file in files:
        try:
            loaded = read_file(file, thorough=True)
        except SkirmishError as error:
            terminal.say(f"error: {error}", stderr=True)
            unread += 1
            continue
        outputs.claim(svg, outputs.PICTURE, *loaded.scenarios)
        problems += loaded.problems
        if not as_json:
            say_problems(loaded.problems)
        to_draw = max(filter(None, [to_draw, *loaded.scenarios]), key=_has_marks, default=None)
    if as_json:
        terminal.print_json([serialise_problem(problem) for problem in problems])
    elif unread < len(files):
        terminal.say(summarise_problems(problems, len(files) - unread))
    if svg is not None and unread < len(files):
        _write_marked_picture(to_draw, svg, as_json)
    if unread:
        ctx.exit(BAD_INPUT)
    ctx.exit(FOUND_ERRORS if any(strict or problem.level == "error" for problem in problems) else 0)


def _has_marks(scenario: "AnyScenario") -> bool:
    from skirmish.dungeon.loaded import LoadedDungeon

    if isinstance(scenario, LoadedDungeon):
        return bool(scenario.trouble)
    return any(problem.spot for problem in scenario.problems)


def _write_marked_picture(scenario: "AnyScenario | None", svg: str, as_json: bool) -> None:
    """Draws the scenario with its mistakes marked. Of several, it is given the first that has anything to mark."""
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.dungeon.svg import draw_board
    from skirmish.svg.table import draw_mistakes

    if scenario is None:
        terminal.say(f"{svg} is not written: there is no table to draw until these errors are mended", stderr=True)
        return
    if isinstance(scenario, LoadedDungeon):
        outputs.write_picture(svg, draw_board(scenario.position, scenario.trouble))
    else:
        marks = [(it.spot, it.level, f"{it.message} (line {it.line})") for it in scenario.problems if it.spot]
        outputs.write_picture(svg, draw_mistakes(scenario.table, marks, scenario.source.folder))
    if not as_json:
        file, line, _ = scenario.source.where(scenario.root.start)
        terminal.say(f"The picture of {file}{f' from line {line}' if scenario.document else ''} is in {svg}")
