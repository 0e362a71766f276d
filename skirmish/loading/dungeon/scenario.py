"""One scenario on a board of spaces, from its tree to a checked position with its cases."""

from skirmish.document.parser import Mistake
from skirmish.document.source import Source
from skirmish.document.spelling import as_word
from skirmish.document.tree import Mapping, Node
from skirmish.dungeon.position import Position
from skirmish.dungeon.things import Conventions, Hostile
from skirmish.loading.dungeon.boards import read_board
from skirmish.loading.dungeon.cases import CaseReader
from skirmish.loading.dungeon.forms import DungeonForm
from skirmish.loading.dungeon.limits import MOST_HEROES, MOST_HOSTILES
from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.dungeon.partitions import Partitions
from skirmish.loading.dungeon.roster import Roster
from skirmish.loading.report import Report, quoted
from skirmish.loading.sections import DUPLICATE_ID, UNUSED, known_ids, section
from skirmish.loading.values import TOO_MANY
from skirmish.problems import Check


def read_dungeon(source: Source, root: Mapping, report: Report) -> LoadedDungeon | None:
    _check_limits(root)
    if (form := DungeonForm.read(root, report)) is None:
        return None
    board = read_board(source, form, report)
    partitions = None if board is None else Partitions(form, board, report)
    given = form.conventions.given() if form.conventions else {}
    conventions = Conventions(**{key: value for key, value in given.items() if key != "dice"})
    _drop_shared_ids(form, report)
    roster = Roster(form, board, conventions, report)
    reader = CaseReader(source, roster, known_ids(form, "doors"), report)
    cases = [reader.case(index, case) for index, case in enumerate(form.cases or ()) if case]
    for name, label in () if report.failures else roster.unused_profiles.items():
        report.tell(label, UNUSED, f"nothing has the profile {quoted(name)}", "use it, or delete it")
    _check_sight(form, roster, report)
    if partitions is None:
        return None
    position = Position(partitions.board, conventions=conventions, name=form.name)
    return LoadedDungeon(
        source=source,
        root=root,
        position=position.with_models(*roster.models.values()),
        cases=tuple(filter(None, cases)),
        trouble=(*partitions.trouble, *roster.trouble),
        roster=roster,
    )


NO_SEES = Check(
    "no-sees",
    "A ranged weapon attacks only what is visible and not adjacent, and between named spaces that needs `sees`.",
    topic="spaces",
    level="warning",
    wrong="spaces: {hall: [stair], stair: [gate]}\n"
    "hostiles: {archer: {at: hall, size: small, move: 3, weapon: {type: ranged, dice: [d8], damage: [1, 2]}}}",
    mend=("[gate]}", "[gate]}\nsees: {hall: [gate]}"),
)


def _check_sight(form: DungeonForm, roster: Roster, report: Report) -> None:
    """Between named spaces only `sees` gives sight beyond a neighbour, which a ranged weapon cannot attack."""
    if form.spaces is None or form.sees is not None or report.failures:
        return
    for name, model in roster.models.items():
        if isinstance(model, Hostile) and model.weapon.type == "ranged" and not model.off_board:
            message = (
                f"{quoted(name)} has a ranged weapon, but no space sees beyond its neighbours, so it never attacks"
            )
            advice = "list the spaces that see each other under 'sees'"
            report.tell(section(form, "hostiles").ids[name], NO_SEES, message, advice)
            return


def _check_limits(root: Mapping) -> None:
    """Counted in the bare tree, so that a refusal is quick."""
    for key, value in root.entries():
        most = {"heroes": MOST_HEROES, "hostiles": MOST_HOSTILES}.get(word := as_word(key.text))
        if most and isinstance(value, Mapping):
            ids: list[Node] = [label for label, _ in value.entries() if label.text != "note"]
            if len(ids) > most:
                message = f"a board holds at most {most:,} {word}, and this has {len(ids):,}"
                raise Mistake(ids[most], TOO_MANY, message, "split it")


def _drop_shared_ids(form: DungeonForm, report: Report) -> None:
    heroes, hostiles = form.heroes, form.hostiles
    if heroes and hostiles:
        for name in heroes.keys() & hostiles.keys():
            later = max(heroes.ids[name], hostiles.ids[name], key=lambda label: label.start)
            report.tell(later, DUPLICATE_ID, "a hero and a hostile cannot share an id", "rename one")
            heroes[name] = hostiles[name] = None
