"""What every game's scenario has once it is read."""

from dataclasses import dataclass, field

from skirmish.document.source import Source
from skirmish.document.tree import Node
from skirmish.problems import Problem


@dataclass(frozen=True, kw_only=True)
class Findings:
    """`problems` are in the order of the file."""

    source: Source = field(repr=False)
    problems: tuple[Problem, ...] = ()

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == "error"]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == "warning"]


@dataclass(frozen=True, kw_only=True)
class Loaded(Findings):
    """`document` is its place among the file's scenarios, counted from 0, as `splice` takes it."""

    root: Node = field(repr=False)
    document: int = 0
