"""Text fits where the only font is DejaVu Sans, the widest that a reader is likely to have."""

import string
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import ImageFont

from skirmish.cli import main
from skirmish.views.pictures.lettering import width_of

SCENARIOS = Path(__file__).parents[3] / "scenarios"
SVG = "{http://www.w3.org/2000/svg}"
LETTERS = string.ascii_letters + string.digits + string.punctuation + " °×…—“’éÅßøłŻœ" + "абвгджзмфшщыюЖМШЩЮяαβμφωΜΩ"


@pytest.fixture(scope="module")
def true_width():
    try:
        fonts = [ImageFont.truetype(f"DejaVuSans{weight}.ttf", 1000) for weight in ("", "-Bold")]
    except OSError:
        pytest.skip("needs the font DejaVu Sans")
    return lambda words, size, bold: fonts[bold].getlength(words) * size / 1000


@pytest.mark.parametrize("bold", [False, True])
def test_no_letter_is_wider_than_the_room_that_it_gets(true_width, bold):
    assert [letter for letter in LETTERS if true_width(letter, 1, bold) > width_of(letter, 1, bold) + 0.001] == []


def spans(element, true_width, shift=0.0):
    """Each line of text, with where it starts and ends on the page."""
    if (move := element.get("transform", "")).startswith("translate("):
        shift += float(move.removeprefix("translate(").split()[0])
    if element.tag == f"{SVG}text":
        width = true_width(element.text or "", float(element.get("font-size")), element.get("font-weight") == "bold")
        left = shift + float(element.get("x")) - width * {None: 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
        yield element.text, left, left + width
    for child in element:
        yield from spans(child, true_width, shift + (float(child.get("x", 0)) if child.tag == f"{SVG}svg" else 0))


@pytest.mark.parametrize(
    "line",
    [
        "shot rulebook.yaml gunman minion-b --seed 1 --svg",
        "measure rulebook.yaml gunman minion-a --tolerance 0.2 --svg",
        "draw full-game.yaml -o",
        "draw village.yaml --heat -o",
        "hostiles catacombs.yaml --seed 1 --svg",
        "hostiles bat-swarm.yaml --seed 1 --svg",
    ],
)
def test_all_text_is_inside_the_picture(line, true_width, tmp_path):
    command, file, *flags = line.split()
    assert CliRunner().invoke(main, [command, str(SCENARIOS / file), *flags, str(tmp_path / "it.svg")]).exit_code == 0
    root = ElementTree.parse(tmp_path / "it.svg").getroot()
    width, lines = float(root.get("viewBox").split()[2]), list(spans(root, true_width))
    assert len(lines) > 10
    assert [words for words, left, right in lines if left < 0 or right > width] == []
