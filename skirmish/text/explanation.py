"""An explained ruling, and how it is printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rich.console import Console
from rich.text import Text

from skirmish.text import terminal

Source = Literal["book", "play", "ours", "house"]
# Whether it goes the attacker's way, for colour. The words always say so too.
Tone = Literal["yes", "no", "doubt", "plain"]

SOURCES: dict[Source, str] = {"book": "Rulebook", "play": "Common play", "ours": "Our reading", "house": "House rule"}


class Rule(NamedTuple):
    """A rule and whose it is. `house` is a convention that the scenario has changed."""

    source: Source
    text: str

    def __str__(self) -> str:
        return f"{SOURCES[self.source]}: {self.text}"


@dataclass(frozen=True)
class Step:
    """What one step found, any figures and remarks, and the rules that decided it."""

    title: str
    tone: Tone
    finding: str
    details: Sequence[str] = ()
    rules: Sequence[Rule] = ()


@dataclass(frozen=True)
class Explanation:
    verdict: str
    tone: Tone
    steps: Sequence[Step]


COLOURS: dict[Tone, str] = {"yes": "green", "no": "red", "doubt": "yellow", "plain": "default"}

MARGIN = 12  # for the steps' titles
NARROW = 60  # below this many columns a title has a line to itself
WIDEST = 100
HANG = 2


def print_explanation(told: Explanation, footnotes: Sequence[str] = ()) -> None:
    """Prints the verdict, and under it the steps, wrapped to fit."""
    console = terminal.make_console()
    # The verdict stays one line whatever the width, for those who copy or pipe it.
    lines = [Text(terminal.safe(told.verdict), f"bold {COLOURS[told.tone]}"), Text()]
    for step in told.steps:
        lines += format_step(console, step)
    if footnotes:
        lines.append(Text())
    lines += (Text(terminal.safe(it)) for it in footnotes)  # unwrapped, as they hold what is to be copied
    console.print(Text("\n").join(lines), soft_wrap=True)


def format_step(console: Console, step: Step) -> list[Text]:
    narrow = console.width < NARROW
    margin = HANG if narrow else MARGIN
    paragraphs = [(step.finding, COLOURS[step.tone]), *((detail, "") for detail in step.details)]
    paragraphs += [(str(rule), "dim") for rule in step.rules]
    lines = [line for text, style in paragraphs for line in _wrap_text(console, text, style, margin)]
    title = Text.assemble((terminal.safe(step.title), "bold"))
    if narrow or title.cell_len >= margin:
        return [title, *lines]
    return [title + lines[0][title.cell_len :], *lines[1:]]


def _wrap_text(console: Console, text: str, style: str, margin: int) -> Iterator[Text]:
    """Yields the wrapped lines. Those after the first hang further in, to show where each sentence starts."""
    room = max(min(console.width, WIDEST) - margin, 2 * HANG)
    whole = Text(terminal.safe(text))
    first = whole.wrap(console, room)[0]
    rest = whole.plain[len(first) :].strip()
    yield Text.assemble(" " * margin, (first.plain.rstrip(), style))
    for line in Text(rest).wrap(console, room - HANG) if rest else ():
        yield Text.assemble(" " * (margin + HANG), (line.plain.rstrip(), style))
