"""`skirmish example`."""

import os
import shlex
from importlib.resources import files

import click

from skirmish.errors import SkirmishError
from skirmish.files.io import check_name
from skirmish.text import terminal


@click.command("example")
@click.argument("file", default="scenario.yaml")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def command(file: str, force: bool) -> None:
    """Write a commented scenario to start from, in FILE or else scenario.yaml. A FILE of - prints it."""
    from skirmish.files.convert import write_scenario

    starter = files(__package__).joinpath("starter.yaml").read_text(encoding="utf-8")
    if file == "-":
        print(starter, end="")
        return
    check_name(file)
    if os.path.lexists(file) and not force:
        raise SkirmishError(f"{file} already exists; name another file, or add --force to replace it")
    write_scenario(file, starter)
    terminal.say(f"Wrote {file}. Open it in any text editor, and make it your own table.")
    terminal.say("To rule on its shot, type:")
    terminal.say()
    terminal.say(f"  skirmish shot {_quote_for_a_shell(file)} spy guard --attack pistol --svg ruling.svg")


def _quote_for_a_shell(file: str) -> str:
    if os.name == "nt":  # its command prompt knows only double quotes
        return f'"{file}"' if " " in file else file
    return shlex.quote(file)
