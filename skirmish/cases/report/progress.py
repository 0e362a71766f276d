"""A progress bar for a check, on a terminal only."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from skirmish.views import terminal


@contextmanager
def progress_bar(files: Sequence[str]) -> Iterator[Callable[[str, float], None]]:
    """Gives a function to be told a file and the share of it that is done. The bar is wiped at the end."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda file, done: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    before = {file: place for place, file in enumerate(files)}
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=terminal.console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=len(files))
        yield lambda file, done: bar.update(task, completed=before.get(file, 0) + done, description=terminal.safe(file))
