import pytest

from tests.support import sketches
from tests.support.readouts import place, printed, told
from tests.support.sketches import model, piece

ATTACKS = {
    "rifle": {"type": "ranged", "strike": 7, "range": 12},
    "cosh": {"type": "melee", "strike": 7, "damage": 0, "status": "stunned"},
    "grenade": {"type": "ranged", "strike": 8, "range": 8, "template": "blast3"},
    "flamer": {"type": "ranged", "strike": 7, "template": "flamer"},
}


def soldier(name, x, y, **keys):
    return model(name, x, y, **{"health": 2, **keys})


def hero(**keys):
    return soldier("hero", 0, 0, **{"facing": 0, **keys})


def guard(x=7, y=0, **keys):
    return soldier("guard", x, y, **keys)


def block(name, kind, *bounds):
    return piece(name, kind, bounds)


def table_of(*things, **conventions):
    return sketches.table_of(*things, board=None, attacks=ATTACKS, **conventions)


OPEN = table_of(hero(), guard())
SHED = block("shed", "building", 3, -2, 4, 2)
BAGS = block("bags", "barricade", 6, -2, 6.5, 2)


def measured(*things, to="guard", **conventions):
    return told(table_of(*things, **conventions), f"measure hero {place(to)}")


def shot(table, attack="rifle", to="guard", dice=None, doubt=False, flags=""):
    rolls = f"--dice {place(dice)}" if dice else "--no-roll"
    return told(table, f"shot hero {to} --attack {attack} {rolls} {'--doubt' * doubt} {flags}")


def said(report, title):
    return "\n".join(report[title].lines)


def woods(depth):
    return block("copse", "woods", 2, -2, 2 + depth, 2)


@pytest.mark.parametrize(
    ("things", "options", "verdict"),
    [
        ([hero(), guard()], {}, "hero can attack guard: no cover, 5/12 (42%) to hit."),
        ([hero(), guard(), BAGS], {}, "hero can attack guard: in hard cover, 1/6 (17%) to hit."),
        ([hero(), guard()], {"dice": [6, 1]}, "hero can attack guard, but misses."),
        ([hero(), guard()], {"dice": [1, 6]}, "hero can attack guard, and hits: guard has 1 Health left."),
        ([hero(), guard(health=1)], {"dice": [1, 6]}, "hero can attack guard, and hits: guard is out of action."),
        ([hero(), guard(1)], {"attack": "cosh", "dice": [1, 6]}, "hero can attack guard, and hits: guard is stunned."),
        ([hero(), guard(13.4)], {}, 'hero misses guard: 0.4" out of range.'),
        ([hero(), guard(13.004)], {}, 'hero misses guard: 0.004" out of range.'),
        ([hero(), guard(1.04)], {"attack": "cosh"}, 'hero misses guard: 0.04" away, out of reach.'),
        # The base spans asin(0.5 / 7), or 4.1°, either side of its centre.
        ([hero(facing=106.1), guard()], {}, "hero cannot attack guard: 12° outside the arc."),
        ([hero(), guard(), woods(3.2)], {}, 'hero cannot attack guard: 3.2" of woods in the way.'),
        ([hero(), guard(), SHED, soldier("third", 5, 0.6)], {}, "hero cannot attack guard: hidden by shed."),
        ([hero(statuses=("knocked_down",)), guard()], {}, "hero cannot attack guard: hero is knocked down."),
        ([hero(health=0), guard()], {}, "hero cannot attack guard: hero is out of action."),
        ([hero(), guard(health=0)], {}, "hero cannot attack guard: guard is out of action."),
        ([hero(), SHED], {"to": "shed"}, "hero cannot attack shed: rifle has no template."),
        ([hero(), guard()], {"doubt": True}, "In doubt: hero can attack guard on a D6 roll of 4 or more."),
        ([hero(), guard()], {"doubt": True, "dice": [3]}, "hero cannot attack guard: the doubt roll was lost."),
        (
            [hero(), guard(), SHED],
            {"doubt": True, "dice": [4, 6, 1]},
            "hero wins the doubt roll against guard, but misses.",
        ),
        ([hero(), guard(), soldier("pal", 7, 1.5)], {"attack": "grenade"}, "hero's grenade catches guard and pal."),
        ([hero(), guard(20)], {"attack": "grenade"}, "hero's grenade falls short and catches nobody."),
        ([hero(), guard()], {"attack": "flamer", "dice": [1, 6]}, "hero's flamer catches guard, and hits."),
    ],
)
def test_a_shots_verdict(things, options, verdict):
    assert shot(table_of(*things), **options).verdict == verdict


@pytest.mark.parametrize(
    ("things", "to", "verdict"),
    [
        ([hero(), guard(), BAGS], "guard", 'hero can see guard: in arc, 6" away, in hard cover.'),
        ([hero(), guard(13.004)], "guard", 'hero can see guard: in arc, 12.004" away, no cover.'),
        ([hero(facing=106.1), guard()], "guard", "hero is not facing guard: visible, but 12° outside the arc."),
        ([hero(), guard(), SHED], "guard", "hero cannot see guard: hidden by shed."),
        ([hero()], (3, 4), 'hero can see the point (3, 4): in arc, 4.5" away.'),
    ],
)
def test_a_measurements_verdict(things, to, verdict):
    assert measured(*things, to=to).verdict == verdict


@pytest.mark.parametrize(
    ("table", "options", "titles"),
    [
        (OPEN, {"dice": [1, 6]}, "Attack, Arc, Sight, Range, Cover, Odds, Roll, Effects"),
        (OPEN, {"attack": "grenade"}, "Attack, Arc, Sight, Range, Cover, Template, Odds"),
        (OPEN, {"doubt": True, "dice": [1]}, "Attack, Arc, Sight, Doubt, Action"),
        (table_of(hero(facing=180), guard()), {}, "Attack, Arc, Action"),
        (table_of(hero(statuses=("stunned",)), guard()), {}, "Attacker, Action"),
        (table_of(hero(), guard(13.05), tolerance=0.1), {}, "Attack, Arc, Sight, Range, Close call"),
    ],
)
def test_the_steps_stop_at_the_one_that_fails(table, options, titles):
    assert ", ".join(shot(table, **options).titles) == titles


FIRE, COSH = ({"attack": attack, "to": "guard", "dice": [6, 1]} for attack in ("rifle", "cosh"))


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        (["aim", "aim", FIRE], "no actions left. Common play: a model has 2 actions"),
        ([COSH, FIRE], "already made a melee attack. If a card or a gadget allows it, add 'card: true'. Rulebook:"),
        ([FIRE, FIRE], "already made a ranged attack. If a card or a gadget allows it, add 'card: true'. Rulebook:"),
        ([FIRE | {"doubt": True, "dice": [1]}, FIRE], "already lost. Our reading:"),
    ],
)
def test_an_activations_refusals(actions, words):
    game = table_of(hero(), guard(1)) | {"activations": [{"model": "hero", "actions": actions}]}
    assert words in " ".join(printed(game, "play").split())


def test_a_roll_shows_its_arithmetic():
    report = shot(
        table_of(hero(statuses=("on_fire",)), guard(), BAGS), flags="--aim --strike-dice 3", dice=[3, 2, 4, 5]
    )
    assert said(report, "Roll").splitlines() == [
        "Hits guard: Health 2 to 1.",
        "Defence 13 = 8 + 2 hard cover + 3 on the die",
        "Strike 13 = 7 + 1 aiming - 1 on fire + 6 on the dice (2, 4, 5)",
    ]


def test_a_changed_convention_is_not_passed_off_as_common_play():
    assert "Common play: hard cover is +2" in said(shot(table_of(hero(), guard(), BAGS)), "Odds")
    assert "House rule: hard cover is +3" in said(shot(table_of(hero(), guard(), BAGS, hard_cover=3)), "Odds")


def test_woods_just_short_of_the_limit_are_not_shown_as_the_limit():
    assert '2.999" of woods (copse)' in said(measured(hero(), guard(), woods(2.999)), "Sight")


def test_a_sliver_and_one_way_sight_are_pointed_out():
    # Past the corner (5, 0.33) are the lines from 3.78° to the base's edge at 4.10°: 4% of 8.19°.
    report = measured(hero(), guard(), block("shed", "building", 5, -2, 6, 0.33))
    assert report.verdict.startswith("hero can see a sliver of guard")
    assert "only a sliver: 4% of its width" in said(report, "Sight")
    assert "Sight is one-way: guard cannot see hero." in said(report, "Sight")


def test_sight_from_the_edge_of_the_base_says_so():
    report = measured(hero(), guard(), block("post", "wall", 1, -0.2, 1.2, 0.2), sight_from="base")
    assert "though not from its centre" in said(report, "Sight")


def test_what_the_line_passes_over_is_explained():
    things = hero(), guard(), soldier("rat", 3, 0, across=0.5), block("knoll", "hill", -1, -1, 2, 1)
    sight = said(measured(*things), "Sight")
    assert "rat, too small to hide guard" in sight
    assert "knoll, which one of them is on" in sight


def test_cover_that_is_only_just_missed():
    cover = said(measured(hero(), guard(7.1), BAGS), "Cover")
    assert 'guard is 0.1" (2.5 mm) short of touching bags, which would give hard cover.' in cover


def test_doubt_gives_its_cause():
    report = measured(hero(), guard(), woods(2.95), tolerance=0.1)
    assert report.verdict.startswith("In doubt")
    assert 'The woods are within the tolerance, 0.1", of the 3"' in said(report, "Doubt")
    assert "could change the arc" in said(measured(hero(), guard(-0.45, 8), tolerance=0.1), "Doubt")


def test_a_template_names_whom_it_just_misses_and_whom_a_wall_shields():
    things = hero(), guard(), soldier("lucky", 7, 2.1), block("wall", "wall", 7.6, -3, 7.8, 3), soldier("safe", 8.5, 0)
    template = said(shot(table_of(*things, walls_stop_templates=True), "grenade"), "Template")
    assert 'It misses lucky by 0.1".' in template
    assert "safe is under it, but shielded by wall." in template


def test_measuring_to_a_model_that_has_left_the_table_says_so():
    assert "guard is out of action" in said(measured(hero(), guard(health=0)), "Note")


def test_a_window_hidden_by_its_own_jamb_says_how_to_aim():
    jamb, window = block("wall", "wall", 4, -2, 4.25, 2), block("window", "barricade", 4, 2, 4.25, 3)
    sight = said(measured(hero(), jamb, window, to="window"), "Sight")
    assert "is where it meets wall. To aim at another part" in sight
    assert "where it meets" not in said(measured(hero(), SHED, BAGS, to="bags"), "Sight")
