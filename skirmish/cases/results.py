"""What a check finds. These records are the same whichever game a case is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from skirmish.cases.matching import ABSENT, Matching, Mismatch
from skirmish.document.source import Where
from skirmish.document.tree import Node
from skirmish.problems import Problem

Status = Literal["passed", "failed", "unchecked"]

# The code of a problem that is about a whole file, or the whole run, and so has no line to show.
UNUSABLE = "unusable"

# The keys that hold figures or evidence, in either game. Every other holds a verdict.
_FIGURES = frozenset(
    {"distance", "rise", "woods", "showing", "line", "line_heights", "blocked_by", "cover_from", "close_calls"}
    | {"chances", "chances_out", "chances_if_allowed", "chance_out", "template", "seed", "length", "route", "crosses"}
)


class AnyCase(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def expect(self) -> dict[str, Any] | None: ...
    @property
    def where(self) -> Where: ...
    @property
    def node(self) -> Node: ...
    @property
    def index(self) -> int: ...


class Answer(Protocol):
    """What a game makes of one case."""

    @property
    def matching(self) -> Matching: ...

    @property
    def actual(self) -> Mapping[str, Any]:
        """The ruling as its command's JSON has it."""

    @property
    def essentials(self) -> Sequence[str]:
        """The keys that sum it up, for a case that does not say what to expect."""

    @property
    def caveats(self) -> Sequence[tuple[str, str]]:
        """The code and the message of each thing about the case that was probably not meant."""


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """`document` is its scenario's place in the file. `changes` are what an update made of its `expect`."""

    case: AnyCase
    document: int
    answer: Answer
    mismatches: Sequence[Mismatch]
    changes: Sequence[Mismatch] = ()

    @property
    def status(self) -> Status:
        return "unchecked" if self.case.expect is None else "failed" if self.mismatches else "passed"

    @property
    def reversals(self) -> list[Mismatch]:
        """The changes that overturn a verdict that the case expected. To find a way, or lose it, is one."""
        return [
            change
            for change in self.changes
            if change.expected is not ABSENT
            and (change.path[0] not in _FIGURES or (change.path[0] in ("length", "route") and None in change[1:]))
        ]


@dataclass
class Suite:
    """One file's cases, or a sheet's on the one scenario that `on` names if there are several."""

    file: str
    results: list[Result] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    on: str | None = None
    seconds: float = 0.0

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == "error"]

    def refuse(self, why: object) -> "Suite":
        self.problems.append(Problem(self.file, 1, 1, "error", UNUSABLE, str(why)))
        return self


class Tally(NamedTuple):
    passed: int
    failed: int
    unchecked: int
    errors: int
    updated: int

    @classmethod
    def of(cls, suites: Sequence[Suite]) -> "Tally":
        results = [result for suite in suites for result in suite.results]
        count = [result.status for result in results].count
        errors, updated = sum(len(suite.errors) for suite in suites), sum(bool(it.changes) for it in results)
        return cls(count("passed"), count("failed"), count("unchecked"), errors, updated)
