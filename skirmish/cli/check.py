"""`skirmish check`: whether the rulings are what the cases expect."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.exceptions import Exit

from skirmish.cli import BAD_INPUT, options, outputs
from skirmish.text import terminal

FOUND_FAILURES = 1


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--cases", metavar="SHEET", multiple=True, help="Run the cases of this CSV, .xlsx or .ods instead.")
@click.option("--update", is_flag=True, help="Fill in or correct what the cases expect.")
@options.junit_option
@click.option("--svg", metavar="DIR", help="Draw each failure in this folder.")
@options.sight_from_option
@options.tolerance_option
@options.json_option
def command(
    paths: Sequence[str], cases: Sequence[str], junit: str | None, svg: str | None, as_json: bool, **flags: Any
) -> None:
    """Rule on the cases in scenario files, and compare each ruling with what the case expects.

    A PATH is a file, or a folder to search for .yaml, .yml and .json files. The exit status is 1 if a case fails,
    and 2 if a file or a case cannot be used.

    \b
    Examples:
      skirmish check scenarios
      skirmish check scenario.yaml --cases agreed.csv --svg failures
    """
    from skirmish.check.report import report_check, show_progress_bar
    from skirmish.check.results import Suite
    from skirmish.check.run import Run, find_scenarios

    files, suites = find_scenarios(paths)
    outputs.claim_report(junit, files, cases)
    outputs.claim_folder(svg, "the failures")
    with show_progress_bar(cases or files) as progress:
        suites += Run(progress, **flags).check(files, cases)
    if not any(suite.results or suite.errors for suite in suites):
        searched = cases or paths
        advice = "list some under 'cases:' in a scenario, or under the headings of a sheet given with --cases"
        suites.append(Suite(searched[0]).refuse(f"there are no cases in {', '.join(searched)}; {advice}"))
    report_check(suites, junit, as_json)
    failures = [(suite, result) for suite in suites for result in suite.results if result.status == "failed"]
    if svg is not None and failures:
        pictures = outputs.PictureFolder(svg, files)
        for suite, result in failures:
            path = pictures.make_path(Path(suite.file).stem, result.case.where.line, result.case.name)
            outputs.claim(path, outputs.PICTURE)
            outputs.write_picture(path, result.answer.draw())
        if not as_json:
            terminal.say(f"The {'pictures are' if len(failures) > 1 else 'picture is'} in the folder {svg}")
    raise Exit(BAD_INPUT if any(suite.errors for suite in suites) else FOUND_FAILURES if failures else 0)
