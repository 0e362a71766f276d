"""The `skirmish` command as pip installs it, run in this process."""

import io
import json
import re
import shlex
from importlib.metadata import entry_points

import click
from click.testing import CliRunner

main = entry_points(group="console_scripts")["skirmish"].load()
COMMANDS = main.list_commands(click.Context(main))


def run(*arguments, **options):
    """Returns click's result. One string is split as a shell would split it. Options are those of `invoke`."""
    words = shlex.split(arguments[0]) if len(arguments) == 1 else list(map(str, arguments))
    return CliRunner().invoke(main, words, catch_exceptions=False, **options)


def run_json(*arguments, **options):
    """Returns what the command prints with --json."""
    words = shlex.split(arguments[0]) if len(arguments) == 1 else arguments
    result = run(*words, "--json", **options)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


def groups_in(help_text):
    """The commands under each heading of `--help`."""
    sections = re.findall(r"^(\w.*):\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return {title: re.findall(r"^  (\w+)", rows, re.MULTILINE) for title, rows in sections if title != "Options"}


class Keyboard(io.BytesIO):
    """An `input` for `run`, which calls `answer` for each line that the command waits for."""

    def __init__(self, answer):
        super().__init__()
        self.answer = answer

    def readline(self, size=-1):
        return f"{self.answer()}\n".encode()
