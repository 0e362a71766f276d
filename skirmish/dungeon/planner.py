"""The five rules by which a hostile chooses whom to go for, and where to end a run of Moves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from skirmish.dungeon.barring import BarredWay, barred_way
from skirmish.dungeon.board import NO_ROUTE
from skirmish.dungeon.hindrances import Hindrances, PassedOver
from skirmish.dungeon.position import Position
from skirmish.dungeon.routes import Going, Route
from skirmish.dungeon.things import Hostile

# The heroes that are still in question, in the file's order, each with the spaces that are.
Options = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Plan:
    """What the rules leave to the leader, and how they came to it."""

    moves: int
    distances: Mapping[str, float]  # from where it starts to each hero in action, nearest first
    passed_over: Sequence[PassedOver]  # those as near as the one that it goes for, or all if it can attack nobody
    nearest: Sequence[str]  # who is left by rule 1; empty if it can attack nobody
    closes: bool  # whether rule 2 struck out any space for not being beside the hero
    joins: Mapping[str, Sequence[str]]  # the small hostiles in each legal end, if rule 2 has it join them
    options: Options  # empty if it stays because no hero has a route
    routes: Mapping[str, Route]  # to each legal end, in the board's order
    barred: Mapping[str, BarredWay]  # to each hero that would be as near as the one that it goes for, nearest first

    @property
    def ends(self) -> list[str]:
        return list(self.routes)


def plan(position: Position, hostile: Hostile, moves: int) -> Plan:
    """Rules 1 to 4, for so many Moves in a row. Rule 5, the leader's choice, is among the plan's `options`."""
    return _Planner(position, hostile, moves).plan()


class _Planner:
    def __init__(self, position: Position, hostile: Hostile, moves: int) -> None:
        self.position, self.board, self.hostile, self.moves = position, position.board, hostile, moves
        self.going = Going.of(position, hostile)
        self.reach = self.going.reach(hostile.at, hostile.move, moves)
        distances = {hero.id: self.board.distance(hostile.at, hero.at) for hero in position.in_action}
        self.distances = dict(sorted(distances.items(), key=lambda entry: entry[1]))

    def plan(self) -> Plan:
        nearest, passed_over = self.nearest_that_it_could_attack()
        beside, joining = self.beside_and_joining(nearest)
        options = self.most_direct(joining or beside or nearest) if nearest else self.as_near_as_it_can()
        ends = self.board.in_order({space for spaces in options.values() for space in spaces} or {self.hostile.at})
        return Plan(
            self.moves,
            self.distances,
            passed_over,
            list(nearest),
            closes=bool(beside) and beside != nearest,
            joins={space: self.going.small_hostiles(space) for space in ends} if joining else {},
            options={hero: self.board.in_order(spaces) for hero, spaces in options.items()},
            routes={space: self.reach[space] for space in ends},
            barred=self.barred_ways(max((self.distances[hero] for hero in options), default=NO_ROUTE)),
        )

    def barred_ways(self, at_most: float) -> dict[str, BarredWay]:
        ways = {it.id: barred_way(self.board, self.hostile.at, it.at, at_most) for it in self.position.in_action}
        return dict(sorted(((hero, way) for hero, way in ways.items() if way), key=lambda entry: entry[1].steps))

    def nearest_that_it_could_attack(self) -> tuple[Options, list[PassedOver]]:
        """Rule 1."""
        hindrances = Hindrances(self.position, self.going, self.hostile, self.moves)
        passed_over = []
        for _, equally_near in groupby(self.distances, self.distances.__getitem__):
            options = {}
            for name in equally_near:
                hero = self.position.heroes[name]
                if spaces := self.position.attacking_from(self.hostile.weapon, self.reach.keys(), hero):
                    options[name] = self.board.in_order(spaces)
                else:
                    passed_over.append(hindrances.passed_over(hero))
            if options:
                return options, passed_over
        return {}, passed_over

    def beside_and_joining(self, options: Options) -> tuple[Options, Options]:
        """Rule 2: the options that are adjacent to the hero, and those of them that join another small hostile."""
        if self.hostile.size != "small":
            return {}, {}
        beside = _kept(options, lambda hero, space: self.board.adjacent(space, self.position.heroes[hero].at))
        return beside, _kept(beside, lambda _, space: bool(self.going.small_hostiles(space)))

    def most_direct(self, options: Options) -> Options:
        """Rule 3, for each hero separately."""
        fewest = {hero: min(self.reach[space].steps for space in spaces) for hero, spaces in options.items()}
        return _kept(options, lambda hero, space: self.reach[space].steps == fewest[hero])

    def as_near_as_it_can(self) -> Options:
        """Rule 4. A hero who is more than all its steps farther off than the nearest cannot win."""
        ranks, farthest = {}, min(self.distances.values(), default=0) + self.hostile.move * self.moves
        for hero in self.position.in_action:
            if self.distances[hero.id] != NO_ROUTE and self.distances[hero.id] <= farthest:
                distances = self.board.distances_to(hero.at)
                ranks[hero.id] = {space: (distances[space], route.steps) for space, route in self.reach.items()}
        best = min((min(its.values()) for its in ranks.values()), default=None)
        options = {hero: [space for space, rank in its.items() if rank == best] for hero, its in ranks.items()}
        return {hero: spaces for hero, spaces in options.items() if spaces}


def _kept(options: Options, keep: Callable[[str, str], bool]) -> Options:
    kept = {hero: [space for space in spaces if keep(hero, space)] for hero, spaces in options.items()}
    return {hero: spaces for hero, spaces in kept.items() if spaces}
