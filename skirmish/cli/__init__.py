"""The `skirmish` command. Each subcommand is a module with a click `command`, imported only when it is run."""

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from skirmish.problems import ScenarioError, SkirmishError, suggestion
from skirmish.views import terminal
from skirmish.views.problems import say_problems

# Name: (module in this package, its line in `skirmish --help`), in the order that a newcomer needs them.
COMMANDS = {
    "example": ("example", "Write a commented scenario to start from."),
    "measure": ("measure", "Distance, arc, sight and cover to a target."),
    "shot": ("shot", "Rule on an attack step by step, and roll it."),
    "route": ("route", "Can a model get there? The shortest route."),
    "vantage": ("vantage", "Where can a model move to make an attack?"),
    "threats": ("threats", "Who can attack a model, now or after moving?"),
    "play": ("play", "Play out a file's activations, in order."),
    "hostiles": ("hostiles", "Run the hostiles' turn on a board of spaces."),
    "validate": ("validate", "Find every mistake in scenario files."),
    "matrix": ("matrix", "Who sees whom, for every pair of models."),
    "check": ("check", "Run the cases in files or a sheet, and compare the rulings."),
    "review": ("review", "Is a table fair? Exposure, firing lanes and objectives."),
    "draw": ("draw", "Draw the table, or map where models can see."),
    "import": ("import_map", "Make a scenario of a Universal VTT map."),
    "serve": ("serve", "Open the table in a browser: drag, roll, or use a photo."),
    "schema": ("schema", "Print the files' JSON Schema, for editors."),
}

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
            ctx.fail(terminal.safe(f"there is no command '{cmd_name}'; {suggestion(cmd_name, COMMANDS)}"))
        command: click.Command = import_module(f"{__name__}.{COMMANDS[cmd_name][0]}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> None:
        terminal.tolerate_any_streams()
        try:
            try:
                super().invoke(ctx)
            except SkirmishError as error:
                _report(error)
                ctx.exit(BAD_INPUT)
            finally:
                sys.stdout.flush()  # a closed pipe must show itself here, and not as Python shuts down
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except OSError as error:
            _abandon_output()
            if isinstance(error, BrokenPipeError):
                ctx.exit(PIPE_CLOSED)
            terminal.say(f"error: {error}", stderr=True)  # such as a full disk under `> ruling.txt`
            ctx.exit(BAD_INPUT)


def _abandon_output() -> None:
    """What could not be written would otherwise be tried again, noisily, as Python shuts down."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(error: SkirmishError) -> None:
    if isinstance(error, ScenarioError):
        say_problems(error.problems, stderr=True)
    else:
        terminal.say(f"error: {error}", stderr=True)


@click.group(
    "skirmish",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="New here? Start with: skirmish example",
)
@click.version_option(package_name="skirmish-referee", message="skirmish %(version)s")
def main() -> None:
    """A referee for tabletop skirmish games: exact sight, cover, range and odds."""
    _hurry()


def _hurry() -> None:
    """Most of a short run goes on importing libraries and on shutting down, so spare both what they do not need."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start threads for algebra that we never do
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for them
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
