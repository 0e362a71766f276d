"""Writing a changed position back into its scenario's text, with nothing else disturbed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from skirmish.document.splice import Remove, Set, splice
from skirmish.dungeon.position import Position
from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.files import read_text
from skirmish.problems import SkirmishError, suggestion

Key = tuple[str, str, str]  # section, id, key


def rewritten(loaded: LoadedDungeon, position: Position, also: Sequence[Set] = ()) -> LoadedDungeon:
    """The scenario with its models moved and wounded as in `position`, and the edits `also` made.

    Each case is about the old position, so its `place` gains the old value of whatever has changed, and it holds as
    it did. The result is read back and compared.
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
    heroes, hostiles = loaded.position.heroes, loaded.position.hostiles
    if name not in heroes and name not in hostiles:
        raise SkirmishError(f"there is no hero or hostile '{name}'; {suggestion(name, [*heroes, *hostiles])}")
    section = "heroes" if name in heroes else "hostiles"
    edits = [Set((section, name, key), value, loaded.document) for key, value in keys.items()]
    bare = splice(loaded.source.text, [*edits, Remove(("cases",), loaded.document)])
    file = read_text(bare, loaded.source.name)
    if file.errors or not isinstance(found := file.scenarios[0], LoadedDungeon):
        raise SkirmishError(file.errors[0].message)
    return rewritten(loaded, found.position, edits)


def _pins(loaded: LoadedDungeon, changed: list[Key]) -> Iterator[Set]:
    for case, values in zip(loaded.cases, _all(loaded)[1:], strict=True):
        for key in changed:
            if key[1:] not in case.overrides:
                yield Set(("cases", case.index, "place", *key[1:]), values[key], loaded.document)


def _all(loaded: LoadedDungeon) -> list[dict[Key, object]]:
    """The values in the file's own position, and then in each case's."""
    return [_values(loaded.position), *(_values(loaded.position.with_models(*case.placed)) for case in loaded.cases)]


def _values(position: Position) -> dict[Key, object]:
    """All that a round can change."""
    values: dict[Key, object] = {("hostiles", name, "at"): hostile.at for name, hostile in position.hostiles.items()}
    for name, hero in position.heroes.items():
        values |= {("heroes", name, key): value for key, value in {"at": hero.at, **asdict(hero.condition)}.items()}
    return values
