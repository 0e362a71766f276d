"""A played game on the terminal, an action at a time."""

from collections.abc import Iterable
from dataclasses import replace

from rich.text import Text

from skirmish.table.played import Entry, Game
from skirmish.table.position import Table
from skirmish.views import terminal
from skirmish.views.text import step_lines
from skirmish.views.words import Step, rules
from skirmish.views.words.battle import action_steps, heading, standing_steps


class BattleLog:
    def __init__(self, start: Table) -> None:
        self._start = start
        self._console = terminal.console()
        self._activation = 0
        self._begun = False
        self._any_refused = False

    def tell(self, entry: Entry) -> None:
        if entry.activation != self._activation:
            self._activation = entry.activation
            self._heading(heading(entry))
        first, *rolls = action_steps(entry)
        if entry.result.reason and not self._any_refused:  # once is enough
            self._any_refused = True
            first = replace(first, rules=[*first.rules, rules.FREE_ACTION])
        self._steps([first, *rolls])

    def close(self, game: Game) -> None:
        self._heading("At the end" if game.log else "There are no activations to play, so this is how things stand")
        self._steps(standing_steps(self._start, game))

    def _heading(self, text: str) -> None:
        if self._begun:
            self._console.print()
        elif self._start.name:
            self._console.print(Text(terminal.safe(self._start.name), "bold"), end="\n\n", soft_wrap=True)
        self._begun = True
        self._console.print(Text(terminal.safe(text), "bold underline"), soft_wrap=True)

    def _steps(self, steps: Iterable[Step]) -> None:
        if lines := [line for step in steps for line in step_lines(self._console, step)]:
            self._console.print(Text("\n").join(lines), soft_wrap=True)
