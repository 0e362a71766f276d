"""Answering the cases of a board of spaces."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

from skirmish.check.results import Matching, Plain
from skirmish.dice import make_dice
from skirmish.dungeon.loaded import TurnCase
from skirmish.dungeon.position import Position
from skirmish.dungeon.turns import Turn, take_turns
from skirmish.errors import SkirmishError
from skirmish.records import to_plain

if TYPE_CHECKING:
    from skirmish.text.explanation import Explanation

# The keys that each step accounts for.
_KEYS = {
    "Action": {"action", "behaviour_roll"},
    **{title: {"ends", "targets", "target", "route"} for title in ("Hero", "Move")},
    **{title: {"chances", "chance_out"} for title in ("Odds", "In all")},
    **{title: {"attacks", "damage", "heroes"} for title in ("Roll", "Wounds")},
}


@dataclass(frozen=True, slots=True)
class TurnAnswer:
    matching: ClassVar[Matching] = Matching(any_order=frozenset({"ends", "targets"}))
    evidence: ClassVar[tuple[str, ...]] = ("route",)

    turn: Turn
    actual: Plain
    left_over: Sequence[str]

    @property
    def essentials(self) -> list[str]:
        turn = self.turn
        wanted = {"action": turn.behaviour_roll, "ends": True, "targets": True, "damage": turn.damage is not None}
        return [key for key, is_wanted in (wanted | {"heroes": turn.damage}).items() if is_wanted]

    @property
    def caveats(self) -> list[tuple[str, str]]:
        return [("unused-dice", f"dice left over and not used: {', '.join(self.left_over)}")] if self.left_over else []

    def explain(self, keys: Collection[object]) -> "Explanation":
        from skirmish.dungeon.text import explain_turn  # words and pictures are slow to import, and only for failures

        told = explain_turn(self.turn)
        return replace(told, steps=[step for step in told.steps if not _KEYS.get(step.title, set()).isdisjoint(keys)])

    def draw(self) -> str:
        from skirmish.dungeon.svg import draw_turns

        return draw_turns(self.turn.working.before, [self.turn])


def rule_on_cases(
    position: Position, cases: Sequence[TurnCase]
) -> Iterator[tuple[TurnCase, TurnAnswer | SkirmishError]]:
    """Yields each case with its hostile's turn, or with the reason that it can have none."""
    for case in cases:
        dice, choose = make_dice(case.dice, case.seed), {case.hostile: case.choose} if case.choose else None
        try:
            if (arranged := case.set_up(position)).hostiles[case.hostile].off_board:
                raise SkirmishError(f"'{case.hostile}' is slain, so it takes no turn; give it 'hurt: 0' under 'place'")
            result = take_turns(arranged, [case.hostile], case.action, choose, dice)
        except SkirmishError as error:
            yield case, error
        else:
            actual = to_plain(result.turns[0]) | {"heroes": to_plain(result.heroes)}
            yield case, TurnAnswer(result.turns[0], actual, result.unused_dice)
