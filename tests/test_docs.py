"""The examples in the README and the manual are run, and the pictures drawn again, so that they stay true."""

import doctest
import re
from functools import cache

import click
import pytest

from manual import pictures, screenshots
from manual.likeness import difference
from manual.pages import IMAGES, PAGES, ROOT, blocks, follow, readers_folder
from tests.support.commands import COMMANDS, groups_in, main, run
from tests.support.reading import errors

followed = cache(follow)


def pages_with(language, pages=PAGES):
    return pytest.mark.parametrize("page", [page for page in pages if blocks(page, language)], ids=lambda p: p.name)


@pages_with("console")
def test_commands_print_what_the_page_shows(page):
    assert followed(page).examples
    for example in followed(page).examples:
        assert example.is_true, f"$ {example.command}\n{example.printed}"


@pages_with("pycon")
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    with readers_folder(page):
        results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted and not results.failed


# These two show wrong files on purpose. The first has tests of its own, and the walk's examples run on its file.
@pages_with("yaml", [page for page in PAGES if page.name not in ("problems.md", "walk.md")])
def test_scenarios_have_no_errors(page):
    whole = [text for text in blocks(page, "yaml") if re.search(r"^(models|terrain|grid|spaces):", text, re.MULTILINE)]
    assert [str(error) for text in whole for error in errors(text)] == []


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


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8"))) == {page.name for page in PAGES[1:]}


def test_the_manual_groups_the_commands_as_help_does():
    table = (ROOT / "docs/commands.md").read_text("utf-8").partition("\n## ")[0]
    rows = re.findall(r"^\| ([\w ]*?) ?\| \[?`(\w+)", table, re.MULTILINE)
    groups = groups_in(run("--help").stdout)
    assert rows == [("" if row else purpose, name) for purpose in groups for row, name in enumerate(groups[purpose])]


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_mentions_every_flag(name):
    mentioned = {flag for page in PAGES for flag in re.findall(r"(?<![\w-])--[\w-]+", page.read_text("utf-8"))}
    options = [*main.params, *main.get_command(click.Context(main), name).params]
    assert {flag for option in options for flag in option.opts if flag.startswith("--")} - mentioned == set()


@pytest.fixture(scope="module")
def drawings():
    return pictures.drawings(map(followed, PAGES))


@pytest.mark.parametrize("name", sorted(pictures.shown() | {path.name for path in IMAGES.glob("[!.]*")}))
def test_a_picture_is_shown_has_a_recipe_and_is_up_to_date(name, drawings):
    assert name in pictures.shown(), "no page shows it; delete it"
    assert name in {*drawings, *screenshots.DEVICES}, "it has no recipe; draw it in a console example"
    assert (IMAGES / name).exists(), "it is missing; run `make docs`"
    if name in drawings:  # the screenshots need a browser, and are compared in tests/web
        found = difference((IMAGES / name).read_text("utf-8"), drawings[name])
        assert not found, f"{name} is out of date: {found}; run `make docs`"


PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 60" width="96" height="96">
<path d="M10 10L50 10L30 40Z" fill="#fffbe0" /><text x="5" y="55">8.13" away</text></svg>"""


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ('x="5"', 'x="5.01"', False),
        ("L30 40", "L30.1 39.9", False),
        ("M10 10L50 10L30 40Z", "M50 10L30 40L10 10L20 10Z", False),
        ("8.13", "8.14", True),
        ("#fffbe0", "#fffbe1", True),
        ('x="5"', 'x="5.5"', True),
        ("L30 40", "L31 40", True),
        ("<text", '<circle r="2" /><text', True),
        ("</svg>", '<circle r="2" /></svg>', True),
    ],
)
def test_pictures_differ_by_a_word_a_colour_or_a_place_and_not_by_rounding(old, new, differs):
    assert bool(difference(PICTURE, PICTURE.replace(old, new))) == differs
