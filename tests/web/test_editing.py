"""Changes to the text: what they do, and all that they must leave alone."""

import json
import math
import random
import re
from pathlib import Path

import pytest

from skirmish import Scenario
from skirmish.errors import SkirmishError
from skirmish.loading.read import read_text
from skirmish.web import board
from skirmish.web.editing import apply_change
from skirmish.web.scenario_file import BLANK
from skirmish.web.session import list_failing_cases
from tests.support.seats import CHANGES, edit, preview

RADIUS = 12.5 / 25.4
SHIPPED = [
    path
    for path in sorted(Path(__file__).parents[2].glob("scenarios/*.yaml"))
    if "\nmodels:" in path.read_text("utf-8")
]

TANGLE = """\
board: {width: 36, depth: 24}   # three feet by two
terrain:
  hut:
    kind: wall
    line: [[2, 20], [8, 20], [8, 16]]
    openings: {hatch: {kind: window, from: 1, width: 1}}
  far-hut: {copy: hut, mirror: point}
  crate: {kind: building, rect: {corner: [20, 10], size: [2, 2]}}
  far-crate: {copy: crate, shift: [0, 8], rotation: 30}
attacks:
  pistol: {type: ranged, range: 12, strike: 7, status: stunned}
profiles:
  minion: {defence: 8, health: 2, facing: spy, attacks: [pistol]}
models:
  spy: {at: [100mm, 10], facing: east, defence: 10, attacks: [pistol]}   # our hero
  taped: {at: {from: spy, distance: 3, bearing: 30}, profile: minion}
  hugger: {at: [3.9, 8.5], touching: spy, profile: minion}
  lurker: {at: [19.2, 11], touching: crate}
  van: {at: [14, 4], hull: [4, 2], facing: spy, defence: 9}
cases:
  - name: an open shot   # agreed
    from: spy
    to: taped
    expect: {visible: true}
  - {from: van, to: lurker, place: {lurker: {at: [14, 14]}}, expect: {visible: true}}
"""


def ask(text, change=None, **dispute):
    return preview(text, change, dispute=dispute)


def edited(text, do, **keys):
    return edit(text, do, **keys).scenario.text


def table_of(text):
    return read_text(text).only().table


def footing(text, *but):
    """Where every model and piece stands, except these."""
    table = Scenario(text).table
    shapes = {name: model.footprint for name, model in table.models.items()}
    shapes |= {name: piece.shape for name, piece in table.terrain.items()}
    return {name: pytest.approx((*it.core.bounds, it.area), abs=1e-6) for name, it in shapes.items() if name not in but}


def stands_as(text, expected):
    found = footing(text)
    return {name: found[name].expected for name in expected} == expected


def test_a_move_keeps_units_and_comments_and_leaves_the_rest_standing():
    text = edited(TANGLE, "move", id="spy", at=[10, 10])
    assert "spy: {at: [254mm, 10], facing: east, defence: 10, attacks: [pistol]}   # our hero" in text
    assert stands_as(text, footing(TANGLE, "spy"))
    hugger = table_of(text).models["hugger"]
    assert hugger.touching is None
    assert hugger.facing == pytest.approx(math.degrees(math.atan2(10 - hugger.at[1], 10 - hugger.at[0])))


@pytest.mark.parametrize("name", ["spy", "hut", "crate", "lurker"])
def test_a_deletion_leaves_the_rest_standing_and_the_file_sound(name):
    text = edited(TANGLE, "delete", id=name)
    table = table_of(text)
    assert name not in {**table.models, **table.terrain}
    assert stands_as(text, footing(TANGLE, name, "hatch"))
    assert table.terrain["far-hut.hatch"].kind == "window"
    assert table.models["taped"].facing == pytest.approx(210)


def test_the_cases_of_a_deleted_model_are_kept_as_comments():
    result = edit(TANGLE, "delete", id="taped")
    assert "#   - name: an open shot   # agreed\n#     from: spy\n" in result.scenario.text
    assert "1 case" in result.notice
    assert len(read_text(result.scenario.text).only().cases) == 1


def test_a_case_that_is_stood_on_stops_no_ruling_and_can_be_set_aside():
    result = ask(text := edited(TANGLE, "move", id="taped", at=[14, 14]), attacker="spy", target="taped")
    assert [problem["kind"] for problem in result["problems"]] == ["stale"]
    assert "can attack" in result["ruling"]["verdict"]
    assert [case.name for case in read_text(edited(text, "set_aside")).only().cases] == ["an open shot"]


@pytest.mark.parametrize(
    ("path", "key", "value"), [(["models", "spy"], ["base"], 20), (["terrain", "crate"], ["rect", "corner"], [24, 10])]
)
def test_reshaping_a_thing_moves_no_other_model(path, key, value):
    text = edited(TANGLE, "set", path=path, values=[[key, value]])
    assert stands_as(text, footing(TANGLE, path[1], "far-crate"))
    assert not stands_as(text, footing(TANGLE))


def test_nothing_is_added_over_an_entry_that_could_not_be_read():
    with pytest.raises(SkirmishError, match="mend line 1"):
        edited("models: {hero-1: {at: [1, x]}}", "add_model", at=[5, 5], side="heroes")


def test_a_value_that_cannot_be_read_is_refused_in_the_loaders_words():
    with pytest.raises(SkirmishError, match='1"'):
        edited(TANGLE, "set", path=["models", "spy"], values=[[["base"], 1]])
    with pytest.raises(SkirmishError, match="length"):
        edited(TANGLE, "move", id="spy", at=["far", 2])


@pytest.mark.parametrize(("section", "name"), [("things", "spy"), ("things", "hut"), ("attacks", "pistol")])
def test_a_new_name_goes_wherever_the_old_one_was(section, name):
    expected = re.sub(rf"(?<![\w-]){name}\b", '"no"', TANGLE)
    assert edited(TANGLE, "rename", section=section, id=name, to="no") == expected


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("north", "direction"),
        ("007", "direction"),
        ("crate", "something else"),
        (" ", "empty"),
        ("note", "cannot be called"),
    ],
)
def test_a_name_that_would_change_the_table_is_refused(name, why):
    with pytest.raises(SkirmishError, match=why):
        edited(TANGLE, "rename", section="things", id="spy", to=name)


def test_snapping_finds_a_wall_a_corner_and_the_seam_between_two_bases():
    def dropped(text, at):
        return table_of(edited(text, "move", id="lurker", at=at, snap=0.3)).models["lurker"].at

    assert dropped(TANGLE, [21, 9.3]) == pytest.approx((21, 10 - RADIUS), abs=1e-7)
    assert dropped(TANGLE, [21, 9.7]) == pytest.approx((21, 10 - RADIUS), abs=1e-7)
    assert dropped(TANGLE, [21, 9.1]) == (21, 9.1)
    spy, hugger = (table_of(TANGLE).models[name].at for name in ("spy", "hugger"))
    between = dropped(TANGLE, [4.85, 9.45])
    assert [math.dist(between, spy), math.dist(between, hugger)] == pytest.approx([2 * RADIUS] * 2, abs=2e-6)
    assert dropped(TANGLE, [7.5, 19.5]) == pytest.approx((7.875 - RADIUS, 19.875 - RADIUS), abs=2e-6)


def test_an_illegal_position_is_made_and_shown_with_its_reason():
    result = ask(TANGLE, {"do": "move", "id": "lurker", "at": [19.75, 11]}, attacker="spy", target="taped")
    assert result["ruling"] is None
    assert [model["id"] for model in result["table"]["models"] if model["illegal"]] == ["lurker"]
    assert result["problems"][0]["message"] == "'lurker' is 0.242\" into 'crate', which blocks"


@pytest.mark.parametrize(
    "text", [BLANK, '{"board": {"width": 36, "depth": 24}}', TANGLE], ids=["blank", "json", "full"]
)
def test_new_models_can_shoot_and_be_shot(text):
    text = edited(text, "add_model", at=[26, 12], side="heroes")
    text = edited(text, "add_model", at=[32, 12], side="villains", base="hull")
    for attacker, target in (("hero-1", "vehicle-1"), ("vehicle-1", "hero-1")):
        ruling = ask(text, attacker=attacker, target=target, doubt=True, dice=[6, 1, 6])["ruling"]
        assert "and hits" in ruling["verdict"]
    assert read_text(text).problems == ()


def test_dice_are_asked_for_in_turn_and_their_result_is_applied(sit):
    duel = {"attacker": "spy", "target": "taped", "doubt": True}
    wanted = [ask(TANGLE, **duel, dice=dice)["ruling"]["next_die"] for dice in ([], [4], [4, 2], [4, 2, 3])]
    assert wanted == ["the doubt roll", "taped's defence roll", "spy's strike roll against taped", None]
    ann, _ = sit(TANGLE)
    ann("attacker", id="spy"), ann("target", id="taped"), ann("choose", doubt=True)
    ann.each("enter_dice", 4, 2, 3, "apply")  # 7 + 3 equals 8 + 2
    assert (ann.models["taped"].health, ann.models["taped"].statuses, ann.dispute.dice) == (1, ("stunned",), None)
    assert ann.models["hugger"].health == 2


def test_a_kept_case_outlives_a_move_and_notices_a_new_wall(sit):
    ann, _ = sit(BLANK + TANGLE[TANGLE.index("attacks:\n") : TANGLE.index("  hugger")])
    ann("attacker", id="spy"), ann("target", id="taped"), ann.each("roll", "keep_case")
    text = ann.text
    text = edited(text, "move", id="taped", at=[30, 20])
    assert list_failing_cases(Scenario(text)) == []
    text = edited(text, "add", path=["terrain"], stem="wall", keys={"kind": "wall", "line": [[6, 5], [6, 15]]})
    assert list_failing_cases(Scenario(text)) == ["spy to taped"]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_on_real_files_a_drag_shows_what_its_drop_makes_and_disturbs_nothing(path):
    rng, text = random.Random(path.stem), path.read_text(encoding="utf-8")
    comments = re.findall("#.*", text)
    for _ in range(5):
        models = Scenario(text).table.models
        attacker, target = rng.sample(list(models), 2)
        at = [round(part + rng.uniform(-1.5, 1.5), 2) for part in models[target].at]
        move = {"do": "move", "id": target, "at": at, "snap": 0.3}
        dropped, pair = edited(text, **move), {"attacker": attacker, "target": target}
        preview, drop = ask(text, move, **pair), ask(dropped, **pair)
        assert (preview["ruling"] or {}).get("verdict") == (drop["ruling"] or {}).get("verdict")
        assert stands_as(dropped, footing(text, target))
        text = dropped if drop["ruling"] else text
    assert re.findall("#.*", text) == comments


def test_a_deleted_attack_is_taken_from_those_that_had_it():
    text = TANGLE.replace("profiles:", "  punch: {type: melee, strike: 6}\nprofiles:")
    text = (
        text.replace("10, attacks: [pistol]", "10, attacks: [pistol, punch]")
        + "  - {from: spy, to: van, attack: pistol}\n"
    )
    answered = ask(text, {"do": "delete", "section": "attacks", "id": "pistol"}, attacker="spy", attack="pistol")
    table = table_of((result := edit(text, "delete", section="attacks", id="pistol")).scenario.text)
    assert (list(table.attacks), table.models["spy"].attacks, table.models["taped"].attacks) == (
        ["punch"],
        ("punch",),
        (),
    )
    assert answered["dispute"]["attack"] == "punch" and "Set aside 1 case" in result.notice
    assert table_of(edited(result.scenario.text, "delete", section="attacks", id="punch")).attacks == {}


def test_a_profiles_new_base_leaves_other_models_where_they_were():
    text = TANGLE.replace("  van:", "  scout: {at: {from: taped, distance: 2, bearing: north}}\n  van:")
    before, after = table_of(text), table_of(edited(text, "set", path=["profiles", "minion"], values=[[["base"], 20]]))
    assert [after.models[name].footprint.radius for name in ("taped", "hugger")] == pytest.approx([10 / 25.4] * 2)
    assert after.models["scout"].at == pytest.approx(before.models["scout"].at, abs=1e-6)


@pytest.mark.parametrize(
    ("path", "key", "value", "is_sent"),
    [
        (["models", "van"], ["at"], [14, 5], False),
        ([], ["name"], "a yard", False),
        (["terrain", "crate"], ["rect", "size"], [2, 3], True),
        (["board"], ["width"], 40, True),  # a mirrored copy moves with the board's centre
    ],
)
def test_the_terrain_is_sent_again_only_if_it_may_have_changed(path, key, value, is_sent):
    assert (ask(TANGLE, {"do": "set", "path": path, "values": [[key, value]]})["terrain"] is not None) == is_sent


def test_terrain_that_takes_a_value_from_elsewhere_is_sent_when_that_changes(sit):
    text = "attacks: {bow: {type: ranged, strike: 5, range: &far 4}}\n"
    ann, _ = sit(text := text + "terrain: {pit: {kind: open, circle: {at: [0, 0], diameter: *far}}}")
    ann("retype", base=text, text=text.replace("&far 4", "&far 6"))
    assert ann.shared.display.terrain[0]["bounds"] == pytest.approx((-3, -3, 3, 3))


@pytest.mark.parametrize("text", [TANGLE, *(it.read_text("utf-8") for it in SHIPPED)], ids=lambda it: it[:20])
def test_a_drag_of_terrain_shows_what_its_drop_makes(text):
    rng, scenario, were_quick = random.Random(text), Scenario(text), []
    for name, form in list(scenario.get_entries("terrain").items())[:8]:
        by = rng.uniform(-1, 1), rng.uniform(-1, 1)

        def shift(point, by=by):
            return [round(part + step, 2) for part, step in zip(point, by, strict=True)]

        if form.line or form.polygon:
            values = [[["line" if form.line else "polygon"], [shift(it) for it in form.line or form.polygon]]]
        elif shape := form.rect or form.circle:
            key = "at" if shape.at else "corner"
            values = [[["rect" if form.rect else "circle", key], shift(shape[key])]]
        else:
            values = [[["shift"], shift(form.shift or (0, 0))]]
        change = CHANGES.validate_python({"do": "set", "path": ["terrain", name], "values": values})
        were_quick.append(shown := change.preview(scenario))
        if shown:
            made = apply_change(scenario, change).scenario
            assert made.table_errors == []
            assert rounded(board.serialise_terrain(shown)) == rounded(board.serialise_terrain(made))
            for one, other in zip(*(rounded(board.serialise_table(it)["models"]) for it in (shown, made)), strict=True):
                assert one == other, name
    assert any(were_quick)


def rounded(facts):
    return json.loads(json.dumps(facts), parse_int=float, parse_float=lambda it: round(float(it), 4))
