"""The questions of `--dice ask`. They go to standard error, which leaves standard output to the ruling."""

import sys

from skirmish.dice import AskedDice
from skirmish.views import terminal


class TypedDice(AskedDice):
    def __init__(self) -> None:
        super().__init__(self.ask)
        self.held: str | None = None  # an answer that was meant for the next question

    def ask(self, question: str) -> str | None:
        """None when the answers have ended."""
        print(terminal.safe(question), end=" ", file=sys.stderr, flush=True)
        answer = self.held or (sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else "")
        self.held = None
        if not (answer and sys.stdin.isatty()):
            print(file=sys.stderr)  # no Enter key ended the line
        return answer or None
