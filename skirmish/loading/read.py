"""Reading files, and text, into checked scenarios of either game. Every command comes this way."""

import gc
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from skirmish.dungeon.loaded import LoadedDungeon
from skirmish.errors import Check, Problem, ScenarioError, SkirmishError
from skirmish.files.diagnostics import Findings, Report
from skirmish.files.io import MOST_BYTES, SCENARIO_SUFFIXES, Source, decode, read_bytes
from skirmish.files.schema import report_mistake
from skirmish.files.values import FORMAT, read_quantity
from skirmish.files.yaml_parser import TOO_LARGE, Document, Mistake, read_documents, warn_of_encoding
from skirmish.files.yaml_tree import MappingNode, Node, Scalar, as_word
from skirmish.loading.table import LoadedScenario, apply_overrides, read_table
from skirmish.loading.zones import check_access

AnyScenario = LoadedScenario | LoadedDungeon


def read_scenario(source: Source, root: Node, report: Report) -> AnyScenario | None:
    """Returns the scenario, or None if nothing can be made of it. Only here are the two games told apart."""
    keys = {as_word(key.text): value for key, value in root.entries()} if isinstance(root, MappingNode) else {}
    try:
        _check_format(keys.get("format"))
        if isinstance(root, MappingNode) and _is_for_hostiles(keys):
            from skirmish.dungeon.loading import read_dungeon  # late, to spare a ruling on the table

            return read_dungeon(source, root, report)
        return read_table(source, root, report)
    except Mistake as refusal:  # how a game's reader refuses a scenario outright
        report_mistake(refusal, report)
        return None


def _is_for_hostiles(keys: Collection[str]) -> bool:
    """Returns whether the keys are a dungeon's. Heroes and hostiles count, so that a lost `grid` is told as such."""
    if "models" in keys or "terrain" in keys:
        return "heroes" in keys and "hostiles" in keys and ("grid" in keys or "spaces" in keys)
    return any(key in keys for key in ("grid", "spaces", "heroes", "hostiles"))


NEWER_FORMAT = Check(
    "newer-format",
    "The file was written for a later skirmish. Upgrade; change the number only if it is a slip.",
    topic="keys",
    example="format: «2→1»",
)


def _check_format(node: Node | None) -> None:
    """Raises Mistake for a newer format, since nothing else in such a file can be judged."""
    if isinstance(node, Scalar) and (found := read_quantity(node)) and found[0] > FORMAT:
        message = f"this file is in format {found[0]:g}, and this skirmish reads format {FORMAT}"
        raise Mistake(node, NEWER_FORMAT, message, "upgrade skirmish")


FilePath = str | os.PathLike[str]
Game = TypeVar("Game", LoadedScenario, LoadedDungeon)


@dataclass(frozen=True, kw_only=True)
class LoadedFile(Findings):
    """All the problems of a file, and those of its scenarios that anything could be made of."""

    scenarios: tuple[AnyScenario, ...] = ()

    def only(self) -> AnyScenario:
        """Returns the one scenario, free of errors, that most commands need."""
        if self.errors:
            raise ScenarioError(self.errors)
        if len(self.scenarios) > 1:
            holds = f"{self.source.name} holds {len(self.scenarios)} scenarios, divided by '---'"
            advice = "save the one that you want in a file of its own"
            raise SkirmishError(f"{holds}, and only check and validate read several; {advice}")
        return replace(self.scenarios[0], problems=self.problems)


def load_scenario(path: FilePath, **flags: Any) -> LoadedScenario:
    """Returns the file's one scenario, on an open table. The flags are those of `apply_overrides`."""
    why = f"is a board of spaces, and this needs an open table; try: skirmish hostiles {path}"
    return apply_overrides(_require_game(read_file(path), LoadedScenario, why), **flags)


def load_dungeon(path: FilePath) -> LoadedDungeon:
    """Returns the file's one scenario, on a board of spaces."""
    why = "is an open table, and hostiles need a 'grid' or 'spaces'; try measure, shot or play"
    return _require_game(read_file(path), LoadedDungeon, why)


def pick_scenario(file: LoadedFile, **flags: Any) -> AnyScenario:
    """Returns the file's one scenario, of either game. Of the flags, a board of spaces takes only `place`."""
    loaded = file.only()
    if isinstance(loaded, LoadedScenario):
        return apply_overrides(loaded, **flags)
    place = flags.pop("place", ())
    refuse_table_flags(loaded, {f"--{key.replace('_', '-')}": None if it == () else it for key, it in flags.items()})
    from skirmish.dungeon.scenario import apply_flags  # late, to spare a ruling on the table

    return replace(loaded, position=apply_flags(loaded, place=place))


def refuse_table_flags(loaded: LoadedDungeon, flags: Mapping[str, object]) -> None:
    for flag, value in flags.items():
        if value is not None:
            raise SkirmishError(f"{loaded.source.name} is a board of spaces, and {flag} is for an open table")


def _require_game(file: LoadedFile, game: type[Game], otherwise: str) -> Game:
    """Returns the file's one scenario. The wrong game is told before any mistake, as mending those would not help."""
    if file.scenarios and not any(isinstance(scenario, game) for scenario in file.scenarios):
        raise SkirmishError(f"{file.source.name} {otherwise}")
    loaded = file.only()
    assert isinstance(loaded, game)
    return loaded


def read_file(path: FilePath, *, thorough: bool = False) -> LoadedFile:
    """Returns the file's scenarios and its mistakes. Only a file that cannot be opened raises SkirmishError.

    A `thorough` reading also gives the warnings that are too slow for every command.
    """
    return read_text(read_bytes(path), os.fspath(path), Path(path).parent, thorough=thorough)


EMPTY_FILE = Check(
    "empty-file",
    "The file holds nothing but comments and blank lines.",
    topic="text",
    example="«#→name:» The raid",
)


def read_text(
    content: str | bytes, name: str = "scenario", folder: Path | None = None, *, thorough: bool = False
) -> LoadedFile:
    """Returns what `read_file` would, for text in memory. With a `folder`, the files that it names are looked for."""
    if len(content) > MOST_BYTES:
        mistake = Mistake(Node(0, 0), TOO_LARGE, "this file is over 10 MB", "split it, or simplify its terrain")
        return LoadedFile(source=Source(name, ""), problems=(mistake.locate(Source(name, "")),))
    source = replace(decode(name, content), folder=folder and folder.absolute())
    problems, scenarios = list(warn_of_encoding(source)), []
    with _pause_garbage_collection():
        documents = read_documents(source)
        for index, document in enumerate(documents):
            scenario, found = _read_document(source, document, thorough)
            problems += found
            if scenario:
                scenarios.append(replace(scenario, problems=_sort_by_place(found), document=index))
    if not documents:
        advice = "'skirmish example' writes one to start from"
        problems.append(Mistake(Node(0, 0), EMPTY_FILE, "there is no scenario here", advice).locate(source))
    return LoadedFile(source=source, problems=_sort_by_place(problems), scenarios=tuple(scenarios))


def _read_document(source: Source, document: Document, thorough: bool) -> tuple[AnyScenario | None, list[Problem]]:
    report = Report()
    scenario = read_scenario(source, document.root, report) if document.root else None
    if thorough and isinstance(scenario, LoadedScenario) and not (report.failures or document.problems):
        check_access(scenario.table, scenario.roster.names.objectives or {}, report)
    return scenario, document.problems + report.problems(source)


def _sort_by_place(problems: list[Problem]) -> tuple[Problem, ...]:
    return tuple(sorted(problems, key=lambda problem: (problem.line, problem.column)))


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """Pauses the collector: reading makes many objects and no cycles, and looking for them would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def find_files(paths: Iterable[FilePath]) -> list[str]:
    """Returns once each the files named, and the YAML and JSON anywhere in the folders, but no hidden one or schema."""
    found: dict[str, str] = {}
    for path in map(str, paths):
        files = sorted(_list_files(path)) if os.path.isdir(path) else [path]  # noqa: PTH112, as Path raises on odd names
        if not files:
            raise SkirmishError(f"there is no .yaml, .yml or .json file in {path}")
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _list_files(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        wanted = (name for name in names if not name.startswith(".") and not name.endswith(".schema.json"))
        yield from (str(Path(folder, name)) for name in wanted if name.lower().endswith(SCENARIO_SUFFIXES))
