"""The manual's pages, and what happens when a reader follows their examples.

A page is followed in a folder that holds only `scenarios/`. The line before a block may make a file of it:

    ... `farm.yaml`:                the block is that file
    ... line of `farm.yaml`:        it replaces the line that has the same key
    ... the end of `farm.yaml`:     it is added to the file

In a `console` block, what follows `$ ` is run, and the lines under it are what that should print.
"""

import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from skirmish.cli import main

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_BLOCK = re.compile(
    r"(?:(?P<edit>line|end)\sof\s)?(?:`(?P<file>[\w.-]+\.(?:yaml|csv|json))`:\n\n)?"
    r"^```(?P<language>[^\n]+)\n(?P<text>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Example:
    command: str
    shown: str
    printed: str

    @property
    def is_true(self) -> bool:
        """A line of three dots stands for any lines."""
        parts = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in self.shown.splitlines()]
        return re.fullmatch("".join(parts), self.printed) is not None


@dataclass(frozen=True)
class Followed:
    """A page's examples as they ran, and the SVG pictures that they drew, by name."""

    examples: list[Example]
    pictures: dict[str, str]


def blocks(page: Path, language: str) -> list[str]:
    return [block["text"] for block in _blocks(page) if block["language"] == language]


def pictures_shown(page: Path) -> set[str]:
    return set(re.findall(r'(?:src="|\]\()(?:docs/)?images/([^")]+)', page.read_text(encoding="utf-8")))


@contextmanager
def readers_folder(page: Path) -> Iterator[Path]:
    """Works in a fresh folder, with the shipped scenarios and the files that the page gives whole."""
    with TemporaryDirectory() as folder, chdir(folder):
        shutil.copytree(ROOT / "scenarios", "scenarios")
        Path("docs", "images").mkdir(parents=True)
        for block in _blocks(page):
            if block["file"] and not block["edit"]:
                Path(block["file"]).write_text(block["text"], encoding="utf-8")
        yield Path(folder)


def follow(page: Path) -> Followed:
    examples: list[Example] = []
    with readers_folder(page) as folder:
        for block in _blocks(page):
            if block["language"] == "console":
                examples += map(_run, re.split(r"^\$ ", block["text"], flags=re.MULTILINE)[1:])
            elif block["file"] and block["edit"]:
                _edit(Path(block["file"]), block["edit"], block["text"])
        return Followed(examples, {path.name: path.read_text(encoding="utf-8") for path in folder.rglob("*.svg")})


def _blocks(page: Path) -> Iterator[re.Match[str]]:
    return _BLOCK.finditer(page.read_text(encoding="utf-8"))


def _edit(file: Path, where: str, text: str) -> None:
    lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
    if where == "end":
        lines.append(text)
    else:
        keys = [line.partition(":")[0] for line in lines]
        lines[keys.index(text.partition(":")[0])] = text
    file.write_text("".join(lines), encoding="utf-8")


def _run(example: str) -> Example:
    command, _, shown = example.partition("\n")
    program, *arguments = shlex.split(command)
    if program != "skirmish":
        raise ValueError(f"a console example can only run skirmish: {command}")
    result = CliRunner(env={"COLUMNS": "80"}).invoke(main, arguments, catch_exceptions=False)
    return Example(command, shown, result.output)
