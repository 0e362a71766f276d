"""What `draw --from` and `draw --heat` choose and refuse."""

import pytest

from tests.support.boards import on_file
from tests.support.commands import run
from tests.support.duels import soldier, table_of


def draw(tmp_path, models, *flags):
    text = table_of(*models).plus(board={"width": 2, "depth": 2}).text
    return on_file(run, "draw", text, "-o", tmp_path / "map.svg", *flags)


@pytest.mark.parametrize(
    ("attacks", "longest"),
    [(("cosh", "grenade", "pistol"), "pistol"), (("grenade", "flamer"), "flamer"), (("cosh",), "cosh"), ((), None)],
)
def test_the_longest_attack_is_the_default(attacks, longest, tmp_path):
    draw(tmp_path, [soldier("spy", 1, 1, attacks=attacks)], "--from", "spy")
    title = f"Where spy can see, and reach with {longest}<" if longest else "Where spy can see<"
    assert title in (tmp_path / "map.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("health", "flags", "words"),
    [
        (1, "--heat --side heros", "no side 'heros'; did you mean 'heroes'"),
        (0, "--heat", "no model is in play"),
        (1, "--from spy --attack pistl", "no attack 'pistl'; did you mean 'pistol'"),
        (0, "--from spy", "out of action"),
    ],
)
def test_refusals_say_what_to_do(health, flags, words, tmp_path):
    result = draw(tmp_path, [soldier("spy", 1, 1, side="heroes", health=health)], *flags.split())
    assert result.exit_code == 2 and words in " ".join(result.stderr.split())
