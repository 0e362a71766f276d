"""What `measure` and `shot` share: finding the two parties, and showing the ruling."""

from pathlib import Path

from skirmish.cli import presenting
from skirmish.document.spelling import as_id
from skirmish.loading import parse_target
from skirmish.table.plain import verdict_json
from skirmish.table.position import Table
from skirmish.table.ruling import Ruling


def measured(table: Table, from_: str, to: str) -> Ruling:
    attacker = table.model(as_id(from_))
    return Ruling(table, attacker, table.target(attacker, parse_target(table, to)))


def present(file: str, ruling: Ruling, svg: str | None, as_json: bool) -> None:
    def picture() -> str:
        from skirmish.views.pictures import ruling_picture

        return ruling_picture(ruling, Path(file).parent)

    if as_json:
        presenting.present(verdict_json(ruling.verdict), svg, picture)
        return
    from skirmish.views.words import explain

    shot = ruling.shot
    seed = shot.seed if shot and (shot.rolls or shot.working.doubt_die) else None
    footnotes = [] if seed is None else [f"To roll the same dice again, add --seed {seed}"]
    presenting.present(explain(ruling), svg, picture, footnotes)
