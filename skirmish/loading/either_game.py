"""Which game a scenario is for. This is the one place where the kinds of file are told apart."""

from collections.abc import Collection

from skirmish.document.parser import Mistake
from skirmish.document.source import Source
from skirmish.document.spelling import as_word
from skirmish.document.tree import Mapping, Node, Scalar
from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.forms import Form
from skirmish.loading.numbers import quantity
from skirmish.loading.report import Report
from skirmish.loading.table.case_forms import TableForm
from skirmish.loading.table.scenario import LoadedScenario, read_table
from skirmish.loading.values import FORMAT
from skirmish.problems import Check

AnyScenario = LoadedScenario | LoadedDungeon


def whole_forms() -> tuple[type[Form], ...]:
    """Each game's whole file, for the schema."""
    from skirmish.loading.dungeon.forms import DungeonForm

    return TableForm, DungeonForm


def read_scenario(source: Source, root: Node, report: Report) -> AnyScenario | None:
    """None if nothing can be made of it. A game's reader raises Mistake to refuse a scenario outright."""
    keys = {as_word(key.text): value for key, value in root.entries()} if isinstance(root, Mapping) else {}
    try:
        _check_format(keys.get("format"))
        if isinstance(root, Mapping) and _is_for_hostiles(keys):
            from skirmish.loading.dungeon.scenario import read_dungeon  # late, to spare a ruling on the table

            return read_dungeon(source, root, report)
        return read_table(source, root, report)
    except Mistake as refusal:
        report.add(refusal)
        return None


def _is_for_hostiles(keys: Collection[str]) -> bool:
    """Heroes and hostiles say so too, so that a lost or misspelt `grid` is told as the mistake that it is."""
    if "models" in keys or "terrain" in keys:
        return "heroes" in keys and "hostiles" in keys and ("grid" in keys or "spaces" in keys)
    return any(key in keys for key in ("grid", "spaces", "heroes", "hostiles"))


NEWER_FORMAT = Check(
    "newer-format",
    "The file was written for a later skirmish. Upgrade; change the number only if it is a slip.",
    topic="keys",
    wrong="format: 2",
    mend=("2", "1"),
)


def _check_format(node: Node | None) -> None:
    """Nothing else in a newer file can be judged."""
    if isinstance(node, Scalar) and (found := quantity(node)) and found[0] > FORMAT:
        message = f"this file is in format {found[0]:g}, and this skirmish reads format {FORMAT}"
        raise Mistake(node, NEWER_FORMAT, message, "upgrade skirmish")
