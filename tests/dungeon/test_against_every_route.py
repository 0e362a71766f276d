"""The planner and the boards, against a search of all routes on small random boards."""

import random
import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, permutations, product
from math import dist, inf

import pytest

from skirmish import SkirmishError
from tests.support.dungeons import hero, hostile, loaded, position
from tests.support.every_route import Referee, meets, plain_graph, plain_grid, squares, touches
from tests.support.readouts import told
from tests.support.sizes import choose_size

SIZES = ("small", "large", "huge")
SORTS = list(product(SIZES, ("melee", "ranged", "dual"), (1, 2, 3), (False, True)))
GAMES = choose_size(20, 30)  # of each sort
ACTIONS = {1: "advance", 2: "charge", 3: "sprint"}


def random_rows(chance, width, height, walls):
    rows = ["".join("#" if chance.random() < walls else "." for _ in range(width)) for _ in range(height)]
    return rows if "".join(rows).count(".") > 3 else random_rows(chance, width, height, walls)


def random_partitions(chance, pairs, share):
    """Thin walls and doors as the product is given them, and the pairs that they shut."""
    walls, doors = [], {}
    for pair in (chance.sample(pair, 2) for pair in pairs if chance.random() < share):
        if chance.random() < 0.4:
            walls.append(pair)
        else:
            doors[f"door{len(doors)}"] = (*pair, chance.random() < 0.4)
    return {"walls": walls, "doors": doors}, walls + [pair for *pair, is_open in doors.values() if not is_open]


def sides(rows):
    floor = squares(rows)
    return [(a, b) for a, b in combinations(floor, 2) if dist(floor[a], floor[b]) == 1]


def random_board(chance):
    """What the product is given, and a maker of the same board as plain data, with some of its partitions taken out."""
    share = chance.choice([0, 0.15, 0.3])
    if chance.random() < 0.5:
        rows = random_rows(chance, chance.randint(3, 6), chance.randint(2, 3), chance.choice([0.1, 0.3]))
        board, sees, (given, shut) = " ".join(rows), None, random_partitions(chance, sides(rows), share)
    else:
        names = chance.sample("pqrstuvwxy", chance.randint(4, 10))
        linked = [pair for pair in combinations(names, 2) if chance.random() < 2.6 / len(names)]
        board = {name: [other for one, other in linked if one == name] for name in names}
        sees, (given, shut) = {name: [] for name in names}, random_partitions(chance, linked, share)
        for one, other in (pair for pair in permutations(names, 2) if chance.random() < 0.12):
            sees[one].append([other, *(door for door in given["doors"] if chance.random() < 0.4)])

    def plain(without=()):
        gone = [set(pair) for pair in without]
        left = [pair for pair in shut if set(pair) not in gone]
        opened = [name for name, (*pair, is_open) in given["doors"].items() if is_open or set(pair) in gone]
        return plain_grid(rows, left) if sees is None else plain_graph(board, sees, left, opened)

    return board, {"sees": sees, **given}, plain


def random_game(chance, size, weapon, holds, stop):
    board, keys, plain_without = random_board(chance)
    plain = plain_without()
    start, *rest = chance.sample(plain.spaces, len(plain.spaces))
    heroes = {f"hero{number}": at for number, at in enumerate(rest[: chance.randint(1, 3)])}
    moves = chance.randint(1, 3)
    move = chance.choice([0, *[(3, 2, 1)[moves - 1]] * 4, 1])
    referee = Referee(plain, heroes, [], start, size, move, weapon, holds, stop)
    standing = [(start, size)]
    for _ in range(chance.randint(0, 7)):
        at, its_size = chance.choice(plain.spaces), chance.choice(("small", *SIZES))
        taken = sum(referee.takes(other) for space, other in standing if space == at)
        if at not in heroes.values() and taken + referee.takes(its_size) <= holds:
            standing.append((at, its_size))
    referee.others, referee.without = standing[1:], plain_without
    models = [
        hero("fallen", chance.choice(plain.spaces), out=True),
        hostile("slain", chance.choice(plain.spaces), health=2, hurt=2),
        *(hero(name, at) for name, at in heroes.items()),
        hostile("it", start, size, move, weapon, actions={"sprint": "move move move weapon"}),
        *(hostile(f"other{number}", at, its_size) for number, (at, its_size) in enumerate(referee.others)),
    ]
    return position(board, *models, **keys, space_holds=holds, stop_beside_heroes=stop), referee, moves


@cache
def games(sort, count=GAMES):
    chance = random.Random(str(sort))
    return [random_game(chance, *sort) for _ in range(count)]


def hero_step(file, moves):
    return told(file, f"hostiles it --action {ACTIONS[moves]} --no-roll")["Hero"]


def barriers_in(words, file):
    """The wall squares that these words name, and the pairs of spaces whose doors and thin walls they name."""
    walls = re.findall(r"\b[a-z]\d+\b", "".join(re.findall(r"the walls? at (.*?)(?:the |$)", words)))
    doors = [file["doors"][name]["between"] for name in re.findall(r"door\d+", words)]
    thin = re.findall(r"(\w+)\|(\w+)", words) + re.findall(r"between (\w+) and (\w+)", words)
    return {*walls, *map(tuple, doors), *thin}


@pytest.mark.parametrize("sort", SORTS, ids=lambda sort: "-".join(map(str, sort)))
def test_the_planner_agrees_with_a_search_of_every_route(sort):
    for file, referee, moves in games(sort):
        legal, order = referee.legal(referee.routes(moves)), referee.board.spaces.index
        ends = sorted({route[-1] for _, route in legal}, key=order)
        (turn,) = loaded(file).hostiles("it", action=ACTIONS[moves]).turns
        assert turn.ends == ends
        assert turn.targets == [name for name in referee.heroes if any(referee.attacks(end, name) for end in ends)]
        first = legal[0][0]
        assert (first, tuple(turn.route)) in legal
        assert turn.route[-1] == min((route[-1] for name, route in legal if name == first), key=order)
        assert turn.target == (first if turn.targets else None)


@pytest.mark.parametrize("sort", SORTS[::5], ids=lambda sort: "-".join(map(str, sort)))
def test_the_leader_may_choose_what_is_listed_and_nothing_else(sort):
    for file, referee, moves in games(sort)[:8]:
        routes, game = {route for _, route in referee.legal(referee.routes(moves))}, loaded(file)
        legal = {(route[-1], name) for route in routes for name in referee.heroes if referee.attacks(route[-1], name)}
        words = " ".join(told(file, f"hostiles it --action {ACTIONS[moves]} --no-roll").lines)
        assert set(re.findall(r"it=(\w+):(\w+)", words)) == (legal if len(legal) > 1 else set())
        for space, name in product(referee.board.spaces, referee.heroes):
            asked = {"action": ACTIONS[moves], "choose": {"it": f"{space}:{name}"}}
            if (space, name) in legal:
                (turn,) = game.hostiles("it", **asked).turns
                assert (turn.route[-1], turn.target) == (space, name) and tuple(turn.route) in routes
            else:
                with pytest.raises(SkirmishError, match="no legal choice"):
                    game.hostiles("it", **asked)


NO_SPOT = ("cannot get beside|have no route[.]", "too far", "no space within|out of sight", "too close")
NO_FREE_SPOT = ("no room beside", "no room to attack")
NO_WAY_THERE = (BARRED, BETWEEN_MOVES, HALTED) = ("barred by a hero", "end an earlier Move", "which ends a Move")
REASONS = (*NO_SPOT, *NO_FREE_SPOT, *NO_WAY_THERE)


def passed_over(referee, moves):
    """For each hero that it must account for, the reasons that could be true."""
    ends, board = {route[-1] for route in referee.routes(moves)}, referee.board
    away = {name: board.distance[referee.start, at] for name, at in referee.heroes.items()}
    attackable = [name for name in away if any(referee.attacks(end, name) for end in ends)]
    limit = min((away[name] for name in attackable), default=inf)
    near = [space for space in board.spaces if board.distance[referee.start, space] <= moves * referee.move]
    found = {}
    for name in (name for name in away if away[name] <= limit and name not in attackable):
        spots = [space for space in near if space != referee.heroes[name] and referee.attacks(space, name)]
        free = [space for space in spots if referee.has_room(space) and space not in referee.heroes.values()]
        no_way = (BARRED, *[BETWEEN_MOVES] * (moves > 1), *[HALTED] * referee.stop)
        found[name] = no_way if free else NO_FREE_SPOT if spots else NO_SPOT
    return found


@cache
def explained():
    """The first few games of each sort, and any other in which a hero could be attacked on an empty board."""
    every = ((number, *game) for sort in SORTS for number, game in enumerate(games(sort)))
    return [
        (file, referee, reasons, hero_step(file, moves))
        for number, file, referee, moves in every
        for reasons in [passed_over(referee, moves)]
        if number < choose_size(3, 25) or set(reasons.values()) - {NO_SPOT}
    ]


def test_every_hero_passed_over_has_a_true_reason():
    seen = set()
    for _, _, possible, step in explained():
        given = {
            name: why
            for line, why in product(step.details, REASONS)
            if (found := re.search(why, line))
            for name in re.findall(r"hero\d", line[: found.start()])
        }
        assert given.keys() == possible.keys(), step.details
        assert all(why in possible[name] for name, why in given.items())
        seen.update(given.values())
    assert seen == set(REASONS)


def test_whatever_is_blamed_on_a_door_or_a_thin_wall_would_be_so_without_it():
    seen = set()
    for file, referee, _, step in explained():
        for blamed, clause in re.findall(r"But for (.*?), (it could .*|hero.*)", "\n".join(step.details)):
            without = referee.without(barriers_in(blamed, file))
            for name, steps in re.findall(r"(hero\d) would be (\d+)", clause):
                ends = referee.start, referee.heroes[name]
                assert without.distance[ends] == int(steps) < referee.board.distance[ends]
            for names, space in re.findall(r"it could attack (.*) from (\w+)", clause):
                for name in re.findall(r"hero\d", names):
                    assert not referee.attacks(space, name) and replace(referee, board=without).attacks(space, name)
            seen.update(("attack" in clause, kind) for kind in ("door", "thin wall") if kind in blamed)
    assert len(seen) == 4


def test_measuring_agrees_for_every_pair_of_spaces():
    for file, referee, _ in games(SORTS[0], 60):
        plain, game = referee.board, loaded(file)
        for pair in permutations(plain.spaces, 2):
            found = game.measure(*pair)
            assert found.distance == (None if plain.distance[pair] == inf else plain.distance[pair])
            assert (found.adjacent, found.visible) == (pair in plain.adjacent, pair in plain.visible)
        steps, (start, end) = max((steps, pair) for pair, steps in plain.distance.items() if steps < inf)
        if steps > 1:
            through = told(file, f"measure {start} {end}")["Distance"].finding.split("through")[1]
            route = [start, *re.findall(r"\w+", through), end]
            assert len(route) == steps + 1 and set(pairwise(route)) <= plain.adjacent


def test_sight_on_a_grid_agrees_with_clipping_the_line_to_every_wall():
    chance, visible = random.Random(5), Counter()
    for share in [0, 0.02, 0.06] * 6:
        rows = random_rows(chance, chance.randint(2, 14), chance.randint(2, 14), chance.choice([0, 0.08]))
        given, shut = random_partitions(chance, sides(rows), share)
        file, floor, walls, hidden = position(" ".join(rows), **given), squares(rows), squares(rows, "#"), {}
        game = loaded(file)
        for _ in range(150):
            one, other = chance.choices(list(floor), k=2)
            line = floor[one], floor[other]
            met = {name for name, wall in walls.items() if touches(*line, wall)}
            met |= {tuple(pair) for pair in shut if meets(*line, map(floor.get, pair))}
            assert game.measure(one, other).visible == game.measure(other, one).visible == (not met)
            visible[not met] += 1
            hidden |= {(one, other): met} if 0 < len(met) <= 6 else {}  # any more are only counted
        for (one, other), met in list(hidden.items())[:5]:
            assert barriers_in(told(file, f"measure {one} {other}")["Sight"].finding, file) == met
    assert min(visible[True], visible[False]) > 500
