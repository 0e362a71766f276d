"""A board of spaces as programs and commands see it, and writing a changed one back."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace

from skirmish.dice import make_dice
from skirmish.dungeon.loaded import LoadedDungeon
from skirmish.dungeon.loading import read_dungeon
from skirmish.dungeon.position import Position, SpaceMeasurement, measure
from skirmish.dungeon.turns import HostileTurns, list_divisions, take_turns
from skirmish.errors import SkirmishError, suggest_name
from skirmish.files.convert import collect_given_keys, write_scenario
from skirmish.files.diagnostics import Report, quoted
from skirmish.files.io import check_name
from skirmish.files.schema import PlaceError
from skirmish.files.yaml_edit import Set, splice
from skirmish.files.yaml_parser import read_documents
from skirmish.files.yaml_tree import MappingNode, as_id

# What the heroes did before the hostiles' turn, as typed on the command line and checked as a file would be.


def apply_flags(
    loaded: LoadedDungeon,
    *,
    place: Sequence[str] = (),
    hurt: Sequence[str] = (),
    opened: Sequence[str] = (),
    closed: Sequence[str] = (),
) -> Position:
    """Returns the position as `--place`, `--hurt`, `--open` and `--close` ask.

    They apply all at once, so two models may change places, and a hero may step into a slain hostile's space.
    """
    position, typed = loaded.position, dict[str, str]()
    changes: dict[str, dict[str, object]] = {name: {"hurt": it} for name, it in _sum_damage(position, hurt).items()}
    for flag, name, space in read_assignments("--place", place, position.models, "ID=SPACE, as in hunter=c2"):
        if name in typed:
            raise SkirmishError(f"{flag}: {quoted(name)} is placed twice; keep one")
        if name in position.models and position.models[name].off_board:
            gone, key = ("out of action", "out") if name in position.heroes else ("slain", "hurt")
            raise SkirmishError(f"{flag}: {quoted(name)} is {gone}; to bring it back, take '{key}' out of the file")
        typed[name] = flag
        changes.setdefault(name, {})["at"] = space
    try:
        position = position.with_models(*loaded.override(changes))
    except PlaceError as error:
        flag = "--hurt" if error.key == "hurt" else typed.get(error.id or "", "--place")
        raise SkirmishError(f"{flag}: {error}") from None
    return swing_doors(position, opened, closed)


def swing_doors(position: Position, opened: Sequence[str], closed: Sequence[str]) -> Position:
    """Returns the position with these doors opened and those closed."""
    doors, states = position.board.doors, dict[str, bool]()
    for verb, names in (("open", opened), ("close", closed)):
        for name in (as_id(part) for text in names for part in ([text] if as_id(text) in doors else text.split(","))):
            if name not in doors:
                advice = suggest_name(name, doors) if doors else "this board has none, so add it under 'doors'"
                raise SkirmishError(f"there is no door {quoted(name)} to {verb}; {advice}")
            if states.setdefault(name, verb == "open") != (verb == "open"):
                raise SkirmishError(f"--open and --close both name {quoted(name)}; keep the one that happened last")
    return position.with_doors(states)


def read_assignments(
    flag: str, texts: Sequence[str], ids: Collection[str], form: str
) -> Iterator[tuple[str, str, str]]:
    """Yields the flag as typed, the id and the value of each `ID=VALUE`. An id may itself hold an equals sign."""
    for text in texts:
        ways = [(as_id(name), value) for name, value in list_divisions(text, "=") if name.strip() and value.strip()]
        if not ways:
            raise SkirmishError(f"{flag} {text}: write {form}")
        name, value = next((way for way in ways if way[0] in ids), ways[0])
        if any(as_id(other) in ids for other in re.findall("[,;]([^,;=]+)=", value)):
            raise SkirmishError(f"{flag} {text}: give {flag} once for each model")
        yield f"{flag} {text}", name, value


def _sum_damage(position: Position, texts: Sequence[str]) -> dict[str, int]:
    """Returns the total damage of each hostile that is named. Several heroes may hit one, so its amounts add up."""
    totals, form = dict[str, int](), "ID=N, where N is the damage that it takes, as in zombie=2"
    for flag, name, amount in read_assignments("--hurt", texts, position.models, form):
        if name in position.heroes:
            raise SkirmishError(f"{flag}: {quoted(name)} is a hero; change its 'wounds' and 'grievous' in the file")
        if (hostile := position.hostiles.get(name)) is None:
            raise SkirmishError(f"{flag}: there is no hostile {quoted(name)}; {suggest_name(name, position.hostiles)}")
        if hostile.off_board:
            raise SkirmishError(f"{flag}: {quoted(name)} is slain already; drop that, or name another")
        if not re.fullmatch(r"\+?[0-9]{1,6}", amount.strip()):
            raise SkirmishError(f"{flag}: write {form}")
        totals[name] = totals.get(name, hostile.hurt) + int(amount)
    return totals


# Writing a changed position back into its scenario's text, with nothing else disturbed.

Key = tuple[str, str, str]  # section, id, key


def rewrite_position(loaded: LoadedDungeon, position: Position, also: Sequence[Set] = ()) -> LoadedDungeon:
    """Returns the scenario with its models and doors as in `position`, and the edits `also` made.

    Each case is about the old position, so its `place` and `doors` gain the old value of whatever has changed, and it
    holds as it did. The result is read back and compared.
    """
    before, after = _collect_values(loaded.position), _collect_values(position)
    changed = [key for key in after if after[key] != before[key]]
    edits = [Set(key, after[key], loaded.document) for key in changed]
    text = splice(loaded.source.text, [*also, *edits, *_preserve_cases(loaded, changed)])
    source, report = replace(loaded.source, text=text), Report()
    (document,) = read_documents(source)
    found = read_dungeon(source, document.root, report) if isinstance(document.root, MappingNode) else None
    errors = [it for it in [*document.problems, *report.problems(source)] if it.level == "error"]
    if errors or found is None or _collect_all_values(found) != [after, *_collect_all_values(loaded)[1:]]:
        why = errors[0].message if errors else "it would be read back differently"
        raise SkirmishError(f"this position cannot be written as a scenario, so nothing is saved: {why}")
    return found


def _preserve_cases(loaded: LoadedDungeon, changed: list[Key]) -> Iterator[Set]:
    """Yields the edits that give each case the old value of whatever has changed and it does not set itself."""
    for case, values in zip(loaded.cases, _collect_all_values(loaded)[1:], strict=True):
        for section, name, key in changed:
            value, its = values[section, name, key], ("cases", case.index)
            if section == "doors" and name not in case.doors:
                yield Set((*its, "doors", name), "open" if value else "closed", loaded.document)
            elif section != "doors" and (name, key) not in case.overrides:
                yield Set((*its, "place", name, key), value, loaded.document)


def _collect_all_values(loaded: LoadedDungeon) -> list[dict[Key, object]]:
    """Returns the values in the file's own position, and then in each case's."""
    return [_collect_values(loaded.position), *(_collect_values(case.set_up(loaded.position)) for case in loaded.cases)]


def _collect_values(position: Position) -> dict[Key, object]:
    """Returns all that a round can change."""
    values: dict[Key, object] = {("doors", name, "open"): it.open for name, it in position.board.doors.items()}
    for name, hostile in position.hostiles.items():
        values |= {("hostiles", name, "at"): hostile.at, ("hostiles", name, "hurt"): hostile.hurt}
    for name, hero in position.heroes.items():
        values |= {("heroes", name, key): value for key, value in {"at": hero.at, **asdict(hero.condition)}.items()}
    return values


class Dungeon:
    """A checked position on a board of spaces. It never changes: each change gives a new one."""

    def __init__(self, loaded: LoadedDungeon) -> None:
        self._loaded, self._position = loaded, loaded.position

    def __repr__(self) -> str:
        return f"<Dungeon {self.name!r}: {len(self.hero_ids)} heroes, {len(self.hostile_ids)} hostiles>"

    @property
    def name(self) -> str | None:
        return self._position.name

    @property
    def hero_ids(self) -> list[str]:
        """The heroes' ids, in the file's order."""
        return list(self._position.heroes)

    @property
    def hostile_ids(self) -> list[str]:
        """The hostiles' ids, in the file's order."""
        return list(self._position.hostiles)

    def measure(self, from_: str, to: str) -> SpaceMeasurement:
        """Returns distance and sight. Each end is a model or a space."""
        return measure(self._position, *_check_ids(from_, to))

    def hostiles(
        self,
        ids: str | Iterable[str] | None = None,
        *,
        action: str | None = None,
        choose: Mapping[str, str] | None = None,
        dice: Iterable[int | str] | None = None,
        seed: int | None = None,
    ) -> HostileTurns:
        """Returns the turns of these hostiles or groups, by default all. It rolls only when given `dice` or a `seed`.

        `choose` holds the leader's choices, as in {"zombie": "e1:hunter"}.
        """
        if choose is not None and not (isinstance(choose, Mapping) and _are_text([*choose, *choose.values()])):
            raise SkirmishError(f"choices are text by hostile, such as {{'zombie': 'e1:hunter'}}, and not {choose!r}")
        names = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        if ids is not None and not _are_text(names):
            raise SkirmishError(f"ids are text, such as ['zombie', 'bats'], and not {ids!r}")
        if not isinstance(action, str | None):
            raise SkirmishError(f"an action is a name, such as 'advance', and not {action!r}")
        acting = None if ids is None else [str(name) for name in names]
        return take_turns(self._position, acting, action, choose, make_dice(dice, seed))

    def place(self, id: str, /, **keys: object) -> "Dungeon":
        """Returns a dungeon with these keys of the model changed. An illegal position raises SkirmishError."""
        given, section = collect_given_keys(id, keys), "heroes" if id in self.hero_ids else "hostiles"
        position = self._position.with_models(*self._loaded.override({id: given}))
        edits = [Set((section, id, key), value, self._loaded.document) for key, value in given.items()]
        return Dungeon(rewrite_position(self._loaded, position, edits))

    def open(self, *doors: str) -> "Dungeon":
        """Returns a dungeon with these doors open."""
        return Dungeon(rewrite_position(self._loaded, swing_doors(self._position, _check_ids(*doors), ())))

    def close(self, *doors: str) -> "Dungeon":
        """Returns a dungeon with these doors closed."""
        return Dungeon(rewrite_position(self._loaded, swing_doors(self._position, (), _check_ids(*doors))))

    def after(self, turns: HostileTurns) -> "Dungeon":
        """Returns the dungeon that results from these turns."""
        now = self._position
        if isinstance(turns, HostileTurns):
            before = turns.turns[0].working.before if turns.turns else now
            if (before.models, before.board.doors) == (now.models, now.board.doors):
                return Dungeon(rewrite_position(self._loaded, turns.turns[-1].working.after if turns.turns else now))
        raise SkirmishError("after takes turns that were run on this position; ask this dungeon for them")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it whole, with the comments and the layout of the text that it came from."""
        check_name(path)
        write_scenario(path, self._loaded.source.data)


def _check_ids(*names: str) -> tuple[str, ...]:
    if not _are_text(names):
        raise SkirmishError(f"an id or a space is text, such as 'c2', and not {', '.join(map(repr, names))}")
    return names


def _are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)
