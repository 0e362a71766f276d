"""The flags that several commands share, and the prompts of `--dice ask`."""

import sys
from collections.abc import Callable, Sequence
from functools import reduce, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skirmish.dice import AskedDice, Dice, GivenDice, SeededDice, make_seed
from skirmish.errors import Problem, SkirmishError
from skirmish.text import terminal

if TYPE_CHECKING:
    from skirmish.scenario import Scenario


class TypedDice(AskedDice):
    """The questions of `--dice ask`. They go to standard error, which leaves standard output to the ruling."""

    def __init__(self) -> None:
        super().__init__(self.ask)
        self.held: str | None = None  # an answer that was meant for the next question

    def ask(self, question: str) -> str | None:
        """Returns the line that is typed, or None when the answers have ended."""
        print(terminal.safe(question), end=" ", file=sys.stderr, flush=True)
        answer = self.held or (sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else "")
        self.held = None
        if not (answer and sys.stdin.isatty()):
            print(file=sys.stderr)  # no Enter key ended the line
        return answer or None


# The rules and the loader are imported inside the functions, so that `--help` does not wait for them.

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
Overrides = dict[str, Any]

MOST_WARNINGS = 3


def combine_options(*options: Decorator) -> Decorator:
    """Returns several of click's decorators as one, listed in `--help` in this order."""
    return lambda function: reduce(lambda decorated, option: option(decorated), reversed(options), function)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
svg_option = click.option("--svg", metavar="FILE", help="Draw the ruling in this .svg or .png file.")
junit_option = click.option("--junit", metavar="FILE", help="Write a JUnit XML report, for continuous integration.")
sight_from_option = click.option("--sight-from", metavar="eye|base", help="Where sight lines start.")
tolerance_option = click.option(
    "--tolerance", metavar="LENGTH", help="How far out the measurements may be, such as 0.1 or 2mm."
)
out_options = combine_options(
    click.option("-o", "--out", metavar="FILE", help="Save the position that results, as a scenario."),
    click.option("--force", is_flag=True, help="Let --out replace a file other than the one that is read."),
)
door_options = combine_options(
    click.option("--open", "opened", metavar="DOOR", multiple=True, help="First open a door of a board of spaces."),
    click.option("--close", "closed", metavar="DOOR", multiple=True, help="First close one."),
)
dice_options = combine_options(  # to pass on to `choose_dice`
    click.option("--dice", metavar="3,5|ask", multiple=True, help="Your own dice in order, or ask for each."),
    click.option("--seed", metavar="N", type=int, help="Roll the same dice as the run that printed this seed."),
    click.option("--no-roll", is_flag=True, help="Give the odds, and roll nothing."),
)


def table_options(function: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `overrides`, to pass on to `open_scenario`."""

    @sight_from_option
    @tolerance_option
    @click.option("--place", metavar="ID=X,Y[,FACING]", multiple=True, help="Move a model for this run only.")
    @click.option("--stand", metavar="ID=PIECE", multiple=True, help="Stand a model on a piece that is under it.")
    @wraps(function)
    def with_overrides(**given: Any) -> None:
        function(overrides={key: given.pop(key) for key in ("sight_from", "tolerance", "place", "stand")}, **given)

    return with_overrides


def make_door_error(file: str, opened: Sequence[str]) -> SkirmishError:
    """Returns the error for `--open` or `--close` on an open table."""
    flag = "--open" if opened else "--close"
    return SkirmishError(f"{file} is an open table, and {flag} is for a board of spaces; set the door's 'open' there")


def open_scenario(file: str, overrides: Overrides) -> "Scenario":
    """Returns the file's one scenario, and mentions its warnings on standard error."""
    from skirmish.loading.read import load_scenario
    from skirmish.scenario import Scenario

    loaded = load_scenario(file, **overrides)
    mention_warnings(loaded.warnings)
    return Scenario(loaded)


def mention_warnings(warnings: Sequence[Problem]) -> None:
    """Prints the first few, a line each, so that they do not bury the ruling."""
    for warning in warnings[:MOST_WARNINGS]:
        terminal.say(str(warning), stderr=True)
    if rest := warnings[MOST_WARNINGS:]:
        terminal.say(f"... and {len(rest)} more; to see them all, run: skirmish validate {rest[0].file}", stderr=True)


def mention_unusable_background(name: str | None, folder: Path) -> None:
    if name is not None:
        from skirmish.svg.bitmaps import read_background

        try:
            read_background(name, folder)
        except SkirmishError as error:
            terminal.say(f"warning: {error}", stderr=True)


def choose_dice(dice: Sequence[str], seed: int | None, no_roll: bool) -> Dice | None:
    """Returns the dice that the flags ask for. With none of them, a fresh seed."""
    flags = {"--dice": bool(dice), "--seed": seed is not None, "--no-roll": no_roll}
    if len(given := [flag for flag, used in flags.items() if used]) > 1:
        raise SkirmishError(f"{' and '.join(given)} each say how to roll; give only one of them")
    if no_roll:
        return None
    if not dice:
        return SeededDice(make_seed() if seed is None else seed)
    faces = ",".join(dice).replace(",", " ").split()
    return TypedDice() if [face.lower() for face in faces] == ["ask"] else GivenDice(faces)


def mention_unused_dice(dice: Dice | None) -> None:
    if dice and dice.left_over:
        terminal.say(f"warning: dice left over and not used: {', '.join(dice.left_over)}", stderr=True)
