import json
import os
import re
from pathlib import Path

import pytest
import yaml

from tests.support.yard import YARD, with_cases

BEFORE = (
    YARD
    + """\
cases:   # agreed on Tuesday
  # this one is right
  - {from: hero, to: guard, expect: {distance: 152.4mm, Visible: YES}}
  - name: moved      # the shed is new
    from: hero
    to: Zoë
    expect:
      visible:   yes     # Anna says so
      distance: 9.004"

  - {from: hero, to: guard}
  - from: hero
    to: guard
    attack: rifle   # no dice
# the end
"""
)
AFTER = (
    BEFORE.replace("yes     #", "false     #")
    .replace("to: guard}", "to: guard, expect: {visible: true, in_arc: true, cover: none, distance: 6}}")
    .replace("# no dice\n", "# no dice\n    expect: {outcome: strike, targets: [guard], chances: {guard: 5/12}}\n")
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_what_differs_changes(write, check, encoding, newline):
    file = write("a.yaml", BEFORE.replace("\n", newline).encode(encoding))
    run = check(file, "--update")
    assert file.read_bytes() == AFTER.replace("\n", newline).encode(encoding)
    assert run.exit_code == 0
    assert run.stdout.splitlines()[-4:-2] == ["a.yaml:14: reversed: moved", "    visible: was true, now false"]
    assert run.stdout.endswith("4 passed (3 after updating).\n")
    assert check(file).stdout == "4 passed.\n"


def test_a_file_that_is_right_is_not_written(write, check):
    os.utime(file := write("a.yaml", AFTER), (1, 1))
    assert (check(file, "--update").stdout, file.stat().st_mtime) == ("4 passed.\n", 1)


@pytest.mark.parametrize(
    ("asked", "before", "after"),
    [
        ("to: Zoë", "{woods: 1, line: [[0, 0], [1, 1]]}", "{woods: null, line: null}"),
        ("to: Zoë", "{blocked_by: [copse]}", "{blocked_by: [shed]}"),
        ("to: guard", "{blocked_by: [shed], woods: null}", "{blocked_by: [], woods: 0}"),
        ("to: [1, 1]", "{distance: 2}", "{distance: 0.914}"),
        ("to: guard, attack: rifle", "{chances: {Zoë: 1, guard: 10/24}}", "{chances: {guard: 10/24}}"),
        ("to: guard, attack: rifle", "{chances: {Zoë: 1}}", "{chances: {guard: 5/12}}"),
        ("to: Zoë, attack: rifle", "{reason: null, after: {Zoë: {health: 0}}}", "{reason: no_sight, after: {}}"),
        ("to: guard, attack: rifle, dice: [3, 4]", "{rolls: [{hit: no}, {hit: no}]}", "{rolls: [{hit: true}]}"),
        ("to: guard, attack: grenade", "{template: null}", "{template: {kind: blast3, centre: [7, 0]}}"),
    ],
)
def test_corrections(write, check, asked, before, after):
    file = write("a.yaml", with_cases(f"{{from: hero, {asked}, expect: {before}}}"))
    assert check(file, "--update").exit_code == 0
    assert file.read_text("utf-8") == with_cases(f"{{from: hero, {asked}, expect: {after}}}")


@pytest.mark.parametrize(
    ("cases", "visible"),
    [
        (["{from: hero, to: guard, expect: &seen {visible: true}}", "{from: hero, to: Zoë, expect: *seen}"], [1, 0]),
        (["{from: hero, to: Zoë, expect: &seen {visible: true}}", "{from: hero, to: guard, expect: *seen}"], [0, 1]),
        (["&one {from: hero, to: guard, expect: {visible: true}}", "{<<: *one, to: Zoë}"], [1, 0]),
        (["&one {from: hero, to: guard}", "{<<: *one, to: Zoë}", "*one"], [1, 0, 1]),
        (["&one {from: hero, to: Zoë, expect: {visible: &v true}}", "{<<: *one, to: guard}", "*one"], [0, 1, 0]),
    ],
)
def test_what_cases_share_is_not_changed_for_one_of_them(write, check, cases, visible):
    file = write("a.yaml", with_cases(*cases))
    assert check(file, "--update").exit_code == 0
    assert [case["expect"]["visible"] for case in yaml.safe_load(file.read_bytes())["cases"]] == visible


def test_json_stays_json_and_later_scenarios_are_updated(write, check):
    as_json = write("a.json", json.dumps(yaml.safe_load(BEFORE), indent=2))
    twice = write("b.yaml", f"{BEFORE}---\n{BEFORE}")
    found = check(".", "--update", "--json").found
    assert json.loads(as_json.read_bytes()) == yaml.safe_load(AFTER)
    assert twice.read_text("utf-8") == f"{AFTER}---\n{AFTER}"
    assert [case.get("updated") for case in found["cases"][:2]] == [None, ["visible"]]


def test_a_file_with_errors_is_left_alone(write, check):
    text = with_cases("{from: hero, to: guard}", "{from: hero, to: nobody}")
    run = check(write("a.yaml", text), "--update")
    assert (run.exit_code, "not updated" in run.stderr, Path("a.yaml").read_text("utf-8")) == (2, True, text)


@pytest.mark.parametrize("name", ["sight", "strike", "templates"])
def test_the_worked_cases_can_be_spoilt_and_mended(write, check, name):
    text = (Path(__file__).parents[1] / "cases" / f"{name}.yaml").read_text("utf-8")
    spoilt = re.sub(r"(visible|action_spent|in_range): true", r"\1: false", text)
    assert spoilt != text
    file = write("a.yaml", spoilt)
    assert check(file, "--update").exit_code == 0
    assert file.read_text("utf-8") == text


@pytest.mark.parametrize("in_a_sheet", [False, True])
def test_reversed_verdicts_are_listed_apart_from_changed_figures(write, check, in_a_sheet):
    rows = [
        ("hidden", "Zoë", "yes", "none", 9),
        ("far", "guard", "yes", "none", 5),
        ("bare", "guard", "yes", "hard", 5),
    ]
    case = "{{name: {}, from: hero, to: {}, expect: {{visible: {}, cover: {}, distance: {}}}}}"

    def update(*flags):
        write("a.yaml", with_cases(*(case.format(*row) for row in rows)))
        write(
            "a.csv",
            "from,name,to,visible,cover,distance\n" + "".join(f"hero,{','.join(map(str, it))}\n" for it in rows),
        )
        return check("a.yaml", "--update", *["--cases", "a.csv"][: 2 * in_a_sheet], *flags)

    figures, verdicts = update().stdout.split("The update reversed 2 verdicts:")
    assert re.findall(r": (\w+: \w+)$", figures, re.M) == ["updated: far"]
    assert re.findall(r": (\w+: \w+)$", verdicts, re.M) == ["reversed: hidden", "reversed: bare"]
    assert [it.get("reversed") for it in update("--json").found["cases"]] == [["visible"], None, ["cover"]]
