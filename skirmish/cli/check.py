"""`skirmish check`: whether the rulings are what the cases expect."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.files.io import write_whole
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.check.results import Suite, Tally

FOUND_FAILURES = 1


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--cases", "sheets", metavar="SHEET", multiple=True, help="Run the cases of this CSV, .xlsx or .ods instead."
)
@click.option("--update", is_flag=True, help="Fill in or correct what the cases expect.")
@options.junit_option
@click.option("--svg", metavar="DIR", help="Draw each failure in this folder.")
@options.sight_from_option
@options.tolerance_option
@options.json_option
@click.pass_context
def command(
    ctx: click.Context,
    paths: Sequence[str],
    sheets: Sequence[str],
    update: bool,
    junit: str | None,
    svg: str | None,
    sight_from: str | None,
    tolerance: str | None,
    as_json: bool,
) -> None:
    """Rule on the cases in scenario files, and compare each ruling with what the case expects.

    A PATH is a file, or a folder to search for .yaml, .yml and .json files. The exit status is 1 if a case fails,
    and 2 if a file or a case cannot be used.

    \b
    Examples:
      skirmish check scenarios
      skirmish check scenario.yaml --cases agreed.csv --svg failures
    """
    from skirmish.check.report import draw_failures, show_progress_bar
    from skirmish.check.results import Suite, Tally
    from skirmish.check.run import Run, find_scenarios

    files, suites = find_scenarios(paths)
    for file in (*files, *sheets):
        outputs.refuse_overwriting(junit, file, "the sheet" if file in sheets else "the scenario")
    outputs.claim(junit, outputs.REPORT)
    outputs.claim_folder(svg, "the failures")
    with show_progress_bar(sheets or files) as progress:
        suites += Run(sight_from, tolerance, update, progress).check(files, sheets)
    if not any(suite.results or suite.errors for suite in suites):
        searched = sheets or paths
        advice = "list some under 'cases:' in a scenario, or under the headings of a sheet given with --cases"
        suites.append(Suite(searched[0]).refuse(f"there are no cases in {', '.join(searched)}; {advice}"))
    tally = Tally.of(suites)
    _report_results(suites, tally, junit, as_json)
    if svg is not None and tally.failed:
        pictures = outputs.PictureFolder(svg, files)
        for name, picture in draw_failures(suites):
            outputs.claim(path := pictures.make_path(name), outputs.PICTURE)
            outputs.write_picture(path, picture)
        if not as_json:
            terminal.say(f"The {'pictures are' if tally.failed > 1 else 'picture is'} in the folder {svg}")
    ctx.exit(BAD_INPUT if tally.errors else FOUND_FAILURES if tally.failed else 0)


def _report_results(suites: Sequence["Suite"], tally: "Tally", junit: str | None, as_json: bool) -> None:
    """Prints the results and writes the JUnit report. A closed pipe or an unwritable file does not cost the other."""
    from skirmish.check.report import Reasons, say_mistakes, say_results, say_reversals, say_summary, serialise_check

    reasons = Reasons()
    try:
        if junit is not None:
            from skirmish.check.junit import write_check_report

            write_whole(junit, write_check_report(suites, reasons))
    finally:
        for suite in suites:
            say_mistakes(suite)
            if not as_json:
                say_results(suite, reasons)
        if as_json:
            print(serialise_check(suites, tally))
        elif any(suite.results for suite in suites):
            say_reversals(suites)
            say_summary(suites, tally)
