import re

import pytest
from rich.cells import cell_len

from skirmish.views.terminal import safe
from skirmish.views.text import print_explanation
from skirmish.views.words import Explanation, Rule, Step

LONG = "the quick brown fox, 狙撃手 and a-name-too-long-for-any-narrow-line-at-all stand behind the sandbags " * 2
REPORT = Explanation("Verdict.", "yes", [Step("Sight", "no", LONG, [LONG], [Rule("ours", LONG)])])


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")


def test_the_layout(capsys):
    print_explanation(
        Explanation("Yes.", "yes", [Step("Arc", "yes", "In arc.", ["Just."], [Rule("book", "so.")])]), ["Seed 1"]
    )
    assert (
        capsys.readouterr().out
        == "Yes.\n\nArc         In arc.\n            Just.\n            Rulebook: so.\n\nSeed 1\n"
    )


@pytest.mark.parametrize("width", [24, 40, 59, 60, 80])
def test_wrapping_fits_the_width_and_loses_nothing(width, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    print_explanation(REPORT)
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines())) <= width
    assert "".join(printed.split()) == "".join(f"Verdict. Sight {LONG} {LONG} Our reading: {LONG}".split())


def test_colour_adds_nothing_but_colour(monkeypatch, capsys):
    print_explanation(REPORT)
    plain = capsys.readouterr().out
    monkeypatch.setenv("FORCE_COLOR", "1")
    print_explanation(REPORT)
    coloured = capsys.readouterr().out
    assert coloured != plain
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain


def test_names_stay_text(capsys):
    name = "[red]:smile:<b>\x1b[2J\r\n\x9b\u202e"
    print_explanation(Explanation(name, "no", [Step("Sight", "no", name, [name])]), [name])
    assert capsys.readouterr().out.count(r"[red]:smile:<b>\x1b[2J\r\n\x9b\u202e") == 4


def test_any_script_is_left_alone():
    assert safe("Żółw 狙撃手 قناص 🧑\u200d🚀") == "Żółw 狙撃手 قناص 🧑\u200d🚀"
