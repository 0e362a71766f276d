"""A board of spaces as programs see it."""

from collections.abc import Iterable, Mapping

from skirmish.dice import dice_from
from skirmish.dungeon.position import Position
from skirmish.dungeon.rulings import HostileTurns
from skirmish.dungeon.turns import take_turns
from skirmish.problems import SkirmishError


class Dungeon:
    """A checked position on a board of spaces. Running the hostiles never changes it."""

    def __init__(self, position: Position) -> None:
        self._position = position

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


def _are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)
