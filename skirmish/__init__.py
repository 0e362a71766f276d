"""A referee for tabletop skirmish games.

The names here, and what they return, are the Python API. Every submodule is private.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from skirmish.problems import Problem, ScenarioError, SkirmishError

if TYPE_CHECKING:
    from skirmish.analysis.matrix import Matrix
    from skirmish.api.dungeon import Dungeon
    from skirmish.api.scenario import Scenario
    from skirmish.dungeon.rulings import HostileTurns
    from skirmish.table.played import Game
    from skirmish.table.shots import Shot
    from skirmish.table.verdicts import Measurement

__all__ = [
    "Dungeon",
    "Game",
    "HostileTurns",
    "Matrix",
    "Measurement",
    "Problem",
    "Scenario",
    "ScenarioError",
    "Shot",
    "SkirmishError",
    "load",
]

# Imported on first use, so that `skirmish --help` does not wait for numpy.
_HOMES = {
    "Dungeon": "api.dungeon",
    "Game": "table.played",
    "HostileTurns": "dungeon.rulings",
    "Matrix": "analysis.matrix",
    "Measurement": "table.verdicts",
    "Scenario": "api.scenario",
    "Shot": "table.shots",
}


def load(
    path: str | os.PathLike[str], *, sight_from: str | None = None, tolerance: str | float | None = None
) -> "Scenario | Any":
    """Read and check a scenario file. The options override an open table's conventions.

    A file with `grid` or `spaces` gives a Dungeon. That is the `Any`: a type checker takes the result for a Scenario
    unless told otherwise by `isinstance`.

    A file with mistakes raises ScenarioError, which lists them all; one that cannot be read raises SkirmishError.
    """
    from skirmish.api.dungeon import Dungeon
    from skirmish.api.scenario import Scenario
    from skirmish.loading import LoadedDungeon, load_either

    loaded = load_either(path, sight_from=sight_from, tolerance=tolerance)
    if isinstance(loaded, LoadedDungeon):
        return Dungeon(loaded.position)
    return Scenario(loaded.table, loaded.activations)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'skirmish' has no attribute {name!r}")
    return getattr(import_module(f"skirmish.{_HOMES[name]}"), name)
