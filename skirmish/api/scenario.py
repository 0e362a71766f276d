"""The open table as programs see it."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from skirmish.analysis.matrix import Matrix, matrix
from skirmish.analysis.review import Review, Reviewing
from skirmish.analysis.threats import Threats, ThreatSearch
from skirmish.analysis.vantage import Vantage, VantageSearch
from skirmish.api.values import keys_given
from skirmish.dice import dice_from
from skirmish.document.formats import write_scenario
from skirmish.document.saving import check_name
from skirmish.document.splice import Edit, Remove, splice
from skirmish.loading import LoadedScenario
from skirmish.loading.table.rewriting import background_from, keys_written, played_remarks, rewritten
from skirmish.problems import SkirmishError
from skirmish.table.activation import play
from skirmish.table.changes import Hurt, apply
from skirmish.table.journey import Journey, Route
from skirmish.table.measure import measure
from skirmish.table.played import Game
from skirmish.table.position import Table
from skirmish.table.rolls import condition
from skirmish.table.shots import Shot, ShotOptions
from skirmish.table.strike import shoot
from skirmish.table.things import Model
from skirmish.table.verdicts import Measurement


class Scenario:
    """A checked position on the open table. It never changes: `place` and `after` give a new one.

    A target is the id of a model or of a piece of terrain, or a point (x, y) in inches.
    """

    def __init__(
        self,
        loaded: LoadedScenario,
        edits: Sequence[Edit] | None = None,
        remarks: Sequence[str] = (),
        set_aside: Sequence[str] = (),
    ) -> None:
        """With `edits`, even none, the loaded table is no longer the one that its text describes."""
        self._loaded, self._table = loaded, loaded.table
        self._edits, self._remarks, self._set_aside = edits, remarks, set_aside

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

    def model(self, id: str) -> Model:
        """Where it stands, and its other keys."""
        return self._table.model(id)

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

    def route(self, model: str, to: str | Sequence[float]) -> Route:
        """The shortest route to a point or an objective, or to touch a model or a piece. Its `length` may be None."""
        return Journey(self._table, self._table.model(model), to).route

    def vantage(self, from_: str, to: str | Sequence[float], attack: str | None = None, *, moves: int = 1) -> Vantage:
        """The nearest spot within so many moves from which the attack can be made, and the best."""
        return VantageSearch(self._table, self._table.model(from_), to, attack, moves).vantage

    def threats(self, model: str, *, moves: int = 0) -> Threats:
        """Who can attack it after so many moves, the likeliest first."""
        return ThreatSearch(self._table, self._table.model(model), moves).threats

    def review(self, step: float = 1) -> Review:
        """Whether the table is fair: each side's exposure, longest firing lane and distances to the objectives."""
        return Reviewing(self._table, step).review

    def play(self, *, dice: Iterable[int] | None = None, seed: int | None = None) -> Game:
        """The file's activations. An attack with no dice of its own is rolled only when given `dice` or a `seed`."""
        return play(self._table, self._loaded.activations, dice_from(dice, seed))

    def matrix(self) -> Matrix:
        """Sight, arc, distance and cover for every ordered pair of models that are in play."""
        return matrix(self._table)

    def place(self, id: str, /, **keys: object) -> "Scenario":
        """With these keys of the model changed, as by a case's `place`. An illegal position raises SkirmishError."""
        given, (loaded, _) = keys_given(id, keys), self._written
        table = self._table.with_models(*loaded.placed({self.model(id).id: given}))
        return self._then(table, list(keys_written(loaded, id, given)))

    def after(self, result: Shot | Game) -> "Scenario":
        """The position that results. A game's activations have been played, so they are gone from it."""
        models = self._table.models
        if isinstance(result, Game) and (result.log[0].before if result.log else result.table).models == models:
            loaded, _ = self._written
            return self._then(result.table, [Remove(("activations",), loaded.document)], played=True)
        if isinstance(result, Shot) and models.keys() >= result.after.keys():
            before = result.after | {it.roll.target: it.before for it in reversed(result.working.exchanges)}
            if all(condition(models[name]) == was for name, was in before.items()):
                return self._then(apply(self._table, Hurt(result.after)), [])
        raise SkirmishError("after takes a shot or a game that was ruled on this position; ask this scenario for one")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it whole, with the comments and the layout of the text that it came from."""
        check_name(path)
        loaded, set_aside = self._written
        edits, remarks = background_from(loaded, Path(path))
        write_scenario(path, loaded.source.encoded(splice(loaded.source.text, edits)))
        for remark in [*remarks, *(f"the case '{name}' no longer fits, so it is set aside" for name in set_aside)]:
            warnings.warn(remark, stacklevel=2)

    def _then(self, table: Table, edits: Sequence[Edit], *, played: bool = False) -> "Scenario":
        loaded, set_aside = self._written
        table = replace(self._table, models=table.models)  # on the same ground, with the same conventions
        then = replace(loaded, table=table, activations=() if played else loaded.activations)
        return Scenario(then, edits, played_remarks(loaded) if played else (), set_aside)

    @cached_property
    def _written(self) -> tuple[LoadedScenario, Sequence[str]]:
        """Its text, and the cases set aside on the way. Trying a thousand spots need not write a thousand texts."""
        if self._edits is None:
            return self._loaded, ()
        result = rewritten(self._loaded, self._table, self._edits, self._remarks)
        return result.scenario, [*self._set_aside, *(case.name for case in result.set_aside)]
