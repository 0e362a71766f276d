"""The ruling of a case on a board of spaces, in words and as a picture."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skirmish.cases.dungeon import TurnAnswer

# The keys that each step accounts for.
_KEYS = {
    "Action": {"action", "behaviour_roll"},
    **{title: {"ends", "targets", "target", "route"} for title in ("Hero", "Move")},
    **{title: {"chances", "chance_out"} for title in ("Odds", "In all")},
    **{title: {"attacks", "damage", "heroes"} for title in ("Roll", "Wounds")},
}


@dataclass(frozen=True)
class TurnAccount:
    answer: "TurnAnswer"

    def reasons(self, keys: Collection[object]) -> list[str]:
        """The verdict, and then the steps that bear on these keys."""
        from skirmish.views.words.dungeon import explain_turn

        told = explain_turn(self.answer.turn)
        steps = (step for step in told.steps if not _KEYS.get(step.title, set()).isdisjoint(keys))
        return [told.verdict, *(" ".join([f"{step.title}:", step.finding, *step.details]) for step in steps)]

    def in_brief(self) -> dict[str, object]:
        return {key: self.answer.actual[key] for key in (*self.answer.essentials, "route")}

    def picture(self) -> str:
        from skirmish.views.pictures.dungeon import turns_picture

        return turns_picture(self.answer.turn.working.before, [self.answer.turn])
