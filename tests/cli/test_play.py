import json
import re
import shutil
from pathlib import Path

import pytest

import skirmish
from tests.support import commands
from tests.support.games import skirmish_text

FIREFIGHT = Path(__file__).parents[2] / "scenarios" / "firefight.yaml"
SHOOT = "{attack: rifle, to: guard}"
PNG = b"\x89PNG\r\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    write(f"aim, {SHOOT}")


def write(*activations, **keys):
    Path("game.yaml").write_text(skirmish_text(*activations, **keys), encoding="utf-8")


def run(line, status=0, typed=None):
    result = commands.run(line, input=typed)
    assert result.exit_code == status, result.output
    return result


def as_json(line):
    return json.loads(run(f"{line} --json").stdout)


def said(line):
    return " ".join(run(line).stdout.split())


def test_the_log_shows_each_action_its_arithmetic_and_the_end():
    write(f"aim, {SHOOT}, aim", ("guard", "{move: {at: [10, 4], facing: west}}"))
    assert run("play game.yaml --dice 3,3").output.splitlines() == [
        "Activation 1: hero",
        "Action 1    Takes aim.",
        'Action 2    Attacks guard with rifle: 6" away, no cover.',
        "  Roll      Hits guard: Health 2 to 1.",
        "            Defence 11 = 8 + 3 on the die",
        "            Strike 11 = 7 + 1 aiming + 3 on the die",
        "Refused     hero cannot aim: hero has no actions left.",
        "            Common play: a model has 2 actions, or 1 if it is weakened.",
        "            Our reading: an action that is refused is not spent.",
        "",
        "Activation 2: guard",
        'Action 1    Moves 5" to (10, 4), facing west.',
        "",
        "At the end",
        "Models      3 of 3 models still in action.",
        "            guard has 1 Health left of 2.",
        "            Unhurt: hero and thug.",
    ]


@pytest.mark.parametrize(
    ("actions", "keys", "words"),
    [
        (f"{SHOOT}, {SHOOT}", {}, "a ranged attack. If a card or a gadget allows it, add 'card: true'. Rulebook:"),
        (SHOOT, {"guard": "at: [15, 0]"}, '2" out of range, so it misses. Rulebook: measure'),
        (SHOOT, {"guard": "at: [-5, 0]"}, "outside the arc. Rulebook: some part of the target must be in the front"),
        (SHOOT, {"guard": "at: [7, 0], health: 0"}, "guard is out of action. Common play: a model with 0 Health"),
        ("{attack: rifle, to: [5, 5]}", {}, "rifle has no template. Rulebook: only a template"),
        ("{attack: rifle, to: guard, doubt: true, dice: [2]}", {}, "Doubt: rolled 2: lost. Rulebook: in doubt"),
        ("{attack: rifle, to: guard, doubt: true, dice: [4, 1, 1]}", {"thug": "at: [3, 0]"}, "won. Rulebook: in doubt"),
        ("{attack: rifle, to: guard, doubt: true}", {}, "In doubt Attacks guard"),
        (SHOOT, {}, "5/12 (42%) to hit guard. Not rolled"),
        ("{attack: gas, to: guard}", {"guard": "at: [10, 0]"}, "falls short, at (8.5, 0). It catches guard."),
        ("{move: {at: [6.5, 0]}}", {}, "move to (6.5, 0). There, 'hero' overlaps 'guard' by 0.5\". Our reading:"),
        ("aim, {move: {facing: 30}}", {}, "Stays put, facing 30°. The earlier aim is lost."),
        ("aim, aim", {"rest": "conventions: {actions: 1}"}, "House rule: a model has 1 action"),
        ("aim", {"hero": "at: [0, 0], health: 0"}, "hero cannot aim: hero is out of action. Common play:"),
    ],
)
def test_the_log_says_why_and_whose_rule_it_is(actions, keys, words):
    write(actions, **keys)
    assert words in said("play game.yaml --no-roll")


def test_ids_stay_text():
    write(('"[red]a\\e"', "aim"), **{'"[red]a\\e"': 'at: [9, 9], side: "[b]\\e"'})
    printed = run("play game.yaml").output
    assert "Activation 1: [red]a\\x1b" in printed and "\x1b" not in printed


def test_json_has_every_action_and_all_that_shot_prints():
    write(f"{{move: {{at: [7, 0]}}}}, aim, {SHOOT}")
    game = as_json("play game.yaml --dice 3,3")
    shot = as_json("shot game.yaml hero guard --attack rifle --aim --dice 3,3")
    refused = {"outcome": "refused", "reason": "illegal_position", "action_spent": False}
    stays = {"at": [0, 0], "facing": 0, "distance": 0, "feet": 0}
    assert game == {
        "actions": [
            {"model": "hero", "type": "move", **refused, **stays, "length": None, "cost": None, "route": None},
            {"model": "hero", "type": "aim", "outcome": "done", "reason": None, "action_spent": True},
            {"model": "hero", "type": "attack", **shot},
        ],
        "models": {name: {"health": 1 if name == "guard" else 2, "statuses": []} for name in ("hero", "guard", "thug")},
    }


def test_a_fresh_seed_is_printed_and_plays_the_same_game_again():
    write(*[SHOOT] * 6)
    first = run("play game.yaml").output
    assert run(f"play game.yaml {re.search(r'--seed [0-9]+', first)[0]}").output == first


def test_no_seed_is_printed_when_it_decided_nothing():
    write("{attack: rifle, to: guard, dice: [1, 1]}")
    assert "--seed" not in said("play game.yaml")


def test_asked_dice_follow_the_log_so_far():
    printed = run("play game.yaml --dice ask", typed="3\n3\n").output
    assert printed.index("Takes aim") < printed.index("Die for guard's defence roll") < printed.index("Hits guard")
    assert printed.count("Takes aim") == 1


def test_dice_left_over_are_reported():
    write("{attack: rifle, to: guard, dice: [6, 1, 4]}", SHOOT)
    assert run("play game.yaml --dice 6,1,5 --json").stderr.splitlines() == [
        "game.yaml:12:29: warning: dice left over and not used: 4 [unused-dice]",
        "warning: dice left over and not used: 5",
    ]


def test_too_few_dice_writes_nothing():
    assert run("play game.yaml --dice 3 --out next.yaml", 2).stderr.startswith("game.yaml:12:34: error: too few dice")
    assert not Path("next.yaml").exists()


def test_the_table_flags_apply_and_only_the_position_is_saved():
    write(SHOOT, thug="at: [3.5, 0]")
    shots = {
        flags: as_json(f"play game.yaml --no-roll {flags} --out next.yaml --force")["actions"][0]
        for flags in ("", "--tolerance 1", "--sight-from base --place thug=3.5,0.2")
    }
    assert [shot["outcome"] for shot in shots.values()] == ["refused", "in_doubt", "strike"]
    assert "[3.5, 0.2]" in Path("next.yaml").read_text() and "sight_from" not in Path("next.yaml").read_text()
    assert as_json("play game.yaml --no-roll --sight-from base --place hero=0,0.01")["actions"][0]["line"][0] != [
        0,
        0.01,
    ]


def test_the_firefight_goes_as_its_dice_say():
    game = as_json(f"play {FIREFIGHT}")
    refusals = [action["reason"] for action in game["actions"] if action["reason"]]
    assert refusals == ["no_sight", "mixed_attacks", "stunned", "no_actions_left"]
    assert {name: (now["health"], *now["statuses"]) for name, now in game["models"].items()} == {
        "marksman": (2,),
        "spy": (2,),
        "sapper": (1,),
        "bodyguard": (0,),
        "professor": (2,),
        "sergeant": (2, "stunned"),
        "sentry": (1, "weakened"),
    }
    assert run(f"play {FIREFIGHT}").stderr == ""


@pytest.mark.parametrize("out", ["next.yaml", "fight.yaml"])
def test_the_round_trip_through_out_validate_and_measure(out):
    shutil.copy(FIREFIGHT, "fight.yaml")
    models = as_json(f"play fight.yaml --out {out}")["models"]
    assert as_json(f"validate {out} --strict") == []
    measured = as_json(f"measure {out} sapper sentry")
    # From x = 14 to the sandbags' far side at 20.25, less the sapper's radius.
    assert (measured["distance"], measured["cover"]) == (pytest.approx(6.25 - 12.5 / 25.4), "hard")
    assert as_json(f"measure {out} marksman professor")["blocked_by"].count("pump-house") == 1
    assert as_json(f"play {out}") == {"actions": [], "models": models}
    assert "no activations" in said(f"play {out}")
    assert Path(out).read_text().startswith(FIREFIGHT.read_text().partition("models:")[0])


def test_the_picture_shows_the_end():
    run(f"play {FIREFIGHT} --svg end.svg")
    assert "Out of action, and off the table: bodyguard." in Path("end.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("flags", ["--svg game.yaml", "--svg same --out ./same"])
def test_a_picture_does_not_take_a_scenarios_place(flags):
    before = Path("game.yaml").read_bytes()
    run(f"play game.yaml {flags}", 2)
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.mark.parametrize("flags", ["--out none/next.yaml", "--svg none/end.svg --out game.yaml"])
def test_the_game_is_still_told_when_a_file_cannot_be_written(flags):
    before = Path("game.yaml").read_bytes()
    result = run(f"play game.yaml --seed 4 {flags}", 2)
    assert "--seed 4" in result.stdout and "there is no folder none" in result.stderr
    assert Path("game.yaml").read_bytes() == before


def test_a_file_that_is_edited_during_the_game_is_not_overwritten():
    def edit_and_answer():
        Path("game.yaml").write_text("name: edited")
        return "3"

    typed = commands.Keyboard(edit_and_answer)
    assert "changed during the game" in run("play game.yaml --dice ask --out game.yaml", 2, typed).stderr
    assert Path("game.yaml").read_text() == "name: edited"


def test_saving_a_game_that_was_not_rolled_says_so():
    assert "no effect of the 1 attack that nobody rolled" in run("play game.yaml --no-roll --out next.yaml").stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "activations",
    [
        "activations:  # one\n  # two\n  - model: a  # three\n    actions:\n      - aim  # four\n      # five\n",
        "Activations: [{model: a, actions: [aim]}]  # one\n",
        "activations:\n- {model: a, actions: [aim]}\n# one\n- {model: a, actions: [aim]}\n",
    ],
)
def test_comments_among_the_activations_are_kept_once(activations, newline):
    Path("it.yaml").write_text(f"{activations}models: {{a: {{at: [0, 0]}}}}  # last", newline=newline)
    run("play it.yaml --out next.yaml")
    saved = Path("next.yaml").read_bytes().decode()
    assert all(saved.count(comment) == 1 for comment in [*re.findall(r"# \w+", activations), "# last"])
    assert saved.count("\n") == saved.count(newline) and as_json("play next.yaml")["actions"] == []


def test_activations_with_no_comments_leave_no_trace():
    Path("it.yaml").write_text("models: {a: {at: [0, 0]}}\nactivations: [{model: a, actions: [aim]}]\n")
    run("play it.yaml --out next.yaml")
    assert Path("next.yaml").read_text() == "models: {a: {at: [0, 0]}}\n"


def test_models_with_no_side_are_summed_up_after_the_sides():
    Path("it.yaml").write_text("models: {a: {at: [0, 0]}, b: {at: [5, 0], side: red}}")
    assert re.findall("red|Others", said("play it.yaml")) == ["red", "Others"]


def test_cases_that_no_longer_suit_are_reported():
    cases = "cases:\n- {name: near, from: hero, to: guard, place: {guard: {at: [4, 0]}}}\n"
    cases += "- {name: far, from: hero, to: guard, expect: {distance: 6}}\n"
    write("{move: {at: [4, 0]}}", rest=cases + "- {name: seen, from: hero, to: guard, expect: {visible: true}}")
    first, second = run("play game.yaml --out next.yaml").stderr.splitlines()
    assert "'near'" in first and "comment at the end of next.yaml" in first
    assert "goes against 1 case ('far'); to see how, run: skirmish check next.yaml" in second
    run("validate next.yaml")


@pytest.mark.parametrize(
    ("out", "name", "warned"),
    [
        ("maps/next.yaml", "./mat.png", False),
        ("next.yaml", "maps/mat.png", False),
        ("other/next.yaml", "mat.png", True),
    ],
)
def test_the_background_is_found_from_the_new_folder_or_asked_for(out, name, warned):
    Path("maps").mkdir(), Path("other").mkdir(), Path("maps/mat.png").write_bytes(PNG)
    Path("maps/game.yaml").write_text("board: {width: 9, depth: 9, background: ./mat.png}\n")
    assert ("copy maps/mat.png to other/mat.png" in run(f"play maps/game.yaml --out {out}").stderr) == warned
    assert Path(out).read_text() == f"board: {{width: 9, depth: 9, background: {name}}}\n"


def test_python_plays_without_changing_the_scenario():
    scenario = skirmish.load("game.yaml")
    game = scenario.play(dice=[3, 3, 1])
    assert isinstance(game, skirmish.Game)
    assert (game.actions[1].hits, game.models["guard"].health, game.unused_dice) == (["guard"], 1, ["1"])
    assert scenario.play().models["guard"].health == 2
    assert (
        vars(scenario.play(seed=3).actions[1].rolls[0]) == as_json("play game.yaml --seed 3")["actions"][1]["rolls"][0]
    )
