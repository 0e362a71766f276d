"""What every game's scenario has once it is read."""

from dataclasses import dataclass, field

from skirmish.document.source import Source
from skirmish.document.tree import Node, under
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

    def holds(self, node: Node, problem: Problem) -> bool:
        """Whether the problem is somewhere in this part of its text."""
        place = problem.file, problem.line, problem.column
        return self.source.where(node.start) <= place <= self.source.where(node.end)

    def errors_outside(self, *sections: str) -> list[Problem]:
        nodes = under(self.root, *sections)
        return [error for error in self.errors if not any(self.holds(node, error) for node in nodes)]
