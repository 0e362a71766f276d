"""One open table, from its tree to a checked position, and with the flags that override it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from skirmish.errors import Check, SkirmishError
from skirmish.files.diagnostics import Loaded, Report, quoted
from skirmish.files.io import Source
from skirmish.files.schema import PlaceError, get_section, read_place, refuse_mistakes
from skirmish.files.values import OUT_OF_RANGE, read_quantity
from skirmish.files.yaml_tree import Node, Scalar, as_id, build_tree
from skirmish.loading.cases import Case, Script
from skirmish.loading.models import OFF_BOARD, Roster, report_fault
from skirmish.loading.names import Names
from skirmish.loading.schema import ATTACK_TYPES, AttackForm, ConventionsForm, PlaceForm, TableForm
from skirmish.loading.shapes import Drawing
from skirmish.loading.terrain import build_terrain
from skirmish.loading.values import check_limits, guess_wrong_unit, read_length, read_spot
from skirmish.loading.warnings import INSPECTORS, Inspection
from skirmish.loading.zones import build_objectives, build_zones, check_objectives, check_zones
from skirmish.tabletop.cards import read_effects
from skirmish.tabletop.changes import Activation
from skirmish.tabletop.model import Attack, Board, Conventions, Flamer, Model, Spot
from skirmish.tabletop.position import Table

_BY_ID = ("terrain", "attacks", "profiles", "models", "zones", "objectives")


@dataclass(frozen=True, kw_only=True)
class LoadedScenario(Loaded):
    """If it has errors, `table` holds what could be built, illegal positions and all, and is only for showing."""

    table: Table
    cases: tuple[Case, ...] = ()
    activations: tuple[Activation, ...] = ()
    roster: Roster = field(repr=False)
    entries: Mapping[str, Mapping[str, Any]] = field(repr=False)  # each section's forms by id, with lengths in inches
    drawings: Mapping[str, Drawing] = field(repr=False)  # that the pieces were made from

    def place_models(self, changes: Mapping[str, Mapping[str, Any]]) -> tuple[Model, ...]:
        """Returns the models that differ from the file's when these keys are overridden, as by a case's `place`.

        A value is a number, a list, or text as it would be typed. Raises PlaceError.
        """

        def apply(form: PlaceForm, report: Report) -> tuple[Model, ...]:
            return self.roster.place_models(get_section(form, "place"), report)

        return read_place(changes, PlaceForm, apply)


def read_table(source: Source, root: Node, report: Report) -> LoadedScenario | None:
    check_limits(root)
    if (form := TableForm.read(root, report)) is None:
        return None
    terrain = build_terrain(form, report)
    names = Names(form, terrain)
    names.check_distinct(report)
    zones, misshapen = build_zones(form, report)
    board = Board(**form.board.given()) if form.board else None
    conventions = _build_conventions(form.conventions, report)
    attacks = {name: build_attack(name, it, report) for name, it in get_section(form, "attacks").readable()}
    bare_table = Table(form.name, board, conventions, terrain.pieces, attacks=attacks, zones=zones | misshapen)
    bare_table = replace(bare_table, objectives=build_objectives(form, bare_table.lenient, names, report))
    check_zones(form, bare_table.lenient, zones.values(), report)
    check_objectives(form, bare_table.lenient, report)
    roster = Roster(form, bare_table, names, report)
    _report_faults(roster, report)
    script = Script(source, names, roster, report)
    cases = [script.read_case(index, case) for index, case in enumerate(form.cases or ()) if case]
    activations = [script.read_activation(activation) for activation in form.activations or () if activation]
    for inspect in INSPECTORS:
        inspect(Inspection(form, terrain, roster, report, source.folder))
    return LoadedScenario(
        source=source,
        root=root,
        table=replace(roster.table, terrain=terrain.pieces | terrain.misshapen) if terrain.misshapen else roster.table,
        cases=tuple(filter(None, cases)),
        activations=tuple(filter(None, activations)),
        roster=roster,
        entries={name: dict(get_section(form, name).readable()) for name in _BY_ID},
        drawings=terrain.drawings,
    )


def _build_conventions(form: ConventionsForm | None, report: Report) -> Conventions:
    if form is None:
        return Conventions()
    flamer = Flamer(**form.flamer.given()) if form.flamer else Flamer()
    if form.flamer and flamer.length < max(flamer.tip, flamer.end):
        message = "the flamer cannot be wider than it is long"
        report.tell(form.node("flamer"), OUT_OF_RANGE, message, "check its 'length', 'tip' and 'end'")
    return Conventions(**{**form.given(), "flamer": flamer})


def _report_faults(roster: Roster, report: Report) -> None:
    faults, table = list(roster.arrangement.find_first_faults(roster.table, roster.table.models)), roster.table
    roster.arrangement.blamed.update(fault.model for fault in faults)
    off = [fault for fault in faults if fault.kind == "off_board"]
    spots = [table.models[fault.model].at for fault in off]
    if table.board and off and (advice := guess_wrong_unit(spots, table.board)):
        first, more = off[0], f", like {len(off) - 1} more" if len(off) > 1 else ""
        node = roster.listings[first.model].entry.where("at")
        report.tell(node, OFF_BOARD, f"{first}{more}", advice, spot=table.models[first.model].at)
        faults = [fault for fault in faults if fault.kind != "off_board"]
    for fault in faults:
        report_fault(roster.arrangement, fault)


# What is typed on the command line, read as the same value in a file would be.


def apply_overrides(
    loaded: LoadedScenario,
    *,
    sight_from: str | None = None,
    tolerance: str | float | None = None,
    place: Sequence[str] = (),
    stand: Sequence[str] = (),
) -> LoadedScenario:
    """Returns the scenario with its table as `--sight-from`, `--tolerance`, `--place` and `--stand` ask."""
    table = loaded.table
    for key, value in (("sight_from", sight_from), ("tolerance", tolerance)):
        if value is not None:
            table = replace(table, conventions=replace(table.conventions, **_read_convention(key, value)))
    if place or stand:
        table = table.with_models(*_read_placements(loaded, place, stand))
    return replace(loaded, table=table)


def parse_length(flag: str, text: str) -> float:
    """Returns the inches in a flag's text, which may have a unit and may not be negative."""
    with refuse_mistakes(f"{flag}: ", f'{flag} needs a length, such as 12, 12" or 30cm, but has {quoted(text)}'):
        return read_length(Scalar(0, 0, text), Report())


def _read_convention(key: str, value: str | float) -> dict[str, Any]:
    report = Report()
    form = ConventionsForm.read(build_tree({key: value}), report)
    if form is None or not form.given():
        why = report.findings[0].message if report.findings else "it needs a value"
        raise SkirmishError(f"--{key.replace('_', '-')}: {why}")
    return form.given()


def _read_placements(loaded: LoadedScenario, texts: Sequence[str], stands: Sequence[str]) -> tuple[Model, ...]:
    changes: dict[str, dict[str, object]] = {}
    typed = {}
    for text in texts:
        name, _, rest = text.rpartition("=")
        name, parts = as_id(name), rest.split(";" if ";" in rest else ",")
        if not name or len(parts) not in (2, 3) or not all(part.strip() for part in parts):
            raise SkirmishError(f"--place {text}: write ID=X,Y or ID=X,Y,FACING, with decimal points, as in spy=4.5,12")
        if name in changes:
            raise SkirmishError(f"--place {text}: {quoted(name)} is placed twice; keep one")
        typed[name] = f"--place {text}"
        changes[name] = {"at": parts[:2], "facing": parts[2].strip() if parts[2:] else None}
    for text in stands:
        name, piece = map(as_id, text.partition("=")[::2])
        if not (name and piece) or "stands_on" in changes.get(name, ()):
            raise SkirmishError(f"--stand {text}: write ID=PIECE once for each model, as in spy=bridge")
        typed[name] = f"{typed.get(name, '')} --stand {text}".strip()
        changes.setdefault(name, {})["stands_on"] = piece
    try:
        return loaded.place_models(changes)
    except PlaceError as error:
        raise SkirmishError(f"{typed.get(error.id or '', '--place')}: {error}") from None


def parse_target(table: Table, text: str) -> str | Spot:
    """Returns an id, or else a point typed as `X,Y` or `X,Y,FEET`. An unknown id is left for the table to refuse."""
    name = as_id(text)
    if name in table.models or name in table.terrain or name in table.objectives or not ("," in name or ";" in name):
        return name
    first = name.strip("()[] ").replace(";", ",").partition(",")[0]
    lead = f"{quoted(text)} is no point: "
    with refuse_mistakes(lead, f"{lead}give two numbers, such as 10,5"):
        return read_spot(Scalar(0, 0, name), Report()) if read_quantity(Scalar(0, 0, first)) else name


CONFLICTING_EFFECT = Check(
    "conflicting-effect",
    "One of an attack's `effects` says something else than one of its keys, or than another effect.",
    topic="keys",
    example="attacks: {gun: {type: shoot, range: 12, strike: 8, «strikes: 3, →»effects: 2 Shots}}\n"
    "models: {spy: {at: [4, 12], attacks: [gun]}}",
)


def build_attack(name: str, form: AttackForm, report: Report) -> Attack:
    keys: dict[str, Any] = form.given() | {"type": ATTACK_TYPES[form.type]}
    effects, statuses = read_effects(keys.pop("effects", "")), [*keys.pop("status", ())]
    said_by = {key: f"its '{key}'" for key in keys}
    for words, key, value in effects.understood:
        if key == "status":
            statuses.append(value)
        elif keys.setdefault(key, value) != value:
            message = f"the effect {quoted(words)} contradicts {said_by[key]}"
            report.tell(form.node("effects"), CONFLICTING_EFFECT, message, "keep one of them")
        said_by.setdefault(key, quoted(words))
    return Attack(name, **keys, status=tuple(dict.fromkeys(statuses)), for_players=tuple(effects.for_players))
