"""The reviews of a pack of files: as a line each, as JSON, and as a JUnit report."""

from collections.abc import Sequence
from dataclasses import dataclass

from skirmish.analysis.fairness import Review
from skirmish.check.junit import ReportEntry, write_report
from skirmish.check.report import format_explanation, say_in_style
from skirmish.check.results import Suite
from skirmish.records import to_plain
from skirmish.text import terminal
from skirmish.text.explanation import Explanation
from skirmish.text.fairness import MAY_BE_MISSED
from skirmish.text.figures import counted, listed
from skirmish.text.terminal import format_json_sections, serialise_problem


@dataclass
class ReviewedFile(Suite):
    """With no `review`, it has errors or was `passed_over` for that reason. `picture` is where it was drawn."""

    review: Review | None = None
    told: Explanation | None = None
    passed_over: str | None = None
    picture: str | None = None

    @property
    def is_unfair(self) -> bool:
        return self.review is not None and not self.review.fair


_COLOURS = {"yes": "green", "no": "red", "doubt": "yellow"}


def say_verdict(file: ReviewedFile) -> None:
    if file.told:
        say_in_style(f"{file.file}: {file.told.verdict}", _COLOURS[file.told.tone])
    elif file.passed_over:
        say_in_style(f"{file.file}: Passed over: {file.passed_over}.", "dim")
    if file.picture:
        terminal.say(f"    The picture is in {file.picture}")


def say_pack_summary(files: Sequence[ReviewedFile]) -> None:
    fair, unfair, too_close = _count_verdicts(files)
    errors, passed_over = sum(len(it.errors) for it in files), sum(bool(it.passed_over) for it in files)
    others = [
        (unfair, f"{unfair} not fair"),
        (too_close, f"{too_close} too close to call"),
        (passed_over, f"{passed_over} passed over"),
        (errors, counted(errors, "error")),
    ]
    counts = listed([f"{fair} fair", *(words for count, words in others if count)])
    terminal.say()
    say_in_style(f"{counts} in {counted(len(files), 'file')}.", "bold red" if unfair or errors else "bold green")
    terminal.say(MAY_BE_MISSED)


def serialise_pack(files: Sequence[ReviewedFile]) -> str:
    fair, unfair, too_close = _count_verdicts(files)
    return format_json_sections(
        {
            "fair": fair,
            "unfair": unfair,
            "too_close_to_call": too_close,
            "errors": [serialise_problem(error) for it in files for error in it.errors],
            "passed_over": [{"file": it.file, "why": it.passed_over} for it in files if it.passed_over],
            "reviews": [{"file": it.file, **to_plain(it.review)} for it in files if it.review],
        }
    )


def write_pack_report(files: Sequence[ReviewedFile]) -> bytes:
    return write_report("skirmish review", files, _build_entries)


def _build_entries(file: ReviewedFile) -> list[ReportEntry]:
    name = "the table is fair"
    if file.told and file.is_unfair:
        return [ReportEntry(name, 1, "failure", file.told.verdict, "unfair", format_explanation(file.told))]
    if file.passed_over:
        return [ReportEntry(name, 1, "skipped", file.passed_over)]
    return [ReportEntry(name, 1)] if file.told else []


def _count_verdicts(files: Sequence[ReviewedFile]) -> tuple[int, int, int]:
    """Returns how many are fair, not fair, and too close to call."""
    verdicts = [None if it.review.too_close_to_call else it.review.fair for it in files if it.review]
    return verdicts.count(True), verdicts.count(False), verdicts.count(None)
