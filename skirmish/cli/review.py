"""`skirmish review`: whether a table is fair, or every table of a pack."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.errors import SkirmishError
from skirmish.files.io import write_whole
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.check.review_report import ReviewedFile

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
    from skirmish.cli.packs import PackRun, find_pack

    spacing, (files, results) = _read_spacing(step), find_pack(paths)
    is_pack = len(paths) > 1 or files != list(paths)
    for file in files:
        outputs.refuse_overwriting(junit, file, "the scenario")
    outputs.claim(junit, outputs.REPORT)
    picture_for = _make_picture_namer(svg, files) if is_pack and svg is not None else lambda _: svg
    with show_progress_bar(files) as progress:
        results += map(PackRun(paths, spacing, sight_from, picture_for, progress).review, files)
    if not any(it.review or it.errors for it in results):
        results.append(ReviewedFile(paths[0]).refuse(f"there is no table with zones in {', '.join(paths)}"))
    try:
        if junit is not None:
            write_whole(junit, write_pack_report(results))
    finally:  # a report that cannot be written does not cost the results
        (_say_pack if is_pack else _say_one)(results, as_json)
    is_failed = strict and any(it.is_unfair for it in results)
    ctx.exit(BAD_INPUT if any(it.errors for it in results) else FOUND_UNFAIR if is_failed else 0)


def _read_spacing(step: str) -> float:
    from skirmish.loading.table import parse_length

    if spacing := parse_length("--step", step):
        return spacing
    raise SkirmishError("--step needs a length above 0, such as 1 or 0.5")


def _make_picture_namer(folder: str, files: Sequence[str]) -> Callable[[str], str]:
    from skirmish.check.report import PictureNames

    outputs.claim_folder(folder, "the tables")
    if Path(folder).suffix.lower() in outputs.PICTURE.suffixes and not Path(folder).is_dir():
        raise SkirmishError(f"with a folder or several files, --svg needs a folder to draw in, and not {folder}")
    names, guard_backgrounds = PictureNames(), outputs.make_background_guard(files)

    def picture_for(file: str) -> str:
        outputs.make_folder(folder)
        guard_backgrounds(picture := str(Path(folder, names.new(Path(file).stem))))
        return picture

    return picture_for


def _say_one(results: Sequence["ReviewedFile"], as_json: bool) -> None:
    from skirmish.check.report import say_mistakes
    from skirmish.records import to_plain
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
