"""`skirmish schema`: the files' JSON Schema."""

import json

import click


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of scenario files, with which an editor can complete and check them.

    Save it with `skirmish schema > skirmish.schema.json`, and begin a scenario with this line:

    \b
    # yaml-language-server: $schema=skirmish.schema.json
    """
    from skirmish.loading.schema import json_schema

    print(json.dumps(json_schema(), indent=2))
