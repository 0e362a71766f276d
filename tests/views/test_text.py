import re
import shlex

import pytest
from rich.cells import cell_len

from tests.support.readouts import COLOURED, PLAIN, printed, uncoloured

LONG = "the quick brown fox, 狙撃手 and a-name-too-long-for-any-narrow-line-at-all stand behind the sandbags"


def measured(name, env=PLAIN):
    """The name is in the verdict, and in the step for the arc."""
    return printed({"models": {name: {"at": [0, 0]}, "b": {"at": [5, 0]}}}, f"measure {shlex.quote(name)} b", env)


def test_the_layout():
    spy = {"at": [0, 0], "attacks": ["gun"]}
    file = {"attacks": {"gun": {"type": "ranged", "strike": 7, "range": 9}}}
    text = printed(file | {"models": {"spy": spy, "b": {"at": [5, 0], "defence": 8}}}, "shot spy b --seed 1")
    verdict, steps, footnote = text.split("\n\n")
    assert re.fullmatch(r"spy can attack b.*\.", verdict)
    assert re.fullmatch(r"(?:(?=.{11} \S)\w* +.+\n)+", f"{steps}\n")
    assert re.search(r"^Arc {9}In arc.*\n {12}Our reading: ", steps, re.MULTILINE)
    assert footnote == "To roll the same dice again, add --seed 1\n"


@pytest.mark.parametrize("width", [24, 40, 59, 60, 80])
def test_wrapping_fits_the_width_and_loses_nothing(width):
    verdict, *lines = measured(LONG, PLAIN | {"COLUMNS": str(width)}).splitlines()
    assert verdict.startswith(f"{LONG} can see b")  # it stays on one line, to be copied
    assert max(map(cell_len, lines)) <= width
    unwrapped = measured("NAME").split("\n", 1)[1]
    assert "NAME" in unwrapped
    assert "".join(" ".join(lines).split()) == "".join(unwrapped.replace("NAME", LONG).split())


def test_colour_adds_nothing_but_colour():
    plain, coloured = measured(LONG), measured(LONG, COLOURED)
    assert coloured != plain
    assert uncoloured(coloured) == plain


def test_names_stay_text():
    name = "[red]:smile:<b>\x1b[2J\r\n\x9b\u2066"
    assert measured(name).count(r"[red]:smile:<b>\x1b[2J\r\n\x9b\u2066") == measured("NAME").count("NAME") > 1


def test_any_script_is_left_alone():
    name = "Żółw 狙撃手 قناص 🧑\u200d🚀"
    assert measured(name).startswith(f"{name} can see b")
