import errno
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml

from tests.support import commands, maps
from tests.support.gallery import words_in
from tests.support.maps import PNG, ROOM, saved

CRYPT = saved(ROOM, doors=[((4, 4), (5, 4), True)], picture=PNG)


@pytest.fixture(autouse=True)
def _beside_a_map(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crypt.dd2vtt").write_bytes(CRYPT)


def run(*flags, file="crypt.dd2vtt", out="crypt.yaml"):
    return commands.run("import", file, "-o", out, *flags)


def keys_of(file):
    return yaml.safe_load(Path(file).read_bytes())


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_the_picture_goes_beside_the_scenario():
    Path("games").mkdir()
    assert run("--square", "50.8mm", out="games/night #2.yaml").exit_code == 0
    assert keys_of("games/night #2.yaml")["board"] == {"width": 20, "depth": 16, "background": "night #2.png"}
    assert commands.run_json("validate", "games/night #2.yaml") == []
    assert Path("games/night #2.png").read_bytes() == PNG


def test_with_no_picture_there_is_no_background():
    Path("crypt.dd2vtt").write_bytes(saved(ROOM))
    assert "with no picture" in run().output
    assert "background" not in keys_of("crypt.yaml")["board"]
    assert set(files()) == {"crypt.dd2vtt", "crypt.yaml"}


def test_importing_twice_is_harmless():
    assert [run().exit_code, run().exit_code] == [0, 0]


@pytest.mark.parametrize("name", ["crypt.yaml", "crypt.png"])
def test_a_file_that_differs_needs_force(name):
    Path(name).write_text("mine")
    before, result = files(), run()
    assert (result.exit_code, files()) == (2, before)
    assert f"{name} already exists, and differs" in result.output
    assert run("--force").exit_code == 0
    assert files()[name] != b"mine"


@pytest.mark.parametrize("name", ["crypt.yaml", "crypt.png"])
def test_not_even_force_replaces_the_map(name):
    Path("crypt.dd2vtt").rename(name)
    assert "is the map itself" in run("--force", file=name).output
    assert files() == {name: CRYPT}


@pytest.mark.parametrize("had_picture", [False, True])
def test_the_picture_is_put_back_if_the_scenario_cannot_be_written(monkeypatch, had_picture):
    def replace(draft, path, really=Path.replace):
        if path.suffix == ".yaml":
            raise OSError(errno.ENOSPC, "No space left on device")
        return really(draft, path)

    monkeypatch.setattr(Path, "replace", replace)
    if had_picture:
        Path("crypt.png").write_text("mine")
    before = files()
    assert (run("--force").exit_code, files()) == (2, before)


@pytest.mark.parametrize(
    ("flags", "names", "message"),
    [
        ([], {"file": "cript.dd2vtt"}, "did you mean crypt.dd2vtt?"),
        ([], {"file": "."}, "name a map or a cast file in it"),
        ([], {"out": "crypt.png"}, "give a name that ends in .yaml"),
        ([], {"out": "nowhere/crypt.yaml"}, "there is no folder nowhere"),
        (["--square", "big"], {}, "--square needs a length"),
        (["--square", "5ft"], {}, 'and not 60"'),
    ],
)
def test_bad_usage_writes_nothing(flags, names, message):
    result = run(*flags, **names)
    assert (result.exit_code, set(files())) == (2, {"crypt.dd2vtt"})
    assert message in result.output


def test_a_drawing_names_the_doors_and_not_the_walls():
    run()
    commands.run("draw crypt.yaml -o crypt.svg")
    assert {"door-1", "wall-1"} & set(words_in(Path("crypt.svg").read_text(encoding="utf-8"))) == {"door-1"}


def test_walls_and_doors_can_be_given_a_height():
    assert run("--wall-height", "50.8mm").exit_code == 0
    assert {piece["height"] for piece in keys_of("crypt.yaml")["terrain"].values()} == {2}
    for height, why in [("0", 'from 0.1" to 12"'), ("50", "such as 2 or 50mm"), ("tall", "--wall-height")]:
        assert why in run("--wall-height", height, out="other.yaml").stderr
    assert "other.yaml" not in files()


def test_it_names_the_open_doors_and_the_walls_that_it_left_out():
    doors = [((3, 1), (4, 1), True), ((9, 3), (9, 4), False)]
    extra = {"Foundry_Ethereal_Walls": [{"points": []}] * 2, "other_walls": [], "lights": [{}]}
    Path("inn.uvtt").write_text(json.dumps(maps.export([maps.ROOM], doors) | extra))
    said = commands.run("import inn.uvtt -o inn.yaml").stdout
    assert "Left out 2 walls under 'Foundry_Ethereal_Walls'" in said and said.count("Left out") == 1
    assert "sight and moves pass: door-2.\nDungeondraft marks windows as open" in said


@pytest.mark.parametrize("name", ["army.ros", "army.ROSZ", "army.xml", "army.zip"])
def test_a_roster_is_called_that(name):
    roster = '<?xml version="1.0"?>\n<roster name="Patrol"/>'
    Path(name).write_text(roster)
    if "z" in name.lower():
        with ZipFile(name, "w") as archive:
            archive.writestr("Patrol.ros", roster)
    assert "rosters are not read" in commands.run(f"import {name} -o army.yaml").stderr
