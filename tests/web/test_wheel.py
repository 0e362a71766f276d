"""The wheel holds all that it needs. It is built and installed with no network, and borrows only its dependencies."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from skirmish.cli import COMMANDS
from tests.support.maps import ROOM, saved

ROOT = Path(__file__).parents[2]
ONCE_EACH = [
    "example --force",
    "import room.dd2vtt -o room.yaml",
    "shot scenario.yaml spy guard --attack pistol --svg shot.svg",
    "measure scenario.yaml spy guard",
    "route scenario.yaml spy 10,10",
    "vantage scenario.yaml spy guard --attack pistol --moves 0",
    "threats scenario.yaml guard",
    "play firefight.yaml",
    "hostiles catacombs.yaml --brief",
    "draw scenario.yaml -o table.svg",
    "matrix scenario.yaml",
    "review fair.yaml",
    "validate scenario.yaml",
    "check catacombs.yaml",
    "schema",
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command, and how to run it in a folder that has the example."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "skirmish", source / "skirmish", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, source], check=True)
    subprocess.run([*pip, "install", *offline, "--no-compile", "--target", site, *tmp_path.glob("*.whl")], check=True)
    shutil.rmtree(source)

    # With -S no .pth file is read, so the checkout's editable install cannot stand in for what the wheel lacks.
    skirmish = [sys.executable, "-S", site / "bin" / "skirmish"]
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": paths}, "stdout": subprocess.PIPE, "text": True}
    subprocess.run([*skirmish, "example"], check=True, **elsewhere)
    return skirmish, elsewhere


def test_a_wheel_runs_every_other_command(installed):
    skirmish, elsewhere = installed
    for name in ("firefight.yaml", "catacombs.yaml", "pack/fair.yaml"):
        shutil.copy(ROOT / "scenarios" / name, elsewhere["cwd"])
    (elsewhere["cwd"] / "room.dd2vtt").write_bytes(saved(ROOM))
    statuses = {
        line.split()[0]: subprocess.run([*skirmish, *line.split()], **elsewhere).returncode for line in ONCE_EACH
    }
    assert statuses == {command: 0 for command in COMMANDS if command != "serve"}


def test_a_wheel_serves_the_page_and_rules_on_a_shot(installed):
    skirmish, elsewhere = installed
    with subprocess.Popen([*skirmish, "serve", "scenario.yaml", "--port", "0", "--no-browser"], **elsewhere) as server:
        try:
            client = httpx.Client(base_url=server.stdout.readline().split()[-1], trust_env=False, timeout=60)
            for file in (ROOT / "skirmish" / "web" / "page").iterdir():
                if file.suffix != ".ts":
                    assert client.get(file.name.removesuffix("index.html")).content == file.read_bytes(), file.name
            dispute = {"attacker": "spy", "target": "guard", "attack": "pistol"}
            answer = client.post("preview", json={"revision": 0, "dispute": dispute})
        finally:
            server.terminate()
    # The guard's sandbags put the spy 2 behind, and 10 of the 36 pairs of dice make that up.
    assert "hard cover, 5/18" in answer.json()["ruling"]["verdict"]
