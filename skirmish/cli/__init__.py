"""The `skirmish` command. A subcommand is a question, or a module with a click `command` that is imported when run."""

import atexit
import gc
import os
import re
import sys
from contextlib import suppress
from importlib import import_module

import click

from skirmish.errors import ScenarioError, SkirmishError, suggest_name
from skirmish.questions import PLAN, QUESTIONS, SETTLE
from skirmish.text import terminal

# What a person wants to do: {command: its line in `skirmish --help`}, in the order that a newcomer needs them.
GROUPS = {
    "Start a table": {
        "example": "Write a commented file to type your table into.",
        "serve": "Drag a table together in a browser, or from a photo.",
        "import": "Read a Universal VTT map, or a cast of profile cards.",
    },
    **{
        heading: {name: it.listing[1] for name, it in QUESTIONS.items() if it.listing[0] == heading}
        for heading in (SETTLE, PLAN)
    },
    "Play a turn": {
        "play": "Play out a file's activations.",
        "hostiles": "Run the hostiles' turn on a board of spaces.",
    },
    "Study a table": {
        "draw": "Draw it, map who can see where, or print a sheet to build it from.",
        "matrix": "List who sees whom.",
        "review": "Say whether it is fair to each side.",
    },
    "Check your files": {
        "validate": "Find every mistake in a file.",
        "check": "See that agreed rulings still hold.",
        "schema": "Help a text editor to check a file as you type.",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]
# A command's module has its name, unless Python has taken that.
_MODULES = {"import": "importing"}

BAD_INPUT = 2
# As a shell reports a program that the signal ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(click.Group):
    """Finds the subcommands, and is the one place where errors become messages and exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(terminal.safe(f"there is no command '{cmd_name}'; {suggest_name(cmd_name, COMMANDS)}"))
        if cmd_name in QUESTIONS:
            from skirmish.cli.asking import build_command

            return build_command(cmd_name)
        command: click.Command = import_module(f"{__name__}.{_MODULES.get(cmd_name, cmd_name)}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for purpose, group in GROUPS.items():
            with formatter.section(purpose):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in group.items()])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        formatter.write_text("New here? Start with: skirmish example")
        formatter.write_text("To learn about one command: skirmish shot --help")

    def invoke(self, ctx: click.Context) -> None:
        terminal.tolerate_any_streams()
        try:
            try:
                super().invoke(ctx)
            except click.UsageError as error:
                if re.match(r"Got unexpected extra arguments? \([\d., ]+\)", error.message):
                    raise click.UsageError(f"{error}; join numbers with commas, as in 3,5", error.ctx) from None
                raise
            except ScenarioError as error:
                terminal.say_problems(error.problems, stderr=True)
                ctx.exit(BAD_INPUT)
            except SkirmishError as error:
                terminal.say(f"error: {error}", stderr=True)
                ctx.exit(BAD_INPUT)
            finally:
                sys.stdout.flush()  # a closed pipe must show itself here, and not as Python shuts down
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except OSError as error:
            with suppress(OSError):  # what could not be written would be tried again, noisily, as Python shuts down
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(PIPE_CLOSED)
            terminal.say(f"error: {error}", stderr=True)  # such as a full disk under `> ruling.txt`
            ctx.exit(BAD_INPUT)


@click.group("skirmish", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="skirmish-referee", message="skirmish %(version)s")
def main() -> None:
    """A referee for tabletop skirmish games: exact sight, cover, range and odds."""
    # Most of a short run goes on importing libraries and shutting down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads for algebra that we never do
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for them
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
