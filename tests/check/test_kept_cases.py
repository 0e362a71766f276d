"""`only_placed` and `doors`. Every base is 1" across, so that the figures can be worked in the head."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.reading import checked, passes, schema

# The hut's wall runs up x = 10, with its door from y = 4 to 6. The far hut's runs up x = 20, and its door is open.
# The spy looks along y = 5, through the door, at the guard; the brute stands between that and the sentry.
YARD = """\
terrain:
  hut: {kind: wall, line: [[10, 0], [10, 10]], openings: {door: {kind: door, from: 4, width: 2}}}
  shed:
    kind: wall
    line: [[20, 0], [20, 10]]
    openings: {gate: {kind: door, from: 4, width: 2, open: true}, hatch: {kind: window, from: 8, width: 1}}
  far-hut: {copy: hut, shift: [20, 0]}
attacks:
  bomb: {type: ranged, range: 12, strike: 7, template: blast3}
profiles:
  man: {base: 1", defence: 8}
models:
  spy:    {at: [5, 5], profile: man, attacks: [bomb]}
  guard:  {at: [13, 5], profile: man}
  brute:  {at: [15, 5], profile: man}
  sentry: {at: [17, 5], profile: man}
  porter: {at: [20, 5], profile: man}
  cook:   {at: [35, 5], profile: man}
cases:
"""


def text_of(*cases, table=YARD):
    return table + "".join(f"  - {{{case}}}\n" for case in cases)


def assert_all_pass(*cases, table=YARD):
    assert passes(text_of(*cases, table=table)) == [True] * len(cases)


def test_only_the_placed_models_screen_and_only_in_that_case():
    assert_all_pass(
        "from: guard, to: sentry, expect: {visible: false, blocked_by: [brute]}",
        "from: guard, to: sentry, only_placed: true, expect: {visible: true, distance: 3}",
        "from: guard, to: sentry, only_placed: true, place: {brute: {health: 2}}, expect: {visible: false}",
        "from: guard, to: sentry, only_placed: true, place: {cook: {at: [15, 5]}}, expect: {blocked_by: [cook]}",
        "from: guard, to: sentry, only_placed: false, expect: {visible: false}",
    )


def test_a_template_catches_only_those_on_the_table():
    # The blast reaches 1.5" from x = 14, and both bases come within 0.5" of that.
    shot = "from: spy, to: [14, 5], attack: bomb, doubt: true, dice: [6, 1, 1, 1, 1], doors: {door: open}"
    assert_all_pass(
        f"{shot}, expect: {{targets: [guard, brute]}}",
        f"{shot}, only_placed: true, place: {{brute: {{health: 1}}}}, expect: {{targets: [brute]}}",
    )


def test_a_model_may_face_touch_or_be_taped_from_one_that_is_off_the_table():
    assert_all_pass(
        "from: guard, to: sentry, only_placed: true, place: {guard: {facing: spy}}, expect: {in_arc: false}",
        "from: guard, to: sentry, only_placed: true, place: {guard: {at: [13.5, 5], touching: brute}}, "
        "expect: {distance: 2, visible: true}",
        "from: guard, to: sentry, only_placed: true, place: {guard: {at: {from: brute, distance: 0.5, bearing: 180}}}, "
        "expect: {distance: 2.5, visible: true}",
    )


def test_taking_off_the_only_tall_model_leaves_the_table_its_heights(write, check):
    """Only on a table with heights is the rule for screens on one level cited."""
    case = "from: guard, to: sentry, only_placed: true, place: {brute: {health: 2}}, expect: {visible: true}"

    def picture(table):
        check(write("yard.yaml", text_of(case, table=table)), "--svg", "out")
        return " ".join(" ".join(ElementTree.parse(next(Path("out").iterdir())).getroot().itertext()).split())

    flat, raised = picture(YARD), picture(YARD.replace("[35, 5],", "[35, 5], height: 3,"))
    assert ("on one level" in flat, "on one level" in raised, "cook" in raised) == (False, True, False)


def test_a_model_that_is_off_the_table_does_not_hem_in_a_doubt():
    # The guard is 0.05" behind the edge of the spy's arc, and only 0.1" more to the north would bring it in.
    table = (
        "conventions: {tolerance: 0.1}\nmodels:\n"
        '  spy: {at: [5, 5], base: 1", facing: north}\n  guard: {at: [9, 4.45], base: 1"}\n'
        '  left: {at: [5, 4], base: 1"}\n  right: {at: [9, 5.45], base: 1"}\ncases:\n'
    )
    assert_all_pass(
        "from: spy, to: guard, expect: {in_arc: false, doubtful: false}",
        "from: spy, to: guard, only_placed: true, expect: {in_arc: false, doubtful: true}",
        table=table,
    )


def test_doors_are_as_each_case_has_them():
    assert_all_pass(
        "from: spy, to: guard, doors: {door: open}, expect: {visible: true, distance: 7}",
        "from: spy, to: guard, expect: {visible: false, blocked_by: [door]}",
        "from: spy, to: guard, doors: {door: Closed, far-hut.door: open}, expect: {visible: false}",
        "from: porter, to: cook, doors: {far-hut.door: open}, expect: {visible: true, distance: 14}",
        "from: porter, to: cook, doors: {door: open}, expect: {blocked_by: [far-hut.door]}",
        "from: sentry, to: [25, 5], only_placed: true, expect: {visible: true}",
        "from: sentry, to: [25, 5], only_placed: true, doors: {gate: closed}, expect: {blocked_by: [gate]}",
        "from: spy, to: guard, doors: {door: open}, place: {guard: {at: [10, 5]}}, expect: {distance: 4}",
    )


def test_a_closed_door_is_as_its_wall_even_if_the_wall_is_all_door():
    table = (
        "terrain:\n  pen: {kind: fence, line: [[10, 4], [10, 6]], "
        "openings: {wicket: {kind: door, from: 0, width: 2, open: true}}}\n"
        'models:\n  spy: {at: [5, 5], base: 1"}\n  pig: {at: [10.625, 5], base: 1"}\ncases:\n'
    )
    assert_all_pass(
        "from: spy, to: pig, expect: {cover: none}",
        "from: spy, to: pig, doors: {wicket: closed}, expect: {visible: true, cover: soft, cover_from: [wicket]}",
        table=table,
    )


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ("doors: {dor: open}, place: {guard: {at: [10, 5]}}", "unknown-id", "no door 'dor'; did you mean 'door'?"),
        ("doors: {hatch: open}", "unknown-id", "'hatch' is not a door; choose from door, gate, far-hut.door"),
        ("doors: {cook: open}", "unknown-id", "'cook' is not a door"),
        ("doors: {door: shut}", "unknown-word", "did you mean 'closed'?"),
        ("doors: {door: }", "wrong-type", "'door' needs one of open, closed"),
        ("doors: [door], place: {guard: {at: [10, 5]}}", "wrong-type", "'doors' needs entries by id"),
        ("doors: {gate: closed}", "in-terrain", "'gate', which blocks; leave the door open"),
        ("doors: {gate: closed}, place: {porter: {health: 2}}", "in-terrain", "'gate', which blocks; leave the door"),
        ("doors: {gate: closed}, only_placed: true, place: {guard: {at: [20, 5]}}", "in-terrain", "'guard' is"),
        ("place: {guard: {at: [15, 5]}}", "overlap", "'guard' overlaps 'brute'"),
        ("only_placed: true, place: {cook: {at: [13, 5]}}", "overlap", "'cook' overlaps 'guard'"),
        ("only_placed: maybe, place: {guard: {at: [15, 5]}}", "wrong-type", "true or false"),
    ],
)
def test_one_mistake_gives_one_message_and_leaves_out_that_case(keys, code, words):
    found = checked(text_of(f"from: spy, to: guard, {keys}", "name: sound, from: spy, to: guard"))
    assert [(error["code"], words in error["message"]) for error in found["errors"]] == [(code, True)], found["errors"]
    assert [case["name"] for case in found["cases"]] == ["sound"]


def test_a_failure_is_told_drawn_and_updated_as_the_case_has_the_table(write, check, tmp_path):
    case = "from: spy, to: sentry, only_placed: true, doors: {door: open}, place: {brute: {facing: guard}}"
    path = write("yard.yaml", text_of(f"{case}, expect: {{visible: true}}"))
    run = check(path, "--svg", "out")
    assert "spy cannot see sentry: hidden by brute." in run.output
    (picture,) = (it.read_text("utf-8") for it in (tmp_path / "out").iterdir())
    assert "brute" in picture
    assert "guard" not in picture
    assert check(path, "--update").exit_code == 0
    assert path.read_text("utf-8") == text_of(f"{case}, expect: {{visible: false}}")


def test_the_schema_has_both_keys():
    for state, is_valid in (("open", True), ("ajar", False)):
        text = text_of(f"from: spy, to: guard, only_placed: true, doors: {{door: {state}}}")
        assert schema().is_valid(yaml.safe_load(text)) == is_valid
