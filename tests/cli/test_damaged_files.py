"""Whatever is done to a file, a command gives a ruling or located messages, and never a traceback."""

import json
import random
import re
from pathlib import Path

import pytest
import yaml

import skirmish
from tests.support.commands import COMMANDS, run
from tests.support.maps import ROOM, export
from tests.support.reading import checked, errors, problems
from tests.support.sizes import choose_size

ROOT = Path(__file__).parents[2]
EVERYTHING = """\
format: 1
board: {width: 36, depth: 24}
conventions: {tolerance: 0.1, contact: 1mm, flamer: {length: 8, tip: 0.25, end: 2.5}}
terrain:
  hut:
    kind: wall
    line: [[4, 4], [10, 4], [10, 8], [4, 8], [4, 4]]
    openings:
      door: {kind: door, from: 2, width: 1.5, open: true}
  twin: {copy: hut, mirror: point, rotation: 10, shift: [1, 0]}
  copse: {kind: woods, polygon: [[14, 2], [20, 2], [20, 8]], holes: [[[18, 3], [19, 3], [19, 4]]]}
  shed: {kind: building, rect: {corner: [2, 18], size: [3, 2], rotation: 5}}
zones:
  west: {side: red, edge: west, depth: 3}
  east: {side: blue, copy: west, mirror: x}
objectives:
  flag: {at: [18, 20]}
attacks:
  gun: {type: ranged, range: 24, strike: 7, template: blast3, status: stunned}
profiles:
  trooper: &trooper {base: 32, body: 20, defence: 8, attacks: [gun]}
models:
  spy: {<<: *trooper, at: [11, 6], touching: hut, facing: van}
  guard: {at: {from: spy, distance: 6, bearing: 60}, profile: trooper}
  van: {at: [20, 13], hull: [4, 2], facing: guard, defence: 9}
cases:
  - {from: spy, to: guard, attack: gun, place: {van: {at: [24, 12]}}, expect: {rolls: [], chances: {guard: 5/12}}}
activations:
  - model: spy
    actions: [aim, {attack: gun, to: [20, 12], seed: 1}, {move: {at: [13, 7], facing: north}}]
"""
ODD_VALUES = [
    *["", "0", "-1", "1e-5", "99999", "1e400", ".nan", "no", "null", "[]", "{}", "[[]]", "[1]", "{a: 1}", "note"],
    *["*trooper", "&x", "!x", "'", '"', "|", "? a", "<<", "1,5", "½", "é", "\\", "- a", "---", "\t", "\n", "#", "\x00"],
]
PIECES = re.compile(r"[\w./-]+|\[[^][]*\]|\{[^{}]*\}|[][{}:,]|^ +|^.*\n", re.MULTILINE)


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        here, there = (PIECES.search(text, rng.randrange(len(text) + 1)) for _ in range(2))
        if here and there:
            before, after = text[: here.start()], text[here.end() :]
            new = rng.choice(["", there[0], there[0], rng.choice(ODD_VALUES), rng.choice(ODD_VALUES), here[0] * 2])
            text = before if rng.random() < 0.05 else before + new + after
    return text


def originals():
    return [EVERYTHING, EVERYTHING, (ROOT / "scenarios" / "village.yaml").read_text(encoding="utf-8")]


def only_document(text):
    """As another reader of YAML finds it. Empty if that finds several, or cannot read it."""
    try:
        documents = [it for it in yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) if it]
    except yaml.YAMLError:
        return {}
    return documents[0] if len(documents) == 1 else {}


def cases_in(text):
    found = checked(text)
    return len(found["cases"]) + sum(error["code"] == "cannot-rule" for error in found["errors"])


def check_nothing_is_lost(text):
    """A file with no errors has all that another reader of YAML finds in it."""
    if document := only_document(text):
        table = skirmish.loads(text)
        for key, found in (("models", table.models), ("terrain", table.terrain)):
            assert set(document.get(key) or ()) - {"note", "<<"} <= set(found) or document[key] == "null", text
        assert cases_in(text) == len(document["cases"] if isinstance(document.get("cases"), list) else ()), text


@pytest.mark.parametrize("seed", range(2))
def test_reading_gives_a_scenario_or_located_messages(seed):
    rng, texts = random.Random(seed), originals()
    assert [problems(text) for text in texts[1:]] == [[], []]
    for _ in range(choose_size(50, 120)):
        found = errors(text := damaged(rng.choice(texts), rng))
        lines = text.split("\n")
        assert all(1 <= it.column <= len(lines[it.line - 1]) + 1 for it in found), text
        if not found:
            check_nothing_is_lost(text)


SPACES = (ROOT / "scenarios" / "catacombs.yaml").read_text(encoding="utf-8")
PLANNED = (ROOT / "scenarios" / "pack" / "fair.yaml").read_text(encoding="utf-8")
RUNS = [
    (EVERYTHING, "validate --svg out.svg"),
    (EVERYTHING, "measure spy guard --svg out.svg"),
    (EVERYTHING, "shot spy guard --seed 1"),
    (EVERYTHING, "draw -o out.svg"),
    (EVERYTHING, "route spy guard --svg out.svg"),
    (EVERYTHING, "vantage spy guard"),
    (EVERYTHING, "threats guard"),
    (EVERYTHING, "review --step 3"),
    (EVERYTHING, "matrix"),
    (EVERYTHING, "check"),
    (EVERYTHING, "play --out out.yaml"),
    (PLANNED, "review --step 3 --svg out.svg"),
    (SPACES, "validate --svg out.svg"),
    (SPACES, "draw -o out.svg"),
    (SPACES, "check"),
    (SPACES, "hostiles --seed 1 --out out.yaml --force --svg out.svg"),
]
LOCATED = re.compile(r"^it\.yaml:\d+:\d+: error: .* \[[a-z-]+\]$|^error: it\.yaml is an? (open table|board of)", re.M)


def test_every_command_that_reads_a_file_is_tried():
    assert {line.split()[0] for _, line in RUNS} | {"import", "serve"} == set(COMMANDS) - {"example", "schema"}


def runs_on_damaged(original, line, name="it.yaml", times=8):
    rng, (command, *arguments) = random.Random(line), line.split()
    for _ in range(times):
        Path(name).write_text(text := damaged(original, rng), encoding="utf-8")
        yield text, run(command, name, *arguments)


@pytest.mark.parametrize(("original", "line"), RUNS, ids=[line for _, line in RUNS])
def test_every_command_ends_with_a_status(original, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text, result in runs_on_damaged(original, line):
        if errors(text):
            assert result.exit_code == (1 if line.startswith("validate") else 2), text
            assert LOCATED.search(result.output), text
        else:
            assert result.exit_code in (0, 1, 2) and result.output, text


def test_a_damaged_map_gives_a_sound_scenario_or_a_refusal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    original = json.dumps(export([ROOM], doors=[((4, 4), (5, 4), False)]), indent=1)
    for text, result in runs_on_damaged(original, "import -o out.yaml --force", "it.dd2vtt", times=40):
        if result.exit_code == 0:
            assert not errors(Path("out.yaml").read_bytes()), text
        else:
            assert result.exit_code == 2 and result.stderr.startswith("error: "), text


def test_the_web_table_opens_a_damaged_file_or_refuses_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uvicorn.Server.run", lambda _, sockets: [socket.close() for socket in sockets])
    for text, result in runs_on_damaged(EVERYTHING, "serve --port 0 --no-browser"):
        assert result.exit_code in (0, 2), text
        told = "error: " if result.exit_code else "has mistakes" if errors(text) else "The table is at"
        assert told in result.output, text
