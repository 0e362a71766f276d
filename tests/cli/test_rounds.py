"""Carrying a dungeon from round to round, and measuring on it."""

import json
from pathlib import Path

import pytest
import yaml

import skirmish
from tests.support.commands import run

# The vault is the only way between columns b and c.
CRYPT = """\
grid: |
  .....
  .....
walls: [[b2, c2]]   # keep me
doors:
  vault: {between: [b1, c1]}
profiles:
  dead: {size: small, move: 2, health: 2, weapon: {type: melee, dice: [d6], damage: 1/2}}
heroes:
  ann: {at: a1, defence: d8}
  bob: {at: a2, defence: d8}
hostiles:
  zombie: {at: d1, profile: dead}
  ogre: {at: e2, profile: dead, size: large, health: 4, hurt: 1}
cases:
  - {hostile: zombie, action: advance, expect: {route: [d1]}}
  - {hostile: zombie, action: advance, doors: {vault: open}, expect: {route: [d1, c1, b1], targets: [ann, bob]}}
"""
ADVANCE = "hostiles crypt.yaml --action advance"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crypt.yaml").write_text(CRYPT)


def as_json(line, **options):
    result = run(f"{line} --json", **options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def routes(line):
    return {turn["hostile"]: turn["route"] for turn in as_json(line)["turns"]}


def test_a_closed_door_holds_them_and_the_flags_change_no_file():
    assert routes(f"{ADVANCE} --no-roll") == {"zombie": ["d1"], "ogre": ["e2"]}
    assert routes(f"{ADVANCE} zombie --no-roll --open vault") == {"zombie": ["d1", "c1", "b1"]}
    assert Path("crypt.yaml").read_text() == CRYPT


def test_one_command_is_a_whole_round():
    found = as_json(
        f"{ADVANCE} --open vault --place ann=C1 --hurt ogre=1 --hurt ogre=2 --dice success,fail -o next.yaml"
    )
    assert [(turn["hostile"], turn["target"], turn["damage"]) for turn in found["turns"]] == [("zombie", "ann", 1)]
    assert found["slain"] == ["ogre"]
    after = yaml.safe_load(Path("next.yaml").read_text())
    assert (after["heroes"]["ann"]["at"], after["heroes"]["ann"]["wounds"]) == ("c1", 1)
    assert (after["hostiles"]["ogre"]["hurt"], after["doors"]["vault"]["open"]) == (4, True)
    assert "# keep me" in Path("next.yaml").read_text() and as_json("check next.yaml")["passed"] == 2

    assert run("hostiles next.yaml --hurt zombie=2 --close vault --place ann=e2 -o next.yaml").exit_code == 0
    after = skirmish.load("next.yaml")
    assert (after.hostiles().slain, after.measure("ann", "e2").distance) == (["zombie", "ogre"], 0)
    assert not after.measure("b1", "c1").adjacent
    assert run("validate --strict next.yaml").exit_code == 0 and as_json("check next.yaml")["passed"] == 2


def test_the_changes_apply_all_at_once():
    swapped = "--place zombie=a1 --place ann=d1"
    assert routes(f"{ADVANCE} zombie --no-roll {swapped}") == {"zombie": ["a1"]}
    assert routes(f"{ADVANCE} --no-roll --place ann=e2 --hurt ogre=3") == {"zombie": ["d1"]}


def test_a_slain_hostile_leaves_room_and_takes_no_turn():
    line = f"{ADVANCE} zombie ogre --no-roll --open vault --place ogre=b1"
    assert routes(line)["zombie"] == ["d1", "c1"]
    assert routes(f"{line} --hurt ogre=3") == {"zombie": ["d1", "c1", "b1"]}


def test_a_case_for_a_slain_hostile_says_so():
    Path("crypt.yaml").write_text(CRYPT.replace("at: d1,", "at: d1, hurt: 2,"))
    assert [error["code"] for error in json.loads(run("check crypt.yaml --json").stdout)["errors"]] == [
        "cannot-rule"
    ] * 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--open valt", "there is no door 'valt' to open; did you mean 'vault'?"),
        ("--close vault,gate", "there is no door 'gate' to close"),
        ("--open vault --close vault", "both name 'vault'"),
        ("--place ann=d1", "--place ann=d1: 'ann' is in d1 with 'zombie'"),
        ("--place zombie=e2", "--place zombie=e2: e2 has no room for 'zombie'"),
        ("--place ann=f1", "there is no square 'f1'"),
        ("--place ann=null", "there is no square 'null'"),
        ("--place ann", "write ID=SPACE"),
        ("--place anne=b1", "did you mean 'ann'?"),
        ("--place ann=b1 --place ann=b2", "placed twice"),
        ("--place ann=b1,bob=b2", "give --place once for each model"),
        ("--hurt 'zombie=1, ogre=1'", "give --hurt once for each model"),
        ("--hurt ann=1", "'ann' is a hero"),
        ("--hurt zomby=1", "did you mean 'zombie'?"),
        *((f"--hurt zombie{amount}", "write ID=N") for amount in ("", "=", "=-1", "=1.5", "=all")),
        ("--hurt zombie=2 --choose zombie=d1", "which is slain"),
    ],
)
def test_a_change_that_cannot_be_made_takes_one_line_and_writes_nothing(flags, message):
    result = run(f"{ADVANCE} {flags} --out crypt.yaml --svg turn.svg")
    assert result.exit_code == 2 and message in result.stderr and len(result.output.splitlines()) == 1
    assert Path("crypt.yaml").read_text() == CRYPT and not Path("turn.svg").exists()


def test_a_third_hero_has_no_room():
    Path("crypt.yaml").write_text(CRYPT.replace("hostiles:", "  cat: {at: b1, defence: d6}\nhostiles:"))
    assert "a1 has no room for 'cat'" in run(f"{ADVANCE} --place bob=a1 --place cat=a1").stderr


@pytest.mark.parametrize("flags", ["--place ogre=e1", "--hurt ogre=1"])
def test_a_hostile_that_is_slain_already_cannot_be_changed(flags):
    Path("crypt.yaml").write_text(CRYPT.replace("hurt: 1", "hurt: 4"))
    assert "'ogre' is slain" in run(f"{ADVANCE} {flags}").stderr


def test_brief_is_a_line_a_hostile():
    printed = run(f"{ADVANCE} --open vault --hurt ogre=1 --dice critical,fail --brief").stdout
    assert printed.splitlines() == [
        "vault is opened. ogre has 2 of 4 health left.",
        "zombie  advance: goes to b1 and attacks ann: 2 damage; ann has 1 grievous wound. Choices: b1:ann or b1:bob.",
        "ogre    advance: goes to c1 and attacks nobody.",
    ]


def test_brief_tells_each_turn_before_the_next_hostiles_dice_are_asked_for():
    shown = run("hostiles crypt.yaml --action charge --open vault --dice ask --brief", input="\nfail\n\nfail\n").output
    assert shown.index("Die for zombie") < shown.index("zombie  charge: goes to") < shown.index("ogre    charge:")


def test_a_round_that_replaces_its_file_is_not_offered_again():
    line = f"{ADVANCE} --open vault --seed 4 --out"
    assert "add --seed 4" in run(f"{line} next.yaml").stdout
    printed = run(f"{line} ./crypt.yaml").stdout
    assert "The seed was 4." in printed and "--seed" not in printed


def test_naming_a_hostile_that_was_slain_in_an_earlier_round_is_remarked_on():
    Path("crypt.yaml").write_text(CRYPT.replace("hurt: 1", "hurt: 4"))
    assert run(f"{ADVANCE} zombie ogre").stderr == "warning: ogre is slain, and took no turn\n"
    assert run(ADVANCE).stderr == ""
    Path("crypt.yaml").write_text(CRYPT.replace("hurt: 1", "hurt: 4, group: brutes"))
    assert "ogre is slain" in run(f"{ADVANCE} zombie brutes").stderr


@pytest.mark.parametrize(("flags", "advised"), [("", True), ("--choose zombie=:bob", False)])
def test_the_leader_is_told_how_to_choose_only_if_a_choice_was_left_open(flags, advised):
    printed = run(f"{ADVANCE} --open vault --seed 4 --brief --out crypt.yaml {flags}").stdout
    assert ("To make the leader's choices" in printed) == advised


# From a2 the rat can end in c1, c2 or c3. Ann is beside the first two, and Bob beside the last two.
TIED = """\
grid: [...., ...., ....]
heroes: {ann: {at: d1, defence: d8}, bob: {at: d3, defence: d8}}
hostiles:
  rat: {at: a2, size: small, move: 2, weapon: {type: melee, dice: d6, damage: 1/2}, behaviour: {1-12: advance}}
"""


@pytest.mark.parametrize(
    ("flags", "answers", "end", "target", "questions"),
    [
        ("", "c3", "c3", "bob", ["Where"]),
        ("", "C2|bob", "c2", "bob", ["Where", "Whom"]),
        ("", "c2:bob", "c2", "bob", ["Where"]),
        ("", "--choose rat=c2:bob", "c2", "bob", ["Where"]),
        ("", "bob|c3", "c3", "bob", ["Where", "Where"]),
        ("", "", "c1", "ann", ["Where"]),
        ("", "c2|", "c2", "ann", ["Where", "Whom"]),
        ("", "a1|c1:bob|c3", "c3", "bob", ["Where", "'a1'", "'c1:bob'"]),
        ("--choose rat=c2", "bob", "c2", "bob", ["Whom"]),
        ("--choose rat=:bob", "c3", "c3", "bob", ["Where"]),
        ("--choose rat=c3", None, "c3", "bob", []),
        ("", None, "c1", "ann", ["Where"]),  # a program that pipes in only its dice
    ],
)
def test_the_leader_is_asked_what_is_left_open(flags, answers, end, target, questions):
    Path("tied.yaml").write_text(TIED)
    typed = ["7", *([] if answers is None else answers.split("|")), "success", "fail", ""]
    result = run(f"hostiles tied.yaml --dice ask --json {flags}", input="\n".join(typed))
    (turn,) = json.loads(result.stdout)["turns"]
    assert (turn["route"][-1], turn["target"], turn["damage"]) == (end, target, 1)
    assert [line.split()[0] for line in result.stderr.splitlines() if not line.startswith("Die")] == questions


def test_the_question_lists_the_choices_after_the_action_and_before_the_move():
    Path("tied.yaml").write_text(TIED)
    shown = run("hostiles tied.yaml --dice ask", input="7\nc3\nfail\n").output
    asked = "Where does rat end (c1 to attack ann, or c2 to attack ann or bob, or c3 to attack bob; Enter for c1)?"
    assert shown.index("Its behaviour roll is 7") < shown.index(asked) < shown.index("From a2 to c3")
    assert "--choose" not in shown


def test_brief_counts_choices_that_are_too_many_to_name():
    Path("tied.yaml").write_text(TIED.replace("heroes: {", "heroes: {cat: {at: d2, defence: d8}, "))
    # The cat is beside all three ends, which adds three to the four choices.
    assert "The leader has 7 choices." in run("hostiles tied.yaml --no-roll --brief").stdout


def test_enter_takes_the_hero_that_the_question_says():
    """Ann is first in the file, but the rat is going for Bob, who is nearer."""
    board = "grid: [....]\nheroes: {ann: {at: d1, defence: d8}, bob: {at: b1, defence: d8}}\n"
    Path("tied.yaml").write_text(board + TIED[TIED.index("hostiles:") :].replace("a2", "a1").replace("melee", "dual"))
    result = run("hostiles tied.yaml --dice ask --json", input="7\n\nfail\n")
    assert "Enter for bob" in result.stderr and json.loads(result.stdout)["turns"][0]["target"] == "bob"


NUMBERED = """\
spaces: {1: [2, 3], 4: [2, 3, 5], 5: [6]}
profiles: {vermin: {size: small, move: 1, weapon: {type: melee, dice: d6, damage: 1/2}, behaviour: {1-12: advance}}}
heroes: {ann: {at: 6, defence: d8}}
hostiles: {rat: {at: 1, profile: vermin}, bat: {at: 4, profile: vermin}}
"""


@pytest.mark.parametrize(("typed", "end", "roll"), [("7|3|fail", "2", 3), ("7|rat=3|9|fail", "3", 9)])
def test_a_piped_number_is_a_die_even_where_spaces_are_numbered(typed, end, roll):
    Path("numbered.yaml").write_text(NUMBERED)
    rat, bat = as_json("hostiles numbered.yaml --dice ask", input=typed.replace("|", "\n"))["turns"]
    assert (rat["route"][-1], bat["behaviour_roll"]) == (end, roll)


def test_the_question_names_the_hero_when_every_end_is_for_the_same_one():
    Path("tied.yaml").write_text(TIED.replace(", bob: {at: d3, defence: d8}", ""))
    assert (
        "end, to attack ann (c1 or c2; Enter for c1)" in run("hostiles tied.yaml --dice ask", input="7\nfail\n").stderr
    )


def test_at_a_keyboard_a_number_is_never_taken_for_the_next_die(monkeypatch):
    Path("tied.yaml").write_text(TIED)
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda stream: stream.name == "<stdin>")
    result = run("hostiles tied.yaml --dice ask --json", input="7\n3\nc3\nfail\n")
    assert "'3' is no legal choice" in result.stderr and json.loads(result.stdout)["turns"][0]["target"] == "bob"


@pytest.mark.parametrize(
    ("line", "ends", "distance", "adjacent", "visible"),
    [
        ("ann bob", ["ann", "bob"], 1, True, True),
        ("ann zombie", ["ann", "zombie"], None, False, False),
        ("ann zombie --open vault", ["ann", "zombie"], 3, False, True),
        ("B2 c2 --open vault", ["b2", "c2"], 3, False, False),
        ("ann ogre --place ann=c2", ["ann", "ogre"], 2, False, True),
        ("ann a1", ["ann", "a1"], 0, False, True),
    ],
)
def test_measuring(line, ends, distance, adjacent, visible):
    wanted = {"from": ends[0], "to": ends[1], "distance": distance, "adjacent": adjacent, "visible": visible}
    assert as_json(f"measure crypt.yaml {line}") == wanted | {"off_table": []}


def test_a_measurement_gives_its_evidence():
    words = " ".join(run("measure crypt.yaml b2 c2 --open vault --svg it.svg").stdout.split())
    assert "3 spaces: b2 to c2, through b1, c1." in words and "Hidden by the thin wall between b2 and c2." in words
    assert "b2 cannot see c2" in Path("it.svg").read_text()


def test_measuring_to_a_slain_hostile_says_so():
    Path("crypt.yaml").write_text(CRYPT.replace("hurt: 1", "hurt: 4"))
    assert as_json("measure crypt.yaml zombie ogre")["off_table"] == ["to"]
    assert "ogre is slain" in run("measure crypt.yaml zombie ogre").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("measure crypt.yaml ann f9", "the squares run from a1 at the top left to e2"),
        ("measure crypt.yaml anne a1", "did you mean 'ann'?"),
        ("measure crypt.yaml ann a1 --tolerance 1", "--tolerance is for an open table"),
        ("measure scenario.yaml spy guard --open gate", "--open is for a board of spaces"),
        ("draw scenario.yaml -o it.svg --close gate", "--close is for a board of spaces"),
    ],
)
def test_what_cannot_be_measured_or_drawn(line, message):
    run("example")
    result = run(line)
    assert result.exit_code == 2 and message in result.stderr


def test_a_door_that_a_flag_opens_is_drawn_as_one_that_the_file_opens():
    run("draw crypt.yaml -o closed.svg")
    run("draw crypt.yaml -o flag.svg --open vault")
    Path("crypt.yaml").write_text(CRYPT.replace("[b1, c1]}\n", "[b1, c1], open: true}\n"))
    run("draw crypt.yaml -o file.svg")
    assert Path("flag.svg").read_text() == Path("file.svg").read_text() != Path("closed.svg").read_text()


def test_python_plays_a_round():
    start = skirmish.load("crypt.yaml")
    dungeon = start.open("vault").place("ogre", hurt=4)
    turns = dungeon.hostiles(action="advance", dice=["success", "fail"])
    assert (turns.slain, turns.heroes["ann"].wounds) == (["ogre"], 1)
    later = dungeon.after(turns)
    assert later.measure("ann", "zombie").adjacent and later.measure("zombie", "d1").distance == 2
    assert later.close("vault").measure("zombie", "d1").distance is None is start.measure("ann", "zombie").distance
    with pytest.raises(skirmish.SkirmishError, match="run on this position"):
        dungeon.close("vault").after(turns)
    for wrong in (lambda: start.open("gate"), lambda: start.open(1), lambda: start.measure("ann", (1, 2))):
        with pytest.raises(skirmish.SkirmishError):
            wrong()
