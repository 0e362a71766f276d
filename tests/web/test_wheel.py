"""The wheel holds all that it needs. It is built and installed with no network, and borrows only its dependencies."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[2]


def test_a_wheel_installed_elsewhere_serves_the_page_and_rules_on_a_shot(tmp_path):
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
    with subprocess.Popen([*skirmish, "serve", "scenario.yaml", "--port", "0", "--no-browser"], **elsewhere) as server:
        try:
            client = httpx.Client(base_url=server.stdout.readline().split()[-1], trust_env=False, timeout=60)
            for file in (ROOT / "skirmish" / "web" / "page").iterdir():
                if file.suffix != ".ts":
                    assert client.get(file.name.removesuffix("index.html")).content == file.read_bytes(), file.name
            dispute = {"attacker": "spy", "target": "guard", "attack": "pistol"}
            answer = client.post("answer", json={"text": client.get("file").json()["text"], "dispute": dispute})
        finally:
            server.terminate()
    # The guard's sandbags put the spy 2 behind, and 10 of the 36 pairs of dice make that up.
    assert "hard cover, 5/18" in answer.json()["ruling"]["verdict"]
