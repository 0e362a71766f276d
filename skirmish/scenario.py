"""One scenario of the open table: its text, its tree, its position and its problems. An edit gives the next."""

import hashlib
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skirmish import questions
from skirmish.dice import make_dice
from skirmish.errors import Problem, SkirmishError
from skirmish.files.io import Source, check_name
from skirmish.files.yaml_tree import MappingNode, Node, as_id, as_word, get_values
from skirmish.loading.cases import Case
from skirmish.loading.read import LoadedFile, read_text
from skirmish.loading.table import LoadedScenario
from skirmish.tabletop.changes import Activation
from skirmish.tabletop.measurement import Measurement
from skirmish.tabletop.model import Model
from skirmish.tabletop.position import Table
from skirmish.tabletop.shot import Shot

# The rest is imported where it is used, so that one question does not wait for the others' code.
if TYPE_CHECKING:
    from skirmish.analysis.fairness import Review
    from skirmish.analysis.matrix import Matrix
    from skirmish.analysis.position_search import Threats, Vantage
    from skirmish.files.yaml_edit import Edit
    from skirmish.tabletop.activation import Game
    from skirmish.tabletop.movement import Route

# The errors that can be put right by moving something. Any other leaves part of the table unread.
MISPLACED = frozenset({"overlap", "in-terrain", "off-board", "too-far-to-touch", "self-crossing", "bad-hole"})
MISPLACED |= {"zones-overlap", "no-room"}
SCRIPTS = ("cases", "activations")
_SPELT = {"standson": "stands_on"}


@dataclass(frozen=True)
class _Unwritten:
    """What a text still needs, beside its models' new places, to describe a changed position."""

    edits: Sequence["Edit"] = ()
    is_played: bool = False


class Scenario:
    """A position on the open table. It never changes: `place` and `after` give a new one.

    A target is the id of a model or of a piece of terrain, or a point (x, y) in inches.
    """

    def __init__(
        self,
        origin: str | LoadedFile | LoadedScenario,
        unwritten: _Unwritten | None = None,
        set_aside: Sequence[Case] = (),
    ) -> None:
        """A text is read when it is first needed. `set_aside` are the cases that earlier changes have spoilt."""
        if isinstance(origin, LoadedScenario):
            origin = LoadedFile(source=origin.source, problems=origin.problems, scenarios=(origin,))
        self._file = None if isinstance(origin, str) else origin
        self.source = Source("the scenario", origin) if isinstance(origin, str) else origin.source
        self._unwritten, self._set_aside = unwritten, set_aside
        self.cache: dict[object, Any] = {}  # for whoever has worked something out from it

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {len(self.models)} models, {len(self.terrain)} pieces of terrain>"

    @property
    def name(self) -> str | None:
        return self.table.name

    @property
    def models(self) -> list[str]:
        """The ids, in the file's order."""
        return list(self.table.models)

    @property
    def terrain(self) -> list[str]:
        """The ids, in the file's order."""
        return list(self.table.terrain)

    def model(self, id: str) -> Model:
        """Returns the model: where it stands, and its other keys."""
        return self.table.model(id)

    def measure(self, from_: str, to: str | Sequence[float]) -> Measurement:
        """Returns distance, arc, sight and cover, with the evidence."""
        return questions.MeasureQuestion(from_, to).ask(self.table).record

    def shot(
        self,
        from_: str,
        to: str | Sequence[float],
        attack: str | None = None,
        *,
        dice: Iterable[int] | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> Shot:
        """Returns the ruling on a strike action. It gives the odds, and rolls only when given `dice` or a `seed`.

        The `options` are the flags of `skirmish shot`, such as `aim=True` and `strike_mod=-1`.
        """
        question = questions.ShotQuestion(from_, to, attack=attack, dice=make_dice(dice, seed), **options)
        return question.ask(self.table).record

    def route(self, model: str, to: str | Sequence[float]) -> "Route":
        """Returns the cheapest route to a point or objective, or to touch a model or piece. `length` may be None."""
        return questions.RouteQuestion(model, to).ask(self.table).record

    def vantage(self, from_: str, to: str | Sequence[float], attack: str | None = None, *, moves: int = 1) -> "Vantage":
        """Returns the nearest spot within so many moves from which the attack can be made, and the best."""
        return questions.VantageQuestion(from_, to, attack=attack, moves=moves).ask(self.table).record

    def threats(self, model: str, *, moves: int = 0) -> "Threats":
        """Returns who can attack it after so many moves, the likeliest first."""
        return questions.ThreatsQuestion(model, moves=moves).ask(self.table).record

    def review(self, step: float = 1) -> "Review":
        """Returns how fair the table is: each side's exposure, longest firing lane and distances to objectives."""
        return questions.ReviewQuestion(step).ask(self.table).record

    def play(self, *, dice: Iterable[int] | None = None, seed: int | None = None) -> "Game":
        """Returns the file's activations, played. An attack without dice is rolled only given `dice` or a `seed`."""
        from skirmish.tabletop.activation import play

        return play(self.table, self.activations, make_dice(dice, seed))

    def matrix(self) -> "Matrix":
        """Returns sight, arc, distance and cover for every ordered pair of models that are in play."""
        from skirmish.analysis.matrix import compute_matrix

        return compute_matrix(self.table)

    def place(self, id: str, /, **keys: object) -> "Scenario":
        """Returns it with the model's keys changed, as by a case's `place`. Raises SkirmishError if that is illegal."""
        from skirmish.files.convert import collect_given_keys
        from skirmish.loading.rewriting import plan_key_edits

        given, loaded = collect_given_keys(id, keys), self.written.loaded
        table = self.table.with_models(*loaded.place_models({self.model(id).id: given}))
        return self._with_models_of(table, _Unwritten(list(plan_key_edits(loaded, id, given))))

    def after(self, result: "Shot | Game") -> "Scenario":
        """Returns the position that results. A game's activations have been played, so they are gone from it."""
        from skirmish.tabletop.activation import Game
        from skirmish.tabletop.attack import get_condition
        from skirmish.tabletop.changes import Hurt, apply

        models = self.table.models
        if isinstance(result, Game) and (result.log[0].before if result.log else result.table).models == models:
            return self._with_models_of(result.table, _Unwritten(is_played=True))
        if isinstance(result, Shot) and models.keys() >= result.after.keys():
            before = result.after | {it.roll.target: it.before for it in reversed(result.working.exchanges)}
            if all(get_condition(models[name]) == was for name, was in before.items()):
                return self._with_models_of(apply(self.table, Hurt(result.after)), _Unwritten())
        raise SkirmishError("after takes a shot or a game that was ruled on this position; ask this scenario for one")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it whole, with the comments and the layout of the text that it came from."""
        from skirmish.files.convert import write_scenario

        check_name(path)
        data, remarks = self.encode_for(Path(path))
        write_scenario(path, data)
        spoilt = [f"the case '{it.name}' no longer fits, so it is set aside" for it in self.set_aside]
        for remark in [*remarks, *spoilt]:
            warnings.warn(remark, stacklevel=2)

    # What follows is for skirmish's own commands and server, and is no part of the API.

    @property
    def text(self) -> str:
        """The text that was read. After `place` or `after`, `written.text` is the new one."""
        return self.source.text

    @property
    def file(self) -> LoadedFile:
        """All that was made of the text. Raises SkirmishError if that is not one open table."""
        if self._file is not None:
            return self._file
        file = read_text(self.source.text, self.source.name)
        if len(file.scenarios) > 1:
            what = f"this file holds {len(file.scenarios)} scenarios, divided by '---', and only one can be shown"
            raise SkirmishError(f"{what}; save the one that you want in a file of its own")
        if not all(isinstance(scenario, LoadedScenario) for scenario in file.scenarios):
            what = "this file is a board of spaces ('grid' or 'spaces'), and only an open table can be shown"
            raise SkirmishError(f"{what}; use 'skirmish hostiles' or 'skirmish draw' on it")
        self._file = file
        return file

    def check_is_one_table(self) -> None:
        """Raises SkirmishError for a text of several scenarios, or of a board of spaces."""
        self._file = self.file

    @property
    def loaded_if_any(self) -> LoadedScenario | None:
        """As much as could be loaded, whatever its mistakes."""
        return next((it for it in self.file.scenarios if isinstance(it, LoadedScenario)), None)

    @property
    def loaded(self) -> LoadedScenario:
        """What was loaded. Raises SkirmishError if nothing could be."""
        if self.loaded_if_any is None:
            first = self.file.errors[0]
            raise SkirmishError(f"mend line {first.line} of the text first: {first.message}")
        return self.loaded_if_any

    @cached_property
    def table(self) -> Table:
        return self.loaded_if_any.table if self.loaded_if_any else Table()

    @property
    def activations(self) -> Sequence[Activation]:
        return self.loaded.activations

    @cached_property
    def table_errors(self) -> list[Problem]:
        """The errors that stop a ruling, as one in a case or an activation does not."""
        loaded = self.loaded_if_any and replace(self.loaded_if_any, problems=self.file.problems)
        return loaded.errors_outside(*SCRIPTS) if loaded else self.file.errors

    @property
    def broken(self) -> Problem | None:
        """The first error that leaves part of the table unread."""
        return next((error for error in self.table_errors if error.code not in MISPLACED), None)

    @property
    def ids(self) -> set[str]:
        """Those of its models, pieces, openings and objectives, which may not be used twice."""
        return {*self.get_entries("models"), *self.table.terrain, *self.get_entries("terrain"), *self.table.objectives}

    @cached_property
    def terrain_stamp(self) -> str:
        """A digest that two texts share only if their terrain is the same, allowing for aliases and mistakes."""
        section = None if self.broken else self.get_section("terrain")
        written = self.text[section.start : section.end] if section else "*"
        basis = self.text if "*" in written else f"{self.table.board} {written}"
        return hashlib.sha256(basis.encode(errors="replace")).hexdigest()

    def get_section(self, name: str) -> Node | None:
        """Returns that part of its tree."""
        return next(iter(get_values(self.loaded_if_any.root, name)), None) if self.loaded_if_any else None

    def get_entries(self, section: str) -> Mapping[str, Any]:
        """Returns the forms of that section's entries by id, with lengths in inches."""
        return self.loaded_if_any.entries[section] if self.loaded_if_any else {}

    def get_typed_keys(self, section: str, name: str) -> dict[str, object]:
        """Returns an entry's keys, each with its value as it was typed. Raises SkirmishError if there is no entry."""
        node = self.get_section(section)
        for key, value in node.entries() if isinstance(node, MappingNode) else ():
            if as_id(key.text) == name and isinstance(value, MappingNode):
                return {_SPELT.get(word := as_word(label.text), word): it for label, it in value.entries()}
        raise SkirmishError(f"there is no {section.removesuffix('s')} '{name}'")

    def edit(self, edits: Iterable["Edit"]) -> "Scenario":
        """Returns the scenario whose text has these edits, and is otherwise as it was."""
        from skirmish.files.yaml_edit import splice

        root = None if self.file.errors else self.loaded.root  # with no mistakes it is whole, and is used again
        return Scenario(splice(self.loaded.source.text, edits, root))

    def preview(self, **changed: Any) -> "Scenario":
        """Returns it with these parts of `loaded` changed and its text as it was, which is quick but only for show."""
        return Scenario(replace(self.file, scenarios=(replace(self.loaded, **changed),)))

    def encode_for(self, path: Path) -> tuple[bytes, list[str]]:
        """Returns the bytes of a file at that path, and a warning if it would not find its background there."""
        from skirmish.files.yaml_edit import splice
        from skirmish.loading.rewriting import relocate_background

        edits, remarks = relocate_background(self.written.loaded, path)
        return replace(self.written.source, text=splice(self.written.text, edits)).data, remarks

    @property
    def set_aside(self) -> Sequence[Case]:
        """The cases that its changes have made illegal."""
        return self.written._set_aside

    @cached_property
    def written(self) -> "Scenario":
        """The same position with a text that describes it. Trying a thousand spots need not write a thousand texts."""
        if self._unwritten is None:
            return self
        from skirmish.files.yaml_edit import Remove
        from skirmish.loading.rewriting import quote_played_actions, rewrite_position

        loaded, edits, remarks = self.loaded, self._unwritten.edits, []
        if self._unwritten.is_played:
            edits, remarks = [Remove(("activations",), loaded.document)], quote_played_actions(loaded)
        result = rewrite_position(loaded, self.table, edits, remarks)
        return Scenario(result.scenario, None, [*self._set_aside, *result.set_aside])

    def _with_models_of(self, table: Table, unwritten: _Unwritten) -> "Scenario":
        table = replace(self.table, models=table.models)  # on the same ground, with the same conventions
        loaded = self.written.loaded
        activations = () if unwritten.is_played else loaded.activations
        return Scenario(replace(loaded, table=table, activations=activations), unwritten, self.set_aside)
