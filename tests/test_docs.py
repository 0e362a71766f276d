"""The examples in the README and the manual are run, so that they stay true."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from skirmish.cli import COMMANDS, main
from skirmish.loading import read_text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language, pages=PAGES):
    return pytest.mark.parametrize("page", [page for page in pages if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture(autouse=True)
def _beside_the_scenarios(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    (tmp_path / "docs" / "images").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


def save_named_files(page):
    """A block that follows a line ending in `name.ext`: is that file, for the page's commands to read."""
    pattern = r"`([\w.-]+\.(?:yaml|csv|json))`:\n\n```\w+\n(.*?)^```$"
    for name, text in re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")


def shows(expected, printed):
    """A line of three dots stands for any lines."""
    parts = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in expected.splitlines()]
    return re.fullmatch("".join(parts), printed) is not None


@pages_with("console")
def test_commands_print_what_the_page_shows(page):
    save_named_files(page)
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            line, _, expected = example.partition("\n")
            program, *arguments = shlex.split(line)
            assert program == "skirmish"
            printed = CliRunner().invoke(main, arguments, catch_exceptions=False).output
            assert shows(expected, printed), f"$ {line}\n{printed}"


@pages_with("pycon")
def test_python_examples(page):
    save_named_files(page)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted and not results.failed


# The page of problems shows wrong files on purpose, and has tests of its own.
@pages_with("yaml", [page for page in PAGES if page.name != "problems.md"])
def test_scenarios_have_no_errors(page):
    whole = [text for text in blocks(page, "yaml") if re.search(r"^(models|terrain|grid|spaces):", text, re.MULTILINE)]
    assert [str(error) for text in whole for error in read_text(text, page.name).errors] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link


def test_the_manual_lists_every_command_and_the_readme_every_page():
    assert set(re.findall(r"^\| \[`(\w+)", (ROOT / "docs/commands.md").read_text("utf-8"), re.MULTILINE)) == set(
        COMMANDS
    )
    assert set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8"))) == {page.name for page in PAGES[1:]}
