"""The questions about an open table. Each is declared once, for the commands, cases, Python and the page.

A question's docstring is its command's help, and its fields are the arguments and flags. Rules, words and pictures are
imported only when they are wanted, so that `--help` waits for none of them, and JSON for no picture.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

from skirmish.dice import Dice
from skirmish.records import to_plain
from skirmish.tabletop.shot_options import ShotOptions, option

if TYPE_CHECKING:
    from skirmish.analysis.fairness import Review, Reviewing
    from skirmish.analysis.position_search import Threats, ThreatSearch, Vantage, VantageSearch
    from skirmish.svg.table import Backdrop
    from skirmish.tabletop.measurement import Measurement
    from skirmish.tabletop.movement import Journey, Route
    from skirmish.tabletop.position import Table
    from skirmish.tabletop.ruling import Ruling
    from skirmish.tabletop.shot import Shot
    from skirmish.text.explanation import Explanation

Working = TypeVar("Working")
Record = TypeVar("Record")
Target = str | Sequence[float]  # an id, or a point

SETTLE, PLAN = "Settle a shot or a move", "Plan a move"
_MOVES = "How many moves may come before the attack. The default is {}."


@dataclass(frozen=True)
class Answer(Generic[Working, Record]):
    """`record` is what programs are given, and `working` holds the evidence for it."""

    question: "Question[Working, Record]"
    working: Working
    record: Record

    def to_json(self) -> dict[str, Any]:
        """Returns the record as plain data."""
        return cast("dict[str, Any]", to_plain(self.record))

    def explain(self) -> "Explanation":
        """Returns the verdict and its reasons, in words."""
        return cast("Explanation", resolve_name(f"skirmish.{self.question.words}")(self.working))

    def draw(self, backdrop: "Backdrop | None" = None) -> str:
        """Returns the picture, as SVG."""
        return cast("str", resolve_name(f"skirmish.{self.question.picture}")(self.working, backdrop))


class Question(Generic[Working, Record]):
    """`listing` is its heading and its line in `skirmish --help`. `words` and `picture` name its two views."""

    listing: ClassVar[tuple[str, str]]
    words: ClassVar[str]
    picture: ClassVar[str]

    def ask(self, table: "Table") -> Answer[Working, Record]:
        """Returns the answer on this table. Raises SkirmishError if the question makes no sense there."""
        raise NotImplementedError


@dataclass(frozen=True)
class _AboutTwo(Question["Ruling", Record]):
    words, picture = "text.shot:explain", "svg.ruling:draw_ruling"

    from_: str
    to: Target

    def rule(self, table: "Table") -> "Ruling":
        """Returns the two measured, with no attack yet."""
        from skirmish.tabletop.ruling import Ruling

        attacker = table.model(self.from_)
        return Ruling(table, attacker, table.target(attacker, self.to))


@dataclass(frozen=True)
class ShotQuestion(_AboutTwo["Shot"], ShotOptions):
    """Rule on an attack by the model FROM on TO, step by step, and roll it. FILE is not changed, unless --out names it.

    TO is a model or, for an attack with a template, a piece of terrain or a point such as 10,5.

    Your own dice go in this order: the doubt die if there is doubt, and then for each target and each strike the
    defender's, the attacker's, and after a hit any damage die.

    \b
    Examples:
      skirmish shot scenario.yaml spy guard --attack pistol --no-roll
      skirmish shot scenario.yaml spy guard --attack pistol --dice 3,5
    """

    listing = SETTLE, "Rule on an attack step by step, and roll it."
    dice: Dice | None = field(default=None, kw_only=True)

    def ask(self, table: "Table") -> "Answer[Ruling, Shot]":
        ruling = self.rule(table).with_shot(self, self.dice)
        assert ruling.shot
        return Answer(self, ruling, ruling.shot)


@dataclass(frozen=True)
class MeasureQuestion(_AboutTwo["Measurement"]):
    """Distance, arc, sight and cover from the model FROM to TO, on the table that FILE describes.

    TO is a model, a piece of terrain, or a point such as 10,5.

    On a board of spaces, FROM and TO are models or spaces, the distance is in steps, and --place takes ID=SPACE.

    \b
    Examples:
      skirmish measure scenario.yaml spy guard --svg ruling.svg
      skirmish measure crypt.yaml hunter c2 --open vault
    """

    listing = SETTLE, "Give distance, arc, sight and cover."

    def ask(self, table: "Table") -> "Answer[Ruling, Measurement]":
        return Answer(self, ruling := self.rule(table), ruling.verdict)


@dataclass(frozen=True)
class RouteQuestion(Question["Journey", "Route"]):
    """Can MODEL get to TO? The cheapest route for its base, round things and over them.

    TO is a model or a piece of terrain to touch, an objective to stand on, or a point such as 10,5 for its centre. A
    third number is the height of its feet.

    \b
    Example:
      skirmish route scenario.yaml spy guard --svg route.svg
    """

    listing = SETTLE, "Say whether a model can get there, and by what route."
    words, picture = "text.route:explain_route", "svg.moves:draw_route"
    model: str
    to: Target

    def ask(self, table: "Table") -> "Answer[Journey, Route]":
        from skirmish.tabletop.movement import Journey

        working = Journey(table, table.model(self.model), self.to)
        return Answer(self, working, working.route)


@dataclass(frozen=True)
class VantageQuestion(Question["VantageSearch", "Vantage"]):
    """Where can the model FROM move to attack TO? The nearest spot, and the best.

    TO is a model or, for an attack with a template, a piece of terrain or a point such as 10,5.

    \b
    Example:
      skirmish vantage scenario.yaml spy guard --attack pistol --svg spots.svg
    """

    listing = PLAN, "Find where to stand for a shot."
    words, picture = "text.route:explain_vantage", "svg.moves:draw_vantage"
    from_: str
    to: Target
    _: KW_ONLY
    attack: str | None = option(None, "Which attack, if the model has several.")
    moves: int = option(1, _MOVES.format(1))

    def ask(self, table: "Table") -> "Answer[VantageSearch, Vantage]":
        from skirmish.analysis.position_search import VantageSearch

        attack = ShotOptions(attack=self.attack).attack  # which checks it
        working = VantageSearch(table, table.model(self.from_), self.to, attack, self.moves)
        return Answer(self, working, working.vantage)


@dataclass(frozen=True)
class ThreatsQuestion(Question["ThreatSearch", "Threats"]):
    """Who can attack MODEL, from where they stand or after moving, and at what odds?

    \b
    Examples:
      skirmish threats scenario.yaml spy
      skirmish threats scenario.yaml spy --moves 1 --place spy=10,5 --svg threats.svg
    """

    listing = PLAN, "Say who can attack a model."
    words, picture = "text.route:explain_threats", "svg.moves:draw_threats"
    model: str
    _: KW_ONLY
    moves: int = option(0, _MOVES.format(0))

    def ask(self, table: "Table") -> "Answer[ThreatSearch, Threats]":
        from skirmish.analysis.position_search import ThreatSearch

        working = ThreatSearch(table, table.model(self.model), self.moves)
        return Answer(self, working, working.threats)


@dataclass(frozen=True)
class ReviewQuestion(Question["Reviewing", "Review"]):
    """Whether the table is fair to each side. `progress` is told what share has been done."""

    words, picture = "text.fairness:explain_review", "svg.moves:draw_review"

    step: float = 1
    progress: Callable[[float], None] | None = None

    def ask(self, table: "Table") -> "Answer[Reviewing, Review]":
        from skirmish.analysis.fairness import Reviewing

        working = Reviewing(table, self.step, self.progress)
        return Answer(self, working, working.review)


# Each of these is a command. A review has one of its own, which takes several files.
QUESTIONS: dict[str, type[Question[Any, Any]]] = {
    "shot": ShotQuestion,
    "measure": MeasureQuestion,
    "route": RouteQuestion,
    "vantage": VantageQuestion,
    "threats": ThreatsQuestion,
}
