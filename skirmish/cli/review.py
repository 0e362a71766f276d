"""`skirmish review`: whether a table is fair, or every table of a pack."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.exceptions import Exit

from skirmish.check import report
from skirmish.check.report import JUnitTest
from skirmish.check.results import Suite
from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.files.io import write_whole
from skirmish.questions import ReviewQuestion
from skirmish.records import to_plain
from skirmish.text import terminal
from skirmish.text.figures import counted, listed
from skirmish.text.terminal import format_json_sections

if TYPE_CHECKING:
    from skirmish.analysis.fairness import Review
    from skirmish.loading.table import LoadedScenario
    from skirmish.text.explanation import Explanation

FOUND_UNFAIR = 1
_COLOURS = {"yes": "green", "no": "red", "doubt": "yellow"}


@dataclass
class ReviewedFile(Suite):
    """With no `review`, it has errors or was `passed_over` for that reason. `picture` is where it was drawn."""

    review: "Review | None" = None
    told: "Explanation | None" = None
    passed_over: str | None = None
    picture: str | None = None

    @property
    def is_unfair(self) -> bool:
        return self.review is not None and not self.review.fair


@click.command("review")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@click.option("--step", metavar="LENGTH", default="1", help='How far apart the spots are. The default is 1".')
@click.option("--strict", is_flag=True, help="Exit with status 1 if a table is not fair.")
@options.junit_option
@click.option("--svg", metavar="FILE|DIR", help="Draw it in this .svg or .png file, or several in this folder.")
@options.sight_from_option
@options.json_option
def command(
    paths: Sequence[str], step: str, strict: bool, junit: str | None, svg: str | None, as_json: bool, **flags: Any
) -> None:
    """Is the table fair? How much of each side's zone can be seen, and how far it is from the objectives.

    A FILE may be a folder to search for .yaml, .yml and .json files. With a folder or several files, each table gets
    one line.

    \b
    Examples:
      skirmish review scenario.yaml --svg review.svg
      skirmish review pack --strict --junit report.xml
    """
    from skirmish.loading.read import find_files
    from skirmish.loading.table import apply_overrides, parse_length

    if not (spacing := parse_length("--step", step)):
        raise SkirmishError("--step needs a length above 0, such as 1 or 0.5")
    files, results = [], []
    for path in paths:
        try:
            files += find_files([path])
        except SkirmishError as error:
            results.append(ReviewedFile(path).refuse(error))
    files = find_files(files)  # each once
    is_pack = len(paths) > 1 or files != list(paths)
    outputs.claim_report(junit, files)
    pictures = _claim_pictures(svg, files) if is_pack and svg is not None else None
    with report.show_progress_bar(files) as progress:
        for file in files:
            started = time.perf_counter()
            results.append(result := ReviewedFile(file))
            progress(file, 0)
            if loaded := _load_table(result, paths):
                loaded = apply_overrides(loaded, **flags)  # a mistyped flag is no fault of this file's
                try:
                    picture = pictures.make_path(Path(file).stem) if pictures else svg
                    _review_table(result, loaded, ReviewQuestion(spacing, partial(progress, file)), picture)
                except SkirmishError as error:  # no bad file stops the rest
                    result.refuse(error)
            result.seconds = time.perf_counter() - started
    if not any(it.review or it.errors for it in results):
        results.append(ReviewedFile(paths[0]).refuse(f"there is no table with zones in {', '.join(paths)}"))
    try:
        if junit is not None:
            write_whole(junit, report.format_junit("skirmish review", [(it, _build_tests(it)) for it in results]))
    finally:  # a report that cannot be written does not cost the results
        (_say_pack if is_pack else _say_one)(results, as_json)
    is_failed = strict and any(it.is_unfair for it in results)
    raise Exit(BAD_INPUT if any(it.errors for it in results) else FOUND_UNFAIR if is_failed else 0)


def _load_table(result: ReviewedFile, paths: Sequence[str]) -> "LoadedScenario | None":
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


def _review_table(result: ReviewedFile, loaded: "LoadedScenario", question: ReviewQuestion, svg: str | None) -> None:
    outputs.claim(svg, outputs.PICTURE, loaded)
    try:
        answer = question.ask(loaded.table)
    except SkirmishError as error:
        raise SkirmishError(f"{result.file}: {error}") from None
    result.review, result.told = answer.record, answer.explain()
    if svg is not None:
        outputs.write_picture(svg, answer.draw(Path(result.file).parent))
        result.picture = svg


def _claim_pictures(folder: str, files: Sequence[str]) -> outputs.PictureFolder:
    outputs.claim_folder(folder, "the tables")
    if Path(folder).suffix.lower() in outputs.PICTURE.suffixes and not Path(folder).is_dir():
        raise SkirmishError(f"with a folder or several files, --svg needs a folder to draw in, and not {folder}")
    return outputs.PictureFolder(folder, files)


def _say_one(results: Sequence[ReviewedFile], as_json: bool) -> None:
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
    report.say_mistakes(replace(result, problems=result.errors))


def _say_pack(results: Sequence[ReviewedFile], as_json: bool) -> None:
    from skirmish.text.fairness import MAY_BE_MISSED

    for result in results:
        report.say_mistakes(result)
        if not as_json:
            _say_verdict(result)
    verdicts = [None if it.review.too_close_to_call else it.review.fair for it in results if it.review]
    fair, unfair, too_close = map(verdicts.count, (True, False, None))
    errors = [terminal.serialise_problem(error) for it in results for error in it.errors]
    passed_over = [{"file": it.file, "why": it.passed_over} for it in results if it.passed_over]
    if as_json:
        totals = {"fair": fair, "unfair": unfair, "too_close_to_call": too_close}
        reviews = [{"file": it.file, **to_plain(it.review)} for it in results if it.review]
        print(format_json_sections(totals | {"errors": errors, "passed_over": passed_over, "reviews": reviews}))
    elif verdicts:
        others = {"not fair": unfair, "too close to call": too_close, "passed over": len(passed_over)}
        counts = [f"{fair} fair", *(f"{count} {words}" for words, count in others.items() if count)]
        counts += [counted(len(errors), "error")] if errors else []
        style = "bold red" if unfair or errors else "bold green"
        terminal.say()
        report.say_in_style(f"{listed(counts)} in {counted(len(results), 'file')}.", style)
        terminal.say(MAY_BE_MISSED)


def _say_verdict(file: ReviewedFile) -> None:
    if file.told:
        report.say_in_style(f"{file.file}: {file.told.verdict}", _COLOURS[file.told.tone])
    elif file.passed_over:
        report.say_in_style(f"{file.file}: Passed over: {file.passed_over}.", "dim")
    if file.picture:
        terminal.say(f"    The picture is in {file.picture}")


def _build_tests(file: ReviewedFile) -> list[JUnitTest]:
    name = "the table is fair"
    if file.told and file.is_unfair:
        return [JUnitTest(name, 1, "failure", file.told.verdict, "unfair", report.format_explanation(file.told))]
    if file.passed_over:
        return [JUnitTest(name, 1, "skipped", file.passed_over)]
    return [JUnitTest(name, 1)] if file.told else []
