import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import skirmish
from tests.support.commands import COMMANDS, Keyboard, groups_in, main, run, run_json

SCENARIO = """\
terrain:
  shed: {kind: building, rect: {at: [4, 6], size: [2, 2]}}
attacks:
  rifle: {type: ranged, range: 12, strike: 7}
  grenade: {type: ranged, range: 8, strike: 8, template: blast3}
models:
  hero: {at: [0, 0], base: 25.4, facing: 0, defence: 10, attacks: [rifle, grenade]}
  guard: {at: [7, 0], base: 25.4, defence: 8, health: 2}
  "[red]Żółw": {at: [8, 12], base: 25.4, defence: 8}
"""
SHOT = "shot duel.yaml hero guard --attack rifle"
MEASURED = {
    "from": "hero",
    "to": "guard",
    "distance": 6,
    "in_arc": True,
    "visible": True,
    "doubtful": False,
    "line": [pytest.approx([0, 0]), pytest.approx([6.5, 0], abs=1e-9)],
    "woods": 0,
    "blocked_by": [],
    "showing": pytest.approx(1),
    "cover": "none",
    "cover_from": [],
    "close_calls": [],
    "off_table": [],
    "rise": 0,
    "line_heights": [1.25, 1.25],
    "leans": False,
    "from_rear": False,
    "silhouette": pytest.approx(1),
    "between": [],
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    Path("duel.yaml").write_text(SCENARIO, encoding="utf-8")


def run_for_real(line, **keys):
    return subprocess.run([sys.executable, "-m", "skirmish", *shlex.split(line)], stderr=subprocess.PIPE, **keys)


def test_measure_prints_exactly_the_documented_keys():
    assert run_json("measure duel.yaml hero guard") == MEASURED


@pytest.mark.parametrize(
    ("parties", "ends", "opening"),
    [
        ("hero fallen", ["to"], "fallen is out of action"),
        ("fallen hero", ["from"], "fallen is out of action"),
        ("hero 10.5,5", ["to"], "That point is off the board"),
        ("hero 10,5", [], "hero can see"),
    ],
)
def test_what_is_off_the_table_is_told_first_and_in_the_json(parties, ends, opening):
    models = "models: {hero: {at: [1, 1]}, fallen: {at: [5, 1], health: 0}}"
    Path("edge.yaml").write_text(f"board: {{width: 10, depth: 10}}\n{models}", encoding="utf-8")
    assert run_json(f"measure edge.yaml {parties}")["off_table"] == ends
    assert run(f"measure edge.yaml {parties}").stdout.startswith(opening)


def test_an_id_that_is_not_text_is_refused_in_python():
    with pytest.raises(skirmish.SkirmishError, match="an id is text"):
        skirmish.load("duel.yaml").measure(7, "guard")


def test_shot_prints_exactly_the_documented_keys():
    roll = {"defence_dice": [3], "defence_roll": 11, "strike_dice": [4], "strike_roll": 11}
    assert run_json("shot duel.yaml hero guard --attack grenade --strike-mod -1 --dice 3,4") == MEASURED | {
        "attack": "grenade",
        "seed": None,
        "outcome": "strike",
        "reason": None,
        "action_spent": True,
        "in_range": True,
        "template": {"kind": "blast3", "centre": [7, 0]},
        "targets": ["guard"],
        "chances": {"guard": "5/12"},
        "chances_out": {"guard": "0"},
        "chances_if_allowed": {},
        "rolls": [{"target": "guard", "cover": "none", **roll, "hit": True, "damage_die": None}],
        "engaged": {},
        "disadvantaged": {},
        "for_players": [],
        "hits": ["guard"],
        "after": {"guard": {"health": 1, "statuses": []}},
    }


def test_a_point_may_be_negative_and_lengths_are_unrounded():
    measured = run_json("measure duel.yaml hero -1,2")
    assert (measured["to"], measured["distance"]) == ([-1, 2], pytest.approx(5**0.5 - 0.5, abs=1e-12))


def test_the_flags_reach_the_rules():
    flags = "--doubt --aim --strike-mod 2 --defence-mod -1 --strike-dice 2 --defence-dice 0 --dice 4 --dice '5, 6'"
    (roll,) = run_json(f"{SHOT} {flags}")["rolls"]
    assert (roll["defence_roll"], roll["strike_roll"]) == (8 - 1, 7 + 1 + 2 + 7)
    assert run_json(f"{SHOT} --place guard=13.05,0 --tolerance 0.1")["close_calls"] == ["range"]


def test_a_refusal_is_a_ruling_and_not_an_error():
    result = run("shot duel.yaml hero [red]Żółw --attack rifle")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "hero cannot attack [red]Żółw: hidden by shed.")


def test_a_shot_rolls_with_a_fresh_seed_that_repeats_it():
    first = run(SHOT).stdout
    assert run(f"{SHOT} {re.search('--seed [0-9]+', first)[0]}").stdout == first
    assert len({run_json(SHOT)["seed"] for _ in range(4)}) > 1


def test_no_roll_gives_only_the_odds():
    shot = run_json(f"{SHOT} --no-roll")
    assert (shot["seed"], shot["rolls"], shot["chances"]) == (None, [], {"guard": "5/12"})


def test_prompts_and_left_over_dice_stay_out_of_the_json():
    asked = run(f"{SHOT} --dice ask --json", input="3\nseven\n4\n")
    assert json.loads(asked.stdout)["hits"] == ["guard"]
    assert "Die for guard's defence roll (1 to 6):" in asked.stderr
    spare = run(f"{SHOT} --dice 3,4,5,6 --json")
    assert json.loads(spare.stdout)["hits"] == ["guard"]
    assert spare.stderr == "warning: dice left over and not used: 5, 6\n"


def test_the_files_warnings_stay_out_of_the_json():
    spare = "".join(f"  spare{n}: {{type: melee, strike: 7}}\n" for n in range(5))
    Path("duel.yaml").write_text(Path("duel.yaml").read_text("utf-8").replace("models:", f"{spare}models:"), "utf-8")
    result = run("measure duel.yaml hero guard --json")
    assert json.loads(result.stdout) == MEASURED
    assert result.stderr.count(": warning: ") == 3
    assert "2 more; to see them all, run: skirmish validate duel.yaml" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("measure missing.yaml hero guard", "missing.yaml"),
        ("measure duel.yaml hero gaurd", "did you mean 'guard'?"),
        ("measure duel.yaml hero 'x\x1b[2J\n'", r"x\x1b[2J"),
        ("shot duel.yaml hero guard", "several attacks"),
        (f"{SHOT} --dice 3", "the next is for hero's strike roll against guard"),
        (f"{SHOT} --dice 3,7", "cannot show '7'"),
        (f"{SHOT} --dice 3,4 --seed 0", "--dice and --seed each say how to roll"),
        (f"{SHOT} --seed 1 --no-roll", "--seed and --no-roll each say how to roll"),
        (f"{SHOT} --strike-dice 21", "from 0 to 20"),
        (f"{SHOT} --svg ./duel.yaml", "is the scenario itself"),
    ],
)
def test_bad_input_is_one_line_and_status_2(line, message):
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_mistake_in_the_file_is_located():
    Path("bad.yaml").write_text("models:\n  hero: {at: [0, 0], bsae: 25}\n")
    result = run("measure bad.yaml hero 1,1")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("bad.yaml:2:22: error: ")


@pytest.mark.parametrize("line", ["measure duel.yaml hero guard", SHOT, f"{SHOT} --json"])
def test_svg_draws_the_ruling(line):
    assert run(f"{line} --svg ruling.svg").exit_code == 0
    assert "guard" in "".join(ElementTree.parse("ruling.svg").getroot().itertext())


def test_a_picture_that_cannot_be_written_does_not_lose_the_roll():
    result = run(f"{SHOT} --svg duel.yaml/ruling.svg")
    assert (result.exit_code, "--seed" in result.stdout, "ruling.svg" in result.stderr) == (2, True, True)


def test_the_example_runs_as_it_says_with_no_warnings():
    next_command = run("example 'my table.yaml'").stdout.splitlines()[-1]
    suggested = re.findall(r"skirmish ((?:shot|measure) FILE .*)", Path("my table.yaml").read_text("utf-8"))
    result = run(next_command.strip().removeprefix("skirmish ") + " --no-roll")
    assert (result.stdout.splitlines()[0], result.stderr) == (
        "spy can attack guard: in hard cover, 5/18 (28%) to hit.",
        "",
    )
    assert [run(line.replace("FILE", "'my table.yaml'"), input="1\n" * 9).exit_code for line in suggested] == [
        0,
        0,
        0,
        0,
    ]


def test_the_example_replaces_a_file_only_when_told_to():
    Path("scenario.yaml").write_text("mine")
    assert (run("example").exit_code, Path("scenario.yaml").read_text()) == (2, "mine")
    assert run("example --force").exit_code == 0
    assert Path("scenario.yaml").read_text("utf-8") == run("example -").stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(name):
    assert re.search(rf"^  {name} ", run("--help").stdout, re.MULTILINE)
    assert run(f"{name} --help").stdout.startswith(f"Usage: skirmish {name} ")


@pytest.mark.parametrize("columns", [80, 50])
def test_help_groups_the_commands_by_purpose_in_one_column(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = main.get_help(main.make_context("skirmish", [], resilient_parsing=True))
    groups = groups_in(text)
    assert len(groups) > 1 and [name for names in groups.values() for name in names] == COMMANDS
    rows = text[text.index(next(iter(groups))) :]
    assert len({len(margin) for margin in re.findall(r"^  \w* +", rows, re.MULTILINE)}) == 1
    assert max(map(len, text.splitlines())) <= columns


def test_a_misspelt_command_and_the_version():
    result = run("mesure")
    assert (result.exit_code, "did you mean 'measure'?" in result.stderr) == (2, True)
    assert re.fullmatch(r"skirmish \d+\.\d+.*\n", run("--version").stdout)


def test_help_imports_nothing_slow():
    result = run_for_real("shot --help", stdout=subprocess.PIPE, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)$", result.stderr.decode(), re.MULTILINE))
    assert imported & {"click", "numpy", "shapely", "pydantic", "rich"} == {"click"}


def test_an_ascii_terminal_gets_the_ruling_spelt_out():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = run_for_real("measure duel.yaml hero [red]Żółw", stdout=subprocess.PIPE, env=ascii_only)
    assert result.stdout.startswith(rb"hero cannot see [red]\u017b\xf3\u0142w")
    assert b"180 degrees" in result.stdout


@pytest.mark.parametrize("flags", ["", "--json"])
def test_a_closed_pipe_is_quiet(flags):
    reading, writing = os.pipe()
    os.close(reading)
    result = run_for_real(f"{SHOT} {flags}", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        result = run_for_real("example -", stdout=full)
    assert (result.returncode, result.stderr.count(b"\n"), result.stderr[:7]) == (2, 1, b"error: ")


def test_a_point_off_the_board_is_pointed_out():
    run("example")
    assert 'off the board, which is 24" by 18".' in run("measure scenario.yaml spy 30,8").stdout
    assert "off the board" not in run("measure scenario.yaml spy 24,8").stdout


def test_ctrl_c_is_quiet():
    def interrupt():
        raise KeyboardInterrupt

    result = run(f"{SHOT} --dice ask", input=Keyboard(interrupt))
    assert (result.exit_code, result.output) == (130, "Die for guard's defence roll (1 to 6): ")
