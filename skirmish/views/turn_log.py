"""The hostiles' turns on the terminal, one after another."""

from collections.abc import Sequence

from rich.text import Text

from skirmish.dungeon.rulings import HostileTurns, Turn
from skirmish.views import terminal
from skirmish.views.text import print_explanation, step_lines
from skirmish.views.words.dungeon import each_rule_once, explain_turn, explain_turns, heroes_step
from skirmish.views.words.explanation import Explanation, Rule, Step


def print_turns(result: HostileTurns, footnotes: Sequence[str] = ()) -> None:
    explanations = list(explain_turns(result.turns))
    if len(explanations) > 1 and result.turns[0].damage is not None:
        explanations.append(_at_the_end(result))
    *earlier, last = explanations or [Explanation("There are no hostiles to take a turn.", "plain", [])]
    for told in earlier:
        print_explanation(told)
        terminal.say()
    print_explanation(last, [*_remarks(result), *footnotes])


class LiveTurns:
    """Tells each step as it is reached, so that players who are asked for a die have seen the move and the odds."""

    def __init__(self) -> None:
        self._console = terminal.console()
        self._quoted: set[Rule] = set()
        self._told = 0  # steps of the turn that is under way

    def tell(self, turn: Turn, is_over: bool) -> None:
        told = explain_turn(turn)
        steps = [*told.steps[self._told :], *[Step("Result", told.tone, told.verdict)] * is_over]
        lines = [] if self._told else [Text(terminal.safe(f"The turn of {turn.hostile}"), "bold underline")]
        lines += (line for step in each_rule_once(steps, self._quoted) for line in step_lines(self._console, step))
        self._console.print(Text("\n").join(lines), soft_wrap=True, end="\n\n" if is_over else "\n")
        self._told = 0 if is_over else len(told.steps)

    def close(self, result: HostileTurns, footnotes: Sequence[str] = ()) -> None:
        print_explanation(_at_the_end(result), footnotes)


def _at_the_end(result: HostileTurns) -> Explanation:
    return Explanation("At the end", "plain", [heroes_step(result.heroes)])


def _remarks(result: HostileTurns) -> list[str]:
    attacks = [attack for turn in result.turns for attack in turn.attacks]
    if len(attacks) > 1 and attacks[0].damage is None:
        return ["Nothing is rolled, so each attack's odds are for the wounds in the file."]
    if result.seed is None or not (attacks or any(turn.behaviour_roll for turn in result.turns)):
        return []
    has_choices = any(len(deed.choices) > 1 for turn in result.turns for deed in turn.working.deeds)
    return [f"To roll the same dice again{', or with another choice' * has_choices}, add --seed {result.seed}"]
