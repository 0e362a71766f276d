import json
import re
import shutil
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import skirmish
from tests.support.commands import run, run_json

SCENARIOS = Path(__file__).parents[2] / "scenarios"
RAT = "size: small, move: 2, weapon: {type: melee, dice: [d6], damage: [1, 2]}"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    for name in ("bat-swarm", "catacombs", "rulebook"):
        shutil.copy(SCENARIOS / f"{name}.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)


def as_json(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def is_at(dungeon, name, space):
    return dungeon.measure(name, space).distance == 0


def heroes_in(file):
    return run_json("hostiles", file, "--action", "advance", "--no-roll")["heroes"]


def test_the_json_of_a_turn():
    odds = {"chances": {"0": "3/4", "1": "5/36", "2": "1/9"}, "chance_out": "0"}
    found = as_json("hostiles bat-swarm.yaml bats --dice 8,Critical,fail")
    assert found["turns"] == [
        {
            "hostile": "bats",
            "action": "advance",
            "behaviour_roll": 8,
            "ends": ["left", "right"],
            "targets": ["scholar", "knight"],
            "route": ["crypt", "aisle", "left"],
            "target": "scholar",
            **odds,
            "attacks": [{"target": "scholar", **odds, "weapon_dice": ["critical"], "defence_die": "fail", "damage": 2}],
            "damage": 2,
        }
    ]
    assert (found["heroes"]["scholar"], found["seed"]) == ({"wounds": 1, "grievous": 1, "out": False}, None)


def test_with_no_roll_nobody_is_hurt():
    found = as_json("hostiles bat-swarm.yaml --action advance --no-roll")
    assert [turn["damage"] for turn in found["turns"]] == [None] * 3
    assert found["heroes"]["scholar"] == {"wounds": 1, "grievous": 0, "out": False}


def test_the_printed_seed_gives_the_same_turn():
    first = run("hostiles catacombs.yaml").output
    assert run(f"hostiles catacombs.yaml {re.search('--seed [0-9]+', first)[0]}").output == first


def test_dice_can_be_asked_for_and_spare_ones_are_reported():
    asked = run("hostiles bat-swarm.yaml bats --dice ask", input="1\nhit\nsuccess\nfail\n")
    assert "bats's weapon d6 against scholar" in asked.stderr and "attacks scholar: 1 damage" in asked.stdout
    assert "left over and not used: fail" in run("hostiles bat-swarm.yaml bats --dice 1,fail,fail").stderr


def test_players_see_the_move_and_the_odds_before_each_die_is_asked_for():
    Path("it.yaml").write_text(
        "grid: ['....']\nheroes: {ann: {at: d1, defence: d8}}\n"
        f"hostiles: {{rat: {{at: a1, {RAT}, actions: {{bite: [move, weapon, weapon]}}, behaviour: {{1-12: bite}}}}}}\n"
    )
    shown = run("hostiles it.yaml --dice ask", input="3\ncritical\nfail\nfail\n").output
    # To wound: a success and a failed defence, 1/6 x 1/2, or a critical that no critical stops, 1/6 x 3/4.
    attack = ["5/24 (21%) to wound", "rat's weapon d6"]
    first, second = [*attack, "ann's defence d8", "2 damage to ann"], [*attack, "No damage to ann"]
    order = ["behaviour D12", "From a1 to c1", *first, *second, "attacks ann: 2 damage", "ann has 1 grievous wound"]
    assert re.search(".*".join(map(re.escape, order)), shown, re.DOTALL), shown
    assert shown.count("From a1 to c1") == shown.count("a melee weapon attacks an adjacent hero") == 1


def test_asking_for_dice_leaves_json_alone_on_standard_output():
    asked = run("hostiles bat-swarm.yaml bats --dice ask --json", input="1\nsuccess\nfail\n")
    assert json.loads(asked.stdout)["turns"][0]["damage"] == 1


def test_every_choice_that_is_listed_can_be_typed_as_it_is_shown():
    Path("it.yaml").write_text(
        "spaces: {hall: [east wing, $nook], west: [east wing, $nook]}\n"
        f"heroes: {{'1:30': {{at: west, defence: d8}}}}\nhostiles: {{a=b: {{at: hall, {RAT}}}}}\n"
    )
    line = "hostiles it.yaml --action advance --no-roll"
    shown = re.findall("--choose .*", run(line).output)
    assert [as_json(f"{line} {choice}")["turns"][0]["route"][-1] for choice in shown] == ["east wing", "$nook"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hostiles bat-swarm.yaml --choose bats", "write ID=SPACE"),
        ("hostiles bat-swarm.yaml --choose bats=left --choose bats=right", "already a choice"),
        ("hostiles bat-swarm.yaml --choose bat=left", "did you mean 'bats'"),
        ("hostiles bat-swarm.yaml --no-roll", "behaviour roll (advance on 1-10, charge on 11-12)"),
        ("hostiles bat-swarm.yaml bats --dice 13", "give 1 to 12"),
        ("hostiles bat-swarm.yaml --svg bat-swarm.yaml", "is the scenario itself"),
        ("hostiles bat-swarm.yaml --svg a --out a", "both name a"),
        ("hostiles rulebook.yaml", "is an open table"),
        ("shot bat-swarm.yaml bats hunter", "is a board of spaces"),
        ("matrix bat-swarm.yaml", "is a board of spaces"),
        ("play bat-swarm.yaml", "is a board of spaces"),
        ("draw bat-swarm.yaml -o a.svg --heat", "--heat is for an open table"),
        ("draw bat-swarm.yaml -o a.svg --stand bats=roof", "--stand is for an open table"),
        ("check bat-swarm.yaml --cases sheet.csv", "is a board of spaces"),
    ],
)
def test_what_cannot_be_done_takes_one_line(line, message):
    Path("sheet.csv").write_text("from,to\nbats,hunter\n")
    result = run(line)
    assert result.exit_code == 2 and message in result.stderr and len(result.output.splitlines()) == 1


SHARED = f"""\
# Keep me.
grid: |
  ....
  ....
profiles:
  hurt: {{defence: d8, wounds: 1}}
heroes:
  one: &hero {{at: d1, profile: hurt}}   # and me
  two: *hero
hostiles:
  rat: &rat {{at: A1, {RAT}}}
  twin:
    <<: *rat
cases:
  - {{hostile: twin, action: advance, place: {{rat: {{at: C2}}}}, expect: {{ends: [c2]}}}}
  - hostile: rat
    action: advance
    dice: [success, fail]
    expect: {{route: [a1, b1, c1], heroes: {{one: {{wounds: 0, grievous: 1}}}}}}
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_out_changes_only_the_models_concerned_and_the_cases_still_hold(encoding, newline):
    Path("it.yaml").write_text(SHARED, encoding, newline=newline)
    assert run("hostiles it.yaml rat --action advance --dice success,fail --out it.yaml").exit_code == 0
    text, after = Path("it.yaml").read_bytes().decode(encoding), skirmish.load("it.yaml")
    assert text.startswith(f"# Keep me.{newline}grid: |") and "# and me" in text and "{at: C2}" in text
    assert is_at(after, "rat", "c1") and is_at(after, "twin", "a1")
    assert [(it["wounds"], it["grievous"]) for it in heroes_in("it.yaml").values()] == [(0, 1), (1, 0)]
    assert as_json("check it.yaml")["passed"] == 2


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_turn_after_turn_can_be_saved_and_read_again(form):
    if form == "json":
        Path("catacombs.json").write_text(json.dumps(yaml.safe_load(Path("catacombs.yaml").read_text()), indent=1))
    file = f"catacombs.{form}"
    for seed in range(6):
        found, after = as_json(f"hostiles {file} --seed {seed} --out {file}"), skirmish.load(file)
        assert [turn["hostile"] for turn in found["turns"]] == after.hostile_ids
        assert all(is_at(after, turn["hostile"], turn["route"][-1]) for turn in found["turns"])
        assert found["heroes"] == {name: vars(it) for name, it in after.hostiles(action="advance").heroes.items()}
    assert run(f"validate --strict {file}").exit_code == 0 and as_json(f"check {file}")["passed"] == 10
    assert form == "yaml" or json.loads(Path(file).read_text())


def test_the_rolls_are_shown_even_if_the_file_cannot_be_written():
    result = run("hostiles bat-swarm.yaml bats --dice 1,critical,fail --out nowhere/next.yaml")
    assert result.exit_code == 2 and "2 damage" in result.stdout and "no folder nowhere" in result.stderr


def test_check_explains_draws_and_updates_a_failure():
    before = Path("bat-swarm.yaml").read_text()
    Path("bat-swarm.yaml").write_text(before.replace("{ends: [left], targets", "{ends: [right], targets"))
    result = run("check bat-swarm.yaml --svg failures")
    assert result.exit_code == 1 and "ends: expected [right], got [left]" in result.output
    assert "must join it" in result.output and "must join it" in next(Path("failures").iterdir()).read_text()
    assert run("check bat-swarm.yaml --update").exit_code == 0
    assert Path("bat-swarm.yaml").read_text() == before


def test_update_fills_in_a_case_with_no_expect():
    with Path("bat-swarm.yaml").open("a") as file:
        file.write("  - {hostile: brute, dice: [1, success, fail]}\n")
    assert run("check bat-swarm.yaml --update").exit_code == 0
    expect = yaml.safe_load(Path("bat-swarm.yaml").read_text())["cases"][-1]["expect"]
    assert (expect["ends"], expect["damage"], expect["heroes"]["hunter"]["grievous"]) == (["door"], 2, 1)


def test_a_route_matches_in_order_and_ends_in_any():
    with Path("bat-swarm.yaml").open("a") as file:
        file.write("  - {hostile: bats, action: advance, expect: {ends: [right, left], route: [left, aisle, crypt]}}\n")
    assert [it["key"] for it in as_failed()["differences"]] == ["route"]


def as_failed():
    return json.loads(run("check bat-swarm.yaml --json").stdout)["cases"][-1]


def test_names_stay_text():
    Path("it.yaml").write_text(
        'name: "<b>&"\nspaces: {"<i>": ["\\e[31m"]}\nheroes: {"[red]": {at: "<i>", defence: d8}}\n'
        f'hostiles: {{"<script>": {{at: "\\e[31m", {RAT}}}}}\n'
    )
    output = run("hostiles it.yaml --action advance --no-roll --svg it.svg").output
    assert "attacks [red]" in output and "\x1b" not in output
    assert {"<i>", "<script>", "[red]"} <= {each.text for each in ElementTree.parse("it.svg").iter()}


def test_validate_marks_a_model_in_a_wall():
    Path("it.yaml").write_text("grid: |\n  .#\nheroes: {hunter: {at: B1, defence: d8}}\n")
    assert run("validate it.yaml --svg it.svg").exit_code == 1
    assert "'hunter' is in a wall" in Path("it.svg").read_text()


def test_python_rolls_only_when_asked_and_never_changes_the_dungeon():
    dungeon = skirmish.load("catacombs.yaml")
    assert isinstance(dungeon, skirmish.Dungeon) and dungeon.hero_ids == ["hunter", "scholar", "knight"]
    assert dungeon.hostiles(["ogre"], dice=[1, "success", "fail", "fail"]).heroes["scholar"].out
    (turn,) = dungeon.hostiles("ogre", action="advance", choose={"ogre": "c8"}).turns
    assert (turn.damage, turn.chance_out, turn.route[-1]) == (None, Fraction(55, 96), "c8")
    assert dungeon.hostiles("ogre", dice=[1, "success", "fail", "fail", "critical"]).unused_dice == ["critical"]
    seeded = dungeon.hostiles(seed=3)
    printed = as_json("hostiles catacombs.yaml --seed 3")
    assert [turn.route for turn in seeded.turns] == [turn["route"] for turn in printed["turns"]]
    assert all(hasattr(seeded, key) for key in printed) and all(hasattr(turn, key) for key in printed["turns"][0])


@pytest.mark.parametrize(
    "arguments", [{"ids": 3}, {"ids": [None]}, {"action": 1}, {"choose": "ogre=c8"}, {"dice": "1"}]
)
def test_python_refuses_arguments_of_the_wrong_sort(arguments):
    with pytest.raises(skirmish.SkirmishError, match="such as"):
        skirmish.load("catacombs.yaml").hostiles(**arguments)


def test_a_picture_that_leaves_out_one_turn_says_so_in_the_singular():
    """A picture lists 60 turns, so 61 leave one."""
    rats = "".join(f"  rat-{number}: {{at: a1, {RAT}}}\n" for number in range(61))
    Path("rats.yaml").write_text(f"grid: [..]\nconventions: {{space_holds: 61}}\nhostiles:\n{rats}")
    assert run("hostiles rats.yaml --action advance --no-roll --svg rats.svg").exit_code == 0
    assert "There is 1 more turn." in Path("rats.svg").read_text(encoding="utf-8")


def test_a_picture_that_leaves_out_one_space_says_so_in_the_singular():
    """A picture shows 60 named spaces, so a chain of 61 loses its last."""
    links = ", ".join(f"room-{number}: [room-{number + 1}]" for number in range(60))
    Path("chain.yaml").write_text(f"spaces: {{{links}}}")
    assert run("draw chain.yaml -o chain.svg").exit_code == 0
    assert "1 more space is not shown." in Path("chain.svg").read_text(encoding="utf-8")
