"""A picture of each case that failed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from skirmish.cases.report.accounts import account_of
from skirmish.cases.report.file_names import PictureNames
from skirmish.cases.results import Suite


def failure_pictures(suites: Sequence[Suite]) -> Iterator[tuple[str, str]]:
    """Each file's name, made of the case's file, line and name, and its SVG."""
    names = PictureNames()
    for suite in suites:
        for result in suite.results:
            if result.status == "failed":
                name = names.new(Path(suite.file).stem, result.case.where.line, result.case.name)
                yield name, account_of(result.answer).picture()
