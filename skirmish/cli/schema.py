"""`skirmish schema`: the files' JSON Schema."""

import json

import click

from skirmish.cli import outputs
from skirmish.document.saving import write_whole
from skirmish.views import terminal


@click.command("schema")
@click.option("-o", "--out", metavar="FILE", help="Write it to this file, as UTF-8.")
def command(out: str | None) -> None:
    """Print the JSON Schema of scenario files, with which an editor can complete and check them.

    Save it with `skirmish schema -o skirmish.schema.json`, and begin a scenario with this line:

    \b
    # yaml-language-server: $schema=skirmish.schema.json
    """
    from skirmish.loading.schema import json_schema

    outputs.claim(out, outputs.SCHEMA)
    text = json.dumps(json_schema(), indent=2)
    if out is None:
        print(text)
    else:
        write_whole(out, text + "\n")
        terminal.say(f"The schema is in {out}", stderr=True)  # standard output may be the schema
