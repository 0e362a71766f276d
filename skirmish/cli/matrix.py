"""`skirmish matrix`."""

import click

from skirmish.cli import options
from skirmish.errors import SkirmishError
from skirmish.files.yaml_tree import as_id
from skirmish.records import to_plain
from skirmish.text.terminal import print_json_list


@click.command("matrix")
@click.argument("file")
@click.option("--from-side", metavar="NAME", help="Only attackers of this side.")
@click.option("--to-side", metavar="NAME", help="Only targets of this side.")
@click.option("--within", metavar="LENGTH", help="Only pairs at most this far apart, edge to edge.")
@options.table_options
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each pair, for a spreadsheet.")
@options.json_option
def command(
    file: str, within: str | None, overrides: options.Overrides, as_csv: bool, as_json: bool, **sides: str | None
) -> None:
    """Who sees whom: `measure` for every ordered pair of models in FILE.

    \b
    Examples:
      skirmish matrix scenario.yaml --from-side heroes --to-side villains
      skirmish matrix scenario.yaml --within 12 --csv > pairs.csv
    """
    from skirmish.analysis.matrix import Selection
    from skirmish.loading.table import parse_length

    if as_csv and as_json:
        raise SkirmishError("--csv and --json each say how to print; give only one of them")
    from_side, to_side = (it and as_id(it) for it in (sides["from_side"], sides["to_side"]))
    inches = None if within is None else parse_length("--within", within)
    chosen = Selection(options.open_scenario(file, overrides).table, from_side, to_side, inches)
    if as_json:
        print_json_list(map(to_plain, chosen.measurements()))
    elif as_csv:
        from skirmish.text.matrix import print_csv

        print_csv(chosen.measurements())
    else:
        from skirmish.text.matrix import print_grid

        print_grid(chosen)
