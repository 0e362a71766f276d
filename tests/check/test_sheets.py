import csv
import io
import random
from pathlib import Path

import pytest

from tests.support import commands
from tests.support.sizes import choose_size
from tests.support.yard import YARD, with_cases

SHEET = """\
name,from,to,attack,from_x,from_y,from_facing,to_x,to_y,visible,in_arc,cover,distance,woods,in_range,outcome
open,hero,guard,rifle,,,,,,yes,yes,none,6,0,yes,strike
shed,hero,Zoë,,,,,,,no,,,9,,,
copse,hero,guard,,0.5,-6,0,10.125,-6,yes,yes,none,8.625,1.25,,
far,hero,guard,rifle,,,,14.5,0,,,,13.5,,no,out_of_range
turned,hero,guard,,,,west,,,,no,,,,,
wrong,guard,hero,,,,,,,no,,,,,,
asking,guard,Zoë,,,,,,,,,,,,,
"""
PASSED = {"open": True, "shed": True, "copse": True, "far": True, "turned": True, "wrong": False, "asking": None}


def saved(change=lambda cell: cell, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, row) for row in csv.reader(io.StringIO(SHEET)))
    return text.getvalue()


def commas(cell):
    return cell.replace(".", ",")


def worded(yes, no):
    return saved(lambda cell: {"yes": yes, "no": no}.get(cell, cell))


WAYS = {
    "plain": SHEET,
    "semicolons and decimal commas": saved(commas, delimiter=";"),
    "semicolons and points": saved(delimiter=";"),
    "tabs and decimal commas": saved(commas, delimiter="\t"),
    "commas and quoted decimal commas": saved(commas),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "a sep line": "sep=;\r\n" + saved(delimiter=";"),
    "a sep line of its own choosing": "sep=~\n" + saved(delimiter="~"),
    "a byte-order mark": SHEET.encode("utf-8-sig"),
    "Excel's Unicode text": saved(delimiter="\t").encode("utf-16"),
    "Windows-1252": SHEET.encode("cp1252"),
    "an old Mac's line ends": SHEET.replace("\n", "\r"),
    "no last line end": SHEET.rstrip(),
    "short rows": "\n".join(line.rstrip(",") for line in SHEET.splitlines()),
    "spaces": saved(lambda cell: f" {cell.replace('_', ' ')}\xa0"),
    "capitals": SHEET.replace("name", "NAME")
    .replace("hero", "HERO")
    .replace("in_arc", "In Arc?")
    .replace("none", "None"),
    "TRUE": worded("TRUE", "FALSE"),
    "1 and 0": worded("1", "0"),
    "1.0": worded("1.0", "0.0"),
    "German": worded("WAHR", "FALSCH"),
    "French": worded("Vrai", "Faux"),
    "Russian": worded("ИСТИНА", "ЛОЖЬ"),
    "bare inch marks": SHEET.replace(",6,0", ',6",0"').replace(",9,", ",228.6 mm,"),
    "quoted inch marks": saved(lambda cell: {"6": '6"', "13.5": "13½”"}.get(cell, cell)),
    "a unit in a heading": SHEET.replace("woods", "Woods (cm)").replace("1.25", "3.175"),
    "a title": "Rulings, from Tuesday; to keep\n,,,\n\n" + SHEET,
    "empty rows and columns": "".join(f",{line},,\n,,,\n \n" for line in SHEET.splitlines()),
    "subheadings and remarks": SHEET.replace("far,", "Long shots,,,\n,# ask Anna\nfar,"),
    "the headings again": SHEET.replace("far,", SHEET.splitlines()[0] + "\nfar,"),
    "notes": "".join(f'{line},"Notes: a, ""b""\nc"\n' for line in SHEET.splitlines()),
    "guarded text": SHEET.replace("-6", "'-6").replace(",hero,", ',"=""hero""",'),
}


@pytest.fixture
def run_sheet(write, check):
    def run_sheet(content, *flags, scenario=YARD):
        return check(write("yard.yaml", scenario), "--cases", write("s.csv", content), *flags)

    return run_sheet


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_reads_the_same(run_sheet, way):
    run = run_sheet(WAYS[way], "--json")
    assert {case["name"]: case["passed"] for case in run.found["cases"]} == PASSED
    assert (run.exit_code, run.errors, "s.csv" in run.stderr) == (1, [], way == "Windows-1252")


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_can_be_updated(run_sheet, check, way):
    assert run_sheet(WAYS[way], "--update").stdout.endswith("7 passed (2 after updating).\n")
    assert check("yard.yaml", "--cases", "s.csv").stdout == "7 passed.\n"


def test_cells_are_those_of_the_standard_reader(run_sheet):
    rng = random.Random(1)
    names = ["".join(rng.choices('a,;"\n\r ', k=rng.randint(0, 4))) for _ in range(300)]
    csv.writer(text := io.StringIO()).writerows([["from", "name", "to"], *(["hero", name, "guard"] for name in names)])
    found = run_sheet(text.getvalue(), "--json").found["cases"]
    assert [case["name"] for case in found] == [name.strip() or "hero to guard" for name in names]


@pytest.mark.parametrize(
    ("row", "column", "words"),
    [
        ("hero,gard,,,yes,", 6, "did you mean 'guard'"),
        ("hero,guard,,,maybe,", 14, "'visible' needs true or false"),
        ("hero,guard,abc,1,,", 12, "'to_x' needs a length"),
        ("hero,guard,3,,,", 12, "give both 'to_x' and 'to_y'"),
        ("hero,guard,0,5,,", 12, "into 'shed', which blocks; move it"),
        ("hero,shed,9,9,,", 6, "'shed' is terrain"),
        ('hero,guard,"1,234",0,,', 12, "could be 1234 or 1.234"),
        ("hero,guard,,,,strike", 15, "belongs to a shot"),
        ("hero,guard,7,5,0,,yes", 19, "more cells than there are headings"),
        ("hero,,,,yes,", 1, "nothing under 'to'"),
        ("hero", 1, "nothing under 'to'"),
    ],
)
def test_a_bad_row_is_a_located_error_and_the_rest_still_run(run_sheet, row, column, words):
    run = run_sheet(f"A title\nfrom,to,to_x,to_y,visible,outcome\n{row}\nhero,guard,,,yes,\n", "--json")
    assert (run.exit_code, run.counts, [error[:3] for error in run.errors]) == (2, (1, 0, 0), [("s.csv", 3, column)])
    assert words in run.stderr and "touching" not in run.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("from,to,visble\nhero,Zoë,yes", "s.csv:1:9: error: a sheet has no column 'visble'; did you mean 'visible'?"),
        ("from,to,LOS\nhero,Zoë,yes", "did you mean 'visible'?"),
        ("from,to,Range\nhero,Zoë,3", "did you mean 'distance'?"),
        ("from,to,sichtbar\nhero,Zoë,ja", "seems to hold rulings"),
        ("from,to,\nhero,Zoë,yes", "has no heading"),
        ("from,to,visible,Visible\nhero,Zoë,yes,no", "two columns 'visible'"),
        ("from,to,distance (paces)\nhero,Zoë,9", "no unit"),
        ("Title\nattacker,to,visible\nhero,Zoë,yes", "s.csv:2:1: error: a sheet needs a row of headings with 'from'"),
        ("hero,Zoë,yes", "needs a row of headings"),
        ("", "needs a row of headings"),
        ("from,to,visible\n", "there are no cases in s.csv"),
        (b"PK\3\4\0\0", "or as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "or as CSV"),
        (b"from,to\n\x81sa,b", "not text"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(run_sheet, content, words):
    run = run_sheet(content)
    assert (run.exit_code, run.stdout) == (2, "")
    assert words in run.stderr


def test_a_column_that_is_plainly_something_else_is_said_to_be_unchecked(run_sheet):
    run = run_sheet("from,to,visible,agreed by,# ok\nhero,guard,yes,Anna,yes")
    assert (run.exit_code, run.stderr.count("warning")) == (0, 1)
    assert "s.csv:1:17: warning: the column 'agreed by' is not checked" in run.stderr


def test_remarks_with_no_heading_are_said_to_be_unchecked(run_sheet):
    run = run_sheet("from,to,visible,\nhero,guard,yes,Anna agrees")
    assert (run.exit_code, run.stdout) == (0, "1 passed.\n")
    assert "s.csv:2:16: warning: this column has no heading, so it is not checked" in run.stderr


def test_a_row_with_the_wrong_separator_is_no_subheading(run_sheet):
    run = run_sheet("name,from,to,visible\nopen,hero,guard,yes\nshed;hero;Zoë;yes", "--json")
    assert (run.counts, run.errors) == ((1, 0, 0), [("s.csv", 3, 1, "missing-key")])


def test_an_update_writes_no_number_that_could_be_thousands(run_sheet):
    assert run_sheet("from\tto\tdistance\nhero\t[2, 2]\t1,5", "--update").exit_code == 0
    assert Path("s.csv").read_text().endswith("\t2,3280")  # the square root of 8, less half an inch


def test_a_sheet_given_as_a_scenario(write, check):
    assert "skirmish check FILE --cases s.csv" in check(write("s.csv", SHEET)).stderr


def test_points_lists_and_nothing(run_sheet):
    rows = ['hero,"3,0",2.5,0,', 'hero,"[3, 0]",2.5,,none', "hero,shed,3.5,,", 'hero,Zoë,,null,"[""shed""]"']
    assert run_sheet("\n".join(["from,to,distance,woods,blocked_by", *rows])).stdout == "4 passed.\n"


def test_the_sheet_takes_the_place_of_the_files_cases_on_each_scenario(run_sheet):
    scenario = with_cases("{from: hero, to: guard}") + "---\n" + YARD.replace("[0, 5]", "[-9, 5]")
    cases = run_sheet("from,to,visible\nhero,Zoë,no", "--json", scenario=scenario).found["cases"]
    assert [(case["scenario"], case["passed"]) for case in cases] == [("yard.yaml:1", True), ("yard.yaml:14", False)]
    assert "only one scenario" in run_sheet("from,to,visible\nhero,Zoë,no", "--update", scenario=scenario).stderr


def test_what_matrix_writes_is_a_sheet_with_every_column_checked(write, run_sheet):
    names = ["=1+1", "007", "TRUE", "true", "a, b", "'x", "x", "-", 'big "Al"', "null", "#1", "1,5"]
    scenario = YARD + "".join(f"  {name!r}: {{at: [{3 * at - 9}, 3]}}\n" for at, name in enumerate(names))
    written = commands.run("matrix", write("yard.yaml", scenario), "--csv").stdout
    run = run_sheet(written, "--json", scenario=scenario)
    assert (run.errors, run.counts, "s.csv" in run.stderr) == ([], (15 * 14, 0, 0), False)
    headings = written.splitlines()[0]
    wrong = 'hero,guard,1,false,false,true,"[[0, 0], [1, 1]]",1,shed,0,soft,copse,arc,1,"[1, 1]",true,0,shed,true'
    differences = run_sheet(f"{headings}\n{wrong}", "--json").found["cases"][0]["differences"]
    assert [difference["key"] for difference in differences] == headings.split(",")[2:]


def test_an_update_keeps_the_sheets_style(run_sheet):
    before = [
        "Tuesday;;;",
        "From;To;To X;To Y;Visible;Distance (cm);Woods;Notes",
        'hero;guard;7,5;0;FALSCH;"1,5";;"a;b"',
        "hero;Zoë;;; WAHR ;9 in;0;",
        "hero;guard",
    ]
    after = [
        *before[:2],
        'hero;guard;7,5;0;WAHR;"16,51";;"a;b"',
        "hero;Zoë;;; FALSCH ;9 in;null;",
        "hero;guard;;;WAHR;15,24;0",
    ]
    assert run_sheet("\r\n".join(before).encode("cp1252"), "--update").exit_code == 0
    assert Path("s.csv").read_bytes() == "\r\n".join(after).encode("cp1252")


@pytest.mark.parametrize(
    ("content", "words"), [("from,to\nhero,guard", "add headings"), ("from,to,visible\nhero,guard\nx,y", "has errors")]
)
def test_an_update_that_cannot_be_made_is_refused(run_sheet, content, words):
    run = run_sheet(content, "--update")
    assert (run.exit_code, words in run.stderr, Path("s.csv").read_text()) == (2, True, content)


def test_a_damaged_sheet_gets_a_result_or_a_message(run_sheet):
    rng = random.Random(2)
    for _ in range(choose_size(30, 60)):
        text = list(SHEET)
        for _ in range(rng.randint(1, 6)):
            text[rng.randrange(len(text))] = rng.choice([*"\",;\n\t'=[(#-.", "", "1e999", "\x1b", "null"])
        run = run_sheet("".join(text), "--update", "--json")
        assert run.exit_code == (2 if run.errors else 0)


def test_a_column_that_is_given_twice_is_one_mistake(run_sheet):
    run = run_sheet("from,to,visible,visible\nhero,guard,yes,no\n", "--json")
    assert run.errors == [("s.csv", 1, 17, "duplicate-key")]


@pytest.mark.parametrize(("cells", "status"), [("11", 0), ("12", 0), ("10", 2), ("yn", 2)])
def test_a_column_of_table_numbers_is_not_taken_for_rulings(run_sheet, cells, status):
    run = run_sheet("Table,from,to,visible\n" + "".join(f"{it},hero,guard,yes\n" for it in cells))
    assert (run.exit_code, "the column 'Table'" in run.stderr) == (status, True)
