import json
import random
import re
from contextlib import suppress

import pytest

import skirmish
from tests.support.commands import run
from tests.support.games import ARMOURY
from tests.support.reading import (
    checked,
    filed,
)
from tests.support.sizes import choose_size


def saved(content, seed=None):
    """Returns the file that holds the position after the game."""
    start = skirmish.loads(content)
    return saved_after(start, start.play(seed=seed))


def saved_after(start, game):
    (end := start.after(game)).save(file := filed(""))
    assert_same_position(skirmish.load(file), end)
    return file.read_bytes()


def assert_same_position(read, wanted):
    assert read.models == wanted.models
    for name in wanted.models:
        found, model = read.model(name), wanted.model(name)
        assert found.at == pytest.approx(model.at, abs=1e-8)
        assert (found.health, found.statuses, found.touching) == (model.health, model.statuses, model.touching)
        assert found.facing == model.facing or abs((found.facing - model.facing + 180) % 360 - 180) < 1e-8


def after(models, actions, head=""):
    """The lines of the models once `a` has taken these actions."""
    start = f"{head}{'' if 'conventions' in head else 'conventions: {move: unlimited}'}\nmodels:\n"
    text = saved(f"{start}{models}\nactivations: [{{model: a, actions: [{actions}]}}]\n").decode()
    assert text.startswith(start)
    return text.removeprefix(start).rstrip("\n")


@pytest.mark.parametrize(
    ("before", "then"),
    [
        ("[1, 2.50]", "[10, 2.50]"),
        ("[25.4mm, 63.5 mm]", "[254mm, 63.5 mm]"),
        ("[1 cm, 1cm]", "[25.4 cm, 6.35cm]"),
        ('[1", 2½"]', '[10", 2½"]'),
        ("[1”, 1”]", '[10", 2.5"]'),
        ("[2,5cm; 3,5cm]", "[25.4cm, 6.35cm]"),
        ("[2,5cm, 3,5cm]", "[25.4cm, 6.35cm]"),
        ("30mm x 40mm", "[254mm, 63.5mm]"),
        ("{from: [0, 0], distance: 30cm, bearing: 0}", "[25.4cm, 6.35cm]"),
        ("{from: [0, 0], distance: 3, bearing: 10°}", "[10, 2.5]"),
    ],
)
def test_a_moved_model_keeps_its_units(before, then):
    assert after(f"  a: {{at: {before}}}  # here", "{move: {at: [10, 2.5]}}") == f"  a: {{at: {then}}}  # here"


@pytest.mark.parametrize(
    ("before", "turn", "then"),
    [
        ("east", "90", "north"),
        ("east", "-45", "south-east"),
        ("0", "north", "90"),
        ("0°", "30", "30°"),
        ("east", "-30.5", "-30.5"),
        ("east", "b", "b"),
        ("b", "12", "12"),
    ],
)
def test_a_facing_is_written_in_the_way_that_it_was(before, turn, then):
    models = "  a: {{at: [0, 0], facing: {}}}\n  b: {{at: [3, 4]}}"
    assert after(models.format(before), f"{{move: {{facing: {turn}}}}}") == models.format(then)


def test_a_model_whose_id_reads_as_a_direction_is_not_named_as_a_facing():
    models = "  a: {at: [0, 0]}\n  n: {at: [3, 4]}\n  b: {at: [6, 8]}"
    assert after(models, "{move: {facing: b}}").startswith("  a: {at: [0, 0], facing: b}")


def test_models_that_were_placed_by_one_that_moved_stay_where_they_stood():
    before = """\
  a: {at: [0, 0], base: 1"}
  taped: {at: {from: a, distance: 2, bearing: north}, base: 1"}
  chained: {at: {from: taped, distance: 2, bearing: north}}
  leaning: {at: [1.5, 0], touching: a, base: 1"}
  watching: {at: [-4, 0], facing: a}"""
    then = """\
  a: {at: [9, 9], base: 1"}
  taped: {at: [0, 3], base: 1"}
  chained: {at: {from: taped, distance: 2, bearing: north}}
  leaning: {at: [1, 0], base: 1"}
  watching: {at: [-4, 0], facing: east}"""
    assert after(before, "{move: {at: [9, 9]}}") == then


def test_contact_is_kept_with_a_model_that_slides_later_in_the_file():
    head = "terrain: {wall: {kind: wall, rect: {corner: [0, 5], size: [9, 1]}}}\n"
    before = '  a: {at: [0, 0], base: 1"}\n  b: {at: [4, 4], base: 1", touching: wall}'
    then = '  a: {at: [3, 4.5], base: 1", touching: b}\n  b: {at: [4, 4.5], base: 1", touching: wall}'
    assert after(before, "{move: {at: [2.5, 4.5], touching: b}}", head) == then


def test_a_model_that_is_very_near_is_faced_as_exactly():
    move = "{move: {at: {from: b, distance: 0, bearing: 20}, facing: c}}"
    models = "  a: {at: [0, 0], base: 2mm}\n  b: {at: [5, 0], base: 2mm}\n  c: {at: [5.1, 0.2], base: 2mm}"
    assert re.search(r"facing: 8\d\.\d+", after(models, move))


def test_a_model_that_moves_does_not_go_on_facing_the_same_model():
    models = "  a: {{at: [0, {}], facing: {}}}\n  b: {{at: [5, 0]}}"
    assert after(models.format(0, "b"), "{move: {at: [0, 3]}}") == models.format(3, "east")


def test_what_comes_from_a_profile_is_overridden_and_the_profile_is_left_alone():
    head = ARMOURY + "  wary: {base: 25.4, defence: 1, health: 3, facing: a, statuses: [On fire]}\n"
    before = "  a: {at: [0, 0], profile: trooper}\n  b: {at: [1, 0], profile: wary}\n  c: {at: [0, 5], profile: wary}"
    assert after(before, "{attack: cosh, to: b, dice: [1, 6]}, {move: {at: [0, -1]}}", head).splitlines() == [
        "  a: {at: [0, -1], profile: trooper}",
        "  b: {at: [1, 0], profile: wary, facing: west, statuses: [on_fire, stunned]}",
        "  c: {at: [0, 5], profile: wary}",
    ]


def test_a_new_status_joins_the_list_as_it_was_typed():
    before = "  a: {at: [0, 0], profile: trooper}\n  b:\n    at: [1, 0]\n    profile: trooper\n    statuses:\n"
    before += "      - On Fire  # since turn 2"
    assert after(before, "{attack: cosh, to: b, dice: [1, 6]}", ARMOURY) == before + "\n      - stunned"


@pytest.mark.parametrize("victim", ["b", "c", "d"])
def test_a_wound_does_not_spread_through_anchors(victim):
    models = """\
  a: {at: [0, 0], profile: trooper}
  b: &b {at: [1, 0], base: 25.4, defence: 1, health: &two 2, statuses: &hurt [hurt]}
  c: {<<: *b, at: [0, 1]}
  d: {at: [-1, 0], base: 25.4, defence: 1, health: *two, statuses: *hurt}"""
    blows = f"{{attack: cosh, to: {victim}, dice: [1, 6]}}, {{attack: cosh, to: {victim}, dice: [6]}}"
    read = skirmish.loads(f"{ARMOURY}models:\n{after(models, blows, ARMOURY)}")
    for name in "bcd":
        wanted = (1, ("hurt", "stunned")) if name == victim else (2, ("hurt",))
        assert (read.model(name).health, read.model(name).statuses) == wanted


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("cp1252", "")])
def test_the_encoding_and_the_line_ends_are_kept(encoding, mark):
    text = mark + "# café\r\nmodels:\r\n  é:\r\n    at: [{}, 0]\r\n{}"
    before = text.format(0, "activations:\r\n  - {model: é, actions: [{move: {at: [4, 0], facing: 10}}]}\r\n")
    assert saved(before.encode(encoding)) == text.format(4, "    facing: 10\r\n").encode(encoding)


CASES = """\
models:
  a: {at: [0, 0]}
  b: {at: [9, 0]}
cases:
  - name: in the way
    from: a  # the spy
    to: b
    place: {b: {at: [5, 0]}}  # nearer
  - {name: still legal, from: a, to: b}
activations: [{model: a, actions: [{move: {at: [5, 0]}}]}]"""


def test_a_case_that_is_no_longer_legal_is_kept_as_a_comment():
    with pytest.warns(UserWarning, match="'in the way' no longer fits"):
        text = saved(CASES).decode()
    assert [case["name"] for case in checked(text)["cases"]] == ["still legal"]
    assert text.splitlines()[-4:] == [f"# {line}" for line in CASES.splitlines()[4:8]]


@pytest.mark.filterwarnings("ignore:the case")
def test_json_stays_json():
    models = {"a": {"at": ["0mm", 0]}, "b": {"at": [9, 0]}}
    cases = [{"from": "a", "to": "b", "place": {"b": {"at": [5, 0]}}}]
    activations = [{"model": "a", "actions": [{"move": {"at": [5, 0], "facing": 90}}]}]
    result = saved(json.dumps({"models": models, "cases": cases, "activations": activations}, indent=2))
    keys = json.loads(result)
    assert keys.keys() == {"models", "cases", "note"}  # which holds the case that is set aside
    assert (keys["models"], keys["cases"]) == (models | {"a": {"at": ["127mm", 0], "facing": "north"}}, [])


def placed(text, place):
    file = filed(text)
    assert run("play", file, "--place", place, "--out", file).exit_code == 0
    return file.read_text()


def test_a_placed_model_is_saved_where_it_was_placed():
    text = "models:\n  a: {at: [0, 0]}\n  b: {at: [5, 0], facing: a}\n"
    assert placed(text, "a=5,5") == "models:\n  a: {at: [5, 5]}\n  b: {at: [5, 0], facing: a}\n"


def test_a_gap_too_small_to_end_contact_is_not_closed():
    text = 'models:\n  a: {at: [0, 0], base: 1"}\n  b: {at: [1, 0], base: 1", touching: a}\n'
    assert skirmish.loads(placed(text, "a=-0.02,0")).model("b").at == (1, 0)


def random_game(chance):
    """Pairs of models that lean on each other in every way that a file allows, and random orders for them."""
    names = [f"m{number}" for number in range(8)]

    def spot(x, y):
        unit, scale = chance.choice([("", 1), ("", 1), ("mm", 25.4), (" cm", 2.54), ('"', 1)])
        return f"[{x * scale:.3f}{unit}, {y * scale:.3f}{unit}]"

    def facing(name):
        return chance.choice(["north", "33.3", "-90", *chance.sample([it for it in names if it != name], 3)])

    def action(name):
        other = chance.choice([it for it in names if it != name])
        near = f"{{from: {other}, distance: {chance.choice([0, 0.4, 3])}, bearing: {chance.randrange(360)}}}"
        anywhere = spot(chance.uniform(0, 30), chance.uniform(0, 12))
        keys = [f"at: {anywhere}", f"at: {near}", f"at: {near}, touching: {other}", f"facing: {facing(name)}"]
        keys += [f"at: {anywhere}, facing: {facing(name)}", f"at: [{chance.uniform(2, 20):.1f}, 9.4], touching: wall"]
        attack = f"{{attack: {chance.choice(['rifle', 'rifle', 'cosh', 'gas'])}, to: {other}, strike_mod: 3}}"
        return chance.choice(["aim", attack, attack, *[f"{{move: {{{chance.choice(keys)}}}}}"] * 3])

    lines = ["terrain: {wall: {kind: wall, line: [[0, 10], [25, 10]]}}", "models:"]
    for number in range(0, 8, 2):
        (first, second), x = names[number : number + 2], 3.5 * number
        hull = chance.random() < 0.3
        shape = "hull: [1.2, 0.8]" if hull else "base: 25.4"
        at = chance.choice([spot(x, 4), f"{spot(x, 8.9)}, touching: wall"])
        pair = [f"  {first}: &{first} {{at: {at}, facing: {facing(first)}, {shape}, profile: trooper, health: 1}}"]
        y = 9.3 if "wall" in at else 4
        at = chance.choice(
            [f"{spot(x + 1.4, y - 0.3)}, touching: {first}", f"{{from: {first}, distance: 1, bearing: 290}}"]
        )
        shared = f"<<: *{first}" if "wall" not in pair[0] and chance.random() < 0.5 else "profile: trooper"
        pair.append(f"  {second}: {{{shared}, at: {at}, facing: {facing(second)}}}  # comment {number}")
        lines += pair if "<<" in shared else chance.sample(pair, 2)
    lines += ["cases:", f"  - {{from: m0, to: m1, place: {{m1: {{at: {spot(15, 1)}}}}}}}", "activations:"]
    for name in chance.choices(names, k=8):
        lines.append(f"  - {{model: {name}, actions: [{', '.join(action(name) for _ in range(3))}]}}")
    return ARMOURY + "\n".join(lines) + "\n"


def legal_game(seed):
    chance = random.Random(seed)
    for _ in range(10):
        with suppress(skirmish.ScenarioError):
            return skirmish.loads(random_game(chance))
    raise AssertionError("none was legal")


@pytest.mark.filterwarnings("ignore:the case")
@pytest.mark.parametrize("seed", range(choose_size(15, 30)))
def test_a_random_game_keeps_its_limits_and_is_saved_as_it_ended(seed):
    start = legal_game(seed)
    game = start.play(seed=seed)
    text = (data := saved_after(start, game)).decode()
    assert text.startswith(ARMOURY) and all(f"# comment {number}" in text for number in range(0, 8, 2))
    assert "activations" not in text and text.count("{from: m0, to: m1, place:") == 1
    assert saved(data) == data

    assert len(game.actions) == 8 * 3
    for first in range(0, 8 * 3, 3):
        spent = [action for action in game.actions[first : first + 3] if action.action_spent]
        attacks = [action.attack for action in spent if action.type == "attack"]
        assert len(spent) <= 2 and (len(attacks) < 2 or attacks == ["cosh", "cosh"])

    # What spends no action changes nothing.
    spots = {name: start.model(name).at for name in start.models}
    for action in game.actions:
        if action.type == "move":
            assert action.action_spent or action.at == spots[action.model]
            spots[action.model] = action.at
        elif action.type == "attack":
            assert action.action_spent or not action.hits
