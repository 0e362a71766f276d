"""Writing a changed position back into its scenario's text, with nothing else disturbed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from skirmish.document.splice import Set, splice
from skirmish.dungeon.position import Position
from skirmish.loading.dungeon.flags import placed
from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.files import read_text
from skirmish.problems import SkirmishError

Key = tuple[str, str, str]  # section, id, key


def rewritten(loaded: LoadedDungeon, position: Position, also: Sequence[Set] = ()) -> LoadedDungeon:
    """The scenario with its models and doors as in `position`, and the edits `also` made.

    Each case is about the old position, so its `place` and `doors` gain the old value of whatever has changed, and it
    holds as it did. The result is read back and compared.
    """
    before, after = _values(loaded.position), _values(position)
    changed = [key for key in after if after[key] != before[key]]
    edits = [Set(key, after[key], loaded.document) for key in changed]
    data = loaded.source.encoded(splice(loaded.source.text, [*also, *edits, *_pins(loaded, changed)]))
    file = read_text(data, loaded.source.name)
    found = file.scenarios[0] if file.scenarios else None
    if file.errors or not isinstance(found, LoadedDungeon) or _all(found) != [after, *_all(loaded)[1:]]:
        why = file.errors[0].message if file.errors else "it would be read back differently"
        raise SkirmishError(f"this position cannot be written as a scenario, so nothing is saved: {why}")
    return found


def with_keys(loaded: LoadedDungeon, name: str, keys: Mapping[str, object]) -> LoadedDungeon:
    """The scenario with these keys of a hero or a hostile changed."""
    position = placed(loaded, {name: keys})
    section = "heroes" if name in position.heroes else "hostiles"
    return rewritten(loaded, position, [Set((section, name, key), it, loaded.document) for key, it in keys.items()])


def _pins(loaded: LoadedDungeon, changed: list[Key]) -> Iterator[Set]:
    for case, values in zip(loaded.cases, _all(loaded)[1:], strict=True):
        for section, name, key in changed:
            value, its = values[section, name, key], ("cases", case.index)
            if section == "doors" and name not in case.doors:
                yield Set((*its, "doors", name), "open" if value else "closed", loaded.document)
            elif section != "doors" and (name, key) not in case.overrides:
                yield Set((*its, "place", name, key), value, loaded.document)


def _all(loaded: LoadedDungeon) -> list[dict[Key, object]]:
    """The values in the file's own position, and then in each case's."""
    return [_values(loaded.position), *(_values(case.set_up(loaded.position)) for case in loaded.cases)]


def _values(position: Position) -> dict[Key, object]:
    """All that a round can change."""
    values: dict[Key, object] = {("doors", name, "open"): it.open for name, it in position.board.doors.items()}
    for name, hostile in position.hostiles.items():
        values |= {("hostiles", name, "at"): hostile.at, ("hostiles", name, "hurt"): hostile.hurt}
    for name, hero in position.heroes.items():
        values |= {("heroes", name, key): value for key, value in {"at": hero.at, **asdict(hero.condition)}.items()}
    return values
