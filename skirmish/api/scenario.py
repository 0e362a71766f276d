"""The open table as programs see it."""

from collections.abc import Iterable, Sequence

from skirmish.analysis.matrix import Matrix, matrix
from skirmish.dice import dice_from
from skirmish.table.activation import play
from skirmish.table.measure import measure
from skirmish.table.orders import Activation
from skirmish.table.played import Game
from skirmish.table.position import Table
from skirmish.table.shots import Shot, ShotOptions
from skirmish.table.strike import shoot
from skirmish.table.verdicts import Measurement


class Scenario:
    """A checked position on the open table. Asking for a ruling never changes it.

    A target is the id of a model or of a piece of terrain, or a point (x, y) in inches.
    """

    def __init__(self, table: Table, activations: Sequence[Activation] = ()) -> None:
        self._table = table
        self._activations = activations

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.models)} models, {len(self.terrain)} pieces of terrain>"

    @property
    def name(self) -> str | None:
        return self._table.name

    @property
    def models(self) -> list[str]:
        """The ids, in the file's order."""
        return list(self._table.models)

    @property
    def terrain(self) -> list[str]:
        """The ids, in the file's order."""
        return list(self._table.terrain)

    def measure(self, from_: str, to: str | Sequence[float]) -> Measurement:
        """Distance, arc, sight and cover, with the evidence."""
        attacker = self._table.model(from_)
        return measure(self._table, attacker, self._table.target(attacker, to))

    def shot(
        self,
        from_: str,
        to: str | Sequence[float],
        attack: str | None = None,
        *,
        dice: Iterable[int] | None = None,
        seed: int | None = None,
        doubt: bool = False,
        aim: bool = False,
        strike_mod: int = 0,
        defence_mod: int = 0,
        strike_dice: int = 1,
        defence_dice: int = 1,
    ) -> Shot:
        """The strike action. It gives the odds, and rolls only when given `dice` or a `seed`."""
        attacker = self._table.model(from_)
        options = ShotOptions(attack, doubt, aim, strike_mod, defence_mod, strike_dice, defence_dice)
        return shoot(self._table, attacker, self._table.target(attacker, to), options, dice_from(dice, seed))

    def play(self, *, dice: Iterable[int] | None = None, seed: int | None = None) -> Game:
        """The file's activations. An attack with no dice of its own is rolled only when given `dice` or a `seed`."""
        return play(self._table, self._activations, dice_from(dice, seed))

    def matrix(self) -> Matrix:
        """Sight, arc, distance and cover for every ordered pair of models that are in play."""
        return matrix(self._table)
