"""`skirmish schema`: the files' JSON Schema."""

import json

import click

from skirmish.cli import outputs
from skirmish.files.io import write_whole
from skirmish.text import terminal


@click.command("schema")
@click.option("-o", "--out", metavar="FILE", help="Write it to this file, as UTF-8.")
def command(out: str | None) -> None:
    """Print the JSON Schema of scenario files, with which an editor can complete and check them.

    Save it with `skirmish schema -o skirmish.schema.json`, and begin a scenario with this line:

    \b
    # yaml-language-server: $schema=skirmish.schema.json
    """
    from skirmish.loading.json_schema import build_json_schema

    outputs.claim(out, outputs.SCHEMA)
    text = json.dumps(build_json_schema(), indent=2)
    if out is None:
        print(text)
    else:
        write_whole(out, text + "\n")
        terminal.say(f"The schema is in {out}", stderr=True)  # standard output may be the schema
