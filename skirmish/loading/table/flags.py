"""What is typed on the command line, read as the same value in a file would be."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from skirmish.document.parser import Mistake
from skirmish.document.spelling import as_id
from skirmish.document.tree import Scalar, tree_of
from skirmish.loading.forms import Needs
from skirmish.loading.numbers import quantity
from skirmish.loading.places import PlaceError
from skirmish.loading.report import Report, quoted
from skirmish.loading.table.forms import ConventionsForm
from skirmish.loading.table.scenario import LoadedScenario
from skirmish.loading.table.values import read_length, read_spot
from skirmish.problems import SkirmishError
from skirmish.table.position import Table
from skirmish.table.things import Model, Spot


def overridden(
    loaded: LoadedScenario,
    *,
    sight_from: str | None = None,
    tolerance: str | float | None = None,
    place: Sequence[str] = (),
    stand: Sequence[str] = (),
) -> LoadedScenario:
    """The scenario with its table as `--sight-from`, `--tolerance`, `--place` and `--stand` ask."""
    table = loaded.table
    for key, value in (("sight_from", sight_from), ("tolerance", tolerance)):
        if value is not None:
            table = replace(table, conventions=replace(table.conventions, **_convention(key, value)))
    if place or stand:
        table = table.with_models(*_placed(loaded, place, stand))
    return replace(loaded, table=table)


def parse_length(flag: str, text: str) -> float:
    """Inches, or a length with a unit, that is not negative."""
    try:
        return read_length(Scalar(0, 0, text), Report())
    except Mistake as mistake:
        raise SkirmishError(f"{flag}: {mistake}") from None
    except Needs:
        raise SkirmishError(f'{flag} needs a length, such as 12, 12" or 30cm, but has {quoted(text)}') from None


def _convention(key: str, value: str | float) -> dict[str, Any]:
    report = Report()
    form = ConventionsForm.read(tree_of({key: value}), report)
    if form is None or not form.given():
        why = report.findings[0].message if report.findings else "it needs a value"
        raise SkirmishError(f"--{key.replace('_', '-')}: {why}")
    return form.given()


def _placed(loaded: LoadedScenario, texts: Sequence[str], stands: Sequence[str]) -> tuple[Model, ...]:
    changes: dict[str, dict[str, object]] = {}
    typed = {}
    for text in texts:
        name, _, rest = text.rpartition("=")
        name, parts = as_id(name), rest.split(";" if ";" in rest else ",")
        if not name or len(parts) not in (2, 3) or not all(part.strip() for part in parts):
            raise SkirmishError(f"--place {text}: write ID=X,Y or ID=X,Y,FACING, with decimal points, as in spy=4.5,12")
        if name in changes:
            raise SkirmishError(f"--place {text}: {quoted(name)} is placed twice; keep one")
        typed[name], changes[name] = (
            f"--place {text}",
            {"at": parts[:2], "facing": parts[2].strip() if parts[2:] else None},
        )
    for text in stands:
        name, piece = map(as_id, text.partition("=")[::2])
        if not (name and piece) or "stands_on" in changes.get(name, ()):
            raise SkirmishError(f"--stand {text}: write ID=PIECE once for each model, as in spy=bridge")
        typed[name] = f"{typed.get(name, '')} --stand {text}".strip()
        changes.setdefault(name, {})["stands_on"] = piece
    try:
        return loaded.placed(changes)
    except PlaceError as error:
        raise SkirmishError(f"{typed.get(error.id or '', '--place')}: {error}") from None


def parse_target(table: Table, text: str) -> str | Spot:
    """An id, or else a point typed as `X,Y` or `X,Y,FEET`. An unknown id is left for the table to refuse."""
    name = as_id(text)
    if name in table.models or name in table.terrain or name in table.objectives or not ("," in name or ";" in name):
        return name
    try:
        first = name.strip("()[] ").replace(";", ",").partition(",")[0]
        return read_spot(Scalar(0, 0, name), Report()) if quantity(Scalar(0, 0, first)) else name
    except Mistake as mistake:
        raise SkirmishError(f"{quoted(text)} is no point: {mistake}") from None
    except Needs:
        raise SkirmishError(f"{quoted(text)} is no point: give two numbers, such as 10,5") from None
