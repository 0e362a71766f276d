"""The `skirmish` command as pip installs it, run in this process."""

import json
import shlex
from importlib.metadata import entry_points

from click.testing import CliRunner

main = entry_points(group="console_scripts")["skirmish"].load()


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
