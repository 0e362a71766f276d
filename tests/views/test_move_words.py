"""Bases are 1" across and `contact` is 0, so that every figure can be worked by hand."""

import re
from pathlib import Path

import pytest

import skirmish
from tests.support import readouts
from tests.support.errands import CORNER, PEN, ROOF, THUG, text_with


def route(table, to, model="scout"):
    return readouts.told(table, f"route {model} -- {readouts.place(to)}")


def whereabouts(table, to):
    (sentence,) = route(table, to)["Ends"].details
    return sentence


@pytest.mark.parametrize(
    ("to", "verdict", "tone"),
    [
        ((4.5, 6.6), 'scout can reach the point (4.5, 6.6): 5.6" of 6".', "yes"),
        ((4.5, 8.2), 'scout cannot reach the point (4.5, 8.2) in one move: 1.2" too far.', "no"),
        ((4.5, 1), "scout is already at the point (4.5, 1).", "yes"),
        ("shed", "scout already touches shed.", "yes"),
    ],
)
def test_the_verdict_on_a_straight_route(to, verdict, tone):
    told = route(text_with(CORNER), to)
    assert (told.verdict, told.tone) == (verdict, tone)


@pytest.mark.parametrize(
    ("length", "ending"), [(5.999, '5.999" of 6".'), (6.004, '6" of 6".'), (6.006, '0.01" too far.')]
)
def test_no_figure_seems_to_contradict_the_verdict(length, ending):
    assert route(text_with(CORNER), (4.5, 1 + length)).verdict.endswith(f": {ending}")


def test_a_turn_is_told_by_its_corner_and_the_stretches_add_up():
    # 4" north, a quarter circle of 0.785" and 3" east. The turn's middle is 0.354" each way from the corner.
    told = route(text_with(CORNER), (8, 5.5))
    assert told["Move"].finding == '7.79", which takes 2 moves of 6".'
    first, second = told["Route"].details
    assert re.fullmatch(r'4\.\d+" north, to pass the north-west corner of shed at \(4\.6\d, 5\.3\d\)\.', first)
    assert re.fullmatch(r'3\.\d+" east, to \(8, 5\.5\)\.', second)
    assert sum(float(line.split('"')[0]) for line in (first, second)) == pytest.approx(7.79)


def test_a_thin_wall_has_an_end_and_a_doorway_a_side():
    wall = "wall: {kind: wall, line: [[6, 0], [6, 5]]}"
    assert "the north end of wall" in route(text_with(wall), (8, 1))["Route"].details[0]
    door = "wall: {kind: wall, line: [[6, 0], [6, 20]], openings: {gate: {kind: door, from: 4, width: 2, open: true}}}"
    assert "the south side of gate" in route(text_with(door), (8, 1))["Route"].details[0]


def test_a_climb_says_onto_what():
    told = route(text_with(ROOF), (7.1, 1))
    assert told.verdict == 'scout can reach the point (7.1, 1): 5.6" of 6", climbing 3".'
    assert told["Route"].details == ['3" up, to the top of shed.', '2.6" east, to (7.1, 1).']
    assert told["Ends"].finding == 'At (7.1, 1), on shed, 3" up.'


def test_climbs_down_are_told_apart():
    table = text_with("wall: {kind: wall, line: [[6, 0], [6, 20]], height: 1}")
    assert route(table, (7.5, 1)).verdict.endswith('5" of 6", climbing 1" up and 1" down.')
    assert route(text_with(ROOF, at=(6, 1)), (4, 1)).verdict.endswith('5" of 6", climbing 3" down.')


def test_what_it_crosses_is_given_for_players_to_charge_for():
    bog = "bog: {kind: open, rect: {corner: [0, 2], size: [9, 1.5]}}"
    copse = "copse: {kind: woods, rect: {corner: [0, 4], size: [9, 1]}}"
    told = route(text_with(bog, copse), (4.5, 6))
    assert told["Crosses"].finding == '1.5" of bog and 1" of copse.'


def test_the_usual_move_is_owned_up_to_and_another_is_a_house_rule():
    usual, own = (route(text_with(keys=it), (4.5, 2))["Move"] for it in ("", "move: 8"))
    assert usual.details == ["The file gives scout no 'move', so 6\" is used."]
    assert usual.rules == ['Common play: a move is up to 6".']
    assert (own.details, own.rules) == ([], ['House rule: a move is up to 8".'])


def test_a_model_that_may_not_move_is_measured_all_the_same():
    told = route(text_with(keys="statuses: [knocked_down]"), (4.5, 2))
    assert told.verdict.startswith("scout is knocked down, and may not move. Measured all the same, scout can reach")
    assert told.tone == "doubt"


@pytest.mark.parametrize(
    ("terrain", "models", "to", "why"),
    [
        (PEN, "", (4.5, 10), 'the gap between shed and wall is 0.2" too narrow'),
        (
            ["wall: {kind: wall, rect: {corner: [0.7, 5], size: [19.3, 1]}}"],
            "",
            (4.5, 10),
            "the gap between wall and the board's edge is 0.3\" too narrow",
        ),
        (
            ["wall: {kind: wall, line: [[0, 5], [20, 5]], openings: {gate: {kind: door, from: 4, width: 2}}}"],
            "",
            (4.5, 10),
            "gate is closed",
        ),
        (
            ["wall: {kind: wall, line: [[0, 5], [20, 5]], openings: {slit: {kind: window, from: 4, width: 0.6}}}"],
            "",
            (4.5, 10),
            'slit is 0.4" too narrow',
        ),
        (["wall: {kind: wall, line: [[0, 5], [20, 5]]}"], "", (4.5, 10), "it is shut off on every side"),
        ([], "", (4.5, -1), "there, 'scout' is 1.5\" over the edge of the board"),
        ([CORNER], "", (5.25, 3), "there, 'scout' is 0.75\" into 'shed', which blocks"),
        ([], "thug: {at: [9, 9], health: 0}", "thug", "thug is out of action"),
    ],
)
def test_why_there_is_no_way(terrain, models, to, why):
    told = route(text_with(*terrain, models=[models]), to)
    assert told.verdict.endswith(f": {why}.") and told.tone == "no" and told.steps[-1].rules


def test_a_spot_is_given_from_the_nearest_edges_and_a_piece():
    assert whereabouts(text_with(CORNER), (13, 7)) == (
        'Its centre is 7" from the east edge and 7" from the south edge; from its base it is 1.5" south to shed.'
    )


def test_with_no_board_a_spot_is_given_from_a_piece_alone():
    table = f"terrain:\n  {CORNER}\nmodels:\n  scout: {{at: [3, 2], base: 25.4}}"
    assert whereabouts(table, (4.5, 2)) == "Its base touches the west side of shed."


@pytest.mark.parametrize(
    ("facing", "words"), [(90, "north"), (-45, "south-east"), (359.9, "east"), (100, "roughly north (100°)")]
)
def test_a_facing_has_its_degrees_unless_it_is_a_wind(facing, words):
    table = text_with(at=(4.5, 9), keys=f"facing: {facing}, arc: 360", models=[THUG])
    assert f", facing {words}: " in vantage(table, moves=0)["Spot"].finding


@pytest.mark.parametrize("name", ["street", "village"])
def test_routes_between_a_shipped_tables_models_can_be_told(name):
    path = Path(__file__).parents[2] / "scenarios" / f"{name}.yaml"
    first, *others = skirmish.load(path).models
    routes = [told for model in others[::2] if "Move" in (told := route(path, first, model)).titles]
    assert routes
    for told in routes:
        lengths = [float(line.split('"')[0]) for line in told["Route"].details]
        assert sum(lengths) == pytest.approx(float(told["Move"].finding.split('"')[0]), abs=0.0051)


@pytest.mark.parametrize(
    ("at", "part"), [((6.625, 3), "east side"), ((6.625, 4.8), "east side"), ((6, 5.5), "north end")]
)
def test_a_thin_wall_is_touched_on_its_side_or_its_end(at, part):
    table = text_with("wall: {kind: wall, rect: {corner: [5.875, 0], size: [0.25, 5]}}", at=(8, 6))
    assert whereabouts(table, at).endswith(f"its base touches the {part} of wall.")


def test_a_model_that_hangs_over_an_edge_is_said_to():
    assert "only the rim of its base is on shed" in whereabouts(text_with(ROOF, at=(7, 2)), (4.75, 2, 3))


def vantage(table, to="thug", moves=1):
    return readouts.told(table, f"vantage --moves {moves} scout -- {readouts.place(to)}")


def threats(table, moves=0):
    return readouts.told(table, f"threats scout --moves {moves}")


@pytest.mark.parametrize(
    ("at", "keys", "how"),
    [
        ((4.5, 1), "", 'after moving 3"'),
        ((4.5, 9), "facing: north", "from where it stands"),
        ((4.5, 9), "facing: south", "after turning on the spot"),
    ],
)
def test_vantage_says_how_it_gets_its_shot(at, keys, how):
    told = vantage(text_with(at=at, keys=keys, models=[THUG]))
    assert told.verdict == f"scout can attack thug with rifle {how}: 7/12 (58%) to hit."
    assert told.titles == ["Spot", "Move"]


def test_the_best_spot_is_told_when_it_is_not_the_nearest():
    # Hard cover is +2, which leaves 10 of the 36 pairs. From level with the thug, the sandbags are not in the way.
    bags = "bags: {kind: barricade, rect: {corner: [3, 16], size: [3, 0.5]}}"
    told = vantage(text_with(bags, at=(9, 14), models=[THUG]))
    assert re.fullmatch(r'.* it stands: 5/18 \(28%\) to hit\. The best spot, [\d.]+" away, gives 7/12 .*', told.verdict)
    assert told.titles == ["Nearest", "Best", "Move"]


def test_finding_no_spot_says_how_fine_the_search_was():
    told = vantage(text_with(keys="move: 2", models=[THUG]))
    assert told.verdict == 'No spot was found within 2" from which scout can attack thug with rifle.'
    assert told["Now"].finding == 'scout misses thug: 3" out of range.'
    assert told["Search"].finding.startswith('Spots come from a search, every 0.25"')


def test_an_attack_that_is_in_doubt_is_not_said_to_be_impossible():
    # The thug's rim just reaches the edge of the arc, so 0.1" either way changes the ruling.
    text = text_with(at=(5, 10), keys="facing: east", models=[THUG]).replace("contact: 0", "tolerance: 0.1")
    told = vantage(text, moves=0)
    assert told.verdict.endswith("from where it stands, unless it wins the doubt roll.") and told.tone == "doubt"


def test_vantage_says_that_a_point_is_off_the_board():
    table = text_with().replace("range: 12,", "range: 12, template: blast3,")
    assert vantage(table, (-1, 5)).steps[0].finding == 'That point is off the board, which is 20" by 20".'


@pytest.mark.parametrize(
    ("keys", "thug", "to", "why"),
    [
        ("statuses: [stunned]", THUG, "thug", "scout is stunned"),
        ("", THUG.replace("}", ", health: 0}"), "thug", "thug is out of action"),
        ("", THUG, (3, 3), "rifle has no template"),
    ],
)
def test_vantage_says_when_no_spot_could_do(keys, thug, to, why):
    told = vantage(text_with(keys=keys, models=[thug]), to)
    assert told.verdict.endswith(f" from anywhere: {why}.") and told.steps[0].rules


def test_threats_account_for_every_foe():
    foes = [
        THUG,
        "brute: {at: [5.5, 1], base: 25.4, attacks: [knife]}",  # strike 9 against 8 hits on 26 of the 36 pairs
        "gunman: {at: [9, 7], attacks: [rifle]}",
        "drunk: {at: [1, 5], attacks: [rifle], statuses: [knocked_down]}",
        "cat: {at: [19, 19]}",
        "dog: {at: [17, 19]}",
    ]
    told = threats(text_with(models=foes))
    assert told.verdict == "2 models can attack scout without moving: the likeliest is brute, with 13/18 (72%) to hit."
    assert [(step.title, step.finding, *step.details) for step in told.steps[:-1]] == [
        ("brute", "13/18 (72%) to hit with knife, from where it stands."),
        ("gunman", "7/12 (58%) to hit with rifle, from where it stands."),
        ("No threat", "Out of arc, sight or range: thug."),
        ("Left out", "drunk is knocked down.", "cat and dog have no attacks."),
    ]


def test_safety_is_certain_only_when_nothing_was_searched_for():
    table = text_with(models=[THUG.replace("}", ", move: 2}")])
    assert threats(table).verdict == "Nobody can attack scout without moving."
    searched = threats(table, 1)
    assert searched.verdict == "Nobody was found who can attack scout after one move."
    assert "Spots come from a search" in searched["No threat"].details[0]
    assert not searched["Move"].details
    assert '6" is used' in threats(text_with(models=[THUG]), 1)["Move"].details[0]
