"""Reviewing files one after another. No bad file stops the rest."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from skirmish.check.review_report import ReviewedFile
from skirmish.cli import outputs
from skirmish.errors import ScenarioError, SkirmishError
from skirmish.loading.read import LoadedFile, find_files, read_file
from skirmish.loading.table import LoadedScenario, apply_overrides
from skirmish.questions import ReviewQuestion

_SPACES = "it is a board of spaces"


def find_pack(paths: Sequence[str]) -> tuple[list[str], list[ReviewedFile]]:
    """Returns each file once, and a refusal for each folder that has none."""
    files, refused = [], []
    for path in paths:
        try:
            files += find_files([path])
        except SkirmishError as error:
            refused.append(ReviewedFile(path).refuse(error))
    return find_files(files), refused


@dataclass(frozen=True)
class PackRun:
    """A file that the `paths` name is never passed over. `picture_for` says where to draw one."""

    paths: Sequence[str]
    step: float
    sight_from: str | None
    picture_for: Callable[[str], str | None]
    progress: Callable[[str, float], None]

    def review(self, file: str) -> ReviewedFile:
        started, result = time.perf_counter(), ReviewedFile(file)
        self.progress(file, 0)
        if loaded := self._load_table(result):
            loaded = apply_overrides(loaded, sight_from=self.sight_from)  # a mistyped flag is no fault of this file's
            try:
                self._review_table(result, loaded)
            except SkirmishError as error:
                result.refuse(error)
        result.seconds = time.perf_counter() - started
        return result

    def _load_table(self, result: ReviewedFile) -> LoadedScenario | None:
        try:
            file = read_file(result.file)
            why = _find_reason_to_skip(file)
            if why and os.path.realpath(result.file) not in map(os.path.realpath, self.paths):
                result.passed_over = why
                return None
            if why == _SPACES:
                raise SkirmishError(f"{result.file} is a board of spaces, and a review needs an open table")
            loaded = file.only()
        except ScenarioError as error:
            result.problems += error.problems
        except SkirmishError as error:
            result.refuse(error)
        else:
            assert isinstance(loaded, LoadedScenario)
            result.problems += loaded.warnings
            return loaded
        return None

    def _review_table(self, result: ReviewedFile, loaded: LoadedScenario) -> None:
        outputs.claim(picture := self.picture_for(result.file), outputs.PICTURE, loaded)
        try:
            answer = ReviewQuestion(self.step, partial(self.progress, result.file)).ask(loaded.table)
        except SkirmishError as error:
            raise SkirmishError(f"{result.file}: {error}") from None
        result.review, result.told = answer.record, answer.explain()
        if picture is not None:
            outputs.write_picture(picture, answer.draw(Path(result.file).parent))
            result.picture = picture


def _find_reason_to_skip(file: LoadedFile) -> str | None:
    """Returns why the file is not for review, or None. One with errors may have lost its zones, so is not excused."""
    tables = [it.table for it in file.scenarios if isinstance(it, LoadedScenario)]
    if file.scenarios and not tables:
        return _SPACES
    return None if file.errors or any(table.zones for table in tables) else "it has no zones"
