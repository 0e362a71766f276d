"""A referee for tabletop skirmish games.

The names here, and what they return, are the Python API. Every submodule is private.
"""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from skirmish.errors import Problem as Problem
from skirmish.errors import ScenarioError as ScenarioError
from skirmish.errors import SkirmishError as SkirmishError

if TYPE_CHECKING:
    from skirmish.analysis.fairness import Review as Review
    from skirmish.analysis.matrix import Matrix as Matrix
    from skirmish.analysis.position_search import Threats as Threats
    from skirmish.analysis.position_search import Vantage as Vantage
    from skirmish.dungeon.position import SpaceMeasurement as SpaceMeasurement
    from skirmish.dungeon.scenario import Dungeon as Dungeon
    from skirmish.dungeon.turns import HostileTurns as HostileTurns
    from skirmish.loading.read import LoadedFile
    from skirmish.scenario import Scenario as Scenario
    from skirmish.tabletop.activation import Game as Game
    from skirmish.tabletop.measurement import Measurement as Measurement
    from skirmish.tabletop.movement import Route as Route
    from skirmish.tabletop.shot import Shot as Shot


# Imported on first use, so that `skirmish --help` does not wait for numpy.
_MODULES = {
    "Dungeon": "dungeon.scenario",
    "Game": "tabletop.activation",
    "HostileTurns": "dungeon.turns",
    "Matrix": "analysis.matrix",
    "Measurement": "tabletop.measurement",
    "Review": "analysis.fairness",
    "Route": "tabletop.movement",
    "Scenario": "scenario",
    "Shot": "tabletop.shot",
    "SpaceMeasurement": "dungeon.position",
    "Threats": "analysis.position_search",
    "Vantage": "analysis.position_search",
}
if not TYPE_CHECKING:  # a type checker cannot work this out, and goes by the `as` of each import
    __all__ = sorted([*_MODULES, "Problem", "ScenarioError", "SkirmishError", "load", "loads"])


def load(
    path: str | os.PathLike[str], *, sight_from: str | None = None, tolerance: str | float | None = None
) -> "Scenario | Any":
    """Returns the scenario in a file, checked. The options override an open table's conventions.

    A file with `grid` or `spaces` gives a Dungeon. That is the `Any`: a type checker takes the result for a Scenario
    unless told otherwise by `isinstance`.

    A file with mistakes raises ScenarioError, which lists them all; one that cannot be read raises SkirmishError.
    """
    from skirmish.loading.read import read_file

    return _build_scenario(read_file(path), sight_from, tolerance)


def loads(
    text: str | bytes | Mapping[str, Any], *, sight_from: str | None = None, tolerance: str | float | None = None
) -> "Scenario | Any":
    """Returns what `load` would, for a scenario's text, or a dict with the keys that its file would have."""
    from skirmish.files.convert import to_text
    from skirmish.loading.read import read_text

    return _build_scenario(read_text(to_text(text)), sight_from, tolerance)


def _build_scenario(file: "LoadedFile", sight_from: str | None, tolerance: str | float | None) -> "Scenario | Dungeon":
    from skirmish.dungeon.loaded import LoadedDungeon
    from skirmish.dungeon.scenario import Dungeon
    from skirmish.loading.read import pick_scenario
    from skirmish.scenario import Scenario

    loaded = pick_scenario(file, sight_from=sight_from, tolerance=tolerance)
    return Dungeon(loaded) if isinstance(loaded, LoadedDungeon) else Scenario(loaded)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'skirmish' has no attribute {name!r}")
    return getattr(import_module(f"skirmish.{_MODULES[name]}"), name)
