"""Runs a command on a scenario that has no file, and reads back what it says or draws."""

import json
import re
import shlex
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.commands import run

PLAIN = {"COLUMNS": "100", "TERM": "xterm", "FORCE_COLOR": None, "NO_COLOR": None, "TTY_COMPATIBLE": None}
COLOURED = PLAIN | {"FORCE_COLOR": "1"}
SOURCES = ("Rulebook: ", "Common play: ", "Our reading: ", "House rule: ")
MARGIN = 12


@contextmanager
def on_file(scenario):
    """A scenario is text, a dict, or the path of one that is on file already."""
    with TemporaryDirectory() as folder:
        path = scenario if isinstance(scenario, Path) else Path(folder, "it.yaml")
        if path is not scenario:
            path.write_text(scenario if isinstance(scenario, str) else json.dumps(scenario), "utf-8")
        yield path, Path(folder, "it.svg")


def printed(scenario, line, env=PLAIN):
    """`line` is a command without its file, as in "measure spy guard"."""
    command, *rest = shlex.split(line)
    with on_file(scenario) as (path, _):
        result = run(command, path, *rest, env=env)
    assert result.exit_code == 0, result.output
    return result.stdout


def drawn(scenario, line="draw"):
    command, *rest = shlex.split(line)
    with on_file(scenario) as (path, picture):
        result = run(command, *(["-o"] if command == "draw" else ["--json", "--svg"]), picture, path, *rest)
        assert picture.exists(), result.output
        return picture.read_text("utf-8")


def place(to):
    """An id or a point, as it is typed."""
    return shlex.quote(to) if isinstance(to, str) else ",".join(map(str, to))


@dataclass
class Step:
    title: str
    tone: str
    lines: list = field(default_factory=list)

    @property
    def finding(self):
        return self.lines[0]

    @property
    def details(self):
        return [line for line in self.lines[1:] if not line.startswith(SOURCES)]

    @property
    def rules(self):
        return [line for line in self.lines if line.startswith(SOURCES)]


@dataclass
class Readout:
    verdict: str
    tone: str
    steps: list = field(default_factory=list)

    def __getitem__(self, title):
        (step,) = (step for step in self.steps if step.title == title)
        return step

    @property
    def titles(self):
        return [step.title for step in self.steps]

    @property
    def lines(self):
        return [self.verdict, *(line for step in self.steps for line in step.lines)]


def uncoloured(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def tone_of(line):
    return next((tone for code, tone in (("32m", "yes"), ("31m", "no"), ("33m", "doubt")) if code in line), "plain")


def all_told(scenario, line):
    """Each verdict and its steps, with their sentences unwrapped. A tone is read from its colour."""
    found = []
    for coloured in filter(None, printed(scenario, line, COLOURED).splitlines()):
        plain = uncoloured(coloured)
        title, words = plain[:MARGIN].strip(), plain[MARGIN:]
        if coloured.startswith("\x1b[1;"):
            found.append(Readout(plain, tone_of(coloured)))
        elif not coloured.startswith(("\x1b[1m", " ")):
            continue  # a footnote
        elif title:
            found[-1].steps.append(Step(title, tone_of(coloured), [words]))
        elif words.startswith(" "):
            found[-1].steps[-1].lines[-1] += f" {words.strip()}"
        else:
            found[-1].steps[-1].lines.append(words)
    return found


def told(scenario, line):
    (only,) = all_told(scenario, line)
    return only
