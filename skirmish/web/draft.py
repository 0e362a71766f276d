"""A scenario's text as the players have it, with as much of its table as can be made out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from skirmish.cases.either_game import failing
from skirmish.document.spelling import as_id, as_word
from skirmish.document.splice import Edit, splice
from skirmish.document.tree import Mapping, Node, Scalar, under
from skirmish.loading import LoadedFile, LoadedScenario, read_text
from skirmish.loading.report import Report
from skirmish.loading.sections import section
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.forms import PieceForm
from skirmish.loading.table.terrain import Terrain, build_terrain
from skirmish.problems import Problem, SkirmishError
from skirmish.table.position import Table
from skirmish.table.ruling import Ruling
from skirmish.table.things import Model

BLANK = "name: New table\n\nboard: {width: 36, depth: 24}\n"

# What can be put right by dragging. Any other error takes something off the table.
MISPLACED = frozenset({"overlap", "in-terrain", "off-board", "too-far-to-touch", "self-crossing", "bad-hole"})
MISPLACED |= {"zones-overlap", "no-room"}
SCRIPTS = ("cases", "activations")
_SPELT = {"standson": "stands_on"}


@dataclass(frozen=True, eq=False)
class Draft:
    text: str
    file: LoadedFile
    # The last pair, for each die and choice that follows; and each model as it was last drawn, for a drag's steps.
    measured: dict[object, Ruling] = field(default_factory=dict)
    drawn: dict[str, tuple[Model, dict[str, object]]] = field(default_factory=dict)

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

    @cached_property
    def terrain(self) -> Terrain:
        """With the drawings that its pieces were made from."""
        return build_terrain(form, Report()) if (form := self._form("board", "terrain")) else Terrain()

    def forms(self, name: str) -> dict[str, Any]:
        """The entries of this section that can be read."""
        return dict(section(form, name).readable()) if (form := self._form(name)) else {}

    def _form(self, *names: str) -> TableForm | None:
        pairs = [(Scalar(0, 0, name), node) for name in names if (node := self.section(name))]
        return TableForm.read(Mapping(0, 0, pairs), Report()) if pairs else None

    def written(self, name: str, entry: str) -> dict[str, object]:
        """An entry of this section, with each value as it was typed."""
        node = self.section(name)
        for key, value in node.entries() if isinstance(node, Mapping) else ():
            if as_id(key.text) == entry and isinstance(value, Mapping):
                return {_SPELT.get(word := as_word(label.text), word): it for label, it in value.entries()}
        raise SkirmishError(f"there is no {name.removesuffix('s')} '{entry}'")

    @property
    def ids(self) -> set[str]:
        drafts = self.scenario.roster.listings if self.scenario else ()
        return {*drafts, *self.table.terrain, *self.pieces, *self.table.objectives}
