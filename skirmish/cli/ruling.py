"""What `measure` and `shot` share: finding the two parties, and showing the ruling."""

from pathlib import Path

from skirmish.cli import outputs
from skirmish.document.spelling import as_id
from skirmish.loading import parse_target
from skirmish.table.plain import verdict_json
from skirmish.table.position import Table
from skirmish.table.ruling import Ruling
from skirmish.views import terminal
from skirmish.views.as_json import print_json


def measured(table: Table, from_: str, to: str) -> Ruling:
    attacker = table.model(as_id(from_))
    return Ruling(table, attacker, table.target(attacker, parse_target(table, to)))


def present(file: str, ruling: Ruling, svg: str | None, as_json: bool) -> None:
    try:
        if svg is not None:
            from skirmish.views.pictures import ruling_picture

            outputs.write_picture(svg, ruling_picture(ruling, Path(file).parent))
    finally:  # dice that were rolled are not lost with a picture that cannot be written
        if as_json:
            print_json(verdict_json(ruling.verdict))
        else:
            _print_text(ruling)
    if svg is not None and not as_json:
        terminal.say()
        terminal.say(f"The picture is in {svg}")


def _print_text(ruling: Ruling) -> None:
    from skirmish.views.text import print_explanation
    from skirmish.views.words import explain

    shot = ruling.shot
    seed = shot.seed if shot and (shot.rolls or shot.working.doubt_die) else None
    print_explanation(explain(ruling), [] if seed is None else [f"To roll the same dice again, add --seed {seed}"])
