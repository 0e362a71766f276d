"""The planner and the boards, against a search of all routes on small random boards."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise, permutations, product
from math import dist
from typing import get_args

import pytest

from skirmish.dungeon.grid import Grid, square_name
from skirmish.dungeon.hindrances import Hindrance
from skirmish.dungeon.measure import measure
from skirmish.dungeon.turns import take_turns
from skirmish.problems import SkirmishError
from tests.support.dungeons import hero, hostile, position
from tests.support.every_route import Referee, meets, plain_graph, plain_grid, touches

SIZES = ("small", "large", "huge")
SORTS = list(product(SIZES, ("melee", "ranged", "dual"), (1, 2, 3), (False, True)))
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
    squares = Grid(rows).squares
    return [(a, b) for a, b in combinations(squares, 2) if dist(squares[a], squares[b]) == 1]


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


def games(sort, count):
    chance = random.Random(str(sort))
    return (random_game(chance, *sort) for _ in range(count))


@pytest.mark.parametrize("sort", SORTS, ids=lambda sort: "-".join(map(str, sort)))
def test_the_planner_agrees_with_a_search_of_every_route(sort):
    for game, referee, moves in games(sort, 30):
        legal, order = referee.legal(referee.routes(moves)), referee.board.spaces.index
        ends = sorted({route[-1] for _, route in legal}, key=order)
        (turn,) = take_turns(game, ["it"], ACTIONS[moves]).turns
        assert turn.ends == ends
        assert turn.targets == [name for name in referee.heroes if any(referee.attacks(end, name) for end in ends)]
        first = legal[0][0]
        assert (first, tuple(turn.route)) in legal
        assert turn.route[-1] == min((route[-1] for name, route in legal if name == first), key=order)
        assert turn.target == (first if turn.targets else None)


@pytest.mark.parametrize("sort", SORTS[::5], ids=lambda sort: "-".join(map(str, sort)))
def test_the_leader_may_choose_what_is_listed_and_nothing_else(sort):
    for game, referee, moves in games(sort, 8):
        routes = {route for _, route in referee.legal(referee.routes(moves))}
        listed = take_turns(game, ["it"], ACTIONS[moves]).turns[0].working.deeds[0].choices
        for space, name in product(referee.board.spaces, referee.heroes):
            choice = {"it": f"{space}:{name}"}
            is_legal = any(route[-1] == space for route in routes) and referee.attacks(space, name)
            assert (choice["it"] in listed) == is_legal
            if is_legal:
                (turn,) = take_turns(game, ["it"], ACTIONS[moves], choice).turns
                assert (turn.route[-1], turn.target) == (space, name) and tuple(turn.route) in routes
            else:
                with pytest.raises(SkirmishError, match="no legal choice"):
                    take_turns(game, ["it"], ACTIONS[moves], choice)


def test_every_hero_passed_over_has_a_true_reason():
    seen = Counter()
    for game, referee, moves in (each for sort in SORTS for each in games(sort, 25)):
        plan = take_turns(game, ["it"], ACTIONS[moves]).turns[0].working.deeds[0].plan
        ends, board = {route[-1] for route in referee.routes(moves)}, referee.board
        away = {name: board.distance[referee.start, at] for name, at in referee.heroes.items()}
        attackable = [name for name in away if any(referee.attacks(end, name) for end in ends)]
        limit = min((away[name] for name in attackable), default=float("inf"))
        assert {it.hero for it in plan.passed_over} == {name for name in away if away[name] <= limit} - {*attackable}
        near = [space for space in board.spaces if board.distance[referee.start, space] <= moves * referee.move]
        for passed in plan.passed_over:
            seen[passed.why] += 1
            at = referee.heroes[passed.hero]
            spots = [space for space in near if space != at and referee.attacks(space, passed.hero)]
            free = [space for space in spots if referee.has_room(space) and space not in referee.heroes.values()]
            assert bool(spots) == (passed.why not in ("no_route", "too_far", "no_sight", "too_close"))
            assert bool(free) == (passed.why in ("heroes_in_the_way", "no_room_between_moves", "halted"))
            assert passed.why != "halted" or referee.stop
            assert passed.why != "no_room_between_moves" or moves > 1
    assert set(seen) == set(get_args(Hindrance))


def test_whatever_is_blamed_on_a_door_or_a_thin_wall_would_be_so_without_it():
    seen = Counter()
    for game, referee, moves in (each for sort in SORTS for each in games(sort, 10)):
        plan = take_turns(game, ["it"], ACTIONS[moves]).turns[0].working.deeds[0].plan
        for name, way in plan.barred.items():
            ends, without = (referee.start, referee.heroes[name]), referee.without(it.between for it in way.partitions)
            assert without.distance[ends] == way.steps < referee.board.distance[ends]
            seen.update("way by a door" if it.door else "way by a wall" for it in way.partitions)
        for passed in (passed for passed in plan.passed_over if passed.barred):
            space, without = passed.barred.space, referee.without(it.between for it in passed.barred.partitions)
            assert not referee.attacks(space, passed.hero)
            assert replace(referee, board=without).attacks(space, passed.hero)
            seen.update("attack by a door" if it.door else "attack by a wall" for it in passed.barred.partitions)
    assert len(seen) == 4


def test_measuring_agrees_for_every_pair_of_spaces():
    for game, referee, _ in games(SORTS[0], 60):
        plain = referee.board
        for pair in permutations(plain.spaces, 2):
            found = measure(game, *pair)
            assert found.distance == (None if plain.distance[pair] == float("inf") else plain.distance[pair])
            assert (found.adjacent, found.visible) == (pair in plain.adjacent, pair in plain.visible)
            assert set(pairwise(found.working.route)) <= plain.adjacent


def test_sight_on_a_grid_agrees_with_clipping_the_line_to_every_wall():
    chance, visible = random.Random(5), Counter()
    for share in [0, 0.02, 0.06] * 6:
        rows = random_rows(chance, chance.randint(2, 14), chance.randint(2, 14), chance.choice([0, 0.08]))
        given, shut = random_partitions(chance, sides(rows), share)
        grid = position(" ".join(rows), **given).board
        walls = [(x, y) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "#"]
        for _ in range(150):
            one, other = chance.choices(list(grid.squares), k=2)
            line = grid.squares[one], grid.squares[other]
            met = {square_name(*wall) for wall in walls if touches(*line, wall)}
            met |= {tuple(pair) for pair in shut if meets(*line, map(grid.squares.get, pair))}
            assert {getattr(it, "between", it) for it in grid.barriers(one, other)} == met
            assert grid.sees(one, other) == grid.sees(other, one) == (not met)
            visible[not met] += 1
    assert min(visible[True], visible[False]) > 500
