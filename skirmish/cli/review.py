"""`skirmish review`: whether a table is fair, or every table of a pack."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files.io import write_whole
from skirmish.questions import ReviewQuestion
from skirmish.records import to_plain
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.check.review_report import ReviewedFile
    from skirmish.loading.table import LoadedScenario

FOUND_UNFAIR = 1


@click.command("review")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--step", metavar="LENGTH", default="1", help='How far apart the spots are. The default is 1".')
@click.option("--strict", is_flag=True, help="Exit with status 1 if a table is not fair.")
@options.junit_option
@click.option("--svg", metavar="FILE|DIR", help="Draw it in this .svg or .png file, or several in this folder.")
@options.sight_from_option
@options.json_option
@click.pass_context
def command(
    ctx: click.Context,
    paths: Sequence[str],
    step: str,
    strict: bool,
    junit: str | None,
    svg: str | None,
    sight_from: str | None,
    as_json: bool,
) -> None:
    """Is the table fair? How much of each side's zone can be seen, and how far it is from the objectives.

    A FILE may be a folder to search for .yaml, .yml and .json files. With a folder or several files, each table gets
    one line.

    \b
    Examples:
      skirmish review scenario.yaml --svg review.svg
      skirmish review pack --strict --junit report.xml
    """
    from skirmish.check.report import show_progress_bar
    from skirmish.check.review_report import ReviewedFile, write_pack_report
    from skirmish.loading.table import apply_overrides, parse_length

    if not (spacing := parse_length("--step", step)):
        raise SkirmishError("--step needs a length above 0, such as 1 or 0.5")
    files, results = _find_pack(paths)
    is_pack = len(paths) > 1 or files != list(paths)
    for file in files:
        outputs.refuse_overwriting(junit, file, "the scenario")
    outputs.claim(junit, outputs.REPORT)
    picture_for = _make_picture_namer(svg, files) if is_pack and svg is not None else lambda _: svg
    with show_progress_bar(files) as progress:
        for file in files:
            started = time.perf_counter()
            results.append(result := ReviewedFile(file))
            progress(file, 0)
            if loaded := _load_table(result, paths):
                loaded = apply_overrides(loaded, sight_from=sight_from)  # a mistyped flag is no fault of this file's
                try:
                    _review_table(result, loaded, ReviewQuestion(spacing, partial(progress, file)), picture_for(file))
                except SkirmishError as error:  # no bad file stops the rest
                    result.refuse(error)
            result.seconds = time.perf_counter() - started
    if not any(it.review or it.errors for it in results):
        results.append(ReviewedFile(paths[0]).refuse(f"there is no table with zones in {', '.join(paths)}"))
    try:
        if junit is not None:
            write_whole(junit, write_pack_report(results))
    finally:  # a report that cannot be written does not cost the results
        (_say_pack if is_pack else _say_one)(results, as_json)
    is_failed = strict and any(it.is_unfair for it in results)
    ctx.exit(BAD_INPUT if any(it.errors for it in results) else FOUND_UNFAIR if is_failed else 0)


def _find_pack(paths: Sequence[str]) -> tuple[list[str], list["ReviewedFile"]]:
    """Returns each file once, and a refusal for each folder that has none."""
    from skirmish.check.review_report import ReviewedFile
    from skirmish.loading.read import find_files

    files, refused = [], []
    for path in paths:
        try:
            files += find_files([path])
        except SkirmishError as error:
            refused.append(ReviewedFile(path).refuse(error))
    return find_files(files), refused


def _load_table(result: "ReviewedFile", paths: Sequence[str]) -> "LoadedScenario | None":
    """Returns the file's table; or None, with the reason in `result`. A file that the paths name is never skipped."""
    from skirmish.loading.read import read_file
    from skirmish.loading.table import LoadedScenario

    try:
        file = read_file(result.file)
        tables = [it.table for it in file.scenarios if isinstance(it, LoadedScenario)]
        is_spaces = file.scenarios and not tables
        has_no_zones = not file.errors and not any(table.zones for table in tables)  # an error may have lost them
        if (is_spaces or has_no_zones) and os.path.realpath(result.file) not in map(os.path.realpath, paths):
            result.passed_over = "it is a board of spaces" if is_spaces else "it has no zones"
            return None
        if is_spaces:
            raise SkirmishError(f"{result.file} is a board of spaces, and a review needs an open table")
        loaded = file.only()
    except ScenarioError as error:
        result.problems += error.problems
    except SkirmishError as error:
        result.refuse(error)
    else:
        assert isinstance(loaded, LoadedScenario)
        result.problems += loaded.warnings
        return loaded
    return None


def _review_table(result: "ReviewedFile", loaded: "LoadedScenario", question: ReviewQuestion, svg: str | None) -> None:
    outputs.claim(svg, outputs.PICTURE, loaded)
    try:
        answer = question.ask(loaded.table)
    except SkirmishError as error:
        raise SkirmishError(f"{result.file}: {error}") from None
    result.review, result.told = answer.record, answer.explain()
    if svg is not None:
        outputs.write_picture(svg, answer.draw(Path(result.file).parent))
        result.picture = svg


def _make_picture_namer(folder: str, files: Sequence[str]) -> Callable[[str], str]:
    from skirmish.check.report import PictureNames

    outputs.claim_folder(folder, "the tables")
    if Path(folder).suffix.lower() in outputs.PICTURE.suffixes and not Path(folder).is_dir():
        raise SkirmishError(f"with a folder or several files, --svg needs a folder to draw in, and not {folder}")
    names, pictures = PictureNames(), outputs.PictureFolder(folder, files)
    return lambda file: pictures.make_path(names.new(Path(file).stem))


def _say_one(results: Sequence["ReviewedFile"], as_json: bool) -> None:
    from skirmish.check.report import say_mistakes
    from skirmish.text.explanation import print_explanation

    (result,) = results
    options.mention_warnings([it for it in result.problems if it.level == "warning"])
    if result.review and as_json:
        terminal.print_json(to_plain(result.review))
    elif result.told:
        print_explanation(result.told)
        if result.picture:
            terminal.say()
            terminal.say(f"The picture is in {result.picture}")
    say_mistakes(replace(result, problems=result.errors))


def _say_pack(results: Sequence["ReviewedFile"], as_json: bool) -> None:
    from skirmish.check.report import say_mistakes
    from skirmish.check.review_report import say_pack_summary, say_verdict, serialise_pack

    for result in results:
        say_mistakes(result)
        if not as_json:
            say_verdict(result)
    if as_json:
        print(serialise_pack(results))
    elif any(it.review for it in results):
        say_pack_summary(results)
