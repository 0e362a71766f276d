"""What `measure` and `shot` share: finding the two parties, and showing the ruling."""

from functools import cache
from pathlib import Path

from skirmish.document.saving import write_whole
from skirmish.document.spelling import as_id
from skirmish.loading import parse_target
from skirmish.table.explain import explain
from skirmish.table.plain import measurement_json, shot_json
from skirmish.table.position import Table, Target
from skirmish.table.rulings import Explanation, Measurement
from skirmish.table.shots import Shot
from skirmish.table.things import Model
from skirmish.views import terminal
from skirmish.views.as_json import print_json


def find(table: Table, from_: str, to: str) -> tuple[Model, Target]:
    attacker = table.model(as_id(from_))
    return attacker, table.target(attacker, parse_target(table, to))


def present(
    file: str, table: Table, attacker: Model, target: Target, ruling: Measurement, svg: str | None, as_json: bool
) -> None:
    explanation = cache(lambda: explain(table, attacker, target, ruling))
    try:
        if svg is not None:
            from skirmish.views.pictures import ruling_picture

            write_whole(svg, ruling_picture(table, attacker, target, ruling, explanation(), Path(file).parent))
    finally:  # dice that were rolled are not lost with a picture that cannot be written
        if as_json:
            print_json(shot_json(ruling) if isinstance(ruling, Shot) else measurement_json(ruling))
        else:
            _print_text(table, attacker, target, ruling, explanation())
    if svg is not None and not as_json:
        terminal.say()
        terminal.say(f"The picture is in {svg}")


def _print_text(table: Table, attacker: Model, target: Target, ruling: Measurement, explanation: Explanation) -> None:
    from skirmish.views.text import print_report
    from skirmish.views.words import measurement_report, shot_report

    if not isinstance(ruling, Shot):
        print_report(measurement_report(table, attacker, target, ruling, explanation))
        return
    rolled = ruling.rolls or ruling.working.doubt_die
    footnotes = [f"To roll the same dice again, add --seed {ruling.seed}"] if rolled and ruling.seed is not None else []
    print_report(shot_report(table, attacker, target, ruling, explanation), footnotes)
