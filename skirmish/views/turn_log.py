"""The hostiles' turns on the terminal, one after another."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import HostileTurns, Turn
from skirmish.views import terminal
from skirmish.views.text import COLOURS, print_explanation, step_lines
from skirmish.views.words.dungeon import (
    change_steps,
    each_rule_once,
    explain_turn,
    explain_turns,
    heroes_step,
    turn_in_brief,
)
from skirmish.views.words.explanation import Explanation, Rule, Step
from skirmish.views.words.figures import listed

_WIDEST_NAME = 20  # a longer one is not lined up with the others
_MOST_SLAIN = 12  # that are named


class TurnLog:
    """Every turn with its reasons, once all are over. `before` is the file's position, and `start` the turn's."""

    def __init__(self, before: Position, start: Position) -> None:
        self._changes = change_steps(before, start)
        self._console = terminal.console()

    def watch(self, turn: Turn, is_over: bool) -> None:
        """Is shown each turn as it goes."""

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        """If the file has `moved_on`, the same command would play another round."""
        self._tell_changes()
        explanations = list(explain_turns(result.turns))
        if len(explanations) > 1 and result.turns[0].damage is not None:
            explanations.append(_at_the_end(result))
        *earlier, last = explanations or [Explanation(_nobody(result), "plain", [heroes_step(result.heroes)])]
        for told in earlier:
            print_explanation(told)
            terminal.say()
        print_explanation(last, [*_remarks(result, moved_on), *footnotes])

    def _tell_changes(self) -> None:
        if self._changes:
            print_explanation(Explanation("Before their turn", "plain", self._changes))
            terminal.say()


class LiveTurnLog(TurnLog):
    """Tells each step as it is reached, so that players who are asked for a die have seen the move and the odds."""

    def __init__(self, before: Position, start: Position) -> None:
        super().__init__(before, start)
        self._quoted: set[Rule] = set()
        self._told = 0  # steps of the turn that is under way
        self._tell_changes()

    def watch(self, turn: Turn, is_over: bool) -> None:
        told = explain_turn(turn, asked=True)
        steps = [*told.steps[self._told :], *[Step("Result", told.tone, told.verdict)] * is_over]
        lines = [] if self._told else [Text(terminal.safe(f"The turn of {turn.hostile}"), "bold underline")]
        lines += (line for step in each_rule_once(steps, self._quoted) for line in step_lines(self._console, step))
        if lines:
            self._console.print(Text("\n").join(lines), soft_wrap=True, end="\n\n" if is_over else "\n")
        self._told = 0 if is_over else len(told.steps)

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        print_explanation(_at_the_end(result), footnotes)


class BriefTurnLog(TurnLog):
    """A line for each hostile. If it is `live`, each is told as soon as its turn is over."""

    def __init__(self, before: Position, start: Position, live: bool) -> None:
        super().__init__(before, start)
        self._live = live
        widths = (cell_len(terminal.safe(it.id)) for it in start.hostiles.values() if not it.off_board)
        self._margin = max((width for width in widths if width <= _WIDEST_NAME), default=0)
        if live:
            self._tell_changes()

    def watch(self, turn: Turn, is_over: bool) -> None:
        if self._live and is_over:
            self._tell(turn)

    def close(self, result: HostileTurns, footnotes: Sequence[str], moved_on: bool) -> None:
        if not self._live:
            self._tell_changes()
            for turn in result.turns:
                self._tell(turn)
        for line in [*[_nobody(result)] * (not result.turns), *_remarks(result, moved_on), *footnotes]:
            terminal.say(line)

    def _tell_changes(self) -> None:
        if self._changes:
            terminal.say(" ".join(line for step in self._changes for line in (step.finding, *step.details)))

    def _tell(self, turn: Turn) -> None:
        step = turn_in_brief(turn, asked=self._live)
        name = Text.assemble((terminal.safe(step.title), "bold"))
        gap = " " * (max(self._margin - name.cell_len, 0) + 2)
        self._console.print(Text.assemble(name, gap, (terminal.safe(step.finding), COLOURS[step.tone])), soft_wrap=True)


def _nobody(result: HostileTurns) -> str:
    slain = f": {listed(result.slain, _MOST_SLAIN)} {'are' if result.slain[1:] else 'is'} slain" if result.slain else ""
    return f"There are no hostiles to take a turn{slain}."


def _at_the_end(result: HostileTurns) -> Explanation:
    return Explanation("At the end", "plain", [heroes_step(result.heroes)])


def _remarks(result: HostileTurns, moved_on: bool) -> list[str]:
    attacks = [attack for turn in result.turns for attack in turn.attacks]
    if len(attacks) > 1 and attacks[0].damage is None:
        return ["Nothing is rolled, so each attack's odds are for the wounds in the file."]
    if result.seed is None or not (attacks or any(turn.behaviour_roll for turn in result.turns)):
        return []
    tied = [deed for turn in result.turns for deed in turn.working.deeds if deed.choices[1:]]
    if moved_on:
        advice = " To make the leader's choices, try a round without --out first, or use --dice ask."
        return [f"The seed was {result.seed}.{advice * any(not deed.chosen for deed in tied)}"]
    return [f"To roll the same dice again{', or with another choice' * bool(tied)}, add --seed {result.seed}"]
