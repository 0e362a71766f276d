"""From a file to a checked scenario, or to every mistake in it."""

from skirmish.loading.dungeon.loaded import LoadedDungeon
from skirmish.loading.files import (
    LoadedFile,
    either,
    find_files,
    load_dungeon,
    load_scenario,
    read_file,
    read_text,
)
from skirmish.loading.places import PlaceError
from skirmish.loading.table.cases import Case
from skirmish.loading.table.flags import overridden, parse_target
from skirmish.loading.table.scenario import LoadedScenario

__all__ = [
    "Case",
    "LoadedDungeon",
    "LoadedFile",
    "LoadedScenario",
    "PlaceError",
    "either",
    "find_files",
    "load_dungeon",
    "load_scenario",
    "overridden",
    "parse_target",
    "read_file",
    "read_text",
]
