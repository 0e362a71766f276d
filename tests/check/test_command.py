import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.yard import FIRST_CASE, YARD, with_cases

PASSES = "{name: open, from: hero, to: guard, expect: {visible: true, distance: 6}}"
FAILS = "{name: shed, from: hero, to: Zoë, expect: {visible: true, distance: 9, cover: soft}}"
UNCHECKED = "{from: hero, to: guard}"
TOO_FEW_DICE = "{from: hero, to: guard, attack: rifle, dice: [3], expect: {hits: []}}"
ODD_NAME = r'"<b>&[red]\e[31m\x01\uFFFF\n../..\\ ]]> 😀"'


def test_passes_are_only_counted(write, check):
    run = check(write("a.yaml", with_cases(PASSES, PASSES)))
    assert (run.exit_code, run.stdout) == (0, "2 passed.\n")


def test_a_failure_shows_where_what_and_why(write, check):
    run = check(write("a.yaml", with_cases(PASSES, FAILS, UNCHECKED)))
    assert run.exit_code == 1
    assert run.stdout.splitlines() == [
        "a.yaml:13: failed: shed",
        "    visible: expected true, got false",
        "    cover: expected soft, got none",
        "    hero cannot see Zoë: hidden by shed.",
        "    Cover: None.",
        "a.yaml:14: unchecked: hero to guard",
        "    {visible: true, in_arc: true, cover: none, distance: 6}",
        "",
        "1 passed, 1 failed and 1 unchecked.",
    ]


def test_a_shot_fails_on_the_part_that_differs(write, check):
    case = "{from: hero, to: guard, attack: rifle, dice: [3, 4], expect: {rolls: [{hit: no}], chances: {guard: 10/24}}}"
    assert check(write("a.yaml", with_cases(case))).stdout.splitlines()[1:3] == [
        "    rolls[1].hit: expected false, got true",
        "    hero can attack guard, and hits: guard has 1 Health left.",
    ]


def test_json(write, check):
    found = check(write("a.yaml", with_cases(PASSES, FAILS, UNCHECKED)), "--json").found
    assert found["cases"][2].pop("ruling")["distance"] == 6
    differences = [
        {"key": "visible", "expected": True, "actual": False},
        {"key": "cover", "expected": "soft", "actual": "none"},
    ]
    assert found == {
        **{"passed": 1, "failed": 1, "unchecked": 1, "errors": []},
        "cases": [
            {"file": "a.yaml", "line": 12, "name": "open", "passed": True, "differences": []},
            {"file": "a.yaml", "line": 13, "name": "shed", "passed": False, "differences": differences},
            {"file": "a.yaml", "line": 14, "name": "hero to guard", "passed": None, "differences": []},
        ],
    }


def test_unchecked_cases_are_no_failure(write, check):
    run = check(write("a.yaml", with_cases(UNCHECKED)), "--json")
    assert (run.exit_code, run.counts) == (0, (0, 0, 1))


def test_files_and_folders_are_sorted_and_run_once(write, check):
    for name in ("z.yaml", "all/b.yml", "all/deep/a.yaml"):
        write(name, with_cases(PASSES) + "---\n" + with_cases(PASSES))
    cases = check("z.yaml", "all", "./all/b.yml", "z.yaml", "--json").found["cases"]
    files = map(Path, ("all/b.yml", "all/deep/a.yaml", "z.yaml"))
    assert [(Path(it["file"]), it["line"]) for it in cases] == [(file, line) for file in files for line in (12, 25)]


def test_what_is_broken_is_reported_and_the_rest_still_run(write, check):
    write("broken.yaml", "models: [oops\n")
    write("good.yaml", with_cases(PASSES, FAILS))
    write("half.yaml", with_cases(PASSES).replace("[7, 0]", "[0, 5]") + "---\n" + with_cases(PASSES))
    Path("empty").mkdir()
    run = check("broken.yaml", "empty", "good.yaml", "half.yaml", "missing.yaml", "--json")
    assert (run.exit_code, run.counts) == (2, (2, 1, 0))
    assert {error[0] for error in run.errors} == {"broken.yaml", "empty", "half.yaml", "missing.yaml"}
    assert "error: there is no file missing.yaml" in run.stderr


@pytest.mark.parametrize(
    ("case", "code", "words"),
    [
        (TOO_FEW_DICE, "cannot-rule", "too few dice"),
        ("{from: hero, to: gard}", "unknown-id", "did you mean 'guard'"),
        ("{from: hero, to: guard, expect: {visble: true}}", "unknown-key", "did you mean 'visible'"),
        ("{from: hero, to: guard, expect: {}}", "empty-expect", "expects nothing"),
        ("{from: hero, to: guard, place: {guard: {at: [0, 5]}}}", "in-terrain", "shed"),
    ],
)
def test_a_case_that_cannot_be_run_does_not_stop_the_others(write, check, case, code, words):
    run = check(write("a.yaml", with_cases(PASSES, case, PASSES)), "--json")
    assert (run.exit_code, run.counts) == (2, (2, 0, 0))
    assert [(line, found) for _, line, _, found in run.errors] == [(FIRST_CASE + 1, code)]
    assert words in run.stderr


def test_a_target_with_no_defence_is_a_located_error(write, check):
    text = with_cases("{from: hero, to: guard, attack: rifle, dice: [1, 1]}", PASSES).replace("defence: 8, ", "")
    run = check(write("a.yaml", text), "--json")
    assert (run.errors, run.counts) == ([("a.yaml", FIRST_CASE, 5, "cannot-rule")], (1, 0, 0))


def test_no_case_is_run_from_text_that_had_to_be_guessed_at(write, check):
    run = check(write("a.yaml", with_cases(PASSES, PASSES[:-1], PASSES)), "--json")
    assert (run.exit_code, run.counts) == (2, (0, 0, 0))


def test_finding_no_cases_is_an_error(write, check):
    run = check(write("a.yaml", YARD), "--json")
    assert (run.exit_code, len(run.errors)) == (2, 1)
    assert "there are no cases in a.yaml" in run.stderr
    assert check("a.yaml", write("b.yaml", with_cases(PASSES))).exit_code == 0


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (
            "{from: hero, to: guard, attack: rifle, dice: [3, 4, 6], expect: {hits: [guard]}}",
            "left over and not used: 6",
        ),
        ("{from: hero, to: Zoë, expect: {blocked_by: []}}", "an empty one passes"),
    ],
)
def test_what_passes_but_was_probably_not_meant_is_warned_of(write, check, case, words):
    run = check(write("a.yaml", with_cases(case)))
    assert run.exit_code == 0
    assert words in next(line for line in run.stderr.splitlines() if line.startswith("a.yaml:12:5: warning"))


def test_flags_override_the_conventions_and_a_case_overrides_both(write, check):
    # Both centres are behind the shed, whose side is at x = 2, and 0.1" of each base sticks out past it.
    peek = "from: hero, to: Zoë, place: {hero: {at: [1.6, 3]}, Zoë: {at: [1.6, 10]}}"
    near = "from: hero, to: guard, attack: rifle, place: {guard: {at: [12.95, 0]}}"
    cases = [
        f"{{{peek}, expect: {{visible: true}}}}",
        f"{{{peek}, sight_from: eye, expect: {{visible: false}}}}",
        f"{{{near}, expect: {{close_calls: [range]}}}}",
        f"{{{near}, tolerance: 0, expect: {{close_calls: []}}}}",
    ]
    write("a.yaml", with_cases(*cases))
    assert [case["passed"] for case in check("a.yaml", "--json").found["cases"]] == [False, True, False, True]
    assert check("a.yaml", "--sight-from", "base", "--tolerance", "2mm").stdout == "4 passed.\n"
    run = check("a.yaml", "--sight-from", "nose")
    assert (run.exit_code, run.stderr.startswith("error: --sight-from")) == (2, True)


def test_junit(write, check):
    write("a.yaml", with_cases(PASSES, PASSES, FAILS.replace("shed", ODD_NAME), UNCHECKED, TOO_FEW_DICE))
    assert check("a.yaml", write("b & c.yaml", "models: \x07"), "--junit", "out.xml").exit_code == 2
    root = ElementTree.parse("out.xml").getroot()
    counts = [[int(it.get(key)) for key in ("tests", "failures", "errors", "skipped")] for it in (root, *root)]
    assert counts == [[6, 1, 2, 1], [5, 1, 1, 1], [1, 0, 1, 0]]
    assert [(test.get("name"), test.get("line"), [it.tag for it in test]) for test in root[0]] == [
        ("open", "12", []),
        ("open (2)", "13", []),
        (r"<b>&[red]\x1b[31m\x01\uffff\n../..\ ]]> 😀", "14", ["failure"]),
        ("hero to guard", "15", ["skipped"]),
        ("line 16: cannot-rule", "16", ["error"]),
    ]
    assert "hidden by shed" in root.find(".//failure").text


def test_junit_never_takes_the_place_of_a_scenario(write, check):
    first, second = write("a.yaml", with_cases(PASSES)), write("b.txt", with_cases(PASSES))
    assert check("--junit", first, second).exit_code == check(second, "--junit", "./b.txt").exit_code == 2
    assert first.read_text("utf-8") == second.read_text("utf-8") == with_cases(PASSES)


def test_results_survive_a_report_that_cannot_be_written(write, check):
    run = check(write("a.yaml", with_cases(PASSES)), "--junit", "nowhere/out.xml")
    assert (run.exit_code, run.stdout, "no folder" in run.stderr) == (2, "1 passed.\n", True)


def test_failures_are_drawn_under_safe_and_distinct_names(write, check):
    for folder in ("one", "two"):
        write(f"{folder}/a.yaml", with_cases(FAILS, PASSES, FAILS.replace("shed", '"../../Up: ' + "x" * 300 + '"')))
    assert check("one", "two", "--svg", "out/here").exit_code == 1
    pictures = sorted(Path("out/here").iterdir())
    assert [it.name for it in pictures] == ["a-12-shed-2.svg", "a-12-shed.svg", "a-14-up-2.svg", "a-14-up.svg"]
    assert all("Zoë" in "".join(ElementTree.parse(it).getroot().itertext()) for it in pictures)
    run = check("one", "--svg", "one/a.yaml")
    assert (run.exit_code, "needs a folder" in run.stderr) == (2, True)


def test_names_stay_text(write, check):
    assert r"failed: <b>&[red]\x1b[31m" in check(write("a.yaml", with_cases(FAILS.replace("shed", ODD_NAME)))).stdout


def test_the_progress_bar_is_for_a_terminal_only(write, check):
    pty = pytest.importorskip("pty")
    write("[red].yaml", with_cases(PASSES))
    assert check("[red].yaml").stderr == ""
    screen, terminal = pty.openpty()
    command, environment = [sys.executable, "-m", "skirmish", "check", "[red].yaml"], {**os.environ, "TERM": "xterm"}
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, check=True)
    os.set_blocking(screen, False)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert (run.stdout, "100%" in shown, "[red].yaml" in shown) == (b"1 passed.\n", True, True)
