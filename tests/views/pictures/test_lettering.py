"""Text fits where the only font is DejaVu Sans, the widest that a reader is likely to have."""

from pathlib import Path

import pytest

from tests.support.gallery import SVG, parsed, true_width
from tests.support.readouts import drawn

SCENARIOS = Path(__file__).parents[3] / "scenarios"


def spans(element, shift=0.0):
    """Each line of text, with where it starts and ends on the page."""
    if (move := element.get("transform", "")).startswith("translate("):
        shift += float(move.removeprefix("translate(").split()[0])
    if element.tag == f"{SVG}text":
        width = true_width(element.text or "", float(element.get("font-size")), element.get("font-weight") == "bold")
        left = shift + float(element.get("x")) - width * {None: 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
        yield element.text, left, left + width
    for child in element:
        yield from spans(child, shift + (float(child.get("x", 0)) if child.tag == f"{SVG}svg" else 0))


@pytest.mark.parametrize(
    "line",
    [
        "shot rulebook.yaml gunman minion-b --seed 1",
        "measure rulebook.yaml gunman minion-a --tolerance 0.2",
        "draw full-game.yaml",
        "draw village.yaml --heat",
        "hostiles catacombs.yaml --seed 1",
        "hostiles bat-swarm.yaml --seed 1",
    ],
)
def test_all_text_is_inside_the_picture(line):
    command, file, *flags = line.split()
    root = parsed(drawn(SCENARIOS / file, " ".join([command, *flags])))
    width, lines = float(root.get("viewBox").split()[2]), list(spans(root))
    assert len(lines) > 10
    assert [words for words, left, right in lines if left < 0 or right > width] == []
