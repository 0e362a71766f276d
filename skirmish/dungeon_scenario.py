"""A board of spaces as programs see it."""

import os
from collections.abc import Iterable, Mapping

from skirmish.dice import dice_from
from skirmish.document.formats import write_scenario
from skirmish.document.saving import check_name
from skirmish.document.values import keys_given
from skirmish.dungeon.measure import SpaceMeasurement, measure
from skirmish.dungeon.rulings import HostileTurns
from skirmish.dungeon.turns import take_turns
from skirmish.loading import LoadedDungeon
from skirmish.loading.dungeon.flags import swung
from skirmish.loading.dungeon.rewriting import rewritten, with_keys
from skirmish.problems import SkirmishError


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
        """In the file's order."""
        return list(self._position.heroes)

    @property
    def hostile_ids(self) -> list[str]:
        """In the file's order."""
        return list(self._position.hostiles)

    def measure(self, from_: str, to: str) -> SpaceMeasurement:
        """Distance and sight. Each end is a model or a space."""
        return measure(self._position, *_ids(from_, to))

    def hostiles(
        self,
        ids: str | Iterable[str] | None = None,
        *,
        action: str | None = None,
        choose: Mapping[str, str] | None = None,
        dice: Iterable[int | str] | None = None,
        seed: int | None = None,
    ) -> HostileTurns:
        """The turns of these hostiles or groups, by default all. It rolls only when given `dice` or a `seed`.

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
        return take_turns(self._position, acting, action, choose, dice_from(dice, seed))

    def place(self, id: str, /, **keys: object) -> "Dungeon":
        """With these keys of the hero or the hostile changed. An illegal position raises SkirmishError."""
        return Dungeon(with_keys(self._loaded, id, keys_given(id, keys)))

    def open(self, *doors: str) -> "Dungeon":
        """With these doors open."""
        return Dungeon(rewritten(self._loaded, swung(self._position, _ids(*doors), ())))

    def close(self, *doors: str) -> "Dungeon":
        """With these doors closed."""
        return Dungeon(rewritten(self._loaded, swung(self._position, (), _ids(*doors))))

    def after(self, turns: HostileTurns) -> "Dungeon":
        """The position that results."""
        now = self._position
        if isinstance(turns, HostileTurns):
            before, after = (
                (turns.turns[0].working.before, turns.turns[-1].working.after) if turns.turns else (now, now)
            )
            if (before.models, before.board.doors) == (now.models, now.board.doors):
                return Dungeon(rewritten(self._loaded, after))
        raise SkirmishError("after takes turns that were run on this position; ask this dungeon for them")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it whole, with the comments and the layout of the text that it came from."""
        check_name(path)
        write_scenario(path, self._loaded.source.data)


def _ids(*names: str) -> tuple[str, ...]:
    if not _are_text(names):
        raise SkirmishError(f"an id or a space is text, such as 'c2', and not {', '.join(map(repr, names))}")
    return names


def _are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)
