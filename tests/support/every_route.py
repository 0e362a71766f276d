"""The hostiles' rules by brute force, straight from their wording. It shares no code with the planner.

A board here is plain data: `spaces` in order, and `adjacent` and `visible` as sets of ordered pairs.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import inf, prod


@dataclass
class PlainBoard:
    spaces: list
    adjacent: set
    visible: set

    def __post_init__(self):
        self.distance = {
            (a, b): 0 if a == b else 1 if (a, b) in self.adjacent else inf for a, b in product(self.spaces, repeat=2)
        }
        for via, a in product(self.spaces, repeat=2):
            if (there := self.distance[a, via]) < inf:
                for b in self.spaces:
                    if there + self.distance[via, b] < self.distance[a, b]:
                        self.distance[a, b] = there + self.distance[via, b]
        self.beside = {a: [b for b in self.spaces if (a, b) in self.adjacent] for a in self.spaces}


def touches(start, end, square):
    """Whether a segment meets the closed unit square centred here, by clipping it to each pair of sides."""
    first, last = 0, (whole := 2 * prod(abs(b - a) or 1 for a, b in zip(start, end, strict=True)))  # keeps it exact
    for a, b, centre in zip(start, end, square, strict=True):
        if a == b:
            if a != centre:
                return False
            continue
        enters, leaves = sorted((2 * (centre - a) + side) * whole // (2 * (b - a)) for side in (-1, 1))
        first, last = max(first, enters), min(last, leaves)
    return first <= last


def meets(start, end, between):
    """Whether a segment between two centres meets the side that two squares share, its ends included."""
    (x, y), (u, v) = between
    # In half squares.
    start, end = (2 * start[0], 2 * start[1]), (2 * end[0], 2 * end[1])
    tip, other_tip = (x + u + v - y, y + v + u - x), (x + u - v + y, y + v - u + x)

    def turn(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    # No centre is in line with a side, so the two segments cannot overlap.
    crosses_its_line = turn(tip, other_tip, start) * turn(tip, other_tip, end) < 0
    return crosses_its_line and turn(start, end, tip) * turn(start, end, other_tip) <= 0


def squares(rows, sign="."):
    """By name, in reading order."""
    return {f"{chr(97 + x)}{y + 1}": (x, y) for y, row in enumerate(rows) for x, it in enumerate(row) if it == sign}


def plain_grid(rows, shut=()):
    """`shut` lists the pairs of squares that have a thin wall or a closed door between them."""
    floor, walls = squares(rows), set(squares(rows, "#").values())
    adjacent, visible = set(), set()
    for (one, (x, y)), (other, (u, v)) in combinations_with_replacement(floor.items(), 2):
        if any(meets((x, y), (u, v), (floor[a], floor[b])) for a, b in shut):
            continue
        diagonal_by_a_wall = x != u and y != v and ((x, v) in walls or (u, y) in walls)
        if max(abs(x - u), abs(y - v)) == 1 and not diagonal_by_a_wall:
            adjacent |= {(one, other), (other, one)}
        if not any(touches((x, y), (u, v), wall) for wall in walls):
            visible |= {(one, other), (other, one)}
    return PlainBoard(list(floor), adjacent, visible)


def plain_graph(links, sees, shut=(), open_doors=()):
    """An entry of `sees` is a space and then the doors that it is seen through."""
    spaces = []
    for space, others in links.items():
        spaces += [name for name in dict.fromkeys([space, *others]) if name not in spaces]

    def both_ways(pairs):
        return {pair for a, b in pairs for pair in ((a, b), (b, a))}

    linked = both_ways((a, b) for a, others in links.items() for b in others)
    afar = both_ways((a, b) for a, lines in sees.items() for b, *doors in lines if set(doors) <= set(open_doors))
    return PlainBoard(spaces, linked - both_ways(shut), (linked | afar) - both_ways(shut))


@dataclass
class Referee:
    """`heroes` maps ids to spaces, and `others` lists the (space, size) of every hostile but the one that acts."""

    board: PlainBoard
    heroes: dict
    others: list
    start: str
    size: str
    move: int
    weapon: str
    holds: int
    stop: bool

    def takes(self, size):
        return 1 if size == "small" else self.holds

    def has_room(self, space):
        return sum(self.takes(size) for at, size in self.others if at == space) + self.takes(self.size) <= self.holds

    def one_move(self, path):
        """Every walk that one Move allows, doubling back included."""
        if self.has_room(path[-1]):
            yield path
        halted = (
            self.stop and len(path) > 1 and any((path[-1], at) in self.board.adjacent for at in self.heroes.values())
        )
        if len(path) <= self.move and not halted:
            for space in self.board.beside[path[-1]]:
                if space not in self.heroes.values():
                    yield from self.one_move((*path, space))

    def routes(self, moves):
        routes = {(self.start,)}
        for _ in range(moves):
            onward = {end: list(self.one_move((end,))) for end in {route[-1] for route in routes}}
            routes = {route + more[1:] for route in routes for more in onward[route[-1]]}
        return routes

    def is_beside(self, space, hero):
        return (space, self.heroes[hero]) in self.board.adjacent

    def attacks(self, space, hero):
        melee = self.is_beside(space, hero)
        ranged = not melee and (space, self.heroes[hero]) in self.board.visible
        return {"melee": melee, "ranged": ranged, "dual": melee or ranged}[self.weapon]

    def legal(self, routes):
        """Each (hero that it goes for, route) that the rules allow."""
        distance = self.board.distance
        left = [(hero, route) for hero in self.heroes for route in routes if self.attacks(route[-1], hero)]
        if not left:
            left = [(hero, route) for hero in self.heroes for route in routes]
            left = [(hero, route) for hero, route in left if distance[route[-1], self.heroes[hero]] < inf]
            left = least(left, lambda hero, route: distance[route[-1], self.heroes[hero]])
            return least(left, lambda _, route: len(route)) or [(None, (self.start,))]
        left = least(left, lambda hero, _: distance[self.start, self.heroes[hero]])
        if self.size == "small" and (beside := [pair for pair in left if self.is_beside(pair[1][-1], pair[0])]):
            left = [pair for pair in beside if (pair[1][-1], "small") in self.others] or beside
        return [
            pair
            for hero in self.heroes
            for pair in least([pair for pair in left if pair[0] == hero], lambda _, route: len(route))
        ]


def least(pairs, measure):
    smallest = min((measure(*pair) for pair in pairs), default=None)
    return [pair for pair in pairs if measure(*pair) == smallest]
