"""A scenario's text as the page holds it, with as much of its table as can be made out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from skirmish.cases.either_game import failing
from skirmish.document.splice import Edit, splice
from skirmish.document.tree import Mapping, Node, Scalar, under
from skirmish.loading import LoadedFile, LoadedScenario, read_text
from skirmish.loading.report import Report
from skirmish.loading.sections import section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import PieceForm
from skirmish.problems import Problem, SkirmishError
from skirmish.table.position import Table

BLANK = "name: New table\n\nboard: {width: 36, depth: 24}\n"

# What can be put right by dragging. Any other error takes something off the table.
MISPLACED = frozenset({"overlap", "in-terrain", "off-board", "too-far-to-touch", "self-crossing", "bad-hole"})
SCRIPTS = ("cases", "activations")


@dataclass(frozen=True, eq=False)
class Draft:
    text: str
    file: LoadedFile

    @classmethod
    def of(cls, text: str) -> Self:
        """Raises SkirmishError for a file that the page could never show."""
        file = read_text(text, "the scenario")
        if len(file.scenarios) > 1:
            raise SkirmishError(
                f"this file holds {len(file.scenarios)} scenarios, divided by '---', and the web table shows one; "
                "save the one that you want in a file of its own"
            )
        if not all(isinstance(scenario, LoadedScenario) for scenario in file.scenarios):
            raise SkirmishError(
                "this file is a board of spaces ('grid' or 'spaces'), and the web table shows only open tables; "
                "use 'skirmish hostiles' or 'skirmish draw' on it"
            )
        return cls(text, file)

    @property
    def scenario(self) -> LoadedScenario | None:
        return next((it for it in self.file.scenarios if isinstance(it, LoadedScenario)), None)

    @property
    def loaded(self) -> LoadedScenario:
        """The scenario, if its text is sound enough to be edited in place."""
        if self.scenario is None or self.scenario.source is not self.file.source:
            raise SkirmishError(
                f"mend line {self.file.errors[0].line} of the text first: {self.file.errors[0].message}"
            )
        return self.scenario

    def spliced(self, edits: Iterable[Edit]) -> str:
        """The text with these edits. With no mistakes in it, its tree is sure to be whole, and is used again."""
        loaded = self.loaded
        return splice(loaded.source.text, edits, None if self.file.errors else loaded.root)

    @property
    def table(self) -> Table:
        return self.scenario.table if self.scenario else Table()

    @cached_property
    def table_errors(self) -> list[Problem]:
        """Those that stop a ruling, as one in a case or an activation does not."""
        scenario = self.scenario and replace(self.scenario, problems=self.file.problems)
        return scenario.errors_outside(*SCRIPTS) if scenario else self.file.errors

    @property
    def broken(self) -> Problem | None:
        """The first error that leaves something unread."""
        return next((error for error in self.table_errors if error.code not in MISPLACED), None)

    def failing_cases(self) -> list[str]:
        return failing(self.scenario) if self.scenario and not self.table_errors else []

    def section(self, name: str) -> Node | None:
        return next(iter(under(self.scenario.root, name)), None) if self.scenario else None

    @cached_property
    def pieces(self) -> dict[str, PieceForm]:
        """The terrain as it is written, with lengths in inches."""
        return self.forms("terrain")

    def forms(self, name: str) -> dict[str, Any]:
        """The entries of this section that can be read."""
        node = self.section(name)
        form = node and TableForm.read(Mapping(0, 0, [(Scalar(0, 0, name), node)]), Report())
        return dict(section(form, name).readable()) if form else {}

    @property
    def ids(self) -> set[str]:
        drafts = self.scenario.roster.listings if self.scenario else ()
        return {*drafts, *self.table.terrain, *self.pieces}


@lru_cache(maxsize=8)
def remembered(text: str) -> Draft:
    """Every step of a drag starts from the same text."""
    return Draft.of(text)
