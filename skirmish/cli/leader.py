"""Asking for the leader's choices, between the dice of `--dice ask`."""

import sys
from contextlib import suppress

from skirmish.cli.options import TypedDice
from skirmish.dungeon.model import RESULTS
from skirmish.dungeon.text import describe_options, write_question
from skirmish.dungeon.turns import Tie, read_choice
from skirmish.errors import SkirmishError

Answer = tuple[str | None, str | None]


def ask_the_leader(dice: TypedDice, tie: Tie) -> Answer:
    """Returns the chosen space and hero. A piped die, like no answer, leaves the choice to the default."""
    asking = write_question(tie)
    while text := (dice.ask(asking) or "").strip():
        if not sys.stdin.isatty() and (text.lower() in RESULTS or text.isdecimal()):
            dice.held = text
            break
        if answer := _read_answer(tie, text):
            return answer
        asking = f"'{text}' is no legal choice. Type {describe_options(tie)}:"
    return None, None


def _read_answer(tie: Tie, text: str) -> Answer | None:
    """Returns a legal choice, typed as it would follow `--choose`, with or without the hostile's id; or None."""
    for typed in (text, text.removeprefix("--choose").strip().removeprefix(f"{tie.hostile}=")):
        with suppress(SkirmishError):
            choice = read_choice(tie.position, typed)
            (space, *more), (hero, *others) = choice.spaces or [None], choice.heroes or [None]
            if not (more or others) and tie.allows(space, hero):
                return space, hero
    return None
