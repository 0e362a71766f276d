"""Running the cases of a board of spaces."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from skirmish.cases.matching import Matching
from skirmish.dice import dice_from
from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import Turn
from skirmish.dungeon.turns import take_turns
from skirmish.loading.dungeon.cases import TurnCase
from skirmish.problems import SkirmishError
from skirmish.records import to_plain


@dataclass(frozen=True, slots=True)
class TurnAnswer:
    matching: ClassVar[Matching] = Matching(any_order=frozenset({"ends", "targets"}))

    turn: Turn
    actual: Mapping[str, Any]
    left_over: Sequence[str]

    @property
    def essentials(self) -> list[str]:
        turn = self.turn
        wanted = {"action": turn.behaviour_roll, "ends": True, "targets": True, "damage": turn.damage is not None}
        return [key for key, is_wanted in (wanted | {"heroes": turn.damage}).items() if is_wanted]

    @property
    def caveats(self) -> list[tuple[str, str]]:
        return [("unused-dice", f"dice left over and not used: {', '.join(self.left_over)}")] if self.left_over else []


def rule_on(position: Position, cases: Sequence[TurnCase]) -> Iterator[tuple[TurnCase, TurnAnswer | SkirmishError]]:
    for case in cases:
        dice, choose = dice_from(case.dice, case.seed), {case.hostile: case.choose} if case.choose else None
        try:
            if (arranged := case.set_up(position)).hostiles[case.hostile].off_board:
                raise SkirmishError(f"'{case.hostile}' is slain, so it takes no turn; give it 'hurt: 0' under 'place'")
            result = take_turns(arranged, [case.hostile], case.action, choose, dice)
        except SkirmishError as error:
            yield case, error
        else:
            actual = to_plain(result.turns[0]) | {"heroes": to_plain(result.heroes)}
            yield case, TurnAnswer(result.turns[0], actual, result.unused_dice)
