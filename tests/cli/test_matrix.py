"""Three models in a row and one behind sandbags, so that every cell can be worked by hand."""

import csv
import io
import json
import shlex

import pytest

import skirmish
from tests.support import commands
from tests.support.reading import filed

SCENARIO = """\
terrain:
  bags: {kind: barricade, rect: {at: [0, 7], size: [3, 1]}}
profiles:
  any: {base: 25.4}
models:
  ann: {at: [0, 0], facing: 45, side: red, profile: any}
  bob: {at: [4, 0], facing: east, side: red, profile: any}
  "=1+1": {at: [8, 0], side: blue, profile: any}
  "[b]dee": {at: [0, 8], side: blue, profile: any}
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "row.yaml"
    path.write_text(SCENARIO, encoding="utf-8")
    return path


def run(file, line="", columns=80, command="matrix"):
    return commands.run(command, file, *shlex.split(line), env={"COLUMNS": str(columns)})


def pairs(file, line):
    return [(row["from"], row["to"]) for row in json.loads(run(file, f"{line} --json").stdout)]


def test_the_grid_and_its_totals(file):
    lines = run(file).stdout.splitlines()
    assert lines[0] == "10 of 12 pairs are in sight, from the eye."
    assert lines[3:8] == [
        "        ann  bob  =1+1  [b]dee",
        "ann            O     .       H",
        "bob       -          O       -",
        "=1+1      .    O             H",
        "[b]dee    O    O     O",
    ]
    assert [line.split() for line in lines[-5:]] == [
        ["red", "red", "2", "2", "1", "0"],
        ["red", "blue", "4", "3", "2", "1"],
        ["blue", "red", "4", "3", "3", "0"],
        ["blue", "blue", "2", "2", "2", "1"],
        ["(all)", "(all)", "12", "10", "8", "2"],
    ]


def test_a_narrow_terminal_gets_numbered_columns_and_their_key(file):
    output = run(file, "--from-side red --to-side blue", columns=14).stdout
    assert "      3 4\n1 ann . H\n2 bob O -\n\n3 =1+1\n4 [b]dee\n" in output


def test_doubt_is_marked_when_there_is_a_tolerance(file):
    # The rim of a base at (3.5, 8) just touches the edge of bob's arc.
    output = run(file, "--tolerance 0.1 --place [b]dee=3.5,8 --from-side red --to-side blue").stdout
    assert output.splitlines()[5].split() == ["bob", "O", "?"]


def test_every_row_is_what_measure_says(file):
    rows = json.loads(run(file, "--json").stdout)
    assert len(rows) == 12
    for row in rows:
        assert row == json.loads(run(file, f"{row['from']} {row['to']} --json", command="measure").stdout)


def test_narrowing(file):
    assert pairs(file, "--from-side blue --to-side blue") == [("=1+1", "[b]dee"), ("[b]dee", "=1+1")]
    assert pairs(file, "--within 3 --from-side red") == [("ann", "bob"), ("bob", "ann"), ("bob", "=1+1")]
    assert pairs(file, "--within 76mm") == []
    assert run(file, "--within 1").stdout == 'No pair of models is within 1".\n'


def test_csv_has_the_keys_of_the_json(file):
    rows = list(csv.DictReader(io.StringIO(run(file, "--csv").stdout)))
    assert list(rows[0]) == [key for key in json.loads(run(file, "--json").stdout)[0] if key != "off_table"]
    hidden = {"from": "ann", "to": "'=1+1", "distance": "7.0", "visible": "false", "woods": "", "blocked_by": "bob"}
    assert hidden.items() <= rows[1].items()


DATES_AND_SUMS = ["Mar-1", "SEPT2", "1 Okt", "(1)", "$5", "5 €", "1 PM", "1 1/2", "½", "2024-01-02T03:04"]


def as_text(name):
    """The id's cell in the CSV."""
    file = filed(json.dumps({"models": {name: {"at": [0, 0]}, "other": {"at": [5, 0]}}}))
    return next(csv.DictReader(io.StringIO(run(file, "--csv").stdout)))["from"]


@pytest.mark.parametrize(
    "name", ["=1+1", "+x", "-2", "@me", "'q", "007", "1:30", "1e3", "3-4", "TRUE", "＝1", *DATES_AND_SUMS]
)
def test_an_id_that_a_spreadsheet_would_change_is_guarded(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize(
    "name", ["spy", "a=b", "12", "e1", "2nd squad", "Żółw", "true grit", "model-1", "May", "a1", "Mary-2"]
)
def test_other_ids_are_left_alone(name):
    assert as_text(name) == name


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--from-side rde", "there is no side 'rde'; did you mean 'red'?"),
        ("--within far", "--within needs a length"),
        ("--within -1", "cannot be negative"),
        ("--csv --json", "only one of them"),
    ],
)
def test_bad_flags(file, line, message):
    result = run(file, line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_python_matrix(file):
    matrix = skirmish.load(file).matrix()
    assert isinstance(matrix, skirmish.Matrix)
    assert matrix.ids == ["ann", "bob", "=1+1", "[b]dee"]
    assert matrix.visible[0].tolist() == [False, True, False, True]
    assert matrix.in_arc[1].tolist() == [False, False, True, False]
    assert matrix.distance[0].tolist() == [0, 3, 7, 7]
    assert matrix.cover[:, 3].tolist() == ["hard", "hard", "hard", "none"]


def test_any_ids_come_back_from_a_sheet(tmp_path):
    walls = {name: {"kind": "wall", "line": [[x, -5], [x, 5]]} for x, name in enumerate(["a; b", "[c]", "Mar-1"], 3)}
    scenario = {"terrain": walls, "models": {"$5": {"at": [0, 0]}, "1 PM": {"at": [9, 0]}}}
    (file := tmp_path / "odd.json").write_text(json.dumps(scenario), encoding="utf-8")
    (sheet := tmp_path / "odd.csv").write_text(run(str(file), "--csv").stdout, encoding="utf-8")
    assert "2 passed." in commands.run("check", file, "--cases", sheet).stdout
