"""Leaning, lying down, bases that are not round, houses in one line, and what shows of a model."""

import math
import random
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import shapely

import skirmish
from tests.support.boards import on_a_grid, raised, scattered
from tests.support.readouts import told
from tests.support.sizes import choose_size

STANDARD = 25 / 25.4 / 2


def house_by_hand(x, y, width, depth, storeys, parapet):
    """The walls, windows, floors and parapet that the manual says a one-line house has."""
    rect, corners = {"corner": [x, y], "size": [width, depth]}, [x, x + width, x + width, x, x]
    corners = np.array(corners) + 1j * np.array([y, y, y + depth, y + depth, y])
    counts = [int(abs(b - a) // 3) for a, b in pairwise(corners)]
    middles = [
        a + (b - a) * (n + 0.5) / of for a, b, of in zip(corners, corners[1:], counts, strict=False) for n in range(of)
    ]
    windows = [(at, 2.5 * storey + 0.6) for storey in range(storeys) for at in middles]
    openings = {
        f"inn.window-{number}": {"kind": "window", "at": [at.real, at.imag], "width": 1, "sill": sill, "height": 1}
        for number, (at, sill) in enumerate(windows, 1)
    }
    floors = [*(f"inn.storey-{number}" for number in range(2, storeys + 1)), "inn.roof"]
    return {
        "inn": {"kind": "building", "rect": rect, "hollow": True, "height": 2.5 * storeys, "openings": openings},
        **{it: {"kind": "floor", "rect": rect, "elevation": 2.5 * n - 0.1} for n, it in enumerate(floors, 1)},
        "inn.parapet": {"kind": "wall", "rect": rect, "hollow": True, "elevation": 2.5 * storeys, "height": parapet},
    }


@pytest.mark.parametrize("seed", range(choose_size(2, 8)))
def test_a_house_in_one_line_is_ruled_as_one_built_by_hand(seed):
    rng = random.Random(seed)
    width, depth, storeys = rng.choice([6, 7.5, 9]), rng.choice([5, 6.5]), rng.randint(1, 3)
    models = {f"out-{n}": {"at": [-3 + 4 * n, rng.choice([-4, depth + 2])]} for n in range(4)}
    for level in range(storeys + 1):
        models[f"wall-{level}"] = {"at": [rng.uniform(1, 2.5), 0.25 + STANDARD, 2.5 * level]}
        models[f"mid-{level}"] = {"at": [rng.uniform(4, width - 1), rng.uniform(1, depth - 1), 2.5 * level]}
    rect = {"corner": [0, 0], "size": [width, depth]}
    line = {"inn": {"kind": "building", "rect": rect, "storeys": storeys, "windows": True, "parapet": 0.6}}
    ours, theirs = (
        skirmish.loads({"terrain": it, "models": models}).matrix().measurements()
        for it in (line, house_by_hand(0, 0, width, depth, storeys, 0.6))
    )
    facts = [[(it.visible, it.leans, it.cover, sorted(it.cover_from)) for it in each] for each in (ours, theirs)]
    assert facts[0] == facts[1] and len(set(map(str, facts[0]))) > 3
    assert [it.showing for it in ours] == pytest.approx([it.showing for it in theirs], abs=0.005)


def test_leaning_hides_nobody_and_is_told_just_when_it_helps():
    helped = 0
    for board, seed in product([on_a_grid, scattered], range(choose_size(2, 8))):
        upright, leaning = (raised(board(seed, lean=it), seed).matrix.measurements() for it in (False, True))
        for before, after in zip(upright, leaning, strict=True):
            assert (after.visible, after.leans) == (before.visible or after.leans, after.visible and not before.visible)
            assert (after.cover, after.showing) == (before.cover, before.showing)
            helped += after.leans
    assert helped


@pytest.mark.parametrize("seed", range(choose_size(3, 12)))
def test_whoever_sees_a_model_at_a_firing_position_is_seen_by_it(seed):
    rng = random.Random(seed)
    terrain = house_by_hand(0, 0, 8, 6, 2, 0.6) | {"wall": {"kind": "wall", "line": [[0, -5], [8, -5]], "height": 0.9}}
    places = [[2, 0.25 + STANDARD, 0], [6, 0.25 + STANDARD, 2.5], [4, 0.25 + STANDARD, 5], [4, -5.125 - STANDARD, 0]]
    seen = 0
    for place in places:
        ring = (complex(4, 3) + rng.uniform(11, 20) * np.exp(1j * rng.uniform(-math.pi, 0.2)) for _ in range(8))
        for at in ring:  # two at a time, so that nobody screens
            models = {"posted": {"at": place}, "other": {"at": [at.real, at.imag], "height": rng.uniform(0.5, 2)}}
            (_, sees), (is_seen, _) = skirmish.loads({"terrain": terrain, "models": models}).matrix().visible
            assert sees or not is_seen, models
            seen += is_seen
    assert seen


@pytest.mark.parametrize("seed", range(6))
def test_an_oval_is_a_true_ellipse(seed):
    rng = random.Random(seed)
    length, width, facing = rng.uniform(40, 170), rng.uniform(20, 39), rng.uniform(0, 360)
    oval = {"at": [0, 0], "size": [length / 25.4, width / 25.4], "rotation": facing}
    scenario = skirmish.loads(
        {
            "terrain": {"pond": {"kind": "water", "oval": oval}},
            "models": {
                "rider": {"at": [0, 0], "base": f"{length}x{width}mm", "facing": facing},
                "dot": {"at": [0, 30]},
            },
        }
    )
    angles = np.linspace(0, math.tau, 20_000)
    rim = (length * np.cos(angles) + 1j * width * np.sin(angles)) / 50.8 * np.exp(1j * math.radians(facing))
    for at in (5 * np.exp(1j * rng.uniform(0, math.tau)) for _ in range(8)):
        true, there = np.abs(rim - at).min(), scenario.place("dot", at=[at.real, at.imag])
        assert scenario.measure("rider", (at.real, at.imag)).distance == pytest.approx(true, abs=0.002)
        assert there.measure("dot", "pond").distance == pytest.approx(true - STANDARD, abs=0.002)


def meets_box(eye, rays, low, high):
    """How far along each ray it enters the box, or infinity."""
    one, other = ((np.array(it) - eye) / rays for it in (low, high))
    enter, leave = np.minimum(one, other).max(axis=1), np.maximum(one, other).min(axis=1)
    return np.where((enter <= leave) & (leave > 0), enter, np.inf)


@pytest.mark.parametrize("seed", range(choose_size(4, 16)))
def test_the_silhouette_is_what_a_dense_grid_of_rays_finds(seed):
    rng = random.Random(seed)
    feet, far, edge, top = rng.uniform(0, 3), rng.uniform(8, 14), rng.uniform(-0.3, 0.3), rng.uniform(0.5, 1)
    boxes = [((far - 1, -3, 0), (far - 0.8, 3, top)), ((far - 2, edge, 0), (far - 1.8, 3, 9))]
    terrain = {
        f"wall-{n}": {"kind": "wall", "polygon": shapely.box(*a[:2], *b[:2]).exterior.coords[:-1], "height": b[2]}
        for n, (a, b) in enumerate(boxes)
    }
    models = {"eye": {"at": [0, 0], "elevation": feet}, "man": {"at": [far, 0], "base": '1" square', "facing": 0}}
    measured = skirmish.loads({"terrain": terrain, "models": models}).measure("eye", "man")
    eye, grid = np.array([0, 0, feet + 1.25]), np.meshgrid(np.linspace(-0.7, 0.7, 300), np.linspace(-0.5, 1.8, 400))
    rays = np.column_stack([np.full(grid[0].size, far), *(it.ravel() for it in grid)]) - eye
    body = meets_box(eye, rays, (far - 0.5, -0.5, 0), (far + 0.5, 0.5, 1.25))
    walls = np.minimum(*(meets_box(eye, rays, *it) for it in boxes))
    assert measured.silhouette == pytest.approx((body < walls).sum() / np.isfinite(body).sum(), abs=0.02)


@pytest.mark.parametrize("seed", range(choose_size(3, 20)))
def test_very_tall_pieces_show_as_much_as_on_a_flat_table(seed):
    flat = scattered(seed, 14)
    flat = replace(flat, terrain={name: it for name, it in flat.terrain.items() if it.sight != "crests"})
    tall = replace(flat, terrain={name: replace(it, height=50) for name, it in flat.terrain.items()})
    for one, other in zip(flat.matrix.measurements(), tall.matrix.measurements(), strict=True):
        assert other.showing == pytest.approx(one.showing, abs=0.01)
        assert (other.woods or 0) == pytest.approx(one.woods or 0, abs=0.005)


YARD = """\
terrain:
  inn: {kind: building, rect: {corner: [0, 0], size: [8, 6]}, storeys: 2, windows: true,
        openings: {back: {kind: door, at: [4, 6], width: 1}}}
  garden-wall: {kind: wall, line: [[0, -8], [8, -8]], height: 0.75}
  copse: {kind: woods, rect: {corner: [20, -3], size: [4, 3.2]}}
  fence: {kind: wall, line: [[17, -1], [17, 1]], height: 0.5}
attacks:
  mortar: {type: ranged, range: 24, strike: 8, template: blast5}
models:
  host: {at: [2, 0.8], stands_on: inn.storey-2, touching: inn.window-9, defence: 8}
  cook: {at: [2, 2], defence: 8}
  caller: {at: [2, -1], defence: 8}
  idler: {at: [6, -8.7], touching: garden-wall, statuses: [prone]}
  gunner: {at: [4, -3], attacks: [mortar]}
  scout: {at: [16.4, 0], touching: fence}
  deer: {at: [26, -0.4]}
"""


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("measure host caller", "host leans out of the window, and can see caller"),
        ("measure gunner idler", "lying down, and hidden by garden-wall"),
        ("measure scout deer", "scout leans over fence, and can see"),  # past the woods, which are no screen
        ("shot gunner back --no-roll", "hidden by inn"),
        ("shot gunner 2,1.5 --doubt --dice 6,1,1,1,1", "host is under it, but shielded by inn.storey-2"),
    ],
)
def test_the_ruling_is_in_a_players_words(question, words):
    assert words in " ".join(told(YARD, question).lines)


def test_a_wide_contact_opens_no_gap_and_is_a_house_rule():
    text = """\
board: {width: 20, depth: 10}
conventions: {contact: 1in}
terrain: {wall: {kind: wall, line: [[8, 0.5], [8, 10]]}, fence: {kind: fence, line: [[4, 3], [4, 7]]}}
models: {a: {at: [1, 5]}, b: {at: [5.2, 5]}}
"""
    assert skirmish.loads(text).route("a", (12, 5)).length is None
    assert "House rule: things touch when they are at most 25.4 mm apart." in told(text, "measure a b").lines


@pytest.mark.parametrize("aim", [(4, -2), (4, -0.2)])
def test_a_blast_in_the_street_spares_a_man_upstairs_behind_a_blind_wall(aim):
    text = (
        YARD.replace("windows: true", "windows: false")
        .replace(", touching: inn.window-9", "")
        .replace("[2, 0.8]", "[4, 0.8]")
    )
    assert "host" not in skirmish.loads(text.replace("[4, -3]", "[4, -7]")).shot("gunner", aim).targets


@pytest.mark.parametrize(("glass", "statuses", "in_range"), [(True, [], False), (False, ["knocked_down"], True)])
def test_a_blow_goes_over_a_low_wall_to_a_man_who_is_down_but_not_through_glass(glass, statuses, in_range):
    sill = {"kind": "wall", "line": [[0, 0], [9, 0]], "height": 0.5}
    terrain = {"sill": sill} | ({"pane": sill | {"sight": "clear", "height": 2, "stands_on": "sill"}} if glass else {})
    each = {"touching": "sill", "defence": 8, "attacks": ["fist"]}
    models = {"a": each | {"at": [5, -0.7]}, "b": each | {"at": [5, 0.7], "statuses": statuses}}
    scenario = skirmish.loads(
        {"terrain": terrain, "models": models, "attacks": {"fist": {"type": "melee", "strike": 8}}}
    )
    assert scenario.shot("a", "b").in_range == in_range
