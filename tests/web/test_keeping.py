"""A ruling that is kept as a case: its name, what it fixes, and that it outlasts the game."""

import json
import math
import random
from pathlib import Path

import pytest
import yaml

from skirmish import Scenario
from skirmish.errors import SkirmishError
from skirmish.tabletop.placement import is_legal
from skirmish.web.editing.cases import build_case, with_case
from skirmish.web.messages import Dispute
from skirmish.web.session import list_failing_cases

SCENARIOS = Path(__file__).parents[2] / "scenarios"

# The spy looks along y = 5 through the open door, past the cat, which is too small to hide the guard.
YARD = """\
terrain:
  hut:
    kind: wall
    line: [[10, 0], [10, 20]]
    openings:
      door: {kind: door, from: 4, width: 2, open: true}
      back-door: {kind: door, from: 14, width: 2}
attacks:
  bomb: {type: ranged, range: 12, strike: 7, template: blast5}
models:
  spy:    {at: [5, 5], base: 1", attacks: [bomb]}
  guard:  {at: [13, 5], base: 1", defence: 8, facing: cook}
  cat:    {at: [8, 5], base: 0.5"}
  sentry: {at: [13, 7.5], base: 1", defence: 8}
  cook:   {at: [5, 15], base: 1"}
"""
LOOK = Dispute(attacker="spy", target="guard", attack=None)


def kept(text, dispute=LOOK):
    draft = Scenario(text)
    return with_case(draft, build_case(draft, dispute))


def failing(text):
    draft = Scenario(text)
    assert draft.file.errors == []
    return list_failing_cases(draft)


def test_a_case_fixes_only_what_bears_on_it():
    case = build_case(Scenario(YARD), LOOK)
    assert json.loads(json.dumps(case)) == case
    assert (list(case["place"]), case["doors"]) == (["spy", "guard", "cat"], {"door": "open"})
    assert case["expect"] == {"in_arc": True, "visible": True, "cover": "none", "distance": 7}


@pytest.mark.parametrize("options", [{}, {"doubt": True}, {"seed": 3}, {"dice": (1, 2, 3, 4), "seed": 3}])
def test_a_blast_keeps_those_who_are_under_it(options):
    dispute = Dispute(attacker="spy", target="guard", attack="bomb", **options)
    assert list(build_case(Scenario(YARD), dispute)["place"]) == ["spy", "guard", "cat", "sentry"]
    assert failing(kept(YARD, dispute).scenario.text.replace("[13, 7.5]", "[13, 17]", 1)) == []


def test_it_waits_for_the_rest_of_the_dice():
    with pytest.raises(SkirmishError, match="enter the rest of the dice"):
        build_case(Scenario(YARD), Dispute(attacker="spy", target="guard", attack="bomb", dice=(1,)))


def test_cases_for_one_pair_are_numbered_and_none_is_kept_twice():
    first = kept(YARD)
    assert (first.made, first.notice) == (None, "Kept as the case 'spy to guard'. Save to write it to the file.")
    second = kept(first.scenario.text.replace("guard:  {at: [13, 5]", "guard:  {at: [14, 5]"))
    assert [case.name for case in Scenario(second.scenario.text).loaded.cases] == ["spy to guard", "spy to guard (2)"]
    renamed = second.scenario.text.replace('"spy to guard (2)"', "a step back")
    again = kept(renamed)
    assert (again.scenario.text, again.notice) == (renamed, "This is already kept, as the case 'a step back'.")


@pytest.mark.parametrize("other", ["{from: spy, to: guard}", "{name: spy to guard, from: spy, to: nobody}"])
def test_a_case_with_no_name_or_with_a_mistake_still_takes_its_name(other):
    assert "'spy to guard (2)'" in kept(f"{YARD}cases:\n  - {other}\n").notice


def test_a_case_is_not_kept_if_its_table_has_gone():
    with pytest.raises(SkirmishError, match="the table has changed"):
        with_case(Scenario(YARD.replace("cat: ", "dog: ")), build_case(Scenario(YARD), LOOK))


def test_it_outlasts_a_screen_a_closed_door_and_a_turn_but_not_a_new_wall():
    text = kept(YARD).scenario.text
    for old, new in (
        ("cook:   {at: [5, 15]", "cook:   {at: [11.5, 5]"),
        ("open: true", "open: false"),
        ("spy:    {at: [5, 5]", "spy:    {facing: west, statuses: [stunned], at: [5, 5]"),
    ):
        assert old in text
        assert failing(text := text.replace(old, new)) == []
    assert failing(text.replace("terrain:\n", "terrain:\n  new: {kind: wall, line: [[7, 0], [7, 9]]}\n")) == [
        "spy to guard"
    ]


def scattered(data, table, dice, spots):
    """The scenario with most models elsewhere, often on or about these spots, and with some hurt and some gone."""
    models, table = {}, table.with_doors(dict.fromkeys(table.ground.doors, False))
    originals, table = table.models, type(table)(None, table.board, table.conventions, table.terrain)
    for name, model in originals.items():
        keys = {key: it for key, it in data["models"][name].items() if key not in ("touching", "stands_on")}
        facing, tries = dice.randrange(360), 0
        while True:
            (x, y), spread = dice.choice(spots), dice.choice([0, 1, 3]) + tries / 5
            at, tries = (x + dice.uniform(-spread, spread), y + dice.uniform(-spread, spread)), tries + 1
            if is_legal(table, stood := table.stand(model.moved_to(at, facing), 0)) and stood.elevation is None:
                break
        table = table.with_models(stood)
        hurt = {"health": dice.choice([0, 1, 1, 1, 2]), "statuses": dice.choice([[], [], [], ["stunned"]])}
        models[name] = keys | hurt | {"at": list(at), "facing": facing}
    terrain = json.loads(json.dumps(data.get("terrain", {})))
    for piece in terrain.values():
        for opening in piece.get("openings", {}).values():
            opening.update({"open": dice.random() < 0.5} if opening["kind"] == "door" else {})
    return data | {"models": models, "terrain": terrain}


def any_dispute(table, dice):
    attacker = dice.choice([it for it in table.in_play if it.attacks])
    near = sorted(
        (it for it in table.models.values() if it is not attacker), key=lambda it: math.dist(it.at, attacker.at)
    )
    model = dice.choice(near[:4])
    target = dice.choice([model.id, model.id, model.id, model.at, dice.choice([*table.terrain, model.id])])
    options = dice.choice([{}, {"seed": dice.randrange(99)}, {"doubt": True}])
    return Dispute(attacker=attacker.id, target=target, attack=dice.choice([None, *attacker.attacks * 2]), **options)


@pytest.mark.parametrize("tolerance", [0, 0.2])
@pytest.mark.parametrize("name", ["full-game", "village", "street", "grenade"])
def test_kept_cases_hold_however_the_game_goes_on(name, tolerance):
    dice, data = random.Random(f"{name} {tolerance}"), yaml.safe_load((SCENARIOS / f"{name}.yaml").read_text("utf-8"))
    data |= {"cases": [], "activations": [], "conventions": data.get("conventions", {}) | {"tolerance": tolerance}}
    table = Scenario(json.dumps(data)).table
    spots = [dice.choice(table.in_play).at, *(door.shape.bounds[:2] for door in table.ground.doors.values())]
    cases = []
    for position in (data, scattered(data, table, dice, spots)):
        draft = Scenario(json.dumps(position))
        cases += [build_case(draft, any_dispute(draft.table, dice)) for _ in range(6)]
        assert failing(json.dumps(position | {"cases": cases})) == []

    spots = [keys["at"][:2] for case in cases for keys in case["place"].values()]
    newcomers = {"giant": {"base": 50, "height": 3, "cover": "hard"}, "child": {"base": 20}}
    newcomers = {name: keys | {"at": [-9, -9]} for name, keys in newcomers.items()}
    data |= {"models": data["models"] | newcomers}
    table = Scenario(json.dumps(data)).table
    for _ in range(2):
        assert failing(json.dumps(scattered(data, table, dice, spots) | {"cases": cases})) == []
