"""What the heroes did before the hostiles' turn, as typed on the command line and checked as a file would be."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from skirmish.document.spelling import as_id
from skirmish.dungeon.choices import divisions
from skirmish.dungeon.position import Position
from skirmish.loading.dungeon.forms import DungeonPlaceForm
from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.places import PlaceError, read_place
from skirmish.loading.report import quoted
from skirmish.loading.sections import section
from skirmish.problems import SkirmishError, suggestion


def changed(
    loaded: LoadedDungeon,
    *,
    place: Sequence[str] = (),
    hurt: Sequence[str] = (),
    opened: Sequence[str] = (),
    closed: Sequence[str] = (),
) -> Position:
    """The position as `--place`, `--hurt`, `--open` and `--close` ask.

    They apply all at once, so two models may change places, and a hero may step into a slain hostile's space.
    """
    position, typed = loaded.position, dict[str, str]()
    changes: dict[str, dict[str, object]] = {name: {"hurt": total} for name, total in _totals(position, hurt).items()}
    for flag, name, space in assignments("--place", place, position.models, "ID=SPACE, as in hunter=c2"):
        if name in typed:
            raise SkirmishError(f"{flag}: {quoted(name)} is placed twice; keep one")
        if name in position.models and position.models[name].off_board:
            gone, key = ("out of action", "out") if name in position.heroes else ("slain", "hurt")
            raise SkirmishError(f"{flag}: {quoted(name)} is {gone}; to bring it back, take '{key}' out of the file")
        typed[name] = flag
        changes.setdefault(name, {})["at"] = space
    try:
        position = placed(loaded, changes)
    except PlaceError as error:
        flag = "--hurt" if error.key == "hurt" else typed.get(error.id or "", "--place")
        raise SkirmishError(f"{flag}: {error}") from None
    return swung(position, opened, closed)


def placed(loaded: LoadedDungeon, changes: Mapping[str, Mapping[str, object]]) -> Position:
    """With these keys of heroes and hostiles overridden, as by a case's `place`. Raises PlaceError."""
    models = read_place(
        changes,
        DungeonPlaceForm,
        lambda form, report: loaded.roster.reporting_to(report).placed(section(form, "place")),
    )
    return loaded.position.with_models(*models)


def swung(position: Position, opened: Sequence[str], closed: Sequence[str]) -> Position:
    """With these doors opened and those closed."""
    doors, states = position.board.doors, dict[str, bool]()
    for verb, names in (("open", opened), ("close", closed)):
        for name in (as_id(part) for text in names for part in ([text] if as_id(text) in doors else text.split(","))):
            if name not in doors:
                advice = suggestion(name, doors) if doors else "this board has none, so add it under 'doors'"
                raise SkirmishError(f"there is no door {quoted(name)} to {verb}; {advice}")
            if states.setdefault(name, verb == "open") != (verb == "open"):
                raise SkirmishError(f"--open and --close both name {quoted(name)}; keep the one that happened last")
    return position.with_doors(states)


def assignments(flag: str, texts: Sequence[str], ids: Collection[str], form: str) -> Iterator[tuple[str, str, str]]:
    """For each `ID=VALUE`: the flag as typed, the id and the value. An id may itself hold an equals sign."""
    for text in texts:
        ways = [(as_id(name), value) for name, value in divisions(text, "=") if name.strip() and value.strip()]
        if not ways:
            raise SkirmishError(f"{flag} {text}: write {form}")
        name, value = next((way for way in ways if way[0] in ids), ways[0])
        if any(as_id(other) in ids for other in re.findall("[,;]([^,;=]+)=", value)):
            raise SkirmishError(f"{flag} {text}: give {flag} once for each model")
        yield f"{flag} {text}", name, value


def _totals(position: Position, texts: Sequence[str]) -> dict[str, int]:
    """Several heroes may hit one hostile, so its amounts add up."""
    totals, form = dict[str, int](), "ID=N, where N is the damage that it takes, as in zombie=2"
    for flag, name, amount in assignments("--hurt", texts, position.models, form):
        if name in position.heroes:
            raise SkirmishError(f"{flag}: {quoted(name)} is a hero; change its 'wounds' and 'grievous' in the file")
        if (hostile := position.hostiles.get(name)) is None:
            raise SkirmishError(f"{flag}: there is no hostile {quoted(name)}; {suggestion(name, position.hostiles)}")
        if hostile.off_board:
            raise SkirmishError(f"{flag}: {quoted(name)} is slain already; drop that, or name another")
        if not re.fullmatch(r"\+?[0-9]{1,6}", amount.strip()):
            raise SkirmishError(f"{flag}: write {form}")
        totals[name] = totals.get(name, hostile.hurt) + int(amount)
    return totals
