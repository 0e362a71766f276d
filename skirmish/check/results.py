"""When a ruling is what a case expects, and what a check finds."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, Self, TypeAlias

from skirmish.errors import Problem
from skirmish.geometry.tolerances import LENGTH

if TYPE_CHECKING:
    from skirmish.dungeon.loaded import TurnCase
    from skirmish.loading.cases import Case
    from skirmish.text.explanation import Explanation

WITHIN = 0.005  # how near a number must be to the one expected

# Stands for a key that one side does not have. It is not None, which a ruling may hold and a case may expect.
ABSENT: Any = object()

KeyPath = tuple[str | int, ...]
Plain = Mapping[str, Any]  # a ruling, or what is expected of one, in JSON's types


class Mismatch(NamedTuple):
    """`path` leads from the top of `expect` to the smallest part that differs."""

    path: KeyPath
    expected: Any
    actual: Any

    @property
    def is_reversal(self) -> bool:
        """Whether it overturns a verdict that the case expected. To find a way, or lose it, does."""
        finds_or_loses = self.path[0] in ("length", "route") and None in (self.expected, self.actual)
        return self.expected is not ABSENT and (self.path[0] not in _FIGURES or finds_or_loses)


@dataclass(frozen=True)
class Matching:
    """A game's lists that are compared otherwise than in order, by their keys.

    `leeway` is how far out the ruling itself may be, for any key whose number is not exact.
    """

    any_order: frozenset[str] = frozenset()
    must_include: frozenset[str] = frozenset()
    leeway: Mapping[str, float] = field(default_factory=dict)

    def find_mismatches(self, expected: Plain, actual: Plain, path: KeyPath = ()) -> list[Mismatch]:
        """Returns where the ruling, or the part of it at `path`, differs from what is expected."""
        mismatches: list[Mismatch] = []
        for key, value in expected.items():
            if not _is_same_scalar(value, found := actual.get(key, ABSENT), 0 if path else self.leeway.get(key, 0)):
                mismatches += self._compare((*path, key), value, found)
        return mismatches

    def _compare(self, path: KeyPath, expected: Any, actual: Any) -> Iterator[Mismatch]:
        if isinstance(expected, dict) and isinstance(actual, dict):
            # An empty mapping expects an empty one, or it could never fail. In a list it only holds a record's place.
            if expected.keys().isdisjoint(actual) and (expected or (actual and isinstance(path[-1], str))):
                yield Mismatch(path, expected, actual)
            else:
                yield from self.find_mismatches(expected, actual, path)
        elif isinstance(expected, list) and isinstance(actual, list):
            yield from self._compare_lists(path, expected, actual)
        elif not _is_same_scalar(expected, actual):
            yield Mismatch(path, expected, actual)

    def _compare_lists(self, path: KeyPath, expected: list[Any], actual: list[Any]) -> Iterator[Mismatch]:
        if path[-1] in self.must_include:
            same = set(expected) <= set(actual)
        elif path[-1] in self.any_order:
            same = sorted(expected) == sorted(actual)
        elif len(expected) != len(actual):
            same = False
        elif any(isinstance(item, dict | list) for item in expected):
            for index, pair in enumerate(zip(expected, actual, strict=True)):
                yield from self._compare((*path, index), *pair)
            return
        else:
            same = all(map(_is_same_scalar, expected, actual))
        if not same:
            yield Mismatch(path, expected, actual)


def _is_same_scalar(expected: object, actual: object, leeway: float = 0) -> bool:
    """Returns whether the two are equal, or as numbers near enough. To Python, True is 1; here it is not."""
    if isinstance(expected, bool) or isinstance(actual, bool):
        return expected is actual
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        return abs(expected - actual) <= WITHIN + leeway + LENGTH
    return not isinstance(expected, dict | list) and expected == actual


def round_as_expected(value: Any, like: Any = ABSENT) -> Any:
    """Returns a ruling's value as a case would expect it. Records in a list keep to the keys of those in `like`."""
    if isinstance(value, float):
        return round(value, 3) + 0.0  # adding drops the sign of -0.0
    if isinstance(value, dict):
        return {key: round_as_expected(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if isinstance(like, list) and (keys := {key for item in like if isinstance(item, dict) for key in item}):
        value = [{key: part for key, part in item.items() if key in keys} for item in value]
    return [round_as_expected(item) for item in value]


# What a check finds. These records are the same whichever game a case is for.


# The code of a problem that is about a whole file, or the whole run, and so has no line to show.
UNUSABLE = "unusable"

# The keys that hold figures or evidence, in either game. Every other holds a verdict.
_FIGURES = frozenset(
    {"distance", "rise", "woods", "showing", "line", "line_heights", "blocked_by", "cover_from", "close_calls"}
    | {"chances", "chances_out", "chances_if_allowed", "chance_out", "template", "seed", "length", "route", "crosses"}
    | {"silhouette", "between"}
)


AnyCase: TypeAlias = "Case | TurnCase"


class Answer(Protocol):
    """What a game makes of one case."""

    @property
    def matching(self) -> Matching: ...

    @property
    def actual(self) -> Plain:
        """The ruling as its command's JSON has it."""

    @property
    def essentials(self) -> Sequence[str]:
        """The keys that sum it up, for a case that does not say what to expect."""

    @property
    def evidence(self) -> Sequence[str]:
        """The keys that say why it is so, where there is no time for words."""

    @property
    def caveats(self) -> Sequence[tuple[str, str]]:
        """The code and the message of each thing about the case that was probably not meant."""

    def explain(self, keys: Collection[object]) -> "Explanation":
        """Returns the verdict, with only the steps that bear on these keys."""

    def draw(self) -> str: ...


def compare_case(case: AnyCase, answer: Answer) -> list[Mismatch]:
    """Returns where the answer differs from what the case expects."""
    return answer.matching.find_mismatches(case.expect or {}, answer.actual)


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """`document` is its scenario's place in the file. `changes` are what an update made of its `expect`."""

    case: AnyCase
    document: int
    answer: Answer
    mismatches: Sequence[Mismatch]
    changes: Sequence[Mismatch] = ()

    @property
    def status(self) -> Literal["passed", "failed", "unchecked"]:
        return "unchecked" if self.case.expect is None else "failed" if self.mismatches else "passed"

    @property
    def reversals(self) -> list[Mismatch]:
        return [change for change in self.changes if change.is_reversal]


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

    def refuse(self, why: object) -> Self:
        """Returns this suite, with an error added that is about the whole file."""
        self.problems.append(Problem(self.file, 1, 1, "error", UNUSABLE, str(why)))
        return self


def count_results(suites: Sequence[Suite]) -> Counter[str]:
    """Returns how many cases have each status, how many were `updated`, and how many `errors` there are."""
    results = [result for suite in suites for result in suite.results]
    errors, updated = sum(len(suite.errors) for suite in suites), sum(bool(it.changes) for it in results)
    return Counter(result.status for result in results) + Counter(errors=errors, updated=updated)
