"""Collecting a scenario's mistakes, so that one run tells them all."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from skirmish.document.parser import Mistake
from skirmish.document.source import Source
from skirmish.document.spelling import as_word
from skirmish.document.tree import Node, Unreadable
from skirmish.loading.repeats import Finding, Misnomer, Spot, each_once
from skirmish.problems import Check, Problem, find_nearest, list_first

_COMPARISONS = 100_000  # spent on "did you mean" in one scenario, or thousands of wrong names would take minutes

UNKNOWN_ID = Check(
    "unknown-id",
    "No model, piece, door, zone, objective, profile or attack has this id. In an id, capitals count. A wrong name "
    "that is used several times is told once, with its other lines. If it resembles an id that nothing names, the "
    "slip may be in that id: the message points at it if it is a profile or an attack, and otherwise gives its line.",
    topic="ids",
    wrong="models: {guard: {at: [9, 12]}, spy: {at: [8, 12], touching: gaurd}}",
    mend=("gaurd", "guard"),
    once_per_name=True,
)


class Report:
    """`failures` counts the errors, even those that are not told because their cause has been."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.failures = 0
        self.owners: dict[Node, str] = {}  # the id that a node stands under, for a message about it
        self._in_use: set[Node] = set()
        self._comparisons = 0
        self._nearest: dict[tuple[str, tuple[str, ...]], str | None] = {}

    def tell(
        self, node: Node, check: Check, what: str, advice: str = "", *, spot: Spot = None, or_in_a_file: str = ""
    ) -> None:
        if check.level == "error":
            self.failures += 1
            if isinstance(node, Unreadable):
                return
        self.findings.append(Finding(node, check, what, advice, or_in_a_file, spot))

    def add(self, mistake: Mistake) -> None:
        self.tell(mistake.node, mistake.check, mistake.what, mistake.advice)

    def problems(self, source: Source, *, in_a_file: bool = True) -> list[Problem]:
        def located(it: Finding) -> Problem:
            advice = f"{it.advice}, or {it.or_in_a_file}" if in_a_file and it.or_in_a_file else it.advice
            problem = source.problem(it.node.start, it.node.end, it.check.level, it.check.code, it.what, advice)
            return replace(problem, spot=it.spot)

        return list(map(located, each_once(self.findings, self._in_use, source)))

    def nearest(self, word: str, choices: Collection[str]) -> str | None:
        if self._comparisons > _COMPARISONS:
            return None
        if (question := (word, tuple(choices))) not in self._nearest:
            self._comparisons += len(choices)
            self._nearest[question] = find_nearest(word, choices, key=lambda name: as_word(name[:80]))
        return self._nearest[question]

    def offer(self, word: str, choices: Collection[str]) -> str:
        """A sentence's tail: the nearest choice, or else the choices."""
        if near := self.nearest(word, choices):
            return f"did you mean {quoted(near)}?"
        return f"choose from {list_first(choices)}" if choices else "the scenario has none, so add it"

    def knows(self, node: Node, name: str, names: Mapping[str, Node] | None, what: str) -> bool:
        """Whether the name is among these. None stands for a section that is already reported as unreadable."""
        if names is None:
            self.failures += 1
        elif name in names:
            self._in_use.add(names[name])
        else:
            message, advice = f"there is no {what} {quoted(name)}", self.offer(name, names)
            self.unknown(node, name, names, message, advice, needs_use=what in ("attack", "profile"))
        return names is not None and name in names

    def unknown(
        self, node: Node, name: str, ids: Mapping[str, Node], what: str, advice: str, *, needs_use: bool = False
    ) -> None:
        """A name that is not among these ids, each of which comes with where it is given."""
        self.tell(node, UNKNOWN_ID, what, advice)
        if (near := self.nearest(name, ids)) and not isinstance(node, Unreadable):
            misnomer = Misnomer(quoted(name), quoted(near), ids[near], needs_use)
            self.findings[-1] = self.findings[-1]._replace(misnomer=misnomer)


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"
