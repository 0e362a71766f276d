"""What no file can show at a fair price: last lines of defence, large limits, counts of work and exact outlines."""

import math
import random
from dataclasses import replace

import pytest
import shapely
import yaml

import skirmish
from skirmish.analysis.deployment import STANDARD_MODEL, list_side_spots
from skirmish.check import report as words
from skirmish.check import table as runner
from skirmish.check import update as updating
from skirmish.files import yaml_edit as splice
from skirmish.files import yaml_parser as parser
from skirmish.geometry.shapes import Disc, gap
from skirmish.importers import maps
from skirmish.importers import maps as export
from skirmish.importers import maps as tidying
from skirmish.importers import walls as neighbours
from skirmish.loading import shapes as drafting
from skirmish.loading import values as limits
from skirmish.loading.read import read_text
from skirmish.loading.rewriting import rewrite_position
from skirmish.tabletop.placement import find_footholds, is_legal
from tests.support.commands import run
from tests.support.maps import importing, saved
from tests.support.reading import codes, filed, passes, told
from tests.support.yard import with_cases


def table_of(text):
    return read_text(text).only().table


def test_without_the_c_parser(monkeypatch):
    monkeypatch.setattr(parser, "Loader", yaml.BaseLoader)
    assert passes(with_cases("{from: hero, to: Zoë, expect: {distance: 9, blocked_by: [shed]}}")) == [True]
    assert codes("models:\n  a: {at: [1, 2}\n---\nmodels:\n  b {at: [3, 4]}\n") == ["unclosed", "missing-colon"]


def test_the_limit_of_vertices_counts_copies(monkeypatch):
    for module in (limits, drafting):
        monkeypatch.setattr(module, "MOST_VERTICES", 6)
    triangle = "{kind: woods, polygon: [[0, 0], [1, 0], [0, 1]]}"
    two = f"terrain:\n  a: {triangle}\n  b: {{copy: a, shift: [2, 0]}}\n"
    assert told(two) == []
    assert told(two + "  c: {copy: a, shift: [4, 0]}") == [(4, "too-many")]
    assert told(f"terrain:\n  a: &a {triangle}\n  b: *a\n  c: *a") == [(4, "too-many")]


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (export, "MOST_MAP_BYTES", "fewer pixels to a square"),
        (tidying, "MOST_VERTICES", "it has 4 vertices, and a scenario holds at most 3; export a smaller part"),
        (maps, "MOST_BYTES", "its scenario would be over 10 MB"),
        (neighbours, "MOST_PAIRS", "heaped on each other, as near [1, 7]"),
    ],
)
def test_the_limits_of_a_map(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 3)
    assert message in importing(saved([(1, 1), (2, 1)], [(1, 1), (1, 2)]))[0].stderr


def test_on_a_slant_an_opening_leaves_no_seam_and_no_film():
    rng = random.Random(1)
    for _ in range(60):
        turn, start = rng.uniform(0, math.tau), rng.choice([0, 2, 4, 5, 6, 10])
        cos, sin = math.cos(turn), math.sin(turn)
        line = [[x * cos - y * sin + 7, x * sin + y * cos] for x, y in [(0, 0), (6, 0), (6, 6)]]
        wall, door = table_of(
            f"terrain: {{w: {{kind: wall, line: {line}, openings: {{d: {{kind: door, from: {start}, width: 2}}}}}}}}"
        ).terrain.values()
        assert wall.shape.area + door.shape.area == pytest.approx(12 * 0.25)
        assert door.shape.area == pytest.approx(2 * 0.25, abs=1e-5)
        assert all(part.distance(door.shape.core) < 1e-12 for part in shapely.get_parts(wall.shape.core))
        way = shapely.LineString(line).interpolate(start + 1)
        assert gap(wall.shape, Disc((way.x, way.y))) > 0.1
        assert all(part.area > 0.01 for part in shapely.get_parts(wall.shape.core))


def test_a_zone_with_a_spot_on_a_fine_lattice_has_room_and_every_foothold_is_legal():
    dice, outcomes = random.Random(1), set()
    for _ in range(40):
        text = "board: {width: 8, depth: 8}\nterrain:\n"
        for name in range(6):
            at, turn = [round(dice.uniform(2.5, 5.5), 2) for _ in "xy"], dice.randrange(90)
            height = dice.choice(["", "", ", height: 0.5", ", height: 0.1, elevation: 1"])
            text += f"  p{name}: {{kind: wall, rect: {{at: {at}, size: [3, 0.4], rotation: {turn}}}{height}}}\n"
        (loaded,) = read_text(text + "zones: {a: {side: red, rect: {at: [4, 4], size: [2, 2]}}}").scenarios
        table = loaded.table
        found = list(find_footholds(table, table.zones["a"], STANDARD_MODEL))
        assert found or not len(list_side_spots(table, "red", 0.1)[0])
        assert all(is_legal(table, replace(STANDARD_MODEL.moved_to(at), feet=feet)) for at, feet in found)
        assert [it.code for it in loaded.errors] == ([] if found else ["no-room"])
        outcomes.add(bool(found))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("change", "why"),
    [(lambda a: a.moved_to((5, 0)), "overlaps"), (lambda a: replace(a, body=Disc(a.at, 0.1)), "read back")],
)
def test_what_would_not_read_back_is_refused(change, why):
    scenario = read_text("models: {a: {at: [0, 0]}, b: {at: [5, 0]}}").only()
    with pytest.raises(skirmish.SkirmishError, match=f"nothing is saved: .*{why}"):
        rewrite_position(scenario, scenario.table.with_models(change(scenario.table.models["a"])))


def test_an_update_that_would_not_read_back_is_not_written(monkeypatch):
    monkeypatch.setattr(updating, "splice", lambda text, edits: text)
    result = run("check", filed(with_cases("{from: hero, to: guard}")), "--update")
    assert (result.exit_code, "line 12 cannot be rewritten" in result.stderr) == (2, True)


def test_a_file_that_changed_during_an_update_is_left_alone(monkeypatch):
    monkeypatch.setattr(updating, "splice", lambda *given: filed("# mine") and splice.splice(*given))
    result = run("check", file := filed(with_cases("{from: hero, to: guard}")), "--update")
    assert (result.exit_code, "changed while" in result.stderr, file.read_text()) == (2, True, "# mine")


@pytest.mark.parametrize("case", ["{from: hero, to: Zoë}", "{from: hero, to: Zoë, expect: *seen}"])
def test_more_cases_take_no_more_passes_over_the_file(monkeypatch, case):
    reads, read = [], splice.read_documents
    monkeypatch.setattr(splice, "read_documents", lambda source: reads.append(1) or read(source))
    first = "{from: hero, to: Zoë, expect: &seen {visible: true, cover: hard}}"
    assert run("check", filed(with_cases(first, *[case] * 200)), "--update").exit_code == 0
    assert len(reads) <= 6


@pytest.mark.parametrize(("at_once", "lots"), [(runner.AT_ONCE, 1), (16, 4)])
def test_cases_that_each_move_their_own_pair_share_a_call(monkeypatch, at_once, lots):
    calls, measure_all = [], runner.measure_all
    monkeypatch.setattr(runner, "AT_ONCE", at_once)
    monkeypatch.setattr(runner, "measure_all", lambda *given: calls.append(1) or measure_all(*given))
    place = "{{hero: {{at: [-5, {0}]}}, guard: {{at: [{1}, {0}]}}}}"
    case = "{{from: hero, to: guard, place: " + place + ", expect: {{distance: {2}}}}}"
    assert passes(with_cases(*(case.format(y, 40 + y, 44 + y) for y in range(50)))) == [True] * 50
    assert len(calls) == lots


def test_past_a_limit_failures_show_their_evidence_and_no_sentences(monkeypatch, tmp_path):
    monkeypatch.setattr(words, "MOST_EXPLAINED", 1)
    file = filed(with_cases(*["{from: hero, to: Zoë, expect: {visible: true}}"] * 2))
    printed = run("check", file, "--junit", tmp_path / "out.xml").stdout
    assert printed.count("hidden by shed") == printed.count("blocked_by: [shed]") == 1
