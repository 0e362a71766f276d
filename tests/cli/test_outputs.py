"""What commands write: a file is what its name says, and takes the place of nothing else."""

import base64
import json
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import resvg_py
from PIL import Image

from tests.support.commands import run
from tests.support.photos import assert_is_upright_and_untagged, tagged_photo

SCENARIOS = Path(__file__).parents[2] / "scenarios"
CELLAR = """\
board: {width: 12, depth: 8, background: cellar.png}  # damp
attacks: {club: {type: ranged, range: 9, strike: 7}}
models: {a: {at: [2, 4], attacks: [club]}, b: {at: [8, 4], defence: 8}}
activations: [{model: a, actions: [{attack: club, to: b}]}]
cases: [{from: a, to: b, expect: {visible: true}}]
"""
DRAWING = ["draw cellar.yaml -o", "measure cellar.yaml a b --svg", "shot cellar.yaml a b --svg"]
DRAWING += ["play cellar.yaml --svg", "validate cellar.yaml --svg", "hostiles bats.yaml --svg"]
SAVING = ["play cellar.yaml --out", "hostiles bats.yaml --out"]
WRITING = [*DRAWING, *SAVING, "check cellar.yaml --cases pairs --junit", "schema -o"]


@pytest.fixture(autouse=True)
def _in_a_players_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cellar.yaml").write_text(CELLAR)
    shutil.copy(SCENARIOS / "bat-swarm.yaml", "bats.yaml")
    for name in ("cellar.png", "photo.jpg"):
        Image.new("RGB", (12, 8), "tan").save(name)
    Path("pairs").write_text("from,to,visible\na,b,true\n")
    Path("notes.txt").write_text("Bring the dice.")
    Path("army.json").write_text('{"points": 500}')


def refusal(line):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return result.stderr


@pytest.mark.parametrize("name", ["photo.jpg", "notes.txt", "army.json", "pairs", "new.pdf", "new.CSV"])
@pytest.mark.parametrize("command", WRITING)
def test_a_file_of_another_kind_is_neither_replaced_nor_made(command, name):
    assert name in refusal(f"{command} {name}")


@pytest.mark.parametrize("command", DRAWING)
def test_a_picture_replaces_no_other_scenario_even_through_a_link(command):
    shutil.copy("bats.yaml", "other.yaml")
    Path("link.svg").symlink_to("other.yaml")
    assert "ends in .svg or .png" in refusal(f"{command} other.yaml")
    assert "does not read as a picture" in refusal(f"{command} link.svg")


@pytest.mark.parametrize("command", [command for command in DRAWING if "cellar" in command])
def test_a_picture_does_not_replace_the_background(command):
    Path("alias.png").hardlink_to("cellar.png")
    assert "is the board's background" in refusal(f"{command} ./cellar.png")
    assert "is the board's background" in refusal(f"{command} alias.png")


def test_the_background_of_a_board_with_a_mistake_is_spared_too():
    Path("cellar.yaml").write_text(CELLAR.replace("width: 12", "width: wide"))
    assert "is the board's background" in refusal("validate cellar.yaml --svg cellar.png")


@pytest.mark.parametrize("command", [command for command in WRITING if command not in SAVING])
def test_a_command_replaces_what_it_wrote_under_a_name_that_says_nothing(command):
    assert [run(f"{command} latest").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("content", [CELLAR, "services: {web: {image: nginx}}\n"])
@pytest.mark.parametrize("name", ["other.yaml", "other.YML"])
@pytest.mark.parametrize("command", SAVING)
def test_a_position_replaces_another_file_only_by_force(command, name, content):
    Path(name).write_text(content)
    told = refusal(f"{command} {name} --dice ask")  # which prints nothing, so it has asked for no die
    assert f"{name} already exists" in told
    assert "--force" in told
    assert run(f"{command} {name} --seed 1 --force").exit_code == run(f"validate {name}").exit_code == 0
    assert Path(name).read_text() != content


@pytest.mark.parametrize("command", SAVING)
def test_the_file_that_was_read_is_updated_without_force_however_it_is_named(command):
    read = Path(command.split()[1])
    before = read.read_text()
    Path("link.yaml").symlink_to(read)
    assert run(f"{command} link.yaml --seed 1").exit_code == 0
    assert read.read_text() != before


@pytest.mark.parametrize("name", ["photo.jpg", "notes.txt", "cellar.png"])
def test_force_replaces_no_file_of_another_kind(name):
    assert name in refusal(f"play cellar.yaml --force --out {name}")


@pytest.mark.parametrize("command", [*WRITING, "review", "validate", "check", "play", "example", "import -o map.yaml"])
def test_an_empty_name_is_called_that(command):
    result = run(f"{command} ''")
    assert (result.exit_code, "name is empty" in result.output) == (2, True), result.output


@pytest.mark.parametrize("command", [DRAWING[1], DRAWING[-1]])  # one of each game
def test_png_is_drawn(command):
    Path("cellar.yaml").write_text(CELLAR.replace(", background: cellar.png", ""))  # which is slow to draw
    assert run(f"{command} it.PNG").exit_code == 0
    with Image.open("it.PNG") as picture:
        title = picture.convert("L").crop((0, 0, picture.width, picture.width // 16))
        assert (picture.format, title.getextrema()[0] < 60) == ("PNG", True)  # only words are up there


def test_a_png_is_refused_where_it_would_have_no_words(monkeypatch):
    monkeypatch.setattr(resvg_py, "svg_to_bytes", partial(resvg_py.svg_to_bytes, skip_system_fonts=True))
    assert ("no font" in run("play cellar.yaml --svg it.png").stderr, Path("it.png").exists()) == (True, False)


@pytest.mark.parametrize("command", [*(f"{command} {{}} --seed 2" for command in SAVING), "example {}"])
def test_json_is_written(command):
    assert run(command.format("next.json")).exit_code == run("validate next.json").exit_code == 0
    assert {"models", "hostiles"} & json.loads(Path("next.json").read_bytes()).keys()


def test_json_played_into_yaml_still_loads():
    run("play cellar.yaml --dice 1,6 --out one.json")
    assert run("play one.json --out two.yaml").exit_code == 0
    assert json.loads(run("measure two.yaml a b --json").stdout)["off_table"] == ["to"]


def test_a_file_that_is_played_in_place_keeps_its_comments_whatever_its_name():
    Path("cellar.yaml").rename("cellar.json")
    assert run("play cellar.json --out cellar.json").exit_code == 0
    assert "# damp" in Path("cellar.json").read_text()


def test_the_schema_is_saved_as_utf8_and_never_over_a_scenario():
    assert run("schema -o it.json").exit_code == run("schema -o it.json").exit_code == 0
    assert Path("it.json").read_bytes() == run("schema").stdout.encode()
    run("example game.json")
    assert "does not read as a schema" in refusal("schema -o game.json")
    assert "does not read as a scenario" in refusal("play cellar.yaml --out it.json")


def in_a_shell(line):
    return subprocess.run(f"{shlex.quote(sys.executable)} -m skirmish {line}", shell=True, capture_output=True)


def test_a_pipe_takes_a_picture():
    assert in_a_shell("draw cellar.yaml -o /dev/stdout").stdout.startswith(b"<svg")


@pytest.mark.parametrize("line", ["measure cellar.yaml a b >&-", "matrix cellar.yaml --csv >&-", "schema -o it 2>&-"])
def test_a_closed_stream_is_quiet(line):
    result = in_a_shell(line)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_drawn_upright_and_says_nothing_of_where_it_was_taken(kind):
    Path("phone.jpg").write_bytes(tagged_photo(kind))
    Path("mat.yaml").write_text("board: {width: 10, depth: 20, background: phone.jpg}")
    run("draw mat.yaml -o mat.svg")
    assert_is_upright_and_untagged(base64.b64decode(re.search('base64,(.*?)"', Path("mat.svg").read_text("utf-8"))[1]))


def test_a_photo_is_upright_in_a_png_too():
    Path("phone.jpg").write_bytes(tagged_photo("JPEG"))
    Path("mat.yaml").write_text("board: {width: 10, depth: 20, background: phone.jpg}")
    run("draw mat.yaml -o mat.png")
    drawn = Image.open("mat.png").convert("RGB")
    down_the_middle = [drawn.getpixel((drawn.width // 2 + 7, y)) for y in range(drawn.height)]
    reds, blues = ([y for y, it in enumerate(down_the_middle) if it[one] > it[2 - one] + 100] for one in (0, 2))
    assert max(reds) < min(blues)


def test_a_png_is_refused_if_no_font_has_a_letter_of_a_name():
    Path("runes.yaml").write_text("name: é \U00016e40\nmodels: {spy: {at: [1, 1]}}", "utf-8")
    told = refusal("draw runes.yaml -o runes.png")
    assert "no font for \U00016e40, so" in told and run("draw runes.yaml -o runes.svg").exit_code == 0
