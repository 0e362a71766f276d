"""Collecting a scenario's mistakes, so that one run tells each of them once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from skirmish.errors import Check, Problem, find_nearest, list_first
from skirmish.files.io import Source
from skirmish.files.yaml_parser import Mistake
from skirmish.files.yaml_tree import Node, Unreadable, as_word, get_values

Spot = tuple[float, float] | None

_LINES_LISTED = 6


class Misnomer(NamedTuple):
    """A name that nothing has, and the id that is nearest to it. Both are quoted; `label` is where that id is given."""

    name: str
    nearest: str
    label: Node
    needs_use: bool  # as a profile does, which is pointless unless it is named


def _blame_either_spelling(first: Mistake, misnomer: Misnomer, lines: str, source: Source) -> Mistake:
    """Returns one finding for all the uses of a wrong name, which allows that the slip may be in the id."""
    name, nearest, label, needs_use = misnomer
    first = replace(first, what=f"there is no {name}, which is named on {lines}")
    if needs_use:
        return replace(first, node=label, advice=f"did you mean that here, and not {nearest}? Spell them alike")
    return replace(first, advice=f"did you mean {nearest}, on line {source.where(label.start).line}? Spell them alike")


def _format_lines(numbers: Sequence[int]) -> str:
    *some, last = map(str, numbers)
    if len(numbers) > _LINES_LISTED:
        some, last = some[: _LINES_LISTED - 1], f"{len(numbers) - _LINES_LISTED + 1:,} more"
    return f"lines {', '.join(some)} and {last}" if some else f"line {last}"


_COMPARISONS = 100_000  # spent on "did you mean" in one scenario, or thousands of wrong names would take minutes

UNKNOWN_ID = Check(
    "unknown-id",
    "No model, piece, door, zone, objective, profile or attack has this id. In an id, capitals count. A wrong name "
    "that is used several times is told once, with its other lines. If it resembles an id that nothing names, the "
    "slip may be in that id: the message points at it if it is a profile or an attack, and otherwise gives its line.",
    topic="ids",
    example="models: {guard: {at: [9, 12]}, spy: {at: [8, 12], touching: «gaurd→guard»}}",
    once_per_name=True,
)


class Report:
    """The findings so far. `failures` counts the errors, even those that are not told because their cause has been."""

    def __init__(self) -> None:
        self.findings: list[Mistake] = []
        self.failures = 0
        self.owners: dict[Node, str] = {}  # the id that a node stands under, for a message about it
        self.in_use: set[Node] = set()  # the ids that are named rightly, each where it is given
        self._misnomers: dict[Mistake, Misnomer] = {}
        self._comparisons = 0
        self._nearest: dict[tuple[str, tuple[str, ...]], str | None] = {}

    def tell(
        self, node: Node, check: Check, what: str, advice: str = "", *, spot: Spot = None, or_in_a_file: str = ""
    ) -> None:
        """Records an error or a warning at the node. An error at an unreadable node is only counted."""
        if check.level == "error":
            self.failures += 1
            if isinstance(node, Unreadable):
                return
        self.findings.append(Mistake(node, check, what, advice, spot, or_in_a_file))

    def problems(self, source: Source, *, in_a_file: bool = True) -> list[Problem]:
        """Returns the findings as problems with their lines and columns, each told once."""
        problems = []
        for it in self._merge_repeats(source):
            advice = f"{it.advice}, or {it.or_in_a_file}" if in_a_file and it.or_in_a_file else it.advice
            problems.append(replace(it, advice=advice).locate(source))
        return problems

    def _merge_repeats(self, source: Source) -> Iterator[Mistake]:
        """Yields each mistake once. An id that is never named rightly may itself be the slip."""
        alike: dict[object, dict[int, Mistake]] = defaultdict(dict)
        for found in self.findings:
            same: object = (found.check.code, found.message, None if found.check.once_per_name else found.node.start)
            if (misnomer := self._misnomers.get(found)) and misnomer.label not in self.in_use:
                same = misnomer
            alike[same][found.node.start] = found  # once, however many aliases lead to it
        for same, by_start in alike.items():
            first = by_start[min(by_start)]
            lines = sorted({source.where(start).line for start in by_start})
            if isinstance(same, Misnomer) and len(by_start) > 1:
                yield _blame_either_spelling(first, same, _format_lines(lines), source)
            elif len(lines) > 1:
                also = f" (also on {_format_lines(lines[1:])})"
                what, advice = (first.what, first.advice + also) if first.advice else (first.what + also, "")
                yield replace(first, what=what, advice=advice)
            else:
                yield first

    def nearest(self, word: str, choices: Collection[str]) -> str | None:
        """Returns the choice that the word most resembles; None if none does, or the comparisons are all spent."""
        if self._comparisons > _COMPARISONS:
            return None
        if (question := (word, tuple(choices))) not in self._nearest:
            self._comparisons += len(choices)
            self._nearest[question] = find_nearest(word, choices, key=lambda name: as_word(name[:80]))
        return self._nearest[question]

    def offer(self, word: str, choices: Collection[str]) -> str:
        """Returns advice that offers the nearest choice, or else lists the choices."""
        if near := self.nearest(word, choices):
            return f"did you mean {quoted(near)}?"
        return f"choose from {list_first(choices)}" if choices else "the scenario has none, so add it"

    def check_id(self, node: Node, name: str, names: Mapping[str, Node] | None, what: str) -> bool:
        """Returns whether the name is among these, and reports it if not. None is a section reported as unreadable."""
        if names is None:
            self.failures += 1
        elif name in names:
            self.in_use.add(names[name])
        else:
            message, advice = f"there is no {what} {quoted(name)}", self.offer(name, names)
            self.tell_unknown(node, name, names, message, advice, needs_use=what in ("attack", "profile"))
        return names is not None and name in names

    def tell_unknown(
        self, node: Node, name: str, ids: Mapping[str, Node], what: str, advice: str, *, needs_use: bool = False
    ) -> None:
        """Reports a name that is not among these ids, each of which comes with where it is given."""
        self.tell(node, UNKNOWN_ID, what, advice)
        if (near := self.nearest(name, ids)) and not isinstance(node, Unreadable):
            self._misnomers[self.findings[-1]] = Misnomer(quoted(name), quoted(near), ids[near], needs_use)


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


Step = TypeVar("Step", bound=Hashable)

SELF_REFERENCE = Check(
    "self-reference",
    "A model cannot target, face, touch or be measured from itself.",
    topic="ids",
    example="models: {spy: {at: [4, 12]}}\ncases: [{from: spy, to: «spy→[9, 12]»}]",
)


def sort_topologically(
    steps: Iterable[Step], needs: Callable[[Step], Iterable[Step]], on_loop: Callable[[list[Step]], None]
) -> Iterator[Step]:
    """Yields each step once, after those that it needs and otherwise in the order given. A chain may be any length."""
    done: set[Step] = set()
    for first in steps:
        waiting = {} if first in done else {first: iter(needs(first))}
        while waiting:
            step = next(reversed(waiting))
            need = next((need for need in waiting[step] if need not in done), None)
            if need is None:
                waiting.popitem()
                done.add(step)
                yield step
            elif need in waiting:
                chain = list(waiting)
                on_loop(chain[chain.index(need) :])
            else:
                waiting[need] = iter(needs(need))


LOOP = Check(
    "loop",
    "Pieces or zones are copies of each other, pieces stand on each other, or models are measured from each other, "
    "with nothing to start from.",
    topic="ids",
    example="terrain: {hut: {copy: shed, shift: [8, 0]}, shed: {«copy: hut→kind: building, rect: {at: [5, 5], size: "
    "[4, 4]}»}}",
)


def format_loop(names: Iterable[str]) -> str:
    """Returns the names as a loop, as in `a -> b -> a`."""
    once = list(dict.fromkeys(names))
    return " -> ".join([*(once if len(once) <= 6 else [*once[:5], "..."]), once[0]])


@dataclass(frozen=True, kw_only=True)
class Findings:
    """A file's text, and its problems in the order of the file."""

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
    """A scenario once it is read. `document` is its place among the file's, counted from 0, as `splice` takes it."""

    root: Node = field(repr=False)
    document: int = 0

    def holds(self, node: Node, problem: Problem) -> bool:
        """Returns whether the problem is somewhere in this part of its text."""
        place = problem.file, problem.line, problem.column
        return self.source.where(node.start) <= place <= self.source.where(node.end)

    def errors_outside(self, *sections: str) -> list[Problem]:
        """Returns the errors that are in none of these sections."""
        nodes = get_values(self.root, *sections)
        return [error for error in self.errors if not any(self.holds(node, error) for node in nodes)]
